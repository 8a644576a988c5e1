//! The steps that build one chunk of positions. Nearly all the time of a reach pass is spent here.

use std::{iter::once, sync::Arc};

use super::schedule::Tables;
use crate::{
    engines::census::{
        kernel::{AHEAD, Chunk, ChunkBuilder, Kernel, LeafJump, Picks, Workspace},
        layout::{LeafKey, Link},
    },
    model::Limit,
    rules::Direction,
    runtime::{
        Halt,
        simd::prefetch,
        slab::{Blob, LINE},
    },
};

/// How much work a pass may do.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    /// The most leaves in a table, if there is a larger form to try after that.
    pub max_leaves: Option<u64>,
    /// The most leaves in a chunk.
    pub max_chunk: usize,
    /// For each so many leaves, a pruner may solve one linear program.
    pub leaves_per_program: u64,
}

/// A chunk that is read, with the links from it.
pub(super) struct LoadedSource<'l> {
    links: &'l [Link],
    blob: Arc<Blob>,
}

/// Those of the links' sources that `table` has.
pub(super) fn load_sources<'l>(
    tables: &Tables,
    table: usize,
    links: &'l [Link],
) -> Result<Vec<LoadedSource<'l>>, Halt> {
    // Each step of the way to a chunk's leaves is likely to miss the cache, so it is taken for all the sources in turn.
    let mut stored = Vec::with_capacity(links.len());
    for links in links.chunk_by(|a, b| a.source == b.source) {
        if let Some(chunk) = tables.all[table].get(links[0].source.chunk) {
            prefetch(std::slice::from_ref(&**chunk), 0);
            stored.push((links, chunk));
        }
    }
    let mut sources = Vec::with_capacity(stored.len());
    for (links, chunk) in stored {
        let blob = tables.store.load(chunk)?;
        (0..3).for_each(|line| prefetch(blob.words(), line * LINE));
        sources.push(LoadedSource { links, blob });
    }
    Ok(sources)
}

/// Adds everything that one jump leads to from `sources`.
///
/// What needs a symmetry is gathered first and mapped afterwards, so that each leaf is mapped only once.
pub(super) fn gather<K: LeafKey, const N: usize>(
    kernel: &Kernel<K, N>,
    Workspace { builder, staging, picks, .. }: &mut Workspace<K, N>,
    direction: Direction,
    sources: &[LoadedSource],
    allowance: Allowance,
) -> Result<(), Halt> {
    let mut steps = Vec::with_capacity(2 * sources.len());
    for source in sources {
        let chunk = Chunk::<K, N>::of(&source.blob);
        let jump = |link: &Link| (link.source.symmetry, chunk, &kernel.jumps(direction)[link.stored_jump]);
        steps.extend(source.links.iter().map(jump));
    }
    let [picked, next_picked] = picks;
    // Each step's leaves are picked, and their keys fetched, while earlier steps are being made.
    steps.first().inspect(|&&(_, chunk, jump)| pick(kernel, chunk, jump, next_picked));
    for (number, &(symmetry, chunk, jump)) in steps.iter().enumerate() {
        std::mem::swap(picked, next_picked);
        steps.get(number + 2).inspect(|step| step.1.prefetch_keys());
        let next = steps.get(number + 1).inspect(|&&(_, chunk, jump)| pick(kernel, chunk, jump, next_picked));
        let into = if symmetry == 0 { &mut *builder } else { &mut *staging };
        add_jumped(kernel, into, chunk, jump, picked);
        if into.end() > allowance.max_chunk {
            return Err(if allowance.max_leaves.is_some() { Halt::Budget } else { Limit::Memory.into() });
        }
        if symmetry != 0 && next.is_none_or(|next| next.0 != symmetry) {
            add_images(kernel, builder, staging, symmetry);
        }
    }
    Ok(())
}

/// Lists the entries of `source` whose low holes allow `jump`, and asks for the first of their leaves.
fn pick<K: LeafKey, const N: usize>(
    kernel: &Kernel<K, N>,
    source: Chunk<K, N>,
    jump: &LeafJump<K, N>,
    picks: &mut Picks,
) {
    kernel.run(
        #[inline(always)]
        |simd| jump.pick(simd, source.keys, picks),
    );
    picks.get().iter().take(AHEAD).for_each(|&entry| prefetch(source.leaves, entry as usize));
}

/// Adds what `jump` makes of each leaf that was picked.
fn add_jumped<K: LeafKey, const N: usize>(
    kernel: &Kernel<K, N>,
    into: &mut ChunkBuilder<K, N>,
    source: Chunk<K, N>,
    jump: &LeafJump<K, N>,
    picks: &Picks,
) {
    kernel.run(
        #[inline(always)]
        |simd| {
            let (keys, key_flip, shift) = (source.keys, jump.key_flip, jump.shift());
            let leaves = &source.leaves[..keys.len()];
            into.add(
                picks.with_later(AHEAD),
                #[inline(always)]
                |(entry, later)| {
                    prefetch(leaves, later);
                    let key = keys[entry] ^ key_flip;
                    (key, shift.apply(simd, &leaves[entry], key))
                },
            );
        },
    );
}

/// Moves the leaves of `staging` into `builder`, through a symmetry.
fn add_images<K: LeafKey, const N: usize>(
    kernel: &Kernel<K, N>,
    builder: &mut ChunkBuilder<K, N>,
    staging: &mut ChunkBuilder<K, N>,
    symmetry: usize,
) {
    kernel.run(
        #[inline(always)]
        |simd| {
            builder.add(
                staging.iter(simd),
                #[inline(always)]
                |(key, leaf)| kernel.image(symmetry, key, leaf),
            );
            staging.clear(simd);
        },
    );
}

/// Adds everything that jumps along the rim lead to. They stay within the chunk, and most of them within
/// their leaf.
pub(super) fn close_along_rim<K: LeafKey, const N: usize>(
    kernel: &Kernel<K, N>,
    Workspace { builder, numbers: waiting, .. }: &mut Workspace<K, N>,
    direction: Direction,
) {
    let jumps = kernel.along_rim.iter().map(|&jump| &kernel.jumps(direction)[jump]);
    let (within, across): (Vec<_>, Vec<_>) = jumps.partition(|jump| jump.key_flip == K::default());
    let within: Vec<_> = within.into_iter().map(LeafJump::shift).collect();
    waiting.clear();
    waiting.extend(builder.used(kernel.simd));
    // Leaves that these jumps join are within so many slots. Those with more pegs come first, and lead to the others.
    let near = kernel.layout.near_rim_mask as usize + 1;
    if direction == Direction::Backward {
        waiting.reverse();
    }
    kernel.run(
        #[inline(always)]
        |simd| {
            while let Some(slot) = waiting.pop() {
                let (key, mut leaf) = (builder.key(slot as usize), builder.leaf(slot as usize));
                loop {
                    let before = leaf;
                    for shift in &within {
                        leaf = leaf | shift.apply(simd, &leaf.0, key);
                    }
                    if !kernel.rim_chains || (leaf & !before).is_empty() {
                        break;
                    }
                }
                builder.set_leaf(slot as usize, leaf);
                for jump in &across {
                    let next = key ^ jump.key_flip;
                    if !jump.leads_to(next) {
                        continue;
                    }
                    let (slot, jumped) = (builder.slot(next), jump.shift().apply(simd, &leaf.0, next));
                    if !(jumped & !builder.leaf(slot)).is_empty() {
                        builder.add(once(jumped), |leaf| (next, leaf));
                        if !waiting[waiting.len().saturating_sub(near)..].contains(&(slot as u32)) {
                            waiting.push(slot as u32);
                        }
                    }
                }
            }
        },
    );
}

/// A stored chunk that holds all that the one being built may hold.
pub(super) struct BoundingChunk {
    pub blob: Arc<Blob>,
    /// The symmetry that must be applied to it.
    pub symmetry: usize,
    /// If it must then be complemented: the key of the full board.
    pub complement: Option<u128>,
}

/// Keeps only what is also in `bound`. With `take_all`, the chunk becomes a copy of `bound`.
pub(super) fn confine<K: LeafKey, const N: usize>(
    kernel: &Kernel<K, N>,
    Workspace { builder, staging, numbers: entries, .. }: &mut Workspace<K, N>,
    bound: &BoundingChunk,
    take_all: bool,
) {
    let (chunk, symmetry) = (Chunk::<K, N>::of(&bound.blob), bound.symmetry);
    let (key_flip, index_bits) = (K::truncate(bound.complement.unwrap_or(0)), kernel.layout.rim.index_bits());
    entries.resize(chunk.keys.len(), 0);
    let mut count = 0;
    for (entry, &key) in chunk.keys.iter().enumerate() {
        entries[count] = entry as u32;
        count += usize::from(take_all | builder.has(kernel.key_image(symmetry, key) ^ key_flip));
    }
    kernel.run(
        #[inline(always)]
        |simd| {
            staging.add(
                0..count,
                #[inline(always)]
                |number| {
                    entries.get(number + AHEAD).inspect(|&&later| prefetch(chunk.leaves, later as usize));
                    let entry = entries[number] as usize;
                    let (key, leaf) = kernel.image(symmetry, chunk.keys[entry], chunk.leaf(entry));
                    let leaf = if bound.complement.is_some() { leaf.complemented(index_bits) } else { leaf };
                    (key ^ key_flip, if take_all { leaf } else { leaf & builder.leaf(builder.slot(key ^ key_flip)) })
                },
            );
            builder.clear(simd);
        },
    );
    std::mem::swap(builder, staging);
}
