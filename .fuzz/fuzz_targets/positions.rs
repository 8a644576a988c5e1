//! Any bytes give levels or printable errors, and a position that was read survives being drawn and read again.

#![no_main]

use pegsol_core::{
    Grid, draw,
    read::{Options, ReadError, Reading, read_levels, read_one},
};

fn check_error(error: &ReadError) {
    assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'));
}

fn check_reading(reading: &Reading) {
    assert!(!reading.to_string().contains(char::is_control));
    assert!(!reading.notices.iter().any(|notice| notice.to_string().contains(char::is_control)));
    let picture = draw(&reading.board, |hole| if reading.pegs.contains(hole) { 'o' } else { '.' });
    let mut options = Options::default();
    options.legend = "peg=o,empty=.".parse().ok();
    options.grid = Some(reading.board.grid());
    match read_one(picture.as_bytes(), "again", &options) {
        Ok(again) => assert!(again.board == reading.board && again.pegs == reading.pegs, "{picture}"),
        // A slanting board of hundreds of rows is too wide to read back.
        Err(error) => assert!(picture.lines().count() > 100, "{error}\n{picture}"),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The length picks the options, so that ordinary files serve as seeds. A first line may be a legend.
    let mut options = Options::default();
    options.grid = [Grid::Square, Grid::Diagonal, Grid::Triangular].get(bytes.len() % 8).copied();
    options.shape_only = bytes.len() % 5 == 0;
    options.legend = str::from_utf8(bytes).ok().and_then(|text| text.lines().next()?.parse().ok());
    match read_levels(bytes, "fuzz", &options) {
        Ok(mut levels) => {
            for _ in 0..levels.len() {
                levels
                    .next()
                    .expect("as many levels as promised")
                    .reading
                    .as_ref()
                    .map_or_else(check_error, check_reading);
            }
            assert!(levels.next().is_none());
        }
        Err(error) => check_error(&error),
    }
});
