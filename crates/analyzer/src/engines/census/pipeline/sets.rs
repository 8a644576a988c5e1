//! Handing tables of positions to the caller.

use pegsol_core::Goal;

use super::steps::{FIRST, Pipeline};
use crate::{
    engines::census::{layout::Group, passes::LevelCounter, position_set::PositionSet},
    rules::keeps_goal,
    runtime::Halt,
};

impl Pipeline<'_> {
    /// Finds and hands over the reachable positions. The question's goal only says which symmetries count.
    pub(super) fn keep_reachable(&mut self) -> Result<(), Halt> {
        let goal = self.asked.goals.first().map_or(Goal::Any, |goal| goal.0.into());
        let group = self.layout.group(|symmetry| keeps_goal(symmetry, goal));
        let mut pass = self.pass_from_start(FIRST, &group);
        pass.sorted = true;
        pass.counting.levels = Some(LevelCounter::new(self.layout, &self.symmetries(goal)));
        self.tables.run(&self.name("reachable positions"), &mut [&mut pass])?;
        self.hand_over(0, goal, FIRST, &group)
    }

    /// Gives the caller `table`, as the set for the goal with this `number`.
    pub(super) fn hand_over(&mut self, number: usize, goal: Goal, table: usize, group: &Group) -> Result<(), Halt> {
        let set = PositionSet::new(&self.tables, table, group, &self.symmetries(goal));
        let result = (self.sets)(number, set);
        self.tables.save_if_stopped(result)
    }
}
