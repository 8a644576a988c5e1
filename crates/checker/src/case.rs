//! The claims about one start, and the choice of a method for each.
//!
//! What a sparse search will cost is not known in advance, so it is tried again in each round with a larger budget. The cost
//! of a dense pass is known. It runs once the searches have been allowed a good part of that, and settles many claims at once.

use pegsol_core::{Board, Goal, Position, Regions};

use crate::{
    budget::{Budget, GaveUp, Limits},
    carried::{Arrival, FewestMoves, Prime, Reached},
    claim::{Advice, Outcome, Statement},
    dense, meet, sparse,
};

/// A dense pass runs once each of its claims may have one position for so many of its values.
const VALUES_PER_POSITION: f64 = 500.0;

pub struct Case<'a> {
    board: &'a Board,
    start: Position,
    claims: Vec<Entry>,
}

struct Entry {
    statement: Statement,
    outcome: Option<Outcome>,
    /// Whether a sparse search for it has run out of memory.
    needs_dense: bool,
}

impl<'a> Case<'a> {
    pub fn new(board: &'a Board, start: Position) -> Self {
        Self { board, start, claims: Vec::new() }
    }

    /// Returns the claim's number.
    pub fn add(&mut self, statement: Statement) -> usize {
        self.claims.iter().position(|it| it.statement == statement).unwrap_or_else(|| {
            self.claims.push(Entry { statement, outcome: None, needs_dense: false });
            self.claims.len() - 1
        })
    }

    pub fn open(&self) -> usize {
        self.claims.iter().filter(|it| it.outcome.is_none()).count()
    }

    pub fn outcome(&self, number: usize) -> Outcome {
        self.claims[number].outcome.clone().unwrap_or(Outcome::NotReached)
    }

    /// One round, in which each claim may cost so many `positions`.
    pub fn work(&mut self, positions: u64, prime: Prime, advice: &dyn Advice, limits: &Limits) {
        let (board, start) = (self.board, self.start);
        let open = self.claims.iter_mut().filter(|it| it.outcome.is_none());
        let (bounds, others): (Vec<_>, Vec<_>) = open.partition(|it| matches!(it.statement, Statement::AtLeast(..)));
        for (mut claims, are_bounds) in [(others, false), (bounds, true)].into_iter().filter(|it| !it.0.is_empty()) {
            let goals = Vec::from_iter(claims.iter().map(|it| it.statement.goal().unwrap_or(Goal::Any)));
            let (problem, budget) = ((start, &goals[..]), || Budget::new(limits, positions));
            let value_bytes = if are_bounds { size_of::<Arrival<u64>>() } else { size_of::<u32>() };
            let dense = dense::size(board, start, value_bytes).filter(|&(_, bytes)| bytes <= limits.memory as f64);

            if dense.is_some_and(|(values, _)| values <= (positions as f64) * claims.len() as f64 * VALUES_PER_POSITION)
            {
                if !are_bounds {
                    dense::carry(board, &prime, problem, &budget())
                        .iter()
                        .for_each(|it| judge_counts(&mut claims, it, prime));
                } else if let Ok(reached) = dense::carry(board, &FewestMoves::<u64>::default(), problem, &budget()) {
                    let moves = reached.at_goals.into_iter().map(Arrival::moves);
                    claims.iter_mut().zip(moves).for_each(|(claim, moves)| claim.judge_moves(moves));
                }
                continue;
            }
            // One pass gives every count, and a search of its own does better for any other claim.
            let (mut counted, mut pass) = (None, || sparse::carry(board, &prime, problem, &|_, _| true, &budget()));
            for number in (0..claims.len()).filter(|&it| !claims[it].needs_dense).collect::<Vec<_>>() {
                let claim = &mut *claims[number];
                let tried = match claim.statement {
                    _ if claim.outcome.is_some() => Ok(()),
                    Statement::AtLeast(goal, moves) => fewer_moves(board, (start, goal), moves, advice, &budget())
                        .map(|found| claim.judge_moves(found)),
                    Statement::Impossible(goal) if let Some(ends) = ends(board, start, goal) => {
                        meet::reaches(board, start, &ends, advice, &budget()).map(|found| claim.judge_verdict(found))
                    }
                    _ => match counted.get_or_insert_with(&mut pass) {
                        Ok(reached) => Ok(reached).map(|reached| judge_counts(&mut claims, reached, prime)),
                        Err(gave_up) => Err(*gave_up),
                    },
                };
                claims[number].needs_dense = tried == Err(GaveUp::TooLarge);
            }
            for claim in claims.into_iter().filter(|it| it.needs_dense && dense.is_none()) {
                claim.outcome.get_or_insert(Outcome::TooLarge);
            }
        }
    }
}

/// The positions that meet `goal`, if they are few and have no more pegs than `start`.
fn ends(board: &Board, start: Position, goal: Goal) -> Option<Vec<Position>> {
    let all = match goal {
        Goal::Pattern(pattern) => vec![pattern],
        _ if goal.pegs() == 1 => board.holes().map(Position::from).collect(),
        _ => return None,
    };
    let in_class = all.into_iter().filter(|&end| board.classes().of(end) == board.classes().of(start));
    (goal.pegs() <= start.len()).then(|| in_class.collect())
}

/// The fewest moves, if they are fewer than `claimed`. A line is dropped once its regions show that it needs as many.
fn fewer_moves(
    board: &Board,
    (start, goal): (Position, Goal),
    claimed: u32,
    advice: &dyn Advice,
    budget: &Budget,
) -> Result<Option<u32>, GaveUp> {
    let mut all =
        Vec::from_iter(advice.regions(board, start, goal).into_iter().filter_map(|it| Regions::new(board, it)));
    all.push(Regions::default());
    let keep = |pegs, arrival: Arrival<u128>| {
        let (moves, moving) = (arrival.moves().unwrap_or(0), Position::from_bits(arrival.landed()));
        all.iter().all(|regions| moves + regions.moves_needed(pegs, moving, goal) < claimed)
    };
    Ok(sparse::carry(board, &FewestMoves::default(), (start, &[goal]), &keep, budget)?.at_goals[0].moves())
}

/// `reached` has a value for each of the `claims`.
fn judge_counts(claims: &mut [&mut Entry], reached: &Reached<u32>, prime: Prime) {
    for (claim, &value) in claims.iter_mut().zip(&reached.at_goals) {
        let (positions, modulus) = (reached.positions, prime.get());
        match &claim.statement {
            Statement::Reachable(stated) => {
                claim.settle(*stated == positions.to_string(), format!("there are {positions}"))
            }
            Statement::Solutions(_, stated) => {
                claim.settle(prime.agrees(stated, value), format!("modulo {modulus} there are {}", value % modulus));
            }
            _ => claim.judge_verdict(value != 0),
        }
    }
}

impl Entry {
    fn judge_verdict(&mut self, has_solution: bool) {
        self.settle(!has_solution, "it has a solution".to_owned());
    }

    fn judge_moves(&mut self, found: Option<u32>) {
        let holds = matches!(self.statement, Statement::AtLeast(_, claimed) if found.is_none_or(|it| it >= claimed));
        self.settle(holds, format!("{} moves suffice", found.unwrap_or(0)));
    }

    fn settle(&mut self, holds: bool, otherwise: String) {
        self.outcome = Some(if holds { Outcome::Holds } else { Outcome::Fails(otherwise) });
    }
}
