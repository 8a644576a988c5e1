//! Where `--output` goes, and what it may not replace.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use bytesize::ByteSize;
use pegsol_analyzer::OutputFile;

use super::input::{self, label};

/// A path that was found fit before the work began. `None` is standard output.
pub struct Destination(Option<PathBuf>);

impl Destination {
    /// Call this once the inputs have been read. It refuses to replace one of them, or any saved results.
    pub fn new(path: Option<&Path>) -> Result<Self> {
        Self::replacing(path, |_| false)
    }

    /// The same, but it may replace a file that `is_superseded` by what will be written.
    pub fn replacing(path: Option<&Path>, is_superseded: impl FnOnce(&Path) -> bool) -> Result<Self> {
        let Some(path) = path.filter(|path| !input::is_stdin(path)) else { return Ok(Self(None)) };
        let (name, old) = (label(path), path.metadata().ok());
        ensure!(!path.is_dir(), "--output {name} is a directory; name a file");
        // Opening a named pipe would wait for its reader.
        if old.as_ref().is_none_or(|old| old.is_file()) {
            let is_replaced = create(path)?.folder().is_some();
            let is_input = old.as_ref().is_some_and(input::has_read);
            let is_precious = old.is_some() && is_replaced && (is_input || has_results(path)) && !is_superseded(path);
            let what = if has_results(path) { "an analysis or other saved results" } else { "the command's own input" };
            ensure!(!is_precious, "--output {name} would overwrite {what}; name another file");
        }
        Ok(Self(Some(path.to_owned())))
    }

    /// Writes what `fill` does, which is at least so many `bytes`. After an error no file is left, and a closed pipe is none.
    pub fn write(&self, bytes: u64, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let written = match &self.0 {
            None => fill(&mut io::stdout().lock()).and_then(|()| Ok(io::stdout().flush()?)),
            Some(path) => {
                let mut file = create(path)?;
                let free = file.folder().and_then(|folder| fs4::available_space(folder).ok()).unwrap_or(u64::MAX);
                let (name, needed, room) = (label(path), ByteSize(bytes), ByteSize(free));
                ensure!(
                    bytes <= free,
                    "{name} would take {needed}, and its disk has {room} free; choose another disk, or ask for less"
                );
                fill(&mut file).and_then(|()| Ok(file.finish()?))
            }
        };
        match written.as_ref().map_err(|error| error.downcast_ref::<io::Error>().map(io::Error::kind)) {
            Err(Some(io::ErrorKind::BrokenPipe)) => Ok(()),
            Err(Some(_)) => written
                .context(format!("cannot write {}", self.0.as_deref().map_or("to standard output".to_owned(), label))),
            _ => written,
        }
    }
}

fn create(path: &Path) -> Result<OutputFile> {
    OutputFile::create(path).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!("cannot write {}: its folder does not exist; create it first", label(path)),
        _ => anyhow!("cannot write {}: {error}; check the path and its permissions", label(path)),
    })
}

/// Whether a file is one of pegsol's records, or has its JSON.
fn has_results(path: &Path) -> bool {
    let beginning = input::beginning(path).replace([' ', '\u{feff}'], "");
    let is_json = beginning.starts_with('{');
    beginning.starts_with("pegsol-")
        || is_json && (beginning.contains(r#""format":"pegsol-"#) || input::read_analysis(path).is_ok())
}
