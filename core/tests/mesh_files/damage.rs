use exact_geometry_core::Error;
use exact_geometry_core::MeshFormat::{Obj, Off, Ply, Stl};

use crate::samples::{OBJ, OFF, binaries, binary_ply, binary_stl, text_ply, text_stl, texts};
use crate::seed::seeded;
use crate::{read, volume};

#[test]
fn damage_is_refused_with_its_place() {
    let text_cases = [
        (Obj, OBJ.replace("v 0 1 0", "v 0 x 0"), "line 7: \"x\" is not a number"),
        (Obj, OBJ.replace("v 0 1 0", "v 0 1"), "line 7: the line ends"),
        (Obj, OBJ.replace("v 0 1 0", "v 0 1 1.#INF"), "line 7: \"1.#INF\""),
        (Obj, OBJ.replace("v 0 1 0", "v 0,5 1 0"), "line 7: \"0,5\" has a comma"),
        (Obj, OBJ.replace("v 0 1 0", "v0 1 0"), "line 7: expected"),
        (Obj, OBJ.replace("f 1 2 5", "f 1 2 6"), "line 11: there is no vertex 6"),
        (Obj, OBJ.replace("f 1 2 5", "f 0 1 2"), "line 11: there is no vertex 0"),
        (Obj, OBJ.replace("f 1 2 5", "f 1 2 -5"), "line 11: index -5"),
        (Obj, OBJ.replace("f 1 2 5", "f"), "line 11: a face needs"),
        (Obj, OBJ.replace("l 1 2", "surf 0 1 0 1"), "line 17: this is a free-form"),
        (Obj, text_stl(), "line 1: expected OBJ vertices"),
        (Obj, " \n".into(), "line 1: the file is empty"),
        (Off, "OFF\n4000000000 4000000000 0\n".into(), "line 3: the file ends"),
        (Off, OFF.replace("5 5 8", "5 4 8"), "line 14: there is more data"),
        (Off, OFF.replace("3 0 1 4", "999999999999 0 1 4"), "line 11: the line ends"),
        (Off, OFF.replace("COFF", "4OFF"), "line 1: expected OFF"),
        (Stl, text_stl().replacen("endloop", "vertex 0 0 0", 1), "line 7: expected \"endloop\""),
        (Stl, text_stl().replace("\nendsolid\n", ""), "line 45: the file ends"),
        (Stl, OBJ.into(), "line 2: expected \"solid\""),
        (Ply, text_ply().replace("double x", "double w"), "line 14: the header must give vertices"),
        (Ply, text_ply().replace("edge 1", "edge 99999999999"), "line 26: the file ends"),
        (Ply, text_ply().replace("double", "real"), "line 8: expected a type"),
    ];
    let mut infinite = binary_stl();
    infinite[96..100].copy_from_slice(&f32::INFINITY.to_le_bytes());
    let mut huge = binary_stl();
    huge[80..84].copy_from_slice(&u32::MAX.to_le_bytes());
    let after_ply = format!("byte offset {}: there is more data", binary_ply("big").len());
    let binary_cases = [
        (Stl, binary_stl()[..300].to_vec(), "byte offset 300: the file ends"),
        (Stl, huge, "byte offset 384: the file ends"),
        (Stl, infinite, "byte offset 96: this coordinate"),
        (Stl, [binary_stl(), vec![7; 50]].concat(), "byte offset 384: there is more data"),
        (Ply, [binary_ply("big"), vec![7]].concat(), &after_ply),
    ];
    for (format, file, want) in
        text_cases.map(|(it, text, want)| (it, text.into_bytes(), want)).into_iter().chain(binary_cases)
    {
        let message = volume(format, file);
        assert!(message.starts_with(want), "wanted {want:?}, got {message:?}");
    }
}

#[test]
fn a_huge_count_of_empty_records_takes_no_time() {
    assert_eq!(
        volume(Ply, text_ply().replace("end_header", "element nothing 9000000000000000000\nend_header")),
        "1/2"
    );
}

#[test]
fn a_binary_file_that_is_cut_anywhere_is_refused() {
    for (format, file) in binaries() {
        assert!((0..file.len()).all(|length| read(format, &file[..length]).is_err()), "{format:?}");
    }
}

/// Damages a file in many ways. `refusal` reads it, and must neither panic nor ramble.
pub fn assert_mutations_are_safe(sound: &[u8], refusal: impl Fn(&[u8]) -> Option<Error>) {
    assert_some_mutations_are_safe(3000, sound, refusal);
}

pub fn assert_some_mutations_are_safe(count: usize, sound: &[u8], refusal: impl Fn(&[u8]) -> Option<Error>) {
    let mut rng = seeded(1);
    for _ in 0..count {
        let mut file = sound.to_vec();
        for _ in 0..rng.u8(1..4) {
            let at = rng.usize(..=file.len());
            let end = file.len().min(at + rng.choice([0, 1, 1, 4, 30, 1000]).unwrap());
            let byte = if rng.bool() { rng.u8(..) } else { *rng.choice(b"\0\n\r #\\-.9e/").unwrap() };
            file.splice(at..end, vec![byte; rng.choice([0, 1, 1, 20]).unwrap()]);
        }
        if let Some(error) = refusal(&file) {
            assert!(error.to_string().len() < 400, "{error}");
        }
    }
}

#[test]
fn mutated_files_are_read_or_refused_with_a_place() {
    for (format, sound) in
        texts().map(|(format, text)| (format, text.into_bytes())).into_iter().chain(binaries())
    {
        assert_mutations_are_safe(&sound, |file| {
            read(format, file).err().inspect(|error| {
                let message = error.to_string();
                assert!(message.starts_with("line ") || message.starts_with("byte offset "), "{message}");
            })
        });
    }
}
