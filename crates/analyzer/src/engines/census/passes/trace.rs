//! Reading a game out of the tables, from its end back to the start.

use pegsol_core::{Goal, Hole, Jump, Position, Solution};
use rustc_hash::FxHashSet;

use super::schedule::Tables;
use crate::{
    engines::census::{kernel::AnyChunk, layout::Group},
    rules::check_solution,
    runtime::{Error, Halt},
};

pub(crate) struct Tracer<'a> {
    pub tables: &'a Tables<'a>,
    /// A table of reachable positions that has all the winning ones, and its group.
    pub within: usize,
    pub group: &'a Group,
    /// A fold over it that kept the fewest moves. Without one, every jump counts as a move.
    pub fold: Option<usize>,
}

impl Tracer<'_> {
    /// The moves that lead to `position`, if the table has it.
    pub fn moves_to(&self, position: Position) -> Result<Option<u32>, Halt> {
        let layout = self.tables.layout;
        let address = layout.stored(self.group, position).1;
        let row = self.tables.ask(self.tables.all[self.within].get(address.chunk()), |leaves| {
            let chunk = AnyChunk::new(layout, address.high, leaves);
            // Finding a row takes a count of the whole chunk.
            chunk.find(address).map(|entry| self.fold.map_or(0, |_| chunk.row(entry, address.index)))
        })?;
        match (row, self.fold) {
            (None, _) => Ok(None),
            (Some(_), None) => Ok(layout.start.len().checked_sub(position.len())),
            (Some(row), Some(fold)) => {
                let moves = self.tables.all[fold].layers[address.layer].moves.get(address.high);
                self.tables.ask(moves, |moves| moves.bytes().get(row).map(|&moves| moves.into()))
            }
        }
    }

    /// A game that ends in `end`, checked by replaying it.
    pub fn solution(&self, end: Position) -> Result<Solution, Halt> {
        let layout = self.tables.layout;
        let fault = || Halt::from(Error::Internal("the census has no way back from a position that it reached".into()));
        let fewest = self.moves_to(end)?.ok_or_else(fault)?;
        let (mut position, mut undone) = (end, Vec::new());
        for moves in (0..fewest).rev() {
            position =
                self.undo_move(position, None, moves, &mut undone, &mut FxHashSet::default())?.ok_or_else(fault)?;
        }
        let solution: Solution = undone.into_iter().rev().collect();
        check_solution(&layout.board, layout.start, Goal::Pattern(end), &solution)?;
        if self.fold.is_none() || solution.moves().count() == fewest as usize { Ok(solution) } else { Err(fault()) }
    }

    /// Unmakes jumps of one peg, back to a position that `moves` moves lead to. `peg` is where that peg stands, once
    /// it has been chosen.
    fn undo_move(
        &self,
        position: Position,
        peg: Option<Hole>,
        moves: u32,
        undone: &mut Vec<Jump>,
        tried: &mut FxHashSet<(Position, Hole)>,
    ) -> Result<Option<Position>, Halt> {
        for &jump in self.tables.layout.board.jumps() {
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
