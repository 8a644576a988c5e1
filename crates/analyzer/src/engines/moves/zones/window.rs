//! The least that a zone collects, for each pattern of pegs in its window.
//!
//! A state is a pattern and a **place**: the hole of the zone where the moving peg stands, or else "elsewhere", which
//! also stands for the time between moves. The search is breadth first by payment, with a bit for each state.

use std::collections::VecDeque;

use pegsol_core::{Board, Hole, Position};

use super::PRICE;
use crate::rules::{Direction, HAS_PEG};

/// The most holes in a window. With 20, the tables took over ten times as long, and refuted little more.
pub const WINDOW_HOLES: usize = u16::BITS as usize;
/// The most that [`Zone::payments`] holds at once: the states of each of the last few payments, and the table.
pub const WORKING_BYTES: usize = ((PRICE as usize + 2) * (WINDOW_HOLES + 1) / 8 + 2) << WINDOW_HOLES;

#[derive(Clone)]
pub struct Zone {
    pub holes: Position,
    /// The zone's holes, and then those that are only watched.
    pub window: Vec<Hole>,
}

/// A jump, or the beginning or the end of a move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Step {
    payment: u8,
    /// The places before and after.
    from: usize,
    to: usize,
    /// The bits of the pattern that change, and which of them are set before.
    flip: usize,
    before: usize,
}

impl Step {
    /// Adds to the patterns `to` those that it makes of the patterns `from`. Returns whether any was new.
    fn take(self, from: &[u64], to: &mut [u64]) -> bool {
        let fits = |bit: usize| if self.before >> bit & 1 == 1 { HAS_PEG[bit] } else { !HAS_PEG[bit] };
        let legal = (0..6).filter(|bit| self.flip >> bit & 1 == 1).fold(u64::MAX, |legal, bit| legal & fits(bit));
        let shift = (self.before ^ self.flip).wrapping_sub(self.before) as u32 % 64;
        let (flip, before) = (self.flip / 64, self.before / 64);
        // `rest` counts through the values of the bits that stay.
        let (staying, mut rest, mut new) = ((from.len() - 1) & !flip, 0, 0);
        loop {
            let (reached, known) = ((from[rest | before] & legal).rotate_left(shift), &mut to[(rest | before) ^ flip]);
            new |= reached & !*known;
            *known |= reached;
            rest = rest.wrapping_sub(staying) & staying;
            if rest == 0 {
                return new != 0;
            }
        }
    }

    fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, before: self.before ^ self.flip, ..self }
    }
}

impl Zone {
    pub fn pattern(&self, pegs: Position) -> usize {
        self.window.iter().rfold(0, |pattern, &hole| pattern << 1 | usize::from(pegs.contains(hole)))
    }

    /// For each pattern, the least that is paid in the zone while a search in this `direction` gets to one of `ends`. A move
    /// pays `to_begin` for its first hole. No entry is more than 255.
    pub fn payments(&self, board: &Board, to_begin: &[u8], ends: &[Position], direction: Direction) -> Vec<u8> {
        let (steps, elsewhere) = (self.steps(board, to_begin, direction), self.holes.len() as usize);
        let (free, paid) = steps.split_at(steps.partition_point(|step| step.payment == 0));
        let words = (1usize << self.window.len()).div_ceil(64);
        let (mut table, mut reached) = (vec![u8::MAX; 64 * words], vec![vec![0u64; words]; elsewhere + 1]);
        for end in ends.iter().map(|&end| self.pattern(end)) {
            reached[elsewhere][end / 64] |= 1 << (end % 64);
        }
        // What was reached for one less, for two less, and so on. A bit of `grown` marks a place that has new patterns.
        let (mut cheaper, mut grown) = (VecDeque::<Vec<Vec<u64>>>::new(), 1u32 << elsewhere);
        for payment in 0..u8::MAX {
            for step in paid {
                let Some(earlier) = cheaper.get(usize::from(step.payment) - 1) else { break };
                grown |= u32::from(step.take(&earlier[step.from], &mut reached[step.to])) << step.to;
            }
            if grown == 0 && cheaper.get(usize::from(PRICE) - 1) == Some(&reached) {
                break;
            }
            while grown != 0 {
                for place in 0..=elsewhere {
                    if grown >> place & 1 == 1 {
                        grown ^= 1 << place;
                        let patterns = reached[place].clone();
                        for step in free.iter().filter(|step| step.from == place) {
                            grown |= u32::from(step.take(&patterns, &mut reached[step.to])) << step.to;
                        }
                    }
                }
            }
            for (word, &now) in reached[elsewhere].iter().enumerate() {
                let new = now & !cheaper.front().map_or(0, |earlier| earlier[elsewhere][word]);
                Position::from_bits(new.into()).holes().for_each(|bit| table[64 * word + bit.index()] = payment);
            }
            cheaper.truncate(usize::from(PRICE) - 1);
            cheaper.push_front(reached.clone());
        }
        table
    }

    /// The steps that lead away from the ends of a search in this `direction`, the cheapest first.
    fn steps(&self, board: &Board, to_begin: &[u8], direction: Direction) -> Vec<Step> {
        let elsewhere = self.holes.len() as usize;
        let place = |hole| self.window[..elsewhere].iter().position(|&it| it == hole).unwrap_or(elsewhere);
        let jumps = board.jumps().iter().map(|jump| {
            let (flip, before) = (self.pattern(jump.mask()), self.pattern(jump.mask() ^ jump.to.into()));
            Step { payment: 0, from: place(jump.from), to: place(jump.to), flip, before }
        });
        let mut steps = Vec::from_iter(jumps.filter(|step| step.flip != 0));
        for hole in self.holes.holes() {
            let begin = Step { payment: to_begin[hole.index()], from: elsewhere, to: place(hole), flip: 0, before: 0 };
            steps.extend([begin, Step { payment: PRICE - begin.payment, ..begin.reversed() }]);
        }
        if direction == Direction::Forward {
            steps.iter_mut().for_each(|step| *step = step.reversed());
        }
        steps.sort_unstable();
        steps.dedup();
        steps
    }
}

#[test]
fn payments_are_those_of_a_plain_search() {
    use std::collections::{BTreeMap, BTreeSet};

    let mut random = fastrand::Rng::with_seed(0);
    for name in ["english", "triangle21"].repeat(4) {
        let board = Board::named(name).unwrap();
        let window = Vec::from_iter(board.holes().skip(random.usize(..6)).take(random.usize(4..=10)));
        let zone = Zone { holes: window[..random.usize(1..=window.len())].iter().copied().collect(), window };
        let (seen, end): (Position, _) = (zone.window.iter().copied().collect(), Position::from_bits(random.u128(..)));
        let to_begin = Vec::from_iter(board.holes().map(|_| random.u8(0..=PRICE)));
        let inside = |hole: Hole| Some(hole).filter(|&hole| zone.holes.contains(hole));
        let (mut waiting, mut least) = (BTreeSet::from([(0, end & seen, None)]), BTreeMap::new());
        while let Some((paid, pegs, moving)) = waiting.pop_first() {
            if *least.entry((pegs, moving)).or_insert(paid) < paid {
                continue;
            }
            let mut next = Vec::from_iter(moving.map(|hole: Hole| (paid + PRICE - to_begin[hole.index()], pegs, None)));
            for jump in board.jumps().iter().filter(|it| pegs & it.mask() == (it.mask() ^ it.to.into()) & seen) {
                let begun = if moving.is_none() { inside(jump.from).map_or(0, |it| to_begin[it.index()]) } else { 0 };
                if moving.is_none_or(|hole| hole == jump.from) {
                    next.push((paid + begun, pegs ^ jump.mask() & seen, inside(jump.to)));
                }
            }
            waiting.extend(next.into_iter().filter(|&(_, pegs, moving)| !least.contains_key(&(pegs, moving))));
        }
        let mut plain = vec![u8::MAX; (1 << seen.len()).max(64)];
        least.iter().filter(|it| it.0.1.is_none()).for_each(|(&(pegs, _), &paid)| plain[zone.pattern(pegs)] = paid);
        assert_eq!(zone.payments(&board, &to_begin, &[end], Direction::Backward), plain);
    }
}
