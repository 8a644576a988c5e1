//! The work that a job has left, in units that are the same on every machine.

use super::forecast::Forecast;
use crate::{
    engines::{census::Needs, moves::MINUTE},
    facts::Facts,
    model::Limit,
    runtime::{Control, Error, Halt, limited},
    schedule::{Plan, Task},
    solver::{self, Effort, Route, Solver, counts_everything},
};

/// The effort that is spent on sampling the searches for the fewest moves: about five seconds.
pub(super) const SAMPLE: u64 = MINUTE / 12;

pub(super) struct Workload {
    /// Distinct pairs that pass the class test and have no verdict yet.
    pub verdicts: usize,
    /// Distinct starts that are sure to need a census.
    pub censuses: usize,
    /// What each of those needs. If there are none, what each start would need if all its verdicts took one.
    pub needs: Vec<Needs>,
    /// Why `needs` is cut short.
    pub limit: Option<Limit>,
}

impl Workload {
    /// With a `sample` of 0, the searches for the fewest moves count as free, and as sparing their censuses.
    pub fn new(plan: &Plan, facts: &Facts, sample: u64, control: &Control) -> Result<Self, Error> {
        let open = || plan.tasks.iter().filter(|task| !task.is_done(facts));
        let certain: Vec<_> =
            open().filter(|task| counts_everything(control.engine()) || task.lacks_measures(facts)).collect();
        let censuses = certain.len();
        let tasks = if censuses > 0 { certain } else { open().collect() };
        let searched =
            tasks.iter().filter(|task| task.lacks_moves(facts)).map(|task| task.targets.len() as u64).sum::<u64>();
        let effort = Effort::in_the_time_left(control).unwrap_or(Effort::of_a_run(control));
        let mut estimator =
            Estimator { facts, solver: Solver::new(&facts.board), sample: sample / searched.max(1), effort, control };
        let mut needs = Vec::new();
        let limit =
            limited(tasks.iter().try_for_each(|task| estimator.needs(task).map(|of_task| needs.push(of_task))))?.err();
        Ok(Self { verdicts: plan.undecided(facts).len(), censuses, needs, limit })
    }

    /// What they need one after the other.
    pub fn total(&self) -> Needs {
        self.needs.iter().copied().fold(Needs::default(), Needs::then)
    }
}

struct Estimator<'a> {
    facts: &'a Facts,
    solver: Solver,
    /// The effort for sampling each pair's search.
    sample: u64,
    /// What the run has left for searches that have no census to fall back on.
    effort: Effort,
    control: &'a Control,
}

impl Estimator<'_> {
    /// What a task needs on the route that a run would take.
    fn needs(&mut self, task: &Task) -> Result<Needs, Halt> {
        let (facts, control) = (self.facts, self.control);
        control.check()?;
        let census = |task: &Task| solver::estimate(&task.question(facts), control);
        let question = task.question(facts);
        let route = if task.lacks_moves(facts) { Route::choose(&question, control) } else { Route::CENSUS_AT_ONCE };
        if route == Route::CENSUS_AT_ONCE {
            return Ok(census(task)?);
        }
        let forecast = Forecast::of(&self.solver, &question, self.sample, control)?;
        let allowed = match route {
            Route::Census { head_start } if forecast.total > head_start => {
                return Ok(forecast.needs(head_start, control).then(census(task)?));
            }
            Route::Census { head_start } => head_start,
            Route::Search => {
                let left = self.effort.0;
                self.effort.spend(forecast.total);
                left
            }
        };
        let (search, rest) = (forecast.needs(allowed, control), task.without_moves());
        Ok(if rest.lacks_measures(facts) { search.then(census(&rest)?) } else { search })
    }
}
