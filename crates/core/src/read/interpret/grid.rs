//! Settles the grid, and where rows of different lengths belong.

use super::legend::{Align, Legend};
use super::shape::{self, CLASSICS};
use super::sheet::{Place, Sheet, SheetForm, SheetRow, commonest};
use super::symbol::{Role, Symbol};
use crate::board::{Board, Grid};
use crate::read::error::{Cause, ReadError, Result};
use crate::{game::Position, read::notice::Notice};

/// The fewest holes of a triangle that people play on. A smaller staircase is not asked about.
const SMALLEST_TRIANGLE: usize = 10;
const CENTRED: &str = "the rows were centred";

/// One way to lay a sheet's holes on a grid.
#[derive(Clone, Debug)]
pub struct Placement {
    pub grid: Grid,
    /// In reading order.
    pub holes: Vec<Place>,
    /// What each hole's symbol stands for.
    roles: Vec<Role>,
    /// What the legend must say to select this layout, where the grid does not.
    pub align: Option<Align>,
    pub notice: Option<Notice>,
}

impl Placement {
    /// Whether it has this board's grid and holes.
    pub fn is_of(&self, board: &Board) -> bool {
        (board.grid(), board.hole_count()) == (self.grid, self.holes.len())
            && board.holes().map(|hole| board.cell(hole)).eq(shape::normal(&self.holes))
    }

    /// Its pegs and the holes that are marked as the goal, on a board with its holes.
    pub fn pegs_and_goal(&self, board: &Board) -> [Position; 2] {
        let having = |two: [Role; 2]| board.holes().filter(|hole| two.contains(&self.roles[hole.index()])).collect();
        [[Role::Peg, Role::GoalPeg], [Role::Goal, Role::GoalPeg]].map(having)
    }

    /// The same cells in other places, which `how` tells the user.
    fn moved(&self, grid: Grid, holes: Vec<Place>, how: &'static str) -> Self {
        Self { grid, holes, notice: Some(Notice::Assumed(how)), ..self.clone() }
    }
}

/// Every plausible layout, the likeliest first. There is at least one.
pub fn settle(sheet: &Sheet, legend: &Legend, grid: Option<Grid>) -> Result<Vec<Placement>> {
    let role = |symbol| legend.role(symbol).unwrap_or(Role::None);
    let mut cells: Vec<_> = sheet.cells.iter().map(|cell| (cell.place, role(cell.symbol))).collect();
    let mut notice = sheet.is_folded.then_some(Notice::Assumed("the flat list of cells was cut into a square"));
    let may_be_square = sheet.form == SheetForm::Table && sheet.rows.len() == 1 && matches!(cells.len(), 9 | 16 | 25);
    notice = notice.or(may_be_square.then_some(Notice::Assumed("the flat list of cells was taken as one row")));
    if let Some(both) = legend.two_faced() {
        let pegs = sheet.places(|symbol| symbol != both && role(symbol) != Role::None);
        let role_at = |hole| cells.binary_search_by_key(&hole, |cell| cell.0).map_or(Role::Empty, |at| cells[at].1);
        cells = shape::outline(sheet, &pegs).into_iter().map(|hole| (hole, role_at(hole))).collect();
        notice = Some(Notice::Assumed("the board's outline was told from its pegs"));
    }
    let (holes, roles) = cells.into_iter().filter(|cell| cell.1 != Role::None).unzip();
    let drawn = Placement { grid: grid.unwrap_or(sheet.natural_grid()), holes, roles, align: None, notice };
    let is_filler = |&it: &Symbol| role(it) == Role::None && (it != Symbol::BLANK || sheet.form == SheetForm::Table);
    let has_filler = legend.two_faced().is_some() || sheet.symbols.iter().any(is_filler);
    let case = Case { sheet, grid, align: legend.align, has_filler };
    match case.flat_triangle(&drawn).or_else(|| case.leaning(&drawn)) {
        _ if matches!(sheet.form, SheetForm::Exact(_)) || drawn.holes.is_empty() => Ok(vec![drawn]),
        Some(layouts) => Ok(layouts),
        None if has_filler => case.filled(drawn),
        None => case.ragged(drawn),
    }
}

struct Case<'a> {
    sheet: &'a Sheet,
    grid: Option<Grid>,
    align: Option<Align>,
    /// Whether it has a symbol for no hole.
    has_filler: bool,
}

impl Case<'_> {
    fn check_straight(&self) -> Result<()> {
        self.sheet.crooked.map_or(Ok(()), |line| Err(Cause::Crooked.at(line)))
    }

    /// The error for the first row that is not as long as most.
    fn uneven(&self) -> Option<ReadError> {
        let rows = || self.sheet.rows.iter().filter(|row| row.width > 0);
        let is_even = |width: fn(&SheetRow) -> usize| rows().map(width).min() == rows().map(width).max();
        let is_even = is_even(|row| row.width) || is_even(|row| row.padded_width);
        let expected = (!is_even).then(|| commonest(rows().map(|row| row.width)))??;
        rows().find(|row| row.width != expected).map(|row| Cause::Uneven { found: row.width, expected }.at(row.line))
    }

    /// The layouts of one flat list that has as many cells as a triangle.
    fn flat_triangle(&self, drawn: &Placement) -> Option<Vec<Placement>> {
        let Sheet { ref rows, ref cells, is_folded, is_native, is_labelled, .. } = *self.sheet;
        let is_list = rows.len() == 1 || is_folded || rows.len() == cells.len() && !is_native;
        let is_flat = is_list && drawn.holes.len() == cells.len() && self.align.is_none() && !is_labelled;
        let side = is_flat.then(|| (2 * cells.len()).isqrt() as i32)?;
        let holes: Vec<Place> = (0..side).flat_map(|r| (0..=r).map(move |c| (r, c))).collect();
        let triangle = drawn.moved(Grid::Triangular, holes, "the flat list of cells was cut into a triangle's rows");
        match self.grid {
            _ if triangle.holes.len() != cells.len() || side < 3 => None,
            None if is_folded || cells.len() < SMALLEST_TRIANGLE => None,
            None if is_native => Some(vec![Placement { notice: Some(Notice::MaybeTriangle), ..drawn.clone() }]),
            None => Some(vec![triangle, drawn.clone()]),
            Some(grid) => (grid == Grid::Triangular).then(|| vec![triangle]),
        }
    }

    /// The layouts of a picture that is lopsided on the triangular grid as it stands, but would be symmetric if its
    /// third line ran down-left, or if its rows were centred.
    fn leaning(&self, drawn: &Placement) -> Option<Vec<Placement>> {
        let is_skew = self.grid == Some(Grid::Triangular) && self.sheet.form != SheetForm::Staggered;
        let is_open = is_skew && self.sheet.crooked.is_none() && self.align != Some(Align::Drawn);
        let holes = Some(&drawn.holes).filter(|holes| is_open && !shape::is_mirrored(holes, true))?;
        let is_exact = self.sheet.is_native && self.has_filler;
        let sheared = Some(shape::sheared(holes)).filter(|holes| shape::is_mirrored(holes, true));
        let centred = || centre(holes).filter(|centred| centred.1 == Grid::Triangular && !is_exact);
        let upright = drawn.moved(drawn.grid, sheared.or_else(|| Some(centred()?.0))?, CENTRED);
        Some(match shape::is_threefold(&upright.holes) || self.align.is_some() {
            true => vec![upright],
            false if is_exact => vec![drawn.moved(drawn.grid, holes.clone(), "the third line was taken as down-right")],
            false => either(upright, drawn.clone()),
        })
    }

    /// A sheet with a symbol for no hole says where its holes are, if no cell was lost.
    fn filled(&self, drawn: Placement) -> Result<Vec<Placement>> {
        let Sheet { is_native, form, .. } = *self.sheet;
        self.check_straight()?;
        // Other styles may leave out the filler at the end of a row.
        let may_be_uneven = || !is_native && (self.align.is_some() || shape::is_mirrored(&drawn.holes, false));
        self.uneven().filter(|_| form != SheetForm::Staggered && !may_be_uneven()).map_or(Ok(()), Err)?;
        let is_large = drawn.holes.len() >= SMALLEST_TRIANGLE;
        Ok(match (self.grid, shape::unstagger(&drawn.holes).filter(|_| !is_native)) {
            _ if form == SheetForm::Staggered => vec![drawn],
            (None | Some(Grid::Triangular), Some(holes)) => vec![Placement { grid: Grid::Triangular, holes, ..drawn }],
            (None, None) if !is_native && is_large && shape::could_be_threefold(&drawn.holes) => {
                let upright = Some(drawn.holes.clone()).filter(|holes| shape::is_threefold(holes));
                vec![drawn.moved(Grid::Triangular, upright.unwrap_or(shape::sheared(&drawn.holes)), CENTRED), drawn]
            }
            _ => vec![self.with_triangle_hint(drawn)],
        })
    }

    fn with_triangle_hint(&self, drawn: Placement) -> Placement {
        let is_triangle = self.grid.is_none() && drawn.grid == Grid::Square && shape::could_be_threefold(&drawn.holes);
        if is_triangle { Placement { notice: Some(Notice::MaybeTriangle), ..drawn } } else { drawn }
    }

    /// A sheet without such a symbol relies on its indentation, which is easily lost.
    fn ragged(&self, drawn: Placement) -> Result<Vec<Placement>> {
        let Sheet { is_native, form, crooked, .. } = *self.sheet;
        let is_solid = drawn.holes.len() == self.sheet.cells.len() && self.sheet.rows.iter().all(|row| row.width > 0);
        let centred = (centre(&drawn.holes).filter(|_| is_solid))
            .map(|(holes, natural)| (drawn.moved(self.grid.unwrap_or(natural), holes, CENTRED), natural));
        if self.align == Some(Align::Centre) {
            return Ok(vec![centred.ok_or(Cause::NoCentre)?.0]);
        }
        let is_trusted = self.align.is_some() || self.sheet.is_labelled || shape::is_rectangle(&drawn.holes);
        let is_flush = crooked.is_none()
            && form != SheetForm::Staggered
            && drawn.holes.chunk_by(|a, b| a.0 == b.0).all(|row| row[0].1 == drawn.holes[0].1);
        if !is_trusted && !is_native && is_solid {
            self.check_lengths(&drawn, is_flush, centred.is_some())?;
        }
        if let Some((centred, natural)) = centred.filter(|_| !is_trusted) {
            let has_same_holes = crooked.is_none() && shape::normal(&centred.holes).eq(shape::normal(&drawn.holes));
            let is_regular = natural == Grid::Triangular && shape::is_threefold(&centred.holes);
            let is_classic = shape::classic_grid(&centred.holes) == Some(natural)
                || is_regular && centred.holes.len() >= SMALLEST_TRIANGLE;
            // Rows of a triangle or hexagon that are not staggered may be meant as they stand.
            let is_skew = natural == Grid::Triangular && form != SheetForm::Staggered && crooked.is_none();
            let stands = has_same_holes && centred.grid == drawn.grid
                || is_skew && (self.grid.is_some() || is_native && form == SheetForm::Picture);
            if !stands && is_classic && is_flush && !is_native {
                return Ok(vec![centred]);
            } else if !stands && crooked.is_none() && (is_classic || is_flush && !is_native) {
                return Ok(if has_same_holes { vec![centred, drawn] } else { either(centred, drawn) });
            }
        }
        self.check_straight()?;
        Ok(vec![self.with_triangle_hint(drawn)])
    }

    /// Refuses a row that has lost or gained a cell, going by the classic boards and by the other rows.
    fn check_lengths(&self, drawn: &Placement, is_flush: bool, can_centre: bool) -> Result<()> {
        let (lengths, rows) = (row_lengths(&drawn.holes), &self.sheet.rows);
        let near = CLASSICS.iter().filter(|(_, holes)| holes.len().abs_diff(drawn.holes.len()) == 1);
        let may_be_even = is_flush && lengths.len() > 2 && !(can_centre && lengths[1] > lengths[0]);
        let even = commonest(lengths.iter().copied()).filter(|_| may_be_even).map(|length| vec![length; rows.len()]);
        for expected in near.map(|(_, holes)| row_lengths(holes)).chain(even) {
            let odd: Vec<_> = (0..lengths.len()).filter(|&row| expected.get(row) != Some(&lengths[row])).collect();
            if let (&[row], true) = (&odd[..], expected.len() == lengths.len()) {
                return Err(Cause::Uneven { found: lengths[row], expected: expected[row] }.at(rows[row].line));
            }
        }
        self.uneven().filter(|_| self.sheet.form == SheetForm::Table && !can_centre).map_or(Ok(()), Err)
    }
}

/// Both layouts, each with the `align` that selects it.
fn either(centred: Placement, drawn: Placement) -> Vec<Placement> {
    vec![Placement { align: Some(Align::Centre), ..centred }, Placement { align: Some(Align::Drawn), ..drawn }]
}

/// The holes with every row centred, and the grid that this implies. `None` if there are gaps in or between the rows,
/// or their lengths fit no grid.
fn centre(holes: &[Place]) -> Option<(Vec<Place>, Grid)> {
    let lengths = row_lengths(holes);
    let is_solid = holes.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1 || pair[1] == (pair[0].0, pair[0].1 + 1));
    let differ_by = |parity| is_solid && lengths.windows(2).all(|pair| (pair[0] + pair[1]) % 2 == parity);
    let (grid, slant) = [(Grid::Square, 0), (Grid::Triangular, 1)].into_iter().find(|grid| differ_by(grid.1))?;
    let row = |(&length, r): (&usize, i32)| {
        let first = (r * slant as i32 + lengths[0] as i32 - length as i32) / 2;
        (first..first + length as i32).map(move |c| (r, c))
    };
    Some((lengths.iter().zip(0..).flat_map(row).collect(), grid))
}

fn row_lengths(places: &[Place]) -> Vec<usize> {
    places.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).collect()
}
