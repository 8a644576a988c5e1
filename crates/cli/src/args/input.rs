//! Files and standard input, read up to a limit.

use std::{
    fs::{self, File, Metadata},
    io::{self, IsTerminal, Read},
    path::Path,
    sync::Mutex,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytesize::ByteSize;
use pegsol_analyzer::{Analysis, is_same_file};
use pegsol_core::read::MAX_INPUT_BYTES;

use crate::terminal::{output, text::inert};

/// An analysis of 128 holes with every level is far larger than any position.
const MAX_ANALYSIS_BYTES: usize = 512 << 20;

/// Every input so far, so that no output takes the place of one.
static OPENED: Mutex<Vec<Metadata>> = Mutex::new(Vec::new());

pub fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// What to call `path` in a message.
pub fn label(path: &Path) -> String {
    if is_stdin(path) { "standard input".to_owned() } else { inert(&path.to_string_lossy()).into_owned() }
}

/// Reads a board, a level pack or a list of moves. `-` is standard input.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_limited(path, |_| MAX_INPUT_BYTES)
}

/// The same, from a `source` that is open already.
pub fn read_rest(path: &Path, source: impl Read) -> Result<Vec<u8>> {
    read_open(path, source, 0, |_| MAX_INPUT_BYTES)
}

/// Reads a file of results, or standard input.
pub fn read_results(path: &Path) -> Result<Vec<u8>> {
    // Only what opens as a JSON object gets the larger limit, so endless junk is still refused at once.
    let is_object = |head: &[u8]| head.iter().take(64).any(|&byte| byte == b'{');
    read_limited(path, |head| if is_object(head) { MAX_ANALYSIS_BYTES } else { MAX_INPUT_BYTES })
}

/// Reads an analysis from a file, from a job's folder, or from standard input.
pub fn read_analysis(path: &Path) -> Result<Analysis> {
    let file = if is_folder(path) { path.join("analysis.json") } else { path.to_owned() };
    Analysis::from_json(&read_results(&file)?).with_context(|| label(&file))
}

pub fn is_folder(path: &Path) -> bool {
    !is_stdin(path) && path.is_dir()
}

/// The first kilobyte of a plain file. It is empty if there is none to read.
pub fn beginning(path: &Path) -> String {
    let mut bytes = Vec::new();
    let _ = path.is_file().then(|| File::open(path)?.take(1024).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Whether the command has read this `file`, by any name.
pub fn has_read(file: &Metadata) -> bool {
    OPENED.lock().is_ok_and(|opened| opened.iter().any(|input| is_same_file(input, file)))
}

/// A file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    if let (Ok(mut opened), Ok(file)) =
        (OPENED.lock(), fs::metadata(if is_stdin(path) { "/dev/stdin".as_ref() } else { path }))
    {
        opened.push(file);
    }
    if is_stdin(path) {
        if io::stdin().is_terminal() {
            output::note("Reading standard input; end it with Ctrl-D.");
        }
        return Ok(Box::new(io::stdin().lock()));
    }
    ensure!(!path.is_dir(), "{} is a directory; name a file in it", label(path));
    Ok(Box::new(File::open(path).map_err(|error| cannot_read(path, error))?))
}

pub fn cannot_read(path: &Path, error: io::Error) -> anyhow::Error {
    anyhow!("cannot read {}: {error}; check the path and its permissions", label(path))
}

/// `limit` gives the most bytes to accept, having seen the first of them.
fn read_limited(path: &Path, limit: impl Fn(&[u8]) -> usize) -> Result<Vec<u8>> {
    let size = path.metadata().ok().filter(|_| !is_stdin(path)).map_or(0, |file| file.len());
    read_open(path, open(path)?, size, limit)
}

/// `size` is that of the `source`, or 0 if it is not known.
fn read_open(path: &Path, mut source: impl Read, size: u64, limit: impl Fn(&[u8]) -> usize) -> Result<Vec<u8>> {
    let (name, cannot_read) = (label(path), |error| cannot_read(path, error));
    const HEAD: u64 = 4096;
    let mut bytes = Vec::new();
    source.by_ref().take(HEAD).read_to_end(&mut bytes).map_err(cannot_read)?;
    let limit = limit(&bytes) as u64;
    if bytes.len() as u64 == HEAD && size <= limit {
        bytes.reserve_exact(size.saturating_sub(HEAD) as usize);
        source.take(limit + 1 - HEAD).read_to_end(&mut bytes).map_err(cannot_read)?;
    }
    if size.max(bytes.len() as u64) > limit {
        bail!("{name} is too large: the limit is {:.0}; check that it is the right file, or split it", ByteSize(limit));
    }
    Ok(bytes)
}
