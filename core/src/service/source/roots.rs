//! From a caller's path to a place under a root. It looks at nothing outside the roots, so it can tell nothing of what
//! exists there.

use std::path::{Component, Path, PathBuf};

use crate::error::excerpt;
use crate::mesh_file::encoding::legible_path;
use crate::runtime::lock::lock;
use crate::service::Failure;
use std::sync::Mutex;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Location {
    InFolder {
        root: PathBuf,
        relative: PathBuf,
    },
    InBucket {
        bucket: String,
        key: String,
    },
    /// A file that was named on the command line.
    Granted(PathBuf),
}

enum Root {
    Folder(Folder),
    /// The bucket and the prefix, with a slash after each.
    Bucket(String),
}

/// As the operator wrote it, and with its links followed. Callers may use either.
pub(super) struct Folder {
    written: PathBuf,
    pub(super) real: PathBuf,
}

impl Folder {
    pub(super) fn new(name: &str) -> Result<Self, String> {
        let real = Path::new(name).canonicalize().map_err(|error| error.to_string())?;
        let absolute = std::path::absolute(name).map_err(|error| error.to_string())?;
        let written = Some(normalized(&absolute))
            .filter(|it| it.canonicalize().is_ok_and(|it| it == real))
            .unwrap_or(real.clone());
        if real.is_dir() { Ok(Self { written, real }) } else { Err("it is no folder".into()) }
    }

    /// From the folder to an absolute path, if that leads into it.
    pub(super) fn way_to(&self, path: &Path) -> Option<PathBuf> {
        self.way_to_plain(&without_dots(path, &[self])?)
    }

    fn way_to_plain(&self, path: &Path) -> Option<PathBuf> {
        path.strip_prefix(&self.real).or_else(|_| path.strip_prefix(&self.written)).ok().map(Into::into)
    }
}

/// The same file by a path without `.` and `..`. The parent of a link is that of its target, so `..` is followed only
/// where links are known: within these folders, and on the real way to one.
fn without_dots(path: &Path, folders: &[&Folder]) -> Option<PathBuf> {
    let is_within = |path: &Path| folders.iter().any(|folder| folder.way_to_plain(path).is_some());
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if is_within(&plain) => {
                plain = plain.canonicalize().ok().filter(|real| is_within(real))?;
                plain.pop();
            }
            Component::ParentDir if folders.iter().any(|folder| folder.real.starts_with(&plain)) => {
                _ = plain.pop()
            }
            Component::ParentDir => return None,
            step => plain.push(step),
        }
    }
    Some(plain)
}

pub(super) struct Roots {
    roots: Vec<Root>,
    pub(super) granted: Mutex<Vec<PathBuf>>,
    /// Whether every file is granted.
    is_anywhere: bool,
}

pub(super) fn outside() -> Failure {
    Failure::invalid("this path leads outside the mesh roots; name a file under one of them")
}

/// The path without `.` and `..`, as if it held no link.
fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(plain.pop()),
            step => plain.push(step),
        }
    }
    plain
}

/// The key that a relative URI leads to from another.
fn key_beside(key: &str, uri: &str) -> Option<String> {
    let mut steps: Vec<&str> = key.split('/').collect();
    steps.pop();
    for step in uri.split('/') {
        match step {
            "." => {}
            ".." => steps.pop().map(drop)?,
            step => steps.push(step),
        }
    }
    Some(steps.join("/"))
}

/// Addresses drop these steps, so no request can name a key that has one.
fn has_dot_step(place: &str) -> bool {
    place.split('/').any(|step| matches!(step, "." | ".."))
}

impl Root {
    fn new(name: &str) -> Result<Self, String> {
        let is_bucket = |name: &str| {
            !name.is_empty()
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte))
        };
        if let Some(place) = name.strip_prefix("s3://") {
            return match place.split('/').next() {
                _ if has_dot_step(place) => Err("a prefix may have no . or .. between its slashes".into()),
                Some(bucket) if is_bucket(bucket) => {
                    Ok(Self::Bucket(format!("{}/", place.trim_end_matches('/'))))
                }
                _ => Err("it names no bucket".into()),
            };
        }
        Folder::new(name).map(Self::Folder)
    }
}

impl Roots {
    pub(super) fn anywhere() -> Self {
        Self { roots: Vec::new(), granted: Mutex::default(), is_anywhere: true }
    }

    /// Those from the command line come first.
    pub(super) fn new(flags: &[String], setting: &str, granted: &[PathBuf]) -> Result<Self, String> {
        let names = flags.iter().map(String::as_str).chain(setting.split(',').map(str::trim));
        let root = |name: &str| {
            Root::new(name).map_err(|problem| {
                format!("MESH_ROOTS and --mesh-root take folders and s3://bucket/prefix, but for {name:?}: {problem}")
            })
        };
        let roots = names.filter(|name| !name.is_empty()).map(root).collect::<Result<_, _>>()?;
        Ok(Self { roots, granted: granted.to_vec().into(), is_anywhere: false })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.roots.is_empty() && lock(&self.granted).is_empty()
    }

    pub(super) fn names(&self) -> Vec<String> {
        let name = |root: &Root| match root {
            Root::Folder(folder) => folder.written.display().to_string(),
            Root::Bucket(prefix) => format!("s3://{}", prefix.trim_end_matches('/')),
        };
        self.roots.iter().map(name).collect()
    }

    pub(super) fn locate(&self, path: &str) -> Result<Location, Failure> {
        const LONGEST: usize = 4096;
        if self.is_anywhere {
            let no_key = || {
                Failure::invalid("name an object like s3://bucket/key, with no . or .. between its slashes")
            };
            let in_bucket = |place| self.in_bucket(place).filter(|_| !has_dot_step(place)).ok_or_else(no_key);
            return path.strip_prefix("s3://").map_or(Ok(Location::Granted(path.into())), in_bucket);
        }
        if let Some(granted) = lock(&self.granted).iter().find(|granted| legible_path(granted) == path) {
            return Ok(Location::Granted(granted.clone()));
        }
        let Some(first) = self.roots.first() else {
            return Err(Failure::invalid(
                "this server has no mesh roots, so it reads no files; start it with --mesh-root FOLDER or set \
                 MESH_ROOTS, or send the file's contents as text or base64",
            ));
        };
        if path.len() > LONGEST || path.contains('\0') {
            return Err(Failure::invalid(format_args!(
                "\"{}\" is no path; name a file under a mesh root",
                excerpt(path)
            )));
        }
        let is_key =
            path.starts_with("s3://") || matches!(first, Root::Bucket(_)) && !Path::new(path).is_absolute();
        if is_key && has_dot_step(path) {
            return Err(Failure::invalid(
                "a key is taken as written, and one with . or .. between its slashes could lead outside the mesh roots; name it without them",
            ));
        }
        match (path.strip_prefix("s3://"), first) {
            (Some(place), _) => self.in_bucket(place),
            _ if path.contains("://") => None,
            _ if Path::new(path).is_absolute() => self.in_folder(Path::new(path)),
            (None, Root::Folder(folder)) => self.in_folder(&folder.real.join(path)),
            (None, Root::Bucket(prefix)) => self.in_bucket(&format!("{prefix}{path}")),
        }
        .ok_or_else(outside)
    }

    /// The file that another calls `name`. For a granted file, its own folder serves as a root.
    pub(super) fn beside(&self, location: &Location, name: &str) -> Result<Location, Failure> {
        match location {
            _ if name.contains("://") || name.contains('\0') => None,
            Location::InFolder { root, relative } => {
                self.in_folder(&root.join(relative).with_file_name(name))
            }
            Location::InBucket { .. } if name.starts_with('/') => None,
            Location::InBucket { bucket, key } => {
                key_beside(key, name).and_then(|key| self.in_bucket(&format!("{bucket}/{key}")))
            }
            // As a file of its folder, it must be a regular one.
            Location::Granted(path) if self.is_anywhere => {
                let other = path.canonicalize().unwrap_or(path.clone()).with_file_name(name);
                Some(match other.canonicalize() {
                    Ok(real) => Location::InFolder {
                        root: real.parent().unwrap_or(&real).into(),
                        relative: real.file_name().unwrap_or_default().into(),
                    },
                    Err(_) => Location::Granted(other),
                })
            }
            Location::Granted(path) => path.canonicalize().ok().and_then(|path| {
                let own = Folder { written: path.parent()?.into(), real: path.parent()?.into() };
                let other = path.with_file_name(name);
                own.way_to(&other)
                    .map(|relative| Location::InFolder { root: own.real, relative })
                    .or_else(|| self.in_folder(&other))
            }),
        }
        .ok_or_else(outside)
    }

    pub(super) fn in_folder(&self, path: &Path) -> Option<Location> {
        let folders: Vec<&Folder> = self
            .roots
            .iter()
            .filter_map(|root| if let Root::Folder(folder) = root { Some(folder) } else { None })
            .collect();
        let path = without_dots(path, &folders)?;
        folders.iter().find_map(|folder| {
            Some(Location::InFolder { root: folder.real.clone(), relative: folder.way_to_plain(&path)? })
        })
    }

    fn in_bucket(&self, place: &str) -> Option<Location> {
        let holds = |root: &Root| matches!(root, Root::Bucket(prefix) if place.len() > prefix.len() && place.starts_with(prefix));
        let (bucket, key) =
            place.split_once('/').filter(|_| self.is_anywhere || self.roots.iter().any(holds))?;
        Some(Location::InBucket { bucket: bucket.into(), key: key.into() })
    }
}
