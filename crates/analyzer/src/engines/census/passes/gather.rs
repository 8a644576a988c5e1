//! The steps that build one chunk of positions. Nearly all the time of a reach pass is spent here.

use std::sync::Arc;

use super::schedule::Tables;
use crate::{
    engines::census::{
        kernel::{AHEAD, Chunk, ChunkBuilder, Kernel, Leaf, LeafJump, Workspace},
        layout::{Direction, Key, Link},
    },
    model::Limit,
    runtime::{Halt, slab::Blob},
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
    let mut sources = Vec::with_capacity(links.len());
    for links in links.chunk_by(|a, b| a.source == b.source) {
        sources.extend(tables.load(table, links[0].source.chunk)?.map(|blob| LoadedSource { links, blob }));
    }
    Ok(sources)
}

/// Adds everything that one jump leads to from `sources`.
///
/// What needs a symmetry is gathered first and mapped afterwards, so that each leaf is mapped only once.
#[inline(always)]
pub(super) fn gather<K: Key, const N: usize>(
    kernel: &Kernel<K, N>,
    Workspace { builder, staging, picks }: &mut Workspace<K, N>,
    direction: Direction,
    sources: &[LoadedSource],
    allowance: Allowance,
) -> Result<(), Halt> {
    let symmetry_of = |source: &LoadedSource| source.links[0].source.symmetry;
    for sources in sources.chunk_by(|a, b| symmetry_of(a) == symmetry_of(b)) {
        let symmetry = symmetry_of(&sources[0]);
        staging.clear();
        let into = if symmetry == 0 { &mut *builder } else { &mut *staging };
        for (number, source) in sources.iter().enumerate() {
            if let Some(next) = sources.get(number + 1) {
                Chunk::<K, N>::of(&next.blob).prefetch_keys();
            }
            let chunk = Chunk::of(&source.blob);
            for link in source.links {
                add_jumped(into, chunk, &kernel.jumps(direction)[link.stored_jump], picks);
                if into.len() > allowance.max_chunk {
                    return Err(if allowance.max_leaves.is_some() { Halt::Budget } else { Limit::Memory.into() });
                }
            }
        }
        builder.add(
            staging.len(),
            #[inline(always)]
            |number| {
                let (key, leaf) = staging.get(number + 1);
                kernel.image(symmetry, key, leaf)
            },
        );
    }
    Ok(())
}

/// Adds what `jump` makes of each leaf of `source` whose low holes allow it.
#[inline(always)]
fn add_jumped<K: Key, const N: usize>(
    into: &mut ChunkBuilder<K, N>,
    source: Chunk<K, N>,
    jump: &LeafJump<K, N>,
    picks: &mut Vec<u32>,
) {
    let (picks, key_flip) = (jump.pick(source.keys, picks), jump.key_flip);
    (0..AHEAD).for_each(|number| source.prefetch(picks, number));
    if K::HAS_RIM && jump.on_rim {
        let shift = jump.shift();
        into.add(
            picks.len(),
            #[inline(always)]
            |number| {
                source.prefetch(picks, number + AHEAD);
                let entry = picks[number] as usize;
                let key = source.keys[entry] ^ key_flip;
                (key, shift.apply(source.words, Chunk::<K, N>::at(entry), key.rim_class()))
            },
        );
    } else {
        into.add(
            picks.len(),
            #[inline(always)]
            |number| {
                source.prefetch(picks, number + AHEAD);
                (source.keys[picks[number] as usize] ^ key_flip, source.leaf(picks[number] as usize))
            },
        );
    }
}

/// Adds everything that jumps along the rim lead to. They stay within a leaf.
#[inline(always)]
pub(super) fn close_along_rim<K: Key, const N: usize>(
    kernel: &Kernel<K, N>,
    builder: &mut ChunkBuilder<K, N>,
    direction: Direction,
) {
    loop {
        let mut added = Leaf::EMPTY;
        for shift in kernel.along_rim.iter().map(|&jump| kernel.jumps(direction)[jump].shift()) {
            builder.update(
                #[inline(always)]
                |key, words, at| {
                    let (old, new) = (Leaf::read(words, at), shift.apply(words, at, key.rim_class()));
                    added = added | new & !old;
                    old | new
                },
            );
        }
        if !kernel.rim_chains || added.is_empty() {
            return;
        }
    }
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
#[inline(always)]
pub(super) fn confine<K: Key, const N: usize>(
    kernel: &Kernel<K, N>,
    Workspace { builder, staging, picks }: &mut Workspace<K, N>,
    bound: &BoundingChunk,
    take_all: bool,
) {
    let (chunk, symmetry) = (Chunk::<K, N>::of(&bound.blob), bound.symmetry);
    let (key_flip, index_bits) = (K::narrow(bound.complement.unwrap_or(0)), kernel.layout.rim.index_bits());
    picks.clear();
    for (entry, &key) in chunk.keys.iter().enumerate() {
        if take_all || builder.slot(kernel.key_image(symmetry, key) ^ key_flip) != 0 {
            picks.push(entry as u32);
        }
    }
    staging.clear();
    staging.add(
        picks.len(),
        #[inline(always)]
        |number| {
            let entry = picks[number] as usize;
            let (key, leaf) = kernel.image(symmetry, chunk.keys[entry], chunk.leaf(entry));
            let (key, leaf) =
                (key ^ key_flip, if bound.complement.is_some() { leaf.complemented(index_bits) } else { leaf });
            (key, if take_all { leaf } else { leaf & builder.get(builder.slot(key)).1 })
        },
    );
    std::mem::swap(builder, staging);
}
