//! Tests of the `pegsol` binary, as its users run it.

mod analyze;
mod bad_input;
mod deep;
mod estimate;
mod examples;
mod export;
mod figures;
mod games;
mod jobs;
mod listed;
mod merge;
mod outputs;
mod packs;
mod process;
mod puzzles;
#[cfg(feature = "mpi")]
mod ranks;
mod report;
mod samples;
mod schema;
mod show;
mod solve;
mod solve_results;
mod stopped;
mod support;
mod survey;
