//! Learning pagodas that prune a search.
//!
//! A position's **slack** under a pagoda is its total minus the least total of any end. No jump raises it, so a position
//! with negative slack is lost. Slack to spare proves nothing. Which pagodas are used changes the work, never an answer.

use std::{array, ops::Range};

use fastrand::Rng;
use pegsol_core::{Board, Pagoda, Position, Symmetry};

use super::{ends::Ends, linear_program::separate};
use crate::{
    model::Limit,
    runtime::{Control, parallel::map_parallel},
};

/// More pagodas than this cost a search more time than they save.
pub(crate) const MOST_PAGODAS: usize = 32;

/// A pagoda, with the least total of an end.
#[derive(PartialEq)]
pub(crate) struct Threshold {
    pub pagoda: Pagoda,
    pub least: i128,
}

impl Threshold {
    pub fn slack(&self, position: Position) -> i128 {
        self.pagoda.total(position) - self.least
    }

    /// Whether every slack fits in a lane of a [`Slack`].
    fn is_small(&self) -> bool {
        self.pagoda.weights().iter().map(|weight| weight.abs()).sum::<i64>() <= i64::from(i16::MAX / 2)
    }
}

pub(crate) struct PagodaLearner {
    board: Board,
    /// The images of each pagoda under these are learned with it.
    symmetries: Vec<Symmetry>,
    ends: Ends,
    pub known: Vec<Threshold>,
}

impl PagodaLearner {
    pub fn new(board: &Board, symmetries: &[Symmetry], ends: Ends) -> Self {
        Self { board: board.clone(), symmetries: symmetries.to_vec(), ends, known: Vec::new() }
    }

    pub fn refutes(&self, position: Position) -> bool {
        self.known.iter().any(|threshold| threshold.slack(position) < 0)
    }

    /// Keeps `pagoda`, unless it is known or refutes no position at all.
    pub fn add(&mut self, pagoda: Pagoda) {
        let lightest: i64 = pagoda.weights().iter().map(|&weight| weight.min(0)).sum();
        let least = self.ends.least(&pagoda).filter(|&least| i128::from(lightest) < least);
        self.known.extend(least.map(|least| Threshold { pagoda, least }).filter(|new| !self.known.contains(new)));
    }

    /// Tries to refute each of `positions` by a linear program, on all threads.
    pub fn learn(&mut self, positions: &[Position], control: &Control) -> Result<(), Limit> {
        for found in map_parallel(positions, |&position| separate(&self.board, position, &self.ends, control)) {
            let Some(pagoda) = found? else { continue };
            (0..self.symmetries.len()).for_each(|symmetry| self.add(pagoda.mapped(&self.symmetries[symmetry])));
        }
        Ok(())
    }

    /// Learns from so many `tries` at each of the `depths`: random games from a `start`, through positions that are not
    /// yet refuted. It keeps only pagodas that suit a [`Slack`], and stops once it has [`MOST_PAGODAS`].
    pub fn learn_by_play(
        &mut self,
        start: &dyn Fn(&mut Rng) -> Position,
        depths: Range<u32>,
        tries: usize,
        control: &Control,
    ) -> Result<(), Limit> {
        let mut random = Rng::with_seed(0);
        for depth in depths.flat_map(|depth| std::iter::repeat_n(depth, tries)) {
            let mut pegs = start(&mut random);
            for _ in 0..depth {
                let children = self.board.legal_jumps(pegs).map(|jump| pegs ^ jump.mask());
                pegs = random.choice(Vec::from_iter(children.filter(|&child| !self.refutes(child)))).unwrap_or(pegs);
            }
            self.learn(&[pegs], control)?;
            self.known.retain(Threshold::is_small);
            if self.known.len() >= MOST_PAGODAS {
                break;
            }
        }
        Ok(())
    }
}

/// A position's slack under each of several pagodas, or a change in that, side by side in a vector.
#[derive(Clone, Copy)]
pub(crate) struct Slack<const LANES: usize>([i16; LANES]);

impl<const LANES: usize> Slack<LANES> {
    pub const ZERO: Self = Self([0; LANES]);

    /// The `value` for each of the first `thresholds`. Lanes that are left over hold 0.
    pub fn of(thresholds: &[Threshold], value: &dyn Fn(&Threshold) -> i128) -> Self {
        Self(array::from_fn(|lane| thresholds.get(lane).map_or(0, value) as i16))
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self(array::from_fn(|lane| self.0[lane].wrapping_add(other.0[lane])))
    }

    #[inline(always)]
    pub fn is_lost(self) -> bool {
        self.0.into_iter().fold(0, |signs, slack| signs | slack) < 0
    }
}
