//! Rechecking a survey.

use std::path::Path;

use anyhow::Result;
use pegsol_analyzer::survey::{SurveyAudit, SurveyFolder};
use serde::Serialize;

use super::{Args, results::faults};
use crate::{
    args::flags::Limits,
    exit::Exit,
    terminal::{
        table::paragraph,
        text::{counted, grouped},
    },
};

#[derive(Serialize)]
struct CheckedSurvey {
    format: &'static str,
    version: u32,
    valid: bool,
    #[serde(flatten)]
    audit: SurveyAudit,
}

pub fn run(args: &Args, path: &Path, limits: &Limits) -> Result<Exit> {
    let (folder, work) = (SurveyFolder::open(path)?, limits.begin(args.engine)?);
    let audit = SurveyAudit::of(&folder, &work.control)?;
    let (valid, limit) = (audit.faults.is_empty(), work.control.check().err());
    drop(work);
    args.format.print(&CheckedSurvey { format: "pegsol-survey-audit", version: 1, valid, audit }, page)?;
    Ok(Exit::of(valid, limit.filter(|_| valid)))
}

fn page(CheckedSurvey { audit, .. }: &CheckedSurvey) -> String {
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
