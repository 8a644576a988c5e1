//! A census under way, and what all its sequences of passes share.

use pegsol_core::{Board, Goal, Position, Symmetry};

use crate::{
    engines::{
        Findings,
        census::{
            kernel::AnyKernel,
            layout::{Group, Layout},
            passes::{Allowance, Marks, ReachPass, Tables, Tracer},
            position_set::PositionSet,
            storage::{CensusSetup, StoredQuestion},
        },
    },
    rules::{Direction, fixing, keeps_goal},
    runtime::{Error, Halt},
};

// The numbers of the tables, which checkpoints record.
/// The reachable positions.
pub(super) const FIRST: usize = 0;
/// Some of those again, if the first table was not kept.
pub(super) const SECOND: usize = 1;
/// The positions that win for some goal.
pub(super) const WINNING: usize = 2;
/// The values of a fold.
pub(super) const FOLD: usize = 3;
/// The winning positions of goal `i` are table `OWN + i`.
pub(super) const OWN: usize = 4;

/// More tables may follow these, for values that have [a fold of their own](super::folds).
pub(crate) fn table_count(question: &StoredQuestion) -> usize {
    OWN + question.goals.len()
}

/// Takes each set of positions that is asked for, with the number of its goal.
pub(crate) type Sets<'a> = &'a mut dyn FnMut(usize, PositionSet) -> Result<(), Halt>;

pub(crate) struct Pipeline<'a> {
    pub layout: &'a Layout,
    pub kernel: &'a AnyKernel<'a>,
    /// All the layout's symmetries.
    pub group: &'a Group,
    pub tables: Tables<'a>,
    /// This decides what the tables hold. Its question covers `asked`, and is larger if it is from a checkpoint.
    pub setup: &'a CensusSetup,
    /// This decides what is computed and reported now.
    pub asked: &'a StoredQuestion,
    pub allowance: Allowance,
    pub found: Findings<'a>,
    pub sets: Sets<'a>,
}

impl<'a> Pipeline<'a> {
    /// A forward pass that keeps everything and counts only positions.
    pub(super) fn pass_from_start<'g>(&self, table: usize, group: &'g Group) -> ReachPass<'g>
    where
        'a: 'g,
    {
        let seeds = Marks::Listed(vec![self.layout.address(self.layout.start)]);
        ReachPass::new((self.layout, self.kernel), (table, group), Direction::Forward, seeds, self.allowance)
    }

    pub(super) fn tracer<'s>(&'s self, within: usize, group: &'s Group, fold: Option<usize>) -> Tracer<'s> {
        Tracer { tables: &self.tables, within, group, fold }
    }

    /// All the board's symmetries that fix the start and `goal`, whether or not the split has them.
    pub(super) fn symmetries(&self, goal: Goal) -> Vec<&'a Symmetry> {
        fixing(&self.layout.board, self.layout.start).filter(|symmetry| keeps_goal(symmetry, goal)).collect()
    }

    pub(super) fn name(&self, step: &str) -> String {
        about(&self.layout.board, self.layout.start, step)
    }
}

pub(super) fn missing(what: &str) -> Error {
    Error::Internal(format!("the census did not find {what}"))
}

/// `text` for the user, after the name of the start if it has a short one.
pub(crate) fn about(board: &Board, start: Position, text: &str) -> String {
    const MOST_NAMED: usize = 3;
    let vacant = board.hole_names(board.complement(start));
    if (1..=MOST_NAMED).contains(&vacant.len()) {
        format!("from {}: {text}", vacant.join(" "))
    } else {
        text.to_owned()
    }
}
