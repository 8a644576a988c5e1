//! INPUT: built-in names, files, folders and standard input, as one stream of boards.

use std::{
    fs,
    io::{self, BufReader, Read},
    ops::ControlFlow,
    path::{Path, PathBuf},
    sync::{
        Arc, OnceLock,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use pegsol_analyzer::survey::{Entry, SurveyFolder};
use pegsol_core::{
    Grid,
    read::{self, Legend, Options},
};

use super::{
    lines::{self, LineKind},
    outlet::{Outlet, entry},
};
use crate::{
    args::{advice, input, source},
    commands::page,
};

/// How many groups of boards may wait for the workers.
const GROUPS_AHEAD: usize = 8;
/// How long the survey waits for input before it sees to its other work.
const PATIENCE: Duration = Duration::from_millis(20);
/// A survey that is over by this time is spared the counting of its boards.
const BEFORE_COUNTING: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Inputs {
    /// With each folder replaced by its files, as they were before the survey wrote any.
    paths: Vec<PathBuf>,
    options: Options,
}

impl Inputs {
    pub fn new(named: &[PathBuf], grid: Option<Grid>, legend: Option<Legend>) -> Result<Self> {
        ensure!(
            named.iter().filter(|path| input::is_stdin(path)).count() < 2,
            "standard input can be read only once; give - once"
        );
        let mut paths = Vec::new();
        for path in named {
            let is_folder =
                !input::is_stdin(path) && path.is_dir() && !matches!(source::builtin(path, grid), Ok(Some(_)));
            paths.extend(if is_folder { files_in(path)? } else { vec![path.clone()] });
        }
        let mut options = Options::default();
        (options.legend, options.grid, options.shape_only) = (legend, grid, true);
        Ok(Self { paths, options })
    }

    /// Gives `send` every board, in groups, until it breaks.
    pub fn read(&self, send: &mut dyn FnMut(Vec<Entry>) -> ControlFlow<()>) {
        let mut outlet = Outlet::new(send);
        let read = self.paths.iter().try_for_each(|path| match self.read_one(path, &mut outlet) {
            Ok(flow) => flow,
            Err(error) => outlet.push(Entry::bad(&name_of(path), format!("{error:#}"))),
        });
        if read.is_continue() {
            let _ = outlet.flush();
        }
    }

    /// The groups, read by a thread of their own. While that waits for input, there is an empty one now and then.
    pub fn read_meanwhile(self) -> Result<impl Iterator<Item = Vec<Entry>>> {
        let (sender, groups) = mpsc::sync_channel(GROUPS_AHEAD);
        let mut send = move |group| sender.send(group).map_or(ControlFlow::Break(()), ControlFlow::Continue);
        thread::Builder::new()
            .spawn(move || self.read(&mut send))
            .context("cannot start the thread that reads the boards; raise the limit on processes")?;
        Ok(std::iter::from_fn(move || match groups.recv_timeout(PATIENCE) {
            Err(RecvTimeoutError::Timeout) => Some(Vec::new()),
            group => group.ok(),
        }))
    }

    /// The number of boards, for the progress to show. It comes from a second reading, so never for a pipe.
    pub fn count_meanwhile(&self, is_quiet: bool) -> Arc<OnceLock<u64>> {
        let is_pipe = |path: &PathBuf| input::is_stdin(path) || path.exists() && !path.is_file() && !path.is_dir();
        let (total, inputs) = (Arc::new(OnceLock::new()), self.clone());
        let result = Arc::clone(&total);
        let count = move || {
            thread::sleep(BEFORE_COUNTING);
            let mut boards = 0;
            inputs.read(&mut |group| {
                boards += group.len() as u64;
                ControlFlow::Continue(())
            });
            total.set(boards)
        };
        if !is_quiet && !self.paths.iter().any(is_pipe) {
            // Without it, only the time left is not shown.
            let _ = thread::Builder::new().spawn(count);
        }
        result
    }

    fn read_one(&self, path: &Path, outlet: &mut Outlet) -> Result<ControlFlow<()>> {
        if let Some(builtin) = source::builtin(path, self.options.grid)? {
            return Ok(outlet.push(Entry::board(builtin.board.name(), builtin.board.clone())));
        } else if !path.is_file() && outlet.flush().is_break() {
            return Ok(ControlFlow::Break(()));
        }
        let (name, cannot_read) = (name_of(path), |error| input::cannot_read(path, error));
        let mut source = BufReader::new(input::open(path)?);
        let (head, kind) = LineKind::sniff(&mut source, &name).map_err(cannot_read)?;
        let source = io::Cursor::new(head).chain(source);
        match kind {
            Some(kind) => lines::read(BufReader::new(source), kind, &name, &self.options, outlet).map_err(cannot_read),
            None => {
                let bytes = input::read_rest(path, source)?;
                let levels = read::read_levels(&bytes, &name, &self.options).map_err(advice::error)?;
                let is_pack = levels.len() > 1;
                let place = |number| if is_pack { format!("{name}:{number}") } else { name.clone() };
                Ok(levels.into_iter().try_for_each(|level| outlet.push(entry(&place(level.number), level))))
            }
        }
    }
}

/// A file goes by its own name, so that its rows do not depend on the working folder.
fn name_of(path: &Path) -> String {
    let file = path.file_name().filter(|_| path.exists()).unwrap_or(path.as_os_str());
    if input::is_stdin(path) { "stdin".to_owned() } else { file.to_string_lossy().into_owned() }
}

/// The files of a folder in the order of their names. Hidden files and folders within it are passed over.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = fs::read_dir(folder).and_then(|listing| listing.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = listing.map_err(|error| input::cannot_read(folder, error))?;
    files.retain(|path| !path.is_dir() && !name_of(path).starts_with('.'));
    if SurveyFolder::is_at(folder) {
        // The folder of the boards may be the survey's own.
        files.retain(|path| !path.ends_with("survey.jsonl") && !page::is_ours(path));
    }
    files.sort();
    ensure!(!files.is_empty(), "the folder {} has no files; name the folder that has the boards", input::label(folder));
    Ok(files)
}
