//! One jump, made in all the positions of a leaf at once. `docs/census.md` works through an example.

use pegsol_core::Jump;

use super::leaf::Leaf;
use crate::engines::census::layout::{Direction, Key, Layout};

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
    /// The jump fixes the value of each index bit that it flips, so the flip adds a constant to the
    /// index: so many words, and a shift within the word.
    word_offset: isize,
    left: u32,
    right: u32,
}

impl<K: Key, const N: usize> LeafJump<K, N> {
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
        let (new_bit, old_bit) = ((new.index % 64) as u32, (old.index % 64) as u32);
        Self {
            jump,
            on_rim: !rim_holes.is_empty(),
            low_flip: K::narrow(flip.key & layout.low_mask),
            low_after: K::narrow(new.key & layout.low_mask),
            key_flip: K::narrow(flip.key),
            index_flip: flip.index,
            after: (0..layout.rim.class_count()).map(matching).collect(),
            word_offset: (old.index / 64) as isize - (new.index / 64) as isize,
            left: new_bit.saturating_sub(old_bit),
            right: old_bit.saturating_sub(new_bit),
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
        Shift { word_offset: self.word_offset, left: self.left % 64, right: self.right % 64, after: &self.after }
    }

    /// Writes the entries whose low holes allow this jump to `picks`, and returns them.
    #[inline(always)]
    pub fn pick<'a>(&self, keys: &[K], picks: &'a mut Vec<u32>) -> &'a [u32] {
        if picks.len() < keys.len() {
            picks.resize(keys.len(), 0);
        }
        let (flip, before) = (self.low_flip, self.low_flip ^ self.low_after);
        let (room, mut count) = (picks.as_mut_slice(), 0);
        let mut emit = |first: u32, mut matches: u64| {
            while matches != 0 {
                room[count] = first + matches.trailing_zeros();
                (count, matches) = (count + 1, matches & (matches - 1));
            }
        };
        let (blocks, rest) = keys.as_chunks::<64>();
        for (block, first) in blocks.iter().zip((0..).step_by(64)) {
            // In two halves, so that the compiler can keep to 32-bit lanes.
            let (mut low, mut high) = (0u32, 0u32);
            for i in 0..32 {
                low |= u32::from(block[i] & flip == before) << i;
                high |= u32::from(block[i + 32] & flip == before) << i;
            }
            emit(first, u64::from(high) << 32 | u64::from(low));
        }
        let mut matches = 0u64;
        for (i, &key) in rest.iter().enumerate() {
            matches |= u64::from(key & flip == before) << i;
        }
        emit(blocks.len() as u32 * 64, matches);
        &picks[..count]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Shift<'a, const N: usize> {
    word_offset: isize,
    left: u32,
    right: u32,
    after: &'a [Leaf<N>],
}

impl<const N: usize> Shift<'_, N> {
    /// What the leaf at `words[at..]` becomes; `rim_class` is that of the result.
    ///
    /// It reads up to `N - 1` words on either side of the leaf, and masks them away.
    #[inline(always)]
    pub fn apply(self, words: &[u64], at: usize, rim_class: usize) -> Leaf<N> {
        let moved = Leaf::read(words, at.wrapping_add_signed(self.word_offset));
        moved.map(|word| word << self.left >> self.right) & self.after[rim_class]
    }
}
