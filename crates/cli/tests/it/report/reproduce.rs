//! The commands that a report prints, run in a shell.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tempfile::tempdir;

use super::{analyze, edited, report};
use crate::support::{Ran, pegsol};

/// Runs the commands in the Markdown report of `original`, and asserts that they give the same figures.
#[track_caller]
fn assert_reproduced(original: &Value) {
    let markdown = report(original, "markdown").exits(0).stdout;
    let script = markdown.split_once("```sh\n").unwrap().1.split_once("```").unwrap().0;
    let folder = tempdir().unwrap();
    let shell = std::process::Command::new("sh")
        .args(["-ec", &format!("pegsol() {{ \"$PEGSOL\" \"$@\"; }}\n{script}")])
        .env("PEGSOL", env!("CARGO_BIN_EXE_pegsol"))
        .current_dir(folder.path())
        .output();
    let ran = Ran::from(shell.unwrap());
    assert_eq!(ran.code, Some(0), "{script}{}", ran.stderr);
    let again = saved(&folder.path().join("analysis"));
    for field in ["/board/holes", "/board/grid", "/request", "/summary"] {
        assert_eq!(again.pointer(field), original.pointer(field), "{script}");
    }
}

fn saved(folder: &Path) -> Value {
    serde_json::from_slice(&fs::read(folder.join("analysis.json")).unwrap()).unwrap()
}

#[test]
fn the_printed_commands_reproduce_the_analysis() {
    assert_reproduced(&analyze("4x3 --grid diagonal --start a1,b2 --start c1 --finish b1 --measure odds,winning"));
    assert_reproduced(&analyze("triangle10 --measure all,games,sweeps"));
    // A user's file may have the name of a built-in board.
    assert_reproduced(&edited(&analyze("triangle10"), "/board/name", json!("english")));

    let folder = tempdir().unwrap();
    for run in [["--finish", "a2", "--measure", "solutions"], ["--finish", "b2", "--start", "a3"]] {
        pegsol(&[&["analyze", "triangle10", "--out", folder.path().to_str().unwrap()], &run[..]].concat()).exits(0);
    }
    assert_reproduced(&saved(folder.path()));
}

#[test]
fn any_board_is_reproduced_from_its_picture() {
    use pegsol_analyzer::{Control, Job, Request};
    use pegsol_core::{Board, Grid};

    let mut rng = fastrand::Rng::with_seed(5);
    for round in 0..45 {
        let grid = [Grid::Square, Grid::Diagonal, Grid::Triangular][round % 3];
        let cells: Vec<_> = (0..rng.usize(2..14)).map(|_| (rng.i32(0..4), rng.i32(0..5))).collect();
        let board = Board::new("mine", grid, cells).unwrap();
        if board.hole_count() > 1 {
            let analysis = Job::new(Request::new(board)).run(&Control::default()).unwrap().analysis;
            assert_reproduced(&serde_json::to_value(analysis).unwrap());
        }
    }
}
