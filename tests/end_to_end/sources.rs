//! Meshes by path, placement, floats and `--set`.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::*;

fn by_path(path: impl Into<Value>) -> Value {
    json!({"mesh": {"path": path.into()}})
}

/// A root that holds a wedge of volume 4, beside a folder of a like name that is no root.
fn library() -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    for name in ["root/sub dir", "root-other"] {
        fs::create_dir_all(folder.path().join(name)).unwrap();
    }
    for name in ["root/wedge.obj", "root/sub dir/pièce.OBJ", "root/unnamed", "root-other/wedge.obj"] {
        fs::write(folder.path().join(name), wedge_obj(4)).unwrap();
    }
    let root = folder.path().join("root");
    (folder, root)
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_roots_is_read_or_told_to_exist() {
    let (_folder, root) = library();
    let name = root.to_str().unwrap();
    Server::start("tetrahedron")
        .call("measure_solid", by_path(format!("{name}/wedge.obj")))
        .invalid("mesh.path", "MESH_ROOTS");
    let links = [
        ("out.obj", "../root-other/wedge.obj"),
        ("dangling.obj", "../root-other/none.obj"),
        ("door", &format!("{name}-other")),
    ];
    for (link, target) in
        links.into_iter().chain([("near.obj", "wedge.obj"), ("whole.obj", &format!("{name}/wedge.obj"))])
    {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    assert!(std::process::Command::new("mkfifo").arg(root.join("pipe.obj")).status().unwrap().success());

    let server = Server::with_settings("tetrahedron", &[("MESH_ROOTS", name)]);
    let call = |path: &str| server.call("measure_solid", by_path(path));
    for path in [
        "wedge.obj",
        &format!("{name}/wedge.obj"),
        "sub dir/pièce.OBJ",
        "sub dir/../wedge.obj",
        "near.obj",
        "whole.obj",
    ] {
        assert_eq!(call(path).ok()["volume"], "4", "{path}");
    }
    let outside = [
        "../root-other/wedge.obj",
        "../root-other/none.obj",
        "out.obj",
        "dangling.obj",
        "door/wedge.obj",
        "door/none.obj",
    ];
    for path in outside.into_iter().chain([
        &*format!("{name}-other/wedge.obj"),
        "s3://bucket/wedge.obj",
        "file:///wedge.obj",
    ]) {
        assert_eq!(call(path).body, call("/none.obj").body, "{path}");
    }
    for (path, words) in [
        ("/none.obj", "outside"),
        ("absent.obj", "no such file"),
        ("pipe.obj", "regular"),
        ("unnamed", "extension"),
        ("a\0.obj", "no path"),
    ] {
        call(path).invalid("mesh.path", words);
    }
    assert_eq!(
        server.call("measure_solid", json!({"mesh": {"path": "unnamed", "format": "obj"}})).ok()["volume"],
        "4"
    );
}

#[cfg(unix)]
#[test]
fn the_parent_of_a_link_is_that_of_its_target() {
    let (_folder, root) = library();
    fs::create_dir(root.join("sub dir/deep")).unwrap();
    fs::write(root.join("sub dir/wedge.obj"), wedge_obj(7)).unwrap();
    std::os::unix::fs::symlink("sub dir/deep", root.join("link")).unwrap();
    std::os::unix::fs::symlink("../root-other", root.join("door")).unwrap();
    let server = Server::with_settings("tetrahedron", &[("MESH_ROOTS", root.to_str().unwrap())]);
    let call = |path: &str| server.call("measure_solid", by_path(path));
    assert_eq!(
        [call("link/../wedge.obj"), call("../root/wedge.obj")].map(|it| it.ok()["volume"].take()),
        ["7", "4"]
    );
    for path in ["door/../root/wedge.obj", "../root-other/../root/wedge.obj", "../none/../root/wedge.obj"] {
        call(path).invalid("mesh.path", "outside");
    }
}

#[test]
fn the_cache_never_changes_an_answer() {
    let (_folder, root) = library();
    let file = root.join("wedge.obj");
    for cache in ["0", "6000", "1000000"] {
        let server = Server::with_settings(
            "tetrahedron",
            &[("MESH_ROOTS", root.to_str().unwrap()), ("MESH_CACHE_BYTES", cache)],
        );
        let volume = |mesh: Value| {
            server.call("measure_solid", json!({"mesh": with(json!({"path": "wedge.obj"}), mesh)})).ok()["volume"].take()
        };
        for height in [4, 4, 5, 6, 4] {
            fs::write(&file, wedge_obj(height)).unwrap();
            // As `cp -p` leaves it.
            fs::File::options().write(true).open(&file).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
            assert_eq!(
                [volume(json!({})), volume(json!({"scale": 2}))],
                [height, 8 * height].map(|it| it.to_string())
            );
            assert_eq!(
                [volume(json!({"weld_tolerance": 9})), volume(json!({"repair": true}))],
                [0, height].map(|it| it.to_string())
            );
            assert_eq!(volume(json!({"path": "sub dir/pièce.OBJ"})), "4");
        }
        fs::remove_file(&file).unwrap();
        server.call("measure_solid", by_path("wedge.obj")).invalid("mesh.path", "no such file");
    }
}

#[test]
fn a_file_that_is_large_enough_for_several_cpus_is_read_and_measured_whole() {
    const WEDGES: u16 = 11_000;
    let (_folder, root) = library();
    let mut file = [&[0; 80][..], &(4 * u32::from(WEDGES)).to_le_bytes()].concat();
    for wedge in 0..WEDGES {
        let [x, y] = [wedge % 100, wedge / 100].map(|step| f32::from(5 * step));
        let corners = [[x, y, 0.0], [x + 2.0, y, 0.0], [x, y + 3.0, 0.0], [x, y, 4.0]];
        for face in [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]] {
            let floats = [[0.0; 3]].into_iter().chain(face.map(|at| corners[at])).flatten();
            file.extend(floats.flat_map(f32::to_le_bytes).chain([0; 2]));
        }
    }
    fs::write(root.join("many.stl"), file).unwrap();
    let server = Server::with_settings(
        "tetrahedron",
        &[("MESH_ROOTS", root.to_str().unwrap()), ("TIME_LIMIT_MS", "60000")],
    );
    let result = server.call("measure_solid", with(by_path("many.stl"), json!({"union": true}))).ok();
    assert_eq!((&result["volume"], &result["shell_count"]), (&json!("44000"), &json!(WEDGES)));
}

#[test]
fn limits_on_files_hold_for_paths_and_for_the_command_line() {
    let (_folder, root) = library();
    let settings = [("MESH_ROOTS", root.to_str().unwrap()), ("MAX_MESH_BYTES", "50")];
    let refusal = Server::with_settings("tetrahedron", &settings)
        .call("measure_solid", by_path("wedge.obj"))
        .refused(413, "request_too_large");
    assert!(refusal.contains("MAX_MESH_BYTES"));
    let measure = |setting: (&str, &str)| {
        run(
            command("tetrahedron")
                .args(["call", "--tool", "measure_solid", "--mesh", "examples/tank.obj"])
                .envs([setting]),
            "",
        )
    };
    assert!(text(&measure(settings[1]).stderr).contains("MAX_MESH_BYTES"));
    assert!(measure(("MAX_REQUEST_BYTES", "50")).status.success());

    // The least function takes 209,715 triangles in one call.
    fs::write(root.join("many.obj"), wedge_obj(4) + &"f 1 1 1\n".repeat(110_000)).unwrap();
    let parts = json!({"mesh": {"parts": [{"path": "many.obj"}, {"path": "many.obj"}]}});
    Lambda::start("tetrahedron", &settings[..1])
        .invoke(http_event("/call/measure_solid", parts))
        .refused(413, "request_too_large");
}

#[test]
fn only_stdio_names_its_roots() {
    let (_folder, root) = library();
    let name = root.to_str().unwrap();
    let hello = rpc("initialize", json!({})).to_string();
    assert!(
        text(&run(command("ray-mesh").args(["stdio", "--mesh-root", name]), &hello).stdout).contains(name)
    );
    assert!(
        !Server::with_settings("ray-mesh", &[("MESH_ROOTS", name)]).post("/mcp", &hello).body.contains(name)
    );
    for bad in [&format!("{name}/none"), &format!("{name}/wedge.obj"), "s3://"] {
        assert!(
            text(&run(command("ray-mesh").arg("stdio").env("MESH_ROOTS", bad), "").stderr)
                .contains("MESH_ROOTS")
        );
    }
}

#[test]
fn meshes_and_boxes_are_placed_in_the_stated_order() {
    let brick = json!({"box_min": [0, 0, 0], "box_max": [1, 2, 3]});
    let steps = json!({"transform": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 2, 0]], "translate": [10, 0, 0], "rotate": {"axis": [0, 0, 5], "degrees": 90}, "scale": [2, 1, -1]});
    let moved = with(brick.clone(), steps);
    let server = Server::start("tetrahedron");
    assert_has(
        &server.call("measure_solid", json!({"mesh": moved})).ok(),
        json!({"signed_volume": "24", "center_of_mass": ["9", "1", "-3"]}),
    );
    let refusals = [
        (json!({"scale": [1, 0, 1]}), "mesh.scale", "nonzero"),
        (json!({"rotate": {"axis": [0, 0, 0], "degrees": 1}}), "mesh.rotate.axis", "zero"),
        (json!({"box_max": null}), "mesh.box_max", "missing"),
        (json!({"path": "a.stl"}), "mesh", "two ways"),
        (
            json!({"box_min": null, "box_max": null, "parts": [brick, {"parts": [brick]}]}),
            "mesh.parts[1].parts[0]",
            "one list",
        ),
    ];
    for (change, path, words) in refusals {
        server.call("measure_solid", json!({"mesh": with(brick.clone(), change)})).invalid(path, words);
    }

    let rays = json!([{"origin": [0, 1, -1], "direction": [1, 0, 0]}]);
    let at_box =
        Server::start("ray-box").call("cast_rays_at_boxes", json!({"boxes": [moved], "rays": rays})).ok();
    assert_has(
        &at_box["results"][0]["hits"][0],
        json!({"interval": {"start": "8", "end": "10"}, "entry_faces": ["y_max"]}),
    );
    let at_parts = Server::start("ray-mesh")
        .call("cast_rays_at_mesh", json!({"mesh": {"parts": [brick, moved]}, "rays": rays}))
        .ok();
    assert_has(
        &at_parts["results"][0]["hits"][0],
        json!({"t": "8", "part_index": 1, "face_index": 18, "front_facing": true}),
    );
}

#[test]
fn floats_come_in_on_request_wherever_that_stands() {
    let server = Server::start("tetrahedron");
    let cases = [
        ("0.1", "float64", "3602879701896397/36028797018963968"),
        ("0.1", "decimal", "1/10"),
        ("\"0.1\"", "float64", "1/10"),
        ("9007199254740993", "float64", "9007199254740993"),
    ];
    for (literal, rule, want) in cases {
        let floats = format!(r#""floats":"{rule}""#);
        let vertices = format!("[[0,0,0],[{literal},0,0],[0,1.0,0],[0,0,1e0]]");
        for body in [
            format!(r#"{{{floats},"vertices":{vertices}}}"#),
            format!(r#"{{"vertices":{},{floats}}}"#, json!(vertices)),
        ] {
            assert_eq!(server.post("/call", &body).ok()["determinant"], want);
            let over_mcp = tool_call("measure_tetrahedron", json!("?")).to_string().replace("\"?\"", &body);
            assert_eq!(
                server.post("/mcp", over_mcp).ok()["result"]["structuredContent"]["determinant"],
                want
            );
        }
    }
    server
        .post("/call", r#"{"vertices":[[1e309,0,0]],"floats":"float64"}"#)
        .invalid("vertices[0][0]", "too large");
    server.post("/call", r#"{"floats":true}"#).invalid("floats", "string");

    // One corner is spelt in three ways, and is still one.
    let mesh = r#"{"mesh":{"vertices":[[0,0,0],[0.5,0,0],[0,3,0],[0,0,4.0],["1/2",0.0,0],["0.50",0,0]],
        "triangles":[[0.0,"2",1],[0,4,3],[0,3,2],[5,2,3]]},"floats":"float64"}"#;
    assert_eq!(server.call("measure_solid", mesh).ok()["volume"], "1");
    server
        .call("measure_solid", mesh.replace("[5,", "[4.5,"))
        .invalid("mesh.triangles[3][0]", "whole number");
}

#[test]
fn syntax_errors_and_refusals_name_their_cause() {
    let server = Server::start("tetrahedron");
    let sound = "{\"vertices\":\n[[0,0,0],[1,0,0],[0,1,0],[0,0,1]]}";
    let causes = [
        (sound.replace("]}", "],}"), "trailing comma"),
        (sound.replace("1]]", "1],\n]"), "trailing comma"),
        (sound.replace('\n', " // corners\n"), "comment"),
        (format!("```json\n{sound}\n```"), "code fence"),
        (sound.replace("[1,", "[1/3,"), "fraction in quotes"),
        (sound.replace("],[1", "] [1"), "comma"),
    ];
    for (body, cause) in causes {
        let message = server.post("/call", &body).refused(400, "invalid_json");
        assert!(message.contains(cause), "{body}: {message}");
    }
    let open = with(tetrahedron_mesh(), json!({"triangles": [[0, 1, 2]]}));
    server
        .call("measure_solid", json!({"mesh": open, "weld_tolerance": 1}))
        .invalid("weld_tolerance", "unknown");
    server.call("measure_solid", json!({"mesh": {}, "path": "a.stl"})).invalid("path", "unknown");
}

#[test]
fn set_gives_arguments_without_a_pipe() {
    let measure = |settings: &[&str], input: &str| {
        let mut command = command("tetrahedron");
        command.args(["call", "--tool", "measure_solid", "--mesh", "examples/tank.obj"]);
        run(command.args(settings.iter().flat_map(|setting| ["--set", setting])), input)
    };
    let result = parse(
        &measure(
            &["density=2.5", "mesh.scale=[0.1,-1e1,1]", "mesh.format=obj"],
            r#"{"density":1,"significant_digits":9}"#,
        )
        .stdout,
    );
    assert_has(&result, json!({"mass": "13852.8", "orientation": "positive"}));
    assert_eq!(parse(&measure(&["density=1/3"], "").stdout)["mass"], "46176/25");
    for (setting, words) in
        [("density", "KEY=VALUE"), ("mesh.path.x=1", "mesh.path"), ("mesh.translate[2]=1", "in order")]
    {
        assert!(text(&measure(&[setting], "").stderr).contains(words), "{setting}");
    }
}
