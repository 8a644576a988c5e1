//! Positions as the bytes of a file.

use std::path::Path;

use pegsol_core::Position;

/// NumPy pads a header to a multiple of 64 bytes. This holds any shape.
const NPY_HEADER: usize = 128;

#[derive(Clone, Copy)]
pub enum Encoding {
    /// A NumPy array with so many 64-bit words for each position, the low word first.
    Npy { words: usize },
    /// A line of `0`s and `1`s for each position.
    Text { holes: usize },
}

impl Encoding {
    /// The one that the name of the file asks for.
    pub fn new(path: &Path, holes: usize) -> Self {
        match path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy")) {
            true => Self::Npy { words: holes.div_ceil(64) },
            false => Self::Text { holes },
        }
    }

    /// The size of a file of `count` positions.
    pub fn file_bytes(self, count: u64) -> u64 {
        let each = match self {
            Self::Npy { words } => 8 * words,
            Self::Text { holes } => holes + 1,
        };
        count.saturating_mul(each as u64).saturating_add(self.header(count).len() as u64)
    }

    /// What comes before `count` positions. The crates that write this one line would add a parser to every build.
    pub fn header(self, count: u64) -> Vec<u8> {
        let Self::Npy { words } = self else { return Vec::new() };
        let shape = if words == 1 { format!("({count},)") } else { format!("({count}, {words})") };
        let fields = format!("{{'descr': '<u8', 'fortran_order': False, 'shape': {shape}, }}");
        let magic_and_version = b"\x93NUMPY\x01\x00";
        let length = NPY_HEADER - magic_and_version.len() - size_of::<u16>();
        let padded = format!("{fields:<width$}\n", width = length - 1);
        [magic_and_version, &(length as u16).to_le_bytes()[..], padded.as_bytes()].concat()
    }

    pub fn append(self, positions: &[Position], bytes: &mut Vec<u8>) {
        match self {
            Self::Npy { words: 1 } => {
                bytes.extend(positions.iter().flat_map(|pegs| (pegs.bits() as u64).to_le_bytes()))
            }
            Self::Npy { .. } => bytes.extend(positions.iter().flat_map(|pegs| pegs.bits().to_le_bytes())),
            Self::Text { holes } => {
                for pegs in positions {
                    bytes.extend((0..holes).map(|hole| b'0' + (pegs.bits() >> hole & 1) as u8));
                    bytes.push(b'\n');
                }
            }
        }
    }
}
