//! Sharing a time limit among the levels that a cheap try did not finish, so that a hard one starves no other.

use std::{
    ops::ControlFlow,
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use anyhow::Result;
use pegsol_analyzer::{Control, Limit, SolveFolder, Solved, analysis::VerdictKind};

use super::{outcome::Outcome, workers::PackWorkers};

/// The time for a level's cheap try, and its shortest turn. Almost every level of a puzzle pack needs less.
pub const LEAST_TURN: Duration = Duration::from_millis(200);

/// Whether another turn could add to a result.
pub fn wants_time(solved: &Solved) -> bool {
    !solved.is_final() && solved.limit != Some(Limit::Memory)
}

/// Goes round the levels until all are finished or the time is up.
///
/// In the first round they share half of the time, and those with no verdict go first. Later rounds share all that is
/// left. A turn that runs out is mostly wasted, so the shortest turn doubles in each round.
pub fn take_turns(mut levels: Vec<&mut Outcome>, folder: &SolveFolder, control: &Control) -> Result<()> {
    levels.sort_by_key(|level| level.solved.verdict.kind() != VerdictKind::Unknown);
    for round in 0u32.. {
        levels.retain(|level| wants_time(&level.solved));
        if levels.is_empty() || control.check().is_err() {
            break;
        }
        let workers = PackWorkers::new(levels.len(), control)?;
        let (waiting, at_once) = (AtomicUsize::new(levels.len()), workers.count() as f64);
        let share = if round == 0 && levels.len() > workers.count() { 0.5 } else { 1.0 };
        let take_turn = |level: &mut &mut Outcome| -> Result<()> {
            let share = share * at_once / waiting.fetch_sub(1, Ordering::Relaxed) as f64;
            if let (Ok(()), Some(left)) = (control.check(), control.time_left()) {
                let turn = left.mul_f64(share.min(1.0)).max(LEAST_TURN.saturating_mul(2u32.saturating_pow(round)));
                level.solved = workers.solve(&level.puzzle.start.board, Some(turn), |solver, control| {
                    folder.resume(solver, level.solved.clone(), control)
                })?;
            }
            Ok(())
        };
        let mut outcome = Ok(());
        workers.run(levels.iter_mut(), take_turn, |result| {
            outcome = result;
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        outcome?;
    }
    Ok(())
}
