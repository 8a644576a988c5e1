//! The report as one page, with its styles, scripts and pictures inside it.

mod chart;
mod explorer;
pub mod survey;
mod table;

use askama::Template;
use pegsol_analyzer::Measure;
use pegsol_core::Board;

use self::{chart::Chart, table::HtmlTable};
use super::maps::{Geometry, Map, Miniature, PITCH};
use crate::{
    figure::Figure,
    model::{
        by_pegs,
        checked::CheckedAnalysis,
        evidence, findings, names,
        reproduce::{self, Reproduction},
        tables::{self, Comparison},
        terms::terms,
        usual_game::UsualGame,
        words::VERSION,
    },
};

const STYLE: &str = concat!(
    include_str!("../../../templates/css/board.css"),
    include_str!("../../../templates/css/page.css"),
    include_str!("../../../templates/css/tables.css"),
    include_str!("../../../templates/css/explorer.css"),
    include_str!("../../../templates/css/survey.css"),
);

const SCRIPT: &str = concat!(
    include_str!("../../../templates/js/board.js"),
    include_str!("../../../templates/js/player.js"),
    include_str!("../../../templates/js/proof.js"),
    include_str!("../../../templates/js/tables.js"),
    include_str!("../../../templates/js/chart.js"),
    include_str!("../../../templates/js/outcome.js"),
    include_str!("../../../templates/js/explorer.js"),
    include_str!("../../../templates/js/page.js"),
);

/// Boards of more columns than this are too wide to stand three abreast.
const NARROW_COLUMNS: i32 = 10;
/// An analysis takes a few thousand elements. With more analyses than this, each is built only when it is opened.
const MOST_OPEN_ANALYSES: usize = 3;

#[derive(Template)]
#[template(path = "report.html")]
struct ReportPage<'a> {
    analyses: &'a [CheckedAnalysis<'a>],
    title: String,
    comparison: Option<Comparison>,
    /// The element for the heading of a part of an article.
    heading: &'static str,
    terms: Vec<(String, &'static str)>,
}

pub fn render(analyses: &[CheckedAnalysis<'_>]) -> String {
    let page = ReportPage {
        analyses,
        title: names::report_title(analyses),
        comparison: Comparison::of(analyses),
        heading: if analyses.len() > 1 { "h3" } else { "h2" },
        terms: terms(analyses),
    };
    page.to_string()
}

/// The start of the usual game, and a win if there is one.
fn picture(board: &Board, game: &UsualGame) -> String {
    let start = Figure::position(board, board.complement(game.vacant)).caption("The start");
    match game.finish {
        Some(hole) => start.followed_by(hole.into()).caption("A win").to_svg(),
        None => start.to_svg(),
    }
}
