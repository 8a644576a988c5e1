//! Handing each measure to the engine that gives it.

use std::path::Path;

use super::{Solver, strategy::game_graph_budget};
use crate::{
    engines::{
        Finding, Findings, Question,
        census::{self, Needs, Purpose},
        game_graph,
    },
    model::{Limit, Measure, Measures},
    runtime::{Control, Halt},
};

/// The share of a question that one run of one engine answers.
struct Share {
    /// The measure that has an engine of its own, or `None` for the counts.
    engine: Option<Measure>,
    question: Question,
    /// The number that each of its goals has in the whole question.
    numbers: Vec<usize>,
}

/// The shares of `question`, in the order to do them.
fn shares(question: &Question) -> Vec<Share> {
    let share = |engine, of_start: Measures, has_goal: &dyn Fn(Measures) -> bool| {
        let numbers: Vec<_> = (0..question.goals.len()).filter(|&number| has_goal(question.goals[number].1)).collect();
        let goals = numbers.iter().map(|&number| question.goals[number]).collect();
        let question = Question { of_start, goals, ..question.clone() };
        (!numbers.is_empty() || !of_start.is_empty()).then_some(Share { engine, question, numbers })
    };
    let [games, counts] = [true, false]
        .map(|is_games| question.of_start.iter().filter(|&measure| (measure == Measure::Games) == is_games).collect());
    // A goal that wants only what is found among its winning positions gets its verdict with those.
    let is_counted = |measures: Measures| {
        question.first_jumps
            || measures.is_empty()
            || !measures.without(Measure::Sweeps).without(Measure::Unordered).is_empty()
    };
    let own = |measure| share(Some(measure), Measures::NONE, &|measures| measures.has(measure));
    let shares = [
        share(None, counts, &is_counted),
        own(Measure::Sweeps),
        own(Measure::Unordered),
        share(Some(Measure::Games), games, &|_| false),
    ];
    shares.into_iter().flatten().collect()
}

/// What [`Solver::measure`] needs if it all comes to censuses. It is the same on every machine.
pub(crate) fn estimate(question: &Question, control: &Control) -> Result<Needs, Limit> {
    shares(question).iter().try_fold(Needs::default(), |needs, share| {
        let purpose = match share.engine {
            None => Purpose::Counts,
            Some(Measure::Games) => Purpose::Games,
            Some(_) => Purpose::WinningSets,
        };
        Ok(needs.then(census::estimate(purpose, &share.question, control)?))
    })
}

impl Solver {
    /// Answers `question`. With a `scratch` folder, which the caller keeps to itself, the work is saved and resumed there.
    ///
    /// A share that does not fit in memory does not keep the others from being done.
    pub(crate) fn measure(
        &self,
        question: &Question,
        control: &Control,
        scratch: Option<&Path>,
        found: Findings,
    ) -> Result<(), Halt> {
        let mut outcome = Ok(());
        for Share { engine, question, numbers } in shares(question) {
            let found = &mut |finding: Finding| found(finding.renumbered(&numbers));
            let of_share = match engine {
                Some(Measure::Games) => census::count_games(&question, control, scratch, found),
                Some(Measure::Sweeps) => self.find_sweeps(&question, control, scratch, found),
                Some(_) => self.count_unordered(&question, control, scratch, found),
                None => self.find_counts(&question, control, scratch, found),
            };
            match of_share {
                Err(Halt::Limit(Limit::Memory)) => outcome = of_share,
                other => other?,
            }
        }
        outcome
    }

    /// A small game is listed, unless a census of it is already under way.
    fn find_counts(
        &self,
        question: &Question,
        control: &Control,
        scratch: Option<&Path>,
        found: Findings,
    ) -> Result<(), Halt> {
        control.check()?;
        if let Some(budget) = game_graph_budget(control.engine(), question.start, control.memory())
            && game_graph::suits(question)
            && !scratch.is_some_and(Path::exists)
            && game_graph::count(&self.rules, question, budget, found)?
        {
            return Ok(());
        }
        census::run(question, control, scratch, found)
    }
}
