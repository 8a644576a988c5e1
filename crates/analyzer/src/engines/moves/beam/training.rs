//! Teaches the network from its own lessons, by value iteration. Some threads play while one learns.

use std::sync::Mutex;

use pegsol_core::Symmetry;

use super::{
    adam::Adam,
    lesson::{Lessons, TrainingStyle},
    network::{Example, Network, Weights},
    player::Player,
    ranking::Ranking,
};
use crate::{
    model::Limit,
    rules::keeps_goal,
    runtime::{Control, lock, parallel::map_parallel},
};

/// A task plays lessons until their effort is this much.
const EFFORT_PER_TASK: u64 = 30_000;
/// The network that plays is renewed after a round of tasks. More of them keep the threads busier, but values spread by only
/// one move in a round. So there is one for each so much effort of the whole training, up to the second figure.
const TASKS: (u64, u64) = (12_000_000, 4);
/// Learning from an example takes about as long as this effort.
const EFFORT_PER_EXAMPLE: u64 = 12;
/// How many examples are kept. Older ones carry the guesses of an older network, and hold learning back.
const REMEMBERED: usize = 10_000;
/// With the fresh ones, and in lists that double, they take the room of this many times as many.
const EXAMPLE_LISTS: usize = 4;
/// How often an example is learned from, on average.
const REUSE: usize = 3;
/// How many examples make one change of the weights.
const BATCH: usize = 128;
/// The size of a change at the start of training. It falls evenly to nothing.
const RATE: f32 = 0.003;

/// Trains `weights` for about `allowed` effort. `effort` grows by what that took.
pub fn train(
    player: &Player,
    weights: &Weights,
    (style, seed): (TrainingStyle, u64),
    allowed: u64,
    effort: &mut u64,
    control: &Control,
) -> Result<Weights, Limit> {
    let tasks = (allowed / TASKS.0).clamp(1, TASKS.1);
    if allowed > 0
        && player.room < EXAMPLE_LISTS * REMEMBERED * size_of::<Example>() + tasks as usize * player.task_bytes()
    {
        return Err(Limit::Memory);
    }
    let problem = player.problem;
    let (lessons, mut network) = (Lessons::new(player, style), Network::new(problem, weights));
    let mut adam = Adam::new(network.rows.len());
    // The moves that a position needs do not depend on the start, so every image of an example is as good.
    let symmetries: Vec<_> = problem.board.symmetries().iter().filter(|it| keeps_goal(it, problem.goal)).collect();
    let mut random = fastrand::Rng::with_seed(allowed ^ seed);
    let (mut examples, mut batches, mut spent) = (Vec::new(), 0, 0);
    while spent < allowed {
        let (ranking, rate) =
            (Ranking::new(&network, problem.start.len()), RATE * (1.0 - spent as f32 / allowed as f32));
        // Learning takes longest, so it begins first.
        let seeds = Vec::from_iter([None].into_iter().chain((0..tasks).map(|_| Some(random.fork()))));
        let pupil = Mutex::new((&mut network, &mut adam, &mut random));
        let task = |seed: &Option<fastrand::Rng>| match seed {
            Some(seed) => player.simd.run_scalar(
                #[inline(always)]
                |_| play(player, &lessons, &ranking, &symmetries, seed.clone(), control),
            ),
            None => {
                let (network, adam, random) = &mut *lock(&pupil);
                player.simd.run_scalar(
                    #[inline(always)]
                    |_| learn(network, adam, &examples, batches, rate, random),
                );
                Ok((Vec::new(), (batches * BATCH) as u64 * EFFORT_PER_EXAMPLE))
            }
        };
        let mut fresh = Vec::new();
        for done in map_parallel(&seeds, task) {
            let (more, effort) = done?;
            fresh.extend(more);
            spent += effort;
        }
        batches = (fresh.len() * REUSE).div_ceil(BATCH);
        for example in fresh {
            if examples.len() < REMEMBERED {
                examples.push(example);
            } else {
                examples[random.u32(..REMEMBERED as u32) as usize] = example;
            }
        }
    }
    *effort += spent;
    Ok(network.weights())
}

/// Plays a round of lessons. Returns a random image of each example, and the effort.
#[inline(always)]
fn play(
    player: &Player,
    lessons: &Lessons,
    ranking: &Ranking,
    symmetries: &[&Symmetry],
    mut random: fastrand::Rng,
    control: &Control,
) -> Result<(Vec<Example>, u64), Limit> {
    let (mut examples, mut effort) = (Vec::new(), 0);
    while effort < EFFORT_PER_TASK && examples.len() < REMEMBERED / TASKS.1 as usize {
        let (positions, played) = lessons.play(ranking, random.u64(..), control)?;
        effort += played;
        for (pegs, moves) in positions {
            let pegs = symmetries[random.u32(..symmetries.len() as u32) as usize].position(pegs);
            let counts = player.counts(pegs.bits(), player.problem.regions.cover(pegs.bits()));
            examples.push(Example { pegs, counts, moves });
        }
    }
    Ok((examples, effort))
}

#[inline(always)]
fn learn(
    network: &mut Network,
    adam: &mut Adam,
    examples: &[Example],
    batches: usize,
    rate: f32,
    random: &mut fastrand::Rng,
) {
    for _ in 0..batches {
        for _ in 0..BATCH {
            network.add_gradient(&examples[random.u32(..examples.len() as u32) as usize], &mut adam.gradient);
        }
        adam.step(&mut network.rows, rate);
    }
}
