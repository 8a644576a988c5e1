//! The lower bound: given that no solution has fewer than N moves, finds one of N or proves that there is none.

mod bucket;
mod checkpoint;
mod expand;
mod meet;
mod runs;
mod set;
mod shard;
mod side;

pub(super) use meet::{ProofOutcome, ProofTask, prove};
