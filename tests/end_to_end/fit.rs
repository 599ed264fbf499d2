//! Clashes, motions and changes, as a caller asks for them.

use serde_json::{Value, json};

use crate::support::*;

fn row() -> Value {
    let at = |name: &str, x: &str| with(block([0; 3], [9; 3]), json!({"name": name, "translate": [x, 0, 0]}));
    json!({"parts": [at("base", "0"), at("bolt", "8.999999"), at("arm", "17.5"), at("bolt", "26")]})
}

#[test]
fn an_assembly_s_clashes_are_named_placed_and_sized() {
    let server = Server::start("ray-mesh");
    let ask = |options: Value| server.call("measure_clearance", with(json!({"assembly": row()}), options));
    let deep = json!({
        "names": ["arm", "bolt"], "depth": "0.5", "overlap_bounds": {"min": ["26", "0", "0"], "size": ["1/2", "9", "9"]},
    });
    assert_has(&ask(json!({"deeper_than": "0.01"})).ok(), json!({"pairs": [{"meshes": [1, 2]}, deep]}));
    let brief = ask(json!({"detail": "relation", "within": 0, "skip": [["arm", "bolt"]]})).ok();
    assert_eq!(
        brief,
        json!({"pairs": [{"meshes": [0, 1], "names": ["base", "bolt"], "relation": "overlapping"}]})
    );
    let near =
        ask(json!({"detail": "relation", "within": "8.5", "skip": [[1, "base"], [3, 2], [1, 2]]})).ok();
    assert_has(&near, json!({"pairs": [{"meshes": [0, 2], "relation": "apart"}, {"meshes": [1, 3]}]}));
    ask(json!({"skip": [[0, "nut"]]})).invalid("skip[0][1]", "\"bolt\"");
    ask(json!({"detail": "all"})).invalid("detail", "relation, volume or depth");
    ask(json!({"deeper_than": -1})).invalid("deeper_than", "negative");
    ask(json!({"meshes": row()["parts"]})).invalid("assembly", "leave one");
    ask(json!({"assembly": block([0; 3], [1; 3])})).invalid("assembly", "two parts");
}

#[test]
fn the_parts_of_a_file_are_each_converted_and_placed() {
    let second = "v 3 0 0\nv 5 0 0\nv 3 3 0\nv 3 0 8\nf 5 7 6\nf 5 6 8\nf 5 8 7\nf 6 7 8\n";
    let file = json!({"format": "obj", "text": format!("o left\n{}o right\n{second}", wedge_obj(4)), "scale": 2, "name": "both"});
    let found = Server::start("ray-mesh").call("measure_clearance", json!({"assembly": file})).ok();
    assert_has(&found, json!({"pairs": [{"names": ["left", "right"], "distance": "2"}]}));
}

#[test]
fn an_open_part_that_is_buried_overlaps_and_draws_a_warning() {
    let sheet = with(tetrahedron_mesh(), json!({"triangles": [[0, 1, 2]]}));
    let server = Server::start("ray-mesh");
    let beside =
        |other: Value| server.call("measure_clearance", json!({"meshes": [sheet, other], "within": 0})).ok();
    let pair = json!({"relation": "overlapping", "overlap_volume": null, "overlap_bounds": null});
    assert_has(&beside(block([-1; 3], [9; 3])), json!({"warnings": [{"code": "open"}], "pairs": [pair]}));
    assert_has(&beside(block([8; 3], [9; 3])), json!({"warnings": [{"code": "open"}], "pairs": []}));
}

#[test]
fn a_motion_gives_its_first_contact_or_its_closest_approach() {
    let server = Server::start("ray-mesh");
    let parts = json!({"moving": block([0, 0, 0], [8, 1, 1]), "fixed": block([-4, 5, 0], [0, 6, 1])});
    let ask = |motion: Value| server.call("check_motion", with(parts.clone(), motion));
    let turn = |degrees: i32| json!({"turn": {"point": [0, 1, 0], "axis": [0, 0, 2], "degrees": degrees}, "significant_digits": 5});
    assert_has(
        &ask(turn(180)).ok(),
        json!({"clear": false, "first_contact": {"at": "0.49999"}, "closest": null}),
    );
    assert_has(
        &ask(turn(60)).ok(),
        json!({"clear": true, "first_contact": null, "closest": {"at": "1", "distance": "2"}}),
    );
    assert_has(&ask(json!({"slide": [0, 6, 0]})).ok(), json!({"first_contact": {"at": "0.666666667"}}));
    assert_has(&ask(json!({"slide": [3, 4, 0]})).ok(), json!({"closest": {"at": "0.64", "distance": "2.4"}}));
    let touching = ask(json!({"slide": [0, 0, 1], "fixed": block([8, 0, 0], [9, 1, 1])})).ok();
    assert!(
        touching["first_contact"]["at"] == "0" && touching["summary"].as_str().unwrap().contains("by a hair")
    );
    ask(json!({})).invalid("slide", "a slide or a turn");
    ask(with(turn(9), json!({"slide": [1, 0, 0]}))).invalid("turn", "one motion");
    ask(turn(361)).invalid("turn.degrees", "360");
    ask(json!({"turn": {"point": [0, 0, 0], "axis": [0, 0, 0], "degrees": 1}}))
        .invalid("turn.axis", "nonzero");
}

#[test]
fn a_comparison_tells_a_change_from_rounding_and_from_other_triangles() {
    let server = Server::start("ray-mesh");
    let cube = block([0; 3], [4; 3]);
    let compare = |after: Value| server.call("compare_meshes", json!({"before": cube, "after": after})).ok();
    let halves = compare(json!({"parts": [block([0; 3], [3, 4, 4]), block([3, 0, 0], [4; 3])]}));
    assert_has(&halves, json!({"same": true, "changes": {"count": 0}, "deviation": {"distance": "0"}}));
    let listed = json!([{"kind": "added", "volume": "32"}, {"kind": "removed", "volume": "16"}]);
    let changed = compare(block([1, 0, 0], [6, 4, 4]));
    assert_has(
        &changed,
        json!({"same": false, "changes": {"listed": listed}, "deviation": {"distance": "2"}}),
    );
    let nudged = compare(with(cube.clone(), json!({"translate": ["1e-6", 0, 0]})));
    assert_eq!(
        [&changed, &nudged].map(|it| it["summary"].as_str().unwrap().contains("rounding")),
        [false, true]
    );
    let open = compare(with(tetrahedron_mesh(), json!({"triangles": [[0, 1, 2]]})));
    assert_has(
        &open,
        json!({"warnings": [{"code": "open"}], "same": null, "added_volume": null, "changes": null}),
    );
}
