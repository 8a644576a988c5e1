//! The pieces of the game that need no board: holes, positions, jumps and goals.

mod goal;
mod jump;
mod position;

pub use self::{
    goal::Goal,
    jump::Jump,
    position::{Hole, MAX_HOLES, Position},
};
