//! The upper bound: a beam with a layer for each move, ranked by a network that learns the problem as it goes.
//!
//! A beam that misses a solution proves nothing, unless it never had to leave a position out.

mod adam;
mod layer;
mod lesson;
mod network;
mod pass;
mod player;
mod ranking;
mod training;

pub(super) use self::{
    lesson::TrainingStyle,
    network::Weights,
    pass::{pass, tasks_at_once},
    player::Player,
    training::train,
};
