//! The passes of one census, in order, and what is read from each.
//!
//! 1. Forward from the start: the reachable positions, and so each goal's verdict.
//! 2. Backward from all the goals, within those: the positions that win for some goal.
//! 3. Backward from each goal, within those: its own winning positions.
//! 4. One fold over (2), which gives every goal's solutions, fewest moves and odds.

use pegsol_core::{Board, Goal, Position, Symmetry};

use super::{
    fold::{Fold, Widths},
    kernel::AnyKernel,
    layout::{Direction, Group, Layout, fixing},
    passes::{Allowance, Bounds, GoalPositions, LeafPruner, LevelCounter, Marks, Reach, Tables, Tracer},
    storage::{Setup, StoredQuestion},
};
use crate::{
    engines::{Finding, Findings},
    model::{Count, Field, Measure, Measurements, Value},
    runtime::{Error, Halt},
};

// The numbers of the tables, which checkpoints record.
/// Step 1.
const FIRST: usize = 0;
/// Step 1 again, pruned to the goals that were reached, if the first was not kept.
const SECOND: usize = 1;
/// Step 2.
const WINNING: usize = 2;
/// Step 4.
const FOLD: usize = 3;
/// Step 3: goal `i` has table `OWN + i`.
const OWN: usize = 4;

pub(super) fn table_count(question: &StoredQuestion) -> usize {
    OWN + question.goals.len()
}

pub(super) struct Pipeline<'a> {
    pub layout: &'a Layout,
    pub kernel: &'a AnyKernel<'a>,
    /// All the layout's symmetries.
    pub group: &'a Group,
    pub tables: Tables<'a>,
    /// This decides what the tables hold. Its question covers `asked`, and is larger if it is from a checkpoint.
    pub setup: &'a Setup,
    /// This decides what is computed and reported now.
    pub asked: &'a StoredQuestion,
    pub allowance: Allowance,
    pub found: Findings<'a>,
}

/// One of the setup's goals.
struct Finish<'a> {
    goal: Goal,
    positions: GoalPositions,
    table: usize,
    /// Its number among the goals that are asked now, and its measures there.
    asked: Option<(usize, &'a [Measure])>,
}

impl Finish<'_> {
    /// Its number among the goals that are asked now, if `measure` is.
    fn wants(&self, measure: Measure) -> Option<usize> {
        self.asked.filter(|asked| asked.1.contains(&measure)).map(|asked| asked.0)
    }

    fn is_fixed_by(&self, symmetry: &Symmetry) -> bool {
        if let Goal::Pattern(pattern) = self.goal { symmetry.fixes(pattern) } else { true }
    }
}

/// A table from a forward pass, and whether that pass was [reversible](Reach::reversible).
struct Forward {
    table: usize,
    reversible: bool,
}

impl<'a> Pipeline<'a> {
    pub fn run(&mut self) -> Result<(), Halt> {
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

    fn finishes(&self) -> Vec<Finish<'a>> {
        let finish = |(number, &(goal, _)): (usize, &(_, _))| Finish {
            goal: Goal::from(goal),
            positions: GoalPositions::of(&self.layout.board, self.layout.start, Goal::from(goal)),
            table: OWN + number,
            asked: self.asked.goal_number(goal).map(|number| (number, &self.asked.goals[number].1[..])),
        };
        self.setup.question.goals.iter().enumerate().map(finish).collect()
    }

    /// Step 1.
    fn find_reachable(&mut self, finishes: &[Finish]) -> Result<Forward, Halt> {
        let planned = &self.setup.question;
        let mut pass = self.forward(FIRST, finishes, !planned.reachable);
        pass.keep = self.setup.keep_first;
        pass.reversible &= pass.keep;
        pass.counting.stuck = planned.reachable;
        if planned.reachable && planned.levels {
            pass.counting.levels = Some(LevelCounter::new(self.layout, &self.symmetries(None)));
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
            values.insert(Field::ReachableLevels, total.to_levels(self.symmetries(None).len()).into());
        }
        (self.found)(Finding::FewestPegs(fewest_pegs))?;
        Ok((self.found)(Finding::OfStart(values))?)
    }

    /// Reports the finishes that step 1 did not reach. Returns the others, and a reachable position that meets each.
    fn report_impossible(&mut self, finishes: Vec<Finish<'a>>) -> Result<(Vec<Finish<'a>>, Vec<Position>), Halt> {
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

    fn find_reachable_again(&mut self, reached: &[Finish]) -> Result<Forward, Halt> {
        self.tables.all[FIRST].release();
        let mut pass = self.forward(SECOND, reached, true);
        self.tables.run(&self.name("positions that may win"), &mut [&mut pass])?;
        Ok(Forward { table: SECOND, reversible: pass.reversible })
    }

    /// Step 2.
    fn find_winning(&mut self, reached: &[Finish], forward: Forward) -> Result<(), Halt> {
        let mut pass = self.backward((WINNING, self.group), &self.union(reached));
        pass.bounds = Some(Bounds { table: forward.table, group: self.group, consume: true });
        pass.reversible = forward.reversible;
        if self.is_lone(reached) {
            pass.counting.levels = self.level_counter(&reached[0]);
        }
        self.tables.run(&self.name("winning positions"), &mut [&mut pass])
    }

    /// Whether one finish was reached and it has all the symmetry. Step 3 would then repeat step 2.
    fn is_lone(&self, reached: &[Finish]) -> bool {
        matches!(reached, [only] if self.layout.symmetries.iter().all(|symmetry| only.is_fixed_by(symmetry)))
    }

    /// Step 3, if anything that is asked needs it.
    fn report_winning(&mut self, finish: &Finish, is_lone: bool) -> Result<(), Halt> {
        let first_jumps = finish.asked.filter(|_| self.asked.first_jumps);
        if first_jumps.is_none() && finish.wants(Measure::Winning).is_none() {
            return Ok(());
        }
        let group = self.layout.group(|symmetry| finish.is_fixed_by(symmetry));
        let table = if is_lone { WINNING } else { self.find_own_winning(finish, &group)? };
        if let Some(goal) = finish.wants(Measure::Winning) {
            let total = self.tables.all[table].total();
            let mut values = Measurements::from([(Field::Winning, Count::from(total.positions).into())]);
            if self.asked.levels {
                values.insert(Field::WinningLevels, total.to_levels(self.symmetries(Some(finish)).len()).into());
            }
            (self.found)(Finding::OfPair { goal, values })?;
        }
        if let Some((goal, _)) = first_jumps {
            let (tracer, start) = (self.tracer(table, &group, None), self.layout.start);
            let wins = self.layout.board.legal_jumps(start).map(|jump| tracer.moves_to(start ^ jump.mask()));
            let winning = wins.map(|moves| moves.map(|moves| moves.is_some())).collect::<Result<_, _>>()?;
            (self.found)(Finding::FirstJumps { goal, winning })?;
        }
        Ok(())
    }

    fn find_own_winning(&mut self, finish: &Finish, group: &Group) -> Result<usize, Halt> {
        let mut pass = self.backward((finish.table, group), &finish.positions);
        pass.bounds = Some(Bounds { table: WINNING, group: self.group, consume: false });
        pass.keep = self.setup.question.first_jumps;
        pass.counting.levels = self.level_counter(finish);
        let goal = match finish.goal {
            Goal::Pattern(pattern) => self.layout.board.hole_names(pattern).join(" "),
            _ => "the goal".into(),
        };
        self.tables.run(&self.name(&format!("positions that win at {goal}")), &mut [&mut pass])?;
        Ok(finish.table)
    }

    /// Step 4.
    fn fold(&mut self, reached: &[Finish]) -> Result<(), Halt> {
        let (layout, planned) = (self.layout, &self.setup.question);
        let over = Bounds { table: WINNING, group: self.group, consume: false };
        let widths = Widths::new(|measure| planned.wants(measure), layout.board.hole_count());
        let mut fold = Fold::new(self.kernel, FOLD, over, widths, Marks::new(layout, self.group, &self.union(reached)));
        let headings: Vec<_> = self.asked.folded().flat_map(Measure::fields).map(Field::heading).collect();
        self.tables.run(&self.name(&headings.join(", ")), &mut [&mut fold])?;

        let total = self.tables.all[FOLD].total();
        for finish in reached {
            let arrival = finish.positions.arrival(layout, self.group, &total);
            let arrival = arrival.ok_or_else(|| missing("a goal that it had reached"))?;
            let (end, odds) = (arrival.position(), Value::from(arrival.odds.min(1.0)));
            for (field, value) in [(Field::Solutions, arrival.sequences.into()), (Field::Odds, odds)] {
                if let Some(goal) = finish.wants(field.measure()) {
                    (self.found)(Finding::OfPair { goal, values: [(field, value)].into() })?;
                }
            }
            if let Some(goal) = finish.wants(Measure::Shortest) {
                let solution = self.tracer(WINNING, self.group, Some(FOLD)).solution(end)?;
                (self.found)(Finding::Shortest { goal, solution })?;
            }
        }
        Ok(())
    }

    /// A pass from the start that notes which finishes it reaches. If `pruned`, it may drop what cannot reach any.
    fn forward(&self, table: usize, finishes: &[Finish], pruned: bool) -> Reach<'a> {
        let (layout, goals) = (self.layout, self.union(finishes));
        let seeds = Marks::Listed(vec![layout.address(layout.start)]);
        let mut pass =
            Reach::new((layout, self.kernel), (table, self.group), Direction::Forward, seeds, self.allowance);
        pass.counting.goals = Some(Marks::new(layout, self.group, &goals));
        if let (true, GoalPositions::Listed(goals)) = (pruned, goals) {
            pass.reversible = goals == [layout.board.complement(layout.start)];
            pass.pruner = Some(LeafPruner::new(goals, self.allowance.leaves_per_program));
        }
        pass
    }

    fn backward<'g>(&self, (table, group): (usize, &'g Group), goals: &GoalPositions) -> Reach<'g>
    where
        'a: 'g,
    {
        let seeds = Marks::new(self.layout, group, goals);
        Reach::new((self.layout, self.kernel), (table, group), Direction::Backward, seeds, self.allowance)
    }

    fn union(&self, finishes: &[Finish]) -> GoalPositions {
        GoalPositions::union(self.layout, finishes.iter().map(|finish| &finish.positions))
    }

    fn tracer<'s>(&'s self, within: usize, group: &'s Group, fold: Option<usize>) -> Tracer<'s> {
        Tracer { tables: &self.tables, within, group, fold }
    }

    /// All the board's symmetries that fix the start and the finish, whether or not the split has them.
    fn symmetries(&self, finish: Option<&Finish>) -> Vec<&'a Symmetry> {
        let fixes_finish = |symmetry: &&Symmetry| finish.is_none_or(|finish| finish.is_fixed_by(symmetry));
        fixing(&self.layout.board, self.layout.start).filter(fixes_finish).collect()
    }

    fn level_counter(&self, finish: &Finish) -> Option<LevelCounter> {
        self.setup.question.levels.then(|| LevelCounter::new(self.layout, &self.symmetries(Some(finish))))
    }

    fn name(&self, step: &str) -> String {
        about(&self.layout.board, self.layout.start, step)
    }
}

fn missing(what: &str) -> Error {
    Error::Internal(format!("the census did not find {what}"))
}

/// `text` for the user, after the name of the start if it has a short one.
pub(super) fn about(board: &Board, start: Position, text: &str) -> String {
    const MOST_NAMED: usize = 3;
    let vacant = board.hole_names(board.complement(start));
    if (1..=MOST_NAMED).contains(&vacant.len()) {
        format!("from {}: {text}", vacant.join(" "))
    } else {
        text.to_owned()
    }
}
