//! BOARD: a built-in name, a file or standard input, and the positions that it holds.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::{Args, ValueHint};
use pegsol_core::{
    Board, BoardError, Builtin, CountFrom, Goal, Grid, Position,
    read::{self, Legend, Notice, Options},
};

use super::{advice, input};
use crate::terminal::notices::{self, PackNotices};

#[derive(Args, Debug)]
pub struct BoardFlags {
    /// A built-in name or a family such as triangle:8 (see `pegsol boards`), a file, or - for standard input [default: english]
    #[arg(value_hint = ValueHint::FilePath)]
    pub board: Option<PathBuf>,
    /// The lines that pegs jump along: square (4 directions), diagonal (8) or triangular (6); graph reads an edge list, adjacency list or matrix
    #[arg(long, value_name = "GRID", display_order = 50)]
    grid: Option<Grid>,
    /// What a file's symbols mean, such as peg=x,empty=o,none=-; goal=C and goal-peg=C mark the holes of the goal
    #[arg(long, value_name = "peg=C,empty=C,none=C", display_order = 50)]
    legend: Option<Legend>,
    /// Take only this level of a pack, counting from 1
    #[arg(long, value_name = "N", display_order = 50)]
    level: Option<usize>,
    /// Where hole numbers and coordinates begin [default: 1 for numbers, 0 for coordinates]
    #[arg(long, value_name = "0|1", display_order = 50, value_parser = clap::value_parser!(u8).range(0..=1))]
    count_from: Option<u8>,
    #[arg(from_global)]
    quiet: bool,
}

/// Where positions come from.
pub enum Source {
    Builtin(Builtin),
    Text { path: PathBuf, bytes: Vec<u8>, options: Options, notices: Option<PackNotices> },
}

/// One position of a source, which may be unreadable without spoiling the others.
pub struct SourceEntry {
    /// Its place in the source, from 1.
    pub number: usize,
    /// A user's text.
    pub name: Option<String>,
    /// Its own goal.
    pub goal: Option<Goal>,
    pub found: Result<Found>,
}

/// A board as it was read.
pub struct Found {
    pub board: Board,
    /// `None` for a built-in board that has no usual start, and for a graph or list of lines that gives no pegs.
    pub pegs: Option<Position>,
    /// How text was understood.
    pub read_as: Option<String>,
    /// What was ignored, skipped or assumed.
    pub notices: Vec<String>,
    /// A goal that the text gives, and that cannot be read for certain.
    pub unclear_goal: Option<String>,
}

pub type Entries<'a> = Box<dyn ExactSizeIterator<Item = SourceEntry> + 'a>;

impl BoardFlags {
    /// With `shape_only`, a file need not make clear which holes have pegs.
    pub fn open(&self, shape_only: bool) -> Result<Source> {
        let path = self.board.as_deref().unwrap_or(Path::new("english"));
        if let Some(builtin) = builtin(path, self.grid)? {
            return Ok(Source::Builtin(builtin));
        }
        let mut options = Options::default();
        (options.legend, options.grid, options.shape_only) = (self.legend.clone(), self.grid, shape_only);
        let notices = (!self.quiet).then(|| PackNotices::new(input::label(path)));
        Ok(Source::Text { path: path.to_owned(), bytes: input::read(path)?, options, notices })
    }

    /// The entries of `source`, if it is a pack and `--level` does not pick one of them.
    pub fn pack<'a>(&self, source: &'a Source) -> Result<Option<Entries<'a>>> {
        let entries = source.entries()?.inspect(move |entry| {
            if let (Source::Text { notices: Some(notices), .. }, Ok(found)) = (source, &entry.found) {
                notices.add(entry.number, &found.notices);
            }
        });
        Ok((entries.len() > 1 && self.level.is_none()).then(|| Box::new(entries) as Entries))
    }

    /// The position of `source` that `--level` picks, or else its only one.
    pub fn entry(&self, source: &Source) -> Result<SourceEntry> {
        let mut entries = source.entries()?;
        let (label, count) = (source.label(), entries.len());
        if self.level.is_none() && count > 1 {
            bail!("{label} holds {count} positions, and this command takes one; choose it with --level N");
        }
        let level = self.level.unwrap_or(1);
        let mut entry = (level.checked_sub(1).and_then(|skipped| entries.nth(skipped)))
            .ok_or_else(|| anyhow!("{label} has no level {level}; its levels are 1 to {count}"))?;
        entry.found.iter().for_each(|found| self.print_notices(&label, &found.notices));
        entry.found = entry.found.context(label);
        Ok(entry)
    }

    pub fn print_notices(&self, label: &str, notices: &[String]) {
        if !self.quiet {
            notices::print(label, notices);
        }
    }

    pub fn count_from(&self) -> CountFrom {
        self.count_from.map_or(CountFrom::Usual, |first| if first == 0 { CountFrom::Zero } else { CountFrom::One })
    }
}

impl Source {
    /// What to call it in a message.
    pub fn label(&self) -> String {
        match self {
            Self::Builtin(builtin) => builtin.board.name().to_owned(),
            Self::Text { path, .. } => input::label(path),
        }
    }

    /// Its positions, read as they are asked for. There is at least one.
    fn entries(&self) -> Result<Entries<'_>> {
        match self {
            Self::Builtin(builtin) => {
                let found = Found {
                    board: builtin.board.clone(),
                    pegs: builtin.start,
                    read_as: None,
                    notices: Vec::new(),
                    unclear_goal: None,
                };
                Ok(Box::new(std::iter::once(SourceEntry { number: 1, name: None, goal: None, found: Ok(found) })))
            }
            Self::Text { path, bytes, options, .. } => {
                let file = path.file_name().filter(|_| !input::is_stdin(path));
                let name = file.map_or("stdin".into(), |file| file.to_string_lossy());
                let levels =
                    read::read_levels(bytes, &name, options).map_err(advice::error).with_context(|| self.label())?;
                Ok(Box::new(levels.map(|level| SourceEntry {
                    number: level.number,
                    name: level.name,
                    goal: level.goal,
                    found: level.reading.map_err(advice::error).map(|reading| Found {
                        notices: reading.notices.iter().map(advice::notice).collect(),
                        unclear_goal: reading.notices.iter().find_map(|notice| match notice {
                            Notice::UnclearGoal(goal) => Some(goal.clone()),
                            _ => None,
                        }),
                        read_as: Some(reading.to_string()),
                        pegs: reading.has_start.then_some(reading.pegs),
                        board: reading.board,
                    }),
                })))
            }
        }
    }
}

/// The built-in board that `path` names, on `grid` if one is given. `None` for a file or standard input.
pub fn builtin(path: &Path, grid: Option<Grid>) -> Result<Option<Builtin>> {
    match Builtin::named(&path.to_string_lossy()) {
        Ok(_) if grid == Some(Grid::Graph) => {
            bail!("{} is built in, and --grid graph is for reading files; leave it out", input::label(path))
        }
        Ok(mut builtin) => {
            if let Some(grid) = grid {
                builtin.board = builtin.board.with_grid(grid);
            }
            Ok(Some(builtin))
        }
        Err(_) if input::is_stdin(path) || path.try_exists().unwrap_or(true) => Ok(None),
        Err(BoardError::UnknownBoard(name)) => {
            let hint = nearest_builtin(&name).map(|near| format!("did you mean {near}? ")).unwrap_or_default();
            bail!("there is no built-in board or file named {name:?}; {hint}`pegsol boards` lists the built-in boards")
        }
        Err(error) => Err(error).context(input::label(path)),
    }
}

/// The built-in name that `name` is probably a slip for.
fn nearest_builtin(name: &str) -> Option<String> {
    let name = name.chars().take(40).collect::<String>().to_lowercase();
    let names = Builtin::all().into_iter().flat_map(|builtin| {
        let aliases = builtin.aliases.iter().map(|&alias| alias.to_owned());
        aliases.chain([builtin.board.name().to_owned()])
    });
    let scored = names.map(|known| (strsim::jaro_winkler(&name, &known), known));
    let nearest = scored.filter(|(score, _)| *score > 0.85).min_by(|a, b| b.0.total_cmp(&a.0));
    Builtin::meant_by(&name).or(nearest.map(|(_, known)| known))
}
