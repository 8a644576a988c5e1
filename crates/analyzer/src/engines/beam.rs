//! The beam search, which finds most solutions at once. Finding none proves nothing.

use pegsol_core::{Board, Goal, Position};

use super::{
    heuristic::Heuristic,
    levels::{SearchResult, Trail},
};
use crate::{
    model::Limit,
    rules::{AnyRules, LineSet, Rules, Word, with_rules},
    runtime::Control,
};

/// The most that a position [costs](Rules::cost) on a lattice. Where it costs more, a beam is that much narrower.
const LATTICE_COST: usize = 8;
/// Under any memory bound, there is room for so many children of each position.
const LEAST_CHILDREN: usize = 32;

/// The same problem played backwards on the complement, if the goal is a pattern. Its solutions,
/// [reversed](pegsol_core::Solution::reversed), are the problem's own.
pub(crate) fn reversed(board: &Board, start: Position, goal: Goal) -> Option<(Position, Goal)> {
    let Goal::Pattern(pattern) = goal else { return None };
    Some((board.complement(pattern), Goal::Pattern(board.complement(start))))
}

/// Plays down to the goal's number of pegs, keeping the `width` most promising positions of each level.
pub(crate) fn beam(
    rules: &AnyRules,
    problem: (Position, Goal),
    variant: usize,
    width: usize,
    control: &Control,
) -> Result<SearchResult, Limit> {
    with_rules!(rules, rules => beam_with(rules, problem, variant, width, control))
}

fn beam_with<W: Word, const N: usize>(
    rules: &Rules<W, N>,
    (start, goal): (Position, Goal),
    variant: usize,
    width: usize,
    control: &Control,
) -> Result<SearchResult, Limit> {
    let width = (width * LATTICE_COST / rules.cost().max(LATTICE_COST)).max(1);
    let heuristic = Heuristic::new(rules, goal, variant);
    // A repeat that slips through this table only wastes a place. Levels differ in their number
    // of pegs, so it is never cleared.
    let bits = (width * 16).ilog2().max(10);
    let mut seen = vec![W::default(); 1 << bits];
    let (mut level, mut next) = (vec![(rules.state(start), 0)], Vec::new());
    let mut children: Vec<i64> = Vec::new();
    // On a dense graph a position has thousands of children. They get a quarter of the memory, in a list that doubles.
    let most_children = (control.memory() as usize / 8 / size_of::<i64>()).max(LEAST_CHILDREN * width);
    let mut trail = Trail::<N>::default();
    let mut result = SearchResult { solution: None, fewest: start.len(), expanded: 0 };
    while result.fewest > goal.pegs() {
        control.check()?;
        result.expanded += level.len() as u64;
        children.clear();
        for (parent, (state, cost)) in level.iter().enumerate() {
            for line in rules.legal(state, LineSet::NONE) {
                let pegs = state.pegs ^ rules.lines[line].flips.pegs;
                if std::mem::replace(&mut seen[pegs.slot(bits)], pegs) != pegs {
                    let cost = cost + heuristic.cost(state.pegs, rules.jump_index(state.pegs, line));
                    children.push(i64::from(cost) << 32 | i64::from(Trail::<N>::link(parent, line)));
                }
            }
            if children.len() > most_children {
                keep_best(&mut children, width);
            }
        }
        if children.is_empty() {
            return Ok(result);
        }
        result.fewest -= 1;
        let state = |child: i64| {
            let (parent, line) = Trail::<N>::unlink(child as u32);
            level[parent].0.after(&rules.lines[line])
        };
        if result.fewest == goal.pegs() {
            children =
                Vec::from_iter(children.iter().copied().find(|&child| goal.is_met(state(child).pegs.position())));
        }
        keep_best(&mut children, width);
        next.clear();
        next.extend(children.iter().map(|&child| (state(child), (child >> 32) as i32)));
        std::mem::swap(&mut level, &mut next);
        trail.levels.push(children.iter().map(|&child| child as u32).collect());
    }
    let winner = level.iter().position(|(state, _)| goal.is_met(state.pegs.position()));
    result.solution = winner.map(|index| rules.solution(start, trail.lines_to(index)));
    Ok(result)
}

fn keep_best(children: &mut Vec<i64>, width: usize) {
    if children.len() > width {
        children.select_nth_unstable(width);
        children.truncate(width);
    }
}
