//! The census: every position, many to a machine word. `docs/census.md` explains the method.
//!
//! From the bottom up: `split` and `layout` say where a position is stored; `kernel` compiles jumps
//! and symmetries to act on leaves; `sweep` and `fold` build one chunk; `pass` runs them over the
//! layers of a `table`, whose chunks live in the `store`; `course` is the sequence of passes; and
//! `stages` picks the form.

mod bytewise;
mod checkpoint;
mod course;
mod edges;
mod ends;
mod fold;
mod kernel;
mod key;
mod layout;
mod leaf;
mod needs;
mod pass;
mod plan;
mod prune;
mod set;
mod spill;
mod split;
mod stages;
mod store;
mod sweep;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod trace;
mod values;

use std::path::Path;

use self::{
    needs::Size,
    plan::Asked,
    stages::{Census, Tuning},
};
use crate::{
    engines::{Findings, Question},
    runtime::{Control, Halt},
};

/// Roughly what a question needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Needs {
    /// Bytes of memory below which it cannot run at all.
    pub least_memory: f64,
    /// Bytes of tables at their largest. What exceeds the memory bound goes to disk.
    pub tables: f64,
    /// Seconds on one thread.
    pub seconds: f64,
}

/// Estimates `question` without allocating its tables. For a start with few pegs it may be far too high.
pub(crate) fn estimate(question: &Question) -> Needs {
    let asked = Asked::from(question);
    Size::of(&stages::largest_form(question, &asked, u64::MAX), &asked).needs(question, rayon::current_num_threads())
}

/// Answers `question`. With a `scratch` folder it saves checkpoints there, resumes from them, and
/// removes them when it is done. The caller keeps other processes out of that folder.
pub(crate) fn run(question: &Question, control: &Control, scratch: Option<&Path>, found: Findings) -> Result<(), Halt> {
    Census { question, asked: question.into(), control, scratch, tuning: Tuning::default(), found }.run()
}
