//! Tests of the analyzer through its public API.

mod analysis;
mod audit;
mod folder;
mod job_support;
mod stored;
mod verdicts;
