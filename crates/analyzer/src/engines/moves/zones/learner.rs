//! The zone bounds of one side of a proof. They are chosen by how many of its own positions they refute.

use std::cmp::Reverse;

use pegsol_core::Position;

use super::{
    division::{Divider, Division, ZoneBound},
    window::{WINDOW_HOLES, WORKING_BYTES},
};
use crate::{
    engines::moves::problem::MoveProblem,
    model::Limit,
    rules::{Direction, Images, Word},
    runtime::{Control, parallel::map_parallel},
};

/// Building the table of a whole window takes about as long as this effort.
const EFFORT_PER_ZONE: u64 = 50_000;
/// Divisions are drawn in rounds of at least so many. Those of one round are variations on the best of the last.
const ROUND: usize = 16;
const MOST_ROUNDS: usize = 32;
/// A lesson of so many divisions takes about ten seconds.
const MOST_DIVISIONS: usize = 4096;
/// A position is put to at most about this many tests, with one for each bound and each of its images.
const MOST_TESTS: usize = 64;
/// A bound is kept if it refutes one in so many of the positions that the better ones leave.
const WORTHWHILE: usize = 64;

/// A position, and the moves that it has left.
pub type Sample<W> = (W, u32);

pub struct ZoneLearner<'a> {
    problem: &'a MoveProblem,
    direction: Direction,
    /// Making it takes milliseconds, which a small proof does not have.
    divider: Option<Divider<'a>>,
    /// Those that refute the most go first.
    bounds: Vec<ZoneBound>,
    most_bounds: usize,
    /// How many divisions are tried at once.
    lanes: usize,
    effort_per_division: u64,
    most_divisions: usize,
}

impl<'a> ZoneLearner<'a> {
    /// It keeps its bounds in so many `bytes`, and takes as much again while it learns.
    pub fn new(problem: &'a MoveProblem, direction: Direction, bytes: usize) -> Self {
        let bound = ZoneBound::bytes(&problem.board);
        let most_bounds = (MOST_TESTS / problem.symmetries.len()).max(1).min(bytes / bound);
        let lanes = if problem.finishes.is_some() && most_bounds > 0 { bytes / (WORKING_BYTES + bound) } else { 0 };
        let effort_per_division = EFFORT_PER_ZONE * (problem.board.hole_count() / WINDOW_HOLES + 1) as u64;
        let (divider, bounds, most_divisions) = (None, Vec::new(), MOST_DIVISIONS);
        Self { problem, direction, divider, bounds, most_bounds, lanes, effort_per_division, most_divisions }
    }

    /// Makes even the smallest proof learn.
    #[cfg(test)]
    pub fn make_eager(&mut self) {
        (self.effort_per_division, self.most_divisions) = (1, ROUND);
    }

    pub fn is_empty(&self) -> bool {
        self.bounds.is_empty()
    }

    /// Whether `pegs` is proved to need more than so many `moves`.
    #[inline(always)]
    pub fn refute<W: Word>(&self, pegs: W, moves: u32, images: &Images<W>) -> bool {
        if !self.is_empty() {
            for image in images.of(pegs) {
                for bound in &self.bounds {
                    if bound.refutes(image, moves) {
                        return true;
                    }
                }
            }
        }
        false
    }

    /// How many divisions can be tried with so much `effort`. None, if that is not enough for a round.
    pub fn affordable(&self, effort: u64) -> usize {
        let divisions = (effort / self.effort_per_division) as usize;
        if divisions < ROUND || self.lanes == 0 { 0 } else { divisions.min(self.most_divisions) }
    }

    /// Tries so many new `divisions`, and keeps the best of those and the old ones. Returns the effort.
    pub fn learn(&mut self, divisions: usize, samples: &[Sample<Position>], control: &Control) -> Result<u64, Limit> {
        let (MoveProblem { board, start, finishes, symmetries, .. }, direction) = (self.problem, self.direction);
        let ends = if direction == Direction::Forward { finishes.clone().unwrap_or_default() } else { vec![*start] };
        let build = |division: &Division| ZoneBound::new(board, division.clone(), &ends, direction);
        let images = Images::new(board, symmetries);
        let judge = |bound: &ZoneBound| {
            let refutes = |&(pegs, moves): &Sample<_>| images.of(pegs).any(|image| bound.refutes(image, moves));
            Candidate { division: bound.division.clone(), refuted: samples.iter().map(refutes).collect() }
        };
        let (mut best, rounds) = (map_parallel(&self.bounds, judge), (divisions / ROUND).clamp(1, MOST_ROUNDS));
        let divider = self.divider.get_or_insert_with(|| Divider::new(self.problem));
        for _ in 0..rounds {
            let draw = |_| match divider.random.choice(&best).filter(|_| divider.random.u8(..4) > 0) {
                Some(good) => divider.varied(good.division.clone()),
                None => divider.fresh(),
            };
            for drawn in Vec::from_iter((0..divisions / rounds).map(draw)).chunks(self.lanes.min(ROUND)) {
                control.check()?;
                best.extend(map_parallel(drawn, |division| judge(&build(division))));
            }
            best = choose(best, self.most_bounds);
        }
        self.bounds.clear();
        for best in best.chunks(self.lanes) {
            self.bounds.extend(map_parallel(best, |candidate| build(&candidate.division)));
        }
        Ok((divisions + best.len()) as u64 * self.effort_per_division)
    }
}

struct Candidate {
    division: Division,
    /// Whether it refutes each sample.
    refuted: Vec<bool>,
}

/// Again and again, the candidate that refutes the most of the samples that are left.
fn choose(mut candidates: Vec<Candidate>, most: usize) -> Vec<Candidate> {
    let (mut chosen, mut left) = (Vec::new(), Vec::from_iter(0..candidates.first().map_or(0, |it| it.refuted.len())));
    while chosen.len() < most {
        let gains = candidates.iter().map(|candidate| left.iter().filter(|&&sample| candidate.refuted[sample]).count());
        let best = gains.enumerate().min_by_key(|&(_, gain)| Reverse(gain));
        let Some((best, _)) = best.filter(|&(_, gain)| gain > left.len() / WORTHWHILE) else { break };
        left.retain(|&sample| !candidates[best].refuted[sample]);
        chosen.push(candidates.remove(best));
    }
    chosen
}
