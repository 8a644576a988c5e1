//! What users get: an [`Analysis`] of a board, or one position [`Solved`].
//!
//! Both are rendered from facts. An analysis also reads back into them, so [`merge`] is read, join and render.

mod analysis;
mod audit;
mod json;
mod listing;
mod merge;
mod solved;
mod summary;

pub use self::{
    analysis::{Analysis, Finish, Run, Start},
    audit::{Audit, ClaimCounts, Recheck, audit},
    json::{ResultError, SolvedLine},
    merge::merge,
    solved::Solved,
    summary::Summary,
};
