//! A file of another kind than its name says. Its reader would only call it damaged.

use super::MeshFormat;
use crate::error::{Error, ErrorKind};

/// Starts that `infer` does not know, with what they are, the format that reads them, and the way out.
const STARTS: [(&[u8], &str, &str, &str); 8] = [
    (b"glTF", "a GLB file", "glb", "name it .glb, or set format to glb"),
    (b"ply\n", "a PLY file", "ply", "name it .ply, or set format to ply"),
    (b"ply\r", "a PLY file", "ply", "name it .ply, or set format to ply"),
    (b"$MeshFormat", "a Gmsh file", "msh", "name it .msh, or set format to msh"),
    (b"# vtk DataFile", "a VTK file", "vtk", "name it .vtk, or set format to vtk"),
    (b"ISO-10303-21", "a STEP file", "step", "name it .step, or set format to step"),
    (b"version https://git-lfs", "a Git LFS pointer", "", "fetch the real file with git lfs pull"),
    (
        b"PK\x03\x04",
        "a zip archive",
        "3mf",
        "unpack it, or if it is a 3MF, name it .3mf or set format to 3mf",
    ),
];

/// The true cause of a reader's refusal, if that is the kind of the file.
pub(super) fn explained(refusal: Error, format: MeshFormat, file: &[u8]) -> Error {
    let found = match STARTS.iter().find(|(start, ..)| file.starts_with(start)) {
        _ if refusal.kind() != ErrorKind::Invalid => None,
        Some((_, _, reader, _)) if reader.parse().is_ok_and(|it: MeshFormat| it == format) => None,
        Some(&(_, kind, _, advice)) => Some((kind.into(), advice)),
        None => infer::get(file).and_then(|kind| match (kind.matcher_type(), kind.extension()) {
            (_, "html") => Some(("a web page".into(), "download the mesh itself")),
            (infer::MatcherType::Archive, name @ ("gz" | "bz2" | "xz" | "zst" | "7z" | "rar" | "tar")) => {
                Some((format!("a {name} archive"), "unpack it first"))
            }
            (_, name @ ("png" | "jpg" | "pdf")) => Some((format!("a {name} file"), "give a mesh file")),
            _ => None,
        }),
    };
    found.map_or(refusal, |(kind, advice)| {
        Error::invalid("", format_args!("this is {kind}, not the format that it is given as; {advice}"))
    })
}
