//! The passes of one census, in order, and what is read from each.

mod counts;
mod folds;
mod games;
mod sets;
mod steps;

pub(super) use self::steps::{Pipeline, Sets, about, table_count};
use crate::{engines::census::storage::Purpose, runtime::Halt};

impl Pipeline<'_> {
    pub fn run(&mut self) -> Result<(), Halt> {
        match self.asked.purpose {
            Purpose::Counts | Purpose::WinningSets => self.count(),
            Purpose::Games => self.count_games(),
            Purpose::ReachableSet => self.keep_reachable(),
            Purpose::Puzzles => self.keep_puzzles(),
        }
    }
}
