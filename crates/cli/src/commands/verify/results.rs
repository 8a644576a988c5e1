//! Rechecking an analysis, what `solve` wrote, or a survey.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use pegsol_analyzer::{
    Analysis, Audit, BoardInfo, ClaimCounts, Limit, Recheck, ResultError, SolveFolder, SolvedLine, VerdictKind,
    survey::{SurveyAudit, SurveyFolder},
};
use serde_json::json;

use super::Args;
use crate::{
    args::{flags::Limits, input},
    exit::Exit,
    terminal::{
        table::paragraph,
        text::{counted, grouped, inert, stopped_by},
    },
    views::{explain, json::JsonResult},
};

/// How many sentences the table lists. JSON has them all.
const LISTED: usize = 50;

pub fn run(args: &Args, path: &Path, limits: &Limits) -> Result<Exit> {
    let (mut audit, mut result) =
        (if args.deep { Audit::deep() } else { Audit::default() }, JsonResult::new("pegsol-audit"));
    let solved = if input::is_folder(path) { SolveFolder::inspect(path)? } else { None };
    solved.iter().for_each(|folder| folder.audit(&mut audit));
    let file = if input::is_folder(path) { path.join("analysis.json") } else { path.to_owned() };
    if solved.is_none() || file.exists() {
        result.board = add_file(&input::read_results(&file)?, &mut audit).with_context(|| input::label(&file))?;
    }
    let recheck = args.deep.then(|| limits.begin(args.engine).map(|work| audit.recheck(&work.control))).transpose()?;
    let valid = audit.faults.is_empty();
    let limit = recheck.as_ref().and_then(|it| it.limit).filter(|_| valid);
    result.add(json!({"valid": limit.is_none().then_some(valid)}));
    result.add(json!(audit));
    result.add(json!(recheck));
    args.format.print(&result, |_| page(result.board.as_ref(), &audit, recheck.as_ref()))?;
    Ok(Exit::of(valid, limit))
}

pub fn run_survey(args: &Args, path: &Path, limits: &Limits) -> Result<Exit> {
    ensure!(!args.deep, "a survey's rows hold no claims to recheck; leave out --deep, or use it on a board's analysis");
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

fn page(board: Option<&BoardInfo>, audit: &Audit, recheck: Option<&Recheck>) -> String {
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
    page.extend(recheck.map(|it| paragraph(&format!("The checker redid {}.", claims(it.rechecked)))));
    if audit.exhaustions > 0 && recheck.is_none() {
        page +=
            &paragraph(&format!("Did not check {} by exhaustion; --deep does.", counted(audit.exhaustions, "proof")));
    }
    if audit.figures > 0 {
        let rest =
            if recheck.is_none() { "; --deep checks lower bounds, solutions and reachable positions" } else { "" };
        page += &paragraph(&format!("Checked {} only against each other{rest}.", counted(audit.figures, "figure")));
    }
    if audit.unknown > 0 {
        page += &format!("It has no verdict to check for {}.\n", counted(audit.unknown, "pair"));
    }
    if let Some(Recheck { unchecked, not_reached, limit: Some(limit), .. }) = recheck {
        page += &(paragraph(&format!("Not reached: {}.", claims(*unchecked))) + &listed(not_reached));
        if audit.faults.is_empty() {
            let why = if *limit == Limit::Memory { "the rest needs more memory" } else { stopped_by(*limit) };
            return page
                + &explain::verdict(VerdictKind::Unknown, "Incomplete", &format!(": no fault was found, but {why}."));
        }
    }
    page + &faults(&audit.faults)
}

fn claims(counts: ClaimCounts) -> String {
    let [exhaustions, bounds] =
        [(counts.exhaustions, "proof"), (counts.bounds, "lower bound")].map(|it| counted(it.0, it.1));
    format!("{exhaustions} by exhaustion, {bounds} and {}", counted(counts.counts, "count"))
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
        return explain::verdict(VerdictKind::Solvable, "Valid", ": no fault was found in what was checked.");
    }
    explain::verdict(VerdictKind::Impossible, "Invalid", &format!(": {}.", counted(faults.len(), "fault")))
        + &listed(faults)
}

fn listed(sentences: &[String]) -> String {
    let lines = sentences.iter().take(LISTED).map(|sentence| format!("  {}\n", inert(sentence)));
    let more = sentences
        .len()
        .checked_sub(LISTED + 1)
        .map(|more| format!("  and {} more, which --format json lists\n", more + 1));
    lines.chain(more).collect()
}
