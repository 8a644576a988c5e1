//! The report as GitHub-flavoured Markdown.

use askama::Template;
use pegsol_analyzer::Measure;
use pegsol_core::Board;

use crate::model::{
    by_pegs,
    checked::CheckedAnalysis,
    evidence, findings, names,
    reproduce::{self, Reproduction},
    survey::SurveyText,
    table::TextTable,
    tables::{self, Comparison},
    terms::terms,
    usual_game::UsualGame,
};

#[derive(Template)]
#[template(path = "report.md")]
struct Document<'a> {
    analyses: &'a [CheckedAnalysis<'a>],
    title: String,
    comparison: Option<Comparison>,
    /// What starts the heading of a part of a chapter.
    heading: &'static str,
    terms: Vec<(String, &'static str)>,
}

pub fn render(analyses: &[CheckedAnalysis<'_>]) -> String {
    let document = Document {
        analyses,
        title: names::report_title(analyses),
        comparison: Comparison::of(analyses),
        heading: if analyses.len() > 1 { "###" } else { "##" },
        terms: terms(analyses),
    };
    document.to_string()
}

pub fn render_survey(text: &SurveyText) -> String {
    let list = |items: Vec<String>| items.join("\n");
    let mut parts = vec![format!("# {}", text.title), escaped(&text.description)];
    parts.extend(text.notices.iter().map(|notice| format!("> {notice}")));
    parts.push(list(text.totals.iter().map(|(kind, count)| format!("- {kind}: {count}")).collect()));
    parts.push(text.boards.markdown());
    parts.extend(text.bad_boards.iter().map(TextTable::markdown));
    parts.push(list(text.terms.iter().map(|(term, meaning)| format!("- **{term}:** {meaning}")).collect()));
    parts.join("\n\n") + "\n"
}

/// The names of the holes, each where it lies on the board. Off a lattice, each has a line with its neighbours.
fn hole_names(board: &Board) -> String {
    if !board.grid().is_lattice() {
        let line = |hole| format!("{}: {}", board.hole_name(hole), board.hole_names(board.neighbours(hole)).join(" "));
        return Vec::from_iter(board.holes().map(line)).join("\n");
    }
    pegsol_core::draw(board, |hole| board.hole_name(hole)).trim_end().to_owned()
}

/// Text that Markdown shows as it is, anywhere but at the start of a line.
fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        // Within a word, `:` and `.` could make a link or an emoji.
        let joins =
            matches!(c, ':' | '.') && text[at + 1..].starts_with(|next: char| next != ' ' && !next.is_ascii_digit());
        if joins || "\\`*_[]<>|#&~$@{}^".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// Text as code within a line.
fn code(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{padding}{text}{padding}{fence}")
}

impl TextTable {
    fn markdown(&self) -> String {
        if self.rows.is_empty() {
            return escaped(&self.caption);
        }
        let line = |cells: Vec<String>| format!("\n| {} |", cells.join(" | "));
        let titles = self.columns.iter().map(|column| column.title.clone()).collect();
        let rules = self.columns.iter().map(|column| if column.numeric { "--:" } else { "---" }.to_owned()).collect();
        let rows = self.rows.iter().map(|row| row.iter().map(|cell| escaped(&cell.text())).collect());
        format!("{}\n{}", escaped(&self.caption), [titles, rules].into_iter().chain(rows).map(line).collect::<String>())
    }
}
