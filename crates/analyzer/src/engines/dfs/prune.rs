//! Pagodas that prune the search. A jump changes the slack under each by a constant.

use pegsol_core::{Jump, Position};

use crate::rules::{MOST_PAGODAS, Slack, Threshold};

pub(super) type Slacks = Slack<MOST_PAGODAS>;

pub(super) struct JumpPagodas {
    pub at_start: Slacks,
    /// What each jump adds to the slack.
    changes: Vec<Slacks>,
}

impl JumpPagodas {
    pub fn new(jumps: impl Iterator<Item = Jump>, start: Position, known: &[Threshold]) -> Self {
        let change = |jump: Jump| {
            let (after, before) = (Position::from(jump.to), jump.mask() ^ jump.to.into());
            Slack::of(known, &|threshold| threshold.slack(after) - threshold.slack(before))
        };
        Self { at_start: Slack::of(known, &|threshold| threshold.slack(start)), changes: jumps.map(change).collect() }
    }

    /// The slack after the jump with this [index](crate::rules::Rules::jump_index).
    #[inline]
    pub fn after(&self, slack: &Slacks, jump: usize) -> Slacks {
        slack.plus(self.changes[jump])
    }
}
