//! All that is known about a board, by start and by pair of start and goal.
//!
//! Facts only accumulate, and what they add up to does not depend on their order. So it does not matter which run,
//! process or machine found one. A job keeps only the least of each set of images; a single problem is kept as it is asked.

mod contradiction;
mod move_bounds;
mod pair;
mod start;

use std::sync::LazyLock;

use pegsol_core::{Board, Goal, Position, Solution};
use rustc_hash::FxHashMap;

pub(crate) use self::{
    contradiction::Contradiction,
    move_bounds::MoveBounds,
    pair::PairFacts,
    start::{FewestPegs, StartFacts},
};
use crate::model::{Fewest, Measurements, Pair, Reason, Value, Verdict, least_short_of, start_name};

/// News about a start, given by its vacant holes, or about a pair.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fact {
    Start(Position, StartFacts),
    Pair(Pair, PairFacts),
}

/// Every fact so far, and what follows from them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Facts {
    pub board: Board,
    starts: FxHashMap<Position, StartFacts>,
    pairs: FxHashMap<Pair, PairFacts>,
}

impl Facts {
    pub fn new(board: &Board) -> Self {
        Self { board: board.clone(), starts: FxHashMap::default(), pairs: FxHashMap::default() }
    }

    /// The only way that facts grow.
    pub fn add(&mut self, fact: Fact) -> Result<(), Contradiction> {
        match fact {
            Fact::Start(vacant, mut news) => {
                self.drop_partial_distinct(&mut news.values);
                let known = self.starts.entry(vacant).or_insert_with(|| evident_start(&self.board, vacant).clone());
                known.join(news).map_err(|fault| fault.about(&format!("start {}", start_name(&self.board, vacant))))
            }
            Fact::Pair(pair, mut news) => {
                self.drop_partial_distinct(&mut news.values);
                let board = &self.board.clone();
                let reversal = pair.reversed().map(|reversed| reversed.canonical(board));
                let reversal = reversal.map(|(reversed, symmetry)| (reversed, news.reversed(board).mapped(symmetry)));
                let finish = news.solution().and_then(|solution| solution.jumps().last()).map(|jump| jump.to);
                let to_centre =
                    finish.and_then(|finish| pair.to_centre(board).filter(|it| it.finish() == Some(finish)));
                let to_centre =
                    to_centre.map(|pair| (pair, PairFacts { verdict: news.verdict.clone(), ..PairFacts::default() }));
                [(pair, news)]
                    .into_iter()
                    .chain(reversal)
                    .chain(to_centre)
                    .try_for_each(|(pair, news)| self.join(pair, news))
            }
        }
    }

    fn join(&mut self, pair: Pair, news: PairFacts) -> Result<(), Contradiction> {
        let leaves_one = pair.goal.pegs() == 1 && news.solution().is_some();
        let known = self.pairs.entry(pair).or_insert_with(|| evident_pair(&self.board, pair).clone());
        known.join(news).map_err(|fault| fault.about(&pair.name(&self.board)))?;
        if leaves_one { self.add(Fact::Start(pair.vacant, FewestPegs::exactly(1).into())) } else { Ok(()) }
    }

    /// A count up to some of the board's symmetries says nothing.
    fn drop_partial_distinct(&self, values: &mut Measurements) {
        for value in values.values_mut() {
            if let Value::Levels(levels) = value
                && !self.board.knows_symmetries()
            {
                levels.iter_mut().for_each(|level| level.distinct = None);
            }
        }
    }

    pub fn start(&self, vacant: Position) -> &StartFacts {
        self.starts.get(&vacant).unwrap_or_else(|| evident_start(&self.board, vacant))
    }

    pub fn pair(&self, pair: Pair) -> &PairFacts {
        self.pairs.get(&pair).unwrap_or_else(|| evident_pair(&self.board, pair))
    }

    /// How many of the start's jumps keep the goal in reach.
    pub fn winning_first_jumps(&self, pair: Pair) -> Option<u32> {
        let (known, start) = (self.pair(pair), pair.start(&self.board));
        match pair.goal {
            _ if known.is_impossible() => Some(0),
            // Fewer pegs still meet such a goal, so no jump loses it.
            Goal::PegsLeft(_) if pair.goal.is_met(start) => Some(self.board.legal_jumps(start).count() as u32),
            _ => known.winning_first_jumps,
        }
    }

    /// What stopped one run says nothing of the next.
    pub fn without_limits(mut self) -> Self {
        self.starts.values_mut().for_each(|start| start.limit = None);
        self.pairs.values_mut().for_each(|pair| pair.limit = None);
        self
    }

    /// All that was added, in a fixed order.
    pub fn to_vec(&self) -> Vec<Fact> {
        let (mut starts, mut pairs) = (Vec::from_iter(&self.starts), Vec::from_iter(&self.pairs));
        starts.sort_unstable_by_key(|&(vacant, _)| vacant);
        pairs.sort_unstable_by_key(|&(pair, _)| pair);
        let starts = starts.into_iter().map(|(&vacant, facts)| Fact::Start(vacant, facts.clone()));
        starts.chain(pairs.into_iter().map(|(&pair, facts)| Fact::Pair(pair, facts.clone()))).collect()
    }

    /// No game from a canonical start leaves fewer pegs than this, by the verdicts of its finishes.
    pub fn least_pegs(&self, vacant: Position) -> u32 {
        let is_impossible = |finish| self.pair(Pair::new(vacant, finish).canonical(&self.board).0).is_impossible();
        if self.board.holes().all(is_impossible) { 2 } else { 1 }
    }

    /// The same for any start, if its goal is impossible.
    pub fn least_pegs_short_of(&self, pair: Pair) -> Option<u32> {
        self.pair(pair).is_impossible().then(|| least_short_of(pair.goal))
    }

    /// The best result so far from a start, given that no game leaves fewer pegs than `least`.
    pub fn fewest(&self, vacant: Position, least: u32) -> Fewest {
        let unplayed = FewestPegs { pegs: self.board.complement(vacant).len(), at_least: 0 };
        let FewestPegs { pegs, at_least } = self.start(vacant).fewest.unwrap_or(unplayed);
        Fewest { pegs, proved: pegs <= at_least.max(least) }
    }

    /// Whether a search for the fewest pegs that knows of `least` could tell more.
    pub fn lacks_fewest(&self, vacant: Position, least: u32) -> bool {
        !self.fewest(vacant, least).proved && self.start(vacant).fewest.is_none_or(|best| best.at_least < least)
    }
}

/// What is known of a start without any work.
fn evident_start(board: &Board, vacant: Position) -> &'static StartFacts {
    static KNOWN: LazyLock<[StartFacts; 2]> = LazyLock::new(|| [StartFacts::default(), StartFacts::of_no_pegs()]);
    &KNOWN[usize::from(vacant == board.full())]
}

/// What is known of a pair without any work.
fn evident_pair(board: &Board, pair: Pair) -> &'static PairFacts {
    static NOTHING: LazyLock<PairFacts> = LazyLock::new(PairFacts::default);
    static MET: LazyLock<PairFacts> = LazyLock::new(|| PairFacts::shortest(Solution::default()));
    static OTHER_CLASS: LazyLock<PairFacts> = LazyLock::new(|| Verdict::Impossible(Reason::Class).into());
    if pair.goal.is_met(pair.start(board)) {
        &MET
    } else if pair.passes_class_test(board) {
        &NOTHING
    } else {
        &OTHER_CLASS
    }
}
