//! The census: every position, many to a machine word. `docs/census.md` explains the method.
//!
//! Each part uses only those above it:
//!
//! | part | what it does |
//! | --- | --- |
//! | `layout/` | says where a position is stored: its layer, chunk, leaf and bit |
//! | `crew` | keeps the ranks that share a census in step |
//! | `storage/` | keeps tables of chunks in memory, on disk and in checkpoints |
//! | `kernel/` | makes jumps and applies symmetries in whole leaves |
//! | `passes/` | runs a pass over the layers; the reach pass finds positions |
//! | `fold/` | the pass that carries values along jumps |
//! | `position_set` | a table that outlives its census |
//! | `pipeline/` | the passes of one census, in order |
//! | `sizing/` | what a census needs, and which layout suits it |
//! | `attempt` | resumes a census, or tries one form after another |
//! | `speed` | times a small census on this machine |

mod attempt;
mod crew;
mod fold;
mod kernel;
mod layout;
mod passes;
mod pipeline;
mod position_set;
mod sizing;
mod speed;
mod storage;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::{attempt::Census, pipeline::Sets, sizing::form, storage::StoredQuestion};
pub use self::{attempt::serve_censuses, position_set::PositionSet};
pub(crate) use self::{
    sizing::{BEYOND_ANY_MACHINE, Needs},
    speed::speed,
    storage::{Purpose, free_disk},
};
use crate::{
    engines::{Findings, Question},
    model::Limit,
    runtime::{Control, Halt},
};

/// What a census needs, the same on every machine. Finding that out costs at most about a hundredth of the census.
pub(crate) fn estimate(purpose: Purpose, question: &Question, control: &Control) -> Result<Needs, Limit> {
    let asked = stored(purpose, question);
    Needs::of(&form::largest(&question.board, question.start, &asked, u64::MAX, 1), question, &asked, control)
}

/// Answers `question`, but for `games` and `sweeps`. With a `scratch` folder it saves checkpoints there, resumes from
/// them, and removes them when it is done. The caller keeps other processes out of that folder.
pub(crate) fn run(question: &Question, control: &Control, scratch: Option<&Path>, found: Findings) -> Result<(), Halt> {
    Census { scratch, ..Census::new(question, question.into(), control, found) }.run()
}

/// Finds the fields of `games` for the question's start.
pub(crate) fn count_games(
    question: &Question,
    control: &Control,
    scratch: Option<&Path>,
    found: Findings,
) -> Result<(), Halt> {
    Census { scratch, ..Census::new(question, stored(Purpose::Games, question), control, found) }.run()
}

/// Hands over sets of positions. For [`Purpose::WinningSets`] each goal gets a verdict and, if it is solvable, its
/// set. With a `scratch` folder, a set must not be kept past the call that gives it.
pub(crate) fn find_sets(
    purpose: Purpose,
    question: &Question,
    control: &Control,
    scratch: Option<&Path>,
    found: Findings,
    sets: Sets,
) -> Result<(), Halt> {
    Census { scratch, sets: Some(sets), ..Census::new(question, stored(purpose, question), control, found) }.run()
}

fn stored(purpose: Purpose, question: &Question) -> StoredQuestion {
    if purpose == Purpose::Counts { question.into() } else { StoredQuestion::for_purpose(question, purpose) }
}
