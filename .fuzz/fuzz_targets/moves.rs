//! Any bytes give a printable error, or printable notices and jumps that can be replayed, however they are counted.

#![no_main]

use std::sync::LazyLock;

use pegsol_core::{
    Board, CountFrom, Hole, Notation,
    read::{GameOptions, read_game},
};

static BOARDS: LazyLock<[Board; 3]> =
    LazyLock::new(|| ["english", "triangle15", "26x4"].map(|name| Board::named(name).expect("a built-in board")));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let board = &BOARDS[bytes.len() % 3];
    let start = board.complement(Hole::new(bytes.len() % board.hole_count()).into());
    let mut options = GameOptions::default();
    options.notation = [Notation::Standard, Notation::Numbers, Notation::Coords].get(bytes.len() % 7).copied();
    options.count_from = [CountFrom::Zero, CountFrom::One].get(bytes.len() % 5).copied().unwrap_or_default();
    match read_game(bytes, board, start, options) {
        Ok(game) => {
            assert!(!game.notices.iter().any(|notice| notice.to_string().contains(char::is_control)));
            _ = game.replay(board, start);
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
});
