//! Files on disk. `cap-std` opens them, so that no link or rename can lead out of a root between check and open.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::{Duration, SystemTime};

use cap_std::fs::{Dir, OpenOptions};

use super::roots::{Location, Roots, outside};
use super::{Fetched, Request};
use crate::service::Failure;

/// Whether `cap-std`, and not the system, has refused a path.
pub(super) fn has_escaped(error: &io::Error) -> bool {
    error.kind() == ErrorKind::PermissionDenied && error.raw_os_error().is_none()
}

pub(super) fn fetch_within(
    roots: &Roots,
    root: &Path,
    relative: &Path,
    request: Request,
) -> Result<Option<Fetched>, Failure> {
    let file = match open_within(root, relative) {
        // `cap-std` follows no absolute link, though one may well stay within the roots.
        Err(error) if has_escaped(&error) => {
            match root.join(relative).canonicalize().ok().and_then(|real| roots.in_folder(&real)) {
                Some(Location::InFolder { root, relative }) => open_within(&root, &relative),
                _ => return Err(outside()),
            }
        }
        opened => opened,
    };
    let file = file.map_err(|error| if has_escaped(&error) { outside() } else { unreadable(&error) })?;
    read(&file, request)
}

pub(super) fn fetch_granted(path: &Path, request: Request) -> Result<Option<Fetched>, Failure> {
    let file =
        File::open(path).map_err(|error| Failure::invalid(format_args!("cannot read {path:?}: {error}")))?;
    read(&file, request)
}

fn open_within(root: &Path, relative: &Path) -> io::Result<File> {
    let root = Dir::open_ambient_dir(root, cap_std::ambient_authority())?;
    let relative = Path::new(".").join(relative);
    let mut options = OpenOptions::new();
    // A pipe that takes the file's place after the first check must not block the open.
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK);
    let file = root
        .metadata(&relative)?
        .is_file()
        .then(|| root.open_with(&relative, options.read(true)))
        .transpose()?;
    let regular = file.filter(|file| file.metadata().is_ok_and(|metadata| metadata.is_file()));
    regular.map(cap_std::fs::File::into_std).ok_or_else(|| ErrorKind::IsADirectory.into())
}

fn unreadable(error: &io::Error) -> Failure {
    Failure::invalid(match error.kind() {
        ErrorKind::NotFound | ErrorKind::NotADirectory => {
            "there is no such file; check the name, which is absolute or relative to the first mesh root"
                .into()
        }
        ErrorKind::IsADirectory => "this is no regular file; name a mesh file".into(),
        kind => format!("the file cannot be read ({kind}); check its name and its permissions"),
    })
}

/// What changes whenever the contents do, and when they last did. Unlike the modification time, the change time
/// cannot be set back.
#[cfg(unix)]
fn stamp(metadata: &Metadata) -> Option<(String, SystemTime)> {
    use std::os::unix::fs::MetadataExt;
    let changed = Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec() as u32);
    let version =
        format!("{:?}", (metadata.dev(), metadata.ino(), metadata.len(), metadata.modified().ok()?, changed));
    Some((version, SystemTime::UNIX_EPOCH.checked_add(changed)?))
}

#[cfg(not(unix))]
fn stamp(metadata: &Metadata) -> Option<(String, SystemTime)> {
    let changed = metadata.modified().ok()?;
    Some((format!("{:?}", (metadata.len(), metadata.created().ok(), changed)), changed))
}

fn read(file: &File, mut request: Request) -> Result<Option<Fetched>, Failure> {
    const TICK: Duration = Duration::from_millis(20);
    const COARSE_TICK: Duration = Duration::from_secs(2);
    let metadata = || file.metadata().map_err(|error| unreadable(&error));
    let before = metadata()?;
    let stamped = stamp(&before).filter(|_| before.is_file());
    if stamped.as_ref().is_some_and(|(version, _)| Some(&**version) == request.known) {
        return Ok(None);
    }
    // A second change within one tick of the clock would keep the stamp. So a short tick is waited out before
    // reading, and within a long one nothing is kept.
    let trusted = stamped.filter(|(_, changed)| {
        let is_coarse = changed.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|it| it.subsec_nanos() == 0);
        changed.elapsed().is_ok_and(|age| {
            std::thread::sleep(TICK.saturating_sub(age));
            !is_coarse || age > COARSE_TICK
        })
    });
    let bytes = match read_on_idle_cpus(file, &before, &mut request)? {
        Some(bytes) => bytes,
        None => request.read(file, before.len())?.map_err(|error| unreadable(&error))?,
    };
    let after = stamp(&metadata()?);
    Ok(Some(Fetched {
        bytes,
        version: trusted.filter(|it| Some(it) == after.as_ref()).map(|(version, _)| version),
    }))
}

/// `None` if that would not help, or if the file is not as long as it says. Its position does not move.
#[cfg(unix)]
fn read_on_idle_cpus(
    file: &File,
    metadata: &Metadata,
    request: &mut Request,
) -> Result<Option<Vec<u8>>, Failure> {
    use std::os::unix::fs::FileExt;
    const PIECE: usize = 2 << 20;
    let length = metadata.len();
    let context = request.context;
    if !metadata.is_file() || length <= PIECE as u64 || !context.has_idle_cpu() {
        return Ok(None);
    }
    (request.admit)(length)?;
    let mut bytes = vec![0; length as usize];
    let are_read = crate::runtime::parallel::map_jobs(
        context,
        bytes.chunks_mut(PIECE).enumerate(),
        |(index, piece)| context.check().map(|()| file.read_exact_at(piece, (index * PIECE) as u64).is_ok()),
    )?;
    let is_whole = !are_read.contains(&false) && matches!(file.read_at(&mut [0], length), Ok(0));
    Ok(is_whole.then_some(bytes))
}

#[cfg(not(unix))]
fn read_on_idle_cpus(_: &File, _: &Metadata, _: &mut Request) -> Result<Option<Vec<u8>>, Failure> {
    Ok(None)
}
