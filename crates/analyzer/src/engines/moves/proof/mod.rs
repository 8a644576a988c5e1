//! The lower bound: given that no solution has fewer than N moves, finds one of N or proves that there is none.

mod bucket;
mod checkpoint;
mod expand;
mod meet;
mod set;
mod shard;
mod side;

#[cfg(test)]
pub(super) use meet::prove_with_zones;
pub(super) use meet::{ProofOutcome, ProofTask, prove};
