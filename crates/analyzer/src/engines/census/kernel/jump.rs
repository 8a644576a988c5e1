//! One jump, made in all the positions of a leaf at once. `docs/architecture.md` works through an example.

use pegsol_core::Jump;

use super::{leaf::Leaf, picks::Picks};
use crate::{
    engines::census::layout::{Layout, LeafKey},
    rules::Direction,
    runtime::simd::Simd,
};

/// What a jump, made or unmade, does to keys and leaves.
pub(crate) struct LeafJump<K, const N: usize> {
    pub jump: Jump,
    /// Whether it touches the rim. If not, it changes a leaf's key and none of its bits.
    pub on_rim: bool,
    /// The low holes that it flips, and their contents afterwards.
    pub low_flip: K,
    pub low_after: K,
    pub key_flip: K,
    pub index_flip: usize,
    /// By rim class: the rim patterns that look as they must afterwards.
    pub after: Vec<Leaf<N>>,
    /// The jump fixes the value of each index bit that it flips, so within a word the flip adds a constant to the
    /// index. This is that constant, modulo 64.
    pub rotation: u32,
}

impl<K: LeafKey, const N: usize> LeafJump<K, N> {
    /// `pegged[hole][rim class]` has the rim patterns with a peg in that hole.
    pub(super) fn new(layout: &Layout, pegged: &[Vec<Leaf<N>>], jump: Jump, direction: Direction) -> Self {
        let (after, rim_holes) = (direction.pegs_after(jump), jump.mask() & layout.rim.holes);
        let [flip, new, old] = [jump.mask(), after, jump.mask() ^ after].map(|pegs| layout.address(pegs));
        let used = Leaf::of(0..1 << layout.rim.index_bits());
        let matching = |class: usize| {
            rim_holes.holes().fold(used, |leaf, hole| {
                let pegged = pegged[hole.index()][class];
                leaf & if after.contains(hole) { pegged } else { !pegged }
            })
        };
        Self {
            jump,
            on_rim: !rim_holes.is_empty(),
            low_flip: K::truncate(flip.key & layout.low_mask),
            low_after: K::truncate(new.key & layout.low_mask),
            key_flip: K::truncate(flip.key),
            index_flip: flip.index,
            after: (0..layout.rim.class_count()).map(matching).collect(),
            rotation: (new.index.wrapping_sub(old.index) % 64) as u32,
        }
    }

    /// Whether the jump can end in a leaf with this key.
    #[inline(always)]
    pub fn leads_to(&self, key: K) -> bool {
        key & self.low_flip == self.low_after
    }

    /// What the jump does to a leaf, in a form small enough to stay in registers.
    #[inline(always)]
    pub fn shift(&self) -> Shift<'_, N> {
        Shift { word_flip: self.index_flip / 64, rotation: self.rotation, after: &self.after }
    }

    /// Lists the entries whose low holes allow this jump.
    #[inline(always)]
    pub fn pick(&self, simd: Simd, keys: &[K], picks: &mut Picks) {
        picks.list_keys(simd, keys, self.low_flip, self.low_flip ^ self.low_after);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Shift<'a, const N: usize> {
    word_flip: usize,
    rotation: u32,
    after: &'a [Leaf<N>],
}

impl<const N: usize> Shift<'_, N> {
    /// What a leaf with these `words` becomes; `key` is that of the result.
    #[inline(always)]
    pub fn apply<K: LeafKey>(self, simd: Simd, words: &[u64; N], key: K) -> Leaf<N> {
        if !K::IS_DENSE {
            return Leaf(*words);
        }
        let moved = match bytemuck::try_cast_ref(words) {
            Ok(line) => bytemuck::cast(simd.exchange_words(line, self.word_flip)),
            Err(_) => *words,
        };
        Leaf(moved).map(|word| word.rotate_left(self.rotation)) & self.after[key.rim_class()]
    }
}
