//! The fold over the winning positions, which gives every goal's solutions, fewest moves and odds.
//!
//! Finding the jumps is much of its work, so one fold carries all the values. But if most rows wait on disk, that costs
//! more than finding the jumps again. Values then get folds of their own, until the rest are few enough.

use super::{
    counts::CensusGoal,
    steps::{FOLD, Pipeline, WINNING, missing, table_count},
};
use crate::{
    engines::{
        Finding,
        census::{
            fold::{Fold, Tallied, Widths},
            passes::{Marks, Within},
            storage::{APART, Table},
        },
    },
    model::{Field, Measure, Value},
    runtime::Halt,
};

/// The rows that a fold needs at once may be this many times the memory.
const MOST_ROWS: f64 = 2.0;

impl Pipeline<'_> {
    pub(super) fn fold(&mut self, reached: &[CensusGoal]) -> Result<(), Halt> {
        let wanted: Vec<_> = self.setup.question.folded().collect();
        let together =
            |apart| Vec::from_iter(wanted.iter().copied().filter(|measure| !APART[..apart].contains(measure)));
        // A checkpoint keeps the choice, by having extra tables or a fold that is begun.
        let first_extra = table_count(&self.setup.question);
        if self.tables.all.len() == first_extra && self.tables.all[FOLD].layers.is_empty() {
            let suffices = |measures: &[Measure]| measures.len() == 1 || self.rows_fit(measures);
            let apart = (0..APART.len()).find(|&apart| suffices(&together(apart))).unwrap_or(APART.len());
            let apart = self.tables.crew.share(apart)?.into_iter().max().unwrap_or(apart);
            self.tables.all.resize_with(first_extra + apart, Table::default);
        }
        for (table, measure) in (first_extra..self.tables.all.len()).zip(APART) {
            self.fold_into(table, &[measure], reached)?;
            self.tables.all[table].release();
        }
        self.fold_into(FOLD, &together(self.tables.all.len() - first_extra), reached)
    }

    fn widths(&self, measures: &[Measure]) -> Widths {
        Widths::new(|measure| measures.contains(&measure), self.layout.board.hole_count())
    }

    /// Whether memory holds enough of the layers of rows that a fold needs at once.
    fn rows_fit(&self, measures: &[Measure]) -> bool {
        let layers = &self.tables.all[WINNING].layers;
        let windows = layers.windows(layers.len().min(self.layout.graph.window() + 1));
        let positions = windows.map(|window| window.iter().map(|layer| layer.tally.positions as f64).sum());
        let rows = positions.fold(0.0, f64::max) / (self.layout.symmetries.len() * self.tables.crew.count()) as f64;
        let row_bytes = self.widths(measures).total() * size_of::<u64>();
        rows * row_bytes as f64 <= MOST_ROWS * self.tables.store.budget() as f64
    }

    /// Carries `measures` in `table`, and reports those that are asked.
    fn fold_into(&mut self, table: usize, measures: &[Measure], reached: &[CensusGoal]) -> Result<(), Halt> {
        let asked = self.asked.folded().filter(|measure| measures.contains(measure));
        let headings: Vec<_> = asked.flat_map(Measure::fields).map(Field::heading).collect();
        if headings.is_empty() {
            return Ok(());
        }
        let over = Within { table: WINNING, group: self.group, consume: false };
        let goals = Marks::new(self.layout, self.group, &self.union(reached));
        let mut fold = Fold::new(self.kernel, table, over, self.widths(measures), Tallied::Goals(goals));
        self.tables.run(&self.name(&headings.join(", ")), &mut [&mut fold])?;

        let total = self.tables.all[table].total();
        for finish in reached {
            let wants = |measure| finish.wants(measure).filter(|_| measures.contains(&measure));
            let arrival = finish.positions.arrival(self.layout, self.group, &total);
            let arrival = arrival.ok_or_else(|| missing("a goal that it had reached"))?;
            let (end, odds) = (arrival.position(), Value::from(arrival.odds.min(1.0)));
            for (field, value) in [(Field::Solutions, arrival.sequences.into()), (Field::Odds, odds)] {
                if let Some(goal) = wants(field.measure()) {
                    (self.found)(Finding::OfPair { goal, values: [(field, value)].into() })?;
                }
            }
            if let Some(goal) = wants(Measure::Shortest) {
                let solution = self.tracer(WINNING, self.group, Some(table)).solution(end)?;
                (self.found)(Finding::Shortest { goal, solution })?;
            }
        }
        Ok(())
    }
}
