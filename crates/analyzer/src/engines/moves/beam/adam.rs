//! Kingma and Ba's optimizer: each weight moves by its recent gradient, over that gradient's usual size.
//!
//! It is written out because the crates that have it bring a tensor library, which would lengthen the build, and do not
//! promise the same weights on every processor.

use super::network::{UNITS, UnitRow};

/// How much of the running mean, and of the running mean square, each step replaces.
const MEAN_RATE: f32 = 0.1;
const SQUARE_RATE: f32 = 0.005;
/// Added to each gradient, it keeps the averages of unused weights out of the subnormal numbers, which are slow.
const FLOOR: f32 = 1e-12;
/// Added to each divisor, so that those weights stay where they are.
const DAMPING: f32 = 1e-4;

pub struct Adam {
    /// The gradient that the next step follows.
    pub gradient: Vec<UnitRow>,
    mean: Vec<UnitRow>,
    square: Vec<UnitRow>,
    /// The share of `square` that has been filled since it was 0.
    filled: f32,
}

impl Adam {
    pub fn new(rows: usize) -> Self {
        let zeros = vec![[0.0; UNITS]; rows];
        Self { gradient: zeros.clone(), mean: zeros.clone(), square: zeros, filled: 0.0 }
    }

    /// Moves each weight by about `rate`, and clears the gradient.
    #[inline(always)]
    pub fn step(&mut self, weights: &mut [UnitRow], rate: f32) {
        self.filled += SQUARE_RATE * (1.0 - self.filled);
        let rate = rate * self.filled.sqrt();
        let averages = self.mean.iter_mut().zip(&mut self.square);
        for ((weights, gradient), (mean, square)) in weights.iter_mut().zip(&mut self.gradient).zip(averages) {
            for unit in 0..UNITS {
                let gradient = std::mem::take(&mut gradient[unit]) + FLOOR;
                mean[unit] += MEAN_RATE * (gradient - mean[unit]);
                square[unit] += SQUARE_RATE * (gradient * gradient - square[unit]);
                weights[unit] -= rate * mean[unit] / (square[unit].sqrt() + DAMPING);
            }
        }
    }
}
