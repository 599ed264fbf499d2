//! Where files may be written. A file is never replaced, and never seen half written.

use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, OpenOptions};

use super::folder::has_escaped;
use super::roots::Folder;
use crate::service::Failure;

pub(in crate::service) struct Output {
    root: Option<Folder>,
    /// A file that was named on the command line.
    granted: Option<PathBuf>,
    /// Whether every name is granted.
    is_anywhere: bool,
}

/// A name that is free, in a folder that may be written to.
pub(in crate::service) struct Target {
    folder: Dir,
    name: OsString,
}

/// A whole file under a hidden name, which goes when this is dropped.
pub(in crate::service) struct StagedFile {
    target: Target,
    hidden_name: String,
}

fn outside() -> Failure {
    Failure::invalid("this path leads outside the output root; name a file under it")
}

fn unwritable(error: io::Error) -> Failure {
    Failure::invalid(match error.kind() {
        ErrorKind::AlreadyExists => "this file exists, and none is ever replaced; choose another name".into(),
        ErrorKind::NotFound | ErrorKind::NotADirectory => {
            "there is no such folder; name a file in one that exists".into()
        }
        kind => format!("the file cannot be written ({kind}); check its name and its folder's permissions"),
    })
}

impl Output {
    pub(super) const ANYWHERE: Self = Self { root: None, granted: None, is_anywhere: true };

    pub(in crate::service) fn new(root: &str, granted: Option<PathBuf>) -> Result<Self, String> {
        let folder = Some(root).filter(|root| !root.is_empty()).map(Folder::new).transpose();
        let root = folder.map_err(|problem| {
            format!("OUTPUT_ROOT and --output-root take a folder, but for {root:?}: {problem}")
        })?;
        Ok(Self { root, granted, is_anywhere: false })
    }

    pub(in crate::service) fn has_root(&self) -> bool {
        self.root.is_some()
    }

    pub(in crate::service) fn target(&self, path: &str) -> Result<Target, Failure> {
        let granted = self.granted.as_deref().filter(|granted| granted.to_string_lossy() == path);
        let granted = granted.or(self.is_anywhere.then_some(Path::new(path)));
        let file = granted.unwrap_or(Path::new(path));
        let name = file.file_name().filter(|name| path.ends_with(&*name.to_string_lossy()));
        let (parent, name) = file
            .parent()
            .zip(name)
            .ok_or_else(|| Failure::invalid("this path names no file; end it with a file's name"))?;
        let folder = match (granted, &self.root) {
            (Some(_), _) => open(&Path::new(".").join(parent), Path::new("")).map_err(unwritable)?,
            (None, Some(_)) if path.contains("://") => return Err(outside()),
            (None, Some(root)) => open_within(root, parent)?,
            (None, None) => {
                return Err(Failure::invalid(
                    "this server has no output root, so it writes no files; start it with --output-root FOLDER or set \
                    OUTPUT_ROOT, or leave out path to get the file as base64",
                ));
            }
        };
        match folder.symlink_metadata(name) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Target { folder, name: name.into() }),
            found => Err(unwritable(found.err().unwrap_or(ErrorKind::AlreadyExists.into()))),
        }
    }
}

fn open(root: &Path, relative: &Path) -> io::Result<Dir> {
    Dir::open_ambient_dir(root, cap_std::ambient_authority())?.open_dir(Path::new(".").join(relative))
}

fn open_within(root: &Folder, folder: &Path) -> Result<Dir, Failure> {
    let path = root.real.join(folder);
    let opened = match open(&root.real, &root.way_to(&path).ok_or_else(outside)?) {
        // `cap-std` follows no absolute link, though one may well stay within the root.
        Err(error) if has_escaped(&error) => open(
            &root.real,
            &path.canonicalize().ok().and_then(|real| root.way_to(&real)).ok_or_else(outside)?,
        ),
        opened => opened,
    };
    opened.map_err(|error| if has_escaped(&error) { outside() } else { unwritable(error) })
}

impl Target {
    pub(in crate::service) fn stage(self, bytes: &[u8]) -> Result<StagedFile, Failure> {
        let hidden_name = format!(".exact-geometry-{:016x}", fastrand::u64(..));
        let mut file = self
            .folder
            .open_with(&hidden_name, OpenOptions::new().write(true).create_new(true))
            .map_err(unwritable)?;
        let staged = StagedFile { target: self, hidden_name };
        file.write_all(bytes).and_then(|()| file.sync_all()).map_err(unwritable)?;
        Ok(staged)
    }
}

impl StagedFile {
    /// Unlike a rename, a link fails if the name has been taken meanwhile.
    pub(in crate::service) fn publish(self) -> Result<(), Failure> {
        let Target { folder, name } = &self.target;
        folder.hard_link(&self.hidden_name, folder, name).map_err(unwritable)
    }
}

impl Drop for StagedFile {
    fn drop(&mut self) {
        _ = self.target.folder.remove_file(&self.hidden_name);
    }
}
