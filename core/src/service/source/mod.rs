//! Files by name: where they may be, how they are fetched, and what is kept of them.

pub(super) mod budget;
mod cache;
mod folder;
pub(super) mod memory;
mod output;
mod patient;
mod roots;
mod s3;
mod whole_file;

use std::any::Any;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use self::budget::Budget;
use self::cache::{Cache, Entry};
use self::output::Output;
pub(super) use self::output::unwritable;
use self::roots::{Location, Roots};
pub(super) use self::whole_file::{StagedFile, Target, tidy_up_on};
use super::Failure;
use super::failure::Code;
use crate::error::excerpt;
use crate::mesh_file::{ReadLimits, ReadOptions, Reading, USUAL_OPTIONS};
use crate::runtime::lock::lock;
use crate::{Context, Error, MeshFormat};

pub(crate) struct Store {
    roots: Roots,
    pub(super) output: Output,
    pub(crate) limits: ReadLimits,
    cache: Cache,
    /// The files that are being parsed.
    in_hand: Budget,
    s3: s3::Client,
}

/// What the operator's settings say of files.
pub(super) struct FileSettings {
    pub(super) mesh_roots: String,
    pub(super) output_root: String,
    pub(super) limits: ReadLimits,
    pub(super) cache_bytes: usize,
}

/// What the command line says of files.
#[derive(Default)]
pub(super) struct FileFlags {
    pub(super) mesh_roots: Vec<String>,
    pub(super) output_root: Option<String>,
    /// These may be read by their own names, wherever they are, and that may be written.
    pub(super) meshes: Vec<PathBuf>,
    pub(super) out: Option<PathBuf>,
    /// Then none is worth keeping.
    pub(super) is_each_read_once: bool,
}

/// What can be made from a file, and kept.
pub(crate) trait Prepared: Any + Send + Sync + Sized {
    fn read(format: MeshFormat, file: &[u8], reading: &Reading) -> Result<Self, Error>;

    /// The memory that it takes once everything is built that it may keep.
    fn bytes(&self) -> usize;
}

/// A file's contents, and what tells whether they are still the same, if anything can.
struct Fetched {
    bytes: Vec<u8>,
    version: Option<String>,
}

struct Request<'a> {
    /// The version in hand. If the file still has it, nothing is fetched.
    known: Option<&'a str>,
    context: Context<'a>,
    /// Is told the file's length before the memory is spent, and again if the file turns out to be longer.
    admit: &'a mut dyn FnMut(u64) -> Result<(), Failure>,
    most_bytes: u64,
}

impl Store {
    pub(super) fn new(settings: &FileSettings, flags: FileFlags) -> Result<Self, String> {
        Ok(Self {
            roots: Roots::new(&flags.mesh_roots, &settings.mesh_roots, &flags.meshes)?,
            output: Output::new(flags.output_root.as_ref().unwrap_or(&settings.output_root), flags.out)?,
            limits: settings.limits,
            cache: Cache::new(if flags.is_each_read_once { 0 } else { settings.cache_bytes }),
            in_hand: Budget::new(settings.limits.bytes),
            s3: s3::Client::default(),
        })
    }

    /// It reads and writes anywhere, and keeps nothing. Its limits only keep a bad file from ending the process.
    pub(super) fn without_roots(memory: usize) -> Self {
        Self {
            roots: Roots::anywhere(),
            output: Output::ANYWHERE,
            limits: ReadLimits { bytes: memory, triangles: memory / 160 },
            cache: Cache::new(0),
            in_hand: Budget::new(memory),
            s3: s3::Client::default(),
        }
    }

    /// Lets `work` read a file as if the command line had named it.
    pub(super) fn granting<T>(&self, file: &Path, work: impl FnOnce() -> T) -> T {
        lock(&self.roots.granted).push(file.into());
        let outcome = work();
        let mut granted = lock(&self.roots.granted);
        granted.iter().position(|it| it == file).map(|at| granted.swap_remove(at));
        outcome
    }

    pub(super) fn root_names(&self) -> Vec<String> {
        self.roots.names()
    }

    /// The extra memory that a call's work may take because it can name a large file.
    pub(super) fn room_for_files(&self) -> usize {
        if self.roots.is_empty() { 0 } else { self.limits.bytes }
    }

    /// What the file at `path` holds now. Its extension names its format, unless `format` does.
    pub(crate) fn load<T: Prepared>(
        &self,
        path: &str,
        format: Option<MeshFormat>,
        options: &ReadOptions,
        context: Context,
    ) -> Result<Arc<T>, Failure> {
        let location = self.roots.locate(path)?;
        let format = format.map_or_else(|| format_of(path), Ok)?;
        let options = if format.has_curves() { options } else { &USUAL_OPTIONS };
        let key = (location.clone(), format, options.clone(), std::any::TypeId::of::<T>());
        // Calls that ask for one file at once wait for the first to read it.
        let turn = self.cache.turn(&key);
        let _turn = crate::runtime::lazy::lock_by(&turn, context)?;

        let mut share = self.in_hand.share();
        let mut fetched = None;
        let mut admitted = 0;
        let mut admit = |length: u64| {
            let length = self.check_length(length)?;
            context.wait_for(|| (admitted > 0 || share.resize(length)).then_some(()))?;
            admitted = length;
            Ok(())
        };
        if let Some(entry) = self.cache.take(&key) {
            let mut is_unchanged = || {
                fetched = self.fetch(&location, Some(&entry.version), context, &mut admit)?;
                for (other, version) in entry.others.iter().filter(|_| fetched.is_none()) {
                    match self.fetch(other, Some(version), context, &mut |_| Err(Failure::invalid(""))) {
                        Ok(None) => {}
                        Err(failure) if failure.code() != Code::InvalidArgument => return Err(failure),
                        _ => return Ok(false),
                    }
                }
                Ok(fetched.is_none())
            };
            // A store that fails says nothing of the file, so the entry stays for the next call to check.
            let verdict = is_unchanged();
            let stays = verdict
                .as_ref()
                .map_or_else(|it| matches!(it.code(), Code::StorageError | Code::TimeLimit), |&it| it);
            if stays && let Ok(value) = Arc::clone(&entry.value).downcast::<T>() {
                self.cache.put(key, entry, value.bytes());
                return verdict.map(|_| value);
            }
            verdict?;
        }
        let file = match fetched {
            Some(file) => file,
            None => self.fetch_whole(&location, context, &mut admit)?,
        };

        let others = RefCell::new(Vec::new());
        let refusal = RefCell::new(None);
        let beside = |name: &str| {
            let found = self.roots.beside(&location, name).and_then(|other| {
                let file =
                    self.fetch_whole(&other, context, &mut |length| self.check_length(length).map(drop))?;
                others.borrow_mut().push(file.version.map(|version| (other, version)));
                Ok(file.bytes)
            });
            found.map_err(|failure| {
                let failure = failure.after(format_args!("it needs the file \"{}\", but ", excerpt(name)));
                // A reader may look elsewhere for a file that is not there. Any other failure ends the reading.
                match failure.code() {
                    Code::InvalidArgument => Error::invalid("", failure),
                    _ => Error::too_large(refusal.borrow_mut().insert(failure)),
                }
            })
        };
        let value = T::read(
            format,
            &file.bytes,
            &Reading { limits: self.limits, context, beside: Some(&beside), options },
        );
        let value = Arc::new(value.map_err(|error| refusal.take().unwrap_or_else(|| error.into()))?);
        if let Some((version, others)) = file.version.zip(others.take().into_iter().collect()) {
            self.cache.put(key, Entry { version, others, value: Arc::clone(&value) as _ }, value.bytes());
        }
        Ok(value)
    }

    fn check_length(&self, length: u64) -> Result<usize, Failure> {
        usize::try_from(length).ok().filter(|&length| length <= self.limits.bytes).ok_or_else(|| {
            let message = format_args!(
                "the file is over the limit of {} bytes; simplify the mesh, or save it in a binary format (the \
                 setting is MAX_MESH_BYTES)",
                self.limits.bytes
            );
            Failure::new(Code::RequestTooLarge, message)
        })
    }

    /// `None` if it still has the `known` version.
    fn fetch(
        &self,
        location: &Location,
        known: Option<&str>,
        context: Context,
        admit: &mut dyn FnMut(u64) -> Result<(), Failure>,
    ) -> Result<Option<Fetched>, Failure> {
        let request = Request { known, context, admit, most_bytes: self.limits.bytes as u64 };
        match location {
            Location::InFolder { root, relative } => {
                folder::fetch_within(&self.roots, root, relative, request)
            }
            Location::Granted(path) => folder::fetch_granted(path, request),
            Location::InBucket { bucket, key } => self.s3.fetch(bucket, key, request),
        }
    }

    fn fetch_whole(
        &self,
        location: &Location,
        context: Context,
        admit: &mut dyn FnMut(u64) -> Result<(), Failure>,
    ) -> Result<Fetched, Failure> {
        Ok(self.fetch(location, None, context, admit)?.expect("no version was known"))
    }
}

impl Request<'_> {
    /// Reads to the end, a piece at a time so that the deadline holds. The outer error is a refusal.
    fn read(&mut self, source: impl std::io::Read, length: u64) -> Result<std::io::Result<Vec<u8>>, Failure> {
        use std::io::Read;
        const PIECE: u64 = 8 << 20;
        (self.admit)(length)?;
        let mut bytes = Vec::with_capacity(length as usize);
        let mut source = source.take(self.most_bytes.saturating_add(1));
        loop {
            self.context.check()?;
            match source.by_ref().take(PIECE).read_to_end(&mut bytes) {
                Ok(0) => return (self.admit)(bytes.len() as u64).map(|()| Ok(bytes)),
                Ok(_) => {}
                Err(error) => return Ok(Err(error)),
            }
        }
    }
}

fn format_of(path: &str) -> Result<MeshFormat, Failure> {
    let extension = Path::new(path).extension().unwrap_or_default().to_string_lossy();
    extension.parse().map_err(|error| {
        Failure::invalid(format_args!("the extension names the format, unless format does, but {error}"))
    })
}
