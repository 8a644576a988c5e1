//! Solving a level pack, with a row or a JSON line for each level in order. A bad level is reported, and the rest still run.

use std::ops::ControlFlow;

use anyhow::{Result, bail};
use console::measure_text_width;
use pegsol_analyzer::{Limit, SolveFolder, Solved, VerdictKind};
use serde_json::json;

use super::{Args, SolveFormat, outcome::SolvedPuzzle, page, rows};
use crate::{
    args::{
        flags::Work,
        setup::Puzzle,
        source::{Entries, SourceEntry},
    },
    exit::Exit,
    signals,
    terminal::{
        output::{self, Pipe},
        text::counted,
    },
    views::{json::JsonResult, picture},
};

/// How many levels are looked at to size the column of names.
const PREVIEW: usize = 100;
/// The most ways of reading that a table states.
const MAX_READINGS: usize = 20;
const LINES_AT_ONCE: usize = 1024;

pub fn run(args: &Args, label: &str, mut entries: Entries<'_>, work: &Work, folder: &SolveFolder) -> Result<Exit> {
    let total = entries.len();
    let preview: Vec<_> = entries.by_ref().take(PREVIEW).collect();
    let layout = PackLayout::new(args, total, &preview)?;
    let level = |entry: SourceEntry| {
        let (number, name) = (entry.number, entry.name.clone());
        let puzzle = args.start.puzzle(entry, &args.goal).map_err(|error| layout.failed(number, name, error))?;
        Ok((puzzle.start.board.clone(), args.problem(&puzzle), (number, puzzle)))
    };
    let show = |(number, puzzle): (usize, Puzzle), solved| match solved {
        Ok(solved) => layout.solved(number, args.outcome(puzzle, solved, Some(number), &work.control)),
        Err(error) => layout.failed(number, puzzle.start.name, anyhow::Error::new(error)),
    };
    let (mut seen, mut ended) = (LevelsSeen::default(), Ok(Pipe::Open));
    let mut print = |level: PrintedLevel| -> Result<Pipe> {
        let text = seen.add(&level, &layout) + &level.text;
        work.progress.count("levels", seen.done as u64, Some(total as u64));
        let pipe = work.progress.print(&text)?;
        if let Err(error) = level.verdict {
            work.progress.clear_for(|| output::error(&format!("{label}, level {}: {error:#}", seen.done)));
        }
        // Results that are saved are wanted even if nobody reads on.
        Ok(if args.out.is_some() { Pipe::Open } else { pipe })
    };
    folder.solve_pack((preview.into_iter().chain(entries).map(level), total), &work.control, show, |level| {
        ended = level.and_then(&mut print);
        if matches!(ended, Ok(Pipe::Open)) {
            return ControlFlow::Continue(());
        }
        signals::stop();
        ControlFlow::Break(())
    });
    if ended? == Pipe::Closed {
        return Ok(seen.exit);
    } else if !signals::stopping() {
        for numbers in Vec::from_iter(seen.done + 1..=total).chunks(LINES_AT_ONCE) {
            work.progress.print(&numbers.iter().map(|&number| layout.unread(number)).collect::<Result<String>>()?)?;
            seen.exit = seen.exit.max(Exit::Limit);
        }
    }
    if args.format == SolveFormat::Table {
        work.progress.print(&seen.summary(total))?;
    }
    Ok(if signals::stopping() { Exit::Interrupted } else { seen.exit })
}

enum PackLayout {
    Table(rows::PackTable),
    /// Each level in full, with the board after each move.
    Steps,
    Json,
    Csv(rows::Csv),
}

/// What is printed for one level, and how it counts.
struct PrintedLevel {
    text: String,
    verdict: Result<VerdictKind>,
    exit: Exit,
    read_as: Option<String>,
}

impl PackLayout {
    fn new(args: &Args, total: usize, preview: &[SourceEntry]) -> Result<Self> {
        Ok(match args.format {
            SolveFormat::Table if args.steps => Self::Steps,
            SolveFormat::Table => {
                let widths = preview.iter().map(|entry| measure_text_width(&rows::label(total, entry.name.as_deref())));
                Self::Table(rows::PackTable::new(args, widths.max().unwrap_or(0)))
            }
            SolveFormat::Json => Self::Json,
            SolveFormat::Csv => Self::Csv(rows::Csv::new(args)),
            SolveFormat::Svg | SolveFormat::Tikz => {
                bail!("a figure shows one level, and there are {total}; choose it with --level N")
            }
        })
    }

    fn solved(&self, number: usize, outcome: SolvedPuzzle) -> Result<PrintedLevel> {
        let text = match self {
            Self::Table(table) => table.row(&outcome),
            Self::Steps => {
                format!("{}Level {number}, {}", if number > 1 { "\n" } else { "" }, page::render(&outcome, true))
            }
            _ => self.data_row(&outcome.json())?,
        };
        let (verdict, exit) = (Ok(outcome.solved.verdict.kind()), outcome.exit());
        Ok(PrintedLevel { text, verdict, exit, read_as: outcome.puzzle.start.read_as })
    }

    fn failed(&self, number: usize, name: Option<String>, error: anyhow::Error) -> Result<PrintedLevel> {
        let text = match self {
            Self::Table(table) => table.failed_row(number, name.as_deref()),
            _ => self.data_row(&JsonResult::failed(Solved::FORMAT, number, name, &error))?,
        };
        Ok(PrintedLevel { text, verdict: Err(error), exit: Exit::Error, read_as: None })
    }

    /// A level that there was no time even to read.
    fn unread(&self, number: usize) -> Result<String> {
        let mut result = JsonResult::new(Solved::FORMAT);
        result.level = Some(number);
        result.add(json!({"verdict": VerdictKind::Unknown}));
        result.add_limit(Some(Limit::Time));
        self.data_row(&result)
    }

    /// The row of JSON or CSV, if that is the layout.
    fn data_row(&self, result: &JsonResult) -> Result<String> {
        match self {
            Self::Json => output::json_line(result),
            Self::Csv(csv) => Ok(csv.row(result)),
            Self::Table(_) | Self::Steps => Ok(String::new()),
        }
    }
}

#[derive(Default)]
struct LevelsSeen {
    done: usize,
    /// Solvable, impossible, unknown and bad.
    kinds: [usize; 4],
    exit: Exit,
    /// How the levels of a table were read, each way with the first level that was. The way of level 1 stands above
    /// the table, and the others below it.
    readings: Vec<(String, usize)>,
}

impl LevelsSeen {
    /// Counts the next level, and returns the heading if it is the first.
    fn add(&mut self, level: &PrintedLevel, layout: &PackLayout) -> String {
        self.done += 1;
        self.kinds[level.verdict.as_ref().map_or(3, |&verdict| verdict as usize)] += 1;
        self.exit = self.exit.max(level.exit);
        if let (PackLayout::Table(_), Some(how)) = (layout, &level.read_as)
            && self.readings.len() < MAX_READINGS
            && self.readings.iter().all(|(known, _)| known != how)
        {
            self.readings.push((how.clone(), self.done));
        }
        match layout {
            PackLayout::Table(table) if self.done == 1 => {
                level.read_as.as_deref().map(picture::reading).unwrap_or_default() + "\n" + &table.heading()
            }
            PackLayout::Csv(csv) if self.done == 1 => csv.heading(),
            _ => String::new(),
        }
    }

    fn summary(&self, total: usize) -> String {
        let counts = self.kinds.into_iter().chain([total - self.done]);
        let parts =
            counts.zip(["solvable", "impossible", "unknown", "bad", "not tried"]).filter(|&(count, _)| count > 0);
        let parts: Vec<_> = parts.map(|(count, kind)| format!("{count} {kind}")).collect();
        let mut text = format!("\n{}: {}.\n", counted(total, "level"), parts.join(", "));
        for (how, level) in self.readings.iter().filter(|(_, level)| *level > 1) {
            text += &format!("First at level {level}: {}", picture::reading(how));
        }
        text
    }
}
