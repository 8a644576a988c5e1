//! Zones that share out a board. Any division gives a true bound, so they are drawn at random, and the best are kept.

use pegsol_core::{Board, Hole, Position};

use super::{
    PRICE,
    window::{WINDOW_HOLES, Zone},
};
use crate::{
    engines::moves::{
        problem::MoveProblem,
        regions::{colours, packings},
    },
    rules::{Bytewise, Direction, Word},
};

/// The patterns of all the zones fit in a `u128`. Holes that are left over collect nothing.
const MOST_ZONES: usize = u128::BITS as usize / WINDOW_HOLES;
/// The zones of a division are given at least so many holes.
const LEAST_HOLES: usize = 13;
/// The most that chance adds to the distance of a part from a zone, in steps from hole to hole.
const NOISE: f32 = 2.0;

#[derive(Clone)]
pub struct Division {
    pub zones: Vec<Zone>,
    /// What a move pays to begin in each hole. It is the same for all the holes of a colour.
    to_begin: Vec<u8>,
}

/// A division with its tables.
pub struct ZoneBound {
    pub division: Division,
    patterns: Bytewise<u128>,
    payments: Vec<Vec<u8>>,
}

impl ZoneBound {
    /// For a search in this `direction`, which is to get to one of `ends`.
    pub fn new(board: &Board, division: Division, ends: &[Position], direction: Direction) -> Self {
        let Division { zones, to_begin } = &division;
        let bits = |hole: Hole| zones.iter().rfold(0, |all, it| all << WINDOW_HOLES | it.pattern(hole.into()) as u128);
        let patterns = Bytewise::of_terms(&Vec::from_iter(board.holes().map(bits)), 0, |a, b| a | b);
        let payments = zones.iter().map(|zone| zone.payments(board, to_begin, ends, direction)).collect();
        Self { division, patterns, payments }
    }

    /// The most that one takes.
    pub fn bytes(board: &Board) -> usize {
        let zones = (board.hole_count() / LEAST_HOLES + 2).min(MOST_ZONES);
        (zones << WINDOW_HOLES.min(board.hole_count())) + Bytewise::<u128>::bytes(board.hole_count())
    }

    /// Whether `pegs` is proved to be more than so many `moves` from every end.
    #[inline(always)]
    pub fn refutes<W: Word>(&self, pegs: W, moves: u32) -> bool {
        let (mut patterns, mut paid) = (self.patterns.fold(pegs, 0, |a, b| a | b), 0);
        for payments in &self.payments {
            paid += u32::from(payments[usize::from(patterns as u16)]);
            patterns >>= WINDOW_HOLES;
        }
        paid > moves * u32::from(PRICE)
    }
}

/// Draws divisions whose zones are compact, and cut no region of some good packing.
pub struct Divider<'a> {
    board: &'a Board,
    packings: Vec<Vec<Position>>,
    colours: Vec<Position>,
    distances: Vec<Vec<Option<u32>>>,
    pub random: fastrand::Rng,
}

impl<'a> Divider<'a> {
    pub fn new(MoveProblem { board, start, goal, .. }: &'a MoveProblem) -> Self {
        let distances = board.holes().map(|hole| board.distances(hole.into())).collect();
        let (packings, random) = (packings(board, *start, *goal), fastrand::Rng::with_seed(0));
        Self { board, packings, colours: colours(board), distances, random }
    }

    /// In it, a move pays all but 1 to begin.
    pub fn fresh(&mut self) -> Division {
        self.completed(Division { zones: Vec::new(), to_begin: vec![PRICE - 1; self.board.hole_count()] })
    }

    /// A division like this one: with other payments for one colour, or with some of its zones drawn again.
    pub fn varied(&mut self, mut division: Division) -> Division {
        if self.random.bool() {
            let (colour, payment) = (self.colours[self.random.usize(..self.colours.len())], self.random.u8(1..=PRICE));
            colour.holes().for_each(|hole| division.to_begin[hole.index()] = payment);
        } else {
            self.random.shuffle(&mut division.zones);
            division.zones.truncate(self.random.usize(..division.zones.len().max(1)));
        }
        self.completed(division)
    }

    /// Gives zones to the holes that have none. Each grows from a part that is far from the others.
    fn completed(&mut self, mut division: Division) -> Division {
        let mut rest = division.zones.iter().fold(self.board.full(), |rest, zone| rest ^ zone.holes);
        let packing = self.random.choice(&self.packings).into_iter().flatten();
        let mut parts = Vec::from_iter(packing.copied().filter(|&region| region & rest == region));
        parts.extend(parts.iter().fold(rest, |loose, &region| loose ^ region).holes().map(Position::from));
        let size = self.random.usize(LEAST_HOLES..=WINDOW_HOLES) as u32;
        while !parts.is_empty() && division.zones.len() < MOST_ZONES.min(self.board.hole_count() / LEAST_HOLES + 2) {
            self.sort_by_distance(&mut parts, rest);
            let mut holes = parts.swap_remove(parts.len() - 1);
            loop {
                self.sort_by_distance(&mut parts, holes);
                let Some(nearest) = parts.iter().position(|&part| (holes | part).len() <= size) else { break };
                holes = holes | parts.swap_remove(nearest);
            }
            let mut others = Vec::from_iter(self.board.complement(holes).holes().map(Position::from));
            self.sort_by_distance(&mut others, holes);
            let window = [holes].into_iter().chain(others).flat_map(Position::holes).take(WINDOW_HOLES).collect();
            division.zones.push(Zone { holes, window });
            rest = rest ^ holes;
        }
        division
    }

    /// By their mean distance from `holes`, and by chance.
    fn sort_by_distance(&mut self, parts: &mut [Position], holes: Position) {
        parts.sort_by_cached_key(|part| {
            let each = part.holes().flat_map(|a| holes.holes().map(move |b| (a.index(), b.index())));
            let sum: u32 = each.map(|(a, b)| self.distances[a][b].unwrap_or(u128::BITS)).sum();
            (sum as f32 / (part.len() * holes.len()) as f32 + NOISE * self.random.f32()).to_bits()
        });
    }
}
