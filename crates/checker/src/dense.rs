//! Levels as tables, with a value for every position of the start's class.
//!
//! A position's first holes are its **column**, and the others its **row**. The level and the class leave each row one short
//! **group** of columns: those that have the rest of the pegs, and make up the class. A jump then adds a row to a row.

use std::{
    collections::BTreeMap,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use pegsol_core::{Board, Class, Goal, Jump, Position};
use rayon::prelude::*;

use crate::{
    budget::{Budget, GaveUp},
    carried::{Carried, Reached},
};

/// The holes of a column on a large board, so that its place in its group has 16 bits. A small board gives it half.
const COLUMN_HOLES: usize = 16;
/// What a row takes besides its values, in each of two levels.
const ROW_BYTES: usize = 2 * 32;
/// No machine has the memory for a larger board.
const MOST_HOLES: usize = 48;

fn column_holes(board: &Board) -> usize {
    COLUMN_HOLES.min(board.hole_count() / 2)
}

/// About how many values a pass from `start` computes, and the bytes that it needs if each has `value_bytes`.
pub fn size(board: &Board, start: Position, value_bytes: usize) -> Option<(f64, f64)> {
    let (holes, classes) = (board.hole_count() as f64, 2f64.powi(board.classes().rank() as i32));
    let (mut choices, mut all, mut widest) = (1.0, 0.0, 0f64);
    for pegs in (1..=start.len()).map(f64::from) {
        let before = choices;
        choices *= (holes + 1.0 - pegs) / pegs;
        (all, widest) = (all + choices, widest.max(before + choices));
    }
    let rows = 2f64.powi((board.hole_count() - column_holes(board)) as i32);
    let tables = 2f64.powi(column_holes(board) as i32) * (4 * board.jumps().len()) as f64;
    let values = all / classes + tables + rows * f64::from(start.len()) * 4.0;
    let bytes = widest / classes * value_bytes as f64 + rows * ROW_BYTES as f64 + tables;
    (board.hole_count() <= MOST_HOLES).then_some((values, bytes))
}

type RowAndColumn = (usize, usize);

struct Group {
    columns: Vec<usize>,
    /// For each jump: the place of each column that it can lead to, after the place of the column that it leads from.
    sources: Vec<Vec<(u16, u16)>>,
}

struct Tables<'a> {
    board: &'a Board,
    column_holes: usize,
    /// Each jump with its holes and the one that it fills.
    jumps: Vec<(Jump, RowAndColumn, RowAndColumn)>,
    /// By their pegs and their class.
    groups: BTreeMap<(u32, Class), Group>,
}

impl<'a> Tables<'a> {
    fn new(board: &'a Board) -> Self {
        let mut tables = Self { board, column_holes: column_holes(board), jumps: Vec::new(), groups: BTreeMap::new() };
        tables.jumps =
            board.jumps().iter().map(|&it| (it, tables.split(it.mask()), tables.split(it.to.into()))).collect();
        let mut places = Vec::new();
        for column in 0..1usize << tables.column_holes {
            let key = (column.count_ones(), board.classes().of(tables.position(0, column)));
            let group = tables.groups.entry(key).or_insert(Group { columns: Vec::new(), sources: Vec::new() });
            places.push(group.columns.len() as u16);
            group.columns.push(column);
        }
        for Group { columns, sources } in tables.groups.values_mut() {
            for &(_, (_, holes), (_, filled)) in &tables.jumps {
                let targets = columns.iter().filter(|&&column| column & holes == filled);
                sources.push(targets.map(|&column| (places[column ^ holes], places[column])).collect());
            }
        }
        tables
    }

    fn split(&self, position: Position) -> RowAndColumn {
        ((position.bits() >> self.column_holes) as usize, position.bits() as usize % (1 << self.column_holes))
    }

    fn position(&self, row: usize, column: usize) -> Position {
        Position::from_bits((row as u128) << self.column_holes | column as u128)
    }

    /// The columns that give `row` so many `pegs` and this class.
    fn group(&self, row: usize, pegs: u32, class: Class) -> Option<&Group> {
        let rest = pegs.checked_sub(row.count_ones()).filter(|&rest| rest as usize <= self.column_holes)?;
        self.groups.get(&(rest, class ^ self.board.classes().of(self.position(row, 0))))
    }

    /// The values of a row, from the level `before`. A row at which nothing arrives has none.
    fn fill<C: Carried>(&self, carried: &C, before: &[Box<[C::Value]>], row: usize, group: &Group) -> Box<[C::Value]> {
        let mut sums = Vec::new();
        for (&(jump, holes, filled), sources) in self.jumps.iter().zip(&group.sources) {
            if row & holes.0 != filled.0 || before[row ^ holes.0].is_empty() {
                continue;
            }
            let terms = &before[row ^ holes.0];
            sums.resize(group.columns.len(), C::Value::default());
            let add = |sum: &mut C::Value, term| *sum = carried.join(*sum, carried.along(term, jump));
            if holes.1 == 0 {
                sums.iter_mut().zip(terms).for_each(|(sum, &term)| add(sum, term));
            } else {
                sources.iter().for_each(|&(from, to)| add(&mut sums[usize::from(to)], terms[usize::from(from)]));
            }
        }
        if sums.iter().all(|&sum| sum == C::Value::default()) { Box::default() } else { sums.into() }
    }
}

/// Carries a value from `start` to every position that it reaches. The board must have a [`size`].
pub fn carry<C: Carried>(
    board: &Board,
    carried: &C,
    (start, goals): (Position, &[Goal]),
    budget: &Budget,
) -> Result<Reached<C::Value>, GaveUp> {
    let (tables, class, nothing) = (Tables::new(board), board.classes().of(start), C::Value::default());
    let mut level = vec![Box::default(); 1 << (board.hole_count() - tables.column_holes)];
    let (row, column) = tables.split(start);
    let columns = &tables.group(row, start.len(), class).expect("the start has its own column").columns;
    level[row] = columns.iter().map(|&it| if it == column { carried.at_start() } else { nothing }).collect();

    let mut reached = Reached { positions: 1, ..Reached::new(goals) };
    for pegs in (0..=start.len()).rev() {
        if pegs < start.len() {
            let arrived = AtomicUsize::new(0);
            let fill = |row: usize| {
                let group = tables.group(row, pegs, class).filter(|_| budget.go_on().is_ok());
                let values = group.map(|group| tables.fill(carried, &level, row, group)).unwrap_or_default();
                arrived.fetch_add(values.iter().filter(|&&value| value != nothing).count(), Relaxed);
                values
            };
            let next = (0..level.len()).into_par_iter().map(fill).collect();
            // If a row was left out above, this fails too.
            budget.go_on()?;
            (level, reached.positions) = (next, reached.positions + arrived.into_inner() as u64);
        }
        let tables = &tables;
        let positions = level.iter().enumerate().filter(|(_, values)| !values.is_empty()).flat_map(|(row, values)| {
            let columns = tables.group(row, pegs, class).into_iter().flat_map(|group| &group.columns);
            columns.zip(values).map(move |(&column, &value)| (tables.position(row, column), value))
        });
        reached.add_level(carried, (start, goals), pegs, positions);
    }
    Ok(reached)
}
