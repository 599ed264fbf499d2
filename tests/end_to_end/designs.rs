//! STEP files, robots, and the keys that come with them.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

fn on_examples(function: &str) -> Server {
    Server::with_settings(function, &[("MESH_ROOTS", in_project("examples").to_str().unwrap())])
}

fn relations(result: &Value) -> Vec<&str> {
    result["pairs"].as_array().unwrap().iter().map(|pair| pair["relation"].as_str().unwrap()).collect()
}

#[test]
fn facets_are_no_clash_and_no_change_but_a_real_one_is() {
    let server = on_examples("ray-mesh");
    let design = json!({"path": "pinned_plate.step"});
    let part = |name: &str, more| with(with(design.clone(), json!({"part": name})), more);
    let meshes = [
        part("plate", json!({})),
        part("pin", json!({"tolerance": "0.05"})),
        part("oversize pin", json!({})),
    ];
    for detail in ["relation", "volume", "depth"] {
        let found =
            server.call("measure_clearance", json!({"meshes": meshes, "detail": detail, "within": 0})).ok();
        assert_eq!(
            (relations(&found), &found["tolerance"]),
            (vec!["touching", "overlapping"], &json!("0.05"))
        );
    }
    let coarse = part("plate", json!({"tolerance": "0.05"}));
    let compare =
        |after: Value| server.call("compare_meshes", json!({"before": meshes[0], "after": after})).ok();
    assert!(compare(coarse.clone())["summary"].as_str().unwrap().contains("within 0.05 mm of the design"));
    assert_eq!(compare(coarse.clone())["same"], true);
    let notched = compare(with(coarse, json!({"subtract": [block([18, -1, 3], [20, 1, 6])]})));
    assert_has(&notched, json!({"same": false, "removed_volume": "4", "changes": {"count": 1}}));

    let in_inches = part("pin", json!({"unit": "in", "tolerance": "0.001", "scale": 2}));
    assert_eq!(server.call("inspect_mesh", json!({"mesh": in_inches})).ok()["tolerance"], "0.002");
    server
        .call("inspect_mesh", json!({"mesh": part("pin", json!({"tolerance": "1e-9"}))}))
        .refused(413, "request_too_large");
    server
        .call("inspect_mesh", json!({"mesh": part("pin", json!({"tolerance": 0}))}))
        .invalid("mesh.path", "above 0");
}

#[test]
fn a_robot_is_posed_and_a_joint_is_moved_in_any_unit_and_place() {
    let server = on_examples("ray-mesh");
    let arm = |more| with(json!({"path": "arm.urdf"}), more);
    let pairs =
        |more| server.call("measure_clearance", json!({"assembly": arm(more), "significant_digits": 4}));
    assert_has(&pairs(json!({})).ok()["pairs"], json!([{"names": ["post", "forearm"], "distance": "0.25"}]));
    assert_eq!(relations(&pairs(json!({"joints": {"elbow": "2.7"}})).ok()), ["overlapping"]);
    pairs(json!({"joints": {"elbow": 3}})).invalid("assembly.joints", "-2.8 to 2.8");
    pairs(json!({"joints": {"knee": 0}})).invalid("assembly.joints", "\"elbow\"");
    server
        .call("inspect_mesh", json!({"mesh": {"path": "tank.obj", "joints": {"a": 1}}}))
        .invalid("mesh.joints", "URDF");

    let swing = |more, joint: &str, to: &str| {
        server.call(
            "check_motion",
            json!({"assembly": arm(more), "joint": joint, "to": to, "significant_digits": 4}),
        )
    };
    // Its lower edge, 0.02 off its axis and 0.4 along it, is then 0.25 from the elbow along x.
    let value = format!("{:.3}", (-0.25 / 0.4_f64.hypot(0.02)).acos() - 0.05_f64.atan());
    for placement in [json!({}), json!({"unit": "mm", "scale": [-1, 1, 1], "translate": [5, 6, 7]})] {
        let want = json!({"first_contact": {"value": value, "names": ["forearm", "post"]}, "meeting": []});
        assert_has(&swing(placement, "elbow", "2.8").ok(), want);
    }
    assert_has(
        &swing(json!({}), "shoulder", "20").ok(),
        json!({"clear": true, "closest": {"distance": "0.25"}}),
    );
    let bent = swing(json!({"joints": {"elbow": "2.7"}}), "elbow", "0").ok();
    assert_has(&bent, json!({"first_contact": {"at": "0"}, "meeting": [["forearm", "post"]]}));
    swing(json!({}), "elbow", "3").invalid("to", "limits");
    swing(json!({}), "post", "1").invalid("joint", "\"shoulder\"");
}

#[test]
fn a_robot_s_files_are_found_in_its_package_and_only_within_the_roots() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("root");
    ["root/kit/urdf", "root/kit/meshes"]
        .iter()
        .for_each(|it| fs::create_dir_all(folder.path().join(it)).unwrap());
    ["root/kit/meshes/wedge.obj", "secret.obj"]
        .iter()
        .for_each(|it| fs::write(folder.path().join(it), wedge_obj(5)).unwrap());
    let server = Server::with_settings("tetrahedron", &[("MESH_ROOTS", root.to_str().unwrap())]);
    let weigh = |name: &str| {
        let mesh = format!(
            "<collision><geometry><mesh filename=\"{name}\" scale=\"1 1 2\"/></geometry></collision>"
        );
        fs::write(root.join("kit/urdf/robot.urdf"), format!("<robot><link name=\"a\">{mesh}</link></robot>"))
            .unwrap();
        server.call("measure_solid", json!({"mesh": {"path": "kit/urdf/robot.urdf"}}))
    };
    let absolute = format!("file://{}/kit/meshes/wedge.obj", root.display());
    for name in ["package://renamed/meshes/wedge.obj", "../meshes/wedge.obj", &absolute] {
        assert_has(&weigh(name).ok(), json!({"volume": "10", "unit": "meter"}));
    }
    for name in ["package://kit/secret.obj", "../../../secret.obj", "missing.obj"] {
        weigh(name).invalid("mesh.path", "--mesh-root");
    }
}

#[test]
fn a_mesh_can_be_a_cylinder_its_bodies_or_its_hull() {
    let server = Server::start("tetrahedron");
    let weigh = |mesh: Value| server.call("measure_solid", json!({"mesh": mesh, "significant_digits": 10}));
    let bar = json!({"from": [1, 1, 1], "to": [2, 3, 3], "diameter": 2, "sides": 4});
    assert_eq!(weigh(json!({"cylinder": bar})).ok()["volume"], "12");
    weigh(json!({"cylinder": with(bar, json!({"sides": 2}))})).invalid("mesh.cylinder.sides", "from 3");
    let pieces =
        json!({"parts": [block([0; 3], [1; 3]), block([2, 0, 0], [4, 1, 1]), block([3, 0, 0], [5, 1, 1])]});
    for (keys, volume) in [
        (json!({"bodies": true, "part": "body 1"}), "3"),
        (json!({"bodies": true, "part": "[1]"}), "1"),
        (json!({"hull": true}), "5"),
    ] {
        assert_eq!(weigh(with(pieces.clone(), keys)).ok()["volume"], volume);
    }
}

#[test]
fn the_function_for_boxes_links_no_reader_of_designs() {
    let has_reader = |binary| std::fs::read(binary).unwrap().windows(15).any(|it| it == b"CARTESIAN_POINT");
    assert!(has_reader(env!("CARGO_BIN_EXE_tetrahedron")) && !has_reader(env!("CARGO_BIN_EXE_ray-box")));
}
