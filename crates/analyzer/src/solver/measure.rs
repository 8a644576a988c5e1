//! Handing each measure to the engine that gives it.

use std::path::Path;

use super::Solver;
use crate::{
    engines::{Findings, Question, census},
    runtime::{Control, Halt},
};

impl Solver {
    /// Answers `question`. With a `scratch` folder, which the caller keeps to itself, the work is saved and resumed there.
    pub(crate) fn measure(
        &self,
        question: &Question,
        control: &Control,
        scratch: Option<&Path>,
        found: Findings,
    ) -> Result<(), Halt> {
        census::run(question, control, scratch, found)
    }
}
