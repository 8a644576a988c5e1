//! Adding up the answers for a board's starts into its figures.

use pegsol_core::{Board, Position};

use super::{
    extremes::Extremes,
    figures::BoardFigures,
    request::{Finishing, SurveyRequest},
};
use crate::model::{Fewest, Field, Limit, Measured, Value};

/// The verdicts of one start.
#[derive(Clone, Copy, Default)]
pub(super) struct StartVerdicts {
    pub vacant: Position,
    /// How many of its finishes are solvable, and how many unknown. Any finish counts as one.
    pub solvable: u32,
    pub unknown: u32,
    pub is_complement_solvable: bool,
}

pub(super) struct Tally<'a> {
    request: &'a SurveyRequest,
    board: &'a Board,
    /// The starts that are solvable, or may be.
    open: Position,
    figures: BoardFigures,
    extremes: Extremes,
}

impl<'a> Tally<'a> {
    pub fn new(request: &'a SurveyRequest, board: &'a Board) -> Self {
        let holes = board.hole_count();
        let figures = BoardFigures {
            holes: holes as u32,
            starts: holes as u32,
            solvable_pairs: request.counts_pairs().then_some(0),
            solvable_complements: request.counts_complements().then_some(0),
            fewest_pegs_proved: true,
            ..BoardFigures::default()
        };
        Self { request, board, open: Position::EMPTY, figures, extremes: Extremes::default() }
    }

    /// The figures of a board that has had no try.
    pub fn untried(request: &'a SurveyRequest, board: &'a Board, limit: Limit) -> BoardFigures {
        let mut tally = Self { open: board.full(), ..Self::new(request, board) };
        tally.figures.unknown = board.hole_count().pow(if request.finish == Finishing::All { 2 } else { 1 }) as u32;
        tally.add_values(|_| Measured::Unknown);
        tally.conclude(Some(limit))
    }

    pub fn add_verdicts(&mut self, start: StartVerdicts) {
        let figures = &mut self.figures;
        figures.solvable_starts += u32::from(start.solvable > 0);
        figures.solvable_pairs.iter_mut().for_each(|pairs| *pairs += start.solvable);
        figures.solvable_complements.iter_mut().for_each(|count| *count += u32::from(start.is_complement_solvable));
        figures.unknown += start.unknown;
        if start.solvable + start.unknown > 0 {
            self.open = self.open | start.vacant;
        }
    }

    /// Takes in a start's best result. Its verdicts come first.
    pub fn add_fewest(&mut self, fewest: Fewest) {
        self.figures.fewest_pegs = self.figures.fewest_pegs.into_iter().chain([fewest.pegs]).min();
        self.figures.fewest_pegs_proved &= fewest.proved;
    }

    /// The verdicts prove that no start leaves fewer pegs than this.
    pub fn least_pegs(&self) -> u32 {
        let has_every_finish = matches!(self.request.finish, Finishing::All | Finishing::Any);
        if has_every_finish && self.figures.solvable_starts == 0 && self.figures.unknown == 0 { 2 } else { 1 }
    }

    /// Whether some start is known to leave as few pegs as any can.
    pub fn has_least_pegs(&self) -> bool {
        self.figures.fewest_pegs.is_some_and(|pegs| pegs <= self.least_pegs())
    }

    /// Takes in the fields of a start or a pair.
    pub fn add_values(&mut self, get: impl Fn(Field) -> Measured<Value>) {
        self.extremes.add(self.request, get);
    }

    /// The figures. `limit` is what stopped the work, if anything did, and matters only if it left a gap in them.
    pub fn conclude(mut self, limit: Option<Limit>) -> BoardFigures {
        self.figures.fewest_pegs_proved |= self.has_least_pegs();
        let unsolvable_starts = self.board.hole_names(self.board.complement(self.open));
        let mut figures = BoardFigures { extremes: self.extremes.to_json(), unsolvable_starts, ..self.figures };
        let has_null = figures.extremes.values().any(|value| value.is_null());
        figures.limit = limit.filter(|_| figures.unknown > 0 || has_null || !figures.fewest_pegs_proved);
        figures.complete = figures.limit.is_none() && figures.unknown == 0 && !has_null;
        figures
    }
}
