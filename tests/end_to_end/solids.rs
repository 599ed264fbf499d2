//! Warnings, `union`, `repair` and `inspect_mesh`, as a caller sees them.

use serde_json::{Value, json};

use crate::support::*;

fn cuboid(low: [i64; 3], high: [i64; 3]) -> Value {
    json!({"box_min": low, "box_max": high})
}

fn codes(result: &Value) -> Vec<&str> {
    result["warnings"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|warning| warning["code"].as_str().unwrap())
        .collect()
}

#[test]
fn a_plain_call_measures_the_material_and_sums_are_asked_for() {
    let server = Server::start("tetrahedron");
    let plate = cuboid([0; 3], [10; 3]);
    let measure = |parts: &[&Value], union: Value| {
        server.call("measure_solid", json!({"mesh": {"parts": parts}, "union": union})).ok()
    };
    let inverted = json!({"vertices": [[1, 1, 10], [3, 1, 10], [1, 4, 10], [1, 1, 14]], "triangles": [[0, 1, 2], [0, 3, 1], [0, 2, 3], [1, 3, 2]]});
    for (other, sum, truth) in
        [(&plate, "2000", "1000"), (&cuboid([1; 3], [9; 3]), "1512", "1000"), (&inverted, "996", "1004")]
    {
        let [plain, summed, material] =
            [json!(null), json!(false), json!(true)].map(|union| measure(&[&plate, other], union));
        assert_eq!([&plain["volume"], &summed["volume"], &material["volume"]], [truth, sum, truth]);
        let of_material = Vec::from_iter((*other == inverted).then_some("inverted"));
        assert_eq!(
            [codes(&plain), codes(&summed), codes(&material)],
            [of_material.clone(), vec![], of_material]
        );
    }
    let third = json!({"box_min": [0, 0, 10], "box_max": [1, 1, "31/3"]});
    assert_has(
        &measure(&[&plate, &third], json!(null)),
        json!({"volume": "3001/3", "area": "601.33333333333333"}),
    );
    assert_has(
        &measure(&[&inverted], json!(true)),
        json!({"signed_volume": "-4", "orientation": "negative", "mass": "4"}),
    );
    let turned = with(tetrahedron_mesh(), json!({"triangles": [[0, 1, 2], [0, 1, 3], [0, 3, 2], [1, 2, 3]]}));
    assert_eq!(codes(&measure(&[&turned], json!(true))), ["wound"]);
    assert_eq!(measure(&[&turned], json!(null))["volume"], "4");
    server.call("measure_solid", json!({"mesh": {"parts": [turned, plate]}})).invalid("mesh", "repair");
    assert_eq!(codes(&measure(&[&cuboid([0; 3], [1, 1, 0])], json!(true))), ["empty"]);
}

#[test]
fn a_sliver_that_is_folded_over_is_no_inverted_body() {
    // The tip of the lower pyramid has been pushed up through a side of the upper one.
    let folded = json!({"vertices": [[0, 0, 0], [9, 0, 0], [0, 9, 0], [0, 0, 9], [4, 4, 2]],
        "triangles": [[0, 1, 3], [1, 2, 3], [2, 0, 3], [1, 0, 4], [2, 1, 4], [0, 2, 4]]});
    let server = Server::start("tetrahedron");
    let [material, summed] =
        [true, false].map(|union| server.call("measure_solid", json!({"mesh": folded, "union": union})).ok());
    assert_eq!(summed["volume"], "189/2");
    assert!(
        material["volume"].as_str().unwrap().parse::<f64>().unwrap() > 94.5 && codes(&material).is_empty(),
        "{material}"
    );
}

#[test]
fn repairs_are_totalled_over_parts_and_measured_where_they_end_up() {
    let holed =
        with(tetrahedron_mesh(), json!({"triangles": [[0, 1, 3], [0, 2, 3], [1, 2, 3]], "repair": true}));
    let mesh = json!({"parts": [holed, with(holed.clone(), json!({"scale": 2, "translate": [9, 0, 0]}))], "scale": 10});
    let repairs = json!({"weld_tolerance": null, "removed_faces": 0, "flipped_faces": 2, "filled_holes": 2, "filled_area": "1500"});
    assert_has(
        &Server::start("tetrahedron").call("measure_solid", json!({"mesh": mesh})).ok(),
        json!({"volume": "36000", "repairs": repairs}),
    );

    let bow_tie = json!({"format": "obj", "text": "v 0 0 0\nv 5 4 0\nv 5 0 0\nv 0 1 0\nf 1 2 3 4\n"});
    let server = Server::start("ray-mesh");
    server.call("inspect_mesh", json!({"mesh": bow_tie})).invalid("mesh.text", "repair");
    assert_eq!(
        server.call("inspect_mesh", json!({"mesh": with(bow_tie, json!({"repair": true}))})).ok()["closed"],
        true
    );
}

#[test]
fn the_summary_names_the_option_that_helps() {
    let server = Server::start("ray-mesh");
    let noisy = json!({"vertices": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], ["4e-19", 0, 1]], "triangles": [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 4]]});
    let cases = [
        (tetrahedron_mesh(), "sound solid"),
        (noisy, "weld_tolerance \"1e-12\""),
        (with(tetrahedron_mesh(), json!({"triangles": [[0, 1, 2]]})), "1 open border. Set mesh.repair"),
        (json!({"parts": [cuboid([0; 3], [2; 3]), cuboid([1; 3], [3; 3])]}), "union"),
        (json!({"parts": []}), "empty"),
    ];
    for (mesh, words) in cases {
        let summary = server.call("inspect_mesh", json!({"mesh": mesh})).ok()["summary"].to_string();
        assert!(summary.replace("\\\"", "\"").contains(words), "{summary}");
    }
}
