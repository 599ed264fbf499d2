//! Runs the `console` blocks of the README and the docs. In one, `$ ` starts a command, and the JSON after it is
//! what the command prints, or its last line on stderr if it fails.

#![cfg(unix)]

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::support::*;

fn documents() -> Vec<PathBuf> {
    let docs = fs::read_dir(in_project("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|it| it == "md"))
        .chain([in_project("README.md")])
        .collect()
}

#[test]
fn every_example_prints_what_the_docs_show() {
    let path =
        format!("{}:{}", binary("ray-box").parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut commands = String::new();
    for document in documents() {
        let markdown = fs::read_to_string(&document).unwrap();
        for block in markdown.split("```console\n$ ").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            let (command, shown) = block.split_at(block.find("\n{").unwrap());
            let command = command.replace("cargo run -q --bin ray-mesh --", "ray-mesh");
            let scratch = tempfile::tempdir().unwrap();
            std::os::unix::fs::symlink(in_project("examples"), scratch.path().join("examples")).unwrap();
            let output = run(
                Command::new("sh")
                    .args(["-c", &command])
                    .env_clear()
                    .env("PATH", &path)
                    .current_dir(scratch.path()),
                "",
            );
            let printed = if output.status.success() {
                text(&output.stdout)
            } else {
                text(&output.stderr).lines().last().unwrap()
            };
            assert_eq!(
                parse(printed.as_bytes()),
                parse(shown.as_bytes()),
                "in {}: {command}",
                document.display()
            );
            commands += &command;
        }
    }
    for tool in [
        "cast_rays_at_boxes",
        "cast_rays_at_mesh",
        "locate_points",
        "measure_tetrahedra",
        "measure_solid",
        "inspect_mesh",
        "closest_points",
        "measure_clearance",
        "find_thin_walls",
        "section_mesh",
        "check_motion",
        "compare_meshes",
        "locate_in_tetrahedra",
        "export_mesh",
    ] {
        assert!(commands.contains(tool), "no example runs {tool}");
    }
}

#[test]
fn every_link_to_a_file_leads_to_one() {
    for document in documents() {
        let markdown = fs::read_to_string(&document).unwrap();
        for target in markdown.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap()) {
            assert!(
                target.starts_with("http") || document.with_file_name(target).exists(),
                "{target} in {}",
                document.display()
            );
        }
    }
}
