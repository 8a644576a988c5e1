//! Rechecking an analysis, what `solve` wrote, or a survey.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use pegsol_analyzer::{
    Analysis, Audit, BoardInfo, ResultError, SolveFolder, SolvedLine, VerdictKind,
    survey::{SurveyAudit, SurveyFolder},
};
use serde_json::json;

use super::Args;
use crate::{
    args::{flags::Limits, input},
    exit::Exit,
    terminal::{
        output::Format,
        table::paragraph,
        text::{counted, grouped, inert},
    },
    views::{explain, json::JsonResult},
};

/// How many faults the table lists. JSON has them all.
const LISTED: usize = 50;

pub fn run(path: &Path, format: Format) -> Result<Exit> {
    let (mut audit, mut result) = (Audit::default(), JsonResult::new("pegsol-audit"));
    let solved = if input::is_folder(path) { SolveFolder::inspect(path)? } else { None };
    solved.iter().for_each(|folder| folder.audit(&mut audit));
    let file = if input::is_folder(path) { path.join("analysis.json") } else { path.to_owned() };
    if solved.is_none() || file.exists() {
        result.board = add_file(&input::read_results(&file)?, &mut audit).with_context(|| input::label(&file))?;
    }
    let valid = audit.faults.is_empty();
    result.add(json!({"valid": valid}));
    result.add(json!(audit));
    format.print(&result, |_| page(result.board.as_ref(), &audit))?;
    Ok(Exit::of(valid, None))
}

pub fn run_survey(args: &Args, path: &Path, limits: &Limits) -> Result<Exit> {
    let (folder, work) = (SurveyFolder::open(path)?, limits.begin(args.engine)?);
    let audit = SurveyAudit::of(&folder, &work.control)?;
    let (valid, limit) = (audit.faults.is_empty(), work.control.check().err());
    drop(work);
    let mut result = JsonResult::new("pegsol-survey-audit");
    result.add(json!({"valid": valid}));
    result.add(json!(audit));
    args.format.print(&result, |_| survey_page(&audit))?;
    Ok(Exit::of(valid, limit.filter(|_| valid)))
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

fn page(board: Option<&BoardInfo>, audit: &Audit) -> String {
    let title = |it: &BoardInfo| {
        format!("{}: {}, {} grid\n", inert(&it.name), counted(it.holes.len(), "hole"), inert(&it.grid))
    };
    let mut page = board.map(title).unwrap_or_default();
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

fn survey_page(audit: &SurveyAudit) -> String {
    let boards = |count| counted(grouped(count), "board");
    let mut page = format!("A survey of {}\nComputed {} anew.\n", boards(audit.boards), boards(audit.recomputed));
    if audit.in_part > 0 {
        page += &paragraph(&format!("Checked {} only against what a short try finds.", boards(audit.in_part)));
    }
    if audit.unknown + audit.bad > 0 {
        page += &format!("The survey leaves {} incomplete and {} bad.\n", boards(audit.unknown), grouped(audit.bad));
    }
    page + &faults(&audit.faults)
}

/// The verdict of a recheck, and the first of its faults.
fn faults(faults: &[String]) -> String {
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
