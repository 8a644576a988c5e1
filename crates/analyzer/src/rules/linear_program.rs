//! Finding pagodas: a linear program proposes weights, and `core` checks them in exact integers.
//!
//! `None` always means "none was found". It proves nothing.

use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem, Solution, SolveOutcome, Variable};
use pegsol_core::{Board, Pagoda, Position};

use super::ends::Ends;
use crate::{model::Limit, runtime::Control};

/// A program has a row for each jump, which bounds its memory. This is twice as many as any lattice has.
const MOST_JUMPS: usize = 2048;
/// The solver pauses this often for a look at the limits. A pause may change which optimum it finds, so it is far longer
/// than a usual program takes.
const PAUSE_EVERY: Duration = Duration::from_millis(500);
/// More than any total of weights between -1 and 1.
const UNBOUNDED: f64 = 256.0;

/// A pagoda with small weights under which `position` totals less than every one of `ends`.
pub(crate) fn separate(
    board: &Board,
    position: Position,
    ends: &Ends,
    control: &Control,
) -> Result<Option<Pagoda>, Limit> {
    let Some(mut program) = Program::new(board, position).filter(|_| !ends.is_empty()) else { return Ok(None) };
    match ends {
        Ends::Listed(listed) => {
            let least = program.add_least_total();
            for end in listed {
                let total = end.holes().map(|hole| (program.weights[hole.index()], 1.0));
                program.at_least_zero(total.chain([(least, -1.0)]).collect());
            }
        }
        // The sum of the k least weights is the most that `k * level - sum(shortfalls)` can be, where
        // a hole's shortfall is how far its weight lies below `level`.
        Ends::Pegs(pegs) => {
            let level = program.problem.add_var(f64::from(*pegs), (-1.0, 1.0));
            for weight in program.weights.clone() {
                let shortfall = program.problem.add_var(-1.0, (0.0, 2.0));
                program.at_least_zero(vec![(weight, 1.0), (level, -1.0), (shortfall, 1.0)]);
            }
        }
    }
    let Some(optimum) = program.solve(control)?.filter(|optimum| optimum.objective() >= 1e-6) else { return Ok(None) };
    let real: Vec<f64> = program.weights.iter().map(|&weight| optimum.var_value(weight)).collect();
    // The smallest multiple that will do is taken. Rounding can break a jump's inequality by 1 at most, and raising
    // every weight by 1 mends that.
    let attempts = (1..=240).map(|scale| (scale, 0)).chain((8..31).map(|power| (1 << power, 1)));
    let rounded = |(scale, raise): (i32, i64)| {
        Pagoda::new(board, real.iter().map(|weight| (weight * f64::from(scale)).round() as i64 + raise).collect())
    };
    Ok(attempts.filter_map(rounded).find(|pagoda| Some(pagoda.total(position)) < ends.least(pagoda)))
}

/// Maximizes the goal's total minus a position's, over pagodas with weights between -1 and 1.
pub(crate) struct Program {
    problem: Problem,
    pub weights: Vec<Variable>,
}

impl Program {
    /// The caller adds the goal's total to the objective. `None` if the board has too many jumps.
    pub fn new(board: &Board, position: Position) -> Option<Self> {
        if board.jumps().len() > MOST_JUMPS {
            return None;
        }
        let mut problem = Problem::new(OptimizationDirection::Maximize);
        let cost = |hole| if position.contains(hole) { -1.0 } else { 0.0 };
        let weights = board.holes().map(|hole| problem.add_var(cost(hole), (-1.0, 1.0))).collect();
        let mut program = Self { problem, weights };
        for jump in board.jumps() {
            let terms = [(jump.from, 1.0), (jump.over, 1.0), (jump.to, -1.0)];
            program.at_least_zero(terms.map(|(hole, sign)| (program.weights[hole.index()], sign)).to_vec());
        }
        Some(program)
    }

    /// Adds a variable for the goal's total to the objective. The caller bounds it from above.
    pub fn add_least_total(&mut self) -> Variable {
        self.problem.add_var(1.0, (-UNBOUNDED, UNBOUNDED))
    }

    fn at_least_zero(&mut self, terms: Vec<(Variable, f64)>) {
        self.problem.add_constraint(terms, ComparisonOp::Ge, 0.0);
    }

    pub fn solve(&mut self, control: &Control) -> Result<Option<Solution>, Limit> {
        control.check()?;
        self.problem.set_time_limit(next_pause(control));
        finish(self.problem.solve().ok(), control)
    }

    /// Goes on from an `optimum`, with one more sum of `terms` that must be at least 0.
    pub fn tighten(
        optimum: Solution,
        terms: Vec<(Variable, f64)>,
        control: &Control,
    ) -> Result<Option<Solution>, Limit> {
        control.check()?;
        finish(optimum.add_constraint(terms, ComparisonOp::Ge, 0.0).ok().map(|(outcome, _)| outcome), control)
    }
}

fn next_pause(control: &Control) -> Duration {
    control.time_left().map_or(PAUSE_EVERY, |left| left.min(PAUSE_EVERY))
}

/// Resumes the solver after each pause, unless a limit has been reached.
fn finish(mut outcome: Option<SolveOutcome>, control: &Control) -> Result<Option<Solution>, Limit> {
    while let Some(paused) = outcome.take_if(|outcome| !outcome.is_optimal()) {
        control.check()?;
        let mut options = paused.last_resume_options();
        options.time_limit = Some(next_pause(control));
        outcome = paused.resume_with(options).ok();
    }
    Ok(outcome.and_then(|outcome| outcome.into_solution().ok()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_goes_on_after_a_pause_unless_a_limit_is_reached() {
        let board = Board::named("english").unwrap();
        let mut program = Program::new(&board, board.full()).unwrap();
        program.problem.set_time_limit(Duration::ZERO);
        let (paused, stopped) =
            (program.problem.solve().ok(), Control::default().with_stop(std::sync::Arc::new(true.into())));
        assert_eq!(finish(paused.clone(), &stopped).err(), Some(Limit::Interrupted));
        assert!(finish(paused, &Control::default()).unwrap().is_some());
        assert_eq!(program.solve(&Control::default().with_time_limit(Duration::ZERO)).err(), Some(Limit::Time));
    }
}
