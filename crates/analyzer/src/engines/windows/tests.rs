//! Stopping, resuming and spilling. `solver/tests.rs` has the check against an enumeration.

use std::{fs, path::Path, time::Duration};

use pegsol_core::{Board, Position};

use super::search;
use crate::{
    model::Limit,
    runtime::{Control, Halt, meter::peak_bytes},
};

/// Whether the complement problem of a hole is solvable. Its solution is replayed.
fn is_solvable(board: &str, hole: &str, control: &Control, scratch: Option<&Path>) -> Result<bool, Halt> {
    let board = Board::named(board).unwrap();
    let end: Position = board.holes_named(hole).unwrap();
    let solution = search(&board, (board.complement(end), &[end]), 1 << 20, control, scratch)?;
    Ok(solution.inspect(|it| assert_eq!(it.replay(&board, board.complement(end)), Ok(end))).is_some())
}

#[test]
fn ever_longer_runs_end_with_the_verdict_of_an_unbroken_one() {
    for (board, hole, expected) in [("triangle15", "b3", false), ("triangle15", "a1", true), ("triangle21", "a2", true)]
    {
        let (scratch, mut slice) = (tempfile::tempdir().unwrap(), Duration::ZERO);
        let verdict = loop {
            let control = Control::default().with_save_every(Duration::ZERO).with_time_limit(slice);
            match is_solvable(board, hole, &control, Some(scratch.path())) {
                Err(Halt::Limit(Limit::Time)) => slice = slice.mul_f64(1.5) + Duration::from_millis(2),
                outcome => break outcome.unwrap(),
            }
        };
        assert!(verdict == expected && scratch.path().join("checkpoint").exists(), "{board} {hole}");
    }
}

#[test]
fn levels_are_listed_in_batches_and_spill() {
    let within = |memory| peak_bytes(2, || is_solvable("english", "d4", &Control::default().with_memory(memory), None));
    let (ample, mut memory) = (within(1 << 30).1, 8 << 20);
    loop {
        let (outcome, peak) = within(memory);
        assert!(peak < memory, "{peak} bytes under a bound of {memory}");
        match outcome {
            Err(Halt::Limit(Limit::Memory)) => memory += memory / 4,
            outcome => return assert!(outcome.unwrap() && peak < ample, "{peak} bytes, and {ample} without a bound"),
        }
    }
}

/// `PEGSOL_UPDATE=1` writes the fixture if it is missing.
#[test]
fn a_search_of_version_1_resumes_and_a_damaged_one_begins_again() {
    let (fixture, control) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/windows-v1"), Control::default());
    if !fixture.exists() && std::env::var_os("PEGSOL_UPDATE").is_some() {
        is_solvable("triangle15", "a1", &control.clone().with_save_every(Duration::ZERO), Some(&fixture)).unwrap();
    }
    for damaged in [None, Some("runs"), Some("checkpoint")] {
        let scratch = tempfile::tempdir().unwrap();
        for file in ["runs", "checkpoint"] {
            let bytes = fs::read(fixture.join(file)).unwrap();
            fs::write(scratch.path().join(file), &bytes[..bytes.len() / if damaged == Some(file) { 2 } else { 1 }])
                .unwrap();
        }
        assert!(is_solvable("triangle15", "a1", &control, Some(scratch.path())).unwrap());
        assert_eq!(scratch.path().join("checkpoint").exists(), damaged.is_none());
    }
}
