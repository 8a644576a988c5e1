//! The passes of one census, in order, and what is read from each.
//!
//! 1. Forward from the start: the reachable positions, and so each goal's verdict.
//! 2. Backward from all the goals, within those: the positions that win for some goal.
//! 3. Backward from each goal, within those: its own winning positions.
//! 4. One fold over (2), which gives every goal's solutions, fewest moves and odds.

use pegsol_core::{Board, Goal, Position, Symmetry};

use super::{
    ends::{Ends, Marks},
    fold::Fold,
    kernel::{Direction, Kernel},
    key::Key,
    pass::Tables,
    plan::{Asked, Plan},
    prune::Pruner,
    split,
    sweep::{Allowance, Bounds, Sweep},
    tally::{End, LevelCounter},
    trace::Tracer,
    values::Widths,
};
use crate::{
    engines::{Finding, Findings},
    model::{Count, Field, Measure, Measurements},
    runtime::{Error, Halt},
};

/// Table numbers, which checkpoints record. Goal `i`'s own table is `OWN + i`.
const FIRST: usize = 0;
const SECOND: usize = 1;
const WINNING: usize = 2;
const FOLD: usize = 3;
pub(super) const OWN: usize = 4;

pub(super) struct Course<'a, K, const N: usize> {
    pub kernel: &'a Kernel<'a, K, N>,
    pub tables: Tables<'a>,
    /// This decides what the tables hold. It covers `asked`, which decides what is computed now.
    pub plan: &'a Plan,
    pub asked: &'a Asked,
    pub allowance: Allowance,
    pub found: Findings<'a>,
}

/// One of the plan's goals.
struct Target<'a> {
    table: usize,
    goal: Goal,
    ends: Ends,
    /// Its number in the question, and what that asks of it.
    asked: Option<(usize, &'a [Measure])>,
}

impl Target<'_> {
    /// Its number in the question, if that asks for `measure`.
    fn wants(&self, measure: Measure) -> Option<usize> {
        self.asked.filter(|asked| asked.1.contains(&measure)).map(|asked| asked.0)
    }

    fn is_fixed_by(&self, symmetry: &Symmetry) -> bool {
        if let Goal::Pattern(pattern) = self.goal { symmetry.fixes(pattern) } else { true }
    }
}

impl<'a, K: Key, const N: usize> Course<'a, K, N> {
    pub fn run(&mut self) -> Result<(), Halt> {
        let (kernel, planned, asked) = (self.kernel, &self.plan.asked, self.asked);
        let layout = kernel.layout;
        let group: &[usize] = &(0..kernel.mirrors.len()).collect::<Vec<_>>();
        let target = |(number, &(goal, _)): (usize, &(_, _))| Target {
            table: OWN + number,
            goal: Goal::from(goal),
            ends: Ends::of(&layout.board, layout.start, Goal::from(goal)),
            asked: asked.goal_number(goal).map(|number| (number, &asked.goals[number].1[..])),
        };
        let targets: Vec<Target> = planned.goals.iter().enumerate().map(target).collect();

        let mut sweep = self.forward(FIRST, group, &targets, !planned.reachable);
        (sweep.keep, sweep.stuck) = (self.plan.keep_first, planned.reachable);
        sweep.reversible &= sweep.keep;
        let mut reversible = sweep.reversible;
        let symmetries: Vec<_> = split::fixing(&layout.board, layout.start).collect();
        sweep.levels = (planned.reachable && planned.levels).then(|| LevelCounter::new(layout, &symmetries));
        if planned.reachable || targets.iter().any(|target| target.ends != Ends::Listed(Vec::new())) {
            self.tables.run(FIRST, &self.name("reachable positions"), sweep)?;
        }
        let total = self.tables.all[FIRST].total();
        if asked.reachable {
            let (fewest_pegs, most_pegs_stuck) = total.stuck.ok_or_else(|| missing("a position without a jump"))?;
            let count = Count::from(total.positions);
            let mut values =
                Measurements::from([(Field::Reachable, count.into()), (Field::MostPegsStuck, most_pegs_stuck.into())]);
            values.extend(asked.levels.then(|| (Field::ReachableLevels, total.to_levels(symmetries.len()).into())));
            (self.found)(Finding::FewestPegs(fewest_pegs))?;
            (self.found)(Finding::OfStart(values))?;
        }
        let (mut reached, mut ends) = (Vec::new(), Vec::new());
        for target in targets {
            if let Some(end) = target.ends.reached(kernel, group, &total) {
                reached.push(target);
                ends.push(end.position());
            } else if let Some((goal, _)) = target.asked {
                (self.found)(Finding::Impossible { goal })?;
            }
        }
        if reached.iter().all(|target| target.asked.is_none()) {
            return Ok(());
        }
        self.allowance.max_leaves = u64::MAX;

        let mut within = FIRST;
        if !self.plan.keep_first {
            self.tables.all[FIRST].release();
            let sweep = self.forward(SECOND, group, &reached, true);
            (within, reversible) = (SECOND, sweep.reversible);
            self.tables.run(SECOND, &self.name("positions that may win"), sweep)?;
        }
        // With one goal that has all the symmetry, step 3 would repeat step 2.
        let lone =
            matches!(&reached[..], [only] if layout.symmetries.iter().all(|symmetry| only.is_fixed_by(symmetry)));
        let all_ends = Ends::union(kernel, reached.iter().map(|target| &target.ends));
        if planned.wants_winning_set() {
            let mut sweep = self.backward(WINNING, group, &all_ends, Bounds { table: within, group, consume: true });
            sweep.levels =
                (lone && planned.levels).then(|| LevelCounter::new(layout, &self.symmetries_of(&reached[0])));
            sweep.reversible = reversible;
            self.tables.run(WINNING, &self.name("winning positions"), sweep)?;
            within = WINNING;
        }
        for (target, end) in reached.iter().zip(ends) {
            if let Some((goal, _)) = target.asked {
                let solution = self.tracer(group, within, None).solution(end)?;
                (self.found)(Finding::Solvable { goal, solution })?;
            }
        }
        for target in &reached {
            self.count_winning(group, target, lone)?;
        }
        if asked.wants_fold() {
            self.fold(group, &reached, &all_ends)?;
        }
        Ok(())
    }

    fn count_winning(&mut self, group: &[usize], target: &Target, lone: bool) -> Result<(), Halt> {
        let (layout, planned) = (self.kernel.layout, &self.plan.asked);
        let first_jumps = target.asked.filter(|_| self.asked.first_jumps);
        if first_jumps.is_none() && target.wants(Measure::Winning).is_none() {
            return Ok(());
        }
        let own: Vec<usize> = group.iter().copied().filter(|&m| target.is_fixed_by(&layout.symmetries[m])).collect();
        let (table, symmetries) = (if lone { WINNING } else { target.table }, self.symmetries_of(target));
        if !lone {
            let mut sweep = self.backward(table, &own, &target.ends, Bounds { table: WINNING, group, consume: false });
            sweep.keep = planned.first_jumps;
            sweep.levels = planned.levels.then(|| LevelCounter::new(layout, &symmetries));
            let goal = if let Goal::Pattern(pattern) = target.goal {
                layout.board.hole_names(pattern).join(" ")
            } else {
                "the goal".into()
            };
            self.tables.run(table, &self.name(&format!("positions that win at {goal}")), sweep)?;
        }
        if let Some(goal) = target.wants(Measure::Winning) {
            let total = self.tables.all[table].total();
            let mut values = Measurements::from([(Field::Winning, Count::from(total.positions).into())]);
            values.extend(self.asked.levels.then(|| (Field::WinningLevels, total.to_levels(symmetries.len()).into())));
            (self.found)(Finding::OfPair { goal, values })?;
        }
        if let Some((goal, _)) = first_jumps {
            let tracer = self.tracer(&own, table, None);
            let wins = layout.board.legal_jumps(layout.start).map(|jump| tracer.moves_to(layout.start ^ jump.mask()));
            let winning = wins.map(|moves| moves.map(|moves| moves.is_some())).collect::<Result<_, _>>()?;
            (self.found)(Finding::FirstJumps { goal, winning })?;
        }
        Ok(())
    }

    fn fold(&mut self, group: &[usize], reached: &[Target], all_ends: &Ends) -> Result<(), Halt> {
        let (kernel, planned) = (self.kernel, &self.plan.asked);
        let fold = Fold {
            kernel,
            table: FOLD,
            over: WINNING,
            group,
            start: kernel.layout.spot(kernel.layout.start),
            ends: Marks::new(kernel, group, all_ends),
            widths: Widths::of(planned, kernel.layout.board.hole_count()),
        };
        self.tables.run(FOLD, &self.name("solutions"), fold)?;
        let total = self.tables.all[FOLD].total();
        for target in reached {
            let end: End =
                target.ends.reached(kernel, group, &total).ok_or_else(|| missing("a goal that it had reached"))?;
            if let Some(goal) = target.wants(Measure::Solutions) {
                (self.found)(Finding::OfPair { goal, values: [(Field::Solutions, end.ways.clone().into())].into() })?;
            }
            if let Some(goal) = target.wants(Measure::Odds) {
                (self.found)(Finding::OfPair { goal, values: [(Field::Odds, end.odds.min(1.0).into())].into() })?;
            }
            if let Some(goal) = target.wants(Measure::Shortest) {
                let solution = self.tracer(group, WINNING, Some(FOLD)).solution(end.position())?;
                (self.found)(Finding::Shortest { goal, solution })?;
            }
        }
        Ok(())
    }

    fn forward<'s>(&self, table: usize, group: &'s [usize], targets: &[Target], pruned: bool) -> Sweep<'s, K, N>
    where
        'a: 's,
    {
        let (kernel, ends) = (self.kernel, Ends::union(self.kernel, targets.iter().map(|target| &target.ends)));
        let seeds = Marks::Spots(vec![kernel.layout.spot(kernel.layout.start)]);
        let mut sweep = Sweep::new(kernel, table, group, Direction::Forward, seeds, self.allowance);
        sweep.ends = Some(Marks::new(kernel, group, &ends));
        if let (true, Ends::Listed(goals)) = (pruned, ends) {
            sweep.reversible = goals == [kernel.layout.board.complement(kernel.layout.start)];
            sweep.pruner = Some(Pruner::new(goals, self.allowance.leaves_per_program));
        }
        sweep
    }

    fn backward<'s>(&self, table: usize, group: &'s [usize], ends: &Ends, bounds: Bounds<'s>) -> Sweep<'s, K, N>
    where
        'a: 's,
    {
        let seeds = Marks::new(self.kernel, group, ends);
        let mut sweep = Sweep::new(self.kernel, table, group, Direction::Backward, seeds, self.allowance);
        sweep.bounds = Some(bounds);
        sweep
    }

    fn tracer<'s>(&'s self, group: &'s [usize], within: usize, fold: Option<usize>) -> Tracer<'s, K, N> {
        Tracer { kernel: self.kernel, tables: &self.tables, group, within, fold }
    }

    /// All the board's symmetries that fix the start and the goal, whether or not the split has them.
    fn symmetries_of(&self, target: &Target) -> Vec<&'a Symmetry> {
        let layout = self.kernel.layout;
        split::fixing(&layout.board, layout.start).filter(|symmetry| target.is_fixed_by(symmetry)).collect()
    }

    fn name(&self, step: &str) -> String {
        about(&self.kernel.layout.board, self.kernel.layout.start, step)
    }
}

fn missing(what: &str) -> Error {
    Error::Internal(format!("the census did not find {what}"))
}

/// `text` for the user, after the name of the start if it has a short one.
pub(super) fn about(board: &Board, start: Position, text: &str) -> String {
    let vacant = board.hole_names(board.complement(start));
    if (1..=3).contains(&vacant.len()) { format!("from {}: {text}", vacant.join(" ")) } else { text.to_owned() }
}
