//! What the search for the fewest moves will need, from a sample of the search itself.

use crate::{
    engines::{
        Question,
        census::Needs,
        moves::{MoveSearch, SearchBounds},
    },
    model::{Measure, Verdict},
    runtime::{Control, Halt},
    solver::{EFFORT_PER_WORK, Solver},
};

/// The memory of a search that has just begun, and what it adds for each unit of effort. Measured on triangle36.
const LEAST_BYTES: f64 = (16 << 20) as f64;
const BYTES_PER_EFFORT: f64 = 1.0;

/// The effort of some searches.
#[derive(Clone, Copy, Default)]
pub(super) struct Forecast {
    pub total: u64,
    /// That of the longest.
    longest: u64,
}

impl Forecast {
    /// What they need if they are stopped after this much `effort`.
    pub fn needs(self, effort: u64, control: &Control) -> Needs {
        let spare = (control.memory() as f64 - LEAST_BYTES).max(0.0);
        let tables = (self.longest.min(effort) as f64 * BYTES_PER_EFFORT).min(spare);
        Needs {
            least_memory: LEAST_BYTES,
            tables,
            work: self.total.min(effort) as f64 / EFFORT_PER_WORK,
            ..Needs::default()
        }
    }

    /// Searches each goal that asks for its fewest moves for up to `sample` effort, and extrapolates those left open.
    pub fn of(solver: &Solver, question: &Question, sample: u64, control: &Control) -> Result<Forecast, Halt> {
        let mut forecast = Forecast::default();
        for &(goal, _) in question.goals.iter().filter(|(_, asked)| sample > 0 && asked.has(Measure::Shortest)) {
            let Some(Verdict::Solvable(solution)) = solver.try_cheap(question.start, goal, control)? else { continue };
            let mut search = MoveSearch::new(&question.board, question.start, goal);
            search.learn(SearchBounds { at_least: 0, best: Some(solution) })?;
            let mut effort = 0;
            while search.next_effort().is_some_and(|next| effort + next <= sample) {
                control.check()?;
                effort += search.step(control, None)?;
            }
            let effort = effort.saturating_add(if search.is_settled() { 0 } else { search.effort_to_settle() });
            forecast = Forecast { total: forecast.total.saturating_add(effort), longest: forecast.longest.max(effort) };
        }
        Ok(forecast)
    }
}
