//! Counting the positions of a finished chunk.

use pegsol_core::{Position, Symmetry};

use super::goals::Marks;
use crate::{
    engines::census::{
        kernel::{Chunk, Kernel, Leaf, LeafJump},
        layout::{ChunkId, Layout, LeafKey},
        storage::{Arrival, ChunkTally, widen},
    },
    rules::Linear,
    runtime::slab::Blob,
};

/// What to tally besides leaves and positions.
#[derive(Default)]
pub(crate) struct Counting {
    pub goals: Option<Marks>,
    pub levels: Option<LevelCounter>,
    pub stuck: bool,
    /// The range of pegs in the stuck positions of the finished layers.
    pub(super) stuck_so_far: Option<(u32, u32)>,
}

impl Counting {
    pub fn of_levels(counter: LevelCounter) -> Self {
        Self { levels: Some(counter), ..Self::default() }
    }

    /// The tally of a chunk that stands for so many `copies`.
    #[inline(always)]
    pub(super) fn tally<K: LeafKey, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        (id, blob): (ChunkId, &Blob),
        copies: u64,
    ) -> ChunkTally {
        let chunk = Chunk::<K, N>::of(blob);
        let mut tally = ChunkTally { leaves: chunk.keys.len() as u64, ..ChunkTally::default() };
        for word in chunk.leaf_words() {
            tally.positions += u64::from(word.count_ones());
        }
        tally.positions *= copies;
        if let Some(counter) = &self.levels {
            tally.levels = counter.count(kernel, id.high, chunk, copies);
        }
        if self.stuck {
            tally.stuck = stuck_range(kernel, id.high, chunk, self.stuck_so_far);
        }
        if let Some(goals) = &self.goals {
            tally.arrivals = goals.arrivals(kernel.layout, (id, blob), copies, &|_, _, _| Arrival::default());
        }
        tally
    }
}

/// Counts positions by their pegs. Its symmetries need not respect the split.
pub(crate) struct LevelCounter {
    /// For each symmetry but the identity: the holes in which a position differs from its image,
    /// and the holes for which the interior alone decides that.
    differences: Vec<(Linear<Position>, Position)>,
}

impl LevelCounter {
    /// `symmetries` is a group, the identity first.
    pub fn new(layout: &Layout, symmetries: &[&Symmetry]) -> Self {
        let interior = layout.board.complement(layout.rim.holes);
        let difference = |symmetry: &&Symmetry| {
            let map = Linear::new(layout.board.holes().map(|hole| Position::from(hole) ^ symmetry.hole(hole).into()));
            (map, interior & symmetry.position(interior))
        };
        Self { differences: symmetries[1..].iter().map(difference).collect() }
    }

    /// The chunk's part of [`ChunkTally::levels`].
    #[inline(always)]
    fn count<K: LeafKey, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        high: u32,
        chunk: Chunk<K, N>,
        copies: u64,
    ) -> Vec<(u64, u64)> {
        let layout = kernel.layout;
        let mut levels = vec![(0, 0); layout.board.hole_count() + 1];
        for (entry, &key) in chunk.keys.iter().enumerate() {
            let (leaf, interior) = (chunk.leaf(entry), layout.interior(high, key));
            let levels = &mut levels[interior.len() as usize..];
            for (level, &mask) in levels.iter_mut().zip(kernel.by_pegs(key.rim_class())) {
                level.0 += copies * u64::from((leaf & mask).len());
            }
            for (difference, decided) in &self.differences {
                let inside = difference.of(interior.bits());
                if (inside & *decided).is_empty() {
                    leaf.each(|index| {
                        let rim = layout.rim.patterns(key.rim_class())[index];
                        levels[rim.len() as usize].1 += copies * u64::from(difference.of(rim.bits()) == inside);
                    });
                }
            }
        }
        levels
    }
}

/// Finds the positions of one chunk that have no jump.
pub(crate) struct StuckFinder<'a, K, const N: usize> {
    on_rim: Vec<&'a LeafJump<K, N>>,
    /// For each jump off the rim: the low holes that it needs, and their contents.
    inside: Vec<(K, K)>,
}

impl<'a, K: LeafKey, const N: usize> StuckFinder<'a, K, N> {
    pub fn new(kernel: &'a Kernel<K, N>, high: u32) -> Self {
        let (on_rim, inside): (Vec<_>, _) = kernel.legal_in(high).map(|(_, jump)| jump).partition(|jump| jump.on_rim);
        Self { on_rim, inside: inside.iter().map(|jump| (jump.low_flip, jump.low_after)).collect() }
    }

    /// The stuck positions of a leaf, if it has any.
    #[inline(always)]
    pub fn in_leaf(&self, chunk: Chunk<K, N>, entry: usize) -> Option<Leaf<N>> {
        let key = chunk.keys[entry];
        if self.inside.iter().fold(false, |any, &(holes, contents)| any | (key & holes == contents)) {
            return None;
        }
        let allowed = self.on_rim.iter().filter(|jump| jump.leads_to(key));
        let stuck = chunk.leaf(entry) & !allowed.fold(Leaf::EMPTY, |mobile, jump| mobile | jump.after[key.rim_class()]);
        (!stuck.is_empty()).then_some(stuck)
    }
}

/// Widens `known`, the fewest and most pegs of any stuck position so far, by those of a chunk.
#[inline(always)]
fn stuck_range<K: LeafKey, const N: usize>(
    kernel: &Kernel<K, N>,
    high: u32,
    chunk: Chunk<K, N>,
    mut known: Option<(u32, u32)>,
) -> Option<(u32, u32)> {
    let (finder, rim_holes) = (StuckFinder::new(kernel, high), kernel.layout.rim.holes.len());
    for (entry, &key) in chunk.keys.iter().enumerate() {
        let pegs = kernel.layout.interior_pegs(high, key);
        if known.is_some_and(|(fewest, most)| fewest <= pegs && pegs + rim_holes <= most) {
            continue;
        }
        let Some(stuck) = finder.in_leaf(chunk, entry) else { continue };
        for (&mask, pegs) in kernel.by_pegs(key.rim_class()).iter().zip(pegs..) {
            if !(stuck & mask).is_empty() {
                known = Some(widen(known.unwrap_or((pegs, pegs)), (pegs, pegs)));
            }
        }
    }
    known
}
