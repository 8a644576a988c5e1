//! Locks on files, which hold across the machines of a cluster.
//!
//! Each lock is taken twice. `fcntl` reaches other machines on every cluster file system, where `flock` may be local to
//! one. `flock` is what earlier releases take. The system drops both when their process ends, so no lock is ever stale.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
};

use crate::runtime::{Error, is_unsupported};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Shared,
    Exclusive,
}

/// Holds a lock until it is dropped. A job without a folder has nothing to lock.
#[derive(Debug, Default)]
pub(crate) struct Lock {
    _file: Option<File>,
    /// Whether the file system lacks the locks that keep every other process out.
    is_weak: bool,
}

impl Lock {
    /// Waits for the lock on the file at `path`, which it creates if need be.
    pub fn wait(path: &Path, access: Access) -> Result<Self, Error> {
        let locked = open(path).and_then(|file| Self::take(file, access, true));
        locked.map_err(Error::at(path))
    }

    /// `None` if another holds the lock in a way that excludes this `access`.
    pub fn try_take(path: &Path, access: Access) -> Result<Option<Self>, Error> {
        match open(path).and_then(|file| Self::take(file, access, false)) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Ok(None),
            locked => locked.map(Some).map_err(Error::at(path)),
        }
    }

    /// Whether another holds the lock exclusively. This writes nothing.
    pub fn is_held(path: &Path) -> bool {
        let locked = File::open(path).and_then(|file| Self::take(file, Access::Shared, false));
        locked.is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
    }

    /// Whether this lock, which is on the file at `path`, keeps out every other process on every machine.
    pub fn guards(&self, path: &Path) -> Result<bool, Error> {
        let mounts = fs::read_to_string("/proc/self/mountinfo").unwrap_or_default();
        let is_local = has_local_locks(&mounts, &path.canonicalize().map_err(Error::at(path))?);
        Ok(!self.is_weak && !is_local && Self::try_take(path, Access::Exclusive)?.is_none())
    }

    fn take(file: File, access: Access, wait: bool) -> io::Result<Self> {
        let local = is_supported(flock(&file, access, wait))?;
        let everywhere = fcntl(&file, access, wait).map_or(Ok(local), is_supported)?;
        Ok(Self { _file: Some(file), is_weak: !everywhere })
    }
}

/// Whether `path` is on a shared file system whose locks succeed without reaching other machines.
fn has_local_locks(mountinfo: &str, path: &Path) -> bool {
    /// Of NFS, Lustre and CIFS.
    const OPTIONS: [&str; 4] = ["nolock", "local_lock=all", "localflock", "nobrl"];
    let mounts = mountinfo.lines().filter_map(|line| Some((line.split(' ').nth(4)?.replace("\\040", " "), line)));
    let nearest = mounts.filter(|(point, _)| path.starts_with(point)).max_by_key(|(point, _)| point.len());
    nearest.is_some_and(|(_, line)| line.split([' ', ',']).any(|option| OPTIONS.contains(&option)))
}

fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

fn is_supported(outcome: io::Result<()>) -> io::Result<bool> {
    match outcome {
        Err(error) if is_unsupported(&error) => Ok(false),
        other => other.map(|()| true),
    }
}

fn flock(file: &File, access: Access, wait: bool) -> io::Result<()> {
    match (access, wait) {
        (Access::Shared, true) => file.lock_shared(),
        (Access::Exclusive, true) => file.lock(),
        (Access::Shared, false) => file.try_lock_shared().map_err(TryLockError::into),
        (Access::Exclusive, false) => file.try_lock().map_err(TryLockError::into),
    }
}

/// The lock belongs to the open file, not to the process. So it excludes other threads too, closing another
/// descriptor does not drop it, and it does not collide with this file's `flock` on NFS, which turns that into one.
#[cfg(target_os = "linux")]
fn fcntl(file: &File, access: Access, wait: bool) -> Option<io::Result<()>> {
    use nix::{errno::Errno, fcntl::FcntlArg, libc};

    let kind = if access == Access::Shared { libc::F_RDLCK } else { libc::F_WRLCK };
    let whole_file = libc::flock { l_type: kind as _, l_whence: libc::SEEK_SET as _, l_start: 0, l_len: 0, l_pid: 0 };
    let command = if wait { FcntlArg::F_OFD_SETLKW(&whole_file) } else { FcntlArg::F_OFD_SETLK(&whole_file) };
    Some(match nix::fcntl::fcntl(file, command) {
        Err(Errno::EACCES) => Err(io::ErrorKind::WouldBlock.into()),
        other => other.map(drop).map_err(Into::into),
    })
}

/// On other systems the two kinds of lock are one.
#[cfg(not(target_os = "linux"))]
fn fcntl(_: &File, _: Access, _: bool) -> Option<io::Result<()>> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_mount_says_whether_locks_are_local() {
        let mountinfo = "\
21 1 8:1 / / rw - ext4 /dev/sda1 rw
30 21 0:41 / /my\\040runs rw - nfs server:/runs rw,vers=3,nolock,local_lock=all
31 30 0:42 / /my\\040runs/safe rw - nfs4 server:/safe rw,vers=4.2,local_lock=none";
        let paths = ["/home/a", "/my runs/a", "/my runs/safe/a", "/my runs/safer"];
        assert_eq!(paths.map(|path| has_local_locks(mountinfo, Path::new(path))), [false, true, false, true]);
    }
}
