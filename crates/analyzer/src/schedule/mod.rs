//! What to work on next, and for how long.
//!
//! A request or a problem becomes a [`Plan`], and the [`Driver`] turns a plan into facts. [`Turns`] share a time limit
//! among pairs, levels or boards, and [`Lanes`] share the threads and the memory.

mod censuses;
mod claims;
mod driver;
mod fewest_moves;
mod fewest_pegs;
mod lanes;
mod move_searches;
mod one_problem;
mod plan;
mod task;
mod turns;
mod verdicts;

pub(crate) use self::{
    driver::Driver,
    lanes::Lanes,
    one_problem::Attempt,
    plan::{Plan, Shard},
    task::Task,
    turns::{CHEAP_TRY, GRACE, Turns},
};
