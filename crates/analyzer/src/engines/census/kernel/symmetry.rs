//! One symmetry of the board, acting on keys and leaves.

use std::sync::OnceLock;

use pegsol_core::Symmetry;

use super::benes::BenesNetwork;
use crate::{
    engines::census::layout::{Layout, LeafKey},
    rules::Linear,
};

pub(super) struct CompiledSymmetry<K, const N: usize> {
    pub on_keys: Linear<K>,
    /// By the rim class of the original. A small census needs few of them, so each is made when first used.
    pub on_leaves: Vec<OnceLock<Box<LeafPermutation<N>>>>,
}

impl<K: LeafKey, const N: usize> CompiledSymmetry<K, N> {
    pub fn new(layout: &Layout, symmetry: &Symmetry) -> Self {
        let image = |holes| K::truncate(layout.address(symmetry.position(holes)).key);
        Self {
            on_keys: Linear::new(layout.key_holes().into_iter().map(image)),
            on_leaves: (0..layout.rim.class_count()).map(|_| OnceLock::new()).collect(),
        }
    }
}

/// How one symmetry moves the bits of the leaves of one rim class.
pub(crate) struct LeafPermutation<const N: usize> {
    pub(super) network: BenesNetwork<N>,
    /// The index that each index of the image came from.
    pub origin: Vec<u16>,
}

impl<const N: usize> LeafPermutation<N> {
    #[cold]
    pub(super) fn new(layout: &Layout, symmetry: &Symmetry, rim_class: usize) -> Box<Self> {
        let patterns = layout.rim.patterns(rim_class);
        let moved = |index: usize| layout.address(symmetry.position(patterns[index])).index as u16;
        // The map is affine, so index 0 and the single bits determine it.
        let mut image = vec![moved(0)];
        for bit in 0..layout.rim.index_bits() {
            let step = moved(1 << bit) ^ image[0];
            (0..1 << bit).for_each(|index| image.push(image[index] ^ step));
        }
        let mut origin = vec![0; 64 * N];
        image.iter().zip(0..).for_each(|(&to, from)| origin[usize::from(to)] = from);
        Box::new(Self { network: BenesNetwork::new(&image), origin })
    }
}
