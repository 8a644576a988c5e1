//! What a game must end with.

use super::position::Position;

/// The positions that win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Goal {
    /// One peg, anywhere.
    Any,
    /// Exactly these pegs.
    Pattern(Position),
    /// Any position of this many pegs, or the start if it has fewer.
    PegsLeft(u32),
}

impl Goal {
    /// How many pegs the goal leaves.
    pub fn pegs(self) -> u32 {
        match self {
            Self::Any => 1,
            Self::Pattern(pattern) => pattern.len(),
            Self::PegsLeft(pegs) => pegs,
        }
    }

    /// Whether a game that has come to `position` is won.
    pub fn is_met(self, position: Position) -> bool {
        match self {
            Self::Any => position.len() == 1,
            Self::Pattern(pattern) => position == pattern,
            Self::PegsLeft(pegs) => position.len() <= pegs,
        }
    }
}
