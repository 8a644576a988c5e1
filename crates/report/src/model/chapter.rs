//! What the HTML and Markdown reports both say about one analysis.

use pegsol_analyzer::Measure;

use super::{
    by_pegs::{self, Breakdown},
    checked::CheckedAnalysis,
    evidence::{self, Certificate},
    findings, names,
    reproduce::{self, Reproduction},
    table::TextTable,
    tables,
    usual_game::UsualGame,
};

pub struct Chapter {
    pub name: String,
    pub title: String,
    pub description: String,
    pub headline: String,
    pub inconsistency: Option<String>,
    pub unknowns: Option<String>,
    pub usual_game: UsualGame,
    pub findings: Vec<String>,
    pub starts: TextTable,
    pub pairs: TextTable,
    pub holes: TextTable,
    pub levels: Vec<Breakdown>,
    pub why_no_levels: &'static str,
    /// `None` if games were not asked for, and empty if the run stopped before it had counted any.
    pub endings: Option<Vec<Breakdown>>,
    pub evidence: Vec<Certificate>,
    pub provenance: String,
    pub commands: String,
}

impl Chapter {
    pub fn of(checked: &CheckedAnalysis<'_>) -> Self {
        Self {
            name: checked.name(),
            title: names::title(checked),
            description: names::description(checked),
            headline: findings::headline(checked).join(" "),
            inconsistency: checked.inconsistency(),
            unknowns: findings::unknowns(checked),
            usual_game: UsualGame::of(checked),
            findings: findings::of(checked),
            starts: tables::starts(checked),
            pairs: tables::pairs(checked),
            holes: tables::finishing_holes(checked),
            levels: by_pegs::levels(checked),
            why_no_levels: by_pegs::why_no_levels(checked),
            endings: checked.measures().has(Measure::Games).then(|| by_pegs::endings(checked)),
            evidence: evidence::all(checked),
            provenance: reproduce::provenance(checked),
            commands: Reproduction::of(checked).commands(),
        }
    }
}
