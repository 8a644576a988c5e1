//! A game counted plainly, one position at a time in hash maps, for the tests of every engine that measures.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use fastrand::Rng;
use pegsol_core::{Board, Goal, Hole, Position};

use crate::{
    engines::{Finding, Findings, Question, random_games},
    model::{Count, Field, Level, Measure, Measurements, Value},
};

/// Runs `test` on the `usual` number of random questions, but for the few that reach more than `most` positions.
pub fn for_random_games(usual: u64, most: usize, mut test: impl FnMut(PlainGame, &mut Rng, &str)) {
    let (cases, mut skipped) = (random_games::cases(usual), 0);
    for seed in 0..cases {
        let random = &mut Rng::with_seed(seed);
        match PlainGame::new(random_games::question(seed, random), most) {
            Some(game) => test(game, random, &format!("seed {seed}")),
            None => skipped += 1,
        }
    }
    assert!(skipped <= cases / 4, "{skipped} of {cases} cases were too large for the plain count");
}

/// What an engine reports to its [`Findings`], and what it returns.
pub fn collect<R>(engine: impl FnOnce(Findings) -> R) -> (Vec<Finding>, R) {
    let mut found = Vec::new();
    let result = engine(&mut |finding| Ok(finding).map(|finding| found.push(finding)));
    (found, result)
}

/// The fewest moves, by a layer for each move with nothing left out.
pub fn fewest_moves(board: &Board, start: Position, goal: Goal) -> Option<u32> {
    fn go_on(board: &Board, pegs: Position, from: Option<Hole>, reached: &mut Vec<Position>) {
        for jump in board.legal_jumps(pegs).filter(|jump| from.is_none_or(|from| jump.from == from)) {
            reached.push(pegs ^ jump.mask());
            go_on(board, pegs ^ jump.mask(), Some(jump.to), reached);
        }
    }
    let (mut layer, mut seen, mut moves) = (vec![start], HashSet::new(), 0);
    while !layer.iter().any(|&pegs| goal.is_met(pegs)) {
        let mut next = Vec::new();
        layer.iter().for_each(|&pegs| go_on(board, pegs, None, &mut next));
        next.retain(|&pegs| seen.insert(pegs));
        if next.is_empty() {
            return None;
        }
        (layer, moves) = (next, moves + 1);
    }
    Some(moves)
}

pub struct PlainGame {
    pub question: Question,
    /// The reachable positions, in order of falling pegs.
    pub reachable: Vec<Position>,
    /// The jump sequences to each, and the chance that random play comes there.
    pub ways: HashMap<Position, (Count, f64)>,
}

impl PlainGame {
    /// `None` if the start reaches more than `most` positions.
    pub fn new(question: Question, most: usize) -> Option<Self> {
        let (start, mut next) = (question.start, 0);
        let mut game = Self { question, reachable: vec![start], ways: [(start, (Count::from(1), 1.0))].into() };
        while let Some(&position) = game.reachable.get(next) {
            let ((count, odds), children) = (game.ways[&position].clone(), game.children(position));
            for &child in &children {
                game.reachable.extend((!game.ways.contains_key(&child)).then_some(child));
                let sum = game.ways.entry(child).or_default();
                sum.0 += &count;
                sum.1 += odds / children.len() as f64;
            }
            next += 1;
            (game.reachable.len() <= most).then_some(())?;
        }
        Some(game)
    }

    pub fn children(&self, position: Position) -> Vec<Position> {
        self.question.board.legal_jumps(position).map(|jump| position ^ jump.mask()).collect()
    }

    fn ends(&self, goal: Goal) -> impl Iterator<Item = Position> {
        let pegs = goal.pegs().min(self.question.start.len());
        self.reachable.iter().copied().filter(move |&position| goal.is_met(position) && position.len() == pegs)
    }

    pub fn winning(&self, goal: Goal) -> BTreeSet<Position> {
        let mut winning: BTreeSet<Position> = self.ends(goal).collect();
        for &position in self.reachable.iter().rev() {
            winning.extend(self.children(position).iter().any(|child| winning.contains(child)).then_some(position));
        }
        winning
    }

    /// The least image of `position` under the symmetries that fix the start and `goal`.
    pub fn least_image(&self, goal: Goal, position: Position) -> Position {
        let fixed = [self.question.start, if let Goal::Pattern(pattern) = goal { pattern } else { Position::EMPTY }];
        let group = self.question.board.symmetries().iter().filter(|it| fixed.iter().all(|&pegs| it.fixes(pegs)));
        group.map(|symmetry| symmetry.position(position)).fold(position, Ord::min)
    }

    fn levels(&self, positions: impl IntoIterator<Item = Position>, goal: Goal) -> Value {
        let mut levels: BTreeMap<u32, [u64; 2]> = BTreeMap::new();
        for position in positions {
            let [all, distinct] = levels.entry(position.len()).or_default();
            (*all, *distinct) = (*all + 1, *distinct + u64::from(self.least_image(goal, position) == position));
        }
        let level = |(pegs, counts): (u32, [u64; 2])| Level {
            pegs,
            positions: counts[0].into(),
            distinct: Some(counts[1].into()),
        };
        Value::Levels(levels.into_iter().rev().map(level).collect())
    }

    /// What the question's findings must be, with no solutions.
    fn findings(&self) -> Vec<Finding> {
        let (question, mut findings) = (&self.question, Vec::new());
        if question.of_start.has(Measure::Reachable) {
            let stuck = self.reachable.iter().find(|&&position| self.children(position).is_empty()).unwrap();
            let mut values = Measurements::from([
                (Field::Reachable, Count::from(self.reachable.len() as u64).into()),
                (Field::MostPegsStuck, stuck.len().into()),
                (Field::ReachableLevels, self.levels(self.reachable.clone(), Goal::Any)),
            ]);
            values.retain(|&field, _| question.of_start.gives(field));
            findings.extend([Finding::FewestPegs(self.reachable.last().unwrap().len()), Finding::OfStart(values)]);
        }
        for (goal, &(aim, measures)) in question.goals.iter().enumerate() {
            if self.ends(aim).next().is_none() {
                findings.push(Finding::Impossible { goal });
                continue;
            }
            let (winning, mut count) = (self.winning(aim), Count::default());
            self.ends(aim).for_each(|end| count += &self.ways[&end].0);
            let odds: f64 = self.ends(aim).map(|end| self.ways[&end].1).sum();
            let first_jumps = self.children(question.start).iter().map(|child| winning.contains(child)).collect();
            let mut counts = Measurements::from([
                (Field::Winning, Count::from(winning.len() as u64).into()),
                (Field::WinningLevels, self.levels(winning, aim)),
            ]);
            counts.retain(|&field, _| measures.gives(field));
            let of_pair = |values| Finding::OfPair { goal, values };
            let all = [
                (true, Finding::Solvable { goal, solution: Default::default() }),
                (measures.has(Measure::Shortest), Finding::Shortest { goal, solution: Default::default() }),
                (measures.has(Measure::Winning), of_pair(counts)),
                (measures.has(Measure::Solutions), of_pair([(Field::Solutions, count.into())].into())),
                (measures.has(Measure::Odds), of_pair([(Field::Odds, odds.into())].into())),
                (question.first_jumps, Finding::FirstJumps { goal, winning: first_jumps }),
            ];
            findings.extend(all.into_iter().filter_map(|(asked, finding)| asked.then_some(finding)));
        }
        findings
    }

    /// Asserts that `found` is just what the question asks.
    pub fn assert_agrees(&self, found: &[Finding], case: &str) {
        let (Question { board, start, goals, .. }, expected) = (&self.question, self.findings());
        let mut missing = expected.clone();
        for finding in found {
            let same = |other: &Finding| match (finding, other) {
                (Finding::Solvable { goal, solution }, Finding::Solvable { goal: other, .. }) => {
                    goal == other && solution.replay(board, *start).is_ok_and(|end| goals[*goal].0.is_met(end))
                }
                (Finding::Shortest { goal, solution }, Finding::Shortest { goal: other, .. }) => {
                    goal == other
                        && Some(solution.moves().count() as u32) == fewest_moves(board, *start, goals[*goal].0)
                }
                (Finding::OfPair { goal, values }, Finding::OfPair { goal: other, values: exact }) if goal == other => {
                    match (values.get(&Field::Odds), exact.get(&Field::Odds)) {
                        (Some(Value::Chance(odds)), Some(Value::Chance(exact))) => (odds / exact - 1.0).abs() < 1e-12,
                        _ => values == exact,
                    }
                }
                _ => finding == other,
            };
            assert!(expected.iter().any(same), "{case}: found {finding:?}, expected {expected:?}");
            missing.retain(|other| !same(other));
        }
        assert_eq!(missing, [], "{case}: not found");
    }
}
