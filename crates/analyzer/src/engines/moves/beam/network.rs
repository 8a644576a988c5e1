//! A small neural network that guesses how many moves a position still needs.
//!
//! ```text
//! units = max(0, bias + the rows of the holes that have a peg)
//! moves = output · (units, cover of the full regions, isolated pegs, a constant)
//! ```
//!
//! What matters changes as the board empties, so there is an output vector for each of a few **stages** of the game,
//! and a position uses a blend of the two nearest.
//!
//! Every sum is taken in a fixed order, so training gives the same weights on every processor.

use std::array;

use pegsol_core::Position;
use serde::{Deserialize, Serialize};

use crate::engines::moves::problem::MoveProblem;

pub const UNITS: usize = 128;
const STAGES: usize = 6;
/// A [`Network`]'s rows besides those of the holes.
pub const OTHER_ROWS: usize = STAGES + 2;
/// The inputs that bypass the units: the two [`Counts`], and the constant.
const DIRECT: usize = 3;
/// The constant input. It is large so that its weights are as small as the others.
pub const CONSTANT: f32 = 8.0;
/// Stored weights are whole multiples of one over this.
const STORED_SCALE: f32 = 2048.0;

/// The moves that an untrained network charges for a peg, a full region, an isolated peg, and a peg that cannot be
/// jumped. They give a fair beam on all the classic boards.
const FIRST_PER_PEG: f32 = 0.25;
const FIRST_PER_REGION: f32 = 0.5;
const FIRST_PER_ISOLATED: f32 = 0.3;
const FIRST_PER_CORNER: f32 = 0.4;
/// The largest random first weights of a unit: for the holes that it watches, for the others, and for its output.
const NEAR_WEIGHT: f32 = 0.5;
const FAR_WEIGHT: f32 = 0.05;
const OUTPUT_WEIGHT: f32 = 0.02;

pub type UnitRow = [f32; UNITS];

/// The cover of a position's full regions, and its number of pegs without a neighbour.
pub type Counts = [u8; 2];

/// A network, rounded for storing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Weights(pub Vec<i16>);

/// A position, and how many moves it seems to need.
#[derive(Clone, Copy)]
pub struct Example {
    pub pegs: Position,
    pub counts: Counts,
    pub moves: f32,
}

/// The weights as rows: one for each hole, the units' bias, one output for each stage, and a last row that holds
/// each stage's weights for the direct inputs.
#[derive(Clone)]
pub struct Network {
    pub rows: Vec<UnitRow>,
    holes: usize,
    start_pegs: u32,
}

impl Network {
    /// The stored network or, if that is none for this problem, an untrained one.
    pub fn new(problem: &MoveProblem, stored: &Weights) -> Self {
        let holes = problem.board.hole_count();
        let mut network = Self { rows: vec![[0.0; UNITS]; holes + OTHER_ROWS], holes, start_pegs: problem.start.len() };
        let weights = network.rows.as_flattened_mut();
        if stored.0.len() == weights.len() {
            weights.iter_mut().zip(&stored.0).for_each(|(weight, &stored)| *weight = f32::from(stored) / STORED_SCALE);
        } else {
            network.initialize(problem);
        }
        network
    }

    /// The first unit counts pegs on the edge. Each other one watches the holes round one hole, since most of what
    /// matters is local.
    fn initialize(&mut self, problem: &MoveProblem) {
        let (board, holes) = (&problem.board, self.holes);
        let mut random = fastrand::Rng::with_seed(0);
        let mut signed = |size: f32| size * (2.0 * random.f32() - 1.0);
        let mut output = [FIRST_PER_CORNER; UNITS];
        for (unit, output) in output.iter_mut().enumerate().skip(1) {
            let leaving = board.jumps().iter().filter(|jump| jump.from.index() == unit * holes / UNITS);
            let near: Position = leaving.flat_map(|jump| [jump.from, jump.over]).collect();
            for hole in board.holes() {
                let weight = signed(if near.contains(hole) { NEAR_WEIGHT } else { FAR_WEIGHT });
                self.rows[hole.index()][unit] = weight;
                self.rows[holes][unit] -= weight / 2.0;
            }
            *output = signed(OUTPUT_WEIGHT);
        }
        let jumps_over = |hole| board.jumps().iter().filter(|jump| jump.over == hole).count() as f32;
        let most = board.holes().map(jumps_over).fold(1.0, f32::max);
        board.holes().for_each(|hole| self.rows[hole.index()][0] = 1.0 - jumps_over(hole) / most);
        for stage in 0..STAGES {
            let pegs = self.start_pegs as f32 * stage as f32 / (STAGES - 1) as f32;
            let direct = [FIRST_PER_REGION, FIRST_PER_ISOLATED, FIRST_PER_PEG * pegs / CONSTANT];
            self.rows[holes + 1 + stage] = output;
            self.rows[holes + 1 + STAGES][DIRECT * stage..][..DIRECT].copy_from_slice(&direct);
        }
    }

    pub fn weights(&self) -> Weights {
        Weights(self.rows.as_flattened().iter().map(|weight| (weight * STORED_SCALE).round() as i16).collect())
    }

    pub fn hole_rows(&self) -> &[UnitRow] {
        &self.rows[..self.holes]
    }

    pub fn bias(&self) -> &UnitRow {
        &self.rows[self.holes]
    }

    /// The two stages that a position of this many pegs lies between, each with its share.
    #[inline(always)]
    fn stages(&self, pegs: u32) -> [(usize, f32); 2] {
        let at = (pegs * (STAGES as u32 - 1)) as f32 / self.start_pegs as f32;
        let lower = (at as usize).min(STAGES - 2);
        [(lower, 1.0 - (at - lower as f32)), (lower + 1, at - lower as f32)]
    }

    /// For positions of this many pegs: the weights of the units, and those of the direct inputs.
    #[inline(always)]
    pub fn output(&self, pegs: u32) -> (UnitRow, [f32; DIRECT]) {
        let [(a, a_share), (b, b_share)] = self.stages(pegs);
        let (outputs, last) = (&self.rows[self.holes + 1..], &self.rows[self.holes + 1 + STAGES]);
        let (a_row, b_row) = (&outputs[a], &outputs[b]);
        let blend = |offset: usize| a_share * last[DIRECT * a + offset] + b_share * last[DIRECT * b + offset];
        let mut row = [0.0; UNITS];
        for unit in 0..UNITS {
            row[unit] = a_share * a_row[unit] + b_share * b_row[unit];
        }
        (row, [blend(0), blend(1), blend(2)])
    }

    /// Adds the gradient of the example's error to `gradient`, which has the shape of the rows.
    #[inline(always)]
    pub fn add_gradient(&self, example: &Example, gradient: &mut [UnitRow]) {
        let mut units = *self.bias();
        for hole in example.pegs.holes() {
            add_scaled(&mut units, &self.rows[hole.index()], 1.0);
        }
        units.iter_mut().for_each(|unit| *unit = if *unit > 0.0 { *unit } else { 0.0 });
        let (mut output, per_input) = self.output(example.pegs.len());
        let direct = [example.counts[0].into(), example.counts[1].into(), CONSTANT];
        let guess = dot(&units, &output) + (0..DIRECT).map(|input| per_input[input] * direct[input]).sum::<f32>();
        // An error of more than a move counts as one move, so that dead ends do not drown out the rest.
        let error = (guess - example.moves).clamp(-1.0, 1.0);
        for (stage, share) in self.stages(example.pegs.len()) {
            add_scaled(&mut gradient[self.holes + 1 + stage], &units, error * share);
            for (input, value) in direct.into_iter().enumerate() {
                gradient[self.holes + 1 + STAGES][DIRECT * stage + input] += error * share * value;
            }
        }
        for unit in 0..UNITS {
            output[unit] = if units[unit] > 0.0 { error * output[unit] } else { 0.0 };
        }
        add_scaled(&mut gradient[self.holes], &output, 1.0);
        for hole in example.pegs.holes() {
            add_scaled(&mut gradient[hole.index()], &output, 1.0);
        }
    }
}

#[inline(always)]
fn add_scaled(sum: &mut UnitRow, row: &UnitRow, factor: f32) {
    for unit in 0..UNITS {
        sum[unit] += factor * row[unit];
    }
}

/// Eight sums side by side, which the compiler can keep in one vector.
#[inline(always)]
fn dot(a: &UnitRow, b: &UnitRow) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        sums = array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.iter().sum()
}
