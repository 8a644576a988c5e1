//! The commands that a report prints, run in a shell.

use std::{fs, path::Path};

use pegsol_analyzer::{Control, Job, Request};
use pegsol_core::{Board, Grid, Position};
use serde_json::{Value, json};
use tempfile::tempdir;

use super::{analyze, edited, report};
use crate::support::{Ran, pegsol};

/// Runs the commands in the Markdown report of `original`, and asserts that they give the same figures.
#[track_caller]
fn assert_reproduced(original: &Value) {
    let markdown = report(original, "markdown").exits(0).stdout;
    let script = markdown.split_once("```sh\n").unwrap().1.split_once("\n```").unwrap().0;
    let folder = tempdir().unwrap();
    let shell = std::process::Command::new("sh")
        .args(["-ec", &format!("pegsol() {{ \"$PEGSOL\" \"$@\"; }}\n{script}")])
        .env("PEGSOL", env!("CARGO_BIN_EXE_pegsol"))
        .current_dir(folder.path())
        .output();
    let ran = Ran::from(shell.unwrap());
    assert_eq!(ran.code, Some(0), "{script}{}", ran.stderr);
    let again = saved(&folder.path().join("analysis"));
    for field in ["/board/holes", "/board/grid", "/board/edges", "/board/lines", "/request", "/summary"] {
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

#[track_caller]
fn assert_request_reproduced(request: Request) {
    let analysis = Job::new(request).run(&Control::default()).unwrap().analysis;
    assert_reproduced(&serde_json::from_str(&analysis.to_json()).unwrap());
}

/// The whole board, or one start and finish of it.
fn random_request(board: Board, rng: &mut fastrand::Rng) -> Request {
    let holes: Vec<_> = board.holes().collect();
    let [a, b, finish] = [(); 3].map(|()| holes[rng.usize(..holes.len())]);
    let request = Request::new(board);
    if rng.bool() { request } else { request.starts(vec![Position::from(a) | b.into()]).finish(finish) }
}

#[test]
fn any_board_on_a_lattice_is_reproduced() {
    let mut rng = fastrand::Rng::with_seed(5);
    for grid in [Grid::Square, Grid::Diagonal, Grid::Triangular] {
        let mut shapes: Vec<Vec<_>> = Vec::new();
        // As pictures, these are mirrored, flush or staggered triangles and hexagons.
        for (down, right, shear) in [(1, 1, 0), (1, -1, 0), (-1, 1, 0), (-1, -1, 0), (1, 2, -1)] {
            for name in ["triangle:5", "hexagon:2"] {
                let board = Board::named(name).unwrap();
                let cells = board.holes().map(|hole| board.cell(hole));
                shapes.push(cells.map(|(row, column)| (row * down, column * right + row * shear)).collect());
            }
        }
        shapes.extend((0..15).map(|_| (0..rng.usize(5..14)).map(|_| (rng.i32(0..5), rng.i32(0..6))).collect()));
        for cells in shapes {
            assert_request_reproduced(random_request(Board::new("mine", grid, cells).unwrap(), &mut rng));
        }
    }
}

#[test]
fn any_graph_or_list_of_lines_is_reproduced_whatever_its_names() {
    let names = r#"0 1 2 7 01 1.0 1e3 a A a1 b2 v0 centre null true it's "q" \n \ %s $HOME `id` * ~ # // a+b =1 @x !x {} [1] a:b <b> ``` α é 中 🙂"#;
    let (mut names, mut rng) = (Vec::from_iter(names.split(' ')), fastrand::Rng::with_seed(7));
    for round in 0..60 {
        rng.shuffle(&mut names);
        let holes = &names[..rng.usize(3..9)];
        let line = |_| {
            let mut order = holes.to_vec();
            rng.shuffle(&mut order);
            [order[0], order[1], order[2]]
        };
        let lines: Vec<_> = (0..round % 11).map(line).collect();
        let edges: Vec<_> = lines.iter().map(|&[a, b, _]| [a, b]).collect();
        let board =
            if round % 2 == 0 { Board::from_edges("", holes, &edges) } else { Board::from_lines("", holes, &lines) };
        assert_request_reproduced(random_request(board.unwrap(), &mut rng));
    }
}
