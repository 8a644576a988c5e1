//! Tests of the analyzer through its public API.

mod analysis;
mod audit;
mod fewest_moves;
mod folder;
mod job_support;
mod listed;
mod merge;
mod puzzles;
mod stopped_census;
mod stored;
mod verdicts;
