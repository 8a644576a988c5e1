//! One capture.

use super::position::{Hole, Position};

/// A peg jumps `from` one hole, `over` a peg that it removes, `to` an empty hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Jump {
    /// Where the peg starts.
    pub from: Hole,
    /// The peg that is captured.
    pub over: Hole,
    /// Where the peg lands.
    pub to: Hole,
}

impl Jump {
    /// The three holes that change: XOR with a position makes or unmakes the jump.
    pub fn mask(self) -> Position {
        [self.from, self.over, self.to].into_iter().collect()
    }

    /// Whether the jump can be made in `position`.
    pub fn is_legal(self, position: Position) -> bool {
        position.contains(self.from) && position.contains(self.over) && !position.contains(self.to)
    }
}
