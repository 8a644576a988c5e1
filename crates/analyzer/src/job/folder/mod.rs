//! The folder in which a job keeps its work. docs/formats.md describes its files.

mod layout;
mod ledger;
mod lock;
pub(super) mod publish;
mod stored;

pub(super) use self::{
    layout::{Folder, Work, file_stem},
    ledger::Ledger,
};
