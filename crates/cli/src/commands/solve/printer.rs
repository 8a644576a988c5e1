//! Printing a pack: one row or JSON line for each level, in order.

use anyhow::{Result, bail};
use console::measure_text_width;
use pegsol_analyzer::{Limit, Solved, VerdictKind};
use serde::Serialize;

use super::{Args, Format, outcome::Outcome, page, rows};
use crate::{
    args::{flags::Work, setup::Head, source::Entry},
    exit::Exit,
    terminal::{
        output::{self, Pipe},
        text::counted,
    },
    views::{answer::Stopped, picture},
};

/// The most ways of reading that a table states.
const MAX_READINGS: usize = 20;

pub enum PackLayout {
    Table(rows::Table),
    /// Each level in full, with the board after each move.
    Steps,
    Json,
    Csv(rows::Csv),
}

/// What is printed for one level, and how it counts.
pub struct Printed {
    text: String,
    /// `None` for a bad level.
    verdict: Option<VerdictKind>,
    exit: Exit,
    error: Option<String>,
    read_as: Option<String>,
}

impl PackLayout {
    pub fn new(args: &Args, total: usize, preview: &[Entry]) -> Result<Self> {
        Ok(match args.format {
            Format::Table if args.steps => Self::Steps,
            Format::Table => {
                let widths = preview.iter().map(|entry| measure_text_width(&rows::label(total, entry.name.as_deref())));
                Self::Table(rows::Table::new(args, widths.max().unwrap_or(0)))
            }
            Format::Json => Self::Json,
            Format::Csv => Self::Csv(rows::Csv::new(args)),
            Format::Svg | Format::Tikz => {
                bail!("a figure shows one level, and there are {total}; choose it with --level N")
            }
        })
    }

    fn heading(&self) -> String {
        match self {
            Self::Table(table) => format!("\n{}", table.heading()),
            Self::Csv(csv) => csv.heading(),
            Self::Steps | Self::Json => String::new(),
        }
    }

    pub fn solved(&self, outcome: Outcome) -> Result<Printed> {
        let text = match self {
            Self::Table(table) => table.row(&outcome),
            Self::Steps => {
                let number = outcome.level.unwrap_or(1);
                format!("{}Level {number}, {}", if number > 1 { "\n" } else { "" }, page::render(&outcome, true))
            }
            _ => self.data_row(&outcome)?,
        };
        let (verdict, exit) = (Some(outcome.solved.verdict.kind()), outcome.exit());
        Ok(Printed { text, verdict, exit, error: None, read_as: outcome.puzzle.start.read_as })
    }

    pub fn failed(&self, head: Head) -> Result<Printed> {
        let text = if let Self::Table(table) = self { table.failed_row(&head) } else { self.data_row(&head)? };
        Ok(Printed { text, verdict: None, exit: Exit::Error, error: head.error, read_as: None })
    }

    /// The row of JSON or CSV, if that is the layout.
    fn data_row(&self, result: &impl Serialize) -> Result<String> {
        match self {
            Self::Json => output::json_line(result),
            Self::Csv(csv) => csv.row(result),
            Self::Table(_) | Self::Steps => Ok(String::new()),
        }
    }
}

/// A level that there was no time even to read.
#[derive(Serialize)]
struct Unread {
    #[serde(flatten)]
    head: Head,
    verdict: VerdictKind,
    #[serde(flatten)]
    stopped: Stopped,
}

pub struct Printer<'a> {
    layout: &'a PackLayout,
    label: &'a str,
    work: &'a Work,
    total: usize,
    tally: LevelCounts,
    /// How the levels of a table were read, each way with the first level that was. The way of level 1 stands above
    /// the table, and the others below it.
    readings: Vec<(String, usize)>,
}

impl<'a> Printer<'a> {
    pub fn new(layout: &'a PackLayout, label: &'a str, work: &'a Work, total: usize) -> Self {
        Self { layout, label, work, total, tally: LevelCounts::default(), readings: Vec::new() }
    }

    /// The exit code for the levels so far.
    pub fn exit(&self) -> Exit {
        self.tally.exit
    }

    /// Gives each level that is left a line of JSON or CSV which says only that the time ran out.
    pub fn run_out_of_time(&mut self) -> Result<()> {
        const LINES_AT_ONCE: usize = 1024;
        let unread = |number| {
            let mut head = Head::new(Solved::FORMAT);
            head.level = Some(number);
            self.layout.data_row(&Unread { head, verdict: VerdictKind::Unknown, stopped: Limit::Time.into() })
        };
        for numbers in Vec::from_iter(self.tally.done + 1..=self.total).chunks(LINES_AT_ONCE) {
            self.work.progress.print(&numbers.iter().copied().map(unread).collect::<Result<String>>()?)?;
            self.tally.exit = self.tally.exit.max(Exit::Limit);
        }
        Ok(())
    }

    pub fn summarize(&self) -> Result<()> {
        if matches!(self.layout, PackLayout::Table(_) | PackLayout::Steps) {
            let others = self.readings.iter().filter(|(_, level)| *level > 1);
            let others = others.map(|(how, level)| format!("First at level {level}: {}", picture::reading(how)));
            self.work.progress.print(&(self.tally.summary(self.total) + &String::from_iter(others)))?;
        }
        Ok(())
    }

    pub fn print(&mut self, printed: Printed) -> Result<Pipe> {
        let mut text = String::new();
        if let (PackLayout::Table(_), Some(how)) = (self.layout, printed.read_as)
            && self.readings.len() < MAX_READINGS
            && self.readings.iter().all(|(known, _)| *known != how)
        {
            text.extend((self.tally.done == 0).then(|| picture::reading(&how)));
            self.readings.push((how, self.tally.done + 1));
        }
        if self.tally.done == 0 {
            text += &self.layout.heading();
        }
        text += &printed.text;
        self.tally.add(printed.verdict, printed.exit);

        let progress = &self.work.progress;
        progress.count("levels", self.tally.done as u64, Some(self.total as u64));
        let pipe = progress.print(&text)?;
        if let Some(error) = printed.error {
            progress.clear_for(|| output::error(&format!("{}, level {}: {error}", self.label, self.tally.done)));
        }
        Ok(pipe)
    }
}

#[derive(Default)]
struct LevelCounts {
    done: usize,
    /// Solvable, impossible, unknown and bad.
    kinds: [usize; 4],
    exit: Exit,
}

impl LevelCounts {
    fn add(&mut self, verdict: Option<VerdictKind>, exit: Exit) {
        self.done += 1;
        self.kinds[verdict.map_or(3, |verdict| verdict as usize)] += 1;
        self.exit = self.exit.max(exit);
    }

    fn summary(&self, total: usize) -> String {
        let counts = self.kinds.into_iter().chain([total - self.done]);
        let parts =
            counts.zip(["solvable", "impossible", "unknown", "bad", "not tried"]).filter(|&(count, _)| count > 0);
        let parts: Vec<_> = parts.map(|(count, kind)| format!("{count} {kind}")).collect();
        format!("\n{}: {}.\n", counted(total, "level"), parts.join(", "))
    }
}
