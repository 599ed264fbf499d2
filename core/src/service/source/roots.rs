//! From a caller's path to a place under a root. It looks only at the text, so it can tell nothing of what exists.

use std::path::{Component, Path, PathBuf};

use crate::error::excerpt;
use crate::service::Failure;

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
    /// The bucket, then each step of the prefix.
    Bucket(Vec<String>),
}

/// As the operator wrote it, and with its links followed. Callers may use either.
pub(super) struct Folder {
    written: PathBuf,
    pub(super) real: PathBuf,
}

impl Folder {
    pub(super) fn new(name: &str) -> Result<Self, String> {
        let real = Path::new(name).canonicalize().map_err(|error| error.to_string())?;
        let written = normalized(&std::path::absolute(name).map_err(|error| error.to_string())?);
        if real.is_dir() { Ok(Self { written, real }) } else { Err("it is no folder".into()) }
    }

    /// From the folder to an absolute path, if that starts within it.
    pub(super) fn way_to(&self, path: &Path) -> Option<PathBuf> {
        let path = normalized(path);
        path.strip_prefix(&self.real).or_else(|_| path.strip_prefix(&self.written)).ok().map(Into::into)
    }
}

pub(super) struct Roots {
    roots: Vec<Root>,
    granted: Vec<PathBuf>,
}

pub(super) fn outside() -> Failure {
    Failure::invalid("this path leads outside the mesh roots; name a file under one of them")
}

/// The path without `.` and `..`.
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

/// The same for a bucket and a key. Nothing leads out of the bucket.
fn steps(bucket_and_key: &str) -> Option<Vec<String>> {
    let mut steps = Vec::new();
    for step in bucket_and_key.split('/') {
        match step {
            "" | "." => {}
            ".." => steps.pop().filter(|_| !steps.is_empty()).map(drop)?,
            step => steps.push(step.to_owned()),
        }
    }
    Some(steps)
}

impl Root {
    fn new(name: &str) -> Result<Self, String> {
        let is_bucket =
            |name: &String| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte));
        if let Some(place) = name.strip_prefix("s3://") {
            let steps = steps(place).filter(|steps| steps.first().is_some_and(is_bucket));
            return steps.map(Self::Bucket).ok_or("it names no bucket".into());
        }
        Folder::new(name).map(Self::Folder)
    }
}

impl Roots {
    /// Those from the command line come first.
    pub(super) fn new(flags: &[String], setting: &str, granted: &[PathBuf]) -> Result<Self, String> {
        let names = flags.iter().map(String::as_str).chain([setting]).flat_map(|list| list.split(','));
        let root = |name: &str| {
            Root::new(name).map_err(|problem| {
                format!("MESH_ROOTS and --mesh-root take folders and s3://bucket/prefix, but for {name:?}: {problem}")
            })
        };
        let roots =
            names.map(str::trim).filter(|name| !name.is_empty()).map(root).collect::<Result<_, _>>()?;
        Ok(Self { roots, granted: granted.into() })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.roots.is_empty() && self.granted.is_empty()
    }

    pub(super) fn names(&self) -> Vec<String> {
        let name = |root: &Root| match root {
            Root::Folder(folder) => folder.written.display().to_string(),
            Root::Bucket(steps) => format!("s3://{}", steps.join("/")),
        };
        self.roots.iter().map(name).collect()
    }

    pub(super) fn locate(&self, path: &str) -> Result<Location, Failure> {
        const LONGEST: usize = 4096;
        if let Some(granted) = self.granted.iter().find(|granted| granted.to_string_lossy() == path) {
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
        match (path.strip_prefix("s3://"), first) {
            (Some(place), _) => self.in_bucket(place),
            _ if path.contains("://") => None,
            _ if Path::new(path).is_absolute() => self.in_folder(Path::new(path)),
            (None, Root::Folder(folder)) => self.in_folder(&folder.real.join(path)),
            (None, Root::Bucket(prefix)) => self.in_bucket(&format!("{}/{path}", prefix.join("/"))),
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
            Location::InBucket { bucket, key } => self.in_bucket(&format!("{bucket}/{key}/../{name}")),
            Location::Granted(path) => path.canonicalize().ok().and_then(|path| {
                let root = path.parent()?;
                let other = normalized(&path.with_file_name(name));
                let near = other
                    .strip_prefix(root)
                    .map(|it| Location::InFolder { root: root.into(), relative: it.into() });
                near.ok().or_else(|| self.in_folder(&other))
            }),
        }
        .ok_or_else(outside)
    }

    pub(super) fn in_folder(&self, path: &Path) -> Option<Location> {
        self.roots.iter().find_map(|root| {
            let Root::Folder(folder) = root else { return None };
            Some(Location::InFolder { root: folder.real.clone(), relative: folder.way_to(path)? })
        })
    }

    fn in_bucket(&self, place: &str) -> Option<Location> {
        let steps = steps(place)?;
        let holds = |root: &Root| matches!(root, Root::Bucket(prefix) if steps.len() > prefix.len() && steps.starts_with(prefix));
        self.roots
            .iter()
            .any(holds)
            .then(|| Location::InBucket { bucket: steps[0].clone(), key: steps[1..].join("/") })
    }
}
