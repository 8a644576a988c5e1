//! The fewest moves of a solution, bounded from both sides. `docs/fewest-moves.md` has the method.
//!
//! | part | job |
//! | --- | --- |
//! | `problem`, `regions`, `pagodas` | the problem as tables, which the proof and the beam share |
//! | `proof` | the lower bound: an exhaustive search from both ends, for one number of moves |
//! | `zones` | a bound that the proof learns as it goes |
//! | `beam` | the upper bound: a beam, ranked by a small network that learns the problem |
//! | `shorten` | a better solution from a beam's, by proofs between its positions |
//! | `search` | the bounds so far, and whether the proof or the beam works next |
//!
//! **Effort** is counted in positions generated, so no result depends on a clock or on the number of threads.

mod beam;
mod pagodas;
mod problem;
mod proof;
mod regions;
mod search;
mod shorten;
#[cfg(test)]
mod tests;
mod zones;

pub(crate) use regions::packings;
pub(crate) use search::{MINUTE, MoveSearch, SearchBounds, SearchProgress};
