//! A board's jumps and symmetries, compiled to act on whole leaves.

use std::sync::OnceLock;

use pegsol_core::{Jump, Position, Symmetry};

use super::{
    bytewise::Linear,
    key::Key,
    layout::{Layout, Spot},
    leaf::{Leaf, Shuffle},
};
use crate::runtime::simd::Simd;

/// Whether a pass makes jumps, going down the layers, or unmakes them, going up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// One jump, made or unmade, in all the positions of a leaf at once.
pub(super) struct Op<K, const N: usize> {
    pub jump: Jump,
    /// How many layers it moves; 0 for a jump along the rim, which stays in its leaf.
    pub drop: usize,
    pub on_rim: bool,
    /// The high holes that it flips, and their contents afterwards.
    pub high_flip: u32,
    pub high_after: u32,
    /// The same for the low holes.
    pub low_flip: K,
    pub low_after: K,
    pub key_flip: K,
    pub index_flip: usize,
    /// By rim class: the rim patterns that look as they must afterwards.
    pub after: Vec<Leaf<N>>,
    /// The op fixes the value of each index bit that it flips, so the flip adds a constant to the
    /// index: so many words, and a shift within the word.
    word_offset: isize,
    left: u32,
    right: u32,
}

impl<K: Key, const N: usize> Op<K, N> {
    /// `pegged[hole][rim class]` has the rim patterns with a peg in that hole.
    fn new(layout: &Layout, pegged: &[Vec<Leaf<N>>], jump: Jump, direction: Direction) -> Self {
        let landed = Position::from(jump.to);
        let after = if direction == Direction::Forward { landed } else { jump.mask() ^ landed };
        let (flip, new, old) = (layout.spot(jump.mask()), layout.spot(after), layout.spot(jump.mask() ^ after));
        let used = Leaf::of(0..1 << layout.leaf_bits);
        let matching = |class: usize| {
            (jump.mask() & layout.rim).holes().fold(used, |leaf, hole| {
                let pegged = pegged[hole.index()][class];
                leaf & if after.contains(hole) { pegged } else { !pegged }
            })
        };
        let (new_bit, old_bit) = ((new.index % 64) as u32, (old.index % 64) as u32);
        Self {
            jump,
            drop: new.layer.abs_diff(old.layer),
            on_rim: !(jump.mask() & layout.rim).is_empty(),
            high_flip: flip.high,
            high_after: new.high,
            low_flip: K::narrow(flip.key & layout.low_mask),
            low_after: K::narrow(new.key & layout.low_mask),
            key_flip: K::narrow(flip.key),
            index_flip: flip.index,
            after: (0..layout.rim_classes).map(matching).collect(),
            word_offset: (old.index / 64) as isize - (new.index / 64) as isize,
            left: new_bit.saturating_sub(old_bit),
            right: old_bit.saturating_sub(new_bit),
        }
    }

    /// What the op does to a leaf, in a form small enough to stay in registers.
    #[inline(always)]
    pub fn shift(&self) -> Shift<'_, N> {
        Shift { word_offset: self.word_offset, left: self.left % 64, right: self.right % 64, after: &self.after }
    }

    /// Writes the entries whose low holes allow this op to `picks`, and returns them.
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
pub(super) struct Shift<'a, const N: usize> {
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

/// One symmetry, acting on chunk names, keys, ops and leaves.
pub(super) struct Mirror<K, const N: usize> {
    pub high: Linear<u32>,
    pub key: Linear<K>,
    /// The image of each op.
    pub ops: Vec<usize>,
    /// The mirror that undoes this one.
    pub inverse: usize,
    /// By the rim class of the original.
    turns: Vec<OnceLock<Box<Turn<N>>>>,
}

/// How one mirror moves the bits of the leaves of one rim class.
pub(super) struct Turn<const N: usize> {
    pub shuffle: Shuffle<N>,
    /// The index that each index of the image came from.
    pub origin: Vec<u16>,
}

pub(super) struct Kernel<'a, K, const N: usize> {
    pub layout: &'a Layout,
    pub simd: Simd,
    /// One for each of the layout's symmetries; 0 is the identity.
    pub mirrors: Vec<Mirror<K, N>>,
    /// The ops that stay in their leaf.
    pub along_rim: Vec<usize>,
    /// Whether one of those can make way for another. If not, one round of them is enough.
    pub rim_chains: bool,
    forward: Vec<Op<K, N>>,
    backward: Vec<Op<K, N>>,
    /// By rim class, then by number of pegs on the rim.
    by_pegs: Vec<Vec<Leaf<N>>>,
    /// By rim class, then by index.
    rim_pegs: Vec<u8>,
    /// The address of the full board. XOR with it exchanges pegs and empty holes.
    pub full: Spot,
}

impl<'a, K: Key, const N: usize> Kernel<'a, K, N> {
    pub fn new(layout: &'a Layout, simd: Simd) -> Self {
        let jumps = layout.board.jumps();
        let classes = || 0..layout.rim_classes;
        let mut pegged = vec![vec![Leaf::EMPTY; layout.rim_classes]; layout.board.hole_count()];
        let mut by_pegs = vec![vec![Leaf::EMPTY; layout.rim.len() as usize + 1]; layout.rim_classes];
        for class in classes() {
            for (index, pattern) in layout.patterns(class).iter().enumerate() {
                let mark = |leaf: &mut Leaf<N>| leaf.0[index / 64] |= 1 << (index % 64);
                pattern.holes().for_each(|hole| mark(&mut pegged[hole.index()][class]));
                mark(&mut by_pegs[class][pattern.len() as usize]);
            }
        }
        let ops = |direction| jumps.iter().map(|&jump| Op::new(layout, &pegged, jump, direction)).collect::<Vec<_>>();
        let forward = ops(Direction::Forward);
        let along_rim: Vec<usize> = (0..jumps.len()).filter(|&op| forward[op].drop == 0).collect();
        let overlap = |a: Position, b: Position| a != b && !(a & b).is_empty();
        let rim_chains =
            along_rim.iter().any(|&a| along_rim.iter().any(|&b| overlap(jumps[a].mask(), jumps[b].mask())));
        let mirror = |symmetry: &Symmetry| {
            let image = |&holes: &Position| layout.spot(symmetry.position(holes));
            let op_of = |jump: Jump| {
                let first = jumps.partition_point(|other| other.from < jump.from);
                first + jumps[first..].iter().position(|&other| other == jump).expect("symmetries keep jumps")
            };
            let inverse = symmetry.inverse();
            Mirror {
                high: Linear::new(layout.high_holes.iter().map(|hole| image(hole).high)),
                key: Linear::new(layout.key_holes.iter().map(|hole| K::narrow(image(hole).key))),
                ops: jumps.iter().map(|&jump| op_of(symmetry.jump(jump))).collect(),
                inverse: layout.symmetries.iter().position(|other| *other == inverse).expect("symmetries are a group"),
                turns: classes().map(|_| OnceLock::new()).collect(),
            }
        };
        let mirrors = layout.symmetries.iter().map(mirror).collect();
        let rim_pegs = classes()
            .flat_map(|class| {
                (0..64 * N).map(move |index| layout.patterns(class).get(index).map_or(0, |rim| rim.len() as u8))
            })
            .collect();
        let backward = ops(Direction::Backward);
        let full = layout.spot(layout.board.full());
        Self { layout, simd, mirrors, along_rim, rim_chains, forward, backward, by_pegs, rim_pegs, full }
    }

    /// One op for each of the board's jumps, in order.
    pub fn ops(&self, direction: Direction) -> &[Op<K, N>] {
        if direction == Direction::Forward { &self.forward } else { &self.backward }
    }

    /// The jumps that the high holes allow. Each comes unmade, so its `after` says where it is legal.
    pub fn legal_in(&self, high: u32) -> Vec<&Op<K, N>> {
        self.backward.iter().filter(|op| high & op.high_flip == op.high_after).collect()
    }

    /// The rim patterns of a class, by their number of pegs.
    #[inline(always)]
    pub fn by_pegs(&self, rim_class: usize) -> &[Leaf<N>] {
        &self.by_pegs[rim_class]
    }

    /// The number of pegs in a rim pattern.
    #[inline(always)]
    pub fn rim_pegs(&self, rim_class: usize, index: usize) -> u8 {
        self.rim_pegs[rim_class * 64 * N + index]
    }

    /// The bits of a leaf that stand for positions of `pegs` pegs.
    pub fn with_pegs(&self, high: u32, key: K, pegs: u32) -> Leaf<N> {
        let on_rim = pegs.checked_sub(self.layout.interior_pegs(high, key));
        on_rim.and_then(|pegs| self.by_pegs(key.rim_class()).get(pegs as usize).copied()).unwrap_or(Leaf::EMPTY)
    }

    #[inline(always)]
    pub fn turn(&self, mirror: usize, rim_class: usize) -> &Turn<N> {
        self.mirrors[mirror].turns[rim_class].get_or_init(|| self.new_turn(mirror, rim_class))
    }

    #[cold]
    fn new_turn(&self, mirror: usize, rim_class: usize) -> Box<Turn<N>> {
        let (symmetry, patterns) = (&self.layout.symmetries[mirror], self.layout.patterns(rim_class));
        let moved = |index: usize| self.layout.spot(symmetry.position(patterns[index])).index as u16;
        // The map is affine, so index 0 and the single bits determine it.
        let mut image = vec![moved(0)];
        for bit in 0..self.layout.leaf_bits {
            let step = moved(1 << bit) ^ image[0];
            (0..1 << bit).for_each(|index| image.push(image[index] ^ step));
        }
        let mut origin = vec![0; 64 * N];
        image.iter().zip(0..).for_each(|(&to, from)| origin[usize::from(to)] = from);
        Box::new(Turn { shuffle: Shuffle::new(&image), origin })
    }

    /// A leaf, with its key, as seen in a mirror.
    #[inline(always)]
    pub fn reflect(&self, mirror: usize, key: K, leaf: Leaf<N>) -> (K, Leaf<N>) {
        if mirror == 0 {
            return (key, leaf);
        }
        let image = self.mirrors[mirror].key.of(key);
        (image, if self.layout.leaf_bits == 0 { leaf } else { self.turn(mirror, key.rim_class()).shuffle.apply(leaf) })
    }

    /// The least image of a chunk's name under `group`, and the first mirror that gives it.
    #[inline(always)]
    pub fn canonical(&self, group: &[usize], high: u32) -> (u32, usize) {
        group[1..].iter().fold((high, 0), |least, &mirror| least.min((self.mirrors[mirror].high.of(high), mirror)))
    }

    /// How many chunks the stored chunk `high` stands for.
    pub fn copies(&self, group: &[usize], high: u32) -> u64 {
        (group.len() / group.iter().filter(|&&mirror| self.mirrors[mirror].high.of(high) == high).count()) as u64
    }

    /// The image of `position` that a table under `group` stores, and its address.
    pub fn stored(&self, group: &[usize], position: Position) -> (Position, Spot) {
        let mirror = self.canonical(group, self.layout.spot(position).high).1;
        let image = self.layout.symmetries[mirror].position(position);
        (image, self.layout.spot(image))
    }
}
