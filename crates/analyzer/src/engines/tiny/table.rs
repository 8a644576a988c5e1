//! A depth-first search of a tiny board, with a table that all its starts share.

use pegsol_core::{Board, Jump, Position};

/// A set of holes, or the pegs in them: bit i is hole i.
type HoleBits = u32;

/// The bits of an outlook that are for holes.
const HOLE_BITS: usize = 24;

/// What play from a position can come to. The table has 0 for one that has not been played out.
///
/// ```text
/// bit  31 ... 24     23 ... 0
///      fewest pegs   the holes in which a last peg can stand
/// ```
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outlook(u32);

impl Outlook {
    pub fn fewest_pegs(self) -> u32 {
        self.0 >> HOLE_BITS
    }

    pub fn finishes(self) -> Position {
        Position::from_bits(self.holes().into())
    }

    fn holes(self) -> HoleBits {
        self.0 & ((1 << HOLE_BITS) - 1)
    }
}

/// The outlook of each one-hole start, which lists all its finishes or else at least `enough`.
/// `None` if that takes more than `most_jumps`.
pub(super) fn outlooks(board: &Board, enough: u32, most_jumps: u32) -> Option<Vec<Outlook>> {
    let table = vec![0; 1 << board.hole_count()];
    let mut play = Play { overs: [0; _], landings: [[0; _]; _], table, enough, jumps_left: most_jumps };
    for Jump { from, over, to } in board.jumps() {
        play.overs[from.index()] |= 1 << over.index();
        play.landings[from.index()][over.index()] |= 1 << to.index();
    }
    let mut outlooks = Vec::with_capacity(board.hole_count());
    for hole in board.holes() {
        outlooks.push(play.outlook(board.complement(hole.into()).bits() as HoleBits)?);
    }
    Some(outlooks)
}

struct Play {
    /// For each hole, those that its peg can jump over.
    overs: [HoleBits; HOLE_BITS],
    /// For each hole and each that its peg jumps over, those in which it can land.
    landings: [[HoleBits; HOLE_BITS]; HOLE_BITS],
    table: Vec<u32>,
    /// A position that has this many finishes needs no more play.
    enough: u32,
    jumps_left: u32,
}

impl Play {
    fn outlook(&mut self, pegs: HoleBits) -> Option<Outlook> {
        let (mut fewest, mut finishes) = (pegs.count_ones(), if pegs.is_power_of_two() { pegs } else { 0 });
        'jumps: for from in each(pegs) {
            for over in each(self.overs[from] & pegs) {
                for to in each(self.landings[from][over] & !pegs) {
                    self.jumps_left = self.jumps_left.checked_sub(1)?;
                    let next = pegs ^ (1 << from) ^ (1 << over) ^ (1 << to);
                    let after = match self.table[next as usize] {
                        0 => self.outlook(next)?,
                        known => Outlook(known),
                    };
                    (fewest, finishes) = (fewest.min(after.fewest_pegs()), finishes | after.holes());
                    if finishes.count_ones() >= self.enough {
                        break 'jumps;
                    }
                }
            }
        }
        self.table[pegs as usize] = fewest << HOLE_BITS | finishes;
        Some(Outlook(self.table[pegs as usize]))
    }
}

fn each(mut holes: HoleBits) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let hole = (holes != 0).then(|| holes.trailing_zeros() as usize)?;
        holes &= holes - 1;
        Some(hole)
    })
}
