//! One problem as tables, which the proof and the beam share. Everything follows from the board's list of jumps.

mod bytewise;
mod generator;
mod pagodas;
mod problem;
mod regions;
mod symmetries;

pub(super) use bytewise::Bytewise;
pub(super) use generator::{Direction, Generator, MoveList};
pub(super) use pagodas::Pagodas;
pub(super) use problem::MoveProblem;
pub(super) use regions::{Cover, Regions};
pub(super) use symmetries::Symmetries;
