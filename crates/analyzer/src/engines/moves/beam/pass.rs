//! One pass of the beam, from the start to the goal, on all threads.

use std::collections::VecDeque;

use pegsol_core::{Position, Solution};

use super::{
    layer::{BeamLayer, Ranked},
    network::{Network, Weights},
    player::Player,
    ranking::Ranking,
};
use crate::{
    engines::moves::problem::{broken_path, is_parent},
    model::Limit,
    rules::{MoveList, game_through},
    runtime::{Control, Halt, parallel::map_parallel},
};

/// The parents of one task: a fraction of a millisecond.
const TASK: usize = 64;
/// A layer is expanded in rounds, each of which tightens the score that later children must beat. The first has one part in
/// so many of a full layer, and each next one twice as much.
const FIRST_ROUND: usize = 16;
/// The layer being built holds up to twice the width, in a list that doubles, and is sorted in as much again.
const WAITING_LAYERS: usize = 7;

/// What a pass came to.
pub struct PassResult {
    pub solution: Option<Solution>,
    /// Whether it left nothing out. Then no solution is shorter than its own or, without one, within its limit.
    pub is_exhaustive: bool,
}

/// The children of some parents.
#[derive(Default)]
struct Children<'a> {
    ranked: Vec<Ranked>,
    winner: Option<u128>,
    left_some_out: bool,
    effort: u64,
    /// The parents that were left for another task, because the children grew too many.
    rest: &'a [Ranked],
}

/// The most tasks in one round of a pass: as many as fit beside its layers, and beside one more task's children among those.
pub fn tasks_at_once(player: &Player, width: usize, limit: u32) -> Result<usize, Limit> {
    let layers = width.saturating_mul((limit as usize + WAITING_LAYERS + 1) * size_of::<Ranked>());
    match player.room.saturating_sub(layers) / player.task_bytes() {
        0 | 1 => Err(Limit::Memory),
        fit => Ok(fit - 1),
    }
}

/// Looks for a solution of at most `limit` moves, keeping `width` positions after each, up to symmetry. `effort` grows by what that
/// took.
pub fn pass(
    player: &Player,
    weights: &Weights,
    width: usize,
    limit: u32,
    effort: &mut u64,
    control: &Control,
) -> Result<PassResult, Halt> {
    let at_once = tasks_at_once(player, width, limit)?;
    let ranking = Ranking::new(&Network::new(player.problem, weights), player.problem.start.len());
    let mut layers = vec![vec![Ranked::new(0, player.problem.start.bits())]];
    let mut is_exhaustive = true;
    for moves_left in (0..limit).rev() {
        let parents = &layers[layers.len() - 1];
        let (mut next, mut left_some_out) = (BeamLayer::new(width, parents), false);
        let mut waiting: VecDeque<_> = parents.chunks(TASK).collect();
        let mut wanted = (width / FIRST_ROUND / TASK).max(4);
        while !waiting.is_empty() {
            let round: Vec<_> = waiting.drain(..wanted.min(at_once).min(waiting.len())).collect();
            wanted = wanted.saturating_mul(2);
            let task = |&parents: &_| {
                control.check()?;
                Ok(player.simd.run_scalar(
                    #[inline(always)]
                    |_| expand(player, &ranking, parents, moves_left, next.cutoff()),
                ))
            };
            let tasks: Vec<Result<Children, Limit>> = map_parallel(&round, task);
            for children in tasks {
                let children = children?;
                *effort += children.effort;
                if let Some(winner) = children.winner {
                    return Ok(PassResult {
                        solution: Some(solution(player, &layers, winner, control)?),
                        is_exhaustive,
                    });
                }
                left_some_out |= children.left_some_out;
                next.add(&children.ranked);
                waiting.extend(Some(children.rest).filter(|rest| !rest.is_empty()));
            }
        }
        let (positions, was_trimmed) = next.finish();
        is_exhaustive &= !left_some_out && !was_trimmed;
        layers.push(positions);
    }
    Ok(PassResult { solution: None, is_exhaustive })
}

/// The children that score no more than `cutoff`, and may reach the goal in `moves_left` more moves.
#[inline(always)]
fn expand<'a>(player: &Player, ranking: &Ranking, parents: &'a [Ranked], moves_left: u32, cutoff: i32) -> Children<'a> {
    let (mut children, mut moves) = (Children::default(), MoveList::default());
    let problem = player.problem;
    let goal_pegs = problem.goal.pegs();
    for (done, parent) in parents.iter().map(|parent| parent.pegs()).enumerate() {
        if children.ranked.len() > player.most_moves {
            return Children { rest: &parents[done..], ..children };
        }
        children.left_some_out |= player.generator.list(parent, &mut moves, player.most_moves).is_err();
        children.effort += 1 + moves.len() as u64;
        let units = ranking.units(parent);
        for child in moves.positions() {
            if child.count_ones() <= goal_pegs {
                if child.count_ones() == goal_pegs && problem.goal.is_met(Position::from_bits(child)) {
                    children.winner.get_or_insert(child);
                }
                continue;
            }
            let cover = problem.regions.cover(child);
            if problem.moves_to_goal(cover) <= moves_left {
                let score = ranking.score((parent, &units), child, player.counts(child, cover));
                if score <= cutoff && !player.pagodas.refute(child) {
                    children.ranked.push(Ranked::new(score, player.images.least(child)));
                }
            }
        }
    }
    children
}

fn solution(player: &Player, layers: &[Vec<Ranked>], winner: u128, control: &Control) -> Result<Solution, Halt> {
    let (mut path, mut moves) = (vec![Position::from_bits(winner)], MoveList::default());
    for layer in layers.iter().rev() {
        control.check()?;
        // The list of a position's moves may be cut short, so the parent stays as it was, and the path is turned to meet it.
        let images = Vec::from_iter(player.problem.symmetries.iter().map(|it| (it, it.position(path[0]))));
        let mut ways = layer.iter().flat_map(|parent| images.iter().map(|image| (parent.pegs(), image)));
        let way =
            ways.find(|&(pegs, &(_, child))| is_parent(&player.generator, pegs, child, &mut moves, player.most_moves));
        let (parent, (symmetry, _)) = way.ok_or_else(broken_path)?;
        path = [Position::from_bits(parent)].into_iter().chain(path.iter().map(|&it| symmetry.position(it))).collect();
    }
    Ok(game_through(&player.problem.board, &path)?)
}
