//! Evidence for a verdict, and its checkers: a solution is replayed, and a pagoda is summed.

mod counting;
mod pagoda;
mod replay;
mod solution;

pub use self::{
    counting::CountFrom,
    pagoda::Pagoda,
    replay::{Fault, IllegalJump, replay},
    solution::{Notation, Solution},
};
