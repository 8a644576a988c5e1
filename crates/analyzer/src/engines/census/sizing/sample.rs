//! How much of its class a game really covers, from a random sample.

use pegsol_core::{Board, Goal, Position};

use crate::{
    engines::{Question, beam::beam},
    model::Limit,
    rules::AnyRules,
    runtime::{Control, parallel::map_parallel},
};

/// The beam's width, and the variant of its heuristic that does best on scattered pegs.
const BEAM_WIDTH: usize = 128;
const BEAM_VARIANT: usize = 3;
/// That beam misses some positions. On the classic boards, about this many win for each that it finds.
const WINNING_PER_FOUND: f64 = 1.5;
/// Further goals add little to the positions that win for some goal.
const MOST_GOALS: usize = 4;
/// Random positions drawn for each one that is wanted. One in 16 has the right class on the square grid.
const MOST_DRAWS: usize = 64;

/// Parts of the start's class.
#[derive(Clone, Copy)]
pub(super) struct Shares {
    pub reachable: f64,
    /// The positions that win for some goal.
    pub winning: f64,
}

impl Shares {
    /// Those of the English board or, where there are as many jumps to a hole as on a triangle, of triangle28.
    pub fn typical(board: &Board) -> Self {
        match board.jumps().len() >= 3 * board.hole_count() {
            true => Self { reachable: 0.7, winning: 0.4 },
            false => Self { reachable: 0.35, winning: 0.08 },
        }
    }

    /// Draws `count` positions of the start's class, and tries to join each to the start and to a goal. `None` if the
    /// class is too rare to draw from. It is seeded, so every machine finds the same.
    pub fn sample(question: &Question, count: usize, control: &Control) -> Result<Option<Self>, Limit> {
        let Question { board, start, goals, .. } = question;
        let (rules, class, mut random) =
            (AnyRules::new(board), board.classes().of(*start), fastrand::Rng::with_seed(0));
        let solves = |from, goal| {
            Ok::<_, Limit>(beam(&rules, (from, goal), BEAM_VARIANT, BEAM_WIDTH, control)?.solution.is_some())
        };
        let draws = (0..count * MOST_DRAWS).map(|_| Position::from_bits(random.u128(..)) & board.full());
        let sample: Vec<_> = draws.filter(|&position| board.classes().of(position) == class).take(count).collect();
        let judge = |&position: &Position| {
            let is_reachable = solves(board.complement(position), Goal::Pattern(board.complement(*start)))?;
            let mut tries = goals.iter().take(MOST_GOALS).map(|&(goal, _)| solves(position, goal));
            Ok::<_, Limit>((
                is_reachable,
                is_reachable && tries.find(|solved| *solved != Ok(false)).transpose()?.is_some(),
            ))
        };
        let (mut reachable, mut winning) = (0, 0);
        for judged in map_parallel(&sample, judge) {
            let (is_reachable, wins) = judged?;
            (reachable, winning) = (reachable + u32::from(is_reachable), winning + u32::from(wins));
        }
        // Finding none shows only that the share is small, so it counts as half of one.
        let share = |found: u32| (f64::from(found) + 0.5) / count as f64;
        Ok((sample.len() == count)
            .then(|| Self { reachable: share(reachable), winning: share(winning) * WINNING_PER_FOUND }))
    }
}
