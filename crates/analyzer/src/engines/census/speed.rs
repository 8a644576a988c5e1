//! How fast this machine does a census, from timing a small one.

use std::time::Instant;

use pegsol_core::{Board, Goal};

use super::{
    attempt::{Census, Tuning},
    layout::{DENSE_LOW, Split},
};
use crate::{
    engines::Question,
    model::{Measure, Measures},
    runtime::{Control, Error, limited},
};

/// The units of work in [`benchmark`].
const BENCHMARK_WORK: f64 = 4.5e6;
/// Far more than it uses, so that nothing goes to disk.
const BENCHMARK_MEMORY: u64 = 64 << 20;
/// The fastest of this many runs counts. The first pays for fresh memory, and any may be interrupted.
const RUNS: usize = 5;

/// A game that uses every kind of pass, and takes a few milliseconds.
fn benchmark() -> Question {
    let board = Board::named("5x5").expect("rectangles are built in");
    let holes = |names| board.holes_named(names).expect("the board has these holes");
    let goals = vec![(Goal::Pattern(holes("c1")), Measures::from(Measure::Solutions))];
    Question { goals, of_start: Measure::Reachable.into(), ..Question::new(&board, board.complement(holes("c1"))) }
}

/// The units of work that one thread does in a second.
pub(crate) fn speed() -> Result<f64, Error> {
    // Outside the pool, each pass would wait for a thread to wake, which on a busy machine outlasts the pass.
    rayon::scope(|_| time_benchmark())
}

fn time_benchmark() -> Result<f64, Error> {
    let (question, control, mut fastest) =
        (benchmark(), Control::default().with_memory(BENCHMARK_MEMORY), f64::INFINITY);
    let tuning =
        Tuning { split: Split::dense(&question.board, question.start, DENSE_LOW), threads: 1, ..Tuning::default() };
    for _ in 0..RUNS {
        let began = Instant::now();
        let outcome =
            Census { tuning: tuning.clone(), ..Census::new(&question, (&question).into(), &control, &mut |_| Ok(())) }
                .run();
        limited(outcome)?.map_err(|_| Error::Internal("there is no memory to time a small census".into()))?;
        fastest = fastest.min(began.elapsed().as_secs_f64());
    }
    Ok(BENCHMARK_WORK / fastest)
}
