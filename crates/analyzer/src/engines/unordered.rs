//! Solutions up to order: the multisets of jumps that some solution makes.
//!
//! A multiset determines the position that it leads to. So each winning position of the first half gets the multisets that
//! lead to it from the start, a level at a time, and the second half is the first half of the reversed game. Every solution is the
//! sum of one from each side at a position of the middle level. Only one of each set of images is kept on the way.

use std::{collections::BTreeMap, sync::Mutex};

use pegsol_core::{Board, Goal, Hole, Jump, Position, Solution, Symmetry};
use rustc_hash::FxHashMap;

use super::census::PositionSet;
use crate::{
    model::Limit,
    rules::{Direction, Images, fixing, keeps_goal},
    runtime::{
        Control, Event, Halt, Room, lock,
        parallel::{ALL, map_pieces, try_for_each},
    },
};

/// The positions of one task.
const TASK: usize = 256;
/// What a position or a multiset takes in a table that doubles, besides its numbers.
const ENTRY_BYTES: usize = 96;

/// The numbers of some jumps, in order of those numbers.
type Multiset = Box<[u16]>;
/// For each multiset of a solution, if orders are kept: its fewest moves, and the least order that has so few.
pub(crate) type Multisets = FxHashMap<Multiset, (u16, Box<[u16]>)>;

/// The positions so many jumps from one end, each with a row for each way there.
///
/// ```text
/// | multiset | moves | hole | order |
/// ```
///
/// The last three are there only if orders are kept. A multiset then has a row for each `hole` at which an order with its
/// fewest moves can go on without another.
struct Level {
    jumps: usize,
    rows: FxHashMap<Position, Box<[u16]>>,
}

pub(crate) struct Unordered<'a> {
    board: &'a Board,
    images: Images<Position>,
    /// For each symmetry: the number of the jump, and of the hole, that it takes to each one.
    preimages: Vec<(Vec<u16>, Symmetry)>,
    keeps_orders: bool,
    control: &'a Control,
}

impl<'a> Unordered<'a> {
    pub fn new(board: &'a Board, (start, goal): (Position, Goal), keeps_orders: bool, control: &'a Control) -> Self {
        let group = Vec::from_iter(fixing(board, start).filter(|it| keeps_goal(it, goal)).cloned());
        let numbers = BTreeMap::from_iter(board.jumps().iter().copied().zip(0..));
        let preimage =
            |inverse: Symmetry| (board.jumps().iter().map(|&it| numbers[&inverse.jump(it)]).collect(), inverse);
        let preimages = group.iter().map(Symmetry::inverse).map(preimage).collect();
        Self { board, images: Images::new(board, &group), preimages, keeps_orders, control }
    }

    /// All the multisets of the game that has these `winning` positions.
    pub fn find(&self, winning: &PositionSet) -> Result<Multisets, Halt> {
        let room = &Room::new(self.control.memory().saturating_sub(winning.distinct_len()));
        room.take(2 * winning.distinct_len() as usize * size_of::<Position>())?;
        let mut levels = vec![Vec::new(); self.board.hole_count() + 1];
        winning.for_each_distinct(|positions| {
            positions.iter().for_each(|&position| levels[position.len() as usize].push(position));
            self.control.check().map_err(Halt::from)
        })?;
        levels.retain(|level| !level.is_empty());
        let Some(start) = levels.last().map(|level| level[0]) else { return Ok(Multisets::default()) };
        let (late, early) = (&levels[..levels.len().div_ceil(2)], &levels[(levels.len() - 1) / 2..]);
        let play = |direction, levels: Vec<&Vec<Position>>| {
            levels.into_iter().try_fold(None, |before: Option<Level>, level| {
                let next = self.next_level(direction, before.as_ref(), level, room)?;
                before.inspect(|before| room.give_back(before.bytes()));
                Ok::<_, Halt>(Some(next))
            })
        };
        let second = play(Direction::Backward, late.iter().collect())?.expect("there is a middle level");
        // A game that is its own reverse has played its first half already, but for the last jump if they are odd.
        let first = if !self.keeps_orders && levels[0] == [self.board.complement(start)] && early.len() > late.len() {
            self.next_level(Direction::Forward, Some(&second), &early[0], room)?
        } else {
            play(Direction::Forward, early.iter().rev().collect())?.expect("there is a middle level")
        };
        self.join(&first, &second, &early[0], room)
    }

    /// A solution in the order that was kept.
    pub fn solution(&self, order: &[u16]) -> Solution {
        order.iter().map(|&number| self.board.jumps()[usize::from(number)]).collect()
    }

    /// Whether `multiset` is the least of its images.
    pub fn is_least(&self, multiset: &[u16]) -> bool {
        self.preimages.iter().all(|(jumps, _)| *multiset <= *sorted_image(multiset, jumps))
    }

    fn width(&self, jumps: usize) -> usize {
        // A row is never empty, so that rows can be counted.
        if self.keeps_orders { 2 * jumps + 2 } else { jumps.max(1) }
    }

    /// Appends the rows of `position`, if `level` has it.
    fn read(&self, level: &Level, position: Position, rows: &mut Vec<u16>) {
        let (least, symmetry) = self.images.of(position).zip(0..).min().expect("the identity is a symmetry");
        let Some(stored) = level.rows.get(&least) else { return };
        let (first, (jumps, holes)) = (rows.len(), &self.preimages[symmetry]);
        rows.extend_from_slice(stored);
        for row in rows[first..].chunks_mut(self.width(level.jumps)).filter(|_| symmetry > 0 && level.jumps > 0) {
            let (multiset, rest) = row.split_at_mut(level.jumps);
            let order = match rest {
                [_, hole, order @ ..] => {
                    *hole = holes.hole(Hole::new(usize::from(*hole))).index() as u16;
                    order
                }
                none => none,
            };
            multiset.iter_mut().chain(order).for_each(|jump| *jump = jumps[usize::from(*jump)]);
            multiset.sort_unstable();
        }
    }

    /// Going backward, positions are complemented, so that jumps are made and not unmade.
    fn next_level(
        &self,
        direction: Direction,
        before: Option<&Level>,
        positions: &[Position],
        room: &Room,
    ) -> Result<Level, Halt> {
        let jumps = before.map_or(0, |before| before.jumps + 1);
        let name =
            if direction == Direction::Forward { "first halves of solutions" } else { "second halves of solutions" };
        self.control.report(Event::Step { name, done: jumps as u64, total: None });
        let undone = Vec::from_iter(self.board.jumps().iter().map(|jump| (jump.mask(), Position::from(jump.to))));
        let pieces = map_pieces(positions, TASK, |positions| {
            self.control.check()?;
            let (mut earlier, mut rows, mut piece) = (Vec::new(), Vec::new(), Vec::new());
            for &position in positions {
                let pegs = if direction == Direction::Forward { position } else { self.board.complement(position) };
                let pegs = self.images.least(pegs);
                rows.clear();
                rows.resize(if before.is_none() { self.width(0) } else { 0 }, 0);
                for (number, &(holes, filled)) in undone.iter().enumerate() {
                    if let Some(before) = before.filter(|_| pegs & holes == filled) {
                        earlier.clear();
                        self.read(before, pegs ^ holes, &mut earlier);
                        for row in earlier.chunks(self.width(before.jumps)) {
                            self.extend(direction, row.split_at(before.jumps), number, &mut rows);
                        }
                    }
                }
                let kept = self.best_rows(&rows, jumps);
                room.take(ENTRY_BYTES + size_of_val(&*kept))?;
                piece.push((pegs, kept));
            }
            Ok::<_, Limit>(piece)
        });
        let mut rows = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
        pieces.into_iter().try_for_each(|piece| piece.map(|piece| rows.extend(piece)))?;
        Ok(Level { jumps, rows })
    }

    /// Appends what a row becomes by one more jump.
    fn extend(&self, direction: Direction, (multiset, rest): (&[u16], &[u16]), number: usize, rows: &mut Vec<u16>) {
        let (less, more) = multiset.split_at(multiset.partition_point(|&other| usize::from(other) < number));
        [less, &[number as u16], more].iter().for_each(|part| rows.extend_from_slice(part));
        if let [moves, hole, order @ ..] = rest {
            let Jump { from, to, .. } = self.board.jumps()[number];
            let [joined, open] =
                if direction == Direction::Forward { [from, to] } else { [to, from] }.map(|it| it.index() as u16);
            rows.extend([moves + u16::from(order.is_empty() || *hole != joined), open]);
            rows.extend(order.iter().copied().chain([number as u16]));
        }
    }

    fn best_rows(&self, rows: &[u16], jumps: usize) -> Box<[u16]> {
        let mut rows = Vec::from_iter(rows.chunks(self.width(jumps)));
        rows.sort_unstable();
        rows.dedup_by(|row, kept| match (row.split_at(jumps), kept.split_at(jumps)) {
            ((multiset, [moves, hole, ..]), (same, [fewest, other, ..])) => {
                multiset == same && (moves > fewest || hole == other)
            }
            _ => row == kept,
        });
        rows.concat().into()
    }

    fn join(&self, first: &Level, second: &Level, middle: &[Position], room: &Room) -> Result<Multisets, Halt> {
        let (pieces, all) = (Vec::from_iter(middle.chunks(TASK)), Mutex::new(Multisets::default()));
        let bytes = ENTRY_BYTES + 4 * (first.jumps + second.jumps);
        try_for_each(pieces.len(), ALL, |piece| {
            let (mut found, mut heads, mut tails, mut sum) = (Multisets::default(), Vec::new(), Vec::new(), Vec::new());
            for &position in pieces[piece] {
                [&mut heads, &mut tails].into_iter().for_each(Vec::clear);
                self.read(first, position, &mut heads);
                self.read(second, self.board.complement(position), &mut tails);
                for head in heads.chunks(self.width(first.jumps)) {
                    self.control.check()?;
                    let known = found.len();
                    for tail in tails.chunks(self.width(second.jumps)) {
                        let [head, tail] = [head.split_at(first.jumps), tail.split_at(second.jumps)];
                        merge(head.0, tail.0, &mut sum);
                        match (head.1, tail.1) {
                            ([a, landed, early @ ..], [b, leaves, late @ ..]) => {
                                let moves = a + b - u16::from(landed == leaves && !late.is_empty());
                                if found.get(&*sum).is_none_or(|best| moves <= best.0) {
                                    offer(
                                        &mut found,
                                        &sum,
                                        (moves, early.iter().chain(late.iter().rev()).copied().collect()),
                                    );
                                }
                            }
                            _ => offer(&mut found, &sum, Default::default()),
                        }
                    }
                    room.take((found.len() - known) * bytes)?;
                }
            }
            room.give_back(found.len() * bytes);
            let all = &mut *lock(&all);
            let known = all.len();
            for (multiset, (moves, order)) in found {
                // `all` has every image of what it has.
                let is_new = all.get(&multiset).is_none_or(|best| moves <= best.0 && self.keeps_orders);
                for (jumps, _) in self.preimages.iter().filter(|_| is_new) {
                    offer(
                        all,
                        &sorted_image(&multiset, jumps),
                        (moves, order.iter().map(|&it| jumps[usize::from(it)]).collect()),
                    );
                }
            }
            room.take((all.len() - known) * bytes)
        })?;
        Ok(std::mem::take(&mut lock(&all)))
    }
}

impl Level {
    fn bytes(&self) -> usize {
        self.rows.values().map(|rows| ENTRY_BYTES + size_of_val(&**rows)).sum()
    }
}

fn offer(all: &mut Multisets, multiset: &[u16], order: (u16, Box<[u16]>)) {
    match all.get_mut(multiset) {
        Some(best) if order < *best => *best = order,
        Some(_) => {}
        None => drop(all.insert(multiset.into(), order)),
    }
}

fn sorted_image(multiset: &[u16], jumps: &[u16]) -> Multiset {
    let mut image: Multiset = multiset.iter().map(|&jump| jumps[usize::from(jump)]).collect();
    image.sort_unstable();
    image
}

fn merge(mut a: &[u16], mut b: &[u16], sum: &mut Vec<u16>) {
    sum.clear();
    while let (Some(&x), Some(&y)) = (a.first(), b.first()) {
        sum.push(x.min(y));
        (a, b) = (&a[usize::from(x <= y)..], &b[usize::from(x > y)..]);
    }
    sum.extend(a.iter().chain(b));
}
