//! What a set of holes looks like: a classic board, or at least like a board.

use std::{collections::BTreeSet, sync::LazyLock};

use super::sheet::{Place, Sheet, SheetForm};
use crate::board::{Builtin, Grid};

/// The grid and holes of each built-in board that is not a rectangle. Here and below, places are in reading order.
pub static CLASSICS: LazyLock<Vec<(Grid, Vec<Place>)>> = LazyLock::new(|| {
    let boards = Builtin::all().into_iter().filter(|builtin| !builtin.is_puzzle).map(|builtin| builtin.board);
    let classics = boards.map(|board| (board.grid(), Vec::from_iter(board.holes().map(|hole| board.cell(hole)))));
    classics.filter(|(_, places)| !is_rectangle(places)).collect()
});

/// The corners of the bounding box.
pub fn corners(places: &[Place]) -> [Place; 4] {
    let span = |axis: fn(&Place) -> i32| places.iter().map(axis).min().zip(places.iter().map(axis).max());
    let ((top, bottom), (left, right)) = span(|place| place.0).zip(span(|place| place.1)).unwrap_or_default();
    [(top, left), (top, right), (bottom, left), (bottom, right)]
}

/// The places, moved so that their bounding box starts at (0, 0).
pub fn normal(places: &[Place]) -> impl Iterator<Item = Place> + Clone {
    let [(top, left), ..] = corners(places);
    places.iter().map(move |(r, c)| (r - top, c - left))
}

pub fn is_rectangle(places: &[Place]) -> bool {
    let [(top, left), .., (bottom, right)] = corners(places);
    places.len() as i64 == i64::from(bottom - top + 1) * i64::from(right - left + 1)
}

/// The grid of the classic board that has this shape.
pub fn classic_grid(places: &[Place]) -> Option<Grid> {
    let is_same = |holes: &[Place]| holes.len() == places.len() && normal(places).eq(holes.iter().copied());
    CLASSICS.iter().find(|(_, holes)| is_same(holes)).map(|(grid, _)| *grid)
}

/// The holes of the first classic board on `grid` that is as large as the sheet and has a hole under each of `pegs`.
pub fn classic_under(sheet: &Sheet, pegs: &[Place], grid: Grid) -> Option<Vec<Place>> {
    let [(top, left), .., (bottom, right)] = corners(&sheet.places(|_| true));
    (CLASSICS.iter().filter(|classic| classic.0 == grid && corners(&classic.1)[3] == (bottom - top, right - left)))
        .map(|(_, holes)| Vec::from_iter(holes.iter().map(|(r, c)| (r + top, c + left))))
        .find(|holes| pegs.iter().all(|peg| holes.binary_search(peg).is_ok()))
}

/// The holes of a sheet that shows only its pegs: a classic board, or all but the gaps that reach a corner.
pub fn outline(sheet: &Sheet, pegs: &[Place]) -> Vec<Place> {
    let triangle = || classic_under(sheet, pegs, Grid::Triangular).filter(|holes| holes.len() <= pegs.len() + 1);
    classic_under(sheet, pegs, sheet.natural_grid()).or_else(triangle).unwrap_or_else(|| {
        let cells = sheet.places(|_| true);
        let without = |gone: &[Place]| cells.iter().copied().filter(|at| gone.binary_search(at).is_err()).collect();
        let (gaps, corners): (Vec<_>, _) = (without(pegs), corners(&cells));
        without(&flood(&gaps, Grid::Square, |place| corners.contains(&place)))
    })
}

/// Skew places for holes whose third line runs down-left, not down-right.
pub fn sheared(places: &[Place]) -> Vec<Place> {
    places.iter().map(|&(r, c)| (r, c + r)).collect()
}

/// Whether skew places look the same after a third of a turn, as a triangle, a hexagon or a star does.
pub fn is_threefold(places: &[Place]) -> bool {
    let turned = Vec::from_iter(BTreeSet::from_iter(places.iter().map(|&(r, c)| (c - r, -r))));
    places.len() >= 6 && normal(&turned).eq(normal(places))
}

/// Whether the holes would be such a shape on the triangular grid, whichever way they lean.
pub fn could_be_threefold(places: &[Place]) -> bool {
    !is_mirrored(places, false) && (is_threefold(places) || is_threefold(&sheared(places)))
}

/// Whether the shape is its own left-right mirror image.
pub fn is_mirrored(places: &[Place], is_staggered: bool) -> bool {
    let across = |&(r, c): &Place| if is_staggered { 2 * c - r } else { c };
    let span = places.iter().map(across).min().unwrap_or(0) + places.iter().map(across).max().unwrap_or(0);
    let mut rows = places.chunk_by(|a, b| a.0 == b.0);
    rows.all(|row| row.iter().zip(row.iter().rev()).all(|(a, b)| across(a) + across(b) == span))
}

/// Skew places for holes that lie on one colour of a chessboard, as when a filler staggers the rows.
pub fn unstagger(places: &[Place]) -> Option<Vec<Place>> {
    let colour = |&(r, c): &Place| (r + c).rem_euclid(2);
    let is_chequered = places.len() >= 6 && places.iter().all(|place| colour(place) == colour(&places[0]));
    is_chequered.then(|| places.iter().map(|&(r, c)| (r, (r + c).div_euclid(2))).collect())
}

/// The merit of a classic board.
pub const CLASSIC: i32 = 12;

/// How much `holes` look like a board with `outside` around it: [`CLASSIC`], or a point each for being symmetric,
/// having the outside at a corner and nowhere within, and having it at every corner. Scattered holes get none.
pub fn merit(sheet: &Sheet, holes: &[Place], outside: &[Place]) -> i32 {
    if classic_grid(holes).is_some() || unstagger(holes).is_some_and(|skew| classic_grid(&skew).is_some()) {
        return CLASSIC;
    } else if holes.is_empty() || flood(holes, Grid::Diagonal, |place| place == holes[0]).len() < holes.len() {
        return 0;
    }
    let corners @ [(top, left), .., (bottom, right)] = corners(&sheet.places(|_| true));
    let corners = corners.iter().filter(|corner| outside.binary_search(corner).is_ok()).count();
    let is_edge = |(r, c)| r == top || r == bottom || c == left || c == right;
    let is_around = flood(outside, Grid::Diagonal, is_edge).len() == outside.len();
    let points = [is_mirrored(holes, sheet.form == SheetForm::Staggered), corners > 0 && is_around, corners == 4];
    points.into_iter().map(i32::from).sum()
}

/// Those of `places` that can be reached from the seeds among them, by steps on `grid`.
fn flood(places: &[Place], grid: Grid, is_seed: impl Fn(Place) -> bool) -> Vec<Place> {
    let mut reached: BTreeSet<Place> = places.iter().copied().filter(|&place| is_seed(place)).collect();
    let mut pending = Vec::from_iter(reached.clone());
    while let Some((r, c)) = pending.pop() {
        let steps = grid.directions().iter().map(|(down, right)| (r + down, c + right));
        pending.extend(steps.filter(|next| places.binary_search(next).is_ok() && reached.insert(*next)));
    }
    reached.into_iter().collect()
}
