//! The result for one position, which every format shows. It serializes as `pegsol-solution`.

use pegsol_analyzer::Solved;
use pegsol_core::{Notation, Solution};
use serde::{Serialize, Serializer};

use crate::{
    args::setup::{Head, Puzzle},
    exit::Exit,
    terminal::{table::paragraph, text::stopped_short},
};

pub struct Outcome {
    pub puzzle: Puzzle,
    pub solved: Solved,
    pub notation: Notation,
    pub max_moves: Option<u32>,
    /// Whether the run has a time limit.
    pub is_timed: bool,
    /// The position's place in a pack.
    pub level: Option<usize>,
}

impl Outcome {
    pub fn head(&self) -> Head {
        let mut head = self.puzzle.head(Solved::FORMAT);
        head.level = self.level;
        head
    }

    /// A game in the notation that was asked for.
    pub fn write(&self, game: &Solution) -> String {
        game.write_counting(&self.puzzle.start.board, self.notation, self.puzzle.start.count_from)
    }

    /// What stopped the work, and how to go on.
    pub fn ending(&self) -> Option<String> {
        Some(paragraph(&format!("Incomplete: {}.", stopped_short(self.solved.limit?, self.is_timed))))
    }

    /// How many of the first jumps win, such as `2 of 4`, if that was asked.
    pub fn first_jumps(&self) -> Option<String> {
        let all = self.solved.first_jumps()?;
        Some(
            self.solved
                .winning_first_jumps
                .known()
                .map_or_else(|| "unknown".to_owned(), |winning| format!("{winning} of {all}")),
        )
    }

    pub fn exit(&self) -> Exit {
        Exit::of(self.solved.verdict.solution().is_some(), self.solved.limit)
    }
}

impl Serialize for Outcome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<T> {
            #[serde(flatten)]
            head: Head,
            #[serde(flatten)]
            solved: T,
        }
        Json { head: self.head(), solved: self.solved.to_json(&|game| self.write(game)) }.serialize(serializer)
    }
}
