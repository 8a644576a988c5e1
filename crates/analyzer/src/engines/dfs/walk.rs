//! One thread's depth-first walk.
//!
//! Most lookups are saved by one rule. If a jump leads to a dead position, it still does after any
//! jump that does not cross its line: the two commute, and whatever follows a dead position is dead.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::{DepthFirst, dead_cache::View, prune::Slacks};
use crate::{
    rules::{LineSet, LineState, Word},
    runtime::{Control, Error, Halt},
};

/// How many positions a walk expands between looks at the limits.
const STRIDE: u64 = 256;
const WATCH_EVERY: u64 = 16 * STRIDE;

/// What the walks of one run share.
pub(super) struct WalkGroup<'a> {
    pub control: &'a Control,
    pub budget: u64,
    pub expanded: AtomicU64,
    /// Set when the other walks should give up.
    pub over: AtomicBool,
    /// It is told the positions expanded so far, once in [`WATCH_EVERY`]. An error ends the run.
    pub watch: &'a (dyn Fn(u64) -> Result<(), Error> + Sync),
}

impl<'a> WalkGroup<'a> {
    pub fn new(control: &'a Control, budget: u64) -> Self {
        Self { control, budget, expanded: AtomicU64::new(0), over: AtomicBool::new(false), watch: &|_| Ok(()) }
    }
}

/// Why a walk ended before its position was proved dead.
pub(super) enum WalkEnd {
    /// These lines win, last jump first.
    Won(Vec<usize>),
    Halted(Halt),
    /// Another walk ended the run.
    Cancelled,
}

/// A position and the game that led to it.
#[derive(Clone)]
pub(super) struct Branch<W, const N: usize> {
    pub state: LineState<W, N>,
    pub slack: Slacks,
    pub images: Vec<W>,
    pub cost: i32,
    pub lines: Vec<usize>,
}

pub(super) struct Walk<'a, W: Word, const N: usize> {
    search: &'a DepthFirst<'a, W, N>,
    run: &'a WalkGroup<'a>,
    dead: View<'a, W>,
    /// A stack of the keys of each position's images.
    images: Vec<W>,
    /// A stack of the jumps still to try at each position, as (cost, line, key).
    options: Vec<(i32, usize, W)>,
    /// Positions that were not yet added to the run's count.
    expanded: u64,
    /// What is left of its share of the run's budget.
    pub share: u64,
}

impl<'a, W: Word, const N: usize> Walk<'a, W, N> {
    pub fn new(search: &'a DepthFirst<'a, W, N>, run: &'a WalkGroup<'a>) -> Self {
        let dead = View::new(&search.cache, run.budget);
        Self { search, run, dead, images: Vec::new(), options: Vec::new(), expanded: 0, share: u64::MAX }
    }

    /// Proves `branch` dead, or says why not. It must have more pegs than the goal.
    pub fn refute(&mut self, branch: &Branch<W, N>) -> Result<(), WalkEnd> {
        let key = branch.images.iter().copied().min().unwrap_or_default();
        if self.dead.contains(key) {
            return Ok(());
        }
        self.images.clone_from(&branch.images);
        let jumps = branch.state.pegs.ones() - self.search.goal.pegs();
        let mut result = self.descend(&branch.state, &branch.slack, key, LineSet::NONE, jumps);
        if let Err(WalkEnd::Won(lines)) = &mut result {
            lines.extend(branch.lines.iter().rev());
        }
        self.account();
        result
    }

    /// `losing` are lines known to lead to dead positions, and the goal is `jumps` jumps away.
    fn descend(
        &mut self,
        state: &LineState<W, N>,
        slack: &Slacks,
        key: W,
        mut losing: LineSet<N>,
        jumps: u32,
    ) -> Result<(), WalkEnd> {
        let DepthFirst { rules, goal, keys, pruner, heuristic, .. } = self.search;
        self.expanded += 1;
        if self.expanded == STRIDE {
            self.check_limits()?;
        }
        let (first_option, first_image) = (self.options.len(), self.images.len() - keys.symmetries.len());
        for line in rules.legal(state, losing) {
            let jump = rules.jump_index(state.pegs, line);
            if jumps == 1 {
                if goal.is_met(state.after(&rules.lines[line]).pegs.position()) {
                    return Err(WalkEnd::Won(vec![line]));
                }
                continue;
            }
            let child = keys.after(&self.images[first_image..], line);
            if pruner.after(slack, jump).is_lost() || self.dead.contains(child) {
                losing.insert(line);
            } else {
                self.options.push((heuristic.cost(state.pegs, jump), line, child));
            }
        }
        self.options[first_option..].sort_unstable_by_key(|option| option.0);
        for option in first_option..self.options.len() {
            let (_, index, child) = self.options[option];
            let line = &rules.lines[index];
            for (image, &flip) in (first_image..).zip(keys.flips(index)) {
                self.images.push(self.images[image] ^ flip);
            }
            let slack = pruner.after(slack, rules.jump_index(state.pegs, index));
            if let Err(mut exit) =
                self.descend(&state.after(line), &slack, child, losing.without(line.crossing), jumps - 1)
            {
                if let WalkEnd::Won(lines) = &mut exit {
                    lines.push(index);
                }
                return Err(exit);
            }
            self.images.truncate(first_image + keys.symmetries.len());
            losing.insert(index);
        }
        self.options.truncate(first_option);
        // Only here, with every jump refuted, is a position dead.
        self.dead.insert(key);
        Ok(())
    }

    /// Adds this walk's work to the run's, and returns the total.
    fn account(&mut self) -> u64 {
        self.share = self.share.saturating_sub(self.expanded);
        self.run.expanded.fetch_add(self.expanded, Ordering::Relaxed) + std::mem::take(&mut self.expanded)
    }

    #[cold]
    fn check_limits(&mut self) -> Result<(), WalkEnd> {
        let expanded = self.account();
        self.run.control.check().map_err(|limit| WalkEnd::Halted(limit.into()))?;
        if expanded % WATCH_EVERY < STRIDE {
            (self.run.watch)(expanded).map_err(|error| WalkEnd::Halted(error.into()))?;
        }
        if self.run.over.load(Ordering::Relaxed) {
            Err(WalkEnd::Cancelled)
        } else if expanded > self.run.budget || self.share == 0 {
            Err(WalkEnd::Halted(Halt::Budget))
        } else {
            Ok(())
        }
    }
}
