//! Writing a file without harming any other. Every record, result, report and export goes through here.

use std::{
    fs::{self, File, Metadata},
    io::{self, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

/// Something that is being written at a path.
///
/// | at the path | what happens |
/// | --- | --- |
/// | nothing, or a file | It is replaced at [`finish`](Self::finish). Until then, even after a kill or a power cut, the old one stands. |
/// | a symbolic link | The link stays, and the same happens where it leads. |
/// | a pipe, a device or an open descriptor, such as `/dev/stdout` | The bytes are added to what it has. |
#[derive(Debug)]
pub struct OutputFile(Destination);

#[derive(Debug)]
enum Destination {
    Replacement(AtomicWriteFile, PathBuf),
    Stream(File),
}

impl OutputFile {
    /// Begins to write at `path`.
    pub fn create(path: &Path) -> io::Result<Self> {
        let stream = || File::options().append(true).open(path).map(|file| Self(Destination::Stream(file)));
        match fs::metadata(path) {
            Ok(found) if let Some(file) = standard_stream(&found) => return Ok(Self(Destination::Stream(file))),
            Ok(found) if !found.is_file() => return stream(),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        let mut path = std::path::absolute(path)?;
        while let (Ok(link), Some(folder)) = (fs::read_link(&path), path.parent()) {
            if folder.canonicalize()?.starts_with("/proc") {
                return stream();
            }
            path = folder.join(link);
        }
        Ok(Self(Destination::Replacement(AtomicWriteFile::open(&path)?, path)))
    }

    /// Writes these `parts` at `path`, one after another.
    pub fn write_whole(path: &Path, parts: &[&[u8]]) -> io::Result<()> {
        let mut file = Self::create(path)?;
        parts.iter().try_for_each(|part| file.write_all(part))?;
        file.finish()
    }

    /// The folder that must have room for the bytes. A stream has none.
    pub fn folder(&self) -> Option<&Path> {
        if let Destination::Replacement(_, path) = &self.0 { path.parent() } else { None }
    }

    /// Puts the file in its place.
    pub fn finish(self) -> io::Result<()> {
        let Destination::Replacement(file, path) = self.0 else { return Ok(()) };
        let written = file.metadata()?;
        // The commit ends by syncing the folder, which some file systems cannot do.
        let is_in_place = || fs::metadata(&path).is_ok_and(|found| is_same_file(&found, &written));
        file.commit().or_else(|error| if is_unsupported(&error) && is_in_place() { Ok(()) } else { Err(error) })
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.0 {
            Destination::Replacement(file, _) => file.write(bytes),
            Destination::Stream(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Whether the two describe one file, whatever paths lead to it. Only Unix can tell.
pub fn is_same_file(a: &Metadata, b: &Metadata) -> bool {
    cfg_select! {
        unix => {
            use std::os::unix::fs::MetadataExt;
            (a.dev(), a.ino()) == (b.dev(), b.ino())
        }
        _ => false,
    }
}

/// Standard output or standard error, if that is the file `found`. Opening it again would not share its place in the file.
fn standard_stream(found: &Metadata) -> Option<File> {
    cfg_select! {
        unix => {
            use std::os::fd::AsFd;
            let copies = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
            copies.into_iter().flatten().map(File::from).find(|it| it.metadata().is_ok_and(|it| is_same_file(&it, found)))
        }
        _ => None,
    }
}

/// Whether `error` is how a file system says that it lacks locks or the syncing of folders.
pub(crate) fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    if error.raw_os_error() == Some(nix::libc::ENOLCK) {
        return true;
    }
    matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
}
