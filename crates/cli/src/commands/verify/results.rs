//! Rechecking an analysis, or what `solve` wrote.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use pegsol_analyzer::{Analysis, Audit, BoardInfo, ResultError, SolveFolder, SolvedLine, VerdictKind};
use serde::Serialize;

use crate::{
    args::input,
    exit::Exit,
    terminal::{
        output::Format,
        table::paragraph,
        text::{counted, inert},
    },
    views::explain,
};

/// How many faults the table lists. JSON has them all.
const LISTED: usize = 50;

#[derive(Serialize)]
struct Checked {
    format: &'static str,
    version: u32,
    /// That of an analysis, or of a single position.
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<BoardInfo>,
    valid: bool,
    #[serde(flatten)]
    audit: Audit,
}

pub fn run(path: &Path, format: Format) -> Result<Exit> {
    let (mut audit, mut board) = (Audit::default(), None);
    let solved = if input::is_folder(path) { SolveFolder::inspect(path)? } else { None };
    solved.iter().for_each(|folder| folder.audit(&mut audit));
    let file = if input::is_folder(path) { path.join("analysis.json") } else { path.to_owned() };
    if solved.is_none() || file.exists() {
        board = add_file(&input::read_results(&file)?, &mut audit).with_context(|| input::label(&file))?;
    }
    let valid = audit.faults.is_empty();
    format.print(&Checked { format: "pegsol-audit", version: 1, board, valid, audit }, page)?;
    Ok(Exit::of(valid, None))
}

/// Gives the file's board, unless it is a pack.
fn add_file(bytes: &[u8], audit: &mut Audit) -> Result<Option<BoardInfo>> {
    let Some(lines) = SolvedLine::read_all(bytes) else {
        let analysis = Analysis::from_json(bytes).map_err(|error| match error {
            ResultError::Foreign(_) => anyhow!("{error}\nIf it is a position, give --moves to check a game on it."),
            _ => error.into(),
        })?;
        audit.add_analysis(&analysis);
        return Ok(Some((&analysis.board).into()));
    };
    let mut board = None;
    for (line, number) in lines.zip(1..) {
        let line = line.with_context(|| format!("result {number}"))?;
        audit.add_line(&line);
        board = line.solved.filter(|_| number == 1 && line.level.is_none()).map(|solved| solved.board().into());
    }
    Ok(board)
}

fn page(Checked { board, audit, .. }: &Checked) -> String {
    let title = |it: &BoardInfo| {
        format!("{}: {}, {} grid\n", inert(&it.name), counted(it.holes.len(), "hole"), inert(&it.grid))
    };
    let mut page = board.as_ref().map(title).unwrap_or_default();
    page += &paragraph(&format!(
        "Rechecked {}, {} and {}.",
        counted(audit.solutions, "solution"),
        counted(audit.classes, "class proof"),
        counted(audit.pagodas, "pagoda"),
    ));
    if audit.exhaustions > 0 {
        let proofs = counted(audit.exhaustions, "proof");
        page += &paragraph(&format!("Cannot check {proofs} by exhaustion; only another run can."));
    }
    if audit.figures > 0 {
        let figures = counted(audit.figures, "figure");
        page += &paragraph(&format!(
            "Cannot check {figures} (counts, odds, fewest moves and pegs), except against each other."
        ));
    }
    if audit.unknown > 0 {
        page += &format!("It has no verdict to check for {}.\n", counted(audit.unknown, "pair"));
    }
    page + &faults(&audit.faults)
}

/// The verdict of a recheck, and the first of its faults.
pub fn faults(faults: &[String]) -> String {
    if faults.is_empty() {
        return explain::verdict(VerdictKind::Solvable, "Valid", ": no fault was found.");
    }
    let mut page =
        explain::verdict(VerdictKind::Impossible, "Invalid", &format!(": {}.", counted(faults.len(), "fault")));
    page.extend(faults.iter().take(LISTED).map(|fault| format!("  {}\n", inert(fault))));
    if faults.len() > LISTED {
        page += &format!("  and {} more, which --format json lists\n", faults.len() - LISTED);
    }
    page
}
