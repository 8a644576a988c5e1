//! Plays out every game of a tiny board, in memory that has a place for each position.
//!
//! The other engines take a millisecond to set up, and a graph of nine vertices is settled here in a few microseconds.
//! It needs only the board's jumps, and neither its symmetries nor its classes.
//!
//! `table` is a search that stops once it knows enough, which is soon on a board with many jumps. `flood` finds all that
//! some starts can reach, 64 positions at a time.
//!
//! `None` means that the board takes more work than this engine gives it.

mod flood;
mod table;

use pegsol_core::{Board, Position};

use self::flood::Flood;
use self::table::Outlook;

/// The table of this many holes takes 4 MiB, and the other engines begin to be as quick.
pub(crate) const MOST_HOLES: usize = 20;
/// A board that takes more steps than this, or about a fifth of a second, is left to the other engines.
const MOST_JUMPS: u32 = 1 << 25;
const MOST_WORDS: u64 = 1 << 27;
/// A search for any finish gives way to a flood after a jump for every so many positions, which costs a tenth as much.
const POSITIONS_PER_JUMP: u32 = 128;
/// On the smallest boards it may make this many more, since a flood's passes cost as much.
const LEAST_JUMPS: u32 = 512;

/// The positions that play can produce from a start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub positions: u64,
    pub most_pegs_stuck: u32,
}

/// The most bytes that a board of so many holes takes.
pub(crate) fn memory(holes: usize) -> u64 {
    (size_of::<Outlook>() as u64) << holes
}

/// What each one-hole start can come to.
pub(crate) fn outlooks(board: &Board) -> Option<Vec<Outlook>> {
    table::outlooks(board, board.hole_count() as u32, MOST_JUMPS)
}

/// The vacant holes of the one-hole starts that can reach one peg anywhere, and the fewest pegs that any can leave.
pub(crate) fn solvable_starts(board: &Board) -> Option<(Position, u32)> {
    if let Some(outlooks) = table::outlooks(board, 1, LEAST_JUMPS + (1 << board.hole_count()) / POSITIONS_PER_JUMP) {
        let solvable = board.holes().filter(|hole| !outlooks[hole.index()].finishes().is_empty());
        return Some((solvable.collect(), outlooks.iter().map(|outlook| outlook.fewest_pegs()).min().unwrap_or(0)));
    }
    // A game from x to y, played backwards on the complement, is one from y to x. So the holes in which some start can
    // finish are those of the solvable starts.
    let starts = board.holes().map(|hole| board.complement(hole.into()));
    let reached = Flood::new(board, MOST_WORDS).from(starts)?;
    Some((board.holes().filter(|&hole| reached.contains(hole.into())).collect(), reached.peg_counts().trailing_zeros()))
}

/// The reach of each one-hole start.
pub(crate) fn reaches(board: &Board) -> Option<Vec<Reach>> {
    let mut flood = Flood::new(board, MOST_WORDS);
    let reach = |start| {
        let reached = flood.from([start])?;
        Some(Reach { positions: reached.len(), most_pegs_stuck: flood.stuck(reached).peg_counts().ilog2() })
    };
    board.holes().map(|hole| board.complement(hole.into())).map(reach).collect()
}
