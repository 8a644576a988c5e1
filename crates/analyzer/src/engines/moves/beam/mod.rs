//! The upper bound: a beam with a layer for each move, ranked by a network that learns the problem as it goes.
//!
//! A beam that misses a solution proves nothing, unless it never had to leave a position out.

mod network;
mod pass;
mod ranking;
mod training;

pub(super) use network::Weights;
pub(super) use pass::Beam;
pub(super) use training::train;
