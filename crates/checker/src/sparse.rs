//! Levels as lists of positions. A **level** is the positions with one number of pegs.

use dashmap::DashMap;
use pegsol_core::{Board, Goal, Position};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::{
    budget::{Budget, GaveUp},
    carried::{Carried, Reached},
};

pub type Level<V> = Vec<(Position, V)>;
/// Whether to keep what one jump brings to a position.
pub type Filter<'a, V> = &'a (dyn Fn(Position, V) -> bool + Sync);

/// The positions that a thread takes at a time.
const PIECE: usize = 512;
/// A table that has just doubled, the old one, and the list that is made of it take this many times what is in them.
const SLACK: usize = 4;

/// Everything that one jump leads to from `level`. The caller holds so many bytes `besides`.
pub fn next_level<C: Carried>(
    board: &Board,
    carried: &C,
    level: &[(Position, C::Value)],
    keep: Filter<C::Value>,
    (budget, besides): (&Budget, usize),
) -> Result<Level<C::Value>, GaveUp> {
    let jumps = Vec::from_iter(board.jumps().iter().map(|&jump| (jump, jump.mask(), jump.mask() ^ jump.to.into())));
    let next = DashMap::with_hasher(FxBuildHasher);
    level.par_chunks(PIECE).try_for_each(|piece| {
        budget.spend(piece.len())?;
        for &(pegs, value) in piece {
            for &(jump, holes, _) in jumps.iter().filter(|&&(_, holes, full)| pegs & holes == full) {
                let (child, brought) = (pegs ^ holes, carried.along(value, jump));
                if keep(child, brought) {
                    let mut sum = next.entry(child).or_default();
                    *sum = carried.join(*sum, brought);
                }
            }
        }
        budget.hold(besides + size_of_val(level) + next.len() * SLACK * size_of_val(&piece[0]))
    })?;
    Ok(next.into_iter().collect())
}

/// Carries a value from `start` until no jump is left.
pub fn carry<C: Carried>(
    board: &Board,
    carried: &C,
    (start, goals): (Position, &[Goal]),
    keep: Filter<C::Value>,
    budget: &Budget,
) -> Result<Reached<C::Value>, GaveUp> {
    let (mut level, mut reached) = (vec![(start, carried.at_start())], Reached::new(goals));
    while let Some(&(first, _)) = level.first() {
        reached.positions += level.len() as u64;
        reached.add_level(carried, (start, goals), first.len(), level.iter().copied());
        level = next_level(board, carried, &level, keep, (budget, 0))?;
    }
    Ok(reached)
}
