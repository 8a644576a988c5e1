//! Which positions a beam keeps: compact ones near the centre, with weight to spare. This never proves anything.

use pegsol_core::{Board, Position};

use super::{bound::WindowBound, window::remoteness};

/// Against a peg one step further from the centre: what it is worth to have the mean slack under every bound, and
/// not none.
const SLACK_WORTH: f32 = 10.0;

pub(super) struct BeamOrder {
    /// Each hole's remoteness and neighbours.
    holes: Vec<(f32, Position)>,
}

impl BeamOrder {
    pub fn new(board: &Board) -> Self {
        Self { holes: remoteness(board).into_iter().zip(board.holes().map(|hole| board.neighbours(hole))).collect() }
    }

    /// Puts the most promising first.
    pub fn sort(&self, level: &mut Vec<Position>, bounds: &[WindowBound]) {
        let scatter = |pegs: Position| {
            let each = pegs.holes().map(|peg| self.holes[peg.index()]);
            each.map(|(remoteness, neighbours)| remoteness - (neighbours & pegs).len() as f32).sum::<f32>()
        };
        let mut ranked: Vec<_> = level.iter().map(|&pegs| (scatter(pegs), pegs)).collect();
        for bound in bounds {
            let slacks: Vec<f32> = level.iter().map(|&pegs| bound.slack(pegs) as f32).collect();
            let mean = slacks.iter().sum::<f32>() / level.len() as f32;
            let worth = SLACK_WORTH / bounds.len() as f32 / (mean + 1.0);
            ranked.iter_mut().zip(slacks).for_each(|((cost, _), slack)| *cost -= worth * slack);
        }
        ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        *level = ranked.into_iter().map(|(_, pegs)| pegs).collect();
    }
}
