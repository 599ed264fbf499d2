//! The files that some names on the command line stand for.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::MeshFormat;
use crate::mesh_file::encoding::legible_path;

/// A file stands for itself, and a folder for the files under it that have one of these extensions, in the order of
/// their paths. What cannot be read stays in the list, to fail in its turn.
pub(super) fn listed(names: &[PathBuf], extensions: &[&str]) -> Result<Vec<Box<Path>>, String> {
    let is_mesh = |path: &Path| {
        let extension = path.extension().unwrap_or_default();
        // macOS leaves a file like ._part.stl beside each that it copies.
        let is_litter = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
        extensions.iter().any(|known| extension.eq_ignore_ascii_case(known)) && !is_litter
    };
    let mut files: Vec<Box<Path>> = Vec::new();
    for name in names {
        let first = files.len();
        if !name.is_dir() {
            files.push(name.as_path().into());
            continue;
        }
        for entry in WalkDir::new(name).follow_links(true) {
            let path = match &entry {
                Ok(entry) => Some(entry.path()).filter(|path| entry.file_type().is_file() && is_mesh(path)),
                Err(error) if error.loop_ancestor().is_some() => None,
                Err(error) => error.path().filter(|path| path.is_dir() || is_mesh(path)),
            };
            files.extend(path.map(Into::into));
        }
        if files.len() == first {
            return Err(format!(
                "there is no mesh file under {:?}; it looks for {}",
                legible_path(name),
                extensions.join(", ")
            ));
        }
        files[first..].sort_unstable();
    }
    Ok(files)
}

/// Those that a tool for surfaces reads, or one for tetrahedra.
pub(super) fn extensions(is_for_surfaces: bool) -> Vec<&'static str> {
    let [surfaces, tetrahedra] = MeshFormat::extensions_by_contents();
    if is_for_surfaces { [surfaces, tetrahedra].concat() } else { tetrahedra }
}
