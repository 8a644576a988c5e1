//! The bounds of one side of the search, and when to look for more.

use pegsol_core::{Board, Pagoda, Position};

use super::{bound::WindowBound, window::Window};
use crate::{
    model::Limit,
    rules::Images,
    runtime::{
        Control,
        parallel::{map_parallel, map_pieces},
    },
};

/// A level of this many positions costs as much as a linear program, so it gets one more at a time, up to `MOST_AT_ONCE`.
const POSITIONS_PER_PROGRAM: usize = 40_000;
const MOST_AT_ONCE: usize = 4;
/// Programs go on while each round of them drops one position in so many, for at most `MOST_ROUNDS`.
const WORTHWHILE: usize = 20;
const MOST_ROUNDS: usize = 6;
pub(super) const MOST_NEW_BOUNDS: usize = MOST_ROUNDS * MOST_AT_ONCE;
/// The positions of one task: a fraction of a millisecond.
pub(super) const TASK: usize = 2048;

/// A window, with its programs so far and those of them that gave a bound.
struct TriedWindow<'a> {
    window: &'a Window,
    programs: u32,
    bounds: u32,
}

pub(super) struct Learner<'a> {
    board: &'a Board,
    images: &'a Images<Position>,
    windows: Vec<TriedWindow<'a>>,
    pub bounds: Vec<WindowBound<'a>>,
    random: fastrand::Rng,
}

impl<'a> Learner<'a> {
    pub fn new(board: &'a Board, images: &'a Images<Position>, windows: &'a [Window]) -> Self {
        let windows = windows.iter().map(|window| TriedWindow { window, programs: 0, bounds: 0 }).collect();
        Self { board, images, windows, bounds: Vec::new(), random: fastrand::Rng::with_seed(0) }
    }

    /// Adds the bound of a `pagoda` and the window with these `holes`, if it has that window.
    pub fn adopt(&mut self, holes: Position, pagoda: Pagoda, goals: &[Position]) {
        let Some(tried) = self.windows.iter_mut().find(|tried| tried.window.holes == holes) else { return };
        self.bounds.extend(WindowBound::new(tried.window, pagoda, goals));
    }

    /// Drops the positions that the bounds from number `first` on refute. The rest keep their order.
    pub fn prune(&self, level: &mut Vec<Position>, first: usize) {
        // The latest bounds drop the most.
        let passes = |image| self.bounds[first..].iter().rev().all(|bound| bound.slack(image) >= 0);
        let is_open = |&position: &Position| self.images.of(position).all(passes);
        *level = map_pieces(level, TASK, |piece| Vec::from_iter(piece.iter().copied().filter(is_open))).concat();
    }

    /// Looks for bounds that part random positions among the first `wanted` of `level` from the `goals`, and prunes it.
    pub fn learn(
        &mut self,
        level: &mut Vec<Position>,
        wanted: usize,
        goals: &[Position],
        control: &Control,
    ) -> Result<(), Limit> {
        for _ in 0..MOST_ROUNDS {
            let (before, known, among) = (level.len(), self.bounds.len(), level.len().min(wanted));
            let at_once = among.div_ceil(POSITIONS_PER_PROGRAM).min(MOST_AT_ONCE);
            let tries: Vec<_> =
                (0..at_once).map(|_| (self.choose_window(), level[self.random.usize(..among)])).collect();
            let separate = |&(window, position): &(usize, Position)| {
                (window, WindowBound::separate(self.board, self.windows[window].window, position, goals, control))
            };
            for (window, bound) in map_parallel(&tries, separate) {
                let Some(bound) = bound? else { continue };
                self.windows[window].bounds += 1;
                self.bounds.push(bound);
            }
            self.prune(level, known);
            if (before - level.len()) * WORTHWHILE <= before {
                break;
            }
        }
        Ok(())
    }

    /// The window that has given bounds the most often. One that is untried counts as having always done so.
    fn choose_window(&mut self) -> usize {
        let rate =
            |&index: &usize| f64::from(self.windows[index].bounds + 1) / f64::from(self.windows[index].programs + 1);
        let best = (0..self.windows.len()).rev().max_by(|a, b| rate(a).total_cmp(&rate(b))).unwrap_or(0);
        self.windows[best].programs += 1;
        best
    }
}
