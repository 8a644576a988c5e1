//! Positions as the bytes of a file.

use pegsol_core::{Board, Position};

/// NumPy pads a header to a multiple of 64 bytes. This holds any shape.
const NPY_HEADER: usize = 128;

/// A way to write a board's positions, with the holes in the board's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PositionEncoding {
    is_npy: bool,
    /// The bytes of one position.
    width: usize,
}

impl PositionEncoding {
    /// A NumPy array of `uint64`. Past 64 holes it has two columns, the low word first.
    pub fn npy(board: &Board) -> Self {
        Self { is_npy: true, width: 8 * board.hole_count().div_ceil(64) }
    }

    /// A line of `0`s and `1`s for each position.
    pub fn text(board: &Board) -> Self {
        Self { is_npy: false, width: board.hole_count() + 1 }
    }

    /// The size of a file of `count` positions.
    pub fn file_bytes(self, count: u64) -> u64 {
        count.saturating_mul(self.width as u64).saturating_add(self.header(count).len() as u64)
    }

    /// What comes before `count` positions.
    pub fn header(self, count: u64) -> Vec<u8> {
        if !self.is_npy {
            return Vec::new();
        }
        // The crates that write this one line would add a parser to every build.
        let shape = if self.width == 8 { format!("({count},)") } else { format!("({count}, 2)") };
        let fields = format!("{{'descr': '<u8', 'fortran_order': False, 'shape': {shape}, }}");
        let magic_and_version = b"\x93NUMPY\x01\x00";
        let length = NPY_HEADER - magic_and_version.len() - size_of::<u16>();
        let padded = format!("{fields:<width$}\n", width = length - 1);
        [magic_and_version, &(length as u16).to_le_bytes()[..], padded.as_bytes()].concat()
    }

    /// Adds `positions` to the end of `bytes`.
    pub fn append(self, positions: &[Position], bytes: &mut Vec<u8>) {
        let old = bytes.len();
        bytes.resize(old + positions.len() * self.width, b'\n');
        let slots = bytes[old..].chunks_exact_mut(self.width).zip(positions.iter().map(|pegs| pegs.bits()));
        match (self.is_npy, self.width) {
            (true, 8) => slots.for_each(|(slot, bits)| slot.copy_from_slice(&(bits as u64).to_le_bytes())),
            (true, _) => slots.for_each(|(slot, bits)| slot.copy_from_slice(&bits.to_le_bytes())),
            (false, width) => {
                for (line, bits) in slots {
                    (0..width - 1).for_each(|hole| line[hole] = b'0' + (bits >> hole & 1) as u8);
                }
            }
        }
    }
}
