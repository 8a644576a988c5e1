//! Counting the puzzles that pass a request's filters, and drawing some of them.

use std::{collections::BTreeMap, ops::RangeInclusive};

use pegsol_core::{Board, Jump, Position};
use rustc_hash::FxHashMap;

use super::{Puzzles, Unique, family::Family};
use crate::{
    engines::census::{Numbered, PositionSet},
    model::Limit,
    runtime::{Control, Error, Event, Halt, limited, parallel::map_pieces},
};

/// The draws of one task, and the most that are judged before any is taken.
const TASK: usize = 16;
const MOST_AT_ONCE: usize = 1 << 14;

/// The complements that a family's puzzles are among, each under a number.
enum Candidates<'a> {
    Stored(Numbered<'a>),
    Listed(Vec<Position>),
}

impl Candidates<'_> {
    fn count(&self) -> u64 {
        match self {
            Self::Stored(numbered) => numbered.count,
            Self::Listed(listed) => listed.len() as u64,
        }
    }
}

impl Puzzles<'_> {
    /// How many there are of each number of pegs that has any, or the limit that was met.
    ///
    /// # Errors
    ///
    /// If the board's symmetries are not known, or a part of a set that is on disk cannot be read.
    pub fn totals(&self, control: &Control) -> Result<Result<BTreeMap<u32, u64>, Limit>, Error> {
        self.solver.needs_symmetries("its distinct puzzles")?;
        let (holes, mut totals) = (self.solver.board().hole_count() as u32, BTreeMap::new());
        if self.request.symmetries > 1 || self.request.unique == Some(Unique::Solution) {
            let count = &mut |puzzle: Position| {
                *totals.entry(puzzle.len()).or_default() += 1;
                Ok(())
            };
            return Ok(limited(self.draw(usize::MAX, 0, control, count))?.map(|()| totals));
        }
        let count = |pegs| self.families.iter().map(|family| family.candidates().distinct_with(holes - pegs)).sum();
        let sizes = (0..=holes).filter(|pegs| self.request.sizes.contains(pegs));
        Ok(Ok(sizes.map(|pegs| (pegs, count(pegs))).filter(|level| level.1 > 0).collect()))
    }

    /// Gives `take` so many puzzles, or all, in an order that the `seed` decides.
    pub(super) fn draw(
        &self,
        mut wanted: usize,
        seed: u64,
        control: &Control,
        take: &mut dyn FnMut(Position) -> Result<(), Limit>,
    ) -> Result<(), Halt> {
        let (holes, sizes) = (self.solver.board().hole_count() as u32, &self.request.sizes);
        let Some(most_empty) = holes.checked_sub(*sizes.start()) else { return Ok(()) };
        let empty = holes.saturating_sub(*sizes.end())..=most_empty;
        let all = self
            .families
            .iter()
            .map(|family| self.candidates(family, &empty, control))
            .collect::<Result<Vec<_>, _>>()?;
        let total = all.iter().map(Candidates::count).sum();
        let (mut numbers, mut done) = (shuffled(total, seed), 0);
        while done < total && wanted > 0 {
            let batch = Vec::from_iter(numbers.by_ref().take(wanted.max(done as usize).clamp(TASK, MOST_AT_ONCE)));
            let judge = |numbers: &[u64]| {
                numbers.iter().map(|&it| self.puzzle(&all, it, control)).collect::<Result<Vec<_>, _>>()
            };
            for judged in map_pieces(&batch, TASK, judge) {
                for puzzle in judged?.into_iter().flatten().take(wanted) {
                    take(puzzle)?;
                    wanted -= 1;
                }
            }
            done += batch.len() as u64;
            control.report(Event::Step { name: "choosing puzzles", done, total: Some(total) });
        }
        Ok(())
    }

    fn candidates<'a>(
        &self,
        family: &'a Family,
        empty: &RangeInclusive<u32>,
        control: &Control,
    ) -> Result<Candidates<'a>, Halt> {
        Ok(match self.request.symmetries {
            least @ 2.. => Candidates::Listed(family.candidates().symmetric(least, empty, control)?),
            _ => Candidates::Stored(family.candidates().numbered(empty, control)?),
        })
    }

    /// The puzzle with this number among `all`, if it is one.
    fn puzzle(&self, all: &[Candidates], mut number: u64, control: &Control) -> Result<Option<Position>, Halt> {
        let (board, mut family) = (self.solver.board(), 0);
        while let Some(later) = number.checked_sub(all[family].count()) {
            (number, family) = (later, family + 1);
        }
        let complement = match &all[family] {
            Candidates::Stored(numbered) => numbered.get(number)?,
            Candidates::Listed(listed) => Some(listed[number as usize]),
        };
        let Some(puzzle) = complement.map(|it| board.complement(it)) else { return Ok(None) };
        let passes = self.request.unique != Some(Unique::Solution)
            || has_one_solution(board, puzzle, &self.families[family].all, control)?;
        Ok(passes.then_some(puzzle))
    }
}

/// Whether all the solutions of `puzzle` make the same jumps as the first. `winning` has the complements of all that win.
fn has_one_solution(board: &Board, puzzle: Position, winning: &PositionSet, control: &Control) -> Result<bool, Halt> {
    let winning_jumps = |pegs: Position| {
        let wins =
            move |jump: Jump| winning.contains(board.complement(pegs ^ jump.mask())).map(|it| it.then_some(jump));
        board.legal_jumps(pegs).filter_map(move |jump| wins(jump).transpose())
    };
    let (mut first, mut pegs) = (Vec::new(), puzzle);
    while let Some(jump) = winning_jumps(pegs).next().transpose()? {
        first.push(jump);
        pegs = pegs ^ jump.mask();
    }
    // Each position has a bit for each jump of the first solution that has been made. Of equal jumps, the first is made first.
    let (mut made, mut waiting) = (FxHashMap::from_iter([(puzzle, 0u128)]), vec![puzzle]);
    while let Some(pegs) = waiting.pop() {
        control.check()?;
        for jump in winning_jumps(pegs) {
            let (jump, before) = (jump?, made[&pegs]);
            let Some(place) = (0..first.len()).find(|&at| first[at] == jump && before >> at & 1 == 0) else {
                return Ok(false);
            };
            match made.insert(pegs ^ jump.mask(), before | 1 << place) {
                None => waiting.push(pegs ^ jump.mask()),
                Some(other) if other != before | 1 << place => return Ok(false),
                Some(_) => {}
            }
        }
    }
    Ok(true)
}

/// The numbers below `count` in a random order, in no memory. Each step of the mixing can be undone, so none comes twice.
fn shuffled(count: u64, seed: u64) -> impl Iterator<Item = u64> {
    let (span, mut random) = (count.max(4).next_power_of_two(), fastrand::Rng::with_seed(seed));
    let keys = [(); 4].map(|()| (random.u64(..) | 1, random.u64(..)));
    let step = move |number: u64, (odd, added): (u64, u64)| {
        let mixed = number.wrapping_mul(odd).wrapping_add(added) % span;
        mixed ^ mixed >> (span.ilog2() / 2)
    };
    (0..span).map(move |number| keys.into_iter().fold(number, step)).filter(move |&number| number < count)
}
