//! A table of positions that outlives its census.

use std::{fmt, io, sync::Arc};

use pegsol_core::{Position, Symmetry};

use super::{
    kernel::{AnyChunk, Batch, LeafMap, Picks},
    layout::{Group, Layout},
    passes::Tables,
    storage::{ChunkFile, Store, Table},
};
use crate::{
    rules::Linear,
    runtime::{Control, Error, Halt, simd::Simd},
};

/// The winning or the reachable positions of a game.
///
/// It takes about a byte for each position, or less, and keeps within the memory bound that it was made under. What
/// does not fit is in a temporary file, so reading it can fail.
///
/// ```
/// use pegsol_analyzer::{Control, Solver, pegsol_core::{Board, Goal}};
///
/// let board = Board::named("triangle15")?;
/// let apex = board.holes_named("a1")?;
/// let start = board.complement(apex);
/// let found = Solver::new(&board).winning_positions(start, Goal::Pattern(apex), &Control::default())?;
/// let winning = found.expect("there is no limit");
/// assert!(winning.contains(start)? && winning.contains(apex)?);
/// assert!(!winning.contains(board.holes_named("a1,a5")?)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct PositionSet {
    len: u64,
    /// By number of pegs: the positions up to symmetry.
    distinct: Vec<u64>,
    /// `None` if the set is empty.
    pub(super) stored: Option<StoredSet>,
}

pub(super) struct StoredSet {
    pub layout: Layout,
    /// Each chunk's keys are in order.
    pub table: Table,
    group: Group,
    pub store: Arc<Store>,
    /// The board's symmetries that fix the start and the goal, the identity first. They include the group.
    pub symmetries: Vec<PositionMap>,
}

pub(super) struct PositionMap {
    pub map: Linear<Position>,
    /// Its number in the layout, if it is in the table's group.
    number: Option<usize>,
}

impl PositionSet {
    /// The positions of a finished table, whose keys are sorted and whose levels were counted under `symmetries`.
    pub(super) fn new(tables: &Tables, table: usize, group: &Group, symmetries: &[&Symmetry]) -> Self {
        let (layout, table) = (tables.layout, tables.all[table].clone());
        let total = table.total();
        let map = |&symmetry: &&Symmetry| PositionMap {
            map: Linear::new(layout.board.holes().map(|hole| symmetry.hole(hole).into())),
            number: layout.symmetries.iter().position(|other| other == symmetry),
        };
        Self {
            len: total.positions,
            distinct: total.levels.iter().map(|level| (level.0 + level.1) / symmetries.len() as u64).collect(),
            stored: Some(StoredSet {
                layout: layout.clone(),
                table,
                group: group.clone(),
                store: Arc::clone(&tables.store),
                symmetries: symmetries.iter().map(map).collect(),
            }),
        }
    }

    /// The number of positions.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// Whether there are none, as for the winning positions of an impossible game.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of positions up to the symmetries that fix the start and the goal.
    pub fn distinct_len(&self) -> u64 {
        self.distinct.iter().sum()
    }

    /// How many of those have so many `pegs`.
    pub(crate) fn distinct_with(&self, pegs: u32) -> u64 {
        self.distinct.get(pegs as usize).copied().unwrap_or(0)
    }

    /// Whether `position` is in the set.
    ///
    /// # Errors
    ///
    /// If a part of the set that is on disk cannot be read.
    pub fn contains(&self, position: Position) -> Result<bool, Error> {
        let Some(stored @ StoredSet { layout, .. }) = &self.stored else { return Ok(false) };
        if position & layout.board.full() != position {
            return Ok(false);
        }
        let address = layout.stored(&stored.group, position).1;
        let Some(chunk) = stored.table.get(address.chunk()) else { return Ok(false) };
        let blob = stored.store.load(chunk).map_err(|halt| stored.failure(halt))?;
        Ok(AnyChunk::new(layout, address.high, &blob).find(address).is_some())
    }

    /// Gives every position to `visit`, many at a time, in no promised order.
    ///
    /// # Errors
    ///
    /// The first error of `visit`, or as for [`contains`](Self::contains).
    pub fn for_each<E: From<Error>>(&self, mut visit: impl FnMut(&[Position]) -> Result<(), E>) -> Result<(), E> {
        self.stored.iter().try_for_each(|stored| stored.for_each(false, &mut visit))
    }

    /// The same for one of each set of images under the symmetries that fix the start and the goal.
    ///
    /// # Errors
    ///
    /// As for [`for_each`](Self::for_each).
    pub fn for_each_distinct<E: From<Error>>(
        &self,
        mut visit: impl FnMut(&[Position]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.stored.iter().try_for_each(|stored| stored.for_each(true, &mut visit))
    }

    /// Offers `accept` the positions that match a pattern, with the pattern's number, until it takes one. A pattern is
    /// some holes, and the pegs among them.
    ///
    /// It may offer only one of a position's images, so the patterns must include their own. Each key that is compared
    /// comes out of `budget`, and [`Halt::Budget`] says when that is spent.
    pub(crate) fn find_matching(
        &self,
        patterns: &[(Position, Position)],
        budget: &mut u64,
        control: &Control,
        accept: &mut dyn FnMut(usize, Position) -> Result<bool, Error>,
    ) -> Result<Option<(usize, Position)>, Halt> {
        let Some(StoredSet { layout, table, store, .. }) = &self.stored else { return Ok(None) };
        let off_rim = |holes: Position| layout.address(holes & layout.board.complement(layout.rim.holes));
        let addresses: Vec<_> = patterns.iter().map(|&(holes, pegs)| (off_rim(holes), off_rim(pegs))).collect();
        let (simd, mut entries) = (Simd::detect(), Picks::default());
        for (high, stored) in table.layers.iter().flat_map(|layer| &layer.chunks.0) {
            control.check()?;
            let blob = store.load(stored)?;
            let chunk = AnyChunk::new(layout, *high, &blob);
            *budget = budget.checked_sub(patterns.len() as u64).ok_or(Halt::Budget)?;
            for (number, (mask, wanted)) in addresses.iter().enumerate().filter(|(_, at)| high & at.0.high == at.1.high)
            {
                *budget = budget.checked_sub(chunk.len() as u64).ok_or(Halt::Budget)?;
                chunk.entries_matching(simd, mask.key, wanted.key, &mut entries);
                let (holes, pegs) = patterns[number];
                for entry in entries.get().iter().map(|&entry| entry as usize) {
                    let (key, rim_class) = chunk.key(entry);
                    let (interior, rims) = (layout.interior(*high, key), layout.rim.patterns(rim_class));
                    for position in chunk.indices(entry).map(|index| interior | rims[index]) {
                        if position & holes == pegs && accept(number, position)? {
                            return Ok(Some((number, position)));
                        }
                    }
                }
            }
        }
        Ok(None)
    }
}

impl StoredSet {
    fn for_each<E: From<Error>>(
        &self,
        distinct: bool,
        visit: &mut dyn FnMut(&[Position]) -> Result<(), E>,
    ) -> Result<(), E> {
        let maps: Vec<_> = self.symmetries.iter().map(|symmetry| LeafMap::new(&self.layout, &symmetry.map)).collect();
        let (mut batch, mut positions) = (Batch::default(), Vec::new());
        for (high, stored) in self.table.layers.iter().rev().flat_map(|layer| &layer.chunks.0) {
            let blob = self.store.load(stored).map_err(|halt| self.failure(halt))?;
            let (chunk, mut entry) = (AnyChunk::new(&self.layout, *high, &blob), 0);
            let copies = if distinct { Vec::new() } else { self.copies(*high) };
            while entry < chunk.len() {
                entry = batch.read(&chunk, entry);
                for &copy in copies.iter().chain(&[0]) {
                    maps[copy].apply(&batch, &mut positions);
                    if distinct {
                        self.keep_distinct(*high, &mut positions);
                    }
                    visit(&positions)?;
                }
            }
        }
        Ok(())
    }

    /// The place in `symmetries` of one for each other chunk that the stored chunk `high` stands for.
    fn copies(&self, high: u32) -> Vec<usize> {
        let mut images: Vec<_> = self.group.images(high).filter(|&(image, _)| image != high).collect();
        images.sort_unstable();
        images.dedup_by_key(|&mut (image, _)| image);
        let is_chosen =
            |&place: &usize| images.iter().any(|&(_, number)| self.symmetries[place].number == Some(number));
        (0..self.symmetries.len()).filter(is_chosen).collect()
    }

    /// Keeps those positions of the chunk `high` that are less than every other stored image of theirs.
    pub fn keep_distinct(&self, high: u32, batch: &mut Vec<Position>) {
        for symmetry in &self.symmetries[1..] {
            // A symmetry of the group gives a stored image just if it fixes the chunk.
            let fixes_chunk =
                symmetry.number.map(|number| self.group.images(high).any(|image| image == (high, number)));
            if fixes_chunk != Some(false) {
                batch.retain(|&position| {
                    let image = symmetry.map.of(position.bits());
                    image >= position || fixes_chunk.is_none() && self.layout.stored(&self.group, image).0 != image
                });
            }
        }
    }

    fn failure(&self, halt: Halt) -> Error {
        let temporary = self.store.temporary();
        match halt {
            Halt::Failed(error) => error,
            _ => Error::at(temporary.path())(temporary.trouble().unwrap_or(io::ErrorKind::OutOfMemory.into())),
        }
    }
}

impl fmt::Debug for PositionSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PositionSet").field("len", &self.len).finish_non_exhaustive()
    }
}
