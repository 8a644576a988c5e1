//! What the class of a position says about the fewest pegs that it can leave.

use pegsol_core::{Board, Class};
use rustc_hash::FxHashMap;

/// The classic boards have 16 classes or fewer. A board with few jumps has too many to list.
const MOST_CLASSES: usize = 1024;

/// A lower bound on the pegs of any position in each class.
pub(crate) struct ClassLowerBounds {
    known: FxHashMap<Class, u32>,
    /// The bound for every other class.
    beyond: u32,
}

impl ClassLowerBounds {
    /// Lists the classes of one peg, of two, and so on, until there are no more or too many.
    pub fn new(board: &Board) -> Self {
        let mut singles: Vec<Class> = board.holes().map(|hole| board.classes().of(hole.into())).collect();
        singles.sort_unstable();
        singles.dedup();
        let mut bounds = Self { known: FxHashMap::default(), beyond: 1 };
        let mut latest = vec![Class::default()];
        while !latest.is_empty() && bounds.known.len() < MOST_CLASSES {
            let sums = latest.iter().flat_map(|&class| singles.iter().map(move |&single| class ^ single));
            latest = sums.filter(|sum| !bounds.known.contains_key(sum)).collect();
            latest.retain(|&class| bounds.known.insert(class, bounds.beyond).is_none());
            bounds.beyond += 1;
        }
        bounds
    }

    pub fn of(&self, class: Class) -> u32 {
        self.known.get(&class).copied().unwrap_or(self.beyond)
    }
}
