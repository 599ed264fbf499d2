//! Meshes in several units, and figures that name theirs.

use serde_json::{Value, json};

use crate::support::*;

/// A cube with a corner at the origin, as a file: a 3MF in `unit`, or else an STL, which names none.
fn cube_file(server: &Server, side: i32, unit: Option<&str>) -> Value {
    let format = if unit.is_some() { "3mf" } else { "stl" };
    let mesh = with(block([0; 3], [side; 3]), json!({"unit": unit}));
    json!({"format": format, "base64": server.call("export_mesh", json!({"mesh": mesh, "format": format})).ok()["base64"]})
}

#[test]
fn meshes_take_the_unit_of_the_first_that_has_one() {
    let server = Server::start("exact-geometry");
    let inch = cube_file(&server, 1, Some("in"));
    let ten = with(cube_file(&server, 10, Some("mm")), json!({"translate": [20, 0, 0]}));
    let clearance =
        |meshes: Value| server.call("measure_clearance", json!({"meshes": meshes, "significant_digits": 6}));
    let shares = |unit: &str, volume: &str| json!({"unit": unit, "pairs": [{"overlap_volume": volume}]});
    assert_has(&clearance(json!([ten, inch])).ok(), shares("millimeter", "540"));
    assert_has(&clearance(json!([inch, ten])).ok(), shares("inch", "0.0329528"));
    assert_has(&clearance(json!([block([0; 3], [2; 3]), inch])).ok(), shares("inch", "1"));
    let pocketed = with(block([0; 3], [30; 3]), json!({"subtract": [inch]}));
    assert_has(&clearance(json!([pocketed, ten])).ok(), shares("millimeter", "460"));
    let volume = |mesh: Value| server.call("measure_solid", json!({"mesh": mesh})).ok()["volume"].clone();
    assert_eq!(
        volume(with(
            ten.clone(),
            json!({"parts": null, "translate": null, "subtract": [with(inch.clone(), json!({"scale": "0.2"}))]})
        )),
        "868.903488"
    );
    assert_eq!(volume(json!({"parts": [ten, inch]})), "16847.064");
    server
        .call("inspect_mesh", json!({"mesh": with(inch, json!({"unit": "cubit"}))}))
        .invalid("mesh.unit", "inch");
}

#[test]
fn a_file_with_no_unit_is_not_guessed_to_be_in_another_files() {
    let server = Server::start("exact-geometry");
    let (inch, bare) = (cube_file(&server, 1, Some("in")), cube_file(&server, 2, None));
    let compare = |before: &Value, after: &Value| {
        server.call("compare_meshes", json!({"before": before, "after": after}))
    };
    compare(&inch, &bare).invalid("after.unit", "names no unit");
    compare(&bare, &inch).invalid("before.unit", "names no unit");
    let cut = with(inch.clone(), json!({"subtract": [bare]}));
    server.call("measure_solid", json!({"mesh": cut})).invalid("mesh.subtract[0].unit", "names no unit");
    let stated = compare(&with(inch, json!({"unit": "in"})), &bare).ok();
    assert!(stated["summary"].as_str().unwrap().contains("7 in³"), "{stated}");
    assert_eq!(compare(&cube_file(&server, 1, Some("mm")), &bare).ok()["unit"], "millimeter");
}

#[test]
fn a_scale_keeps_the_unit_unless_it_converts_it() {
    let server = Server::start("exact-geometry");
    let inch = cube_file(&server, 1, Some("in"));
    let turned = json!([["17.96051", "-17.96051", 0, 0], ["17.96051", "17.96051", 0, 0], [0, 0, "25.4", 0]]);
    for (keys, unit) in [
        (json!({"scale": 2}), "inch"),
        (json!({"scale": "25.4"}), "millimeter"),
        (json!({"scale": "25.41"}), "inch"),
        (json!({"scale": ["25.4", "25.4", 1]}), "inch"),
        (json!({"scale": "0.0254"}), "meter"),
        (json!({"transform": turned}), "millimeter"),
        (json!({"scale": "25.4", "unit": "in"}), "inch"),
    ] {
        let located =
            server.call("locate_points", json!({"mesh": with(inch.clone(), keys.clone()), "points": []}));
        assert_eq!(located.ok()["unit"], unit, "{keys}");
    }
}

#[test]
fn a_cutter_that_misses_is_named() {
    let server = Server::start("tetrahedron");
    let cutters = [block([1; 3], [2; 3]), block([4, 0, 0], [5; 3]), block([-1; 3], [3; 3])];
    let mesh = with(block([0; 3], [4; 3]), json!({"subtract": cutters}));
    let result = server.call("measure_solid", json!({"mesh": mesh})).ok();
    assert_has(&result, json!({"volume": "37", "warnings": [{"code": "missed"}]}));
    assert!(
        result["warnings"][0]["message"].as_str().unwrap().starts_with("mesh.subtract[1] shares no"),
        "{result}"
    );
}

#[test]
fn a_crowd_of_cutters_takes_what_they_take_one_by_one_and_only_a_true_miss_is_named() {
    let server = Server::start("tetrahedron");
    for seed in 0..6 {
        let mut rng = fastrand::Rng::with_seed(seed);
        // All hold the middle of the block, so later ones often find nothing left. The last lies beside it.
        let mut cutters: Vec<[[i64; 3]; 2]> =
            (0..14).map(|_| [[(); 3].map(|()| rng.i64(-1..4)), [(); 3].map(|()| rng.i64(5..9))]).collect();
        cutters.push([[8, 0, 0], [9, 9, 9]]);
        let is_kept = |cell: [i64; 3]| {
            !cutters
                .iter()
                .any(|[low, high]| (0..3).all(|axis| (low[axis]..high[axis]).contains(&cell[axis])))
        };
        let left = (0..512).filter(|at| is_kept([at % 8, at / 8 % 8, at / 64])).count();
        let subtract: Vec<_> =
            cutters.iter().map(|[low, high]| json!({"box_min": low, "box_max": high})).collect();
        let mesh = json!({"box_min": [0, 0, 0], "box_max": [8, 8, 8], "subtract": subtract});
        let result = server.call("measure_solid", json!({"mesh": mesh})).ok();
        assert_eq!(result["volume"], left.to_string());
        assert!(
            result["warnings"][0]["message"].as_str().unwrap().starts_with("mesh.subtract[14] shares no")
        );
    }
}
