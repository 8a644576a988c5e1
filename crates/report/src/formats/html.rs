//! The report as one page, with its styles, scripts and pictures inside it.

use askama::Template;

use super::{
    chart::Chart,
    explorer,
    maps::{Layout, Map, Miniature, PITCH},
};
use crate::model::{
    chapter::{Chapter, report_title},
    study::Study,
    table::Table,
    tables,
    words::{TERMS, VERSION},
};

const STYLE: &str = concat!(
    include_str!("../../templates/css/board.css"),
    include_str!("../../templates/css/page.css"),
    include_str!("../../templates/css/explorer.css"),
);

const SCRIPT: &str = concat!(
    include_str!("../../templates/js/board.js"),
    include_str!("../../templates/js/player.js"),
    include_str!("../../templates/js/proof.js"),
    include_str!("../../templates/js/explorer.js"),
    include_str!("../../templates/js/tables.js"),
);

/// Boards of more columns than this are too wide to stand three abreast.
const NARROW_COLUMNS: i32 = 10;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: String,
    comparison: Option<Table>,
    sections: Vec<Section<'a>>,
    /// The element for the heading of a part of a section.
    heading: &'static str,
}

struct Section<'a> {
    text: Chapter<'a>,
    is_wide: bool,
    /// Whether some start has several vacancies, and so is not on the map of starts.
    has_other_starts: bool,
    /// Whether only some holes were analysed as finishes.
    has_few_finishes: bool,
    starts: Map,
    finishes: Map,
    miniatures: Vec<Miniature>,
    chart: Chart,
    data: String,
}

#[derive(Template)]
#[template(path = "table.html")]
struct HtmlTable<'a> {
    table: &'a Table,
}

impl Table {
    fn html(&self) -> askama::Result<String> {
        HtmlTable { table: self }.render()
    }
}

impl<'a> Section<'a> {
    fn new(study: &'a Study<'a>) -> Self {
        let text = Chapter::new(study);
        Self {
            is_wide: Layout::of(&study.board).width > NARROW_COLUMNS * PITCH,
            has_other_starts: study.starts.iter().any(|start| start.vacant.len() > 1),
            has_few_finishes: study.pairs.len() < study.starts.len() * study.board.hole_count(),
            starts: Map::of_starts(study),
            finishes: Map::of_finishes(study),
            miniatures: Miniature::all(study),
            chart: Chart::new(study, &text.levels),
            data: explorer::data(study),
            text,
        }
    }
}

pub fn render(studies: &[Study<'_>]) -> String {
    let sections: Vec<_> = studies.iter().map(Section::new).collect();
    let title = report_title(&sections.iter().map(|section| &section.text).collect::<Vec<_>>());
    let comparison = (studies.len() > 1).then(|| tables::comparison(studies));
    let heading = if comparison.is_some() { "h3" } else { "h2" };
    Page { title, comparison, sections, heading }.to_string()
}
