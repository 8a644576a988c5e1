//! Evidence for a verdict, and its checkers: a solution is replayed, and a pagoda is summed.

mod counting;
mod pagoda;
mod replay;
mod solution;

pub(crate) use self::replay::replay;
pub use self::{
    counting::CountFrom,
    pagoda::Pagoda,
    replay::{Fault, IllegalJump, WrittenJump},
    solution::{Notation, Solution},
};
