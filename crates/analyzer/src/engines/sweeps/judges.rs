//! Deciding whether some solution passes through two positions, which one move joins.

use pegsol_core::{Board, Goal, Position, Solution};

use crate::{
    engines::{beam::reversed, census::PositionSet},
    model::{Reason, Verdict},
    rules::game_through,
    runtime::{Error, Halt},
};

/// How hard to try.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Thoroughness {
    /// Microseconds: enough to see that a position is soon stuck.
    Glance,
    /// Milliseconds.
    Cheap,
    /// Seconds.
    Thorough,
}

/// Decides a start and a goal as well as it is asked to. It fails with [`Halt::Budget`] once it has been asked too much.
pub(crate) type Decide<'a> = &'a mut dyn FnMut((Position, Goal), Thoroughness) -> Result<Option<Verdict>, Halt>;

/// The game that plays `head` backwards up to `before`, then the move to `after`, and then `tail`.
fn join(board: &Board, head: &Solution, before: Position, after: Position, tail: &Solution) -> Result<Solution, Error> {
    let parts = [&head.reversed(), &game_through(board, &[before, after])?, tail];
    Ok(parts.into_iter().flat_map(Solution::jumps).copied().collect())
}

pub(super) trait Judge {
    /// `None` if it is unsure, and [`Halt::Budget`] if it has been asked too much.
    fn judge(&mut self, before: Position, after: Position, thorough: bool) -> Result<Option<Verdict>, Halt>;
}

/// Searches on both sides of the move. A long move leaves few pegs after it or few empty holes before it, so one of
/// the two games is small.
pub(super) struct BySearch<'a> {
    pub board: &'a Board,
    pub problem: (Position, Goal),
    pub decide: Decide<'a>,
}

impl Judge for BySearch<'_> {
    fn judge(&mut self, before: Position, after: Position, thorough: bool) -> Result<Option<Verdict>, Halt> {
        let (start, goal) = self.problem;
        let sides = [reversed(self.board, start, Goal::Pattern(before)).expect("the goal is a pattern"), (after, goal)];
        let smaller_first = if sides[0].0.len() <= sides[1].0.len() { [0, 1] } else { [1, 0] };
        let mut games = [None, None];
        let first = if thorough { Thoroughness::Cheap } else { Thoroughness::Glance };
        for thoroughness in [first, if thorough { Thoroughness::Thorough } else { Thoroughness::Cheap }] {
            for side in smaller_first {
                if games[side].is_none() {
                    match (self.decide)(sides[side], thoroughness)? {
                        Some(Verdict::Solvable(game)) => games[side] = Some(game),
                        impossible @ Some(Verdict::Impossible(_)) => return Ok(impossible),
                        _ => {}
                    }
                }
            }
        }
        let [Some(head), Some(tail)] = games else { return Ok(None) };
        Ok(Some(Verdict::Solvable(join(self.board, &head, before, after, &tail)?)))
    }
}

/// Looks both positions up among the winning ones.
pub(super) struct ByLookup<'a> {
    pub board: &'a Board,
    pub problem: (Position, Goal),
    pub winning: &'a PositionSet,
}

impl ByLookup<'_> {
    /// A solution that makes a move between two winning positions.
    pub fn through(&self, before: Position, after: Position) -> Result<Solution, Error> {
        let (start, goal) = self.problem;
        let head = self.walk(before, |position| position == start, |position| self.board.complement(position))?;
        let tail = self.walk(after, |position| goal.is_met(position), |position| position)?;
        join(self.board, &head, before, after, &tail)
    }

    /// Makes the jumps that are legal in `view` of the position, and stay among the winning ones, until it `is_done`.
    /// Every winning position has a winning one before it and after it, so this never needs to go back.
    fn walk(
        &self,
        mut position: Position,
        is_done: impl Fn(Position) -> bool,
        view: impl Fn(Position) -> Position,
    ) -> Result<Solution, Error> {
        let mut jumps = Vec::new();
        'walk: while !is_done(position) {
            for jump in self.board.legal_jumps(view(position)) {
                if self.winning.contains(position ^ jump.mask())? {
                    position = position ^ jump.mask();
                    jumps.push(jump);
                    continue 'walk;
                }
            }
            return Err(Error::Internal("a winning position is not on any solution".into()));
        }
        Ok(jumps.into_iter().collect())
    }
}

impl Judge for ByLookup<'_> {
    fn judge(&mut self, before: Position, after: Position, _: bool) -> Result<Option<Verdict>, Halt> {
        let wins = self.winning.contains(after)? && self.winning.contains(before)?;
        Ok(Some(if wins {
            Verdict::Solvable(self.through(before, after)?)
        } else {
            Verdict::Impossible(Reason::Exhaustion)
        }))
    }
}
