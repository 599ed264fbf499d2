//! What the command line names, and files that are written whole or not at all.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::json;

use crate::support::*;

fn run_in(folder: &Path, words: &[&str]) -> Output {
    run(command("exact-geometry").current_dir(folder).args(words), "")
}

fn names_in(folder: &Path) -> Vec<String> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_write_that_fails_leaves_nothing_and_ends_no_server() {
    let folder = tempfile::tempdir().unwrap();
    let export = tool_call("export_mesh", json!({"mesh": block([0; 3], [1; 3]), "path": "cube.stl"}));
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"ulimit -f 0; exec "$0" stdio --output-root ."#]).arg(binary("exact-geometry"));
    let output = run(limited.current_dir(&folder), &format!("{export}\n"));
    assert!(output.status.success() && text(&output.stdout).contains("ulimit -f"), "{output:?}");
    assert_eq!(names_in(folder.path()), [""; 0]);
}

#[test]
fn a_file_is_named_for_its_format_or_goes_to_stdout() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.obj"), wedge_obj(4)).unwrap();
    for (words, cause) in [
        (&["draw_mesh", "a.obj", "--out", "p.jpg"][..], ".png"),
        (&["export_mesh", "a.obj", "--out", "y.stl", "--set", "format=obj"], "end its name with .obj"),
    ] {
        let output = run_in(folder.path(), words);
        assert!(!output.status.success() && text(&output.stderr).contains(cause), "{output:?}");
    }
    let piped = run_in(folder.path(), &["export_mesh", "a.obj", "--out", "-", "--set", "format=stl"]);
    assert_eq!((piped.stdout.len(), &parse(&piped.stderr)["sound"]), (84 + 4 * 50, &json!(true)));
    assert!(run_in(folder.path(), &["draw_mesh", "a.obj", "--out", "-"]).stdout.starts_with(b"\x89PNG"));
    assert_eq!(names_in(folder.path()), ["a.obj"]);
}

#[test]
fn a_part_is_a_name_before_it_is_an_index_and_a_root_may_hold_a_comma() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("a, b")).unwrap();
    let second = "v 0 0 8\nf 1 3 2\nf 1 2 5\nf 1 5 3\nf 2 3 5\n";
    fs::write(folder.path().join("a, b/two.obj"), format!("o 1\n{}o 2\n{second}", wedge_obj(4))).unwrap();
    for (part, volume) in [("1", "4"), ("2", "8"), ("0", "4"), ("[1]", "4")] {
        let part = format!("mesh.part={part}");
        let words = ["measure_solid", "--mesh-root", "a, b", "--set", "mesh.path=two.obj", "--set", &part];
        assert_eq!(parse(&run_in(folder.path(), &words).stdout)["volume"], volume, "{part}");
    }
}
