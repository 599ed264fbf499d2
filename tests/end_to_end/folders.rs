//! Many files in one command, and expectations.

use std::fs;
use std::process::{Output, Stdio};

use serde_json::json;
use tempfile::TempDir;

use crate::support::*;

fn parts() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    ["parts/sub", "empty"].iter().for_each(|it| fs::create_dir_all(folder.path().join(it)).unwrap());
    for (name, height) in [
        ("parts/z.obj", 3),
        ("parts/a.obj", 1),
        ("parts/sub/b.OBJ", 2),
        ("=1,2.obj", 4),
        ("parts/notes.txt", 5),
    ] {
        fs::write(folder.path().join(name), wedge_obj(height)).unwrap();
    }
    fs::write(folder.path().join("cut.obj"), "v 0 0").unwrap();
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path().join("parts/sub/loop")).unwrap();
    folder
}

fn ask(folder: &TempDir, words: &[&str]) -> Output {
    run(command("exact-geometry").current_dir(folder.path()).args(words), "")
}

#[test]
fn each_file_has_a_row_in_order_and_a_bad_one_stops_nothing() {
    let folder = parts();
    let done = ask(&folder, &["measure_solid", "parts", "cut.obj", "=1,2.obj"]);
    let rows: Vec<_> = text(&done.stdout).lines().map(|line| parse(line.as_bytes())).collect();
    let want = json!([{"file": "parts/a.obj", "volume": "1"}, {"file": "parts/sub/b.OBJ"}, {"volume": "3"}, {"error": {"path": "mesh.path"}}, {"volume": "4"}]);
    assert_has(&rows.into(), want);
    assert_eq!(done.status.code(), Some(1));

    let done = ask(&folder, &["inspect_mesh", "=1,2.obj", "--set", "mesh.translate=[-7,0,0]", "--csv"]);
    let lines: Vec<&str> = text(&done.stdout).lines().collect();
    assert!(
        lines[0].starts_with("file,error,summary,face_count,vertex_count,bounds.min[0],"),
        "{}",
        lines[0]
    );
    assert!(lines[1].starts_with("\"'=1,2.obj\",,") && lines[1].contains(",4,4,-7,0,0,"), "{}", lines[1]);
    assert!(text(&ask(&folder, &["inspect_mesh", "empty"]).stderr).contains("stl"));
    assert!(ask(&folder, &["inspect_mesh", "parts", "--set", "typo=1"]).stdout.is_empty());
}

#[test]
fn an_expectation_sets_the_exit_status() {
    let folder = parts();
    let done = ask(&folder, &["measure_solid", "parts", "--expect", "volume<=2"]);
    assert_eq!(text(&done.stderr), "parts/z.obj: expected volume<=2, but volume is 3\n");
    for (words, expectation, status) in [
        ("measure_solid parts", "volume <= 2", 3),
        ("measure_solid parts", "center_of_mass[*] > 0.1", 0),
        ("measure_solid parts cut.obj", "volume <= 2", 1),
        ("measure_solid parts", "volum <= 2", 2),
        ("measure_solid parts", "center_of_mass[3] > 0", 2),
        ("measure_solid parts", "volume == true", 2),
        ("measure_solid parts", "volume = 2", 2),
        ("find_holes parts/a.obj", "holes.listed[0].diameter >= 0", 3),
        ("find_holes parts/a.obj", "holes.listed[*].diameter >= 9", 0),
        ("find_thin_walls =1,2.obj --set below=0.01", "thinnest_wall >= 0.01", 0),
        ("find_thin_walls =1,2.obj --set below=0.01", "thinnest_wall >= 0.02", 3),
        ("inspect_mesh parts --set max_listed=0", "parts.listed[*].face_count == 5", 3),
        ("measure_clearance parts/a.obj parts/z.obj", "pairs[*].relation != overlapping", 3),
        ("measure_clearance parts/a.obj parts/z.obj", "pairs[*].relation != overlaping", 2),
    ] {
        let done = ask(&folder, &words.split(' ').chain(["--expect", expectation]).collect::<Vec<_>>());
        assert_eq!(done.status.code(), Some(status), "{words} {expectation}: {}", text(&done.stderr));
    }
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let folder = parts();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = command("exact-geometry");
    let done = command
        .current_dir(folder.path())
        .args(["inspect_mesh", "parts"])
        .stdin(Stdio::null())
        .stdout(writer)
        .output()
        .unwrap();
    assert_eq!((done.status.code(), text(&done.stderr)), (Some(141), ""));
}
