//! A narrow beam that is played only to learn from.
//!
//! Each position in it should need one move more than its best child seems to, and a lost game is charged for the
//! pegs that it leaves. These are the network's examples.

use pegsol_core::Position;
use serde::{Deserialize, Serialize};

use super::{
    layer::{BeamLayer, Ranked},
    player::Player,
    ranking::{MOVE, Ranking},
};
use crate::{
    model::Limit,
    rules::{MoveList, Word},
    runtime::Control,
};

const WIDTH: usize = 32;
/// The most that chance adds to a score, in moves, so that lessons differ.
const NOISE: f32 = 1.0;
/// A lesson opens with a single line of careless moves, with this much noise. Without that, the network learns one
/// game by heart, and finds no better one.
const OPENING_NOISE: f32 = 3.0;
/// The opening has up to one move for this many jumps of a solution.
const JUMPS_PER_OPENING_MOVE: usize = 6;

/// How many moves a lost game is charged in training. No one style is best for all boards, so a search takes them in turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TrainingStyle {
    /// A high charge: the pegs stay together, and the goal is seldom missed.
    #[default]
    Careful,
    Balanced,
    /// A low charge: games have long sweeps and often end just short of the goal, but the shortest solutions are found.
    Bold,
}

/// The moves that a lost game is charged.
struct Charges {
    per_loss: f32,
    /// For each peg that is no part of the goal.
    per_peg: f32,
    /// For each step from a peg to a hole of the goal, since a far peg is the hardest to mend.
    per_step: f32,
}

impl TrainingStyle {
    pub fn next(self) -> Self {
        match self {
            Self::Careful => Self::Balanced,
            Self::Balanced => Self::Bold,
            Self::Bold => Self::Careful,
        }
    }

    fn charges(self) -> Charges {
        match self {
            Self::Careful => Charges { per_loss: 1.5, per_peg: 1.0, per_step: 0.15 },
            Self::Balanced => Charges { per_loss: 1.0, per_peg: 0.7, per_step: 0.05 },
            Self::Bold => Charges { per_loss: 0.4, per_peg: 0.6, per_step: 0.0 },
        }
    }
}

pub struct Lessons<'a> {
    player: &'a Player<'a>,
    /// The holes that have a peg in some finish.
    goal_holes: Position,
    charges: Charges,
    /// What a peg in each hole is charged for its distance.
    per_hole: Vec<f32>,
}

impl<'a> Lessons<'a> {
    pub fn new(player: &'a Player<'a>, style: TrainingStyle) -> Self {
        let board = &player.problem.board;
        let goal_holes = match &player.problem.finishes {
            Some(finishes) => finishes.iter().fold(Position::EMPTY, |holes, &finish| holes | finish),
            None => board.full(),
        };
        let charges = style.charges();
        let (mut per_hole, mut near) = (vec![0.0; board.hole_count()], goal_holes);
        loop {
            let wider = near.holes().fold(near, |holes, hole| holes | player.neighbours[hole.index()]);
            if wider == near {
                return Self { player, goal_holes, charges, per_hole };
            }
            board.complement(near).holes().for_each(|hole| per_hole[hole.index()] += charges.per_step);
            near = wider;
        }
    }

    /// The moves that a game is charged for ending in `pegs`: none if it is won.
    fn charge(&self, pegs: u128) -> f32 {
        let pegs = Position::from_bits(pegs);
        let useful = (pegs & self.goal_holes).len().min(self.player.problem.goal.pegs());
        let distance: f32 = pegs.holes().map(|hole| self.per_hole[hole.index()]).sum();
        match pegs.len() - useful {
            0 => 0.0,
            surplus => self.charges.per_loss + surplus as f32 * self.charges.per_peg + distance,
        }
    }

    /// Plays one lesson. Returns its positions, each with the moves that it seems to need, and the effort.
    #[inline(always)]
    pub fn play(&self, ranking: &Ranking, seed: u64, control: &Control) -> Result<(Vec<(Position, f32)>, u64), Limit> {
        let Player { problem, generator, pagodas, most_moves, .. } = self.player;
        let mut random = fastrand::Rng::with_seed(seed);
        let opening = random.u32(0..=problem.jumps() / JUMPS_PER_OPENING_MOVE as u32);
        // The same position gets the same noise, so that its repeats are still found.
        let salt = random.u128(..) | 1;
        let chance = |pegs: u128| pegs.wrapping_mul(salt).slot(10) as f32 / 1024.0;
        let (mut examples, mut effort) = (Vec::new(), 0);
        let (mut moves, mut children) = (MoveList::default(), Vec::new());
        let mut parents = vec![Ranked::new(0, problem.start.bits())];
        for played in 0..problem.jumps() {
            control.check()?;
            let (width, noise) = if played < opening { (1, OPENING_NOISE) } else { (WIDTH, NOISE) };
            let mut next = BeamLayer::new(width, &parents);
            for parent in parents.iter().map(|parent| parent.pegs()) {
                // If the moves are too many, those listed will do.
                let _ = generator.list(parent, &mut moves, *most_moves);
                effort += 1 + moves.len() as u64;
                let (units, mut best) = (ranking.units(parent), f32::INFINITY);
                children.clear();
                for child in moves.positions() {
                    if child.count_ones() == problem.goal.pegs() {
                        best = best.min(self.charge(child));
                    } else if child.count_ones() > problem.goal.pegs() && !pagodas.refute(child) {
                        let counts = self.player.counts(child, problem.regions.cover(child));
                        let score = ranking.score((parent, &units), child, counts);
                        best = best.min(score as f32 / MOVE);
                        let score = score.wrapping_add((chance(child) * noise * MOVE) as i32);
                        if score <= next.cutoff() {
                            children.push(Ranked::new(score, child));
                        }
                    }
                }
                next.add(&children);
                examples.push((parent.position(), if best.is_finite() { 1.0 + best } else { self.charge(parent) }));
            }
            parents = next.finish().0;
        }
        Ok((examples, effort))
    }
}
