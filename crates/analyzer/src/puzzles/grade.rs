//! A pack of puzzles, each solved and graded like any other position.

use std::sync::Mutex;

use pegsol_core::{Position, Solution};

use super::Puzzles;
use crate::{
    model::{Limit, Measure, Problem},
    rules::keeps_goal,
    runtime::{Control, Error, Event, Halt, Room, limited, lock, parallel::try_for_each},
};

/// The least memory for grading one puzzle beside others.
const LANE_MEMORY: u64 = 128 << 20;

/// One level of a [`Pack`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Puzzle {
    /// Its pegs.
    pub pegs: Position,
    /// How many of the goal's symmetries fix it, the identity counted, if the board's are known.
    pub symmetries: Option<u32>,
    /// Its legal jumps.
    pub first_jumps: u32,
    /// Those of them that win.
    pub winning_first_jumps: u32,
    /// The chance of reaching the goal when every jump is picked uniformly from the legal ones.
    pub odds: f64,
    /// A solution, which has been replayed.
    pub solution: Solution,
}

/// Some puzzles, the easiest first.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pack {
    /// They are fewer than were asked for only if there are no more, or beside a `limit`.
    pub puzzles: Vec<Puzzle>,
    /// What stopped the work.
    pub limit: Option<Limit>,
}

impl Puzzles<'_> {
    /// So many of them, each as likely as any other. The same `seed` gives the same ones on any number of threads.
    ///
    /// # Errors
    ///
    /// If a part of a set that is on disk cannot be read.
    pub fn sample(&self, count: usize, seed: u64, control: &Control) -> Result<Pack, Error> {
        // The sets have one half of the memory. The other is for the pack and for its grading.
        let (control, mut drawn) = (&control.for_half_the_memory().for_half_the_memory(), Vec::new());
        let (room, graded) = (Room::new(control.memory()), Mutex::new(Vec::new()));
        // Under a time limit, half of it is left for grading those that have been found.
        let drawing = control.time_left().map_or(control.clone(), |left| control.for_at_most(left / 2));
        let drawing = limited(self.draw(count, seed, &drawing, &mut |pegs| {
            room.take(4 * size_of::<Puzzle>() + 4 * pegs.len() as usize).map(|()| drawn.push(pegs))
        }))?;
        let lanes = rayon::current_num_threads().min((control.memory() / LANE_MEMORY).max(1) as usize);
        let lane = &control.for_a_lane(lanes).with_progress(|_| ());
        let grading = limited(try_for_each(drawn.len(), lanes, |at| {
            let puzzle = self.grade(drawn[at], lane)?;
            let graded = &mut *lock(&graded);
            graded.push(puzzle);
            control.report(Event::Problems { done: graded.len() as u64, total: drawn.len() as u64 });
            Ok(())
        }))?;
        let mut puzzles = std::mem::take(&mut *lock(&graded));
        // The last bits of a sum depend on its order, and the pack's order must not.
        puzzles.sort_by(|a, b| (b.odds as f32).total_cmp(&(a.odds as f32)).then(a.pegs.cmp(&b.pegs)));
        Ok(Pack { puzzles, limit: drawing.and(grading).err() })
    }

    fn grade(&self, pegs: Position, control: &Control) -> Result<Puzzle, Halt> {
        let (board, goal) = (self.solver.board(), self.request.goal);
        let images =
            Vec::from_iter(board.symmetries().iter().filter(|it| keeps_goal(it, goal)).map(|it| it.position(pegs)));
        let symmetries = board.knows_symmetries().then(|| images.iter().filter(|&&image| image == pegs).count() as u32);
        let pegs = images.into_iter().fold(pegs, Ord::min);
        let solved =
            self.solver.solve(&Problem::new(pegs, goal).measures(Measure::Odds.into()).first_jumps(true), control)?;
        solved.limit.map_or(Ok(()), Err)?;
        let puzzle = || {
            let (solution, first_jumps) = (solved.verdict.solution()?.clone(), solved.first_jumps()?);
            let (odds, winning_first_jumps) = (*solved.odds.known()?, *solved.winning_first_jumps.known()?);
            Some(Puzzle { pegs, symmetries, first_jumps, winning_first_jumps, odds, solution })
        };
        Ok(puzzle().ok_or_else(|| Error::Internal("a puzzle has no solution".into()))?)
    }
}
