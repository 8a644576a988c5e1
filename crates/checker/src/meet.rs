//! Whether a start reaches any of some positions, by a search from both ends.
//!
//! A game played backwards, with pegs and empty holes exchanged, is a game too. So one side plays from the start, and the
//! other from the complements of the ends. Every solution passes through the last level of both, so each may drop whatever cannot
//! reach the other's. There is a solution just if they have a position in common once they have the same number of pegs.

use pegsol_core::{Board, Jump, Position};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::{
    budget::{Budget, GaveUp},
    carried::Carried,
    claim::Advice,
    sparse::{Level, next_level},
    window::Bound,
};

/// One piece of advice costs about as much as so many positions, so a smaller level goes without.
const POSITIONS_PER_ADVICE: usize = 20_000;
const ADVICE_AT_ONCE: usize = 4;
/// Advice is asked for again while it drops one position in so many.
const WORTHWHILE: usize = 10;

/// Carries only the fact that something arrives.
struct Arrives;

impl Carried for Arrives {
    type Value = bool;

    fn at_start(&self) -> bool {
        true
    }

    fn along(&self, value: bool, _: Jump) -> bool {
        value
    }

    fn join(&self, a: bool, b: bool) -> bool {
        a | b
    }
}

struct Side {
    level: Level<bool>,
    /// Each was made for some level of the other side, which this side has not passed.
    bounds: Vec<Bound>,
}

/// The `ends` must all have the same number of pegs, and no more than `start`.
pub fn reaches(
    board: &Board,
    start: Position,
    ends: &[Position],
    advice: &dyn Advice,
    budget: &Budget,
) -> Result<bool, GaveUp> {
    let side = |level| Side { level, bounds: Vec::new() };
    let mut sides = [side(vec![(start, true)]), side(ends.iter().map(|&end| (board.complement(end), true)).collect())];
    loop {
        sides.sort_by_key(|side| side.level.len());
        let [own, other] = &mut sides;
        let goals = Vec::from_iter(other.level.iter().map(|it| board.complement(it.0)));
        let Some(&(first, _)) = own.level.first() else { return Ok(false) };
        if first.len() == goals[0].len() {
            let own = FxHashSet::from_iter(own.level.iter().map(|it| it.0));
            return Ok(goals.iter().any(|goal| own.contains(goal)));
        }
        let bounds: usize = own.bounds.iter().chain(&other.bounds).map(Bound::bytes).sum();
        let besides = bounds + size_of_val(&*other.level) + size_of_val(&*goals);
        own.level = next_level(board, &Arrives, &own.level, &|_, _| true, (budget, besides))?;
        own.prune(0);
        while own.level.len() >= POSITIONS_PER_ADVICE {
            budget.spend(ADVICE_AT_ONCE * POSITIONS_PER_ADVICE)?;
            let (before, known) = (own.level.len(), own.bounds.len());
            let ask = |number: usize| {
                let position = own.level[number * before / ADVICE_AT_ONCE].0;
                Bound::new(board, advice.separate(board, position, &goals)?, &goals)
            };
            let bounds: Vec<_> = (0..ADVICE_AT_ONCE).into_par_iter().map(ask).collect();
            own.bounds.extend(bounds.into_iter().flatten());
            own.prune(known);
            if (before - own.level.len()) * WORTHWHILE < before {
                break;
            }
        }
    }
}

impl Side {
    /// Drops what the bounds from number `first` on refute.
    fn prune(&mut self, first: usize) {
        let is_open = |it: &(Position, bool)| self.bounds[first..].iter().rev().all(|bound| bound.allows(it.0));
        let mut verdicts = self.level.par_iter().map(is_open).collect::<Vec<_>>().into_iter();
        self.level.retain(|_| verdicts.next() == Some(true));
    }
}
