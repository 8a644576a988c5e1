//! A level pack: one row or JSON line for each level. A bad level is reported, and the rest still run.

use std::ops::ControlFlow;

use anyhow::Result;
use console::measure_text_width;
use pegsol_analyzer::analysis::VerdictKind;

use super::{
    Args, Format,
    crew::Crew,
    outcome::{FORMAT, Outcome},
    page, rows,
};
use crate::{
    args::{
        flags::Work,
        setup::Head,
        source::{Entries, Entry},
    },
    exit::Exit,
    signals,
    terminal::{
        output::{self, Pipe},
        text::counted,
    },
    views::picture,
};

/// How many levels are looked at to size the column of names.
const PREVIEW: usize = 100;

enum Layout {
    Table(rows::Table),
    /// Each level in full, with the board after each move.
    Steps,
    Json,
    Csv(rows::Csv),
}

/// What is printed for one level, and how it counts.
struct Printed {
    text: String,
    /// `None` for a bad level.
    verdict: Option<VerdictKind>,
    exit: Exit,
    error: Option<String>,
    read_as: Option<String>,
}

pub fn run(args: &Args, label: &str, mut entries: Entries<'_>, work: &Work) -> Result<Exit> {
    let total = entries.len();
    let preview: Vec<_> = entries.by_ref().take(PREVIEW).collect();
    let layout = Layout::new(args, total, &preview);
    let crew = Crew::new(total, &work.control)?;
    let mut printer = Printer { layout: &layout, label, work, total, tally: Tally::default(), read_as: None };
    let mut ended = Ok(Pipe::Open);
    crew.run(
        preview.into_iter().chain(entries),
        |entry| level(args, &crew, &layout, entry),
        |printed| {
            ended = printed.and_then(|printed| printer.print(printed));
            if matches!(ended, Ok(Pipe::Open)) && !signals::stopping() {
                return ControlFlow::Continue(());
            }
            signals::stop();
            ControlFlow::Break(())
        },
    );

    let tally = printer.tally;
    if ended? == Pipe::Closed {
        return Ok(tally.exit);
    }
    if args.format == Format::Table {
        work.progress.print(&tally.summary(total))?;
    }
    Ok(if tally.done < total { Exit::Interrupted } else { tally.exit })
}

fn level(args: &Args, crew: &Crew, layout: &Layout, entry: Entry) -> Result<Printed> {
    let (number, name) = (entry.number, entry.name.clone());
    let outcome = args.start.puzzle(entry, &args.goal).and_then(|puzzle| {
        let solved = crew.solve(&puzzle.start.board, &args.problem(&puzzle).brisk(true))?;
        Ok(Outcome::new(puzzle, solved, args.notation.into(), Some(number)))
    });
    Ok(match outcome {
        Ok(outcome) => Printed {
            text: layout.row(&outcome, number)?,
            verdict: Some(outcome.answer.verdict),
            exit: outcome.exit(),
            error: None,
            read_as: outcome.puzzle.start.read_as,
        },
        Err(error) => {
            let head = Head::failed(FORMAT, number, name, &error);
            Printed {
                text: layout.failed_row(&head)?,
                verdict: None,
                exit: Exit::Error,
                error: head.error,
                read_as: None,
            }
        }
    })
}

impl Layout {
    fn new(args: &Args, total: usize, preview: &[Entry]) -> Self {
        match args.format {
            Format::Table if args.steps => Self::Steps,
            Format::Table => {
                let widths = preview.iter().map(|entry| measure_text_width(&rows::label(total, entry.name.as_deref())));
                Self::Table(rows::Table::new(args, widths.max().unwrap_or(0)))
            }
            Format::Json => Self::Json,
            Format::Csv => Self::Csv(rows::Csv::new(args)),
        }
    }

    fn heading(&self) -> String {
        match self {
            Self::Table(table) => format!("\n{}", table.heading()),
            Self::Csv(csv) => csv.heading(),
            Self::Steps | Self::Json => String::new(),
        }
    }

    fn row(&self, outcome: &Outcome, number: usize) -> Result<String> {
        match self {
            Self::Table(table) => Ok(table.row(outcome)),
            Self::Steps => {
                Ok(format!("{}Level {number}, {}", if number > 1 { "\n" } else { "" }, page::render(outcome, true)))
            }
            Self::Json => output::json_line(outcome),
            Self::Csv(csv) => csv.row(outcome),
        }
    }

    fn failed_row(&self, head: &Head) -> Result<String> {
        match self {
            Self::Table(table) => Ok(table.failed_row(head)),
            Self::Steps => Ok(String::new()),
            Self::Json => output::json_line(head),
            Self::Csv(csv) => csv.row(head),
        }
    }
}

struct Printer<'a> {
    layout: &'a Layout,
    label: &'a str,
    work: &'a Work,
    total: usize,
    tally: Tally,
    /// The last reading that the table stated. It states one again only when it changes.
    read_as: Option<String>,
}

impl Printer<'_> {
    fn print(&mut self, printed: Printed) -> Result<Pipe> {
        let mut text = String::new();
        if matches!(self.layout, Layout::Table(_)) && printed.read_as.is_some() && printed.read_as != self.read_as {
            self.read_as = printed.read_as;
            text.extend(self.read_as.as_deref().map(picture::reading));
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
struct Tally {
    done: usize,
    /// Solvable, impossible, unknown and bad.
    kinds: [usize; 4],
    exit: Exit,
}

impl Tally {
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
