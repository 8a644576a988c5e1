//! The fewest moves of a solution, bounded from both sides. `docs/fewest-moves.md` has the method.
//!
//! | part | job |
//! | --- | --- |
//! | `problem`, `regions`, `pagodas` | the problem as tables, which the proof and the beam share |
//! | `proof` | the lower bound: an exhaustive search from both ends, for one number of moves |
//! | `beam` | the upper bound: a beam, ranked by a small network that learns the problem |
//! | `search` | the bounds so far, and which of the two works next |
//!
//! **Effort** is counted in positions generated, so no result depends on a clock or on the number of threads.

mod beam;
mod pagodas;
mod problem;
mod proof;
mod regions;
mod search;
#[cfg(test)]
mod tests;

pub(crate) use regions::packings;
pub(crate) use search::{MINUTE, MoveSearch, SearchBounds, SearchProgress};
