//! The methods that decide and measure a game. None knows of another's order or budget: that is the solver's strategy.
//!
//! | engine | gives |
//! | --- | --- |
//! | `tiny` | every verdict of a tiny board, with no set-up |
//! | `beam` | a solution, usually at once |
//! | `pagoda_lp` | a pagoda that refutes a problem |
//! | `enumerate` | the verdict of a small game |
//! | `game_graph` | the counts of a small game |
//! | `dfs` | any verdict, by exhaustive search |
//! | `windows` | the verdict where an arm of the board leaves little weight to spare |
//! | `census` | any verdict, counts, and sets of positions |
//! | `sweeps` | the longest moves in any solution |
//! | `unordered` | the solutions up to order |
//! | `moves` | bounds on the fewest moves, which meet if there is time |

pub(crate) mod beam;
pub(crate) mod census;
pub(crate) mod dfs;
pub(crate) mod enumerate;
pub(crate) mod game_graph;
pub(crate) mod heuristic;
pub(crate) mod levels;
pub(crate) mod moves;
pub(crate) mod pagoda_lp;
#[cfg(test)]
mod plain_count;
mod question;
#[cfg(test)]
pub(crate) mod random_games;
mod run_folder;
mod runs;
pub(crate) mod sweeps;
#[cfg(test)]
mod tests;
pub(crate) mod tiny;
pub(crate) mod unordered;
pub(crate) mod windows;

pub(crate) use self::question::{Finding, Findings, Question};
