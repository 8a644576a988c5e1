//! What a census needs, before it allocates, and which layout suits it.

pub(super) mod form;
mod needs;
mod sample;
mod shortage;
mod size;

pub(crate) use self::{
    needs::Needs,
    shortage::{BEYOND_ANY_MACHINE, Shortage},
    size::{Size, is_nearly_full},
};
