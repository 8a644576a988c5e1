//! The place for one piece of work's checkpoints, which no two processes may write at once.
//!
//! A lock sees to that. Where locks do not reach other machines, a process renames the folder `NAME` to
//! `NAME@PROCESS.NUMBER.HOST` while it works, which only one can do. Any other begins a folder of its own.

use std::{
    fs,
    path::{Path, PathBuf},
    process,
    sync::atomic::{AtomicU64, Ordering},
};

use super::folder::entries;
use crate::runtime::Error;

/// Gives its folder back when it is dropped. The folder may not exist yet, but its parent does.
pub(crate) struct Scratch {
    pub path: PathBuf,
    shared: PathBuf,
}

impl Scratch {
    /// Takes the checkpoints at `shared`, or else those that a killed process of this machine left under its own name.
    pub(super) fn claim(shared: PathBuf, is_locked: bool) -> Result<Self, Error> {
        static CLAIMS: AtomicU64 = AtomicU64::new(0);
        let (parent, name) = (shared.parent().unwrap_or(&shared), shared.file_name().unwrap_or_default().display());
        fs::create_dir_all(parent).map_err(Error::at(parent))?;
        let host = fs::read_to_string("/proc/sys/kernel/hostname").unwrap_or_default().trim().replace('/', "");
        let own = format!("{name}@{}.{}.{host}", process::id(), CLAIMS.fetch_add(1, Ordering::Relaxed));
        let path = if is_locked { shared.clone() } else { parent.join(own) };
        let is_abandoned = |other: &str| {
            let owner = other.strip_prefix(&format!("{name}@")).map(|owner| Vec::from_iter(owner.splitn(3, '.')));
            matches!(owner.as_deref(), Some([process, _, at]) if *at == host && !Path::new("/proc").join(process).exists())
        };
        let abandoned = entries(parent)?.into_iter().filter(|(other, _)| is_abandoned(other)).map(|(_, path)| path);
        let _ = [shared.clone()].into_iter().chain(abandoned).find(|earlier| fs::rename(earlier, &path).is_ok());
        Ok(Self { path, shared })
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // If another process has given its own back first, this one waits for the next run on this machine.
        let _ = fs::rename(&self.path, &self.shared);
    }
}
