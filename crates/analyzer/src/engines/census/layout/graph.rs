//! Which chunks a jump joins. This depends only on the layers and the high holes.

use pegsol_core::{Board, Jump, Symmetry};

use super::{
    address::{Address, ChunkId},
    group::Group,
};
use crate::rules::Direction;

/// What one jump, made or unmade, does to a chunk's name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ChunkJump {
    /// How many layers it moves; 0 for a jump along the rim, which stays in its chunk.
    pub drop: usize,
    /// The high holes that it flips, and their contents afterwards.
    flip: u32,
    after: u32,
}

impl ChunkJump {
    /// Whether the jump can end in a chunk of this name.
    #[inline]
    pub fn leads_to(self, high: u32) -> bool {
        high & self.flip == self.after
    }
}

/// A stored chunk, and the symmetry that maps it to the chunk that is wanted.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct LinkSource {
    pub symmetry: usize,
    pub chunk: ChunkId,
}

/// One jump into a chunk. Making `jump` from the source's image is the same as making `stored_jump` from the stored
/// source, and then applying the symmetry. Both are numbers in the board's list of jumps.
pub(crate) struct Link {
    pub source: LinkSource,
    pub jump: usize,
    pub stored_jump: usize,
}

#[derive(Clone)]
pub(crate) struct ChunkGraph {
    /// The layers are `0..layers`, and the start is in the last.
    pub layers: usize,
    high_bits: usize,
    /// By direction, then by the jump's number.
    jumps: [Vec<ChunkJump>; 2],
    /// By direction: the numbers of the jumps that leave their chunk. Those that do the same to it are side by side.
    leaving: [Vec<usize>; 2],
    /// By symmetry: the number of each jump's image.
    jump_images: Vec<Vec<u16>>,
    /// By symmetry: the one that undoes it.
    inverses: Vec<usize>,
}

impl ChunkGraph {
    pub(super) fn new(board: &Board, symmetries: &[Symmetry], of_hole: &[Address], layers: usize) -> Self {
        let chunk_jump = |direction: Direction, jump: Jump| {
            let pegs_after = direction.pegs_after(jump);
            let (before, after) = (Address::of(jump.mask() ^ pegs_after, of_hole), Address::of(pegs_after, of_hole));
            ChunkJump { drop: before.layer.abs_diff(after.layer), flip: before.high ^ after.high, after: after.high }
        };
        let jumps = board.jumps();
        let number = |jump: Jump| {
            let first = jumps.partition_point(|other| other.from < jump.from);
            (first + jumps[first..].iter().position(|&other| other == jump).expect("symmetries keep jumps")) as u16
        };
        let inverse = |symmetry: &Symmetry| {
            let inverse = symmetry.inverse();
            symmetries.iter().position(|other| *other == inverse).expect("symmetries are a group")
        };
        let on_chunks =
            Direction::BOTH.map(|direction| jumps.iter().map(|&jump| chunk_jump(direction, jump)).collect::<Vec<_>>());
        let leaving = |jumps: &Vec<ChunkJump>| {
            let mut numbers: Vec<_> = (0..jumps.len()).filter(|&number| jumps[number].drop > 0).collect();
            numbers.sort_by_key(|&number| jumps[number]);
            numbers
        };
        Self {
            layers,
            high_bits: of_hole.iter().filter(|address| address.high != 0).count(),
            leaving: on_chunks.each_ref().map(leaving),
            jumps: on_chunks,
            jump_images: symmetries.iter().map(|s| jumps.iter().map(|&jump| number(s.jump(jump))).collect()).collect(),
            inverses: symmetries.iter().map(inverse).collect(),
        }
    }

    /// One for each of the board's jumps, in order.
    #[inline]
    pub fn jumps(&self, direction: Direction) -> &[ChunkJump] {
        &self.jumps[direction as usize]
    }

    /// Each thing that a jump does to a chunk that it leaves, with the numbers of the jumps that do so.
    fn leaving(&self, direction: Direction) -> impl Iterator<Item = (ChunkJump, &[usize])> {
        let jumps = self.jumps(direction);
        self.leaving[direction as usize].chunk_by(|&a, &b| jumps[a] == jumps[b]).map(|same| (jumps[same[0]], same))
    }

    /// The most layers that one jump moves. A pass reads no further back.
    pub fn window(&self) -> usize {
        self.jumps(Direction::Forward).iter().map(|jump| jump.drop).max().unwrap_or(0)
    }

    /// The layer that a pass builds at this step.
    pub fn layer_at(&self, direction: Direction, step: usize) -> usize {
        if direction == Direction::Forward { self.layers - 1 - step } else { step }
    }

    /// The layer that a pass built `drop` steps before `layer`.
    pub fn before(&self, direction: Direction, layer: usize, drop: usize) -> Option<usize> {
        match direction {
            Direction::Forward => Some(layer + drop).filter(|&source| source < self.layers),
            Direction::Backward => layer.checked_sub(drop),
        }
    }

    /// Where a table under `group` has the chunk `wanted`.
    pub fn source(&self, group: &Group, wanted: ChunkId) -> LinkSource {
        let (high, symmetry) = group.canonical(wanted.high);
        LinkSource { symmetry: self.inverses[symmetry], chunk: ChunkId { high, ..wanted } }
    }

    /// The canonical names of the chunks of `layer` that a jump may reach, with repeats. `names` gives those of an
    /// earlier layer.
    pub fn successors<I: Iterator<Item = u32>>(
        &self,
        group: &Group,
        direction: Direction,
        layer: usize,
        names: impl Fn(usize) -> I,
    ) -> Vec<u32> {
        let (mut seen, mut successors) = (vec![0u64; (1usize << self.high_bits).div_ceil(64)], Vec::new());
        for (jump, _) in self.leaving(direction) {
            let Some(source) = self.before(direction, layer, jump.drop) else { continue };
            for high in names(source).map(|high| high ^ jump.flip).filter(|&high| jump.leads_to(high)) {
                let (word, bit) = (&mut seen[high as usize / 64], 1 << (high % 64));
                if *word & bit == 0 {
                    *word |= bit;
                    successors.push(group.canonical(high).0);
                }
            }
        }
        successors
    }

    /// Every way into a chunk from another one, grouped by symmetry and then by source.
    pub fn links(&self, group: &Group, direction: Direction, into: ChunkId) -> Vec<Link> {
        let mut links = Vec::with_capacity(self.jumps(direction).len());
        for (jump, numbers) in self.leaving(direction) {
            if jump.leads_to(into.high)
                && let Some(layer) = self.before(direction, into.layer, jump.drop)
            {
                let source = self.source(group, ChunkId { layer, high: into.high ^ jump.flip });
                let stored = &self.jump_images[self.inverses[source.symmetry]];
                links.extend(numbers.iter().map(|&jump| Link { source, jump, stored_jump: stored[jump].into() }));
            }
        }
        links.sort_by_key(|link| link.source.symmetry);
        links
    }
}
