//! Thin walls and sections, as a caller asks for them.

use serde_json::{Value, json};

use crate::support::*;

/// A plate of 20 by 20 by 10, less these boxes.
fn plate(cutters: Value) -> Value {
    with(block([0; 3], [20, 20, 10]), json!({"subtract": cutters}))
}

#[test]
fn a_floor_and_a_web_are_two_places_and_the_summary_says_where() {
    let pocket = json!({"box_min": [2, 2, "0.5"], "box_max": [6, 5, 11]});
    let second_hole = json!({"box_min": ["13.12", "13.16", -1], "box_max": [17, 17, 11]});
    let mesh = plate(json!([pocket, block([10, 10, -1], [13, 13, 11]), second_hole]));
    let server = Server::start("ray-mesh");
    let found = server.call("find_thin_walls", json!({"mesh": mesh, "below": 1})).ok();
    let listed = json!([{"kind": "wall", "thickness": "0.5", "area": "12"}, {"kind": "neck", "thickness": "0.2", "area": "0"}]);
    assert_has(
        &found,
        json!({"thin": true, "thinnest": "0.2", "thin_area": "12", "places": {"listed": listed}}),
    );
    assert!(found["summary"].as_str().unwrap().contains("wall is 0.2 thick, at (13.06, 13.08,"), "{found}");
    let at_the_limit = server.call("find_thin_walls", json!({"mesh": mesh, "below": "0.2"})).ok();
    assert_has(&at_the_limit, json!({"thin": false, "thinnest": null}));
    let by_rounding = server.call("find_thin_walls", json!({"mesh": mesh, "below": "0.20001"})).ok();
    assert!(by_rounding["thin"] == false && by_rounding["summary"].as_str().unwrap().contains("slack"));
}

#[test]
fn a_plane_in_a_pocket_s_floor_gives_the_floor_too() {
    let mesh = plate(json!([block([2, 2, 4], [8, 10, 11])]));
    let server = Server::start("ray-mesh");
    let cut = |z: i32| server.call("section_mesh", json!({"mesh": mesh, "z": z})).ok();
    let hole =
        json!({"hole": true, "center": ["5", "6", "5"], "inner_diameter": "6", "outer_diameter": "10"});
    assert_has(
        &cut(5),
        json!({"area": "352", "perimeter": "108", "loops": {"listed": [{"hole": false}, hole]}}),
    );
    assert_eq!([4, 10, 11].map(|z| cut(z)["area"].take()), ["400", "352", "0"]);
}

#[test]
fn a_bad_limit_plane_or_mesh_is_refused_by_name() {
    let server = Server::start("ray-mesh");
    let cube = block([0; 3], [1; 3]);
    let open = with(tetrahedron_mesh(), json!({"triangles": [[0, 1, 2]]}));
    server.call("find_thin_walls", json!({"mesh": cube, "below": 0})).invalid("below", "above 0");
    server.call("find_thin_walls", json!({"mesh": open, "below": 1})).invalid("mesh", "repair");
    server.call("section_mesh", json!({"mesh": open, "z": 1})).invalid("mesh", "repair");
    server.call("section_mesh", json!({"mesh": cube})).invalid("plane", "x, y or z");
    server.call("section_mesh", json!({"mesh": cube, "x": 0, "z": 0})).invalid("z", "leave one");
    let plane = json!({"point": [0, 0, 0], "normal": [0, 0, 0]});
    server.call("section_mesh", json!({"mesh": cube, "plane": plane})).invalid("plane.normal", "nonzero");
}
