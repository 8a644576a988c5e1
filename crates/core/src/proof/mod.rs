//! Evidence for a verdict, and its checkers: a solution is replayed, a pagoda is summed, and regions are counted.

mod counting;
mod pagoda;
mod regions;
mod replay;
mod solution;

pub(crate) use self::replay::replay;
pub use self::{
    counting::CountFrom,
    pagoda::Pagoda,
    regions::Regions,
    replay::{Fault, IllegalJump, WrittenJump},
    solution::{Notation, Solution},
};
