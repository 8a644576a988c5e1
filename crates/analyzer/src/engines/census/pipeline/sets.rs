//! Handing tables of positions to the caller.

use pegsol_core::{Goal, Symmetry};

use super::steps::{FIRST, Pipeline, SECOND};
use crate::{
    engines::census::{
        layout::Group,
        passes::{Counting, LevelCounter, Marks, ReachPass, SolePass},
        position_set::PositionSet,
    },
    rules::{Direction, Ends, keeps_goal},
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

    /// Finds and hands over the sets of [`Purpose::Puzzles`](super::Purpose).
    pub(super) fn keep_puzzles(&mut self) -> Result<(), Halt> {
        let (layout, mut starts, mut fewest_pegs) = (self.layout, Vec::new(), 0);
        for &(goal, _) in &self.asked.goals {
            match goal.into() {
                Goal::Pattern(start) => starts.push(start),
                other => fewest_pegs = Goal::pegs(other),
            }
        }
        let keeps_starts = |symmetry: &Symmetry| starts.iter().all(|&start| starts.contains(&symmetry.position(start)));
        let (group, symmetries) = (
            &layout.group(keeps_starts),
            Vec::from_iter(layout.board.symmetries().iter().filter(|it| keeps_starts(it))),
        );
        let counting = || Counting::of_levels(LevelCounter::new(layout, &symmetries));
        let seeds = Marks::new(layout, group, &Ends::Listed(starts.clone()));
        let mut pass = ReachPass::new((layout, self.kernel), (FIRST, group), Direction::Forward, seeds, self.allowance);
        // With a depth the form is sparse, and there a layer is a number of pegs.
        (pass.sorted, pass.counting, pass.lowest_layer) = (true, counting(), fewest_pegs as usize);
        self.tables.run("puzzles", &mut [&mut pass])?;
        if self.asked.first_jumps {
            let (kernel, allowance) = (self.kernel, self.allowance);
            let mut pass = SolePass { kernel, table: SECOND, over: FIRST, group, allowance, counting: counting() };
            self.tables.run("puzzles with one winning first jump", &mut [&mut pass])?;
        }
        let mut tables = [FIRST, SECOND].into_iter().take(1 + usize::from(self.asked.first_jumps));
        tables.try_for_each(|table| (self.sets)(table, PositionSet::new(&self.tables, table, group, &symmetries)))
    }

    /// Gives the caller `table`, as the set for the goal with this `number`.
    pub(super) fn hand_over(&mut self, number: usize, goal: Goal, table: usize, group: &Group) -> Result<(), Halt> {
        let set = PositionSet::new(&self.tables, table, group, &self.symmetries(goal));
        let result = (self.sets)(number, set);
        self.tables.save_if_stopped(result)
    }
}
