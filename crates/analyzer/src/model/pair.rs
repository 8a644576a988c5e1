//! A start with a finish, and which pairs are the same problem.

use pegsol_core::{Board, Goal, Hole, Position, Symmetry};

/// A start, given by its vacant holes, and the hole where the last peg must stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pair {
    pub vacant: Position,
    pub finish: Hole,
}

impl Pair {
    pub fn start(self, board: &Board) -> Position {
        board.complement(self.vacant)
    }

    pub fn goal(self) -> Goal {
        Goal::Pattern(self.finish.into())
    }

    /// The least image of the pair, and a symmetry that gives it. Its start is [`canonical_start`].
    pub fn canonical(self, board: &Board) -> (Self, &Symmetry) {
        let image =
            |symmetry: &Symmetry| Self { vacant: symmetry.position(self.vacant), finish: symmetry.hole(self.finish) };
        let images = board.symmetries().iter().map(|symmetry| (image(symmetry), symmetry));
        images.min_by_key(|&(pair, _)| pair).expect("every board has the identity")
    }

    /// The same game played backwards on the complement, if the start has one vacancy.
    ///
    /// The two share their verdict, their winning positions (complemented) and their solutions
    /// (reversed), but not their fewest moves, odds or reachable positions.
    pub fn reversed(self) -> Option<Self> {
        self.vacant.single().map(|hole| Self { vacant: self.finish.into(), finish: hole })
    }

    /// One pair that stands for this one, its images and their reversals.
    pub fn undirected(self, board: &Board) -> Self {
        let forward = self.canonical(board).0;
        self.reversed().map_or(forward, |reversed| forward.min(reversed.canonical(board).0))
    }

    /// Whether start and finish are in one class. If not, the pair is impossible.
    pub fn passes_class_test(self, board: &Board) -> bool {
        board.classes().of(self.start(board)) == board.classes().of(self.finish.into())
    }

    /// For people: `d4 to d1`.
    pub fn name(self, board: &Board) -> String {
        format!("{} to {}", start_name(board, self.vacant), board.hole_name(self.finish))
    }
}

/// The least image of a start.
pub(crate) fn canonical_start(board: &Board, vacant: Position) -> Position {
    board.symmetries().iter().map(|symmetry| symmetry.position(vacant)).min().unwrap_or(vacant)
}

/// For people: `d4`, or `c1+d4`.
pub(crate) fn start_name(board: &Board, vacant: Position) -> String {
    board.hole_names(vacant).join("+")
}
