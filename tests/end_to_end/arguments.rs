use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::support::*;

fn tetrahedron_with(literal: &str) -> String {
    format!(r#"{{"vertices":[[0,0,0],[{literal},0,0],[0,1,0],[0,0,1]]}}"#)
}

/// The same, but read as a list of any length.
fn elements_with(literal: &str) -> String {
    tetrahedron_with(literal).replacen('{', r#"{"tetrahedra":[[0,1,2,3]],"#, 1)
}

#[test]
fn json_numbers_and_strings_keep_their_exact_value() {
    let server = Server::start("tetrahedron");
    let cases = [
        ("-0", "0"),
        ("-999999999999999999", "-333333333333333333/2"),
        ("60000000000000000000000000000000000000006", "10000000000000000000000000000000000000001"),
        (r#" "0.6" "#, "1/10"),
        (r#""1\/3""#, "1/18"),
        (r#""\u22126""#, "-1"),
    ];
    for (literal, volume) in cases {
        assert_eq!(server.post("/call", tetrahedron_with(literal)).ok()["signed_volume"], volume);
        assert_eq!(server.call("measure_tetrahedra", elements_with(literal)).ok()["signed_volume"], volume);
    }
}

#[test]
fn bad_numbers_are_refused_with_their_path_and_cause() {
    let server = Server::start("tetrahedron");
    let long = "9".repeat(2001);
    let huge = format!("\"{}\"", "1".repeat(1_000_000));
    let mut cases = vec![
        ("1.0", "\"1.0\""),
        ("-1e3", "\"-1e3\""),
        ("1e999", "\"1e999\""),
        ("true", "boolean"),
        ("null", "null"),
    ];
    cases.extend([
        ("[1]", "array"),
        ("\"1/0\"", "zero"),
        ("\"1,5\"", "comma"),
        (&long, "2,000"),
        (&huge, "2,000"),
    ]);
    for (literal, cause) in cases {
        server.post("/call", tetrahedron_with(literal)).invalid("vertices[1][0]", cause);
        server.call("measure_tetrahedra", elements_with(literal)).invalid("vertices[1][0]", cause);
    }
    assert!(server.post("/call", tetrahedron_with("NaN")).refused(400, "invalid_json").contains("finite"));
    for literal in ["01", "-", "+1", "1.", ".5", "1 2", "\"1\n\"", r#""\ud800""#] {
        assert!(
            server
                .call("measure_tetrahedra", elements_with(literal))
                .refused(400, "invalid_json")
                .contains("line")
        );
    }
}

#[test]
fn bad_geometry_is_refused_with_its_path() {
    let ray = json!({"origin": [0, 0, 0], "direction": [1, 0, 0]});
    let cuboid = |transform| json!({"rays": [], "boxes": [{"box_min": [0, 0, 0], "box_max": [1, 1, 1], "transform": transform}]});
    let mesh = |changes| json!({"mesh": with(tetrahedron_mesh(), changes), "rays": [], "points": []});
    let elements = |changes| with(json!({"vertices": [[0, 0, 0]], "tetrahedra": [[0, 0, 0, 0]]}), changes);
    let row = [1, 0, 0, 0];
    let rows = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [5, 0, 0, 1]];
    let cases = [
        (
            "intersect_ray_box",
            with(box_example(), json!({"direction": [0, "0.0", "0/5"]})),
            "direction",
            "zero",
        ),
        ("intersect_ray_box", with(box_example(), json!({"origin": [1, 2, 3, 4]})), "origin", "exactly 3"),
        ("intersect_ray_box", with(box_example(), json!({"origin": null})), "origin", "null"),
        ("intersect_ray_box", with(box_example(), json!({"origin": "1 2 3"})), "origin", "not JSON"),
        ("intersect_ray_box", with(box_example(), json!({"origin": "[1, 0.5, 3]"})), "origin[1]", "quotes"),
        (
            "intersect_ray_box",
            with(box_example(), json!({"box_min": [0, 3, 0]})),
            "box_min[1]",
            "above box_max",
        ),
        ("intersect_ray_box", with(box_example(), json!({"t_min": -1})), "t_min", "at least 0"),
        (
            "intersect_ray_box",
            with(box_example(), json!({"t_min": 2, "t_max": 1})),
            "t_max",
            "at least t_min",
        ),
        (
            "intersect_ray_box",
            with(box_example(), json!({"significant_digits": 101})),
            "significant_digits",
            "100",
        ),
        ("intersect_ray_box", json!([1]), "", "object"),
        (
            "intersect_ray_mesh",
            with(stacked_triangles(0), json!({"vertices": [], "triangles": [[0, 0, 0]]})),
            "triangles[0][0]",
            "no vertex",
        ),
        (
            "intersect_ray_mesh",
            with(stacked_triangles(0), json!({"triangles": [[0, 1, 2], [0, -1, 2], []]})),
            "triangles[1][1]",
            "from 0",
        ),
        (
            "intersect_ray_mesh",
            with(stacked_triangles(0), json!({"triangles": [[0, "1/2", 2]]})),
            "triangles[0][1]",
            "whole number",
        ),
        (
            "intersect_ray_mesh",
            with(stacked_triangles(0), json!({"triangles": [[0, 1, 1_u64 << 32]]})),
            "triangles[0][2]",
            "past",
        ),
        ("cast_rays_at_boxes", cuboid(json!([row, row, row])), "boxes[0].transform", "invertible"),
        ("cast_rays_at_boxes", cuboid(json!(rows)), "boxes[0].transform", "transpose"),
        ("cast_rays_at_boxes", cuboid(json!([row])), "boxes[0].transform", "3 rows"),
        (
            "cast_rays_at_boxes",
            json!({"boxes": [], "rays": [ray, with(ray.clone(), json!({"t_min": -1}))]}),
            "rays[1].t_min",
            "0",
        ),
        ("cast_rays_at_boxes", json!({"boxes": [], "rays": [], "mode": "first"}), "mode", "nearest"),
        ("cast_rays_at_mesh", mesh(json!({"triangles": [[0, 1, 4]]})), "mesh.triangles[0][2]", "no vertex 4"),
        ("cast_rays_at_mesh", mesh(json!({"triangles": null})), "mesh.triangles", "missing"),
        ("cast_rays_at_mesh", mesh(json!({"format": "obj"})), "mesh", "either"),
        ("cast_rays_at_mesh", mesh(json!({"weld_tolerance": -1})), "mesh.weld_tolerance", "negative"),
        (
            "cast_rays_at_mesh",
            with(mesh(json!({"triangles": [[0, 1, 2]]})), json!({"solid": true})),
            "mesh",
            "open",
        ),
        ("locate_points", mesh(json!({"triangles": [[0, 1, 2]]})), "mesh", "open"),
        (
            "measure_solid",
            with(mesh(json!({"triangles": [[0, 1, 2], [0, 1, 2]]})), json!({"union": false})),
            "mesh",
            "wound",
        ),
        ("measure_solid", with(mesh(json!({})), json!({"density": 0})), "density", "above 0"),
        ("measure_solid", json!({"mesh": {"Vertices": [], "faces": []}}), "mesh.Vertices", "\"vertices\""),
        ("measure_solid", json!({"mesh": {"vertices": [], "faces": []}}), "mesh.faces", "unknown"),
        ("measure_solid", json!({"mesh": {"format": "iges", "text": ""}}), "mesh.format", "obj"),
        ("measure_solid", json!({"mesh": {"format": "stl", "base64": "*"}}), "mesh.base64", "not base64"),
        (
            "measure_solid",
            json!({"mesh": {"format": "obj", "text": "v 0 0 0\nv 1 x 0"}}),
            "mesh.text",
            "line 2",
        ),
        ("measure_tetrahedra", elements(json!({"densities": []})), "densities", "one for each"),
        ("measure_tetrahedra", elements(json!({"densities": ["-0.1"]})), "densities[0]", "above 0"),
        (
            "measure_tetrahedra",
            elements(json!({"tetrahedra": [[0, 0, 0, 1]]})),
            "tetrahedra[0][3]",
            "no vertex",
        ),
    ];
    for (tool, mut arguments, path, words) in cases {
        // The cases of a mesh share their keys, and each tool takes only its own.
        for (key, user) in [("rays", "cast_rays"), ("points", "locate_")] {
            arguments.as_object_mut().filter(|_| !tool.starts_with(user)).map(|keys| keys.remove(key));
        }
        Server::start(function_of(tool)).call(tool, arguments).invalid(path, words);
    }
}

#[test]
fn keys_that_are_unknown_missing_or_repeated_are_never_silent() {
    let server = Server::start("ray-box");
    let text = box_example().to_string();
    server.post("/call", text.replace("box_min", "boxMin")).invalid("boxMin", "\"box_min\"");
    server.post("/call", text.replace('}', r#","\u006frigin":[0,0,0]}"#)).invalid("origin", "twice");
    server.post("/call", text.replace('}', r#","t_max":null,"t_max":1}"#)).invalid("t_max", "twice");

    let rays = json!([{"origin": [0, 0, 0], "direction": [1, 0, 0], "tmax": 0.5}]);
    for rays in [rays.clone(), rays.to_string().into()] {
        server
            .call("cast_rays_at_boxes", json!({"boxes": [], "rays": rays}))
            .invalid("rays[0].tmax", "\"t_max\"");
    }
}

#[test]
fn bodies_read_as_people_send_them() {
    let server = Server::start("ray-box");
    let want = server.post("/call", box_example()).ok();
    let text = format!("\u{feff}{:#}\r\n", box_example());
    let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<u8>>();
    let encoded = with(box_example(), json!({"origin": "[-2, 1, 1]", "t_max": null})).to_string();
    for body in
        [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), encoded.into_bytes()]
    {
        assert_eq!(server.send("POST", "/call", &[("Content-Type", "text/plain")], &body).ok(), want);
    }
    let deep = format!("{{\"origin\":{}", "[".repeat(500_000));
    for body in [
        &b""[..],
        b"{\"origin\":[0.5,",
        b"{}{}",
        b"{\"a\":1,}",
        b"{1:2}",
        b"[\"\xff\"]",
        b"\xff\xfe{",
        deep.as_bytes(),
    ] {
        assert!(server.send("POST", "/call", &[], body).refused(400, "invalid_json").contains("column"));
    }
}

#[test]
fn base64_may_be_wrapped_or_unpadded() {
    let encoded = BASE64_STANDARD.encode([include_str!("../../examples/tank.obj"), "\n"].concat());
    let wrapped = encoded.as_bytes().chunks(76).map(text).collect::<Vec<_>>().join("\r\n");
    for base64 in [&wrapped, encoded.trim_end_matches('=')] {
        let result = Server::start("tetrahedron")
            .call("measure_solid", json!({"mesh": {"format": "OBJ", "base64": base64}}));
        assert_eq!(result.ok()["volume"], "138528/25");
    }
}
