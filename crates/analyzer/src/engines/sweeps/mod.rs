//! The longest move in any solution, and the longest last move. `docs/sweeps.md` explains the method.
//!
//! A long move fixes most of the board, so few positions can have it. The moves that the board's shape allows are
//! tried from the longest down, each in every such position, until one lies on a solution.

mod judges;
mod scan;
mod shapes;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;

use pegsol_core::{Board, Goal, Jump, Position, Solution};

pub(crate) use self::judges::{Decide, Thoroughness};
use self::{
    judges::{ByLookup, BySearch, Judge},
    scan::scan,
    shapes::{MoveShape, Shapes, completions},
};
use crate::{
    engines::census::PositionSet,
    model::{Field, Measurements, Verdict},
    rules::check_solution,
    runtime::{Control, Error, Halt},
};

/// The most shapes that are listed. The classic boards have up to a few hundred thousand.
const MOST_SHAPES: usize = 1 << 20;
/// Bytes of the memory bound for each shape. It takes at most half of this, and the census needs the rest.
const BYTES_PER_SHAPE: u64 = 256;
/// Fewer winning positions than this are scanned sooner than the shapes are listed.
const WORTH_SHAPES: u64 = 20_000;
/// Scanning one position takes about as long as comparing this many keys with a shape.
const KEYS_PER_SCAN: u64 = 2000;
/// The most positions of one length that are put off for a thorough search.
const MOST_PUT_OFF: usize = 1000;
/// The time limit is looked at once in this many positions.
const CHECK_EVERY: usize = 1024;

/// Solutions with the longest moves, as far as they are known.
#[derive(Default)]
pub(crate) struct Longest {
    pub finishing: Option<Solution>,
    pub anywhere: Option<Solution>,
}

/// Finds sweeps from one start.
pub(crate) struct SweepFinder<'a> {
    board: &'a Board,
    start: Position,
    control: &'a Control,
    /// `None` if there are too many.
    shapes: OnceCell<Option<Shapes>>,
    worth_shapes: u64,
}

impl<'a> SweepFinder<'a> {
    pub fn new(board: &'a Board, start: Position, control: &'a Control) -> Self {
        Self { board, start, control, shapes: OnceCell::new(), worth_shapes: WORTH_SHAPES }
    }

    /// Fills in `longest` without a census. [`Halt::Budget`] if that proves too hard, or the goal is out of reach.
    pub fn search(&self, goal: Goal, decide: Decide, longest: &mut Longest) -> Result<(), Halt> {
        let (board, class) = (self.board, self.board.classes().of(self.start));
        let judge = &mut BySearch { board, problem: (self.start, goal), decide };
        let finishing = self.find_finishing(goal, judge, longest)?;
        let anywhere = |shape: &MoveShape| completions(board, shape.before, board.complement(shape.touched), class);
        longest.anywhere = self.longest(finishing, judge, anywhere)?.or(longest.finishing.clone());
        Ok(())
    }

    /// Fills in the rest of `longest` from the winning positions of a goal that is in reach.
    pub fn look_up(&self, goal: Goal, winning: &PositionSet, longest: &mut Longest) -> Result<(), Halt> {
        let mut judge = ByLookup { board: self.board, problem: (self.start, goal), winning };
        if winning.distinct_len() >= self.worth_shapes {
            match self.match_shapes(&mut judge, longest) {
                Err(Halt::Budget) => {}
                other => return other,
            }
        }
        let sweeps = scan(self.board, judge.problem, winning, self.control)?;
        for (slot, sweep) in [&mut longest.finishing, &mut longest.anywhere].into_iter().zip(sweeps) {
            slot.get_or_insert(judge.through(sweep.before, sweep.after)?);
        }
        Ok(())
    }

    /// Picks out the winning positions that have each shape, which is far quicker than to look up all that could.
    fn match_shapes(&self, judge: &mut ByLookup, longest: &mut Longest) -> Result<(), Halt> {
        let finishing = self.find_finishing(judge.problem.1, judge, longest)?;
        let winning = judge.winning;
        let mut budget = winning.distinct_len().saturating_mul(KEYS_PER_SCAN);
        for of_length in self.shapes()?.iter().skip(finishing + 1).rev() {
            let patterns: Vec<_> = of_length.iter().map(|shape| (shape.touched, shape.before)).collect();
            let wins = &mut |number: usize, before| winning.contains(of_length[number].made_in(before));
            if let Some((number, before)) = winning.find_matching(&patterns, &mut budget, self.control, wins)? {
                longest.anywhere = Some(judge.through(before, of_length[number].made_in(before))?);
                return Ok(());
            }
        }
        longest.anywhere = longest.finishing.clone();
        Ok(())
    }

    /// Fills in the finishing sweep, unless it is known, and gives its length.
    fn find_finishing(&self, goal: Goal, judge: &mut dyn Judge, longest: &mut Longest) -> Result<usize, Halt> {
        // A goal of several pegs anywhere has too many positions to go back from.
        if goal.pegs() > 1 && !matches!(goal, Goal::Pattern(_)) {
            return Err(Halt::Budget);
        }
        let before_goal = |shape: &MoveShape| {
            let end = if let Goal::Pattern(pattern) = goal { pattern } else { shape.after };
            (end & shape.touched == shape.after && goal.is_met(end)).then_some(shape.made_in(end)).into_iter()
        };
        if longest.finishing.is_none() {
            longest.finishing = Some(self.longest(0, judge, before_goal)?.ok_or(Halt::Budget)?);
        }
        Ok(longest.finishing.as_ref().and_then(|game| game.moves().last()).map_or(0, <[Jump]>::len))
    }

    fn shapes(&self) -> Result<&Shapes, Halt> {
        if self.shapes.get().is_none() {
            let most = MOST_SHAPES.min((self.control.memory() / BYTES_PER_SHAPE) as usize);
            let shapes = shapes::list(self.board, self.start.len().saturating_sub(1), most, self.control)?;
            self.shapes.get_or_init(|| shapes);
        }
        self.shapes.get().and_then(Option::as_ref).ok_or(Halt::Budget)
    }

    /// A solution with the longest move of more than `beyond` jumps that is made in one of its `positions`.
    fn longest<I: Iterator<Item = Position>>(
        &self,
        beyond: usize,
        judge: &mut dyn Judge,
        positions: impl Fn(&MoveShape) -> I,
    ) -> Result<Option<Solution>, Halt> {
        for of_length in self.shapes()?.iter().skip(beyond + 1).rev() {
            let candidates = of_length.iter().flat_map(|shape| positions(shape).map(move |before| (*shape, before)));
            let mut put_off = Vec::new();
            for (number, (shape, before)) in candidates.enumerate() {
                if number % CHECK_EVERY == 0 {
                    self.control.check()?;
                }
                match judge.judge(before, shape.made_in(before), false)? {
                    Some(Verdict::Solvable(solution)) => return Ok(Some(solution)),
                    Some(Verdict::Impossible(_)) => {}
                    _ if put_off.len() < MOST_PUT_OFF => put_off.push((shape, before)),
                    _ => return Err(Halt::Budget),
                }
            }
            for (shape, before) in put_off {
                match judge.judge(before, shape.made_in(before), true)? {
                    Some(Verdict::Solvable(solution)) => return Ok(Some(solution)),
                    Some(Verdict::Impossible(_)) => {}
                    _ => return Err(Halt::Budget),
                }
            }
        }
        Ok(None)
    }

    /// The fields that `longest` gives. Its solutions are replayed first.
    pub fn measurements(&self, goal: Goal, longest: &Longest) -> Result<Measurements, Error> {
        let mut values = Measurements::new();
        let mut add = |solution: &Solution, jumps: Option<&[Jump]>, length: Field, game: Field| {
            check_solution(self.board, self.start, goal, solution)?;
            values.insert(length, (jumps.map_or(0, <[Jump]>::len) as u32).into());
            values.insert(game, solution.clone().into());
            Ok::<_, Error>(())
        };
        if let Some(solution) = &longest.finishing {
            add(solution, solution.moves().last(), Field::FinishingSweep, Field::FinishingSweepSolution)?;
        }
        if let Some(solution) = &longest.anywhere {
            add(solution, solution.moves().max_by_key(|jumps| jumps.len()), Field::Sweep, Field::SweepSolution)?;
        }
        Ok(values)
    }
}
