//! A window: a few holes whose play is followed exactly, while every other hole is whatever a jump needs it to be.

use std::{cmp::Reverse, collections::BinaryHeap};

use pegsol_core::{Board, Hole, Jump, Position};

use crate::{rules::Bytewise, runtime::parallel::map_parallel};

/// The holes of a window. Each doubles its cost. Nine, an arm and its root, refuted few of the pairs that twelve did.
const WINDOW_HOLES: usize = 13;
/// The most windows on a board: one for each arm of a cross.
const MOST_WINDOWS: usize = 4;
/// The goals that one task looks through.
const GOALS_PER_TASK: usize = 1 << 17;
/// More than any position totals. A pattern that can lead to no goal needs this much.
const OUT_OF_REACH: i32 = 1 << 29;

/// A number for each hole, added up over a position's pegs.
pub(super) struct PegSum(Bytewise<i32>);

impl PegSum {
    pub fn new(terms: &[i32]) -> Self {
        Self(Bytewise::of_terms(terms, 0, |a, b| a + b))
    }

    #[inline]
    pub fn of(&self, position: Position) -> i32 {
        self.0.fold(position, 0, |a, b| a + b)
    }
}

/// The jumps that do one thing to a window's pattern of pegs.
struct Action {
    /// The bits that they flip, and which of those are set afterwards.
    flip: usize,
    after: usize,
    jumps: Vec<Jump>,
}

pub(super) struct Window {
    pub holes: Position,
    /// Gives a position's pattern, which has a bit for each hole of the window.
    bits: PegSum,
    actions: Vec<Action>,
    /// For each pattern, a bit for each action that can lead to it.
    leading_to: Vec<u128>,
}

/// The first step of the cheapest way from a pattern to a goal.
#[derive(Clone, Copy)]
enum FirstStep {
    /// The pattern is that of the goal with this index.
    Arrived(u32),
    /// The action with this index.
    Action(u8),
}

/// For each pattern, the least that a position with it must total under some pagoda to reach a goal.
pub(super) struct LeastTotals<'a> {
    window: &'a Window,
    pub least: Vec<i32>,
    steps: Vec<FirstStep>,
    /// The jump of each action that loses the least weight.
    cheapest: Vec<Jump>,
}

/// The mean number of steps from each hole to the others.
pub(super) fn remoteness(board: &Board) -> Vec<f32> {
    let steps = |hole: Hole| board.distances(hole.into()).into_iter().flatten().sum::<u32>();
    board.holes().map(|hole| steps(hole) as f32 / board.hole_count() as f32).collect()
}

impl Window {
    /// Windows around the holes that are the most remote, since those are the hardest to clear and to reach.
    pub fn around_extremities(board: &Board) -> Vec<Self> {
        let (remoteness, mut holes) = (remoteness(board), Vec::from_iter(board.holes()));
        holes.sort_by(|a, b| remoteness[a.index()].total_cmp(&remoteness[b.index()]));
        let (mut windows, mut covered) = (Vec::new(), Position::EMPTY);
        while let Some(&tip) = holes.iter().rfind(|&&hole| !covered.contains(hole))
            && windows.len() < MOST_WINDOWS
        {
            let (distances, mut nearest) = (board.distances(tip.into()), holes.clone());
            nearest.sort_by_cached_key(|hole| distances[hole.index()].unwrap_or(u32::MAX));
            nearest.truncate(WINDOW_HOLES);
            covered = covered | nearest.iter().copied().collect();
            windows.extend((1..=nearest.len()).rev().find_map(|size| Self::new(board, &nearest[..size])));
        }
        windows
    }

    /// `None` if the holes have more actions than there are bits for.
    fn new(board: &Board, holes: &[Hole]) -> Option<Self> {
        let bit = |hole| holes.iter().position(|&other| other == hole).map_or(0, |index| 1 << index);
        let (bits, mut actions) = (PegSum::new(&Vec::from_iter(board.holes().map(bit))), Vec::<Action>::new());
        for &jump in board.jumps() {
            let [flip, after] = [jump.mask(), jump.to.into()].map(|holes| bits.of(holes) as usize);
            match actions.iter_mut().find(|action| (action.flip, action.after) == (flip, after)) {
                Some(action) => action.jumps.push(jump),
                None => actions.extend((flip != 0).then(|| Action { flip, after, jumps: vec![jump] })),
            }
        }
        let leading_to = |pattern: usize| {
            actions.iter().rfold(0, |set, action| set << 1 | u128::from(pattern & action.flip == action.after))
        };
        let leading_to =
            (actions.len() <= u128::BITS as usize).then(|| (0..1 << holes.len()).map(leading_to).collect())?;
        Some(Self { holes: holes.iter().copied().collect(), bits, actions, leading_to })
    }

    #[inline]
    pub fn pattern(&self, position: Position) -> usize {
        self.bits.of(position) as usize
    }

    /// Dijkstra's search, backwards from the `goals`, under the `weights` of a pagoda. If it is to stop at the pattern
    /// `until`, only that one's need is sure.
    pub fn needs(&self, weights: &[i32], goals: &[Position], until: Option<usize>) -> LeastTotals<'_> {
        let loss = |jump: &Jump| weights[jump.from.index()] + weights[jump.over.index()] - weights[jump.to.index()];
        let cheapest: Vec<Jump> =
            self.actions.iter().flat_map(|it| it.jumps.iter().copied().min_by_key(loss)).collect();
        let (losses, totals) = (Vec::from_iter(cheapest.iter().map(loss)), PegSum::new(weights));
        let none = || vec![(OUT_OF_REACH, 0); self.leading_to.len()];
        let lightest = map_parallel(&Vec::from_iter(goals.chunks(GOALS_PER_TASK).enumerate()), |&(number, goals)| {
            let mut lightest = none();
            for (&goal, index) in goals.iter().zip((number * GOALS_PER_TASK) as u32..) {
                let known = &mut lightest[self.pattern(goal)];
                *known = (totals.of(goal), index).min(*known);
            }
            lightest
        });
        let lesser = |a: Vec<_>, b: Vec<_>| a.into_iter().zip(b).map(|(a, b)| Ord::min(a, b)).collect();
        let lightest = lightest.into_iter().reduce(lesser).unwrap_or_else(none).into_iter();
        let (mut least, mut steps): (Vec<_>, Vec<_>) =
            lightest.map(|(need, goal)| (need, FirstStep::Arrived(goal))).unzip();
        // A need and its pattern share a word, which is quicker to compare than a pair.
        let entry = |need: i32, pattern: usize| Reverse(i64::from(need) << 32 | pattern as i64);
        let reached = least.iter().enumerate().filter(|(_, need)| **need < OUT_OF_REACH);
        let mut queue: BinaryHeap<_> = reached.map(|(pattern, &need)| entry(need, pattern)).collect();
        while let Some(Reverse(word)) = queue.pop() {
            let (need, pattern) = ((word >> 32) as i32, word as u32 as usize);
            if Some(pattern) == until {
                break;
            }
            let mut actions = if need == least[pattern] { self.leading_to[pattern] } else { 0 };
            while actions != 0 {
                let action = actions.trailing_zeros() as usize;
                let (before, more) = (pattern ^ self.actions[action].flip, need + losses[action]);
                if more < least[before] {
                    (least[before], steps[before]) = (more, FirstStep::Action(action as u8));
                    queue.push(entry(more, before));
                }
                actions &= actions - 1;
            }
        }
        LeastTotals { window: self, least, steps, cheapest }
    }
}

impl LeastTotals<'_> {
    /// The indices of the goals that any cheapest way comes to.
    pub fn goals_in_use(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().zip(&self.least).filter_map(|(step, &need)| match *step {
            FirstStep::Arrived(goal) if need < OUT_OF_REACH => Some(goal as usize),
            _ => None,
        })
    }

    /// The jumps of the cheapest way from `pattern`, and the index of the goal that it comes to, if there is a way.
    pub fn way(&self, mut pattern: usize) -> Option<(Vec<Jump>, usize)> {
        let mut jumps = (self.least[pattern] < OUT_OF_REACH).then(Vec::new)?;
        loop {
            match self.steps[pattern] {
                FirstStep::Arrived(goal) => return Some((jumps, goal as usize)),
                FirstStep::Action(action) => {
                    jumps.push(self.cheapest[usize::from(action)]);
                    pattern ^= self.window.actions[usize::from(action)].flip;
                }
            }
        }
    }
}
