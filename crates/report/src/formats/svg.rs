//! A picture that stands alone: the board's starts, and where each distinct one can finish.

use askama::Template;

use super::maps::{Layout, Map, Miniature};
use crate::{
    error::Error,
    model::{
        chapter, findings,
        reproduce::{self, Recipe},
        study::Study,
    },
};

const STYLE: &str = include_str!("../../templates/css/board.css");

/// The widths of the map and of the grid of miniatures beside it, and where both begin.
const MAP_WIDTH: i32 = 344;
const GRID_WIDTH: i32 = 528;
const GRID_LEFT: i32 = 392;
const TOP: i32 = 104;
/// The room under a miniature, for its name.
const CAPTION: i32 = 30;

#[derive(Template)]
#[template(path = "report.svg")]
struct Poster {
    title: String,
    headline: String,
    description: String,
    is_partial: bool,
    map: Map,
    map_height: i32,
    /// Each with its top left corner.
    miniatures: Vec<(i32, i32, Miniature)>,
    cell_width: i32,
    cell_height: i32,
    /// Where the pictures end.
    bottom: i32,
}

pub fn render(studies: &[Study<'_>]) -> Result<String, Error> {
    let [study] = studies else { return Err(Error::OneAnalysisOnly(studies.len())) };
    let layout = Layout::of(&study.board);
    let height_at = |width: i32| (width * layout.height / layout.width).min(2 * width);
    let miniatures = Miniature::all(study);
    let columns = (miniatures.len() as f64).sqrt().ceil().max(4.0) as i32;
    let (cell_width, map_height) = (GRID_WIDTH / columns, height_at(MAP_WIDTH));
    let cell_height = height_at(cell_width - 12);
    let place = |(miniature, index): (Miniature, i32)| {
        (GRID_LEFT + index % columns * cell_width, TOP + 8 + index / columns * (cell_height + CAPTION + 12), miniature)
    };
    let miniatures: Vec<_> = miniatures.into_iter().zip(0..).map(place).collect();
    let poster = Poster {
        title: format!("Peg solitaire: {}", chapter::title(study)),
        headline: findings::headline(study),
        description: format!("{} {}", reproduce::provenance(study), Recipe::of(study).commands()),
        is_partial: findings::gaps(study).is_some(),
        map: Map::of_starts(study),
        bottom: miniatures.iter().map(|(_, y, _)| y + cell_height + CAPTION).fold(TOP + map_height, i32::max),
        map_height,
        miniatures,
        cell_width,
        cell_height,
    };
    Ok(poster.to_string())
}
