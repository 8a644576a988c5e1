//! The passes that give verdicts, counts and winning sets.
//!
//! 1. Forward from the start: the reachable positions, and so each goal's verdict.
//! 2. Backward from all the goals, within those: the positions that win for some goal.
//! 3. Backward from each goal, within those: its own winning positions. For the start's complement, those are
//!    found by intersection.
//! 4. The [fold](super::folds) over (2), which gives every goal's solutions, fewest moves and odds.

use pegsol_core::{Goal, Position};

use super::steps::{FIRST, OWN, Pipeline, SECOND, WINNING, missing};
use crate::{
    engines::{
        Finding,
        census::{
            layout::Group,
            passes::{LeafPruner, LevelCounter, Marks, ReachPass, Within},
            storage::{Purpose, Table},
        },
    },
    model::{Count, Field, Measure, Measurements},
    rules::{Direction, Ends, PagodaLearner, keeps_goal},
    runtime::Halt,
};

/// One of the setup's goals.
pub(super) struct CensusGoal<'a> {
    goal: Goal,
    pub positions: Ends,
    table: usize,
    /// Its number among the goals that are asked now, and its measures there.
    asked: Option<(usize, &'a [Measure])>,
}

impl CensusGoal<'_> {
    /// Its number among the goals that are asked now, if `measure` is.
    pub fn wants(&self, measure: Measure) -> Option<usize> {
        self.asked.filter(|asked| asked.1.contains(&measure)).map(|asked| asked.0)
    }
}

/// A table from a forward pass, and whether that pass was [reversible](ReachPass::reversible).
struct Forward {
    table: usize,
    reversible: bool,
}

impl<'a> Pipeline<'a> {
    pub(super) fn count(&mut self) -> Result<(), Halt> {
        let finishes = self.finishes();
        let mut forward = self.find_reachable(&finishes)?;
        if self.asked.reachable {
            self.report_reachable()?;
        }
        let (reached, ends) = self.report_impossible(finishes)?;
        if reached.iter().all(|finish| finish.asked.is_none()) {
            return Ok(());
        }
        // The game fits this form, and no later table is larger.
        self.allowance.max_leaves = None;
        if !self.setup.keep_first {
            forward = self.find_reachable_again(&reached)?;
        }
        let mut within = forward.table;
        if self.setup.question.wants_winning_set() {
            self.find_winning(&reached, forward)?;
            within = WINNING;
        }
        for (finish, end) in reached.iter().zip(ends) {
            if let Some((goal, _)) = finish.asked {
                let solution = self.tracer(within, self.group, None).solution(end)?;
                (self.found)(Finding::Solvable { goal, solution })?;
            }
        }
        for finish in &reached {
            self.report_winning(finish, self.is_lone(&reached))?;
        }
        if self.asked.wants_fold() { self.fold(&reached) } else { Ok(()) }
    }

    fn finishes(&self) -> Vec<CensusGoal<'a>> {
        let finish = |(number, &(goal, _)): (usize, &(_, _))| CensusGoal {
            goal: Goal::from(goal),
            positions: Ends::of(&self.layout.board, self.layout.start, Goal::from(goal)),
            table: OWN + number,
            asked: self.asked.goal_number(goal).map(|number| (number, &self.asked.goals[number].1[..])),
        };
        self.setup.question.goals.iter().enumerate().map(finish).collect()
    }

    /// Step 1.
    fn find_reachable(&mut self, finishes: &[CensusGoal]) -> Result<Forward, Halt> {
        let planned = &self.setup.question;
        let mut pass = self.forward(FIRST, finishes, !planned.reachable);
        pass.keep = self.setup.keep_first;
        pass.reversible &= pass.keep;
        pass.counting.stuck = planned.reachable;
        if planned.reachable && planned.levels {
            pass.counting.levels = Some(LevelCounter::new(self.layout, &self.symmetries(Goal::Any)));
        }
        if planned.reachable || finishes.iter().any(|finish| !finish.positions.is_empty()) {
            self.tables.run(&self.name("reachable positions"), &mut [&mut pass])?;
        }
        Ok(Forward { table: FIRST, reversible: pass.reversible })
    }

    fn report_reachable(&mut self) -> Result<(), Halt> {
        let total = self.tables.all[FIRST].total();
        let (fewest_pegs, most_pegs_stuck) = total.stuck.ok_or_else(|| missing("a position without a jump"))?;
        let mut values = Measurements::from([
            (Field::Reachable, Count::from(total.positions).into()),
            (Field::MostPegsStuck, most_pegs_stuck.into()),
        ]);
        if self.asked.levels {
            values.insert(Field::ReachableLevels, total.to_levels(self.symmetries(Goal::Any).len()).into());
        }
        (self.found)(Finding::FewestPegs(fewest_pegs))?;
        Ok((self.found)(Finding::OfStart(values))?)
    }

    /// Reports the finishes that step 1 did not reach. Returns the others, and a reachable position that meets each.
    fn report_impossible(
        &mut self,
        finishes: Vec<CensusGoal<'a>>,
    ) -> Result<(Vec<CensusGoal<'a>>, Vec<Position>), Halt> {
        let (total, mut reached, mut ends) = (self.tables.all[FIRST].total(), Vec::new(), Vec::new());
        for finish in finishes {
            if let Some(arrival) = finish.positions.arrival(self.layout, self.group, &total) {
                reached.push(finish);
                ends.push(arrival.position());
            } else if let Some((goal, _)) = finish.asked {
                (self.found)(Finding::Impossible { goal })?;
            }
        }
        Ok((reached, ends))
    }

    fn find_reachable_again(&mut self, reached: &[CensusGoal]) -> Result<Forward, Halt> {
        self.tables.all[FIRST].release();
        let mut pass = self.forward(SECOND, reached, true);
        self.tables.run(&self.name("positions that may win"), &mut [&mut pass])?;
        Ok(Forward { table: SECOND, reversible: pass.reversible })
    }

    /// Step 2.
    fn find_winning(&mut self, reached: &[CensusGoal], forward: Forward) -> Result<(), Halt> {
        let mut pass = self.backward((WINNING, self.group), &self.union(reached));
        pass.bounds = Some(Within { table: forward.table, group: self.group, consume: true });
        pass.reversible = forward.reversible;
        if self.is_lone(reached) {
            (pass.counting.levels, pass.sorted) = (self.level_counter(&reached[0]), self.keeps_sets());
        }
        self.tables.run(&self.name("winning positions"), &mut [&mut pass])
    }

    /// Whether one finish was reached and it has all the symmetry. Step 3 would then repeat step 2.
    fn is_lone(&self, reached: &[CensusGoal]) -> bool {
        matches!(reached, [only] if self.layout.symmetries.iter().all(|symmetry| keeps_goal(symmetry, only.goal)))
    }

    /// Step 3, if anything that is asked needs it.
    fn report_winning(&mut self, finish: &CensusGoal, is_lone: bool) -> Result<(), Halt> {
        let first_jumps = finish.asked.filter(|_| self.asked.first_jumps);
        let set = finish.asked.filter(|_| self.keeps_sets());
        if first_jumps.is_none() && set.is_none() && finish.wants(Measure::Winning).is_none() {
            return Ok(());
        }
        let group = self.layout.group(|symmetry| keeps_goal(symmetry, finish.goal));
        let table = if is_lone { WINNING } else { self.find_own_winning(finish, &group)? };
        if let Some(goal) = finish.wants(Measure::Winning) {
            let total = self.tables.all[table].total();
            let mut values = Measurements::from([(Field::Winning, Count::from(total.positions).into())]);
            if self.asked.levels {
                values.insert(Field::WinningLevels, total.to_levels(self.symmetries(finish.goal).len()).into());
            }
            (self.found)(Finding::OfPair { goal, values })?;
        }
        if let Some((goal, _)) = first_jumps {
            let (tracer, start) = (self.tracer(table, &group, None), self.layout.start);
            let wins = self.layout.board.legal_jumps(start).map(|jump| tracer.moves_to(start ^ jump.mask()));
            let winning = wins.map(|moves| moves.map(|moves| moves.is_some())).collect::<Result<_, _>>()?;
            (self.found)(Finding::FirstJumps { goal, winning })?;
        }
        if let Some((number, _)) = set {
            self.hand_over(number, finish.goal, table, &group)?;
            self.tables.all[finish.table] = Table::default();
        }
        Ok(())
    }

    fn find_own_winning(&mut self, finish: &CensusGoal, group: &Group) -> Result<usize, Halt> {
        let mut pass = self.backward((finish.table, group), &finish.positions);
        pass.bounds = Some(Within { table: WINNING, group: self.group, consume: false });
        (pass.keep, pass.sorted) = (self.setup.question.first_jumps || self.keeps_sets(), self.keeps_sets());
        pass.intersects = finish.goal == Goal::Pattern(self.layout.board.complement(self.layout.start));
        pass.counting.levels = self.level_counter(finish);
        let goal = match finish.goal {
            Goal::Pattern(pattern) => self.layout.board.hole_names(pattern).join(" "),
            _ => "the goal".into(),
        };
        self.tables.run(&self.name(&format!("positions that win at {goal}")), &mut [&mut pass])?;
        Ok(finish.table)
    }

    /// A pass from the start that notes which finishes it reaches. If `pruned`, it may drop what cannot reach any.
    fn forward(&self, table: usize, finishes: &[CensusGoal], pruned: bool) -> ReachPass<'a> {
        let (layout, goals) = (self.layout, self.union(finishes));
        let mut pass = self.pass_from_start(table, self.group);
        pass.counting.goals = Some(Marks::new(layout, self.group, &goals));
        if pruned && let Ends::Listed(listed) = &goals {
            pass.reversible = *listed == [layout.board.complement(layout.start)];
            let learner = PagodaLearner::new(&layout.board, &layout.symmetries, goals);
            pass.pruner = Some(LeafPruner::new(learner, self.allowance.leaves_per_program));
        }
        pass
    }

    fn backward<'g>(&self, (table, group): (usize, &'g Group), goals: &Ends) -> ReachPass<'g>
    where
        'a: 'g,
    {
        let seeds = Marks::new(self.layout, group, goals);
        ReachPass::new((self.layout, self.kernel), (table, group), Direction::Backward, seeds, self.allowance)
    }

    pub(super) fn union(&self, finishes: &[CensusGoal]) -> Ends {
        Ends::union(self.layout, finishes.iter().map(|finish| &finish.positions))
    }

    fn keeps_sets(&self) -> bool {
        self.asked.purpose == Purpose::WinningSets
    }

    fn level_counter(&self, finish: &CensusGoal) -> Option<LevelCounter> {
        self.setup.question.levels.then(|| LevelCounter::new(self.layout, &self.symmetries(finish.goal)))
    }
}
