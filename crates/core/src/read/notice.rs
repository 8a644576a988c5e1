//! What was ignored, skipped or assumed in input that could be read.

use Notice::Skipped;

/// More notices than this are of no use to anyone.
const MAX_NOTICES: usize = 40;

/// A part of the input that was not used, or a choice that was made. Its text is safe to print on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum Notice {
    /// A line that starts with this text, or that part of the line, was skipped.
    #[error("line {0}: {1:?} was skipped")]
    Skipped(usize, String),
    /// A key, or a variable in source code, was ignored.
    #[error("the key {0:?} was ignored")]
    IgnoredKey(String),
    /// More was skipped or ignored than is listed.
    #[error("more of the input was skipped")]
    More,
    /// The input left something open, and this was chosen.
    #[error("{0}")]
    Assumed(&'static str),
    /// The holes could be a triangle, but no grid was named.
    #[error("the holes could be a triangle, but were put on the square grid")]
    MaybeTriangle,
    /// The input gives a goal that cannot be read for certain. Solving to any other goal answers another question.
    #[error("the goal that the input gives is unclear, and was left out: {0}")]
    UnclearGoal(String),
    /// A game is illegal as it was read, and legal if its numbers are counted from here.
    #[error("the game is illegal as read, but every jump is legal when counted from {0}")]
    OtherCounting(u32),
}

impl Notice {
    /// Adds it to a list, unless the list is full or names its line already.
    pub(crate) fn add_to(self, notices: &mut Vec<Self>) {
        let notice = if notices.len() < MAX_NOTICES { self } else { Self::More };
        let is_same_line = matches!((notices.last(), &notice), (Some(Skipped(a, _)), Skipped(b, _)) if a == b);
        if !is_same_line && !notices.contains(&notice) {
            notices.push(notice);
        }
    }
}
