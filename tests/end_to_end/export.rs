//! Booleans as keys of a mesh, and the files that come out.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::*;

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn booleans_come_before_the_placement_and_nest_eight_deep() {
    let server = Server::start("tetrahedron");
    let weigh = |mesh: &Value| server.call("measure_solid", json!({"mesh": mesh}));
    let cutter = json!({"parts": [block([0, 0, 0], [1, 9, 9]), block([0, 0, 0], [9, 1, 9])]});
    let keys = json!({"subtract": [cutter], "intersect": [block([0, 0, 0], [9, 9, 2])], "scale": 10});
    assert_has(&weigh(&with(block([0; 3], [4; 3]), keys)).ok(), json!({"volume": "18000"}));

    let wrapped = |inner: Value, side| with(block([0; 3], [side; 3]), json!({"subtract": [inner]}));
    let deepest = (2..10).fold(block([0; 3], [1; 3]), wrapped);
    assert_eq!(weigh(&deepest).ok()["volume"], "425");
    weigh(&wrapped(deepest, 10)).invalid(&format!("mesh{}", ".subtract[0]".repeat(9)), "8 deep");

    let open = with(tetrahedron_mesh(), json!({"triangles": [[0, 1, 2]]}));
    weigh(&with(tetrahedron_mesh(), json!({"intersect": [open]}))).invalid("mesh.intersect[0]", "repair");
    weigh(&with(open, json!({"union": true}))).invalid("mesh", "repair");
}

#[test]
fn a_body_that_is_inside_out_beside_a_sound_one_draws_a_warning() {
    let inverted =
        with(tetrahedron_mesh(), json!({"triangles": [[1, 2, 0], [3, 1, 0], [2, 3, 0], [3, 2, 1]]}));
    let mesh = json!({"parts": [inverted, block([-1; 3], [1; 3])]});
    let warned = json!({"warnings": [{"code": "inverted"}]});
    assert_has(
        &Server::start("tetrahedron").call("measure_solid", json!({"mesh": mesh, "union": true})).ok(),
        warned.clone(),
    );
    let asked = json!({"mesh": with(mesh, json!({"union": true})), "points": []});
    assert_has(&Server::start("ray-mesh").call("locate_points", asked).ok(), warned);
}

#[test]
fn an_export_leads_with_its_summary_and_refuses_what_it_does_not_know() {
    let server = Server::start("ray-mesh");
    let asked = json!({"mesh": with(tetrahedron_mesh(), json!({"scale": "1/3"})), "format": "STL", "significant_digits": 1});
    let result = server.call("export_mesh", &asked).ok();
    assert_eq!(result.as_object().unwrap().keys().next().unwrap(), "summary");
    assert_has(&result, json!({"sound": true, "face_count": 4, "max_shift": "4e-8"}));
    let changed = |changes| server.call("export_mesh", with(asked.clone(), changes));
    changed(json!({"format": "gltf"})).invalid("format", "stl, 3mf, obj or ply");
    changed(json!({"format": null})).invalid("format", "missing");
    changed(json!({"path": "a.stl"})).invalid("path", "--output-root");
    changed(json!({"mesh": with(tetrahedron_mesh(), json!({"translation": [1, 0, 0]}))}))
        .invalid("mesh.translation", "\"translate\"");
    changed(json!({"mesh": with(tetrahedron_mesh(), json!({"scale": "1e39"}))}))
        .invalid("mesh", "scale the mesh down");
    assert!(!server.post("/mcp", rpc("tools/list", json!({}))).body.contains("\"export_mesh\""));
}

#[cfg(unix)]
#[test]
fn a_file_is_written_only_under_the_root_and_never_over_another() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("out");
    fs::create_dir_all(root.join("sub")).unwrap();
    for (target, link) in
        [(folder.path(), "up"), (&root.join("sub"), "near"), (&folder.path().join("new.stl"), "loose.stl")]
    {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    let server = Server::with_settings("ray-mesh", &[("OUTPUT_ROOT", root.to_str().unwrap())]);
    let export = |path: &str, scale: i32| {
        server.call(
            "export_mesh",
            json!({"mesh": with(tetrahedron_mesh(), json!({"scale": scale})), "path": path}),
        )
    };
    assert_has(&export("a.obj", 1).ok(), json!({"path": "a.obj"}));
    export("near/b.3mf", 1).ok();
    let written = fs::read(root.join("a.obj")).unwrap();
    for path in ["a.obj", "loose.stl"] {
        export(path, 2).invalid("path", "exists");
    }
    for path in [
        "../b.stl",
        "up/b.stl",
        "up/none/b.stl",
        folder.path().join("b.stl").to_str().unwrap(),
        "s3://a/b.stl",
    ] {
        export(path, 1).invalid("path", "outside");
    }
    export("none/b.stl", 1).invalid("path", "no such folder");
    export("sub/", 1).invalid("path", "names no file");
    export("b.step", 1).invalid("path", "set format");
    export("b.stl", 0).invalid("mesh.scale", "");
    assert_eq!([names_in(folder.path()), names_in(&root.join("sub"))], [["out"], ["b.3mf"]]);
    assert_eq!(names_in(&root), ["a.obj", "loose.stl", "near", "sub", "up"]);
    assert_eq!(fs::read(root.join("a.obj")).unwrap(), written);

    let list = server.post("/mcp", rpc("tools/list", json!({}))).ok();
    let listed =
        list["result"]["tools"].as_array().unwrap().iter().find(|it| it["name"] == "export_mesh").unwrap();
    assert_has(
        listed,
        json!({"annotations": {"readOnlyHint": false}, "inputSchema": {"required": ["mesh", "path"]}}),
    );
    let over_mcp = |changes| {
        server
            .post(
                "/mcp",
                tool_call("export_mesh", with(json!({"mesh": tetrahedron_mesh(), "format": "ply"}), changes)),
            )
            .ok()["result"]
            .take()
    };
    assert_eq!(over_mcp(json!({}))["isError"], true);
    assert_has(&over_mcp(json!({"path": "c"})), json!({"structuredContent": {"path": "c", "sound": true}}));
}

#[test]
fn the_command_line_writes_the_file_that_it_is_told_to() {
    let folder = tempfile::tempdir().unwrap();
    let export = || {
        let mut command = command("ray-mesh");
        command.args([
            "call",
            "--tool",
            "export_mesh",
            "--out",
            "a.3mf",
            "--set",
            "mesh.union=true",
            "--mesh",
        ]);
        run(command.arg(in_project("examples/bracket.obj")).current_dir(folder.path()), "")
    };
    assert_has(&parse(&export().stdout), json!({"sound": true, "face_count": 20}));
    assert!(text(&export().stderr).contains("exists"));
    assert_eq!(names_in(folder.path()), ["a.3mf"]);
}

#[test]
fn an_export_keeps_the_parts_their_size_and_every_fin_or_says_why_not() {
    let server = Server::start("ray-mesh");
    let export =
        |mesh: &Value, format: &str| server.call("export_mesh", json!({"mesh": mesh, "format": format}));
    let file =
        |mesh: &Value, format: &str| json!({"format": format, "base64": export(mesh, format).ok()["base64"]});
    let inspect = |mesh: Value| server.call("inspect_mesh", json!({"mesh": mesh})).ok();
    let named = |name: &str, mesh: Value| with(mesh, json!({"name": name}));

    let pair = json!({"parts": [named("lid", block([0; 3], [2; 3])), named("pin", block([1; 3], [4; 3]))], "unit": "in"});
    for format in ["obj", "3mf"] {
        assert_has(&export(&pair, format).ok(), json!({"sound": true, "unit": "inch"}));
        assert_has(
            &inspect(file(&pair, format))["parts"],
            json!({"listed": [{"name": "lid"}, {"name": "pin"}]}),
        );
    }
    let crossing = export(&pair, "stl").ok();
    assert!(crossing["sound"] == false && crossing["summary"].as_str().unwrap().contains("cross"));
    let in_inches = file(&pair, "3mf");
    assert_eq!(export(&in_inches, "obj").ok()["unit"], "millimeter");
    assert_eq!(inspect(file(&in_inches, "obj"))["bounds"]["size"][0], "508/5");

    let far = with(block([0; 3], [9; 3]), json!({"translate": ["1000000.03", 0, 0]}));
    export(&far, "stl").invalid("mesh", "translate");
    assert_has(&export(&far, "obj").ok(), json!({"sound": true, "max_shift": "0"}));
    let film = json!({"box_min": [20, 20, 20], "box_max": [30, 30, "20.0000001"]});
    let filmed = export(&json!({"parts": [block([0; 3], [9; 3]), film]}), "stl").ok();
    assert!(filmed["sound"] == true && filmed["summary"].as_str().unwrap().contains("film"), "{filmed}");
}

#[test]
fn repair_turns_bodies_keeps_a_tilted_bore_and_owns_up_to_a_guess() {
    let server = Server::start("ray-mesh");
    let inspect = |mesh: Value| {
        server
            .call(
                "inspect_mesh",
                json!({"mesh": with(mesh, json!({"repair": true})), "significant_digits": 4}),
            )
            .ok()
    };
    let inverted =
        with(tetrahedron_mesh(), json!({"triangles": [[1, 2, 0], [3, 1, 0], [2, 3, 0], [3, 2, 1]]}));
    for (around, flipped, cavities) in [(block([-1; 3], [9; 3]), 0, 1), (block([-9; 3], [-1; 3]), 4, 0)] {
        let want =
            json!({"inside_out_count": 0, "cavity_count": cavities, "repairs": {"flipped_faces": flipped}});
        assert_has(&inspect(json!({"parts": [inverted, around]})), want);
    }
    let poking = inspect(json!({"parts": [inverted, block([-9; 3], [1; 3])]}));
    assert_eq!(poking["repairs"]["flipped_faces"], 4);

    // The walls of a square pipe, whose top rims are a millionth out of flat.
    let pipe = |warp: &str| {
        let ring = |half: i32, z: &str| {
            [(-1, -1), (1, -1), (1, 1), (-1, 1)]
                .map(|(x, y)| json!([x * half, y * half, if x + y == 2 { z } else { &z[..1] }]))
        };
        let vertices = [ring(4, "0"), ring(4, warp), ring(1, warp), ring(1, "0")].concat();
        let sides =
            [0, 8].into_iter().flat_map(|base| (0..4).map(move |at| [base + at, base + (at + 1) % 4]));
        json!({"vertices": vertices, "triangles": sides.flat_map(|[a, b]| [[a, b, b + 4], [a, b + 4, a + 4]]).collect::<Vec<_>>()})
    };
    let flat = inspect(pipe("5.000001"));
    assert!(flat["volume"] == "300" && flat["area"] == "320" && flat.get("warnings").is_none(), "{flat}");
    assert_has(&inspect(pipe("5.9")), json!({"warnings": [{"code": "estimated"}]}));
}

#[test]
fn a_wall_at_the_limit_passes_and_the_thinnest_is_found_without_one() {
    let server = Server::start("ray-mesh");
    let plate = json!({"box_min": [0, 0, 0], "box_max": [9, 5, "0.79999999"]});
    let walls = |more: Value| server.call("find_thin_walls", with(json!({"mesh": plate}), more));
    assert_has(
        &walls(json!({"below": "0.8"})).ok(),
        json!({"thin": false, "below": "0.8", "thinnest_wall": null}),
    );
    assert_has(
        &walls(json!({"below": "0.8", "slack": 0})).ok(),
        json!({"thin": true, "kinds": {"wall": 1, "neck": 0, "edge": 0}}),
    );
    assert_eq!(walls(json!({})).ok()["thinnest_wall"], "0.79999999");
    walls(json!({"below": 1, "slack": 1})).invalid("slack", "less");
    walls(json!({"below": 1, "slack": -1})).invalid("slack", "0 or more");

    let wall = json!({"box_min": ["5.00001", -10000, -10000], "box_max": [6, 10000, 10000]});
    let turn = json!({"point": [0, 0, 0], "axis": [0, 0, 1], "degrees": -90});
    assert_eq!(
        server
            .call("check_motion", json!({"moving": block([0; 3], [3, 4, 1]), "fixed": wall, "turn": turn}))
            .ok()["clear"],
        true
    );
}
