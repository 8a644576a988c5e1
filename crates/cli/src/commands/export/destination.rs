//! Where an export goes: a file that appears only when it is whole, or a stream.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Result, ensure};
use atomic_write_file::AtomicWriteFile;
use bytesize::ByteSize;

pub enum Destination {
    /// Written beside its path, and renamed at the end. It is removed if it is dropped before that.
    File(AtomicWriteFile, PathBuf),
    /// Standard output, a named pipe or a device.
    Stream(Box<dyn Write>),
}

impl Destination {
    pub fn open(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            Ok(Self::Stream(Box::new(io::stdout())))
        } else if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            Ok(Self::Stream(Box::new(File::options().write(true).open(path)?)))
        } else {
            // A link stays a link: the file that it leads to is replaced.
            let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            Ok(Self::File(AtomicWriteFile::open(&path)?, path))
        }
    }

    /// Refuses a file that its disk cannot hold.
    pub fn check_room(&self, bytes: u64) -> Result<()> {
        let Self::File(_, path) = self else { return Ok(()) };
        let Some(free) = path.parent().and_then(|folder| fs4::available_space(folder).ok()) else { return Ok(()) };
        ensure!(
            bytes <= free,
            "it would take {}, and its disk has {} free; choose another disk, or export less",
            ByteSize(bytes).display().iec(),
            ByteSize(free).display().iec(),
        );
        Ok(())
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::File(file, _) => file.write_all(bytes),
            Self::Stream(stream) => stream.write_all(bytes),
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::File(file, _) => file.commit(),
            Self::Stream(mut stream) => stream.flush(),
        }
    }
}
