//! Files that a resume trusts only after checking: written atomically, with a version and a checksum.
//!
//! ```text
//! pegsol-KIND VERSION CHECKSUM\n      CHECKSUM is the payload's XXH3-64, in 16 hex digits
//! PAYLOAD
//! ```
//!
//! Only a record that fails its checksum may be deleted. A writer uses the oldest version that can hold its content,
//! so that earlier releases read what they can and refuse the rest as newer.

use std::{fs, io, path::Path};

use xxhash_rust::xxh3::xxh3_64;

use super::{error::Error, output::OutputFile};

/// A kind of record, and the newest version of it that this release knows.
#[derive(Clone, Copy)]
pub(crate) struct Format {
    pub kind: &'static str,
    pub version: u32,
}

/// What was found at a record's path.
#[derive(Debug, PartialEq)]
pub(crate) enum Found<T> {
    Missing,
    /// It fails its checksum, or has no header.
    Damaged,
    /// It is just as it was written, but this release cannot use it. It must be kept.
    Unfamiliar,
    Intact(T),
}

impl Format {
    pub fn write(self, path: &Path, payload: &[u8]) -> Result<(), Error> {
        let header = format!("pegsol-{} {} {:016x}\n", self.kind, self.version, xxh3_64(payload));
        OutputFile::write_whole(path, &[header.as_bytes(), payload]).map_err(Error::at(path))
    }

    /// Reads a record of this version or an older one. `decode` gets the version and the payload.
    ///
    /// What a later release wrote is an error: a newer version or, from version 2 on, content that `decode` rejects.
    pub fn read<T>(self, path: &Path, decode: impl FnOnce(u32, &[u8]) -> Option<T>) -> Result<Found<T>, Error> {
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Found::Missing),
            other => other.map_err(Error::at(path))?,
        };
        let Some(Record { kind, version, checksum, payload }) = Record::split(&bytes) else {
            return Ok(Found::Damaged);
        };
        let newer = |why: &str| {
            let advice = "upgrade pegsol or choose another folder";
            Err(Error::Folder(format!("{} has format version {version}, {why}; {advice}", path.display())))
        };
        if kind == self.kind && version > self.version {
            return newer(&format!("and this release reads up to {}", self.version));
        } else if checksum != xxh3_64(payload) {
            return Ok(Found::Damaged);
        } else if kind != self.kind {
            return Ok(Found::Unfamiliar);
        }
        match decode(version, payload) {
            Some(content) => Ok(Found::Intact(content)),
            None if version > 1 => newer("with content that this release does not know"),
            None => Ok(Found::Unfamiliar),
        }
    }
}

struct Record<'a> {
    kind: &'a str,
    version: u32,
    checksum: u64,
    payload: &'a [u8],
}

impl<'a> Record<'a> {
    fn split(bytes: &'a [u8]) -> Option<Self> {
        const LONGEST_HEADER: usize = 80;
        let end = bytes.iter().take(LONGEST_HEADER).position(|&byte| byte == b'\n')?;
        let mut words = str::from_utf8(&bytes[..end]).ok()?.strip_prefix("pegsol-")?.splitn(3, ' ');
        let (kind, version) = (words.next()?, words.next()?.parse().ok()?);
        Some(Self { kind, version, checksum: u64::from_str_radix(words.next()?, 16).ok()?, payload: &bytes[end + 1..] })
    }
}
