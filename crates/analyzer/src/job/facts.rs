//! What is known about a board, kept once for each start and pair up to symmetry.
//!
//! Facts only accumulate, and what they add up to does not depend on their order.

use pegsol_core::{Board, Position, Symmetry};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::proof::Proof;
use crate::model::{
    Count, Ending, Fewest, Field, Level, Measurements, Measures, Pair, Reason, Subject, Value, start_name,
};
use crate::solver::MoveBounds;

/// News about a canonical start, given by its vacant holes, or about a canonical pair.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Fact {
    Start(Position, StartFacts),
    Pair(Pair, PairFacts),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct StartFacts {
    pub fewest: Option<FewestPegs>,
    pub values: Measurements,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct PairFacts {
    pub proof: Option<Proof>,
    pub moves: MoveBounds,
    pub values: Measurements,
}

/// The fewest pegs found from a start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct FewestPegs {
    pub pegs: u32,
    /// No line leaves fewer than this. When it equals `pegs`, that is proved.
    pub at_least: u32,
}

/// Two facts that cannot both hold, in words: `d4 to d1 has solutions 1,550 in one and 1,551 in the other`.
#[derive(Debug)]
pub(super) struct Contradiction(pub String);

impl Contradiction {
    fn new(what: &str, old: impl std::fmt::Display, new: impl std::fmt::Display) -> Self {
        Self(format!("{what} {old} in one and {new} in the other"))
    }

    fn about(self, subject: &str) -> Self {
        Self(format!("{subject} {}", self.0))
    }
}

impl From<Proof> for PairFacts {
    fn from(proof: Proof) -> Self {
        Self { proof: Some(proof), ..Self::default() }
    }
}

impl PairFacts {
    pub fn is_impossible(&self) -> bool {
        matches!(self.proof, Some(Proof::Impossible(_)))
    }

    pub fn value(&self, field: Field) -> Option<Value> {
        match (&self.proof, field) {
            (Some(Proof::Impossible(_)), _) => Value::if_impossible(field.kind()),
            (Some(proof @ Proof::Shortest(_)), Field::Shortest) => Some(proof.moves().into()),
            _ => self.values.get(&field).cloned(),
        }
    }

    /// Those of `wanted` that have yet to be measured.
    pub fn lacks(&self, wanted: Measures) -> Measures {
        let lacks =
            |field: &Field| !self.is_impossible() && !self.values.contains_key(field) && self.value(*field).is_none();
        Measures::giving(wanted.fields(Subject::Pair).filter(lacks))
    }

    pub fn merge(&mut self, news: Self) -> Result<(), Contradiction> {
        if let (Some(old), Some(new)) = (&self.proof, &news.proof)
            && old.solution().is_some() != new.solution().is_some()
        {
            let verdict = |proof: &Proof| if proof.solution().is_some() { "solvable" } else { "impossible" };
            return Err(Contradiction::new("is", verdict(old), verdict(new)));
        }
        agree(Subject::Pair, |field| self.value(field), |field| news.value(field))?;
        // An impossible pair has no field such as `shortest`, so a value for one contradicts it too.
        if let Some((impossible, other)) =
            [(&*self, &news), (&news, &*self)].into_iter().find(|(facts, _)| facts.is_impossible())
            && let Some((field, value)) = other.values.iter().find(|(field, _)| impossible.value(**field).is_none())
        {
            return Err(Contradiction::new("is", "impossible", format!("has {} {value}", field.name())));
        }
        let at_least = self.moves_at_least().max(news.moves_at_least());
        let solutions = [&self.proof, &news.proof].into_iter().flatten().filter(|proof| proof.solution().is_some());
        if let Some(moves) = solutions.map(Proof::moves).min().filter(|&moves| moves < at_least) {
            return Err(Contradiction::new("needs", format!("{at_least} moves"), format!("only {moves}")));
        }
        self.proof =
            self.proof.take().into_iter().chain(news.proof).min_by(|a, b| a.rank().cmp(&b.rank())).map(|proof| {
                match proof {
                    Proof::Solvable(solution) if solution.moves().count() == at_least as usize => {
                        Proof::Shortest(solution)
                    }
                    other => other,
                }
            });
        self.moves.merge(news.moves);
        keep_first(&mut self.values, news.values);
        Ok(())
    }

    /// No solution has fewer moves than this.
    pub fn moves_at_least(&self) -> u32 {
        self.proof
            .as_ref()
            .filter(|proof| matches!(proof, Proof::Shortest(_)))
            .map_or(self.moves.at_least, Proof::moves)
    }

    /// What follows for the reversed pair, seen through `symmetry`.
    fn reversed(&self, board: &Board, symmetry: &Symmetry) -> Self {
        let reversible = self.values.iter().filter(|(field, _)| field.is_reversible());
        Self {
            proof: self.proof.as_ref().map(|proof| proof.reversed().mapped(symmetry)),
            moves: MoveBounds::default(),
            values: reversible.map(|(&field, value)| (field, value.reversed(board))).collect(),
        }
    }
}

impl StartFacts {
    /// Those of `wanted` that have yet to be measured.
    pub fn lacks(&self, wanted: Measures) -> Measures {
        Measures::giving(wanted.fields(Subject::Start).filter(|field| !self.values.contains_key(field)))
    }

    pub fn merge(&mut self, news: Self) -> Result<(), Contradiction> {
        agree(Subject::Start, |field| self.values.get(&field).cloned(), |field| news.values.get(&field).cloned())?;
        keep_first(&mut self.values, news.values);
        let tighter = |a: FewestPegs, b: FewestPegs| FewestPegs {
            pegs: a.pegs.min(b.pegs),
            at_least: a.at_least.max(b.at_least),
        };
        let both = self.fewest.zip(news.fewest).map(|(old, new)| tighter(old, new));
        if let Some(FewestPegs { pegs, at_least }) = both.filter(|both| both.pegs < both.at_least) {
            return Err(Contradiction::new("leaves", format!("at least {at_least} pegs"), format!("only {pegs}")));
        }
        self.fewest = both.or(self.fewest).or(news.fewest);
        Ok(())
    }
}

fn agree(
    subject: Subject,
    old: impl Fn(Field) -> Option<Value>,
    new: impl Fn(Field) -> Option<Value>,
) -> Result<(), Contradiction> {
    Field::of(subject).try_for_each(|field| match old(field).zip(new(field)) {
        Some((old, new)) if !old.agrees_with(&new) => {
            Err(Contradiction::new(&format!("has {}", field.name()), old, new))
        }
        _ => Ok(()),
    })
}

fn keep_first(values: &mut Measurements, news: Measurements) {
    for (field, value) in news {
        values.entry(field).or_insert(value);
    }
}

impl FewestPegs {
    /// The result of a search that began with this lower bound.
    pub fn new(fewest: Fewest, at_least: u32) -> Self {
        Self { pegs: fewest.pegs, at_least: if fewest.proved { fewest.pegs } else { at_least } }
    }

    pub fn exactly(pegs: u32) -> Self {
        Self { pegs, at_least: pegs }
    }

    pub fn is_proved(self) -> bool {
        self.pegs <= self.at_least
    }
}

impl From<FewestPegs> for StartFacts {
    fn from(fewest: FewestPegs) -> Self {
        Self { fewest: Some(fewest), ..Self::default() }
    }
}

/// Every fact so far, and what follows from them by reversal and the class test.
#[derive(Debug)]
pub(super) struct Facts {
    pub board: Board,
    starts: FxHashMap<Position, StartFacts>,
    pairs: FxHashMap<Pair, PairFacts>,
    unknown_start: StartFacts,
    unknown_pair: PairFacts,
    other_class: PairFacts,
}

impl Facts {
    pub fn new(board: &Board) -> Self {
        // The one start of a one-hole board has no pegs, which no engine accepts.
        let one = Count::from(1);
        let level = Level { pegs: 0, positions: one.clone(), distinct: one.clone() };
        let ending = Ending { pegs: 0, sequences: one.clone(), stuck: one.clone(), games: one.clone() };
        let values = [
            (Field::Games, one.clone().into()),
            (Field::ShortestGame, String::new().into()),
            (Field::Endings, vec![ending].into()),
            (Field::Reachable, one.into()),
            (Field::MostPegsStuck, 0.into()),
            (Field::ReachableLevels, vec![level].into()),
        ];
        let no_pegs = StartFacts { fewest: Some(FewestPegs::exactly(0)), values: values.into() };
        Self {
            board: board.clone(),
            starts: FxHashMap::from_iter([(board.full(), no_pegs)]),
            pairs: FxHashMap::default(),
            unknown_start: StartFacts::default(),
            unknown_pair: PairFacts::default(),
            other_class: Proof::Impossible(Reason::Class).into(),
        }
    }

    pub fn add(&mut self, fact: &Fact) -> Result<(), Contradiction> {
        let board = &self.board;
        match fact {
            Fact::Start(vacant, news) => {
                let merged = self.starts.entry(*vacant).or_default().merge(news.clone());
                merged.map_err(|fault| fault.about(&format!("start {}", start_name(board, *vacant))))
            }
            Fact::Pair(pair, news) => {
                let reversal = pair.reversed().map(|pair| pair.canonical(board));
                let reversal = reversal.map(|(reversed, symmetry)| (reversed, news.reversed(board, symmetry)));
                [(*pair, news.clone())].into_iter().chain(reversal).try_for_each(|(pair, news)| {
                    self.pairs.entry(pair).or_default().merge(news).map_err(|fault| fault.about(&pair.name(board)))
                })
            }
        }
    }

    /// What is known of a canonical start.
    pub fn start(&self, vacant: Position) -> &StartFacts {
        self.starts.get(&vacant).unwrap_or(&self.unknown_start)
    }

    /// What is known of a canonical pair.
    pub fn pair(&self, pair: Pair) -> &PairFacts {
        let unrecorded = || if pair.passes_class_test(&self.board) { &self.unknown_pair } else { &self.other_class };
        self.pairs.get(&pair).unwrap_or_else(unrecorded)
    }

    /// The fewest pegs from a canonical start or, if a search could tell more, the bound to start it with.
    pub fn fewest(&self, vacant: Position) -> Result<FewestPegs, u32> {
        let mut at_least = 2;
        for finish in self.board.holes() {
            match &self.pair(Pair { vacant, finish }.canonical(&self.board).0).proof {
                Some(Proof::Impossible(_)) => {}
                Some(_) => return Ok(FewestPegs::exactly(1)),
                None => at_least = 1,
            }
        }
        self.start(vacant).fewest.filter(|best| best.is_proved() || best.at_least >= at_least).ok_or(at_least)
    }
}
