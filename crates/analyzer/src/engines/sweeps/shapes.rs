//! Every move that the board's shape allows, whatever the rest of the position.

use pegsol_core::{Board, Class, Hole, Jump, Position};

use crate::runtime::{Control, Halt};

/// A move, as far as it constrains a position. Moves that differ only in the order of their jumps are one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MoveShape {
    /// The holes that it touches.
    pub touched: Position,
    /// Which of those have pegs before it, and which after it.
    pub before: Position,
    pub after: Position,
    /// Where the peg ends.
    end: Hole,
}

impl MoveShape {
    /// What making the move, or unmaking it, does to `position`.
    #[inline]
    pub fn made_in(&self, position: Position) -> Position {
        position ^ self.before ^ self.after
    }

    /// This move and then its peg's `jump`, unless it needs a hole to be other than the move left it.
    fn extended(self, jump: Jump) -> Option<Self> {
        let (needed, untouched) = (jump.mask() ^ jump.to.into(), jump.mask() ^ jump.mask() & self.touched);
        let (before, now) = (self.before | needed & untouched, self.after | needed & untouched);
        let (touched, after) = (self.touched | untouched, now ^ jump.mask());
        jump.is_legal(now).then_some(Self { touched, before, after, end: jump.to })
    }
}

/// The moves of a board, by their number of jumps.
pub(super) type Shapes = Vec<Vec<MoveShape>>;

/// Those of at most `longest` jumps. `None` if there are more than `most`.
pub(super) fn list(board: &Board, longest: u32, most: usize, control: &Control) -> Result<Option<Shapes>, Halt> {
    let standing = |end: Hole| MoveShape { touched: end.into(), before: end.into(), after: end.into(), end };
    let jumps_from = |hole| board.jumps().iter().copied().filter(|jump| jump.from == hole).collect();
    let jumps_from: Vec<Vec<Jump>> = board.holes().map(jumps_from).collect();
    let (mut by_length, mut total) = (vec![board.holes().map(standing).collect::<Vec<_>>()], 0);
    while let Some(shorter) = by_length.last().filter(|_| by_length.len() <= longest as usize) {
        control.check()?;
        let mut longer = Vec::new();
        for shape in shorter {
            longer.extend(jumps_from[shape.end.index()].iter().filter_map(|&jump| shape.extended(jump)));
            if total + longer.len() > most {
                return Ok(None);
            }
        }
        if longer.is_empty() {
            break;
        }
        longer.sort();
        longer.dedup();
        total += longer.len();
        by_length.push(longer);
    }
    Ok(Some(by_length))
}

/// The positions of one class that have `pegs` and, besides, pegs only in `free`.
///
/// Classes add up like vectors over GF(2), so these are one solution of a linear system plus any sum of `steps`.
pub(super) fn completions(
    board: &Board,
    pegs: Position,
    free: Position,
    class: Class,
) -> impl Iterator<Item = Position> {
    let (mut basis, mut steps): (Vec<(Class, Position)>, Vec<Position>) = Default::default();
    let reduce = |basis: &[(Class, Position)], class: Class, holes: Position| {
        basis.iter().fold((class, holes), |rest, vector| rest.min((rest.0 ^ vector.0, rest.1 ^ vector.1)))
    };
    for hole in free.holes() {
        match reduce(&basis, board.classes().of(hole.into()), hole.into()) {
            (rest, holes) if rest.bits() == 0 => steps.push(holes),
            vector => basis.push(vector),
        }
    }
    let (rest, first) = reduce(&basis, board.classes().of(pegs) ^ class, pegs);
    // In the order of a Gray code, each differs from the one before by one step.
    let mut count = 0u128;
    std::iter::successors((rest.bits() == 0).then_some(first), move |&position| {
        count += 1;
        Some(position ^ *steps.get(count.trailing_zeros() as usize)?)
    })
}
