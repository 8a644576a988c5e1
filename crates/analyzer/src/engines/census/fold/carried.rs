//! What a fold can carry from position to position.

use std::cell::Cell;

use pegsol_core::Hole;

use crate::engines::census::storage::Arrival;

/// A value that each position gets from the positions one jump before it.
///
/// The value is a few words of the position's row, all zero until something is merged into them. To add one, implement
/// this in a file of its own and name it in `rows::each_carried`.
pub(super) trait Carried {
    /// The words that a value needs at first, on a board of so many holes.
    fn width(holes: usize) -> usize;

    /// Sets the start's value.
    fn seed(value: &[Cell<u64>], share: JumpShare);

    /// Takes the value `before` an edge into the one `after` it. Returns whether that overflowed; the chunk is then filled
    /// again with a word more.
    fn carry<W: ReadWord>(before: &[W], edge: Edge, after: &[Cell<u64>]) -> bool;

    /// Writes what the value says about a goal position, of which there are so many `copies`.
    fn record(value: &[u64], share: JumpShare, copies: u64, arrival: &mut Arrival);
}

/// One jump into one position.
#[derive(Clone, Copy)]
pub(super) struct Edge<'a> {
    /// The hole that the peg leaves, as the source's chunk is stored.
    pub from: Hole,
    /// The hole where it lands, as the target's chunk is stored.
    pub to: Hole,
    pub target: JumpShare<'a>,
}

/// One over a position's number of legal jumps. It is known only in a fold that carries odds.
#[derive(Clone, Copy)]
pub(super) struct JumpShare<'a> {
    pub by_row: &'a [f64],
    pub row: usize,
}

impl JumpShare<'_> {
    #[inline(always)]
    pub fn get(self) -> f64 {
        self.by_row[self.row]
    }
}

/// A word of a finished chunk, or of the one being filled, which jumps along the rim both read and write.
pub(super) trait ReadWord {
    fn get(&self) -> u64;
}

impl ReadWord for u64 {
    #[inline(always)]
    fn get(&self) -> u64 {
        *self
    }
}

impl ReadWord for Cell<u64> {
    #[inline(always)]
    fn get(&self) -> u64 {
        Cell::get(self)
    }
}
