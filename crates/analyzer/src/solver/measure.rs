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
    purpose: Purpose,
    question: Question,
    /// The number that each of its goals has in the whole question.
    numbers: Vec<usize>,
}

/// The shares of `question`, in the order to do them.
fn shares(question: &Question) -> Vec<Share> {
    let share = |purpose, of_start: Measures, has_goal: &dyn Fn(Measures) -> bool| {
        let numbers: Vec<_> = (0..question.goals.len()).filter(|&number| has_goal(question.goals[number].1)).collect();
        let goals = numbers.iter().map(|&number| question.goals[number]).collect();
        let question = Question { of_start, goals, ..question.clone() };
        (!numbers.is_empty() || !of_start.is_empty()).then_some(Share { purpose, question, numbers })
    };
    let [games, counts] = [true, false]
        .map(|is_games| question.of_start.iter().filter(|&measure| (measure == Measure::Games) == is_games).collect());
    // A goal that wants only its sweeps gets its verdict with them.
    let is_counted = |measures| question.first_jumps || measures != Measures::from(Measure::Sweeps);
    let shares = [
        share(Purpose::Counts, counts, &is_counted),
        share(Purpose::WinningSets, Measures::NONE, &|measures| measures.has(Measure::Sweeps)),
        share(Purpose::Games, games, &|_| false),
    ];
    shares.into_iter().flatten().collect()
}

/// What [`Solver::measure`] needs if it all comes to censuses. It is the same on every machine.
pub(crate) fn estimate(question: &Question, control: &Control) -> Result<Needs, Limit> {
    shares(question).iter().try_fold(Needs::default(), |needs, share| {
        Ok(needs.then(census::estimate(share.purpose, &share.question, control)?))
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
        for Share { purpose, question, numbers } in shares(question) {
            let found = &mut |finding: Finding| found(finding.renumbered(&numbers));
            let of_share = match purpose {
                Purpose::Games => census::count_games(&question, control, scratch, found),
                Purpose::WinningSets => self.find_sweeps(&question, control, scratch, found),
                _ => self.find_counts(&question, control, scratch, found),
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
