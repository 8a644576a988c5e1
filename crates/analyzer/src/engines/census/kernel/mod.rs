//! A board's jumps and symmetries, compiled to act on whole leaves.
//!
//! Whatever is generic over a key type `K` and a leaf's `N` words is compiled for three forms and three instruction
//! sets. So only the loops over a chunk's leaves are generic. The rest uses [`AnyKernel`] and [`AnyChunk`].

mod any_chunk;
mod batch;
mod benes;
mod builder;
mod chunk;
mod jump;
mod leaf;
mod picks;
mod slots;
mod spares;
mod symmetry;

use pegsol_core::Position;

pub(crate) use self::{
    any_chunk::AnyChunk,
    batch::{Batch, LeafMap},
    builder::{ChunkBuilder, Workspace},
    chunk::{AHEAD, Chunk},
    jump::LeafJump,
    leaf::Leaf,
    picks::Picks,
    spares::Spares,
};
use self::{
    slots::Slots,
    symmetry::{CompiledSymmetry, LeafPermutation},
};
use crate::{
    engines::census::layout::{ChunkForm, Layout, LeafKey},
    rules::Direction,
    runtime::simd::Simd,
};

/// The [`Kernel`] for a layout's form.
pub(crate) enum AnyKernel<'a> {
    Wide(Kernel<'a, u32, 8>),
    Narrow(Kernel<'a, u32, 1>),
    Sparse(Kernel<'a, u128, 1>),
}

impl<'a> AnyKernel<'a> {
    pub fn new(layout: &'a Layout, simd: Simd) -> Self {
        match layout.form() {
            ChunkForm::Wide => Self::Wide(Kernel::new(layout, simd)),
            ChunkForm::Narrow => Self::Narrow(Kernel::new(layout, simd)),
            ChunkForm::Sparse => Self::Sparse(Kernel::new(layout, simd)),
        }
    }
}

/// Evaluates an expression with the [`Kernel`] inside an [`AnyKernel`].
macro_rules! with_kernel {
    ($any:expr, |$kernel:ident| $body:expr) => {
        match $any {
            $crate::engines::census::kernel::AnyKernel::Wide($kernel) => $body,
            $crate::engines::census::kernel::AnyKernel::Narrow($kernel) => $body,
            $crate::engines::census::kernel::AnyKernel::Sparse($kernel) => $body,
        }
    };
}
pub(crate) use with_kernel;

pub(crate) struct Kernel<'a, K: LeafKey, const N: usize> {
    pub layout: &'a Layout,
    pub simd: Simd,
    slots: Slots,
    workspaces: Spares<Workspace<K, N>>,
    /// The numbers of the jumps that stay in their chunk.
    pub along_rim: Vec<usize>,
    /// Whether one of those can make way for another. If not, one round of them is enough.
    pub rim_chains: bool,
    /// By direction, then by the jump's number.
    jumps: [Vec<LeafJump<K, N>>; 2],
    /// One for each of the layout's symmetries; 0 is the identity.
    symmetries: Vec<CompiledSymmetry<K, N>>,
    /// By rim class, then by number of pegs on the rim.
    by_pegs: Vec<Vec<Leaf<N>>>,
}

impl<'a, K: LeafKey, const N: usize> Kernel<'a, K, N> {
    fn new(layout: &'a Layout, simd: Simd) -> Self {
        let (rim, jumps) = (&layout.rim, layout.board.jumps());
        let mut pegged = vec![vec![Leaf::EMPTY; rim.class_count()]; layout.board.hole_count()];
        let mut by_pegs = vec![vec![Leaf::EMPTY; rim.holes.len() as usize + 1]; rim.class_count()];
        for class in 0..rim.class_count() {
            for (index, pattern) in rim.patterns(class).iter().enumerate() {
                let mark = |leaf: &mut Leaf<N>| leaf.0[index / 64] |= 1 << (index % 64);
                pattern.holes().for_each(|hole| mark(&mut pegged[hole.index()][class]));
                mark(&mut by_pegs[class][pattern.len() as usize]);
            }
        }
        let compile = |direction| jumps.iter().map(|&jump| LeafJump::new(layout, &pegged, jump, direction)).collect();
        let chunk_jumps = layout.graph.jumps(Direction::Forward);
        let along_rim: Vec<usize> = (0..jumps.len()).filter(|&jump| chunk_jumps[jump].drop == 0).collect();
        let overlap = |a: Position, b: Position| a != b && !(a & b).is_empty();
        Self {
            rim_chains: along_rim.iter().any(|&a| along_rim.iter().any(|&b| overlap(jumps[a].mask(), jumps[b].mask()))),
            jumps: Direction::BOTH.map(compile),
            symmetries: layout.symmetries.iter().map(|symmetry| CompiledSymmetry::new(layout, symmetry)).collect(),
            slots: Slots::new(layout),
            workspaces: Spares::default(),
            layout,
            simd,
            along_rim,
            by_pegs,
        }
    }

    /// Calls `work` in the best instruction set for this form. Only wide leaves fill the widest vectors.
    #[inline(always)]
    pub fn run<R>(&self, work: impl FnOnce(Simd) -> R) -> R {
        if const { N > 1 } { self.simd.run(work) } else { self.simd.run_scalar(work) }
    }

    /// Lends `work` a workspace with both builders empty.
    pub fn with_workspace<R>(&self, work: impl FnOnce(&mut Workspace<K, N>) -> R) -> R {
        self.workspaces.lend(
            || Workspace::new(&self.slots),
            |workspace| {
                let result = work(workspace);
                for builder in [&mut workspace.builder, &mut workspace.staging] {
                    self.simd.run_scalar(
                        #[inline(always)]
                        |simd| builder.clear(simd),
                    );
                }
                result
            },
        )
    }

    /// One for each of the board's jumps, in order.
    #[inline(always)]
    pub fn jumps(&self, direction: Direction) -> &[LeafJump<K, N>] {
        &self.jumps[direction as usize]
    }

    /// The jumps that the high holes allow, with their numbers.
    ///
    /// A jump is legal in just the positions that unmaking it can lead to. So they come unmade, and `leads_to` and
    /// `after` say where each is legal.
    pub fn legal_in(&self, high: u32) -> impl Iterator<Item = (usize, &LeafJump<K, N>)> {
        let on_chunks = self.layout.graph.jumps(Direction::Backward);
        self.jumps(Direction::Backward).iter().enumerate().filter(move |&(number, _)| on_chunks[number].leads_to(high))
    }

    /// The rim patterns of a class, by their number of pegs.
    #[inline(always)]
    pub fn by_pegs(&self, rim_class: usize) -> &[Leaf<N>] {
        &self.by_pegs[rim_class]
    }

    /// The bits of a leaf that stand for positions of `pegs` pegs.
    #[inline(always)]
    pub fn with_pegs(&self, high: u32, key: K, pegs: u32) -> Leaf<N> {
        let on_rim = pegs.checked_sub(self.layout.interior_pegs(high, key));
        on_rim.and_then(|pegs| self.by_pegs(key.rim_class()).get(pegs as usize).copied()).unwrap_or(Leaf::EMPTY)
    }

    #[inline(always)]
    pub fn permutation(&self, symmetry: usize, rim_class: usize) -> &LeafPermutation<N> {
        let new = || LeafPermutation::new(self.layout, &self.layout.symmetries[symmetry], rim_class);
        self.symmetries[symmetry].on_leaves[rim_class].get_or_init(new)
    }

    #[inline(always)]
    pub fn key_image(&self, symmetry: usize, key: K) -> K {
        if symmetry == 0 { key } else { self.symmetries[symmetry].on_keys.of(key) }
    }

    /// The image of a leaf, with its key, under a symmetry.
    #[inline(always)]
    pub fn image(&self, symmetry: usize, key: K, leaf: Leaf<N>) -> (K, Leaf<N>) {
        let image = self.key_image(symmetry, key);
        // The sparse form has no rim, and its copy of this function need not hold a network.
        if symmetry == 0 || !K::IS_DENSE {
            return (image, leaf);
        }
        (image, self.permutation(symmetry, key.rim_class()).network.apply(leaf))
    }
}
