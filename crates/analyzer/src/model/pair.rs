//! A start with a goal, and which pairs are the same problem.

use pegsol_core::{Board, Goal, Hole, Position, Symmetry};

use super::goal_info::GoalInfo;

/// A start, given by its vacant holes, and a goal. In an analysis the goal is one peg in a finishing hole.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Pair {
    pub vacant: Position,
    pub goal: Goal,
}

impl Pair {
    pub fn new(vacant: Position, finish: Hole) -> Self {
        Self { vacant, goal: Goal::Pattern(finish.into()) }
    }

    pub fn start(self, board: &Board) -> Position {
        board.complement(self.vacant)
    }

    /// The start's pegs and the goal, as the engines take them.
    pub fn ends(self, board: &Board) -> (Position, Goal) {
        (self.start(board), self.goal)
    }

    /// The hole where the last peg must stand, if that is the goal.
    pub fn finish(self) -> Option<Hole> {
        if let Goal::Pattern(pattern) = self.goal { pattern.single() } else { None }
    }

    /// The pair with the centre for its finish, if its goal is one peg anywhere. A solution ends there if it can.
    pub fn to_centre(self, board: &Board) -> Option<Self> {
        (self.goal == Goal::Any).then(|| board.centre()).flatten().map(|centre| Self::new(self.vacant, centre))
    }

    /// The least image of the pair, and a symmetry that gives it. Its start is [`canonical_start`].
    pub fn canonical(self, board: &Board) -> (Self, &Symmetry) {
        let image = |symmetry: &Symmetry| Self {
            vacant: symmetry.position(self.vacant),
            goal: if let Goal::Pattern(pegs) = self.goal { Goal::Pattern(symmetry.position(pegs)) } else { self.goal },
        };
        let images = board.symmetries().iter().map(|symmetry| (image(symmetry), symmetry));
        images.min_by_key(|&(pair, _)| pair).expect("every board has the identity")
    }

    /// The same game played backwards on the complement, if it goes from one vacancy to one peg.
    ///
    /// The two share their verdict, their winning positions (complemented) and their solutions
    /// (reversed), but not their fewest moves, odds or reachable positions.
    pub fn reversed(self) -> Option<Self> {
        Some(Self::new(self.finish()?.into(), self.vacant.single()?))
    }

    /// One pair that stands for this one, its images and their reversals.
    pub fn undirected(self, board: &Board) -> Self {
        let forward = self.canonical(board).0;
        self.reversed().map_or(forward, |reversed| forward.min(reversed.canonical(board).0))
    }

    /// False if the goal is a pattern of another class than the start, which makes the pair impossible.
    pub fn passes_class_test(self, board: &Board) -> bool {
        let Goal::Pattern(pattern) = self.goal else { return true };
        board.classes().of(self.start(board)) == board.classes().of(pattern)
    }

    /// For people: `d4 to d1`, or `d4 to any 2 pegs`.
    pub fn name(self, board: &Board) -> String {
        let goal = match GoalInfo::new(board, self.goal) {
            GoalInfo::Holes(holes) => holes.join("+"),
            _ if self.goal.pegs() == 1 => "any hole".to_owned(),
            _ => format!("any {} pegs", self.goal.pegs()),
        };
        format!("{} to {goal}", start_name(board, self.vacant))
    }
}

/// No game leaves fewer pegs than this if `goal` is impossible.
pub(crate) fn least_short_of(goal: Goal) -> u32 {
    if let Goal::Pattern(_) = goal { 1 } else { goal.pegs() + 1 }
}

/// The least image of a start.
pub(crate) fn canonical_start(board: &Board, vacant: Position) -> Position {
    board.symmetries().iter().map(|symmetry| symmetry.position(vacant)).min().unwrap_or(vacant)
}

/// For people: `d4`, or `c1+d4`.
pub(crate) fn start_name(board: &Board, vacant: Position) -> String {
    board.hole_names(vacant).join("+")
}
