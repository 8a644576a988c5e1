//! One pass of the beam, from the start to the goal.

use pegsol_core::{Position, Solution};
use rayon::prelude::*;

use super::{
    network::{Network, Weights},
    ranking::Ranking,
};
use crate::{
    engines::moves::rules::{Direction, Generator, MoveList, Pagodas, Problem},
    runtime::{Control, Halt, simd::Simd},
};

/// The most moves of one position that are tried. Only a contrived position has more.
pub const MOST_MOVES: usize = 1 << 14;
/// The parents of one task.
const TASK: usize = 256;
/// A layer is expanded in this many rounds. Each tightens the score that later children must beat.
const ROUNDS: usize = 32;

/// A position with its score. Better ones sort first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ranked {
    pub score: i32,
    /// Two halves, since a `u128` would be padded to 32 bytes in all.
    halves: [u64; 2],
}

impl Ranked {
    #[inline(always)]
    pub fn new(score: i32, pegs: u128) -> Self {
        Self { score, halves: [pegs as u64, (pegs >> 64) as u64] }
    }

    #[inline(always)]
    pub fn pegs(self) -> u128 {
        u128::from(self.halves[0]) | u128::from(self.halves[1]) << 64
    }
}

/// What a pass came to.
pub struct Pass {
    pub solution: Option<Solution>,
    /// Whether it left nothing out. Then no solution is shorter than its own or, without one, within its limit.
    pub is_exhaustive: bool,
}

/// The tables that passes and training share.
pub struct Beam<'a> {
    pub(super) problem: &'a Problem,
    pub(super) generator: Generator<u128>,
    pub(super) pagodas: Pagodas,
    pub(super) simd: Simd,
}

/// The children of some parents.
#[derive(Default)]
struct Brood {
    children: Vec<Ranked>,
    winner: Option<u128>,
    left_some_out: bool,
    effort: u64,
}

impl Brood {
    fn absorb(&mut self, other: Self) {
        self.children.extend(other.children);
        self.winner = self.winner.or(other.winner);
        self.left_some_out |= other.left_some_out;
        self.effort += other.effort;
    }
}

impl<'a> Beam<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            generator: Generator::new(&problem.board, Direction::Forward),
            pagodas: Pagodas::new(problem, Direction::Forward),
            simd: Simd::detect(),
        }
    }

    /// The memory that a pass needs for each position of its width: a layer for each move, and the children that wait.
    pub fn bytes_per_width(limit: u32) -> u64 {
        (u64::from(limit) + 12) * size_of::<Ranked>() as u64
    }

    /// Looks for a solution of at most `limit` moves, keeping `width` positions after each. `effort` grows by what
    /// that took.
    pub fn pass(
        &self,
        weights: &Weights,
        width: usize,
        limit: u32,
        effort: &mut u64,
        control: &Control,
    ) -> Result<Pass, Halt> {
        let ranking = Ranking::new(&Network::new(self.problem, weights), self.problem.start.len());
        let mut layers = vec![vec![Ranked::new(0, self.problem.start.bits())]];
        let mut is_exhaustive = true;
        for moves_left in (0..limit).rev() {
            let brood = self.next_layer(&ranking, &layers[layers.len() - 1], width, moves_left, control)?;
            *effort += brood.effort;
            if let Some(winner) = brood.winner {
                return Ok(Pass { solution: Some(self.solution(&layers, winner)?), is_exhaustive });
            }
            is_exhaustive &= !brood.left_some_out;
            layers.push(brood.children);
        }
        Ok(Pass { solution: None, is_exhaustive })
    }

    /// The best `width` children of `parents`, in order.
    fn next_layer(
        &self,
        ranking: &Ranking,
        parents: &[Ranked],
        width: usize,
        moves_left: u32,
        control: &Control,
    ) -> Result<Brood, Halt> {
        let (mut layer, mut cutoff) = (Brood::default(), i32::MAX);
        let rounds = parents.chunks((width / ROUNDS).max(4 * TASK));
        let last = rounds.len();
        for (done, round) in (1..).zip(rounds) {
            let expand = |parents| {
                control.check()?;
                Ok(self.simd.run(
                    #[inline(always)]
                    || self.expand(ranking, parents, moves_left, cutoff),
                ))
            };
            let broods: Vec<Result<Brood, Halt>> = round.par_chunks(TASK).map(expand).collect();
            for brood in broods {
                layer.absorb(brood?);
            }
            if layer.winner.is_some() {
                break;
            }
            if layer.children.len() > 2 * width || done == last {
                layer.children.par_sort_unstable();
                layer.children.dedup();
                drop_members(&mut layer.children, parents);
                if layer.children.len() > width {
                    layer.children.truncate(width);
                    (cutoff, layer.left_some_out) = (layer.children[width - 1].score, true);
                }
            }
        }
        layer.children.shrink_to_fit();
        Ok(layer)
    }

    /// The children that score no more than `cutoff`, and may reach the goal in `moves_left` more moves.
    #[inline(always)]
    fn expand(&self, ranking: &Ranking, parents: &[Ranked], moves_left: u32, cutoff: i32) -> Brood {
        let (mut brood, mut moves) = (Brood::default(), MoveList::default());
        let goal = self.problem.goal;
        let goal_pegs = goal.pegs();
        for parent in parents.iter().map(|parent| parent.pegs()) {
            brood.left_some_out |= self.generator.list(parent, &mut moves, MOST_MOVES).is_err();
            brood.effort += 1 + moves.len() as u64;
            let units = ranking.units(parent);
            for child in moves.positions() {
                if child.count_ones() <= goal_pegs {
                    if child.count_ones() == goal_pegs && goal.is_met(Position::from_bits(child)) {
                        brood.winner.get_or_insert(child);
                    }
                    continue;
                }
                let cover = self.problem.regions.cover(child);
                if self.problem.moves_to_goal(cover) <= moves_left {
                    let score = ranking.score((parent, &units), child, cover.full);
                    if score <= cutoff && !self.pagodas.refute(child) {
                        brood.children.push(Ranked::new(score, child));
                    }
                }
            }
        }
        brood
    }

    fn solution(&self, layers: &[Vec<Ranked>], winner: u128) -> Result<Solution, Halt> {
        let mut path = vec![Position::from_bits(winner)];
        for layer in layers.iter().rev() {
            let mut candidates = layer.iter().map(|ranked| Position::from_bits(ranked.pegs()));
            path.insert(0, Problem::parent(&self.generator, path[0], &mut candidates)?);
        }
        self.problem.solution(&path)
    }
}

/// Drops the children that are also parents, and so were reached a move sooner. Both lists are sorted.
pub fn drop_members(children: &mut Vec<Ranked>, parents: &[Ranked]) {
    let mut parents = parents.iter().peekable();
    children.retain(|child| {
        while parents.next_if(|&parent| parent < child).is_some() {}
        parents.peek() != Some(&child)
    });
}
