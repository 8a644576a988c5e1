//! What is carried along jumps. A position's value is the join of what each jump into it brings.

use std::{
    hash::{BuildHasher, RandomState},
    ops::{BitAnd, BitOr, Shl},
};

use pegsol_core::{Goal, Jump, Position};

pub trait Carried: Sync {
    /// The default means that nothing arrives, and joins nothing to another value.
    type Value: Copy + Default + PartialEq + Send + Sync;

    fn at_start(&self) -> Self::Value;
    fn along(&self, value: Self::Value, jump: Jump) -> Self::Value;
    fn join(&self, a: Self::Value, b: Self::Value) -> Self::Value;
}

/// What a pass from one start has found.
pub struct Reached<V> {
    pub positions: u64,
    /// For each goal that it was given, the join over the positions that meet it.
    pub at_goals: Vec<V>,
}

impl<V: Copy + Default> Reached<V> {
    pub fn new(goals: &[Goal]) -> Self {
        Self { positions: 0, at_goals: vec![V::default(); goals.len()] }
    }

    /// Takes in the positions with so many `pegs`. A game ends at the first position that meets its goal.
    pub fn add_level(
        &mut self,
        carried: &impl Carried<Value = V>,
        (start, goals): (Position, &[Goal]),
        pegs: u32,
        level: impl Iterator<Item = (Position, V)> + Clone,
    ) {
        for (goal, sum) in goals.iter().zip(&mut self.at_goals).filter(|it| it.0.pegs().min(start.len()) == pegs) {
            *sum = level.clone().filter(|it| goal.is_met(it.0)).fold(*sum, |sum, it| carried.join(sum, it.1));
        }
    }
}

/// A modulus for counting the sequences of jumps that lead to a position.
///
/// Values run from 1 to the prime itself, so that 0 still means that nothing arrives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prime(u32);

impl Prime {
    /// Any of the 50,697,537 primes between 2<sup>30</sup> and 2<sup>31</sup>, all equally likely.
    ///
    /// A count that is wrong by less than 2<sup>30k</sup> is right modulo fewer than k of them.
    pub fn random() -> Self {
        let random = RandomState::new();
        let mut candidates = (0u64..).map(|draw| random.hash_one(draw) as u32 >> 2 | 1 << 30);
        Self(candidates.find(|&it| (2..=it.isqrt()).all(|divisor| it % divisor != 0)).expect("the draws never end"))
    }

    /// The number.
    pub fn get(self) -> u32 {
        self.0
    }

    /// Whether a number in `decimal` digits has this value.
    pub(crate) fn agrees(self, decimal: &str, value: u32) -> bool {
        let digit = |rest: u64, digit: char| Some((rest * 10 + u64::from(digit.to_digit(10)?)) % u64::from(self.0));
        decimal.chars().try_fold(0, digit) == Some(u64::from(value % self.0))
    }
}

impl Carried for Prime {
    type Value = u32;

    fn at_start(&self) -> u32 {
        1
    }

    fn along(&self, value: u32, _: Jump) -> u32 {
        value
    }

    fn join(&self, a: u32, b: u32) -> u32 {
        // Both are below 2^31, so this cannot wrap. Saying so keeps a build with overflow checks quick.
        let sum = a.wrapping_add(b);
        if sum > self.0 { sum.wrapping_sub(self.0) } else { sum }
    }
}

/// The fewest moves that lead to a position. `W` has a bit for each hole.
///
/// Only lines with the fewest moves are kept: one with more gains nothing on them, even if its peg can jump on.
#[derive(Default)]
pub struct FewestMoves<W>(W);

#[derive(Clone, Copy, Default)]
#[repr(Rust, packed)]
pub struct Arrival<W> {
    /// 255 less the moves.
    spare: u8,
    /// The holes where a line with that many moves has just landed.
    landed: W,
}

impl<W: Copy> Arrival<W> {
    pub fn moves(self) -> Option<u32> {
        (self.spare > 0).then(|| u32::from(u8::MAX - self.spare))
    }

    pub fn landed(self) -> W {
        self.landed
    }
}

impl<W: Copy + PartialEq> PartialEq for Arrival<W> {
    fn eq(&self, other: &Self) -> bool {
        (self.spare, self.landed()) == (other.spare, other.landed())
    }
}

impl<W> Carried for FewestMoves<W>
where
    W: Copy + Default + PartialEq + Send + Sync + From<bool> + BitAnd<Output = W> + BitOr<Output = W>,
    W: Shl<usize, Output = W>,
{
    type Value = Arrival<W>;

    fn at_start(&self) -> Arrival<W> {
        Arrival { spare: u8::MAX, landed: W::default() }
    }

    fn along(&self, before: Arrival<W>, jump: Jump) -> Arrival<W> {
        let begins_a_move = before.landed() & W::from(true) << jump.from.index() == W::default();
        Arrival {
            spare: before.spare.saturating_sub(begins_a_move.into()),
            landed: W::from(before.spare > 0) << jump.to.index(),
        }
    }

    fn join(&self, a: Arrival<W>, b: Arrival<W>) -> Arrival<W> {
        let spare = a.spare.max(b.spare);
        let if_fewest = |it: Arrival<W>| if it.spare == spare { it.landed() } else { W::default() };
        Arrival { spare, landed: if_fewest(a) | if_fewest(b) }
    }
}
