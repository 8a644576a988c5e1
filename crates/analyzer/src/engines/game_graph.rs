//! Counting a small game from a list of all its positions and jumps, on one thread.
//!
//! The census pays for each of some thousands of chunks, however few positions they hold. This pays only for positions,
//! so it is several times quicker on a puzzle of a dozen or two pegs.

use pegsol_core::{Board, Goal, Position, Solution};
use rustc_hash::FxHashMap;

use super::{Finding, Findings, Question};
use crate::{
    model::{Count, Field, Measure, Measurements},
    rules::{AnyRules, LineSet, Rules, Word, check_solution, game_through, with_rules},
    runtime::Error,
};

/// What a position takes at most on a lattice, with its jumps and while its level is being found.
pub(crate) const BYTES_PER_POSITION: u64 = 160;

/// Whether [`count`] gives all that `question` asks.
pub(crate) fn suits(question: &Question) -> bool {
    let is_counted = |measure| matches!(measure, Measure::Winning | Measure::Solutions | Measure::Odds);
    question.of_start.is_empty() && question.goals.iter().all(|(_, measures)| measures.iter().all(is_counted))
}

/// Answers a question that [`suits`]. It gives up, and says so, if there are more than about `budget` positions or a
/// count passes 128 bits.
pub(crate) fn count(rules: &AnyRules, question: &Question, budget: usize, found: Findings) -> Result<bool, Error> {
    let Question { board, start, goals, first_jumps, .. } = question;
    let fewest_pegs = goals.iter().map(|(goal, _)| goal.pegs()).min().unwrap_or(0);
    let Some(graph) = with_rules!(rules, rules => GameGraph::new(rules, *start, fewest_pegs, budget)) else {
        return Ok(false);
    };
    for (number, &(goal, measures)) in goals.iter().enumerate() {
        let Some(solutions) = graph.solutions(goal) else { return Ok(false) };
        if solutions[0] == 0 {
            found(Finding::Impossible { goal: number })?;
            continue;
        }
        found(Finding::Solvable { goal: number, solution: graph.solution(board, goal, &solutions)? })?;
        for measure in measures.iter() {
            let value = match measure {
                Measure::Winning => {
                    (Field::Winning, Count::from(solutions.iter().filter(|&&count| count > 0).count() as u64).into())
                }
                Measure::Odds => (Field::Odds, graph.odds(goal).min(1.0).into()),
                _ => {
                    (Field::Solutions, Count::from_limbs(&[solutions[0] as u64, (solutions[0] >> 64) as u64], 1).into())
                }
            };
            found(Finding::OfPair { goal: number, values: Measurements::from([value]) })?;
        }
        if *first_jumps {
            let wins = |after| graph.children(0).any(|child| graph.positions[child] == after && solutions[child] > 0);
            let winning = board.legal_jumps(*start).map(|jump| wins(*start ^ jump.mask())).collect();
            found(Finding::FirstJumps { goal: number, winning })?;
        }
    }
    Ok(true)
}

/// Positions by number, from the start down, so that every jump leads to a later one.
struct GameGraph {
    positions: Vec<Position>,
    /// Where each jump leads. Those of position `i` are `first_child[i]..first_child[i + 1]`.
    children: Vec<u32>,
    first_child: Vec<u32>,
}

impl GameGraph {
    /// Everything that `start` reaches with at least `fewest_pegs`.
    fn new<W: Word, const N: usize>(
        rules: &Rules<W, N>,
        start: Position,
        fewest_pegs: u32,
        budget: usize,
    ) -> Option<Self> {
        let mut graph = Self { positions: vec![start], children: Vec::new(), first_child: vec![0] };
        let (mut level, mut next, mut numbers) = (vec![rules.state(start)], Vec::new(), FxHashMap::default());
        for _ in fewest_pegs..start.len() {
            numbers.clear();
            numbers.reserve(level.len());
            for state in level.drain(..) {
                for line in rules.legal(&state, LineSet::NONE) {
                    let child = state.after(&rules.lines[line]);
                    graph.children.push(*numbers.entry(child.pegs).or_insert_with(|| {
                        next.push(child);
                        (graph.positions.len() + next.len() - 1) as u32
                    }));
                }
                graph.first_child.push(graph.children.len() as u32);
                if (graph.positions.len() + next.len()) * rules.cost() > budget {
                    return None;
                }
            }
            graph.positions.extend(next.iter().map(|state| state.pegs.position()));
            std::mem::swap(&mut level, &mut next);
        }
        graph.first_child.resize(graph.positions.len() + 1, graph.children.len() as u32);
        Some(graph)
    }

    fn children(&self, position: usize) -> impl ExactSizeIterator<Item = usize> {
        let (first, end) = (self.first_child[position], self.first_child[position + 1]);
        self.children[first as usize..end as usize].iter().map(|&child| child as usize)
    }

    /// Whether a game ends here with `goal` met. No position with so few pegs has children.
    fn is_won(&self, position: usize, goal: Goal) -> bool {
        self.children(position).len() == 0 && goal.is_met(self.positions[position])
    }

    /// The solutions from each position, unless they pass 128 bits.
    fn solutions(&self, goal: Goal) -> Option<Vec<u128>> {
        let mut solutions = vec![0u128; self.positions.len()];
        for position in (0..solutions.len()).rev() {
            let own = u128::from(self.is_won(position, goal));
            solutions[position] =
                self.children(position).try_fold(own, |sum, child| sum.checked_add(solutions[child]))?;
        }
        Some(solutions)
    }

    /// The chance that random play from the start meets `goal`.
    fn odds(&self, goal: Goal) -> f64 {
        let mut odds = vec![0.0; self.positions.len()];
        for position in (0..odds.len()).rev() {
            let (jumps, sum) = (self.children(position).len(), self.children(position).map(|child| odds[child]));
            odds[position] =
                if jumps == 0 { self.is_won(position, goal).into() } else { sum.sum::<f64>() / jumps as f64 };
        }
        odds[0]
    }

    /// One of the start's `solutions`, checked by replaying it.
    fn solution(&self, board: &Board, goal: Goal, solutions: &[u128]) -> Result<Solution, Error> {
        let next = |&position: &usize| self.children(position).find(|&child| solutions[child] > 0);
        let game: Vec<_> = std::iter::successors(Some(0), next).map(|position| self.positions[position]).collect();
        let solution = game_through(board, &game)?;
        check_solution(board, game[0], goal, &solution).map(|()| solution)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::plain_count::{collect, for_random_games};

    #[test]
    fn it_agrees_with_a_plain_count() {
        for_random_games(200, 5000, |mut game, _, case| {
            game.question.of_start = Default::default();
            let is_counted =
                |measure: &Measure| ![Measure::Reachable, Measure::Shortest, Measure::Levels].contains(measure);
            game.question.goals.iter_mut().for_each(|goal| goal.1 = goal.1.iter().filter(is_counted).collect());
            let rules = AnyRules::new(&game.question.board);
            let (found, counted) = collect(|found| count(&rules, &game.question, usize::MAX, found));
            assert!(suits(&game.question) && counted.unwrap());
            game.assert_agrees(&found, case);
        });
    }
}
