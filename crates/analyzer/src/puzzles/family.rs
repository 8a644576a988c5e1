//! The puzzles of one class. They are the complements of what the goal's complement reaches, so one forward pass finds them.

use std::collections::BTreeMap;

use pegsol_core::{Board, Goal, Position};

use super::{OutOfReach, PuzzleRequest, Unique};
use crate::{
    engines::census::{self, PositionSet},
    model::Limit,
    runtime::{Control, Error, limited},
};

/// On a board of up to this many holes, all sizes at once may cost less than some. A census of the whole class is quicker
/// than listing one position in so many of it.
const WHOLE_BOARD: (usize, f64) = (41, 200.0);
/// The first look goes this many jumps from the goal.
const FIRST_LOOK: u32 = 5;
/// Growth is judged from at least this many positions. It slows, so a few more sizes than it promises are tried.
const FAIR_LOOK: f64 = 2e5;
const MORE_SIZES: u32 = 2;
/// What a listed position takes, with room to build it.
const BYTES_PER_POSITION: f64 = 40.0;

/// Both sets hold complements.
#[derive(Default)]
pub(super) struct Family {
    pub all: PositionSet,
    /// Those with one winning first jump, if they were asked for.
    pub with_one_first_jump: Option<PositionSet>,
}

impl Family {
    /// One family of each set of images.
    pub fn all(
        board: &Board,
        request: &PuzzleRequest,
        control: &Control,
    ) -> Result<Result<Vec<Self>, OutOfReach>, Error> {
        let mut by_class = BTreeMap::<_, Vec<Position>>::new();
        match request.goal {
            Goal::Pattern(pattern) => drop(by_class.insert(board.classes().of(pattern), vec![pattern])),
            _ => board
                .holes()
                .map(Position::from)
                .for_each(|end| by_class.entry(board.classes().of(end)).or_default().push(end)),
        }
        let images = |end| board.symmetries().iter().map(move |symmetry| board.classes().of(symmetry.position(end)));
        by_class.retain(|&class, ends| {
            matches!(request.goal, Goal::Pattern(_)) || images(ends[0]).all(|image| class <= image)
        });
        let (control, mut families) =
            (&control.clone().with_memory(control.memory() / by_class.len() as u64), Vec::new());
        for ends in by_class.values() {
            match Self::find(board, ends, request, control)? {
                Ok(family) => families.push(family),
                Err(why) => return Ok(Err(why)),
            }
        }
        Ok(Ok(families))
    }

    /// Goes further and further from the `ends`, for as long as the growth so far says that this will fit.
    fn find(
        board: &Board,
        ends: &[Position],
        request: &PuzzleRequest,
        control: &Control,
    ) -> Result<Result<Self, OutOfReach>, Error> {
        let (holes, least) = (board.hole_count() as u32, ends[0].len());
        let (most, starts) =
            ((*request.sizes.end()).clamp(least, holes), Vec::from_iter(ends.iter().map(|&end| board.complement(end))));
        let (mut size, mut is_large, mut size_in_reach) = (Some(most.min(least + FIRST_LOOK)), false, None);
        loop {
            let (depth, has_sole) =
                (size.map(|size| (holes - size, is_large)), request.unique == Some(Unique::FirstJump));
            let (all, with_one_first_jump) =
                match limited(census::reach_from(board, &starts, depth, has_sole, control))? {
                    Ok(sets) => sets,
                    Err(limit) => return Ok(Err(OutOfReach { limit, size_in_reach })),
                };
            let count = |size: u32| all.distinct_with(holes - size) as f64;
            let Some(done) = size.filter(|&size| size < most && count(size) > 0.0) else {
                return Ok(Ok(Self { all, with_one_first_jump }));
            };
            let (total, growth) = (all.distinct_len() as f64, count(done) / count(done - 1));
            let expected =
                |size: u32| total + (1..=size - done).map(|more| count(done) * growth.powi(more as i32)).sum::<f64>();
            let within =
                |positions: f64| (done..=most).take_while(|&size| expected(size) <= positions).last().unwrap_or(done);
            let (reach, whole) = (
                within(control.memory() as f64 / BYTES_PER_POSITION),
                2f64.powi((holes - board.classes().rank()) as i32),
            );
            size_in_reach = Some(reach);
            size = if board.hole_count() <= WHOLE_BOARD.0 && expected(most) * WHOLE_BOARD.1 > whole {
                None
            } else if reach == done || total >= FAIR_LOOK && reach + MORE_SIZES < most {
                return Ok(Err(OutOfReach { limit: Limit::Memory, size_in_reach }));
            } else {
                Some(if total < FAIR_LOOK { reach.min(within(FAIR_LOOK) + 1) } else { reach })
            };
            is_large = size.is_some_and(|size| expected(size) > FAIR_LOOK);
        }
    }

    /// The set that the request's puzzles are among.
    pub fn candidates(&self) -> &PositionSet {
        self.with_one_first_jump.as_ref().unwrap_or(&self.all)
    }
}
