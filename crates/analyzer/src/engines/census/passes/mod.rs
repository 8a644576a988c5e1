//! Passes over a census's layers: how any pass is run, the one that finds positions, and reading a game back.

mod borrow;
mod count;
mod gather;
mod goals;
mod prune;
mod reach;
mod schedule;
mod sole;
mod trace;

pub(crate) use self::{
    count::{Counting, LevelCounter, StuckFinder},
    gather::Allowance,
    goals::Marks,
    prune::{LEAVES_PER_PROGRAM, LeafPruner},
    reach::{ReachPass, Within},
    schedule::{Built, Pass, Tables},
    sole::SolePass,
    trace::Tracer,
};
