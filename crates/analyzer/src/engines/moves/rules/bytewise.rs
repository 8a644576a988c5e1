//! Functions of a position that take one table look-up for each eight holes.

use pegsol_core::Hole;

use crate::engines::lines::Word;

/// A value for each hole, combined over the whole board by one operation such as AND or a sum.
///
/// The tables come in fours, one for each byte of 32 holes, so that the loop over them is short.
pub struct Bytewise<T>(Vec<[[T; 256]; 4]>);

impl<T: Copy> Bytewise<T> {
    /// `add(value, hole, has_peg)` takes one more hole into a value, beginning with `neutral`.
    pub fn new(holes: usize, neutral: T, add: impl Fn(T, Hole, bool) -> T) -> Self {
        let table = |first: usize| {
            let mut table = [neutral; 256];
            for (bit, hole) in (first..holes.min(first + 8)).map(Hole::new).enumerate() {
                for lower in 0..1 << bit {
                    table[lower | 1 << bit] = add(table[lower], hole, true);
                    table[lower] = add(table[lower], hole, false);
                }
            }
            table
        };
        Self((0..holes).step_by(32).map(|first| [0, 8, 16, 24].map(|byte| table(first + byte))).collect())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    /// Combines the values of the position's bytes, beginning with `first`.
    #[inline(always)]
    pub fn fold<W: Word>(&self, mut pegs: W, first: T, combine: impl Fn(T, &T) -> T) -> T {
        let mut value = first;
        for tables in self.0.iter().take(size_of::<W>() / 4) {
            for (table, byte) in tables.iter().zip((pegs.into() as u32).to_le_bytes()) {
                value = combine(value, &table[usize::from(byte)]);
            }
            pegs = pegs >> 32;
        }
        value
    }
}
