//! Picking some positions out of a set without listing it: the symmetric ones, or one by its number.

use std::{ops::RangeInclusive, sync::Arc};

use pegsol_core::Position;

use super::{
    kernel::AnyChunk,
    position_set::{PositionSet, StoredSet},
    storage::StoredChunk,
};
use crate::runtime::{Control, Halt, parallel::map_parallel};

/// Finding a number takes a count of up to so many leaves.
const LEAVES_PER_MARK: usize = 128;

type NamedChunk = (u32, Arc<StoredChunk>);

impl StoredSet {
    fn chunks(&self) -> Vec<&NamedChunk> {
        self.table.layers.iter().flat_map(|layer| &layer.chunks.0).collect()
    }

    /// What `read` makes of each chunk, in order.
    fn map_chunks<R: Send>(&self, control: &Control, read: impl Fn(&AnyChunk) -> R + Sync) -> Result<Vec<R>, Halt> {
        let each = map_parallel(&self.chunks(), |(high, stored)| {
            control.check()?;
            Ok(read(&AnyChunk::new(&self.layout, *high, &*self.store.load(stored)?)))
        });
        each.into_iter().collect()
    }
}

impl PositionSet {
    /// One of each set of images that has so many `pegs`, and that at least `least` of the set's symmetries fix. That must be
    /// two or more.
    pub(crate) fn symmetric(
        &self,
        least: usize,
        pegs: &RangeInclusive<u32>,
        control: &Control,
    ) -> Result<Vec<Position>, Halt> {
        let Some(set @ StoredSet { layout, symmetries, .. }) = &self.stored else { return Ok(Vec::new()) };
        let interior = layout.board.complement(layout.rim.holes);
        let decided = Vec::from_iter(symmetries.iter().map(|it| interior & it.map.of(interior.bits())));
        let found = set.map_chunks(control, |chunk| {
            let mut found = Vec::new();
            for entry in 0..chunk.len() {
                // The holes off the rim rule out nearly every leaf.
                let inside = layout.interior(chunk.high, chunk.key(entry).0);
                let differences = symmetries.iter().zip(&decided).skip(1);
                if differences
                    .filter(|(it, decided)| ((inside ^ it.map.of(inside.bits())) & **decided).is_empty())
                    .count()
                    + 1
                    >= least
                {
                    let is_symmetric =
                        |it: &Position| symmetries.iter().filter(|s| s.map.of(it.bits()) == *it).count() >= least;
                    let positions = chunk.indices(entry).map(|index| chunk.position(entry, index));
                    found.extend(positions.filter(|it| pegs.contains(&it.len())).filter(is_symmetric));
                }
            }
            set.keep_distinct(chunk.high, &mut found);
            found
        });
        Ok(found?.concat())
    }

    /// Gives a number to each stored position of so many `pegs`.
    pub(crate) fn numbered(&self, pegs: &RangeInclusive<u32>, control: &Control) -> Result<Numbered<'_>, Halt> {
        let mut numbered = Numbered { set: self.stored.as_ref(), masks: Vec::new(), marks: Vec::new(), count: 0 };
        let Some(set @ StoredSet { layout, .. }) = numbered.set else { return Ok(numbered) };
        let mask = |inside: u32, class| {
            let word = |on_rim: &[u8]| {
                on_rim.iter().rfold(0, |word, &it| word << 1 | u64::from(pegs.contains(&(inside + u32::from(it)))))
            };
            layout.rim.pegs(class).chunks(64).map(word).collect()
        };
        numbered.masks = (0..=layout.board.hole_count() as u32)
            .map(|inside| (0..layout.rim.class_count()).map(|class| mask(inside, class)).collect())
            .collect();
        let counts = set.map_chunks(control, |chunk| {
            let count = |first: usize| {
                let entries = first..chunk.len().min(first + LEAVES_PER_MARK);
                entries.flat_map(|entry| numbered.words(chunk, entry)).map(|word| u64::from(word.count_ones())).sum()
            };
            (0..chunk.len()).step_by(LEAVES_PER_MARK).map(count).collect::<Vec<u64>>()
        })?;
        for (chunk, counts) in set.chunks().into_iter().zip(counts) {
            for (count, entry) in counts.into_iter().zip((0..).step_by(LEAVES_PER_MARK)).filter(|it| it.0 > 0) {
                numbered.marks.push((numbered.count, chunk, entry));
                numbered.count += count;
            }
        }
        Ok(numbered)
    }
}

/// Some of the positions that a set stores, in the order in which it does.
pub(crate) struct Numbered<'a> {
    set: Option<&'a StoredSet>,
    /// By the pegs off the rim, and then by rim class: the bits of a leaf that have a number.
    masks: Vec<Vec<Vec<u64>>>,
    /// A number, with the chunk and the entry at which to begin counting from it.
    marks: Vec<(u64, &'a NamedChunk, usize)>,
    pub count: u64,
}

impl Numbered<'_> {
    fn words(&self, chunk: &AnyChunk, entry: usize) -> impl Iterator<Item = u64> {
        let (key, class) = chunk.key(entry);
        let mask = &self.masks[chunk.layout.interior_pegs(chunk.high, key) as usize][class];
        chunk.leaf(entry).iter().zip(mask).map(|(word, mask)| word & mask)
    }

    /// The position with a `number` below the count, unless another stored one stands for its images.
    pub fn get(&self, number: u64) -> Result<Option<Position>, Halt> {
        let (first, (high, stored), from) = self.marks[self.marks.partition_point(|mark| mark.0 <= number) - 1];
        let set = self.set.expect("an empty set has no numbers");
        let (blob, mut to_skip) = (set.store.load(stored)?, number - first);
        let chunk = AnyChunk::new(&set.layout, *high, &blob);
        for entry in from.. {
            for (word, bits) in self.words(&chunk, entry).enumerate() {
                if to_skip < u64::from(bits.count_ones()) {
                    let bit = (0..to_skip).fold(bits, |rest, _| rest & (rest - 1)).trailing_zeros() as usize;
                    let mut found = vec![chunk.position(entry, 64 * word + bit)];
                    set.keep_distinct(*high, &mut found);
                    return Ok(found.pop());
                }
                to_skip -= u64::from(bits.count_ones());
            }
        }
        unreachable!("the marks count the same bits")
    }
}
