//! The search for boards with arms: level by level from both ends, pruned by pagodas that windows make stronger.
//!
//! One side plays from the start. The other plays the [reverse](pegsol_core::Solution::reversed), from the complements
//! of the goal's positions. Each side drops only positions that a [bound](bound) parts from the other's last level, so
//! every solution passes through both last levels. If they are empty, or do not meet, there is none.
//!
//! When both have grown too large, a beam goes on from each towards the other. Finding nothing there proves nothing.

mod bound;
mod learner;
mod ranking;
mod window;

use std::collections::BTreeSet;

use pegsol_core::{Board, Jump, Pagoda, Position, Solution, Symmetry};

use self::{
    bound::{BYTES_PER_BOUND, WindowBound},
    learner::{Learner, MOST_NEW_BOUNDS, TASK},
    ranking::BeamOrder,
    window::Window,
};
use crate::{
    model::Limit,
    rules::{Images, fixing},
    runtime::{
        Control, Halt,
        parallel::{map_pieces, sort_and_dedup},
    },
};

/// No beam is wider than this. Past it, the search only seeks a proof.
const WIDEST_BEAM: usize = 4096;
/// A level this few jumps from the other side's is not worth a linear program.
const NEARLY_MET: u32 = 2;
/// For each position that a step lists: its 16 bytes, twice while they are gathered, and as much again for the rest.
const BYTES_PER_POSITION: usize = 64;
/// For the windows, and for the linear programs that are under way.
const WORKING_BYTES: usize = 3 << 20;

/// A game from `start` to one of `ends`, which all have as many pegs and fewer than it, or `None` if there is none.
///
/// Gives [`Halt::Budget`] if the levels of both sides grow past `width`, and a beam of that width finds nothing.
pub(crate) fn search(
    board: &Board,
    start: Position,
    ends: &[Position],
    width: usize,
    control: &Control,
) -> Result<Option<Solution>, Halt> {
    let (windows, jumps) = (Window::around_extremities(board), board.jumps());
    let jumps: Vec<_> = jumps.iter().map(|jump| (jump.mask(), jump.mask() ^ jump.to.into())).collect();
    let keeps_ends = |symmetry: &&Symmetry| ends.iter().all(|&end| ends.contains(&symmetry.position(end)));
    let group: Vec<_> = fixing(board, start).filter(keeps_ends).cloned().collect();
    let fixed = WORKING_BYTES + MOST_NEW_BOUNDS * BYTES_PER_BOUND + Images::<Position>::bytes(board, &group);
    let memory = (control.memory() as usize).checked_sub(fixed).ok_or(Limit::Memory)?;
    // What is left for a new level, beside both sides and the goals that the `other` one gives.
    let room = |sides: &[LevelSide; 2], other: usize| {
        let goals = 2 * group.len() * size_of_val(sides[other].last());
        memory.checked_sub(sides[0].bytes() + sides[1].bytes() + goals).ok_or(Limit::Memory)
    };
    let images = &Images::new(board, &group);
    let side = |level: &[Position]| {
        let level = BTreeSet::from_iter(level.iter().map(|&position| images.least(position))).into_iter().collect();
        LevelSide { board, images, jumps: &jumps, levels: vec![level], learner: Learner::new(board, images, &windows) }
    };
    let mut sides = [side(&[start]), side(&Vec::from_iter(ends.iter().map(|&end| board.complement(end))))];
    let is_own_reverse = ends == [board.complement(start)];
    loop {
        // A problem that is its own reverse has the same levels on both sides, so the second only copies them.
        let is_behind = is_own_reverse && sides[1].levels.len() < sides[0].levels.len();
        let smaller = usize::from(is_behind || sides[1].last().len() < sides[0].last().len());
        let (room, goals) = (room(&sides, 1 - smaller)?, sides[1 - smaller].as_goals());
        match sides[smaller].jumps_from(&goals) {
            0 => return Ok(meeting(&sides)),
            _ if is_behind => sides[1].levels.push(sides[0].last().to_vec()),
            _ if sides[smaller].last().len() > width => break,
            _ => sides[smaller].advance(&goals, None, room, control)?,
        }
    }
    let ranking = BeamOrder::new(board);
    for number in (0..if is_own_reverse { 1 } else { 2 }).filter(|_| width <= WIDEST_BEAM) {
        room(&sides, 1 - number)?;
        let (whole_levels, goals) = (sides[number].levels.len(), sides[1 - number].as_goals());
        while sides[number].jumps_from(&goals) > 0 {
            let room = room(&sides, 1 - number)?;
            sides[number].advance(&goals, Some((&ranking, width)), room, control)?;
        }
        if let Some(solution) = meeting(&sides) {
            return Ok(Some(solution));
        }
        sides[number].levels.truncate(whole_levels);
    }
    Err(Halt::Budget)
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
fn meeting([forward, backward]: &[LevelSide; 2]) -> Option<Solution> {
    let complement = |position| forward.board.complement(position);
    let &middle = forward.last().iter().find(|&&pegs| backward.has(backward.last(), complement(pegs)))?;
    let (first_half, second_half) = (forward.jumps_back_from(middle), backward.jumps_back_from(complement(middle)));
    Some(first_half.into_iter().rev().chain(second_half).collect())
}

struct LevelSide<'a> {
    board: &'a Board,
    images: &'a Images<Position>,
    /// Each jump's holes, and those of them that must have pegs.
    jumps: &'a [(Position, Position)],
    /// The positions after each number of jumps, sorted.
    levels: Vec<Vec<Position>>,
    learner: Learner<'a>,
}

impl LevelSide<'_> {
    fn last(&self) -> &[Position] {
        &self.levels[self.levels.len() - 1]
    }

    fn bytes(&self) -> usize {
        self.levels.iter().map(|level| size_of_val(&level[..])).sum::<usize>()
            + self.learner.bounds.len() * BYTES_PER_BOUND
    }

    /// Whether `level` has `position` or an image of it.
    fn has(&self, level: &[Position], position: Position) -> bool {
        level.binary_search(&self.images.least(position)).is_ok()
    }

    /// The positions that the other side must come to.
    fn as_goals(&self) -> Vec<Position> {
        let images = |&position: &Position| self.images.of(self.board.complement(position));
        map_pieces(self.last(), TASK, |piece| Vec::from_iter(piece.iter().flat_map(images))).concat()
    }

    /// How many jumps the last level is from `goals`. It is 0 if either is empty.
    fn jumps_from(&self, goals: &[Position]) -> u32 {
        self.last().first().zip(goals.first()).map_or(0, |(position, goal)| position.len() - goal.len())
    }

    /// Adds a level, in `room` bytes. A `beam` keeps only so many of its positions.
    fn advance(
        &mut self,
        goals: &[Position],
        beam: Option<(&BeamOrder, usize)>,
        room: usize,
        control: &Control,
    ) -> Result<(), Limit> {
        control.check()?;
        let legal = |&pegs: &Position| {
            self.jumps.iter().filter(move |&&(holes, full)| pegs & holes == full).map(move |&(holes, _)| pegs ^ holes)
        };
        let counts = map_pieces(self.last(), TASK, |piece| piece.iter().flat_map(legal).count());
        if counts.iter().sum::<usize>() * BYTES_PER_POSITION > room {
            return Err(Limit::Memory);
        }
        let children =
            |piece: &[Position]| Vec::from_iter(piece.iter().flat_map(legal).map(|it| self.images.least(it)));
        let mut level = map_pieces(self.last(), TASK, children).concat();
        sort_and_dedup(&mut level);
        control.check()?;
        self.learner.prune(&mut level, 0);
        if self.jumps_from(goals) > NEARLY_MET {
            let width = beam.map_or(usize::MAX, |(_, width)| width);
            beam.iter().for_each(|(ranking, _)| ranking.sort(&mut level, &self.learner.bounds));
            self.learner.learn(&mut level, width, goals, control)?;
            level.truncate(width);
            beam.iter().for_each(|_| level.sort_unstable());
        }
        level.shrink_to_fit();
        self.levels.push(level);
        Ok(())
    }

    /// The jumps that lead to `position` of the last level, the last one first.
    fn jumps_back_from(&self, mut position: Position) -> Vec<Jump> {
        let unmake = |level: &Vec<Position>| {
            let leads_there = |jump: &&Jump| {
                let before = position ^ jump.mask();
                jump.is_legal(before) && self.has(level, before)
            };
            let &jump = self.board.jumps().iter().find(leads_there)?;
            position = position ^ jump.mask();
            Some(jump)
        };
        self.levels.iter().rev().skip(1).map_while(unmake).collect()
    }
}
