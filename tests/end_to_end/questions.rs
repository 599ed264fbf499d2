//! Distances, clashes, walls and elements, as a caller asks for them.

use serde_json::json;

use crate::support::*;

#[test]
fn crossing_bars_overlap_though_no_corner_is_inside() {
    let bar = json!({"box_min": [-5, -1, -1], "box_max": [5, 1, 1]});
    let turned = with(bar.clone(), json!({"rotate": {"axis": [0, 0, 1], "degrees": 90}}));
    let lifted = |height: &str| with(turned.clone(), json!({"translate": [0, 0, height]}));
    let meshes = [bar, lifted("1.5"), lifted("-2"), lifted("-9")];
    let result =
        Server::start("ray-mesh").call("measure_clearance", json!({"meshes": meshes, "within": 1})).ok();
    let want = json!([
        {"meshes": [0, 1], "relation": "overlapping", "overlap_volume": "2"},
        {"meshes": [0, 2], "relation": "touching", "distance": "0", "overlap_volume": "0"},
    ]);
    assert_has(&result["pairs"], want);
}

#[test]
fn a_ray_may_have_a_target_and_pass_faces() {
    let server = Server::start("ray-mesh");
    let mesh = json!({"box_min": [0, 0, 0], "box_max": [3, 3, 3]});
    let rays = json!([
        {"origin": [-1, 1, 2], "target": [0, 1, 2]},
        {"origin": [-1, 1, 2], "target": ["-0.1", 1, 2]},
        {"origin": [-1, 1, 2], "direction": [1, 0, 0], "exclude_faces": [0, 1]},
    ]);
    let call = json!({"mesh": mesh, "rays": rays, "hit_fields": ["distance", "normal"]});
    let results = server.call("cast_rays_at_mesh", &call).ok()["results"].take();
    assert_eq!(results[0]["hits"], json!([{"distance": "1", "normal": ["-1", "0", "0"]}]));
    assert_eq!(results[1]["hit"], false);
    assert_eq!(results[2]["hits"], json!([{"distance": "4", "normal": ["1", "0", "0"]}]));
    server
        .call("cast_rays_at_mesh", with(call, json!({"solid": true})))
        .invalid("rays[2].exclude_faces", "solid");
}

#[test]
fn a_whole_scan_of_a_room_fits_the_result_limit() {
    let ray = |at: u32| {
        let turn = f64::from(at % 1024) / 163.0;
        let rise = f64::from(at / 1024) / 32.0 - 0.5;
        json!({"origin": [2, 2, 1], "direction": [turn.cos(), turn.sin(), rise]})
    };
    let rays: Vec<_> = (0..32 * 1024).map(ray).collect();
    let room = json!({"box_min": [0, 0, 0], "box_max": [7, 5, 3]});
    let call = json!({"mesh": room, "rays": rays, "floats": "float64", "hit_fields": ["distance"]});
    let result = Server::with_settings("ray-mesh", &[("TIME_LIMIT_MS", "100000")])
        .call("cast_rays_at_mesh", call)
        .ok();
    assert!(result["results"].as_array().unwrap().iter().all(|ray| ray["hits"][0]["distance"].is_string()));
}

#[test]
fn many_points_are_answered_in_their_own_order() {
    let heights = (0..700).map(|at| 5 + at * 389 % 700);
    let points: Vec<_> = heights.clone().map(|z| [0, 0, z]).collect();
    let found = Server::start("ray-mesh")
        .call("closest_points", json!({"mesh": tetrahedron_mesh(), "points": points}));
    let want: Vec<_> = heights.map(|z| json!({"distance": (z - 4).to_string()})).collect();
    assert_has(&found.ok(), json!({"results": want}));
}

#[test]
fn the_tools_that_an_agent_reads_fit_in_60_000_characters() {
    let mut length = 0;
    for function in FUNCTIONS {
        let list = Server::with_settings(function, &[("OUTPUT_ROOT", ".")])
            .post("/mcp", rpc("tools/list", json!({})))
            .ok();
        for tool in list["result"]["tools"].as_array().unwrap() {
            length += json!([tool["name"], tool["description"], tool["inputSchema"]]).to_string().len();
        }
    }
    assert!(length <= 60_000, "{length}");
}
