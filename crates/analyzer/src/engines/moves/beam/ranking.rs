//! The network in small integers, which scores a position from its parent in a few vector operations.

use pegsol_core::Position;

use super::network::{CONSTANT, Counts, Network, UNITS, UnitRow};

/// A unit's 1.0. Sixteen bits then hold sums up to 64.
const UNIT_SCALE: f32 = 512.0;
/// An output weight's 1.0.
const OUTPUT_SCALE: f32 = 2048.0;
/// The score of one move.
pub const MOVE: f32 = UNIT_SCALE * OUTPUT_SCALE;

/// A value for each unit. Sums wrap, which at worst ranks a position badly.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Units([i16; UNITS]);

impl Units {
    fn new(row: &UnitRow, scale: f32) -> Self {
        Self(row.map(|weight| (weight * scale) as i16))
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        for unit in 0..UNITS {
            self.0[unit] = self.0[unit].wrapping_add(other.0[unit]);
        }
    }
}

struct OutputLayer {
    units: Units,
    per_count: [i32; 2],
    constant: i32,
}

pub struct Ranking {
    /// What a hole adds to the units when it loses its peg, and when it gains one.
    changes: Vec<[Units; 2]>,
    bias: Units,
    /// For each number of pegs.
    outputs: Vec<OutputLayer>,
}

impl Ranking {
    pub fn new(network: &Network, most_pegs: u32) -> Self {
        let output = |pegs| {
            let (units, [per_region, per_isolated, constant]) = network.output(pegs);
            let units = Units::new(&units, OUTPUT_SCALE);
            OutputLayer {
                units,
                per_count: [per_region, per_isolated].map(|weight| (weight * MOVE) as i32),
                constant: (constant * CONSTANT * MOVE) as i32,
            }
        };
        let change = |row| [-UNIT_SCALE, UNIT_SCALE].map(|scale| Units::new(row, scale));
        Self {
            changes: network.hole_rows().iter().map(change).collect(),
            bias: Units::new(network.bias(), UNIT_SCALE),
            outputs: (0..=most_pegs).map(output).collect(),
        }
    }

    /// The units of a position whose children are to be scored.
    #[inline(always)]
    pub fn units(&self, pegs: u128) -> Units {
        self.changed(&self.bias, 0, pegs)
    }

    /// How many moves `child` seems to need, in units of [`MOVE`].
    #[inline(always)]
    pub fn score(&self, (parent, units): (u128, &Units), child: u128, counts: Counts) -> i32 {
        let (units, output) = (self.changed(units, parent, child), &self.outputs[child.count_ones() as usize]);
        let mut sum = 0i32;
        for unit in 0..UNITS {
            sum = sum.wrapping_add(i32::from(units.0[unit].max(0)).wrapping_mul(output.units.0[unit].into()));
        }
        let [regions, isolated] = [0, 1].map(|i| output.per_count[i].wrapping_mul(counts[i].into()));
        sum.wrapping_add(output.constant).wrapping_add(regions).wrapping_add(isolated)
    }

    #[inline(always)]
    fn changed(&self, units: &Units, before: u128, after: u128) -> Units {
        let mut units = *units;
        for (gains, holes) in [before & !after, after & !before].into_iter().enumerate() {
            for hole in Position::from_bits(holes).holes() {
                units.add(&self.changes[hole.index()][gains]);
            }
        }
        units
    }
}
