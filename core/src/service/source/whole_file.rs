//! The one writer of every host. A file is written under a hidden name, and gets its own only once it is whole.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::{Mutex, Weak};

use cap_std::fs::{Dir, OpenOptions, Permissions};

use crate::runtime::lock::lock;

/// A name in a folder that may be written to.
pub(in crate::service) struct Target {
    folder: Dir,
    name: OsString,
    is_replaced: bool,
    /// Those of the file that it replaces.
    permissions: Option<Permissions>,
}

/// A file under a hidden name, which goes when this is dropped.
pub(crate) struct StagedFile {
    target: Target,
    hidden_name: String,
}

/// For a signal to remove.
static STAGED: Mutex<Vec<Weak<StagedFile>>> = Mutex::new(Vec::new());

impl Target {
    /// A name that no file has.
    pub(super) fn free(folder: Dir, name: &OsStr) -> io::Result<Self> {
        match folder.symlink_metadata(name) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Ok(Self { folder, name: name.into(), is_replaced: false, permissions: None })
            }
            found => Err(found.err().unwrap_or(ErrorKind::AlreadyExists.into())),
        }
    }

    /// Any path. A file that is there is replaced as if it were written over: through links, only if it is writable,
    /// and with its permissions.
    pub(in crate::service) fn replacing(path: &Path) -> io::Result<Self> {
        let (path, permissions) = match std::fs::OpenOptions::new().append(true).open(path) {
            Ok(old) => (path.canonicalize()?, Some(Permissions::from_std(old.metadata()?.permissions()))),
            Err(error) if error.kind() == ErrorKind::NotFound => (std::path::absolute(path)?, None),
            Err(error) => return Err(error),
        };
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(ErrorKind::InvalidFilename)?;
        let folder = Dir::open_ambient_dir(folder, cap_std::ambient_authority())?;
        Ok(Self { folder, name: name.into(), is_replaced: true, permissions })
    }

    pub(in crate::service) fn stage(self, bytes: &[u8]) -> io::Result<Arc<StagedFile>> {
        let hidden_name = format!(".exact-geometry-{:016x}", fastrand::u64(..));
        let mut all = lock(&STAGED);
        let mut file =
            self.folder.open_with(&hidden_name, OpenOptions::new().write(true).create_new(true))?;
        let staged = Arc::new(StagedFile { target: self, hidden_name });
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&staged));
        drop(all);
        if let Some(permissions) = &staged.target.permissions {
            // A file system that has no permissions refuses this, and loses none.
            _ = file.set_permissions(permissions.clone());
        }
        file.write_all(bytes).and_then(|()| file.sync_all()).map(|()| staged)
    }
}

impl StagedFile {
    pub(in crate::service) fn publish(&self) -> io::Result<()> {
        let Target { folder, name, is_replaced, .. } = &self.target;
        let _uninterrupted = lock(&STAGED);
        let rename = || folder.rename(&self.hidden_name, folder, name);
        if *is_replaced {
            return rename();
        }
        // Unlike a rename, a link fails if the name has been taken meanwhile.
        match folder.hard_link(&self.hidden_name, folder, name) {
            // FAT has no links, so there an empty file claims the name first.
            Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                folder.open_with(name, OpenOptions::new().write(true).create_new(true))?;
                rename().inspect_err(|_| _ = folder.remove_file(name))
            }
            linked => linked,
        }
    }

    fn remove(&self) {
        _ = self.target.folder.remove_file(&self.hidden_name);
    }
}

impl Drop for StagedFile {
    fn drop(&mut self) {
        self.remove();
    }
}

/// From now on a file that passes `ulimit -f` fails like any other write, and each of the `ending` signals removes
/// the staged files before it ends the process.
#[cfg(unix)]
pub(in crate::service) fn tidy_up_on(ending: &[i32]) -> io::Result<()> {
    use signal_hook::consts::SIGXFSZ;
    let mut signals = signal_hook::iterator::Signals::new(ending.iter().chain(&[SIGXFSZ]))?;
    let watch = move || {
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            let all = lock(&STAGED);
            all.iter().filter_map(Weak::upgrade).for_each(|staged| staged.remove());
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

#[cfg(not(unix))]
pub(in crate::service) fn tidy_up_on(_: &[i32]) -> io::Result<()> {
    Ok(())
}
