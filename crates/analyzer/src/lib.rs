//! The engines of pegsol: verdicts by proof or solution, exact counts, and resumable jobs.
//!
//! A [`Job`] answers every start of a board against every finish:
//!
//! ```
//! use pegsol_analyzer::{Control, Job, Measures, Request, pegsol_core::Board};
//!
//! let board = Board::named("triangle15")?;
//! let request = Request::new(board.clone()).measures(Measures::all());
//! let analysis = Job::new(request).run(&Control::default())?.analysis;
//! assert_eq!(analysis.summary.distinct_solvable_pairs, 12);
//!
//! let apex = analysis.pair("a1", "a1").expect("every pair is listed");
//! assert_eq!(apex.solutions.known().and_then(|count| count.to_u128()), Some(6816));
//! assert_eq!(apex.game(&board).map(|game| game.moves().count()), Some(10));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Solver`] answers single positions, and a [`survey::Survey`] many boards. This crate prints nothing. It runs on the
//! current rayon pool, and takes its limits, its stop flag and its progress sink from a [`Control`].

mod engines;
mod facts;
mod job;
mod model;
pub mod puzzles;
mod results;
mod rules;
mod runtime;
mod schedule;
mod solve;
mod solver;
mod status;
mod store;
pub mod survey;

pub use engines::{
    census::{PositionSet, serve_censuses},
    dfs::signature,
};
pub use job::{Estimate, Job, Outcome};
pub use model::{
    BoardInfo, Bounds, Count, Ending, Fewest, Field, Figures, GoalInfo, Kind, Level, Limit, Measure, Measured,
    Measures, PositionEncoding, Problem, Reason, ReasonKind, Request, RequestInfo, Selection, Subject, Value, Verdict,
    VerdictKind,
};
pub use pegsol_core;
pub use results::{
    Analysis, Audit, ClaimCounts, Finish, Recheck, ResultError, Run, Solved, SolvedLine, Start, Summary, audit, merge,
};
pub use runtime::{Control, Engine, Error, Event, OutputFile, Ranks, is_same_file, parallel::record_tasks};
pub use solve::SolveFolder;
pub use solver::{Hint, Listing, Lost, Solver};
pub use status::{Status, status};
