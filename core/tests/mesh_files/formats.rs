use std::collections::HashMap;

use exact_geometry_core::{MeshFormat, Number};

use crate::samples::{OBJ, OFF, binaries, binary_stl, text_stl, texts};
use crate::seed::seeded;
use crate::{hits_below, read, volume};

#[test]
fn text_files_read_however_they_were_saved() {
    for (format, text) in texts() {
        let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace(' ', "\t"),
            text.replace("\\\n", "").replace('\n', " \n\n"),
            text.replace(' ', "\u{a0}"),
            text.to_uppercase(),
            text.trim_end().to_owned(),
            format!("\u{feff}{text}"),
            format!("{text}\x1a"),
            format!("{}\0", text.trim_end()),
        ];
        for file in saved.map(String::into_bytes).into_iter().chain([utf16, text.clone().into_bytes()]) {
            assert_eq!(volume(format, &file), "1/2", "{:?}", String::from_utf8_lossy(&file));
        }
    }
}

#[test]
fn binary_files_read() {
    for (format, file) in binaries() {
        assert_eq!(volume(format, &file), "1/2", "{format:?}");
    }
}

#[test]
fn the_habits_of_exporters_are_understood() {
    assert_eq!(volume(MeshFormat::Off, OFF.replace("COFF\n# A pyramid\n\n", "OFF")), "1/2");
    assert_eq!(volume(MeshFormat::Off, OFF.replace("COFF", "") + "0 1\n"), "1/2");
    assert_eq!(volume(MeshFormat::Obj, [b"# caf\xe9\ng caf\xe9\n", OBJ.as_bytes()].concat()), "1/2");
    assert_eq!(volume(MeshFormat::Obj, OBJ.replace("stone.mtl\no pyramid", "C:\\models\\")), "1/2");
    assert_eq!(
        volume(MeshFormat::Stl, text_stl().replace("endsolid first part\nsolid\n", "").replace('\n', " ")),
        "1/2"
    );
    assert_eq!(volume(MeshFormat::Stl, [binary_stl(), vec![0; 7]].concat()), "1/2");
    assert_eq!("sTl".parse::<MeshFormat>().unwrap(), MeshFormat::Stl);
}

#[test]
fn a_decimal_counts_as_written_and_a_float_as_stored() {
    assert_eq!(volume(MeshFormat::Obj, OBJ.replace("+1.5", "0.1")), "1/30");
    let mut file = binary_stl();
    for at in 84..file.len() - 4 {
        if file[at..at + 4] == 1.5_f32.to_le_bytes() {
            file[at..at + 4].copy_from_slice(&0.1_f32.to_le_bytes());
        }
    }
    assert_eq!(volume(MeshFormat::Stl, file), "13421773/402653184");
}

#[test]
fn hits_count_faces_and_vertices_as_the_file_does() {
    let numbers = |format, file: &str| -> Vec<_> {
        hits_below(&read(format, file).unwrap(), "0.9", "0.5")
            .iter()
            .map(|hit| (hit.face, hit.vertex_indices))
            .collect()
    };
    assert_eq!(numbers(MeshFormat::Obj, OBJ), [(2, [1, 2, 4]), (0, [0, 2, 1])]);
    assert_eq!(numbers(MeshFormat::Stl, &text_stl()), [(3, [9, 10, 11]), (1, [3, 4, 5])]);
}

#[test]
fn departures_that_leave_the_geometry_beyond_doubt_are_read() {
    let mut uncounted = crate::samples::binary_stl();
    uncounted[80..84].fill(0);
    let stl = crate::samples::text_stl();
    let ply = crate::samples::text_ply();
    let strip = "ply\nformat ascii 1.0\nelement vertex 4\nproperty int x\nproperty int y\nproperty int z\n\
        element tristrips 1\nproperty list int int vertex_indices\nend_header\n0 0 0\n1 0 0\n0 1 0\n0 0 3\n7 0 2 1 3 0 2 -1\n";
    for (format, file) in [
        (MeshFormat::Stl, uncounted),
        (MeshFormat::Stl, stl.replace("endloop", "end loop").replace("endfacet", "end facet").into()),
        (MeshFormat::Stl, stl.replacen("part\n", "part\ncolor 1 0 0\n", 1).into()),
        (MeshFormat::Ply, ply.replace("comment A pyramid", "Made by hand").into()),
        (MeshFormat::Ply, strip.into()),
        (MeshFormat::Obj, format!("{OBJ}v nan nan nan\ng one \\\n two\n").into()),
        (
            MeshFormat::Off,
            "nOFF\n3\n4 4 0\n0 0 0\n1 0 0\n0 1 0\n0 0 3\n3 0 2\n1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n".into(),
        ),
    ] {
        assert_eq!(volume(format, &file), "1/2", "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn vertices_without_faces_are_refused() {
    for (format, file) in [(MeshFormat::Obj, "v 0 0 0\nv 1 0 0\n"), (MeshFormat::Off, "OFF\n1 0 0\n0 0 0\n")]
    {
        assert!(volume(format, file).contains("no faces"), "{format:?}");
    }
}

#[test]
fn a_long_binary_stl_has_each_position_once() {
    // One triangle over and over, moved on by a step every third time, so each corner comes back much later too.
    let corners =
        |at: u32| [0, 1, 2].map(|corner| [(at / 3 % 5000) as f32, corner as f32, (corner / 2) as f32]);
    let mut file = [&[0; 80][..], &40_000_u32.to_le_bytes()].concat();
    for at in 0..40_000 {
        file.extend(
            [0; 12].into_iter().chain(corners(at).as_flattened().iter().flat_map(|x| x.to_le_bytes())),
        );
        file.extend([0; 2]);
    }
    let found =
        read(MeshFormat::Stl, &file).unwrap().inspect(0, exact_geometry_core::Deadline::NEVER).unwrap();
    assert_eq!((found.vertex_count, found.duplicate_faces.len()), (15_000, 35_000));
    file[84 + 50 * 39_000 + 28..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
    assert!(read(MeshFormat::Stl, &file).unwrap_err().to_string().contains("1950112"));
}

#[test]
fn a_binary_stl_has_its_vertices_in_the_order_that_they_come() {
    let mut rng = seeded(1);
    for (count, reach) in [(500_u32, 8), (16_385, 8), (140_000, 60)] {
        let mut file = [&[0; 80][..], &count.to_le_bytes()].concat();
        let mut points = Vec::new();
        let mut numbers = HashMap::new();
        let mut corners = Vec::new();
        for _ in 0..count {
            file.extend([0; 12]);
            for _ in 0..3 {
                let point = [(); 3].map(|()| rng.i64(0..reach));
                file.extend(point.iter().flat_map(|&x| (x as f32).to_le_bytes()));
                corners.push(*numbers.entry(point).or_insert_with(|| {
                    points.push(point.map(Number::from));
                    points.len() as u32 - 1
                }));
            }
            file.extend([0; 2]);
        }
        let mesh = read(MeshFormat::Stl, &file).unwrap();
        assert!(mesh.vertices().eq(points) && mesh.triangles().flatten().eq(corners), "{count} facets");
        let last = file.len() - 6;
        file[last..][..4].copy_from_slice(&f32::NAN.to_le_bytes());
        assert!(read(MeshFormat::Stl, &file).unwrap_err().to_string().contains(&last.to_string()));
    }
}
