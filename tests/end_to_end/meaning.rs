//! Parts, units, bodies and elements, as a caller asks for them.

use serde_json::{Value, json};

use crate::support::*;

/// Two tetrahedra of volumes 4 and 8, in groups.
fn two_wedges() -> Value {
    let second = "v 9 0 0\nv 11 0 0\nv 9 3 0\nv 9 0 8\nf 5 7 6\nf 5 6 8\nf 5 8 7\nf 6 7 8\n";
    json!({"format": "obj", "text": format!("o left wheel\n{}o right wheel\n{second}", wedge_obj(4))})
}

#[test]
fn a_part_is_taken_by_its_name_or_index() {
    let server = Server::start("ray-mesh");
    let inspect =
        |part: Value| server.call("inspect_mesh", json!({"mesh": with(two_wedges(), json!({"part": part}))}));
    let listed = json!([{"name": "left wheel", "face_count": 4}, {"name": "right wheel", "bounds": {"min": ["9", "0", "0"]}}]);
    assert_has(&inspect(Value::Null).ok(), json!({"parts": {"count": 2, "listed": listed}}));
    for (part, volume) in [(json!("right wheel"), "8"), (json!(0), "4"), (json!([1, "left wheel"]), "12")] {
        assert_eq!(inspect(part).ok()["volume"], volume);
    }
    inspect(json!("wheel")).invalid("mesh.part", "\"left wheel\"");
}

#[test]
fn a_density_or_a_mass_gives_kilograms_and_metres() {
    let server = Server::start("tetrahedron");
    let bare = block([0; 3], [10, 10, 20]);
    let steel =
        json!({"mesh": with(bare.clone(), json!({"unit": "mm"})), "density": "7.5", "density_unit": "g/cm3"});
    let si = json!({"volume": "0.000002", "mass": "0.015", "center_of_mass": ["0.005", "0.005", "0.01"]});
    assert_has(
        &server.call("measure_solid", &steel).ok(),
        json!({"unit": "millimeter", "mass": "15", "mass_unit": "g", "si": si}),
    );
    server.call("measure_solid", with(steel.clone(), json!({"mesh": bare}))).invalid("mesh.unit", "unit");
    server.call("measure_solid", with(steel, json!({"mass": 1}))).invalid("mass", "keep one");
    assert_eq!(server.call("measure_solid", json!({"mesh": bare, "mass": 6})).ok()["inertia"][2][2], "100");
}

#[test]
fn a_mesh_that_is_inside_out_or_pinched_is_not_called_sound() {
    let server = Server::start("ray-mesh");
    let inspect = |mesh: Value| server.call("inspect_mesh", json!({"mesh": mesh})).ok();
    let is_called_sound = |result: &Value| result["summary"].as_str().unwrap().contains("sound");

    let hollow = inspect(with(block([0; 3], [4; 3]), json!({"subtract": [block([1; 3], [2; 3])]})));
    assert_has(&hollow, json!({"volume": "63", "body_count": 1, "cavity_count": 1, "inside_out_count": 0}));
    let turned =
        inspect(with(tetrahedron_mesh(), json!({"triangles": [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]})));
    assert_has(&turned, json!({"volume": "4", "body_count": 1, "inside_out_count": 1}));
    let pinched = inspect(json!({"parts": [block([0; 3], [1; 3]), block([1; 3], [2; 3])]}));
    assert_has(
        &pinched,
        json!({"body_count": 2, "non_manifold_vertices": {"listed": [{"point": ["1", "1", "1"]}]}}),
    );
    assert_eq!([&hollow, &turned, &pinched].map(is_called_sound), [true, false, false]);
}

#[test]
fn cracks_and_repeats_among_elements_are_found() {
    let vertices =
        json!([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, "-0.1"]]);
    let elements = json!({"vertices": vertices, "tetrahedra": [[0, 1, 2, 3], [4, 6, 5, 7], [1, 2, 0, 3]]});
    let server = Server::start("tetrahedron");
    let options = json!({"inspect": true, "max_listed": 1, "significant_digits": 5});
    let want = json!({
        "component_count": 2, "coincident_vertex_count": 3, "duplicate_tetrahedra": {"indices": [2]},
        "worst": [{"index": 1, "id": null, "least_dihedral_degrees": "8.0495"}],
    });
    assert_has(&server.call("measure_tetrahedra", with(elements.clone(), options)).ok(), want);

    let probes = json!({"points": [["-0.3", "-0.4", "0.5"], [0, 0, 2]], "within": "0.5", "values": [0, 0, 0, 8, 0, 0, 0, 0]});
    let want = json!({"results": [{"index": 0, "distance": "0.5", "value": "4"}, null]});
    assert_has(&server.call("locate_in_tetrahedra", with(elements, probes)).ok(), want);
}
