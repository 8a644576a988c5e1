//! A pagoda, made stronger by a window.
//!
//! Under a pagoda every jump loses some weight, or none. A position that reaches a goal totals as much as that goal and
//! all that its jumps lose. Those of them that touch a window are a way from its pattern there to the goal's. So **a
//! position is lost if it totals less than the cheapest such way loses, plus what that way's goal totals**. Totalling
//! enough proves nothing.
//!
//! A linear program proposes the weights. It cannot list every way, so it starts with none, and is given the cheapest
//! one each time that it has overrated them. The bound itself is worked out in integers.

use pegsol_core::{Board, Pagoda, Position};

use super::window::{LeastTotals, PegSum, Window};
use crate::{model::Limit, rules::Program, runtime::Control};

/// Weights of up to 1 are multiplied by this. They fall by a factor of 1.6 a hole along an arm, so they must be fine.
const SCALE: f64 = (1 << 18) as f64;
/// A program that promises to refute its position by less than this is only rounding.
const LEAST_MARGIN: f64 = 1e-3;
/// Weights are good enough once they refute the position by this share of what the program promises.
const ENOUGH: f64 = 0.9;
/// The most ways that a program is given. Ten is usual.
const MOST_WAYS: usize = 100;

/// Weights are tried against about this many of the goals first, since most fail there.
const FIRST_GOALS: usize = 2048;

/// What a bound takes at most: a need for each pattern, and its pagoda's tables.
pub(super) const BYTES_PER_BOUND: usize = 49 << 10;

pub(super) struct WindowBound<'a> {
    pub pagoda: Pagoda,
    pub window: &'a Window,
    totals: PegSum,
    needs: Vec<i32>,
}

impl<'a> WindowBound<'a> {
    /// The bound that a known `pagoda` gives. `None` if its weights are larger than [`separate`](Self::separate) gives.
    pub fn new(window: &'a Window, pagoda: Pagoda, goals: &[Position]) -> Option<Self> {
        let narrow = |&weight: &i64| (weight.unsigned_abs() <= 2 * SCALE as u64).then_some(weight as i32);
        let weights: Vec<i32> = pagoda.weights().iter().map(narrow).collect::<Option<_>>()?;
        Some(Self { pagoda, window, totals: PegSum::new(&weights), needs: window.needs(&weights, goals, None).least })
    }

    /// A bound which shows that `position` reaches none of `goals`. `None` proves nothing.
    pub fn separate(
        board: &Board,
        window: &'a Window,
        position: Position,
        goals: &[Position],
        control: &Control,
    ) -> Result<Option<Self>, Limit> {
        let Some(mut program) = Program::new(board, position) else { return Ok(None) };
        let (need, pattern) = (program.add_least_total(), window.pattern(position));
        let (mut solved, variables) = (program.solve(control)?, program.weights);
        let mut some: Vec<_> = goals.iter().copied().step_by(goals.len() / FIRST_GOALS + 1).collect();
        for _ in 0..MOST_WAYS {
            let Some(optimum) = solved.filter(|optimum| optimum.objective() >= LEAST_MARGIN) else { break };
            // Raising every weight mends what rounding does to a jump's inequality.
            let rounded = variables.iter().map(|&weight| (optimum.var_value(weight) * SCALE).round() as i64 + 2);
            let Some(pagoda) = Pagoda::new(board, rounded.collect()) else { break };
            let weights: Vec<i32> = pagoda.weights().iter().map(|&weight| weight as i32).collect();
            let overrated = |needs: &LeastTotals, goals: &[Position]| {
                let margin = (f64::from(needs.least[pattern]) - pagoda.total(position) as f64) / SCALE;
                needs
                    .way(pattern)
                    .filter(|_| margin < optimum.objective() * ENOUGH)
                    .map(|(jumps, goal)| (jumps, goals[goal]))
            };
            let mut way = overrated(&window.needs(&weights, &some, Some(pattern)), &some);
            if way.is_none() {
                let needs = window.needs(&weights, goals, None);
                way = overrated(&needs, goals);
                if way.is_none() {
                    return Ok(Some(Self { pagoda, window, totals: PegSum::new(&weights), needs: needs.least }));
                }
                some.extend(needs.goals_in_use().map(|goal| goals[goal]));
            }
            let Some((jumps, goal)) = way else { break };
            let mut times: Vec<f64> = board.holes().map(|hole| goal.contains(hole).into()).collect();
            for jump in jumps {
                times[jump.from.index()] += 1.0;
                times[jump.over.index()] += 1.0;
                times[jump.to.index()] -= 1.0;
            }
            let terms = variables.iter().copied().zip(times).filter(|term| term.1 != 0.0).chain([(need, -1.0)]);
            solved = Program::tighten(optimum, terms.collect(), control)?;
        }
        Ok(None)
    }

    /// The weight that `position` can spare. It is lost if that is negative.
    #[inline]
    pub fn slack(&self, position: Position) -> i32 {
        self.totals.of(position) - self.needs[self.window.pattern(position)]
    }
}
