//! Settles the legend: first which symbol is no hole, by shape; then which is the peg, by convention and count.

use std::{cmp::Reverse, collections::BTreeSet};

use super::conventions::{self, Firmness};
use super::sheet::{Sheet, SheetForm};
use super::symbol::{Role, Symbol};
use super::{legend::Legend, shape};
use crate::read::error::{Cause, ReadError, Result};

/// The most empty holes in a position that still looks like the opening of a game.
const FEW_VACANCIES: usize = 3;

/// Sheets that share a legend.
pub struct Samples<'a> {
    sheets: &'a [&'a Sheet],
    symbols: Vec<Symbol>,
    shape_only: bool,
}

impl<'a> Samples<'a> {
    pub fn new(sheets: &'a [&'a Sheet], shape_only: bool) -> Self {
        let symbols: BTreeSet<Symbol> = sheets.iter().flat_map(|sheet| &sheet.symbols).copied().collect();
        Self { sheets, symbols: symbols.into_iter().collect(), shape_only }
    }

    /// Every plausible legend, the likeliest first. There is at least one. `declared` is the file's own.
    pub fn settle(&self, mut given: Legend, declared: Option<&Legend>) -> Result<Vec<Legend>> {
        if let Some(declared) = declared.filter(|_| !given.has(Role::Peg) && !given.has(Role::Empty)) {
            let both = self.unknown(&given).into_iter().filter_map(|symbol| declared.role(symbol).zip(Some(symbol)));
            let both = both.fold(given.clone(), |legend, (role, symbol)| legend.with(role, symbol));
            let unexplained = self.unknown(&both).into_iter().filter(|&symbol| symbol != Symbol::BLANK).count();
            given = if both.has(Role::Peg) && unexplained <= 1 { both } else { given };
        }
        if let Some(symbol) = self.unknown(&given).into_iter().find(|symbol| symbol.is_in(conventions::GARBLED)) {
            return Err(Cause::Garbled(symbol.to_string()).at(self.line_of(symbol)));
        }
        let legends = self.legends(given.clone())?;
        let slip = self.unknown(&given).into_iter().find(|&symbol| self.is_slip(symbol, &given, &legends));
        slip.map_or(Ok(legends), |symbol| Err(self.stray(&[symbol])))
    }

    fn unknown(&self, legend: &Legend) -> Vec<Symbol> {
        self.symbols.iter().copied().filter(|&symbol| legend.role(symbol).is_none()).collect()
    }

    fn count(&self, symbol: Symbol) -> usize {
        self.sheets.iter().map(|sheet| sheet.count(symbol)).sum()
    }

    fn legends(&self, given: Legend) -> Result<Vec<Legend>> {
        let legends = self.no_hole(given)?.into_iter().flat_map(|legend| self.pegs(legend));
        Ok(legends.map(|legend| legend.only(&self.symbols)).collect())
    }

    /// Whether a symbol is more likely a slip than meant. It is rare, and either it punches a hole in the board as a
    /// missing value does, or the other symbols make a whole position without it, and then mean something else.
    fn is_slip(&self, symbol: Symbol, given: &Legend, legends: &[Legend]) -> bool {
        let is_word = symbol.as_str().len() > 1 && symbol.as_str().contains(|c: char| c.is_ascii_alphabetic());
        let is_inside = |sheet: &&Sheet| {
            let corners = shape::corners(&sheet.places(|_| true));
            sheet.form == SheetForm::Table
                && sheet.places(|other| other == symbol).iter().any(|at| !corners.contains(at))
        };
        let others = Self { symbols: self.symbols.iter().copied().filter(|&other| other != symbol).collect(), ..*self };
        // The one vacancy of an opening position is rare too, but it has a usual symbol and a regular board around it.
        let is_outline = |&it: &Symbol| legends[0].role(it) == Some(Role::None) && self.merit(it, given) > 2;
        let is_vacancy = symbol.is_in("o O 0 . - _ ○ ◯ H E") && !self.symbols.contains(&Symbol::BLANK);
        let is_rare = self.count(symbol) <= 1 + usize::from(is_word);
        let is_kept = |other: &Legend| legends.iter().any(|legend| legend.clone().only(&others.symbols) == *other);
        let differs = |other: &Legend| other.has(Role::Peg) && other.has(Role::Empty) && !is_kept(other);
        match legends[0].role(symbol) {
            _ if !is_rare || self.sheets.iter().all(|sheet| sheet.is_native) => false,
            Some(Role::None) if is_word || symbol == Symbol::BLANK => self.sheets.iter().any(is_inside),
            Some(Role::Empty) if is_vacancy && self.symbols.iter().any(is_outline) => false,
            _ => others.legends(given.clone()).is_ok_and(|others| others.iter().all(differs)),
        }
    }

    fn line_of(&self, symbol: Symbol) -> usize {
        let line_in = |sheet: &&Sheet| Some(sheet.rows[sheet.places(|other| other == symbol).first()?.0 as usize].line);
        self.sheets.iter().find_map(line_in).unwrap_or(1)
    }

    /// The error for one symbol too many. It names the rarest.
    fn stray(&self, unknown: &[Symbol]) -> ReadError {
        let rarity = |symbol: &Symbol| (*symbol == Symbol::BLANK, self.count(*symbol), symbol.is_in("o . # 0 1"));
        let symbol = unknown.iter().copied().min_by_key(rarity).unwrap_or(Symbol::BLANK);
        let others: Vec<_> = self.symbols.iter().filter(|&&other| other != symbol).map(Symbol::to_string).collect();
        let error = Cause::Stray { symbol: symbol.to_string(), others: others.join(", ") }.at(self.line_of(symbol));
        error.offer(vec![("legend", "peg=C,empty=C,none=C,goal=C".into())], " can say what each symbol is")
    }

    /// The mean [`shape::merit`] of the sheets that have `symbol`, if it is no hole.
    fn merit(&self, symbol: Symbol, legend: &Legend) -> i32 {
        let is_outside = |other| other == symbol || legend.role(other) == Some(Role::None);
        let merits: Vec<i32> = (self.sheets.iter().filter(|sheet| sheet.symbols.contains(&symbol)))
            .map(|sheet| shape::merit(sheet, &sheet.places(|other| !is_outside(other)), &sheet.places(is_outside)))
            .collect();
        let count = merits.len().max(1) as i32;
        (merits.iter().sum::<i32>() + count / 2) / count
    }

    /// Extends the legend in each plausible way until its unknown symbols fit in the peg and empty roles that it lacks.
    fn no_hole(&self, mut legend: Legend) -> Result<Vec<Legend>> {
        let room = [Role::Peg, Role::Empty].into_iter().filter(|&role| !legend.has(role)).count();
        let is_native = self.sheets.iter().all(|sheet| sheet.is_native);
        for symbol in [Symbol::BLANK, Symbol::of('#')] {
            let unknown = self.unknown(&legend);
            let is_none = is_native || room == 0 || symbol == Symbol::BLANK && unknown.len() > room + 1;
            legend = if is_none && unknown.contains(&symbol) { legend.with(Role::None, symbol) } else { legend };
        }
        let unknown = self.unknown(&legend);
        let has_filler = self.symbols.iter().any(|&it| it != Symbol::BLANK && legend.role(it) == Some(Role::None));
        match unknown[..] {
            _ if unknown.len() > room + usize::from(!has_filler) => Err(self.stray(&unknown)),
            _ if unknown.len() > room => self.choose_no_hole(&unknown, &legend),
            [a, b] if !is_native && !has_filler => Ok(self.of_two(a, b, legend)),
            _ => Ok(vec![legend]),
        }
    }

    /// One of the symbols must be no hole.
    fn choose_no_hole(&self, unknown: &[Symbol], legend: &Legend) -> Result<Vec<Legend>> {
        let score = |symbol| {
            let prior = conventions::no_hole_prior(symbol);
            // One odd cell is more likely a slip than a missing hole.
            prior + if prior > 0 || self.count(symbol) > 1 { self.merit(symbol, legend) } else { 0 }
        };
        let mut scores: Vec<(i32, Symbol)> = unknown.iter().map(|&symbol| (score(symbol), symbol)).collect();
        scores.sort_by_key(|&(score, _)| Reverse(score));
        let best = scores[0].0;
        let are_numbers = unknown.iter().all(|symbol| symbol.is_in("0 1 2"));
        if best < 2 && !(are_numbers && unknown.len() > 1) && unknown.iter().any(|&symbol| self.count(symbol) <= 2) {
            return Err(self.stray(unknown));
        }
        let close = scores.into_iter().filter(|&(score, _)| score >= best - 1);
        Ok(close.map(|(_, symbol)| legend.clone().with(Role::None, symbol)).collect())
    }

    /// Two symbols are usually peg and empty hole, but the lesser may be no hole, or both that and an empty hole.
    fn of_two(&self, a: Symbol, b: Symbol, legend: Legend) -> Vec<Legend> {
        let (peg, lesser, _) = conventions::order(a, b);
        let is_filler = |it| conventions::no_hole_prior(it) > 0 || self.merit(it, &legend) == shape::CLASSIC;
        let (peg, lesser) = if is_filler(peg) && !is_filler(lesser) { (lesser, peg) } else { (peg, lesser) };
        let as_none = legend.clone().with(Role::None, lesser);
        let as_empty = legend.clone().with(Role::Peg, peg).with(Role::Empty, lesser);
        let as_both = as_empty.clone().with(Role::None, lesser);
        let (merit, is_two_faced) = (self.merit(lesser, &legend), lesser.is_in(conventions::TWO_FACED));
        let is_boxed = self.sheets.iter().all(|sheet| shape::is_rectangle(&sheet.places(|_| true)));

        // The pegs are exactly a classic board.
        if merit == shape::CLASSIC {
            return vec![as_none];
        }
        // They lie on one. That is sure only at an opening, in a symbol that programs use for both kinds of gap.
        if let Some(vacancies) = self.classic_vacancies(peg).filter(|_| is_boxed || lesser == Symbol::BLANK) {
            match (vacancies <= FEW_VACANCIES, is_two_faced) {
                (true, true) => return vec![as_both],
                (true, false) | (false, true) => return vec![as_both, as_empty],
                (false, false) => {}
            }
        }
        // A blank is as often one as the other. A usual filler is believed if it outlines a board.
        if lesser == Symbol::BLANK {
            return vec![as_empty, as_none];
        } else if conventions::no_hole_prior(lesser) > 0 && is_boxed {
            return if merit >= 2 { vec![as_none] } else { vec![as_none, legend] };
        }
        // Otherwise they are peg and empty hole, unless the picture could be the mask of some other shape.
        if is_two_faced && self.sheets.iter().all(|sheet| is_opening_in_mask(sheet, peg)) {
            return vec![legend, as_both];
        }
        let is_dense = is_two_faced && self.count(lesser) < self.count(peg);
        let is_outline = merit > if is_two_faced { 0 } else { 2 };
        let is_mask = is_dense && merit == 3 || self.shape_only && self.count(lesser) > 1 && (is_dense || is_outline);
        if is_mask { vec![legend, as_none] } else { vec![legend] }
    }

    /// The fewest empty holes that any sheet has, if its pegs are put on a classic board.
    fn classic_vacancies(&self, peg: Symbol) -> Option<usize> {
        let holes = |sheet: &Sheet| shape::classic_under(sheet, &sheet.places(|it| it == peg), sheet.natural_grid());
        self.sheets.iter().map(|sheet| Some(holes(sheet)?.len() - sheet.count(peg))).min()?
    }

    /// Gives the one or two symbols that are still unknown their roles, in each plausible order.
    fn pegs(&self, legend: Legend) -> Vec<Legend> {
        let (peg, empty, firmness) = match self.unknown(&legend)[..] {
            [a, b] => conventions::order(a, b),
            [symbol] => {
                let is_empty = legend.has(Role::Peg) || !legend.has(Role::Empty) && conventions::is_empty_alone(symbol);
                return vec![legend.with(if is_empty { Role::Empty } else { Role::Peg }, symbol)];
            }
            _ => return vec![legend],
        };
        let with = |peg, empty| legend.clone().with(Role::Peg, peg).with(Role::Empty, empty);
        let (usual, swapped) = (with(peg, empty), with(empty, peg));
        let is_native = self.symbols.contains(&Symbol::of('#')) && peg.is_in("o") && empty.is_in(".");
        let is_one_peg = 2 * self.sheets.iter().filter(|sheet| sheet.count(peg) == 1).count() > self.sheets.len();
        // A game opens with one vacancy, and a puzzle has fewer pegs than empty holes. The second is weak evidence,
        // which counts only in favour of a convention.
        let votes = |peg, empty| {
            let counts = || self.sheets.iter().map(|sheet| (sheet.count(peg), sheet.count(empty)));
            let openings = counts().filter(|&(pegs, empties)| empties == 1 && pegs >= 5).count();
            (openings > 0, openings + counts().filter(|&(pegs, empties)| 1 < pegs && pegs < empties).count())
        };
        let ((opens, ayes), (opens_swapped, noes)) = (votes(peg, empty), votes(empty, peg));
        let is_enough = opens || firmness == Firmness::Sparse || firmness == Firmness::Leaning && ayes > 1;
        match firmness {
            Firmness::Usual | Firmness::Sparse if is_one_peg && !is_native => vec![usual, swapped],
            Firmness::Sure | Firmness::Usual => vec![usual],
            _ if ayes > 4 * noes && is_enough => vec![usual],
            _ if noes > 4 * ayes && opens_swapped => vec![swapped],
            _ => vec![usual, swapped],
        }
    }
}

/// Whether the pegs fill a regular shape but for a few holes, so that the cells around them may be no holes at all.
fn is_opening_in_mask(sheet: &Sheet, peg: Symbol) -> bool {
    let pegs = sheet.places(|symbol| symbol == peg);
    let (holes, cells) = (shape::outline(sheet, &pegs), sheet.places(|_| true));
    let spans_sheet = shape::corners(&holes) == shape::corners(&cells) && 2 * holes.len() > cells.len();
    let cut_corners = shape::corners(&cells).iter().filter(|corner| !holes.contains(corner)).count();
    let is_cut = cut_corners > 2 && holes.len() == pegs.len() + 1 && 3 * holes.len() > 2 * cells.len();
    let is_regular = spans_sheet && (is_cut || shape::is_mirrored(&holes, false) || shape::could_be_threefold(&holes))
        || shape::classic_grid(&holes).is_some()
        || shape::unstagger(&holes).is_some_and(|skew| shape::is_mirrored(&skew, true));
    is_regular && (9..cells.len()).contains(&holes.len()) && holes.len() <= pegs.len() + FEW_VACANCIES
}
