//! Turns sheets into positions, with one legend for a whole pack. It never chooses among several plausible readings.

use std::{cmp::Reverse, fmt, sync::Arc};

use super::grid::{self, Placement};
use super::legend::{Align, Legend};
use super::sheet::{Sheet, SheetForm};
use super::{roles::Samples, shape, symbol::Symbol};
use crate::board::{Board, Grid, draw};
use crate::read::error::{Cause, ReadError, Result};
use crate::{game::Position, read::notice::Notice};

/// How many sets of symbols are surveyed, and how many levels of each are kept as evidence.
const MAX_STYLES: usize = 32;
const MAX_SAMPLES: usize = 32;
/// How many boards are kept for levels of the same shape.
const MAX_BOARDS: usize = 16;

/// What the user has said about how to read a position.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// What the symbols mean, as far as the user has said.
    pub legend: Option<Legend>,
    /// The grid, if the user has named one. With [`Grid::Graph`], text is an edge list, an adjacency list or a matrix.
    pub grid: Option<Grid>,
    /// Only the holes matter, so readings that differ in their pegs alone are not asked about.
    pub shape_only: bool,
}

/// A position that was read. It displays as one line that says how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// The board, under the input's name.
    pub board: Board,
    /// The holes that have pegs. There may be none.
    pub pegs: Position,
    /// Whether the input says where the pegs are. If not, as in a plain graph, every hole has one.
    pub has_start: bool,
    /// What was ignored, skipped or assumed.
    pub notices: Vec<Notice>,
    /// The holes whose symbols make them part of the goal.
    pub(crate) marked: Position,
    pub(crate) legend: Arc<Legend>,
    form: SheetForm,
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.board.grid().is_lattice() {
            return write!(f, "{}", self.form);
        }
        write!(f, "{} on the {} grid", self.form, self.board.grid())?;
        if matches!(self.form, SheetForm::Exact(_)) { Ok(()) } else { write!(f, ", with {}", self.legend.in_words()) }
    }
}

/// The levels of a pack that use one set of symbols: how many there are, and the first few.
type SymbolSet = (usize, Vec<Sheet>);

#[derive(Default)]
pub struct Interpreter {
    name: String,
    pub options: Options,
    /// The file's own legend.
    declared: Option<Legend>,
    styles: Vec<SymbolSet>,
    /// The plausible legends of each set of symbols that others are part of.
    families: Vec<(Vec<Symbol>, Vec<Arc<Legend>>)>,
    boards: Vec<Board>,
}

impl Interpreter {
    pub fn new(text: &str, name: &str, options: &Options) -> Self {
        Self { name: name.to_owned(), options: options.clone(), declared: Legend::declared(text), ..Self::default() }
    }

    /// Keeps a sheet as evidence for the pack's legend.
    pub fn survey(&mut self, sheet: Sheet) {
        if let Some((levels, samples)) = self.styles.iter_mut().find(|style| style.1[0].symbols == sheet.symbols) {
            *levels += 1;
            samples.extend((samples.len() < MAX_SAMPLES).then_some(sheet));
        } else if self.styles.len() < MAX_STYLES && !matches!(sheet.form, SheetForm::Exact(_)) {
            self.styles.push((1, vec![sheet]));
        }
    }

    fn settle<'a>(&self, sheets: impl IntoIterator<Item = &'a Sheet>) -> Result<Vec<Arc<Legend>>> {
        let (sheets, given) = (Vec::from_iter(sheets), self.options.legend.clone().unwrap_or_default());
        let evidence = Samples::new(&sheets, self.options.shape_only);
        Ok(evidence.settle(given, self.declared.as_ref())?.into_iter().map(Arc::new).collect())
    }

    /// Settles each set of symbols together with the levels that use only some of them: a full board has no empty
    /// hole, and a rectangle needs no filler. A pack whose legend is in doubt is asked about once, here.
    pub fn learn(&mut self) -> Result<()> {
        let mut styles = std::mem::take(&mut self.styles);
        styles.sort_by_key(|(levels, samples)| Reverse((samples[0].symbols.len(), *levels)));
        for (levels, samples) in &styles {
            let members = || styles.iter().filter(|(_, member)| is_subset(&member[0].symbols, &samples[0].symbols));
            let Ok(legends) = self.settle(members().flat_map(|(_, member)| member)) else { continue };
            // A few levels in doubt, which may be damaged, must not cast doubt on many that are clear.
            let is_clear = |member: &[Sheet]| self.settle(member).is_ok_and(|legends| legends.len() == 1);
            if legends.len() == 1 || !members().any(|(more, member)| more > levels && is_clear(member)) {
                self.families.push((samples[0].symbols.clone(), legends));
            }
        }
        let in_doubt = |style: &&SymbolSet| self.legends_of(&style.1[0]).is_some_and(|legends| legends.len() > 1);
        let (doubtful, clear): (Vec<_>, Vec<_>) = styles.iter().partition(in_doubt);
        let levels = |styles: &[&SymbolSet]| styles.iter().map(|style| style.0).sum::<usize>();
        let first = (levels(&doubtful) > levels(&clear)).then(|| self.read(&doubtful[0].1[0], Ok(None), None));
        first.and_then(Result::err).filter(|error| error.is_ambiguous() && levels(&doubtful) > 1).map_or(Ok(()), Err)
    }

    fn legends_of(&self, sheet: &Sheet) -> Option<&[Arc<Legend>]> {
        self.families.iter().find(|(family, _)| is_subset(&sheet.symbols, family)).map(|(_, legends)| &legends[..])
    }

    pub fn follows_declared_legend(&self, reading: &Reading) -> bool {
        self.declared.as_ref().is_some_and(|declared| declared.agrees_with(&reading.legend))
    }

    /// Whether the blank lines that cut a sheet into pieces lie between all its rows, or across a classic board. If
    /// so, the pieces are forgotten.
    pub fn joins(&mut self, sheet: &Result<Sheet>, pieces: usize) -> bool {
        let Ok(sheet) = sheet else { return false };
        let is_spaced = matches!(sheet.form, SheetForm::Spaced | SheetForm::Staggered) && sheet.crooked.is_none();
        let layouts = |legend: Arc<Legend>| grid::settle(sheet, &legend, self.options.grid).unwrap_or_default();
        let is_classic = |it: Placement| [Some(Grid::Square), Some(it.grid)].contains(&shape::classic_grid(&it.holes));
        let joins = is_spaced && sheet.rows.len() == pieces && pieces > 2
            || self.settle([sheet]).unwrap_or_default().into_iter().flat_map(layouts).any(is_classic);
        self.styles.retain(|_| !joins);
        joins
    }

    /// The one reading of a sheet, for which its file may have named a grid or hinted at one.
    pub fn read(&mut self, sheet: &Sheet, named: Result<Option<Grid>>, hinted: Option<Grid>) -> Result<Reading> {
        if let Some((board, pegs)) = &sheet.listed {
            let has_grid = self.options.grid.or(named?).or(hinted).is_some_and(Grid::is_lattice);
            return if has_grid { Err(Cause::GridOfListed.into()) } else { Ok(self.listed(board, *pegs, sheet.form)) };
        }
        let legends = match self.legends_of(sheet) {
            _ if matches!(sheet.form, SheetForm::Exact(_)) => vec![Arc::new("peg=o,empty=.".parse()?)],
            known => known.map_or_else(|| self.settle([sheet]), |legends| Ok(legends.to_vec()))?,
        };
        let is_overruled = self.options.grid.is_some() && ![Ok(None), Ok(self.options.grid)].contains(&named);
        let overruled = is_overruled.then_some(Notice::Assumed("the input's own grid was overruled"));
        let grid = self.options.grid.map_or(named, |given| Ok(Some(given)))?;
        let grids = [grid].into_iter().chain(hinted.filter(|_| grid.is_none()).map(Some));
        let mut readings: Vec<(Reading, Option<Align>)> = Vec::with_capacity(1);
        for (legend, grid) in legends.iter().flat_map(|legend| grids.clone().map(move |grid| (legend, grid))) {
            let found = grid::settle(sheet, legend, grid).and_then(|layouts| {
                layouts.into_iter().map(|layout| Ok((self.board(&layout)?, layout))).collect::<Result<Vec<_>>>()
            });
            // Damage under the likeliest legend is no reason to believe another.
            for (board, layout) in if readings.is_empty() { found? } else { found.unwrap_or_default() } {
                let ([pegs, marked], form, legend) = (layout.pegs_and_goal(&board), sheet.form, legend.clone());
                let is_same = |known: &Reading| known.board == board && (self.options.shape_only || known.pegs == pegs);
                if !readings.iter().any(|(known, _)| is_same(known)) {
                    let notices = layout.notice.into_iter().chain(overruled.clone()).collect();
                    readings
                        .push((Reading { board, pegs, has_start: true, notices, marked, legend, form }, layout.align));
                }
            }
        }
        if readings.len() == 1 { Ok(readings.remove(0).0) } else { Err(ambiguous(&readings)) }
    }

    fn listed(&self, board: &Board, pegs: Option<Position>, form: SheetForm) -> Reading {
        Reading {
            board: if board.name().is_empty() { board.renamed(&self.name) } else { board.clone() },
            pegs: pegs.unwrap_or(board.full()),
            has_start: pegs.is_some(),
            notices: Vec::new(),
            marked: Position::EMPTY,
            legend: Arc::default(),
            form,
        }
    }

    fn board(&mut self, layout: &Placement) -> Result<Board> {
        if let Some(board) = self.boards.iter().find(|board| layout.is_of(board)) {
            return Ok(board.clone());
        }
        self.boards.truncate(MAX_BOARDS - 1);
        self.boards.insert(0, Board::new(&self.name, layout.grid, layout.holes.iter().copied())?);
        Ok(self.boards[0].clone())
    }
}

fn is_subset(part: &[Symbol], whole: &[Symbol]) -> bool {
    part.iter().all(|symbol| whole.contains(symbol))
}

/// The error that draws each reading under the options that tell it from the others.
fn ambiguous(readings: &[(Reading, Option<Align>)]) -> ReadError {
    let (first, _) = &readings[0];
    let legends_differ = readings.iter().any(|(other, align)| other.legend != first.legend || align.is_some());
    let grids_differ = readings.iter().any(|(other, _)| other.board.grid() != first.board.grid());
    readings.iter().fold(Cause::Ambiguous.into(), |error, (Reading { board, pegs, legend, .. }, align)| {
        let legend = Legend { align: align.or(legend.align), ..Legend::clone(legend) };
        let legend = legends_differ.then(|| ("legend", legend.to_string()));
        let options = legend.into_iter().chain(grids_differ.then(|| ("grid", board.grid().to_string())));
        let picture = draw(board, |hole| if pegs.contains(hole) { 'o' } else { '.' });
        error.offer(options.collect(), &format!("\n{}", picture.trim_end()))
    })
}
