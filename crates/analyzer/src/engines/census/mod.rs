//! The census: every position, many to a machine word. `docs/census.md` explains the method.
//!
//! Each part uses only those above it:
//!
//! | part | what it does |
//! | --- | --- |
//! | `layout/` | says where a position is stored: its layer, chunk, leaf and bit |
//! | `storage/` | keeps tables of chunks in memory, on disk and in checkpoints |
//! | `kernel/` | makes jumps and applies symmetries in whole leaves |
//! | `passes/` | runs a pass over the layers; the reach pass finds positions |
//! | `fold/` | the pass that carries values along jumps |
//! | `pipeline` | the passes of one census, in order |
//! | `size`, `form`, `shortage` | what a census needs, and which layout suits it |
//! | `attempt` | resumes a census, or tries one form after another |

mod attempt;
mod fold;
mod form;
mod kernel;
mod layout;
mod passes;
mod pipeline;
mod shortage;
mod size;
mod storage;
#[cfg(test)]
mod tests;

use std::path::Path;

pub(crate) use self::size::Needs;
use self::{
    attempt::{Census, Tuning},
    size::Size,
};
use crate::{
    engines::{Findings, Question},
    runtime::{Control, Halt},
};

/// Estimates `question` without allocating its tables. For a start with few pegs it may be far too high.
pub(crate) fn estimate(question: &Question) -> Needs {
    let asked = question.into();
    let layout = form::largest(&question.board, question.start, &asked, u64::MAX);
    Size::of(&layout, &asked).needs(question, rayon::current_num_threads())
}

/// Answers `question`. With a `scratch` folder it saves checkpoints there, resumes from them, and
/// removes them when it is done. The caller keeps other processes out of that folder.
pub(crate) fn run(question: &Question, control: &Control, scratch: Option<&Path>, found: Findings) -> Result<(), Halt> {
    Census { question, asked: question.into(), control, scratch, tuning: Tuning::default(), found }.run()
}
