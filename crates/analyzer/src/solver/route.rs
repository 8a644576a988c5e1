//! The choice between the two ways to the fewest moves, and how long the search may take.
//!
//! A census costs about what its estimate says, and gives nothing until it ends. The search has bounds at once, but
//! what its proof will cost is not known in advance. So where the census is in reach, the search first gets a fraction
//! of its cost, and the census follows for whatever is still open.

use super::strategy::counts_everything;
use crate::{
    engines::{
        Question,
        census::{self, Purpose},
        moves::MINUTE,
    },
    model::Measure,
    runtime::Control,
};

/// The search's effort that takes one thread a second.
const SECOND: f64 = MINUTE as f64 / 120.0;
/// The search's effort that takes as long as one unit of a census's work.
pub(crate) const EFFORT_PER_WORK: f64 = SECOND / 1e9;

/// A start with so few pegs has a small census on any board, though the estimate may not show it.
const HANDFUL_OF_PEGS: u32 = 12;
/// A census of a second or so, as of the English central game, leaves the search nothing to gain.
const QUICK: u64 = MINUTE / 30;
/// The search's share of a shorter fold than this would be too little to prove anything.
const SHORT_FOLD: u64 = MINUTE / 3;
/// Without a time limit, a census longer than this is out of reach.
const IN_REACH: u64 = 60 * MINUTE;
/// The search gets one part in this many of the census's cost, which is all that can be lost by trying it. It needs under
/// a tenth on 6×6 and on the English board with diagonal jumps, and more than half on the French board.
const SEARCH_SHARE: u64 = 4;
/// Its share of a fold that must run anyway. The fewest moves are about a third of that fold's time.
const SEARCH_SHARE_OF_A_FOLD: u64 = 12;

/// Which engine proves the fewest moves from one start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// The census, unless the search gets there with this much effort.
    Census {
        head_start: u64,
    },
    Search,
}

impl Route {
    pub const CENSUS_AT_ONCE: Self = Self::Census { head_start: 0 };

    /// The route for a `question` that asks for the fewest moves, and may ask for more.
    pub fn choose(question: &Question, control: &Control) -> Self {
        if counts_everything(control.engine()) || question.start.len() <= HANDFUL_OF_PEGS {
            return Self::CENSUS_AT_ONCE;
        }
        let Ok(needs) = census::estimate(Purpose::Counts, question, control) else { return Self::Search };
        let [cost, fold] = [needs.work, needs.fold_work].map(|work| (work * EFFORT_PER_WORK) as u64);
        let reach = Effort::in_the_time_left(control).map_or(IN_REACH, |effort| effort.0);
        let folds_anyway =
            question.goals.iter().any(|(_, asked)| asked.has(Measure::Solutions) || asked.has(Measure::Odds));
        if cost > reach || needs.least_memory > control.memory() as f64 {
            Self::Search
        } else if cost <= QUICK || folds_anyway && fold <= SHORT_FOLD {
            Self::CENSUS_AT_ONCE
        } else {
            Self::Census { head_start: if folds_anyway { fold / SEARCH_SHARE_OF_A_FOLD } else { cost / SEARCH_SHARE } }
        }
    }

    /// The route that an earlier run took, going by which of its censuses left a checkpoint. Another would waste that.
    pub fn resumed(census_with_shortest: bool, census_without: bool) -> Option<Self> {
        census_with_shortest.then_some(Self::CENSUS_AT_ONCE).or(census_without.then_some(Self::Search))
    }
}

/// The effort that a search has left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort(pub u64);

impl Effort {
    /// For all the searches of one run that have no census to fall back on: about a minute, or until the time limit.
    pub fn of_a_run(control: &Control) -> Self {
        Self(if control.time_left().is_some() { u64::MAX } else { MINUTE })
    }

    /// About what fits in the time limit, if there is one.
    pub fn in_the_time_left(control: &Control) -> Option<Self> {
        Some(Self((control.time_left()?.as_secs_f64() * rayon::current_num_threads() as f64 * SECOND) as u64))
    }

    pub fn spend(&mut self, effort: u64) {
        self.0 = self.0.saturating_sub(effort);
    }
}

#[cfg(test)]
mod tests {
    use pegsol_core::{Board, Goal};

    use super::*;
    use crate::model::Measures;

    #[test]
    fn the_search_gets_a_head_start_on_a_long_fold_and_none_on_a_short_one() {
        let route = |board, hole| {
            let board = Board::named(board).unwrap();
            let (hole, asked) = (board.holes_named(hole).unwrap(), Measures::from(Measure::Solutions));
            let goals = vec![(Goal::Pattern(hole), asked.with(Measure::Shortest))];
            Route::choose(&Question { goals, ..Question::new(&board, board.complement(hole)) }, &Control::default())
        };
        assert_eq!(route("english", "c3"), Route::CENSUS_AT_ONCE);
        assert!(matches!(route("6x6", "c2"), Route::Census { head_start: 1.. }));
    }
}
