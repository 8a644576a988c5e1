//! Damaged input gives an answer or a printable error, never a panic.

use pegsol_core::{Board, read::read_levels};

use super::*;

#[test]
fn mutated_files_never_panic() {
    let moves =
        ["a1-top-chained", "1-33-brackets", "row-col-arrows", "triangle-1-15"].map(|name| format!("moves/{name}.txt"));
    let mut seeds: Vec<Vec<u8>> = cases::cases().map(|(_, text)| text.into()).collect();
    seeds.extend(
        moves.iter().map(String::as_str).chain(["batch/level-pack.json", "batch/count-then-boards.txt"]).map(sample),
    );
    let board = Board::named("english").unwrap();
    let is_printable = |error: ReadError| !error.to_string().contains(|c: char| c.is_control() && c != '\n');
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..10_000 {
        let mut bytes = rng.choice(&seeds).unwrap().clone();
        for _ in 0..rng.usize(1..5) {
            let (at, other) = (rng.usize(..=bytes.len()), rng.choice(&seeds).unwrap());
            let (end, from) = (bytes.len().min(at + rng.usize(..4)), rng.usize(..other.len()));
            let graft = if rng.u8(..8) == 0 {
                vec![rng.u8(..)]
            } else {
                other[from..other.len().min(from + rng.usize(..12))].to_vec()
            };
            bytes.splice(at..end, graft);
        }
        let errors: Vec<ReadError> = match read_levels(&bytes, "test", &Options::default()) {
            Ok(levels) => {
                let (count, levels) = (levels.len(), levels.collect::<Vec<_>>());
                assert_eq!(levels.len(), count, "{}", String::from_utf8_lossy(&bytes));
                levels.into_iter().filter_map(|level| level.reading.err()).collect()
            }
            Err(error) => vec![error],
        };
        assert!(errors.into_iter().chain(read_ends(&bytes, &board, None).err()).all(is_printable));
    }
}
