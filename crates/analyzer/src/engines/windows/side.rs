//! The levels that the search has reached from one end.

use pegsol_core::{Board, Jump, Position};

use super::{
    bound::BYTES_PER_BOUND,
    learner::{Learner, TASK},
    ranking::BeamOrder,
};
use crate::{
    engines::runs::{Run, RunFile},
    model::Limit,
    rules::Images,
    runtime::{
        Control, Halt,
        parallel::{map_pieces, sort_and_dedup},
    },
};

/// A level this few jumps from the other side's is not worth a linear program.
const NEARLY_MET: u32 = 2;
/// For each position that a step holds: its 16 bytes, twice while they are gathered, and as much again for the rest.
const BYTES_PER_POSITION: usize = 64;

/// The positions after some number of jumps, sorted. They are in memory, on the disk, or both.
#[derive(Default)]
pub(super) struct Level {
    pub positions: Vec<Position>,
    pub runs: Vec<Run>,
}

impl Level {
    pub fn new(mut positions: Vec<Position>) -> Self {
        positions.shrink_to_fit();
        Self { positions, runs: Vec::new() }
    }

    /// The first of `wanted` that it has.
    fn first_of(&self, wanted: &[Position], file: &RunFile) -> Result<Option<usize>, Halt> {
        let first_in = |sorted: &[Position]| wanted.iter().position(|pegs| sorted.binary_search(pegs).is_ok());
        let (mut first, mut piece) = (first_in(&self.positions), Vec::new());
        for &run in &self.runs {
            piece.clear();
            file.read(run, &mut piece)?;
            first = first.into_iter().chain(first_in(&piece)).min();
        }
        Ok(first)
    }
}

pub(super) struct LevelSide<'a> {
    pub board: &'a Board,
    pub images: &'a Images<Position>,
    /// Each jump's holes, and those of them that must have pegs.
    pub jumps: &'a [(Position, Position)],
    /// The last is always in memory.
    pub levels: Vec<Level>,
    pub learner: Learner<'a>,
}

impl LevelSide<'_> {
    pub fn last(&self) -> &[Position] {
        &self.levels[self.levels.len() - 1].positions
    }

    pub fn bytes(&self) -> usize {
        self.levels.iter().map(|level| size_of_val(&level.positions[..])).sum::<usize>()
            + self.learner.bounds.len() * BYTES_PER_BOUND
    }

    /// Puts every level on the disk, and keeps only the last in memory.
    pub fn spill(&mut self, file: &RunFile) -> Result<(), Halt> {
        for level in self.levels.iter_mut().filter(|level| level.runs.is_empty()) {
            let mut runs = Vec::new();
            file.write(&mut level.positions.iter().copied(), &mut runs)?;
            level.runs = runs;
        }
        self.levels.iter_mut().rev().skip(1).for_each(|level| level.positions = Vec::new());
        Ok(())
    }

    /// The positions that the other side must come to.
    pub fn as_goals(&self) -> Vec<Position> {
        let images = |&position: &Position| self.images.of(self.board.complement(position));
        map_pieces(self.last(), TASK, |piece| Vec::from_iter(piece.iter().flat_map(images))).concat()
    }

    /// How many jumps the last level is from `goals`. It is 0 if either is empty.
    pub fn jumps_from(&self, goals: &[Position]) -> u32 {
        self.last().first().zip(goals.first()).map_or(0, |(position, goal)| position.len() - goal.len())
    }

    /// Adds a level, in `room` bytes. A `beam` keeps only so many of its positions.
    pub fn advance(
        &mut self,
        goals: &[Position],
        beam: Option<(&BeamOrder, usize)>,
        room: usize,
        control: &Control,
    ) -> Result<(), Limit> {
        let mut level = self.children(room / BYTES_PER_POSITION, control)?;
        if self.jumps_from(goals) > NEARLY_MET {
            let width = beam.map_or(usize::MAX, |(_, width)| width);
            beam.iter().for_each(|(ranking, _)| ranking.sort(&mut level, &self.learner.bounds));
            self.learner.learn(&mut level, width, goals, control)?;
            level.truncate(width);
            beam.iter().for_each(|_| level.sort_unstable());
        }
        self.levels.push(Level::new(level));
        Ok(())
    }

    /// The children of the last level that no bound refutes. They are listed in batches, so that `most` are held at once.
    fn children(&self, most: usize, control: &Control) -> Result<Vec<Position>, Limit> {
        let legal = |&pegs: &Position| {
            self.jumps.iter().filter(move |&&(holes, full)| pegs & holes == full).map(move |&(holes, _)| pegs ^ holes)
        };
        let children =
            |piece: &[Position]| Vec::from_iter(piece.iter().flat_map(legal).map(|it| self.images.least(it)));
        let counts = map_pieces(self.last(), TASK, |piece| piece.iter().flat_map(legal).count());
        let (mut level, mut counts, mut parents) = (Vec::new(), counts.into_iter().peekable(), self.last());
        while !parents.is_empty() {
            control.check()?;
            let (mut held, mut pieces) = (level.len(), 0);
            while let Some(count) = counts.next_if(|count| held + count <= most) {
                (held, pieces) = (held + count, pieces + 1);
            }
            // With ever smaller batches, the sorting would never end.
            if pieces == 0 || level.len() > most / 4 * 3 {
                return Err(Limit::Memory);
            }
            let mut batch = map_pieces(&parents[..parents.len().min(pieces * TASK)], TASK, children).concat();
            parents = parents.get(pieces * TASK..).unwrap_or_default();
            sort_and_dedup(&mut batch);
            self.learner.prune(&mut batch, 0);
            level = [level, batch].concat();
            level.sort();
            level.dedup();
        }
        Ok(level)
    }

    /// The jumps that lead to `position` of the last level, the last one first.
    pub fn jumps_back_from(&self, mut position: Position, file: &RunFile) -> Result<Vec<Jump>, Halt> {
        let mut game = Vec::new();
        for level in self.levels.iter().rev().skip(1) {
            let jumps = Vec::from_iter(self.board.jumps().iter().filter(|jump| jump.is_legal(position ^ jump.mask())));
            let parents = Vec::from_iter(jumps.iter().map(|jump| self.images.least(position ^ jump.mask())));
            let Some(parent) = level.first_of(&parents, file)? else { break };
            position = position ^ jumps[parent].mask();
            game.push(*jumps[parent]);
        }
        Ok(game)
    }
}
