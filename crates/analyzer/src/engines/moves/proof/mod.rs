//! The lower bound: given that no solution has fewer than N moves, finds one of N or proves that there is none.

mod bucket;
mod expand;
mod meet;
mod set;
mod side;

pub(super) use meet::{ProofOutcome, prove};
