//! Which moves of a game can be drawn on one board.

use pegsol_core::{Board, Hole, Jump, Position, Solution};

/// With more paths than this, a board takes longer to read than two boards do.
const MOST_MOVES: usize = 4;

/// One board of a figure.
#[derive(Clone, Debug)]
pub struct Panel {
    /// The pegs before any of the moves.
    pub pegs: Position,
    pub moves: Vec<DrawnMove>,
    pub caption: String,
}

/// Consecutive jumps by one peg.
#[derive(Clone, Debug)]
pub struct DrawnMove {
    /// Its place in the game, from 1.
    pub number: usize,
    pub jumps: Vec<Jump>,
}

impl Panel {
    /// A position with no moves.
    pub fn still(pegs: Position) -> Self {
        Self { pegs, moves: Vec::new(), caption: String::new() }
    }

    fn has_room_for(&self, board: &Board, next: &DrawnMove) -> bool {
        // Off a lattice, two paths may cross anywhere.
        board.grid().is_lattice()
            && self.moves.len() < MOST_MOVES
            && self.moves.iter().all(|earlier| !earlier.clashes_with(board, next))
    }
}

impl DrawnMove {
    pub fn start(&self) -> Hole {
        self.jumps[0].from
    }

    /// Every hole that the peg passes over or lands in, but for the last.
    fn passes(&self) -> Position {
        let overs = self.jumps.iter().map(|jump| jump.over);
        overs.chain(self.jumps[1..].iter().map(|jump| jump.from)).collect()
    }

    /// The point halfway along each step from a hole to its neighbour, doubled to keep it whole.
    fn midpoints(&self, board: &Board) -> Vec<(i32, i32)> {
        let steps = self.jumps.iter().flat_map(|jump| [(jump.from, jump.over), (jump.over, jump.to)]);
        steps.map(|(a, b)| (board.cell(a), board.cell(b))).map(|(a, b)| (a.0 + b.0, a.1 + b.1)).collect()
    }

    /// Whether this path and a `later` one would be hard to tell apart.
    ///
    /// One path may end on the other, since most moves land in a hole that another has just emptied.
    fn clashes_with(&self, board: &Board, later: &Self) -> bool {
        let (holes, later_holes) = (self.passes() | self.start().into(), later.passes() | later.start().into());
        let cross_at_a_hole = !(holes & later_holes).is_empty();
        // The board does not show a peg that has moved since, so there would be nothing to start from.
        let same_peg = self.jumps.last().is_some_and(|jump| jump.to == later.start());
        // Steps with one midpoint lie on each other, or are diagonals that cross.
        let midpoints = self.midpoints(board);
        let meet_between_holes = later.midpoints(board).iter().any(|point| midpoints.contains(point));
        cross_at_a_hole || same_peg || meet_between_holes
    }
}

/// The moves of `solution` in order, each on the same board as the one before if it clashes with none there.
pub fn group_moves(board: &Board, start: Position, solution: &Solution) -> Vec<Panel> {
    let (mut panels, mut pegs) = (Vec::<Panel>::new(), start);
    for (jumps, number) in solution.moves().zip(1..) {
        let next = DrawnMove { number, jumps: jumps.to_vec() };
        match panels.last_mut() {
            Some(panel) if panel.has_room_for(board, &next) => panel.moves.push(next),
            _ => panels.push(Panel { moves: vec![next], ..Panel::still(pegs) }),
        }
        pegs = jumps.iter().fold(pegs, |pegs, jump| pegs ^ jump.mask());
    }
    panels
}

#[cfg(test)]
mod tests {
    use pegsol_core::Grid;

    use super::*;

    /// How many moves are on each board, for a game on 5×5 with diagonal jumps.
    fn grouped(pegs: &str, game: &str) -> Vec<usize> {
        let board = Board::named("5x5").unwrap().with_grid(Grid::Diagonal);
        let (start, solution) = (board.holes_named(pegs).unwrap(), Solution::from_standard(&board, game).unwrap());
        solution.replay(&board, start).unwrap();
        group_moves(&board, start, &solution).iter().map(|panel| panel.moves.len()).collect()
    }

    #[test]
    fn paths_that_are_apart_or_only_touch_share_a_board() {
        assert_eq!(grouped("a1 b1 a5 b5", "a1-c1, a5-c5"), [2]);
        assert_eq!(grouped("a1 b1 b3 b2", "a1-c1, b3-b1"), [2]);
        assert_eq!(grouped("a2 b2 c1", "a2-c2, c1-c3"), [2]);
    }

    #[test]
    fn paths_that_cross_or_overlap_do_not() {
        assert_eq!(grouped("a2 b2 b4 b3 c1", "a2-c2, b4-b2, c1-a3"), [2, 1]);
        assert_eq!(grouped("a1 b2 d1 c2", "a1-c3, d1-b3"), [1, 1]);
        assert_eq!(grouped("a1 b1 d1", "a1-c1, d1-b1"), [1, 1]);
    }

    #[test]
    fn a_peg_moves_once_on_a_board() {
        assert_eq!(grouped("a1 b1 d1 a5 b5", "a1-c1, a5-c5, c1-e1"), [2, 1]);
    }
}
