//! Saying why a census does not fit, and what would help.

use std::{fmt, io, path::Path};

use bytesize::ByteSize;

use super::needs::Needs;

/// Tables larger than a petabyte are beyond any machine that could be advised.
pub(crate) const BEYOND_ANY_MACHINE: f64 = 1e15;

pub(crate) struct Shortage<'a> {
    pub needs: Needs,
    /// That of each rank.
    pub memory: u64,
    pub ranks: usize,
    /// The free bytes on the disk, or why it cannot be used.
    pub disk: io::Result<u64>,
    /// Where the census writes, if not in the temporary folder.
    pub folder: Option<&'a Path>,
    pub temporary: &'a Path,
}

impl fmt::Display for Shortage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (least, tables, memory) =
            (size(self.needs.least_memory), size(self.needs.tables), size(self.memory as f64 * self.ranks as f64));
        let place = match self.folder {
            Some(folder) => folder.display().to_string(),
            None => format!("the temporary folder {}", self.temporary.display()),
        };
        let spare = (self.memory as f64 - self.needs.least_memory) * self.ranks as f64;
        let lacks_disk = |&disk: &u64| self.needs.tables > spare.max(0.0) + disk as f64;
        match &self.disk {
            Ok(_) if self.needs.tables > BEYOND_ANY_MACHINE => {
                write!(f, "the census would need up to {tables} of memory or disk, which no machine has; ask for less")
            }
            Ok(disk) => write!(
                f,
                "the census would need an estimated {least} of memory and up to {tables} more in memory or on disk, \
                 and has {memory} of memory and {} of disk in {place}; {}, or ask for less",
                size(*disk as f64),
                if spare < 0.0 && !lacks_disk(disk) {
                    "raise the memory limit"
                } else {
                    "use a larger disk or more memory"
                },
            ),
            Err(cause) => write!(
                f,
                "the census needs a disk for what exceeds {memory} of memory, and cannot use {place}: {cause}; {}",
                remedy(cause)
            ),
        }
    }
}

fn remedy(cause: &io::Error) -> &'static str {
    /// `EMFILE` on Linux, macOS and the BSDs, which has no `ErrorKind`.
    const TOO_MANY_OPEN_FILES: i32 = 24;
    match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            "free some space there, or set TMPDIR or the scratch folder to one on a larger disk"
        }
        _ if cfg!(unix) && cause.raw_os_error() == Some(TOO_MANY_OPEN_FILES) => "raise the limit on open files",
        _ => "set TMPDIR to a folder that exists and can be written",
    }
}

fn size(bytes: f64) -> String {
    if bytes < u64::MAX as f64 {
        ByteSize(bytes as u64).display().iec().to_string()
    } else {
        format!("{bytes:.0e} bytes")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(tables: f64, disk: io::Result<u64>) -> String {
        let needs = Needs { least_memory: 1e7, tables, ..Needs::default() };
        Shortage { needs, memory: 1 << 30, ranks: 1, disk, folder: None, temporary: Path::new("/tmp") }.to_string()
    }

    #[test]
    fn advice_fits_the_cause() {
        assert!(message(1e11, Ok(1 << 30)).ends_with("use a larger disk or more memory, or ask for less"));
        assert!(
            message(3e19, Ok(1 << 30)).ends_with("3e19 bytes of memory or disk, which no machine has; ask for less")
        );
        let causes = [
            (io::ErrorKind::NotFound.into(), "a folder that exists"),
            (io::ErrorKind::ReadOnlyFilesystem.into(), "can be written"),
            (io::ErrorKind::StorageFull.into(), "free some space"),
            #[cfg(unix)]
            (io::Error::from_raw_os_error(24), "limit on open files"),
        ];
        for (cause, advice) in causes {
            let (cause_text, message) = (io::Error::to_string(&cause), message(1e11, Err(cause)));
            assert!(message.contains(&cause_text) && message.contains(advice), "{message}");
            assert!(message.contains("temporary folder") && !message.contains("memory limit"), "{message}");
        }
    }
}
