//! Where files may be written.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use cap_std::fs::Dir;

use super::folder::has_escaped;
use super::roots::Folder;
use super::whole_file::Target;
use crate::mesh_file::encoding::legible_path;
use crate::service::Failure;

pub(in crate::service) struct Output {
    root: Option<Folder>,
    /// A file that was named on the command line.
    granted: Option<PathBuf>,
    /// Whether every name is granted.
    is_anywhere: bool,
}

fn outside() -> Failure {
    Failure::invalid("this path leads outside the output root; name a file under it")
}

pub(in crate::service) fn unwritable(error: io::Error) -> Failure {
    Failure::invalid(match error.kind() {
        ErrorKind::AlreadyExists => "this file exists, and none is ever replaced; choose another name".into(),
        ErrorKind::NotFound | ErrorKind::NotADirectory => "there is no such folder; name a file in one that exists".into(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            "the disk is full, or its quota is used up; free some space, or write elsewhere".into()
        }
        ErrorKind::FileTooLarge => {
            "the file is too large for its file system, or for ulimit -f; use 3mf, which is the smallest format".into()
        }
        ErrorKind::PermissionDenied => "the file cannot be written; check its folder's permissions".into(),
        kind => format!("the file cannot be written ({kind}); check its name and its disk"),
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

    pub(in crate::service) fn may_write(&self) -> bool {
        self.has_root() || self.granted.is_some()
    }

    pub(in crate::service) fn has_root(&self) -> bool {
        self.root.is_some()
    }

    pub(in crate::service) fn target(&self, path: &str) -> Result<Target, Failure> {
        let granted = self.granted.as_deref().filter(|granted| legible_path(granted) == path);
        let granted = granted.or(self.is_anywhere.then_some(Path::new(path)));
        let file = granted.unwrap_or(Path::new(path));
        let name = file.file_name().filter(|name| path.ends_with(&*legible_path(name.as_ref())));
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
        Target::free(folder, name).map_err(unwritable)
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
