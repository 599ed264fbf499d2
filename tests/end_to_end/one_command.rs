//! The command `exact-geometry`, and readable defaults.

use serde_json::{Value, json};

use crate::support::*;

fn examples_server(function: &str, defaults: &str) -> Server {
    Server::with_settings(
        function,
        &[("MESH_ROOTS", "examples"), ("DEFAULTS", defaults), ("OUTPUT_ROOT", ".")],
    )
}

#[test]
fn every_tool_is_listed_in_schemas_that_any_host_takes() {
    let list = examples_server("exact-geometry", "").post("/mcp", rpc("tools/list", json!({}))).ok();
    let tools = list["result"]["tools"].as_array().unwrap();
    let length: usize = tools
        .iter()
        .map(|it| json!([it["name"], it["description"], it["inputSchema"]]).to_string().len())
        .sum();
    assert!(tools.len() == 20 && length <= 60_000, "{length}");
    for schema in tools.iter().map(|tool| tool["inputSchema"].to_string()) {
        assert!(schema.len() <= 6000 && !schema.contains("anyOf"), "{schema}");
    }
}

#[test]
fn readable_defaults_can_each_be_undone_in_a_call() {
    let bracket = json!({"mesh": {"path": "bracket.obj"}, "density": 0.1});
    for server in [examples_server("exact-geometry", ""), examples_server("tetrahedron", "readable")] {
        let weigh = |options: Value| server.call("measure_solid", with(bracket.clone(), options));
        assert_has(&weigh(json!({})).ok(), json!({"volume": "9600", "mass": "960"}));
        assert_eq!(weigh(json!({"union": false})).ok()["center_of_mass"][0], "15.6566265");
        assert_has(
            &weigh(json!({"union": false, "exact": true, "floats": "float32"})).ok(),
            json!({"mass": "16710107385/16777216"}),
        );
        assert_eq!(weigh(json!({"union": false, "mesh": block([0; 3], [1; 3])})).ok()["mass"], "1/10");
        weigh(json!({"densty": 1})).invalid("densty", "\"density\"");
        server.call("measure_solid", json!({"mesh": {"pth": "bracket.obj"}})).invalid("mesh.pth", "\"path\"");
    }
    examples_server("exact-geometry", "exact").call("measure_solid", bracket).invalid("density", "floats");
}

#[test]
fn an_empty_source_is_absent_beside_one_that_is_given() {
    let server = examples_server("tetrahedron", "");
    let blanks = json!({"path": "", "format": "", "text": "", "base64": "", "parts": [], "vertices": [], "triangles": [], "box_min": [], "box_max": []});
    let text = json!({"format": "obj", "text": wedge_obj(4)});
    for (source, volume) in [
        (tetrahedron_mesh(), "4"),
        (text, "4"),
        (block([0; 3], [2; 3]), "8"),
        (json!({"path": "bracket.obj"}), "9600"),
    ] {
        assert_eq!(
            server.call("measure_solid", json!({"mesh": with(blanks.clone(), source)})).ok()["volume"],
            volume
        );
    }
    assert_eq!(
        server.call("measure_solid", json!({"mesh": {"vertices": [], "triangles": []}})).ok()["volume"],
        "0"
    );
    let elements =
        json!({"vertices": [], "tetrahedra": [], "mesh": {"path": "wedge.msh", "text": "", "format": ""}});
    assert_eq!(server.call("measure_tetrahedra", elements).ok()["smallest"]["index"], 1);
}

#[test]
fn a_result_that_is_too_long_to_read_is_refused_over_mcp_alone() {
    let arguments = json!({"mesh": block([0; 3], [1; 3]), "points": vec![[2, 2, 2]; 2000]});
    let server = Server::start("exact-geometry");
    server.call("closest_points", &arguments).ok();
    let refused = server.post("/mcp", tool_call("closest_points", arguments)).ok()["result"].take();
    assert!(refused["content"][0]["text"].as_str().unwrap().starts_with("result_too_large"), "{refused}");
}

#[test]
fn discovery_that_names_the_roots_is_private() {
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let scope = |roots: &str| {
        let output = run(
            command("exact-geometry").arg("stdio").env("MESH_ROOTS", roots),
            &rpc("server/discover", json!({"_meta": meta})).to_string(),
        );
        parse(&output.stdout)["result"]["cacheScope"].take()
    };
    assert_eq!(["", "examples"].map(scope), ["public", "private"]);
}

#[test]
fn a_tool_is_a_command_that_takes_files_and_logs_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("old.obj"), wedge_obj(4)).unwrap();
    std::fs::write(folder.path().join("new.obj"), wedge_obj(6)).unwrap();
    let ask = |words: &str, input: &str| {
        run(command("exact-geometry").current_dir(folder.path()).args(words.split(' ')), input)
    };
    let compared = ask("compare_meshes old.obj new.obj --set max_listed=0", "");
    assert_has(&parse(&compared.stdout), json!({"added_volume": "2", "changes": {"count": 1, "listed": []}}));
    assert_eq!(text(&compared.stderr), "");
    assert_eq!(parse(&ask("section_mesh old.obj --arguments -", r#"{"z": 2.0}"#).stdout)["area"], "0.75");
    assert_eq!(parse(&ask("intersect_ray_box", &box_example().to_string()).stdout)["hit"], true);
    let assembly = run(command("exact-geometry").args(["measure_clearance", "examples/bracket.obj"]), "");
    assert_has(&parse(&assembly.stdout), json!({"pairs": [{"names": ["base", "wall"]}]}));

    assert_eq!(parse(&ask("draw_mesh old.obj --set width=99 --out old.png", "").stdout)["path"], "old.png");
    let picture = std::fs::read(folder.path().join("old.png")).unwrap();
    for (words, advice) in [
        ("draw_mesh new.obj --out old.png", "exists"),
        ("compare_meshes old.obj new.obj old.obj", "one file for each"),
        ("locate_points old.obj", "points"),
    ] {
        let failed = ask(words, "");
        assert!(
            failed.status.code() == Some(1) && text(&failed.stderr).contains(advice),
            "{}",
            text(&failed.stderr)
        );
    }
    assert!(
        picture.starts_with(b"\x89PNG") && picture == std::fs::read(folder.path().join("old.png")).unwrap()
    );
    assert!(text(&ask("find_thin_walls --help", "").stdout).contains("mesh.repair"));
}

#[cfg(target_os = "linux")]
#[test]
fn the_limit_on_triangles_follows_the_memory_that_the_process_may_use() {
    let strip = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]}],
        "accessors": [{"componentType": 5126, "count": 9_000_000, "type": "VEC3"}],
    });
    let mut capped = std::process::Command::new("sh");
    capped.args(["-c", "ulimit -v 1048576; exec \"$0\" inspect_mesh"]).arg(binary("exact-geometry"));
    let output =
        run(&mut capped, &json!({"mesh": {"format": "gltf", "text": strip.to_string()}}).to_string());
    assert!(text(&output.stderr).contains("over 1677721 triangles"), "{}", text(&output.stderr));
}
