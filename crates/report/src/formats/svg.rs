//! A picture that stands alone: the board's starts, and where each distinct one can finish.

use askama::Template;

use super::maps::{Geometry, Map, Miniature};
use crate::{
    error::Error,
    model::{
        checked::CheckedAnalysis,
        fields, findings, names,
        reproduce::{self, Reproduction},
    },
};

const STYLE: &str = include_str!("../../templates/css/board.css");

/// The widths of the map and of the grid of miniatures beside it, and where both begin.
const MAP_WIDTH: i32 = 344;
const GRID_WIDTH: i32 = 528;
const GRID_LEFT: i32 = 392;
const TOP: i32 = 120;
/// The room under a miniature, for its name.
const CAPTION: i32 = 30;
/// The room for the key under the pictures, and for each line of text under that.
const KEY: i32 = 48;
const LINE: i32 = 20;

#[derive(Template)]
#[template(path = "report.svg")]
struct Overview {
    title: String,
    headline: Vec<String>,
    description: String,
    is_partial: bool,
    map: Map,
    map_height: i32,
    /// Each with its top left corner.
    miniatures: Vec<(i32, i32, Miniature)>,
    cell_width: i32,
    cell_height: i32,
    miniature_key: String,
    /// The extreme of each measure, with where its line begins.
    extremes: Vec<(i32, i32, String)>,
    height: i32,
    /// Where the pictures end.
    bottom: i32,
}

pub fn render(analyses: &[CheckedAnalysis<'_>]) -> Result<String, Error> {
    let [checked] = analyses else { return Err(Error::OneAnalysisOnly(analyses.len())) };
    let geometry = Geometry::of(&checked.board);
    let height_at = |width: i32| (width * geometry.height / geometry.width).min(2 * width);
    let miniatures = Miniature::all(checked);
    let miniature_key = Miniature::key(&miniatures);
    let columns = (miniatures.len() as f64).sqrt().ceil().max(4.0) as i32;
    let (cell_width, map_height) = (GRID_WIDTH / columns, height_at(MAP_WIDTH));
    let cell_height = height_at(cell_width - 12);
    let place = |(miniature, index): (Miniature, i32)| {
        (GRID_LEFT + index % columns * cell_width, TOP + 8 + index / columns * (cell_height + CAPTION + 12), miniature)
    };
    let miniatures: Vec<_> = miniatures.into_iter().zip(0..).map(place).collect();
    let bottom = miniatures.iter().map(|(_, y, _)| y + cell_height + CAPTION).fold(TOP + map_height, i32::max);
    let in_two_columns = |(text, index): (String, i32)| {
        (if index % 2 == 0 { 24 } else { GRID_LEFT }, bottom + KEY + LINE / 2 + index / 2 * LINE, text)
    };
    let extremes: Vec<_> = extremes(checked).into_iter().zip(0..).map(in_two_columns).collect();
    let overview = Overview {
        title: format!("Peg solitaire: {}", names::title(checked)),
        headline: findings::headline(checked),
        description: format!("{} {}", reproduce::provenance(checked), Reproduction::of(checked).commands()),
        is_partial: findings::unknowns(checked).is_some(),
        map: Map::of_starts(checked),
        height: extremes.last().map_or(bottom + KEY, |(_, y, _)| y + LINE),
        extremes,
        bottom,
        miniature_key,
        map_height,
        miniatures,
        cell_width,
        cell_height,
    };
    Ok(overview.to_string())
}

/// Such as `Fewest moves: 13 to 15`, for each field that was measured.
fn extremes(checked: &CheckedAnalysis<'_>) -> Vec<String> {
    let fields = fields::scalars(std::slice::from_ref(checked));
    let extremes = fields.map(|field| (fields::extreme_title(field), fields::board_extreme(checked, field)));
    extremes.filter(|(_, extreme)| extreme.is_number()).map(|(title, extreme)| format!("{title}: {extreme}")).collect()
}
