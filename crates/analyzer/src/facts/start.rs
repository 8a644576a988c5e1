//! What is known of a start, whatever the goal.

use pegsol_core::{Solution, Symmetry};
use serde::{Deserialize, Serialize};

use super::contradiction::{Contradiction, join_values};
use crate::model::{Count, Ending, Field, Level, Limit, Measurements, Measures, Subject};

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct StartFacts {
    pub fewest: Option<FewestPegs>,
    pub values: Measurements,
    /// Why some work on it was given up. It is not stored.
    pub limit: Option<Limit>,
}

/// The fewest pegs found from a start.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FewestPegs {
    pub pegs: u32,
    /// No line leaves fewer than this, and the search that knew so had its full effort. It is 0 after any other search.
    pub at_least: u32,
}

impl FewestPegs {
    pub fn exactly(pegs: u32) -> Self {
        Self { pegs, at_least: pegs }
    }
}

impl From<FewestPegs> for StartFacts {
    fn from(fewest: FewestPegs) -> Self {
        Self { fewest: Some(fewest), ..Self::default() }
    }
}

impl StartFacts {
    /// The one start of a one-hole board, which no engine accepts.
    pub(super) fn of_no_pegs() -> Self {
        let one = || Count::from(1);
        let values = [
            (Field::Reachable, one().into()),
            (Field::MostPegsStuck, 0.into()),
            (Field::ReachableLevels, vec![Level { pegs: 0, positions: one(), distinct: Some(one()) }].into()),
            (Field::Games, one().into()),
            (Field::ShortestGame, Solution::default().into()),
            (Field::Endings, vec![Ending { pegs: 0, sequences: one(), stuck: one(), games: one() }].into()),
        ];
        Self { values: values.into(), ..Self::default() }
    }

    /// Those of `wanted` that have yet to be measured.
    pub fn lacks(&self, wanted: Measures) -> Measures {
        Measures::giving(wanted.fields(Subject::Start).filter(|field| !self.values.contains_key(field)))
    }

    /// The facts of the start's image.
    pub fn mapped(mut self, symmetry: &Symmetry) -> Self {
        self.values = self.values.into_iter().map(|(field, value)| (field, value.mapped(symmetry))).collect();
        self
    }

    pub(super) fn join(&mut self, news: Self) -> Result<(), Contradiction> {
        join_values(&mut self.values, news.values)?;
        self.limit = Limit::worse(self.limit, news.limit);
        let tighter = |a: FewestPegs, b: FewestPegs| FewestPegs {
            pegs: a.pegs.min(b.pegs),
            at_least: a.at_least.max(b.at_least),
        };
        self.fewest = self.fewest.into_iter().chain(news.fewest).reduce(tighter);
        match self.fewest {
            Some(FewestPegs { pegs, at_least }) if pegs < at_least => {
                Err(Contradiction::new("leaves", format!("at least {at_least} pegs"), format!("only {pegs}")))
            }
            _ => Ok(()),
        }
    }
}
