//! The search for boards with arms: level by level from both ends, pruned by pagodas that windows make stronger.
//!
//! One side plays from the start. The other plays the [reverse](pegsol_core::Solution::reversed), from the complements
//! of the goal's positions. Each side drops only positions that a [bound](bound) parts from the other's last level, so
//! every solution passes through both last levels. If they are empty, or do not meet, there is none.
//!
//! When both have grown too large, a beam goes on from each towards the other. Finding nothing there proves nothing.

mod bound;
mod checkpoint;
mod learner;
mod ranking;
mod side;
#[cfg(test)]
mod tests;
mod window;

use std::{collections::BTreeSet, path::Path};

use pegsol_core::{Board, Pagoda, Position, Solution, Symmetry};

use self::{
    bound::{BYTES_PER_BOUND, WindowBound},
    learner::{Learner, MOST_NEW_BOUNDS},
    ranking::BeamOrder,
    side::{Level, LevelSide},
    window::Window,
};
use super::{
    run_folder::{RunFolder, resume_or_restart},
    runs::{RUN, RunFile},
};
use crate::{
    model::Limit,
    rules::{Images, fixing},
    runtime::{Control, Event, Halt},
};

/// No beam is wider than this. Past it, the search only seeks a proof.
const WIDEST_BEAM: usize = 4096;
/// For the windows, the linear programs that are under way, and a run on its way to the disk.
const WORKING_BYTES: usize = (3 << 20) + 2 * RUN * size_of::<Position>();

/// A game from `start` to one of `ends`, which all have as many pegs and fewer than it, or `None` if there is none.
///
/// Gives [`Halt::Budget`] if the levels of both sides grow past `width`, and a beam of that width finds nothing. With a
/// `scratch` folder it saves its levels there, and resumes from them. The caller removes it.
pub(crate) fn search(
    board: &Board,
    (start, ends): (Position, &[Position]),
    width: usize,
    control: &Control,
    scratch: Option<&Path>,
) -> Result<Option<Solution>, Halt> {
    let (windows, jumps) = (Window::around_extremities(board), board.jumps());
    let jumps: Vec<_> = jumps.iter().map(|jump| (jump.mask(), jump.mask() ^ jump.to.into())).collect();
    let keeps_ends = |symmetry: &&Symmetry| ends.iter().all(|&end| ends.contains(&symmetry.position(end)));
    let group: Vec<_> = fixing(board, start).filter(keeps_ends).cloned().collect();
    let fixed = WORKING_BYTES + MOST_NEW_BOUNDS * BYTES_PER_BOUND + Images::<Position>::bytes(board, &group);
    let memory = (control.memory() as usize).checked_sub(fixed).ok_or(Limit::Memory)?;
    let images = &Images::new(board, &group);
    let side = |level: &[Position]| {
        let level = BTreeSet::from_iter(level.iter().map(|&position| images.least(position))).into_iter().collect();
        let (levels, learner) = (vec![Level::new(level)], Learner::new(board, images, &windows));
        LevelSide { board, images, jumps: &jumps, levels, learner }
    };
    let folder = scratch.map(|scratch| RunFolder::new(scratch, checkpoint::FORMAT));
    resume_or_restart(folder.as_ref(), control, |folder| {
        let sides = [side(&[start]), side(&Vec::from_iter(ends.iter().map(|&end| board.complement(end))))];
        let (file, is_own_reverse) = (RunFolder::runs(folder.as_ref(), control), ends == [board.complement(start)]);
        let mut search = Search { sides, is_own_reverse, width, memory, symmetries: group.len(), file, control };
        if search.grow_levels(folder)? { meeting(&search.sides, &search.file) } else { search.send_beams() }
    })
}

struct Search<'a> {
    sides: [LevelSide<'a>; 2],
    /// Such a problem has the same levels on both sides, so the second only copies them.
    is_own_reverse: bool,
    width: usize,
    /// For the levels, the goals and the bounds.
    memory: usize,
    symmetries: usize,
    file: RunFile,
    control: &'a Control,
}

impl Search<'_> {
    /// Adds whole levels. True if the sides have come together, and false if they are too wide.
    fn grow_levels(&mut self, mut folder: Option<RunFolder>) -> Result<bool, Halt> {
        let (problem, most) =
            (checkpoint::problem_of(&self.sides), self.memory / (2 * self.symmetries + 1) / size_of::<Position>());
        if let Some(folder) = &folder {
            checkpoint::restore(folder, &problem, &mut self.sides, most, &self.file, self.control)?;
        }
        loop {
            let outcome = self.add_level();
            let has_stopped = matches!(outcome, Ok(Some(false)) | Err(Halt::Limit(_)));
            if let Some(folder) = &mut folder
                && (has_stopped || matches!(outcome, Ok(None)) && folder.is_due(self.control))
            {
                checkpoint::save(folder, &problem, &mut self.sides, &self.file)?;
            }
            if let Some(have_met) = outcome? {
                return Ok(have_met);
            }
        }
    }

    /// Adds a level to the smaller side, or else says whether the sides have come together.
    fn add_level(&mut self) -> Result<Option<bool>, Halt> {
        let [forward, backward] = &self.sides;
        let is_behind = self.is_own_reverse && backward.levels.len() < forward.levels.len();
        let smaller = usize::from(is_behind || backward.last().len() < forward.last().len());
        let (done, held) = (forward.levels.len() + backward.levels.len() - 2, forward.bytes() + backward.bytes());
        if held > self.memory / 8 {
            self.sides.iter_mut().try_for_each(|side| side.spill(&self.file))?;
        }
        let (room, goals) = (self.room(smaller)?, self.sides[1 - smaller].as_goals());
        let left = self.sides[smaller].jumps_from(&goals);
        if self.width > WIDEST_BEAM {
            let (done, total) = (done as u64, Some(done as u64 + u64::from(left)));
            self.control.report(Event::Step { name: "search with windows", done, total });
        }
        match left {
            0 => return Ok(Some(true)),
            _ if is_behind => self.sides[1].levels.push(Level::new(self.sides[0].last().to_vec())),
            _ if self.sides[smaller].last().len() > self.width => return Ok(Some(false)),
            _ => self.sides[smaller].advance(&goals, None, room, self.control)?,
        }
        Ok(None)
    }

    fn send_beams(&mut self) -> Result<Option<Solution>, Halt> {
        let (ranking, width) = (BeamOrder::new(self.sides[0].board), self.width);
        for number in (0..if self.is_own_reverse { 1 } else { 2 }).filter(|_| width <= WIDEST_BEAM) {
            self.room(number)?;
            let (whole_levels, goals) = (self.sides[number].levels.len(), self.sides[1 - number].as_goals());
            while self.sides[number].jumps_from(&goals) > 0 {
                let room = self.room(number)?;
                self.sides[number].advance(&goals, Some((&ranking, width)), room, self.control)?;
            }
            if let Some(solution) = meeting(&self.sides, &self.file)? {
                return Ok(Some(solution));
            }
            self.sides[number].levels.truncate(whole_levels);
        }
        Err(Halt::Budget)
    }

    /// What is left for a new level of this `side`, beside both sides and the goals that the other one gives.
    fn room(&self, side: usize) -> Result<usize, Limit> {
        let goals = 2 * self.symmetries * size_of_val(self.sides[1 - side].last());
        self.memory.checked_sub(self.sides[0].bytes() + self.sides[1].bytes() + goals).ok_or(Limit::Memory)
    }
}

/// A pagoda and a window which show that `position` reaches none of `goals`.
pub(crate) fn separate(
    board: &Board,
    position: Position,
    goals: &[Position],
    control: &Control,
) -> Option<(Pagoda, Position)> {
    let mut windows = Window::around_extremities(board);
    fastrand::Rng::with_seed(position.bits() as u64).shuffle(&mut windows);
    let bound = |window: &Window| {
        Some((WindowBound::separate(board, window, position, goals, control).ok()??.pagoda, window.holes))
    };
    windows.iter().find_map(bound)
}

/// A game through a position where the last levels of the two sides meet.
fn meeting([forward, backward]: &[LevelSide; 2], file: &RunFile) -> Result<Option<Solution>, Halt> {
    let complement = |position| forward.board.complement(position);
    let is_shared = |&&pegs: &&Position| backward.last().binary_search(&forward.images.least(complement(pegs))).is_ok();
    let Some(&middle) = forward.last().iter().find(is_shared) else { return Ok(None) };
    let first_half = forward.jumps_back_from(middle, file)?.into_iter().rev();
    Ok(Some(first_half.chain(backward.jumps_back_from(complement(middle), file)?).collect()))
}
