//! Holes, overhangs and alignment, as a caller meets them.

use serde_json::json;

use crate::support::*;

#[test]
fn holes_are_grouped_as_on_a_drawing_and_an_open_mesh_is_sent_to_repair() {
    let server = Server::start("ray-mesh");
    let drill = |x: i32, z: i32, diameter: i32| json!({"cylinder": {"from": [x, 5, z], "to": [x, 5, 9], "diameter": diameter, "sides": 128}});
    let plate = with(
        block([0; 3], [40, 10, 6]),
        json!({"subtract": [drill(5, -1, 3), drill(15, -1, 3), drill(25, 2, 4), drill(35, -1, 5), drill(35, 4, 8)]}),
    );
    let found = server.call("find_holes", json!({"mesh": plate, "max_listed": 1})).ok();
    assert_eq!(
        found["summary"],
        "It has 4 holes: 2 × ⌀3.001 through, 1 × ⌀4.001 (4 deep), 1 × ⌀5.002 through with a ⌀8.002 counterbore."
    );
    let first = json!({"clear_diameter": "3", "depth": "6", "axis": ["0", "0", "1"], "ends": [["5", "5", "0"], ["5", "5", "6"]]});
    assert_has(&found["holes"], json!({"count": 4, "listed": [first]}));
    for tool in ["find_holes", "find_overhangs"] {
        server
            .call(tool, json!({"mesh": with(tetrahedron_mesh(), json!({"triangles": [[0, 1, 2]]}))}))
            .invalid("mesh", "repair");
    }
}

#[test]
fn the_best_way_up_fits_the_bed_and_has_the_least_overhang() {
    let server = Server::start("ray-mesh");
    let table = json!({"parts": [block([0; 3], [10, 10, 20]), block([-10, 0, 20], [20, 10, 25])]});
    let ask = |more| server.call("find_overhangs", with(json!({"mesh": table}), more));
    assert_has(
        &ask(json!({})).ok(),
        json!({"overhang_area": "200", "bed_area": "100", "places": {"count": 2}}),
    );
    assert_has(
        &ask(json!({"up": "best"})).ok(),
        json!({"overhang_area": "0", "bed_area": "350", "fits": null}),
    );
    assert_has(
        &ask(json!({"up": "best", "bed": [12, 31, 26]})).ok(),
        json!({"up": ["0", "0", "-1"], "turn_degrees": "90"}),
    );
    assert_eq!(ask(json!({"up": "[0, 0, -2]"})).ok()["bed_area"], "300");
    ask(json!({"up": "down"})).invalid("up", "best");
    ask(json!({"degrees": 91})).invalid("degrees", "0 to 90");
}

#[test]
fn two_poses_are_noticed_and_a_poor_fit_is_owned_up_to() {
    let server = Server::start("ray-mesh");
    let part = with(block([0; 3], [9, 7, 4]), json!({"subtract": [block([1, 1, 2], [3, 4, 5])]}));
    let moved = with(
        part.clone(),
        json!({"rotate": {"axis": [1, 2, 3], "degrees": 77}, "translate": [1_000_000, 0, 0]}),
    );
    let compare = |after, align| {
        server.call("compare_meshes", json!({"before": part, "after": after, "align": align})).ok()
    };
    assert!(compare(&moved, false)["summary"].as_str().unwrap().contains("set align"));
    let aligned = compare(&moved, true);
    let again = json!({"before": part, "after": with(moved.clone(), json!({"transform": aligned["transform"]})), "thicker_than": "1e-4"});
    assert!(aligned["same"] == true && server.call("compare_meshes", again).ok()["same"] == true);
    let other = json!({"cylinder": {"from": [0, 0, 0], "to": [0, 0, 30], "diameter": 2, "sides": 12}});
    assert_has(&compare(&other, true), json!({"warnings": [{"code": "unaligned"}]}));
}
