//! Tests of the readers.

mod cases;
mod goals;
mod graphs;
mod limits;
mod moves;
mod mutation;
mod notices;
mod packs;
mod round_trip;
mod samples;

use std::path::PathBuf;

use pegsol_core::{
    Board, Hole, Notation,
    read::{GameOptions, Options, ReadError, Reading, read_game, read_one},
};

/// The pegs of the position that most samples show.
const PUZZLE: &str = "d1 d2 c3 f3 b4 f4 d5 e5 f5 d6";

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(name)).unwrap()
}

/// Options as they are written on a command line.
fn options(words: &str) -> Options {
    let mut options = Options::default();
    let mut words = words.split_whitespace().map(|word| word.trim_matches('\''));
    while let Some(flag) = words.next() {
        match flag {
            "--legend" => options.legend = Some(words.next().unwrap().parse().unwrap()),
            "--grid" => options.grid = Some(words.next().unwrap().parse().unwrap()),
            "--shape" => options.shape_only = true,
            _ => panic!("unknown option {flag}"),
        }
    }
    options
}

fn read(text: impl AsRef<[u8]>, words: &str) -> Result<Reading, ReadError> {
    read_one(text.as_ref(), "test", &options(words))
}

fn read_ends(text: &[u8], board: &Board, notation: Option<Notation>) -> Result<Vec<(Hole, Hole)>, ReadError> {
    let mut options = GameOptions::default();
    options.notation = notation;
    Ok(read_game(text, board, board.full(), options)?.jumps.iter().map(|jump| (jump.from, jump.to)).collect())
}

fn pegs(reading: &Reading) -> String {
    reading.board.hole_names(reading.pegs).join(" ")
}

/// The message, with its settings as [`options`] takes them.
fn with_flags(error: &ReadError) -> String {
    error.explain(|option, value| format!("--{option} {value}"))
}

/// What each option that an error offers reads the text as. Each must settle the matter.
fn offered(text: impl AsRef<[u8]>, words: &str, error: &ReadError) -> Vec<Reading> {
    let message = with_flags(error);
    let choices = message.lines().filter(|line| line.starts_with("--"));
    let choose = |choice| read(&text, &format!("{words} {choice}")).unwrap_or_else(|error| panic!("{choice}: {error}"));
    choices.map(choose).collect()
}
