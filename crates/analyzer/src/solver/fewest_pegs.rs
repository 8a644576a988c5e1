//! The fewest pegs that a start can leave.
//!
//! Every step has a fixed effort or an exact answer, so threads and engine never change the result.

use pegsol_core::{Goal, Position};

use super::{
    Solver,
    strategy::{CHEAP_CENSUS, FEWEST_PEGS_WIDTHS, LARGE_GAME, Step},
};
use crate::{
    engines::{Finding, Question, census, heuristic::VARIANTS},
    model::{Fewest, Limit, Measure, Verdict},
    runtime::{Control, Error, Halt, limited},
};

impl Solver {
    /// The best result from `start`, given a proof that it is `at_least` so many pegs.
    ///
    /// Past a limit it still gives a quick figure, which may be unproved.
    pub(crate) fn fewest(&self, start: Position, at_least: u32, control: &Control) -> Result<Fewest, Error> {
        let bound = self.class_bound(start).max(at_least);
        let mut best = Fewest { pegs: start.len(), proved: start.len() <= bound };
        limited(self.improve(start, bound, &mut best, control))?.ok();
        Ok(best)
    }

    fn improve(&self, start: Position, bound: u32, best: &mut Fewest, control: &Control) -> Result<(), Halt> {
        let proved_by_beams = |widths: &[usize], best: &mut Fewest, control: &Control| {
            for (variant, &width) in widths.iter().flat_map(|width| [width; VARIANTS]).enumerate() {
                if !best.proved {
                    let pegs = self.beam((start, Goal::PegsLeft(bound)), variant, width, control)?.fewest;
                    *best = Fewest { pegs: best.pegs.min(pegs), proved: pegs <= bound };
                }
            }
            Ok::<_, Limit>(best.proved)
        };
        // The narrowest beam ignores the limits, so that there is always some figure.
        let [[narrowest, narrow], wide] = FEWEST_PEGS_WIDTHS;
        if proved_by_beams(&[narrowest], best, &Control::default())? || proved_by_beams(&[narrow], best, control)? {
            return Ok(());
        }
        if let Some(all) = self.enumerate(start, &[], LARGE_GAME, control) {
            *best = Fewest { pegs: all.fewest, proved: true };
        }
        if proved_by_beams(&wide, best, control)? || self.board.hole_count() > CHEAP_CENSUS {
            return Ok(());
        }
        let question = Question { of_start: Measure::Reachable.into(), ..Question::new(&self.board, start) };
        let counted = census::run(&question, control, None, &mut |finding| {
            if let Finding::FewestPegs(pegs) = finding {
                *best = Fewest { pegs, proved: true };
            }
            Ok(())
        });
        if !matches!(counted, Err(Halt::Limit(Limit::Memory))) {
            return counted;
        }
        while !best.proved {
            let pegs = best.pegs - 1;
            match self.try_step(Step::Search(u64::MAX), (start, Goal::PegsLeft(pegs)), control, None)? {
                Some(Verdict::Solvable(_)) => *best = Fewest { pegs, proved: pegs == bound },
                _ => best.proved = true,
            }
        }
        Ok(())
    }
}
