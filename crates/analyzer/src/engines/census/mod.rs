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
//! | `picking` | finds its symmetric positions, or one by its number |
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
mod picking;
mod pipeline;
mod position_set;
mod sizing;
mod speed;
mod storage;
#[cfg(test)]
mod tests;

use std::path::Path;

use pegsol_core::{Board, Goal, Position};

use self::{attempt::Census, layout::Split, pipeline::Sets, sizing::form, storage::StoredQuestion};
pub use self::{attempt::serve_censuses, position_set::PositionSet};
pub(crate) use self::{
    picking::Numbered,
    sizing::{BEYOND_ANY_MACHINE, Needs},
    speed::speed,
    storage::Purpose,
};
use crate::{
    engines::{Findings, Question},
    model::{Limit, Measures},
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

/// All that any of the `starts` reach, which must have one class and one number of pegs. If it `has_sole`, also those of
/// these positions that exactly one jump leads to from another.
///
/// A `depth` says how few pegs to go down to, and whether that makes many positions.
pub(crate) fn reach_from(
    board: &Board,
    starts: &[Position],
    depth: Option<(u32, bool)>,
    has_sole: bool,
    control: &Control,
) -> Result<(PositionSet, Option<PositionSet>), Halt> {
    let goals = starts.iter().map(|&start| Goal::Pattern(start)).chain(depth.map(|depth| Goal::PegsLeft(depth.0)));
    // The layout of the full board has room for every start.
    let question =
        Question { goals: goals.map(|goal| (goal, Measures::NONE)).collect(), ..Question::new(board, board.full()) };
    let asked = StoredQuestion { first_jumps: has_sole, ..stored(Purpose::Puzzles, &question) };
    let (mut sets, nothing) = (Vec::new(), &mut |_| Ok(()));
    let keep = &mut |_, set| {
        sets.push(set);
        Ok(())
    };
    let mut census = Census { sets: Some(keep), ..Census::new(&question, asked, control, nothing) };
    // The positions differ near the holes that begin empty, so those name the chunks.
    let empty = starts.iter().fold(Position::EMPTY, |empty, &start| empty | board.complement(start));
    census.tuning.split =
        depth.map(|(_, is_large)| Split::sparse(board, empty, if is_large { form::MANY_CHUNKS } else { 0 }));
    census.run()?;
    Ok((sets.swap_remove(0), sets.pop()))
}

fn stored(purpose: Purpose, question: &Question) -> StoredQuestion {
    if purpose == Purpose::Counts { question.into() } else { StoredQuestion::for_purpose(question, purpose) }
}
