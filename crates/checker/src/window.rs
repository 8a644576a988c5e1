//! A pagoda, made stronger by a **window**: a few holes whose pattern of pegs is followed exactly.
//!
//! Under a pagoda, each jump loses some weight or none. Give each pattern a **need**, such that
//!
//! 1. no goal totals less than its own pattern's need, and
//! 2. if a jump can turn one pattern into another, the first needs at most the second's need plus that jump's loss.
//!
//! By induction back along a game, a position that reaches a goal totals at least its pattern's need. A jump that does not touch
//! the window satisfies (2) by itself. With no holes in the window, this is the plain pagoda.

use pegsol_core::{Board, Hole, Pagoda, Position};

use crate::claim::Suggestion;

const MOST_HOLES: u32 = 16;

pub struct Bound {
    pagoda: Pagoda,
    window: Vec<Hole>,
    /// `None` for a pattern that can lead to no goal.
    needs: Vec<Option<i128>>,
}

impl Bound {
    /// `None` if the weights are no pagoda, or the window is too large.
    pub fn new(board: &Board, suggestion: Suggestion, goals: &[Position]) -> Option<Self> {
        let window = Some(suggestion.window).filter(|holes| holes.len() <= MOST_HOLES)?;
        let (pagoda, needs) = (Pagoda::new(board, suggestion.weights)?, vec![None; 1 << window.len()]);
        let mut bound = Self { pagoda, window: window.holes().collect(), needs };
        for &goal in goals {
            bound.lower(bound.pattern(goal), bound.pagoda.total(goal));
        }
        let jumps = Vec::from_iter(board.jumps().iter().map(|jump| {
            let (holes, filled) = (jump.mask(), Position::from(jump.to));
            (
                bound.pattern(holes),
                bound.pattern(filled),
                bound.pagoda.total(holes ^ filled) - bound.pagoda.total(filled),
            )
        }));
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for &(holes, filled, loss) in jumps.iter().filter(|jump| jump.0 != 0) {
                for after in (0..bound.needs.len()).filter(|after| after & holes == filled) {
                    has_changed |= bound.needs[after].is_some_and(|need| bound.lower(after ^ holes, need + loss));
                }
            }
        }
        Some(bound)
    }

    /// Whether `position` may reach a goal.
    pub fn allows(&self, position: Position) -> bool {
        self.needs[self.pattern(position)].is_some_and(|need| self.pagoda.total(position) >= need)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.needs)
    }

    fn pattern(&self, position: Position) -> usize {
        self.window.iter().fold(0, |pattern, &hole| pattern << 1 | usize::from(position.contains(hole)))
    }

    /// Whether the pattern's need was more than this.
    fn lower(&mut self, pattern: usize, need: i128) -> bool {
        let is_lower = self.needs[pattern].is_none_or(|known| need < known);
        if is_lower {
            self.needs[pattern] = Some(need);
        }
        is_lower
    }
}
