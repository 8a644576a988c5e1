//! Enumeration: every position of a small problem, level by level, on one thread.
//!
//! Jumps on lines that do not cross commute, and this plays such jumps in one order only: a
//! line that was passed over for a later one stays **asleep** until a crossing line is played.
//! No position is missed. Levels are kept in the lexicographic order of their games, so a position
//! is first reached by its least game; a prefix of a least game is a least game; and a least game
//! never plays a sleeping line, since playing that line sooner would give a lesser one.

use pegsol_core::{Goal, Position};

use super::levels::{SearchResult, Trail};
use crate::rules::{AnyRules, LineSet, Rules, Word, with_rules};

/// Visits every position that `start` can reach, or gives `None` if there are more than about `budget`.
///
/// It stops early at the first of `goals` that it can meet. They must all leave as many pegs.
pub(crate) fn enumerate(rules: &AnyRules, start: Position, goals: &[Goal], budget: usize) -> Option<SearchResult> {
    with_rules!(rules, rules => enumerate_with(rules, start, goals, budget))
}

fn enumerate_with<W: Word, const N: usize>(
    rules: &Rules<W, N>,
    start: Position,
    goals: &[Goal],
    budget: usize,
) -> Option<SearchResult> {
    let (mut level, mut next) = (vec![(rules.state(start), LineSet::NONE)], Vec::new());
    // As in the beam search, a repeat that slips through costs time and nothing else.
    let mut seen = Vec::new();
    let mut trail = Trail::<N>::default();
    let mut result = SearchResult { solution: None, fewest: start.len(), expanded: 0 };
    loop {
        for goal in goals.iter().filter(|goal| result.fewest <= goal.pegs()) {
            if let Some(index) = level.iter().position(|(state, _)| goal.is_met(state.pegs.position())) {
                return Some(SearchResult { solution: Some(rules.solution(start, trail.lines_to(index))), ..result });
            }
        }
        result.expanded += level.len() as u64;
        let room = (budget / rules.cost()).checked_sub(result.expanded as usize)?;
        let bits = (level.len() * 8).ilog2();
        seen.resize(seen.len().max(1 << bits), W::default());
        let mut links = Vec::with_capacity(2 * level.len());
        for (parent, &(ref state, mut asleep)) in level.iter().enumerate() {
            for index in rules.legal(state, asleep) {
                let line = &rules.lines[index];
                let child = state.after(line);
                if std::mem::replace(&mut seen[child.pegs.slot(bits)], child.pegs) != child.pegs {
                    next.push((child, asleep.without(line.crossing)));
                    links.push(Trail::<N>::link(parent, index));
                }
                asleep.insert(index);
            }
            if next.len() > room {
                return None;
            }
        }
        if next.is_empty() {
            return Some(result);
        }
        result.fewest -= 1;
        trail.levels.push(links);
        std::mem::swap(&mut level, &mut next);
        next.clear();
    }
}
