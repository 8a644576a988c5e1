//! Teaches the network from its own games, by temporal differences.
//!
//! A **lesson** plays a narrow beam through the problem. Each position in it should need one move more than its best
//! child, and the last ones are judged by the pegs that they leave. The network is then moved towards those values.

use pegsol_core::{Goal, Position};

use super::{
    network::{Example, Network, Row, UNITS, Weights},
    pass::{Beam, MOST_MOVES, Ranked},
    ranking::{MOVE, Ranking},
};
use crate::{
    engines::{lines::Word, moves::rules::MoveList},
    model::Limit,
    runtime::Control,
};

/// The width of a lesson's beam.
const LESSON_WIDTH: usize = 64;
/// The most that chance adds to a score in a lesson, in moves, so that lessons differ.
const NOISE: f32 = 0.5;
/// How far a position's value follows what its best child came to, rather than the network's guess for that child.
const LAMBDA: f32 = 0.7;
/// The moves that a lost game is charged for each peg too many.
const PENALTY: f32 = 1.0;
/// How many examples are kept to learn from.
const REMEMBERED: usize = 100_000;
/// How often an example is learned from, on average.
const REUSE: f32 = 1.0;
/// How many examples make one change of the weights.
const BATCH: usize = 64;
/// The size of a change at the start of training. It falls to the end.
const RATE: f32 = 0.002;

/// Trains `weights` for about `allowed` effort. `effort` grows by what that took.
pub fn train(
    beam: &Beam,
    weights: &Weights,
    allowed: u64,
    effort: &mut u64,
    control: &Control,
) -> Result<Weights, Limit> {
    let mut network = Network::new(beam.problem, weights);
    let mut adam = Adam::new(&network);
    let mut random = fastrand::Rng::with_seed(allowed);
    let (mut examples, mut spent) = (Vec::<Example>::new(), 0);
    let mut fresh = 0;
    while spent < allowed {
        control.check()?;
        let ranking = Ranking::new(&network, beam.problem.start.len());
        let seed = random.u64(..);
        let rate = RATE * (1.0 - spent as f32 / allowed as f32).max(0.05);
        let count = (fresh as f32 * REUSE) as usize;
        let ((lesson, played), _loss) = rayon::join(
            || {
                beam.simd.run(
                    #[inline(always)]
                    || play(beam, &ranking, seed),
                )
            },
            || {
                beam.simd.run(
                    #[inline(always)]
                    || adam.study(&mut network, &examples, count, rate, &mut random),
                )
            },
        );
        spent += played + count as u64 * 24;
        fresh = lesson.len();
        for example in lesson {
            if examples.len() < REMEMBERED {
                examples.push(example);
            } else {
                examples[random.usize(..REMEMBERED)] = example;
            }
        }
    }
    *effort += spent;
    Ok(network.weights())
}

/// The moves that a game is charged for ending in `pegs`.
#[inline(always)]
fn penalty(goal: Goal, pegs: u128, per_peg: f32) -> f32 {
    let position = Position::from_bits(pegs);
    if goal.is_met(position) { 0.0 } else { 1.0 + per_peg * position.len().saturating_sub(goal.pegs()).max(1) as f32 }
}

/// A position of a lesson's beam, once it is expanded.
struct Visit {
    example: Example,
    /// Its best child, unless that ends the game.
    best: Option<Ranked>,
}

/// Plays one lesson. Returns its examples and its effort.
#[inline(always)]
fn play(beam: &Beam, ranking: &Ranking, seed: u64) -> (Vec<Example>, u64) {
    let (width, noise, lambda, per_peg) = (LESSON_WIDTH, NOISE, LAMBDA, PENALTY);
    let goal = beam.problem.goal;
    let salt = u128::from(seed) << 64 | u128::from(seed);
    let noise_step = (noise * MOVE / 1024.0) as i32;
    let shake =
        |pegs: u128| (pegs ^ salt).wrapping_mul(0x2545_f491_4f6c_dd1d_9e37_79b9_7f4a_7c15).slot(10) as i32 * noise_step;
    let (mut moves, mut effort) = (MoveList::default(), 0);
    let mut layers: Vec<Vec<Visit>> = Vec::new();
    let mut parents = vec![beam.problem.start.bits()];
    let mut children = Vec::new();
    while !parents.is_empty() {
        let mut layer = Vec::with_capacity(parents.len());
        let mut cutoff = i32::MAX;
        for &parent in &parents {
            let _ = beam.generator.list(parent, &mut moves, MOST_MOVES);
            effort += 1 + moves.len() as u64;
            let units = ranking.units(parent);
            let (mut value, mut best) = (penalty(goal, parent, per_peg), None);
            let mut has_child = false;
            for child in moves.positions() {
                if child.count_ones() <= goal.pegs() {
                    let after = 1.0 + penalty(goal, child, per_peg);
                    if after < value || !has_child {
                        (value, best, has_child) = (after, None, true);
                    }
                } else if !beam.pagodas.refute(child) {
                    let score = ranking.score((parent, &units), child, beam.problem.regions.cover(child).full);
                    let after = 1.0 + (score as f32 / MOVE).max(1.0);
                    if after < value || !has_child {
                        (value, best, has_child) = (after, Some(Ranked::new(score, child)), true);
                    }
                    let shaken = score.wrapping_add(shake(child));
                    if shaken <= cutoff {
                        children.push(Ranked::new(shaken, child));
                    }
                }
            }
            let example = Example {
                pegs: Position::from_bits(parent),
                full_cover: beam.problem.regions.cover(parent).full,
                moves: value,
            };
            layer.push(Visit { example, best });
            if children.len() > 3 * width {
                children.sort_unstable();
                children.dedup();
                if children.len() > width {
                    children.truncate(width);
                    cutoff = children[width - 1].score;
                }
            }
        }
        layer.sort_unstable_by_key(|visit| visit.example.pegs);
        layers.push(layer);
        children.sort_unstable();
        children.dedup();
        parents.clear();
        parents.extend(children.drain(..).take(width).map(Ranked::pegs));
    }
    let mut examples: Vec<Example> = Vec::new();
    let mut later = 0;
    for layer in layers.into_iter().rev() {
        let end = examples.len();
        for Visit { mut example, best } in layer {
            if let Some(best) = best
                && let Ok(index) = examples[later..end].binary_search_by_key(&best.pegs(), |other| other.pegs.bits())
            {
                example.moves += lambda * (1.0 + examples[later + index].moves - example.moves);
            }
            examples.push(example);
        }
        later = end;
    }
    (examples, effort)
}

/// Kingma and Ba's optimizer: each weight moves by its recent gradient, over that gradient's usual size.
struct Adam {
    gradient: Vec<Row>,
    mean: Vec<Row>,
    square: Vec<Row>,
    /// The share of `square` that has been filled since it was 0.
    filled: f32,
}

impl Adam {
    fn new(network: &Network) -> Self {
        let zeros = vec![[0.0; UNITS]; network.rows.len()];
        Self { gradient: zeros.clone(), mean: zeros.clone(), square: zeros, filled: 0.0 }
    }

    /// Learns from `count` random examples.
    #[inline(always)]
    fn study(
        &mut self,
        network: &mut Network,
        examples: &[Example],
        count: usize,
        rate: f32,
        random: &mut fastrand::Rng,
    ) -> f32 {
        let batch = BATCH;
        let mut loss = 0.0;
        for _ in 0..count.div_ceil(batch) {
            for _ in 0..batch {
                loss += network.add_gradient(&examples[random.usize(..examples.len())], &mut self.gradient).abs();
            }
            self.filled += 0.005 * (1.0 - self.filled);
            let rate = rate * self.filled.sqrt();
            for (((weights, gradient), mean), square) in
                network.rows.iter_mut().zip(&mut self.gradient).zip(&mut self.mean).zip(&mut self.square)
            {
                for unit in 0..UNITS {
                    // The small term keeps unused weights' averages out of the subnormal numbers, which are slow.
                    let gradient = std::mem::take(&mut gradient[unit]) + 1e-12;
                    mean[unit] += 0.1 * (gradient - mean[unit]);
                    square[unit] += 0.005 * (gradient * gradient - square[unit]);
                    weights[unit] -= rate * mean[unit] / (square[unit].sqrt() + 1e-4);
                }
            }
        }
        loss / count as f32
    }
}
