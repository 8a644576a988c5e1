//! Finding the leaf of a key in the chunk that is being built.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::engines::census::layout::{DENSE_LOW, Layout, LeafKey, RESIDUES};

/// Gives each key of one chunk a number, its **slot**.
///
/// The dense keys of a chunk have low holes of one weight and one residue. Such patterns are **peers**, and a key's slot
/// is its rank among its peers, so slots are in the order of the keys. Sparse keys get their slots as they come.
#[derive(Clone)]
pub(crate) struct Slots {
    dense: Arc<Ranks>,
    sparse: FxHashMap<u128, u32>,
}

struct Ranks {
    /// By pattern of low holes. There are at most 2^16 peers, so a rank fits.
    ranks: Box<[u16; 1 << DENSE_LOW]>,
    /// By pattern: the number of its set of peers.
    sets: Vec<u32>,
    /// By that number.
    peers: Vec<usize>,
}

impl Slots {
    pub fn new(layout: &Layout) -> Self {
        let mut sets = vec![0];
        for (weight, residue) in layout.low_weights_and_residues() {
            let half = sets.len();
            sets.extend_from_within(..);
            sets[half..].iter_mut().for_each(|set| *set = (*set ^ u32::from(residue)) + (weight * RESIDUES) as u32);
        }
        let mut peers = vec![0; (sets[sets.len() - 1] as usize + 1).next_multiple_of(RESIDUES)];
        let mut ranks: Box<[u16; 1 << DENSE_LOW]> = bytemuck::zeroed_box();
        for (rank, &set) in ranks.iter_mut().zip(&sets) {
            *rank = peers[set as usize] as u16;
            peers[set as usize] += 1;
        }
        Self { dense: Arc::new(Ranks { ranks, sets, peers }), sparse: FxHashMap::default() }
    }

    /// The most slots that a dense chunk has.
    pub fn most(&self) -> usize {
        self.dense.peers.iter().copied().max().unwrap_or(0)
    }

    /// How many slots the chunk with this key needs.
    #[inline(always)]
    pub fn len<K: LeafKey>(&self, key: K) -> usize {
        let Ranks { sets, peers, .. } = &*self.dense;
        if K::IS_DENSE { peers[sets[key.low_holes() as usize % sets.len()] as usize] } else { self.sparse.len() }
    }

    /// A function that finds each key's slot. A sparse key that has none gets the first that is unused.
    #[inline(always)]
    pub fn finder<K: LeafKey>(&self) -> impl Fn(K) -> usize {
        let (ranks, sparse) = (&*self.dense.ranks, &self.sparse);
        #[inline(always)]
        move |key: K| match K::IS_DENSE {
            true => ranks[key.low_holes() as usize].into(),
            false => sparse.get(&key.bits()).map_or(sparse.len(), |&slot| slot as usize),
        }
    }

    /// A function that gives each key its slot, for good.
    #[inline(always)]
    pub fn claimer<K: LeafKey>(&mut self) -> impl FnMut(K) -> usize {
        let (ranks, sparse) = (&*self.dense.ranks, &mut self.sparse);
        #[inline(always)]
        move |key: K| {
            if K::IS_DENSE {
                return ranks[key.low_holes() as usize].into();
            }
            let unused = sparse.len() as u32;
            *sparse.entry(key.bits()).or_insert(unused) as usize
        }
    }

    pub fn clear(&mut self) {
        // Clearing takes time in proportion to the capacity, which one large chunk must not set for all the others.
        let used = self.sparse.len();
        self.sparse.clear();
        self.sparse.shrink_to(4 * used + 256);
    }
}
