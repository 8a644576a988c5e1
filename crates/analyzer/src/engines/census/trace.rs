//! Reading a solution out of the tables, from its end back to the start.

use pegsol_core::{Hole, Jump, Position, Solution};
use rustc_hash::FxHashSet;

use super::{kernel::Kernel, key::Key, pass::Tables, set::Set};
use crate::runtime::{Error, Halt};

pub(super) struct Tracer<'a, K, const N: usize> {
    pub kernel: &'a Kernel<'a, K, N>,
    pub tables: &'a Tables<'a>,
    pub group: &'a [usize],
    /// A table of reachable positions that has all the winning ones.
    pub within: usize,
    /// A fold over it that kept the fewest moves. Without one, every jump counts as a move.
    pub fold: Option<usize>,
}

impl<K: Key, const N: usize> Tracer<'_, K, N> {
    /// The moves that lead to `position`, if the table has it.
    pub fn moves_to(&self, position: Position) -> Result<Option<u32>, Halt> {
        let spot = self.kernel.stored(self.group, position).1;
        let Some(blob) = self.tables.load(self.within, spot.layer, spot.high)? else { return Ok(None) };
        let set = Set::<K, N>::of(&blob);
        let Some(entry) = set.find(spot.key, spot.index) else { return Ok(None) };
        let Some(fold) = self.fold else { return Ok(self.kernel.layout.start.len().checked_sub(position.len())) };
        let Some(cell) = self.tables.all[fold].layers[spot.layer].moves.get(spot.high) else { return Ok(None) };
        let (before, word) = set.leaves().split_at(entry * N + spot.index / 64);
        let below = word[0] & ((1 << (spot.index % 64)) - 1);
        let row: usize = before.iter().chain([&below]).map(|word| word.count_ones() as usize).sum();
        Ok(self.tables.store.load(cell)?.bytes().get(row).map(|&moves| moves.into()))
    }

    /// A solution that ends in `end`, checked by replaying it.
    pub fn solution(&self, end: Position) -> Result<Solution, Halt> {
        let layout = self.kernel.layout;
        let fault = || Halt::from(Error::Internal("the census has no way back from a position that it reached".into()));
        let fewest = self.moves_to(end)?.ok_or_else(fault)?;
        let (mut position, mut undone) = (end, Vec::new());
        for moves in (0..fewest).rev() {
            position =
                self.undo_move(position, None, moves, &mut undone, &mut FxHashSet::default())?.ok_or_else(fault)?;
        }
        let solution: Solution = undone.into_iter().rev().collect();
        let replays = pegsol_core::replay(&layout.board, layout.start, solution.ends()) == Ok(end);
        if replays && (self.fold.is_none() || solution.moves().count() == fewest as usize) {
            Ok(solution)
        } else {
            Err(Error::Internal("a solution from the census failed its replay".into()).into())
        }
    }

    /// Unmakes jumps of one peg, the one at `peg` if that is settled, back to a position that takes `moves`.
    fn undo_move(
        &self,
        position: Position,
        peg: Option<Hole>,
        moves: u32,
        undone: &mut Vec<Jump>,
        tried: &mut FxHashSet<(Position, Hole)>,
    ) -> Result<Option<Position>, Halt> {
        for &jump in self.kernel.layout.board.jumps() {
            let before = position ^ jump.mask();
            if !jump.is_legal(before) || peg.is_some_and(|peg| peg != jump.to) || !tried.insert((before, jump.from)) {
                continue;
            }
            undone.push(jump);
            let found = match self.moves_to(before)? {
                Some(count) if count == moves => Some(before),
                Some(count) if count == moves + 1 => self.undo_move(before, Some(jump.from), moves, undone, tried)?,
                _ => None,
            };
            if found.is_some() {
                return Ok(found);
            }
            undone.pop();
        }
        Ok(None)
    }
}
