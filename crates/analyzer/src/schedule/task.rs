//! The work on one start.

use pegsol_core::{Board, Position};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    engines::Question,
    facts::Facts,
    model::{Field, Measure, Measures, Pair, Problem, Subject},
    store::Checkpoints,
};

/// What is wanted of one pair.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Target {
    pub pair: Pair,
    pub measures: Measures,
    /// Whether its verdict must be sought. Otherwise that comes from its reversal, or with the bounds on its moves.
    pub owns_verdict: bool,
    pub first_jumps: bool,
    pub max_moves: Option<u32>,
}

impl Target {
    pub fn is_undecided(&self, facts: &Facts) -> bool {
        self.owns_verdict && facts.pair(self.pair).verdict.is_none()
    }

    /// Whether the bounds on the moves do not yet answer what is asked about them.
    pub fn lacks_moves(&self, facts: &Facts) -> bool {
        let wants_shortest = self.measures.has(Measure::Shortest);
        if !wants_shortest && self.max_moves.is_none() || facts.pair(self.pair).is_impossible() {
            return false;
        }
        let (bounds, most) = (facts.pair(self.pair).bounds(), self.max_moves.unwrap_or(u32::MAX));
        let is_enough = if wants_shortest { bounds.proved() } else { bounds.at_most.filter(|&moves| moves <= most) };
        is_enough.is_none() && bounds.at_least <= most
    }

    fn lacks(&self, facts: &Facts) -> Measures {
        let counts = facts.pair(self.pair).lacks(self.measures.without(Measure::Shortest));
        if self.lacks_moves(facts) { counts.with(Measure::Shortest) } else { counts }
    }

    fn lacks_first_jumps(&self, facts: &Facts) -> bool {
        self.first_jumps && facts.winning_first_jumps(self.pair).is_none()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Task {
    pub vacant: Position,
    /// The measures of the start itself.
    pub of_start: Measures,
    pub targets: Vec<Target>,
}

impl Task {
    pub fn of(board: &Board, problem: &Problem) -> Self {
        let (pair, Problem { measures, first_jumps, max_moves, .. }) = (problem.pair(board), *problem);
        // The search for few moves may refute a limit on them far sooner than the search for any solution ends.
        let target = Target {
            pair,
            measures: measures.of(Subject::Pair),
            owns_verdict: max_moves.is_none(),
            first_jumps,
            max_moves,
        };
        Self { vacant: pair.vacant, of_start: measures.of(Subject::Start), targets: vec![target] }
    }

    /// Whether it asks for more than verdicts.
    pub fn has_measures(&self) -> bool {
        !self.of_start.is_empty() || self.targets.iter().any(|target| !target.measures.is_empty())
    }

    /// The census that would finish the task. Each of its goals is a target's.
    pub fn question(&self, facts: &Facts) -> Question {
        let open = |target: &Target| {
            let lacking = target.lacks(facts);
            let is_open = !lacking.is_empty() || target.is_undecided(facts) || target.lacks_first_jumps(facts);
            is_open.then_some((target.pair.goal, lacking))
        };
        Question {
            of_start: facts.start(self.vacant).lacks(self.of_start),
            goals: self.targets.iter().filter_map(open).collect(),
            first_jumps: self.targets.iter().any(|target| target.lacks_first_jumps(facts)),
            ..Question::new(&facts.board, facts.board.complement(self.vacant))
        }
    }

    /// The checkpoints of its census are named after all that it asks, so that a narrower run on the same start leaves
    /// a wider one's alone. Stored folders depend on these bytes.
    pub fn checkpoints(&self, facts: &Facts) -> Checkpoints {
        let basic = |measures: Measures| (measures.bits() & Measures::all().bits()) as u8;
        let finish = |target: &Target| target.pair.finish().map_or(0, |hole| hole.index() as u8);
        let mut asked =
            [Field::Reachable, Field::ReachableLevels].map(|field| u8::from(self.of_start.gives(field))).to_vec();
        asked.extend(self.targets.iter().flat_map(|target| [finish(target), basic(target.measures)]));
        let all = self.targets.iter().fold(self.of_start, |all, target| all | target.measures);
        asked.extend(all.iter().filter(|measure| !measure.is_basic()).flat_map(|measure| measure.name().bytes()));
        Checkpoints::Census {
            vacant: self.vacant,
            asked: xxh3_64(&asked) as u32,
            has_shortest: self.lacks_moves(facts),
        }
    }

    pub fn lacks_measures(&self, facts: &Facts) -> bool {
        !facts.start(self.vacant).lacks(self.of_start).is_empty()
            || self.targets.iter().any(|target| !target.lacks(facts).is_empty() || target.lacks_first_jumps(facts))
    }

    pub fn lacks_moves(&self, facts: &Facts) -> bool {
        self.targets.iter().any(|target| target.lacks_moves(facts))
    }

    /// The task with the moves left to their search.
    pub fn without_moves(&self) -> Self {
        let rest = |it: &Target| Target { measures: it.measures.without(Measure::Shortest), max_moves: None, ..*it };
        Self { targets: self.targets.iter().map(rest).collect(), ..*self }
    }

    pub fn undecided(&self, facts: &Facts) -> impl Iterator<Item = Pair> {
        self.targets.iter().filter(|target| target.is_undecided(facts)).map(|target| target.pair)
    }

    pub fn is_done(&self, facts: &Facts) -> bool {
        !self.lacks_measures(facts) && self.undecided(facts).next().is_none()
    }
}
