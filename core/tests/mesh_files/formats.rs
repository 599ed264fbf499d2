use exact_geometry_core::MeshFormat;

use crate::samples::{OBJ, OFF, binaries, binary_stl, text_stl, texts};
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
