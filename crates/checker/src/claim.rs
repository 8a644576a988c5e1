//! What can be claimed, what becomes of a claim, and what the engines may suggest.

use pegsol_core::{Board, Goal, Position, Symmetry};

/// A statement about the games from one start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    /// The board.
    pub board: Board,
    /// The pegs at the start.
    pub start: Position,
    /// What is said of it.
    pub statement: Statement,
}

/// Counts are in decimal digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Statement {
    /// No game meets the goal.
    Impossible(Goal),
    /// No game meets the goal in fewer moves than this.
    AtLeast(Goal, u32),
    /// So many sequences of jumps meet the goal.
    Solutions(Goal, String),
    /// Play can produce so many positions, the start included.
    Reachable(String),
}

/// What became of a claim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It is true. For a count of solutions, it is true modulo the prime.
    Holds,
    /// It is false, and this is what was found instead.
    Fails(String),
    /// No method fits in the memory.
    TooLarge,
    /// The work was stopped first.
    NotReached,
}

/// A way to drop lost positions. Nothing in it is taken on trust.
#[derive(Clone, Debug)]
pub struct Suggestion {
    /// A weight for each hole, which should be a pagoda.
    pub weights: Vec<i64>,
    /// A few holes to follow exactly, or none.
    pub window: Position,
}

/// Hints that make a search shorter. Bad ones can only make it longer.
pub trait Advice: Sync {
    /// Something that may show that `position` reaches none of `goals`.
    fn separate(&self, board: &Board, position: Position, goals: &[Position]) -> Option<Suggestion>;

    /// Some ways to cut the board into disjoint regions, of which many should be full at `start`.
    fn regions(&self, board: &Board, start: Position, goal: Goal) -> Vec<Vec<Position>>;
}

/// Leaves the checker to itself.
pub struct NoAdvice;

impl Advice for NoAdvice {
    fn separate(&self, _: &Board, _: Position, _: &[Position]) -> Option<Suggestion> {
        None
    }

    fn regions(&self, _: &Board, _: Position, _: Goal) -> Vec<Vec<Position>> {
        Vec::new()
    }
}

impl Claim {
    /// The start and the statement that stand for all of this claim's images.
    pub(crate) fn least_image(&self) -> (Position, Statement) {
        let image = |symmetry: &Symmetry| {
            let map = |goal: &Goal| match *goal {
                Goal::Pattern(pattern) => Goal::Pattern(symmetry.position(pattern)),
                other => other,
            };
            let statement = match &self.statement {
                Statement::Impossible(goal) => Statement::Impossible(map(goal)),
                Statement::AtLeast(goal, moves) => Statement::AtLeast(map(goal), *moves),
                Statement::Solutions(goal, count) => Statement::Solutions(map(goal), count.clone()),
                Statement::Reachable(count) => Statement::Reachable(count.clone()),
            };
            (symmetry.position(self.start), statement)
        };
        self.board.symmetries().iter().map(image).min().expect("the identity is a symmetry")
    }
}

impl Statement {
    pub(crate) fn goal(&self) -> Option<Goal> {
        match *self {
            Self::Impossible(goal) | Self::AtLeast(goal, _) | Self::Solutions(goal, _) => Some(goal),
            Self::Reachable(_) => None,
        }
    }
}
