//! The files in `cases.txt`, each under a line `=== what it is | outcome | options`.
//!
//! The outcome is a position, `ask` and a position that must be among those offered, or `error` and part of the
//! message. A position is the grid and a native picture with `/` between its rows, or one of [`NAMED`].

use pegsol_core::Grid;

use super::*;

const NAMED: [(&str, &str); 5] = [
    ("puzzle", "square ##.o.##/##.o.##/..o..o./.o...o./...ooo./##.o.##/##...##"),
    ("start", "square ##ooo##/##ooo##/ooooooo/ooo.ooo/ooooooo/##ooo##/##ooo##"),
    ("triangle", "triangular .####/..###/..o##/oooo#/oo..o"),
    ("small", "square #o#/oo./#.o"),
    ("hexagon", "triangular oo.#/o.o./#ooo"),
];

pub fn cases() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("cases.txt").split("\n=== ").skip(1).map(|case| case.split_once('\n').unwrap())
}

pub fn describe(reading: &Reading) -> String {
    let cells = || reading.board.holes().map(|hole| reading.board.cell(hole));
    let (rows, columns) = (cells().map(|cell| cell.0).max().unwrap(), cells().map(|cell| cell.1).max().unwrap());
    let mark =
        |cell| reading.board.hole_at(cell).map_or('#', |hole| if reading.pegs.contains(hole) { 'o' } else { '.' });
    let rows: Vec<String> = (0..=rows).map(|r| (0..=columns).map(|c| mark((r, c))).collect()).collect();
    format!("{} {}", Grid::name(reading.board.grid()), rows.join("/"))
}

#[test]
fn each_case_has_its_outcome() {
    let position = |name: &'static str| NAMED.iter().find(|named| named.0 == name).map_or(name, |named| named.1);
    let mut failures = Vec::new();
    for (heading, text) in cases() {
        let mut parts = heading.split(" | ").skip(1);
        let (outcome, words) = (parts.next().unwrap(), parts.next().unwrap_or(""));
        let result = read(text, words);
        let is_right = match (outcome.split_once(' '), &result) {
            (Some(("error", part)), Err(error)) => error.to_string().contains(part),
            (Some(("ask", name)), Err(error)) => {
                offered(text, words, error).iter().any(|reading| describe(reading) == position(name))
            }
            (_, Ok(reading)) => describe(reading) == position(outcome),
            _ => false,
        };
        if !is_right {
            failures.push(format!(
                "{heading}: {}",
                result.map_or_else(|error| error.to_string(), |reading| describe(&reading))
            ));
        }
    }
    assert!(cases().count() > 100);
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}
