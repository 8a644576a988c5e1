//! Facts as records hold them. A page has its board and what was asked, so it stands alone, and the loss of one
//! costs only its own facts.

use pegsol_core::{Board, Goal, Notation, Pagoda, Position, Solution};
use serde::{Deserialize, Serialize};

use crate::{
    facts::{Fact, FewestPegs, MoveBounds, PairFacts, StartFacts},
    model::{
        BoardInfo, Extensions, Field, GoalInfo, Measure, Measurements, Pair, Problem, Reason, RequestInfo, Scope,
        Subject, Value, Verdict, canonical_start, check_games, check_verdict,
    },
};

/// What some facts were found for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Asked {
    /// A job's starts and finishes. Its facts are of canonical starts and pairs.
    Job(Scope),
    Problem(Problem),
}

/// Facts of one board. In one that was read, every solution and proof holds.
#[derive(Clone, Debug)]
pub(crate) struct Page {
    pub board: Board,
    pub asked: Asked,
    pub facts: Vec<Fact>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredPage {
    #[serde(default, skip_serializing_if = "Extensions::is_empty")]
    pub extensions: Extensions,
    pub board: BoardInfo,
    #[serde(skip_serializing_if = "Option::is_none")]
    request: Option<RequestInfo>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<StoredProblem>,
    facts: Vec<StoredFact>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct StoredProblem {
    pub pegs: String,
    pub goal: GoalInfo,
    measures: Vec<Measure>,
    first_jumps: bool,
    max_moves: Option<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum StoredFact {
    Start {
        vacant: String,
        #[serde(flatten)]
        values: StoredValues,
        #[serde(skip_serializing_if = "Option::is_none")]
        fewest: Option<FewestPegs>,
    },
    Pair {
        vacant: String,
        /// A goal of one hole. Any other is in `goal`.
        #[serde(skip_serializing_if = "Option::is_none")]
        finish: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        goal: Option<GoalInfo>,
        #[serde(skip_serializing_if = "Option::is_none")]
        proof: Option<StoredProof>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        settled: bool,
        #[serde(default, skip_serializing_if = "MoveBounds::is_empty")]
        moves: MoveBounds,
        #[serde(skip_serializing_if = "Option::is_none")]
        winning_first_jumps: Option<u32>,
        #[serde(flatten)]
        values: StoredValues,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum StoredProof {
    Shortest(String),
    Solution(String),
    Class,
    Pagoda(Vec<i64>),
    Exhaustion,
}

/// Values by the names of their fields. A name that no field has is passed over, and stays in its record.
pub(super) type StoredValues = serde_json::Map<String, serde_json::Value>;

pub(super) fn names(board: &Board, holes: Position) -> String {
    board.hole_names(holes).join(",")
}

impl StoredPage {
    pub fn new(Page { board, asked, facts }: &Page) -> Self {
        let facts: Vec<_> = facts.iter().map(|fact| StoredFact::new(board, fact)).collect();
        let mut page =
            Self { extensions: Extensions::default(), board: board.into(), request: None, problem: None, facts };
        match asked {
            Asked::Job(scope) => {
                let has_bounds =
                    page.facts.iter().any(|it| matches!(it, StoredFact::Pair { moves, .. } if !moves.is_empty()));
                page.extensions =
                    Extensions::of(page.request.insert(scope.to_info())).with_board(board).with_bounds(has_bounds);
            }
            &Asked::Problem(Problem { start, goal, measures, first_jumps, max_moves }) => {
                let (pegs, goal, measures) =
                    (names(board, start), GoalInfo::new(board, goal), measures.iter().collect());
                page.problem = Some(StoredProblem { pegs, goal, measures, first_jumps, max_moves });
            }
        }
        page
    }

    /// `None` unless everything in it is well formed and every proof in it holds. `board` is its own.
    pub fn checked(self, board: Board) -> Option<Page> {
        let asked = match (&self.request, self.problem) {
            (Some(request), None) => {
                let is_sound = |scope: &Scope| scope.requests().iter().all(|request| request.check().is_ok());
                Asked::Job(Scope::from_info(&board, request).ok().filter(is_sound)?)
            }
            (None, Some(StoredProblem { pegs, goal, measures, first_jumps, max_moves })) => {
                let (start, goal) = (board.holes_named(&pegs).ok()?, goal.to_goal(&board)?);
                let problem = Problem { start, goal, measures: measures.into_iter().collect(), first_jumps, max_moves };
                Asked::Problem(problem.checked(&board).ok()?)
            }
            _ => return None,
        };
        let facts: Vec<Fact> = self.facts.into_iter().map(|fact| fact.checked(&board)).collect::<Option<_>>()?;
        let is_a_jobs = |fact: &Fact| match *fact {
            Fact::Start(vacant, _) => vacant == canonical_start(&board, vacant),
            Fact::Pair(pair, _) => pair == pair.canonical(&board).0 && pair.passes_class_test(&board),
        };
        (self.request.is_none() || facts.iter().all(is_a_jobs)).then_some(Page { board, asked, facts })
    }
}

impl StoredFact {
    fn new(board: &Board, fact: &Fact) -> Self {
        let text = |game: &Solution| game.write(board, Notation::Standard);
        let by_name = |values: &Measurements| {
            values.iter().map(|(field, value)| (field.name().to_owned(), value.to_json(&text))).collect()
        };
        match fact {
            Fact::Start(vacant, facts) => {
                Self::Start { vacant: names(board, *vacant), values: by_name(&facts.values), fewest: facts.fewest }
            }
            Fact::Pair(pair, facts) => {
                let is_shortest = facts.bounds().proved().is_some();
                Self::Pair {
                    vacant: names(board, pair.vacant),
                    finish: pair.finish().map(|hole| board.hole_name(hole)),
                    goal: pair.finish().is_none().then(|| GoalInfo::new(board, pair.goal)),
                    proof: facts.verdict.as_ref().map(|verdict| match verdict {
                        Verdict::Solvable(solution) if is_shortest => StoredProof::Shortest(text(solution)),
                        Verdict::Solvable(solution) => StoredProof::Solution(text(solution)),
                        Verdict::Impossible(Reason::Class) => StoredProof::Class,
                        Verdict::Impossible(Reason::Pagoda(pagoda)) => StoredProof::Pagoda(pagoda.weights().to_vec()),
                        Verdict::Impossible(Reason::Exhaustion) => StoredProof::Exhaustion,
                        Verdict::Unknown(_) => unreachable!("facts have no unknown verdict"),
                    }),
                    settled: facts.is_settled && !is_shortest,
                    moves: if is_shortest { MoveBounds::default() } else { facts.moves.clone() },
                    winning_first_jumps: facts.winning_first_jumps,
                    values: by_name(&facts.values),
                }
            }
        }
    }

    /// `None` unless it is well formed and its proof holds.
    pub fn checked(self, board: &Board) -> Option<Fact> {
        let holes = |names: &str| if names.is_empty() { Some(Position::EMPTY) } else { board.holes_named(names).ok() };
        match self {
            Self::Start { vacant, values, fewest } => {
                let (vacant, start) = holes(&vacant).map(|vacant| (vacant, board.complement(vacant)))?;
                let facts = StartFacts { fewest, values: by_field(board, (start, None), &values)?, limit: None };
                let is_in_range = |best: FewestPegs| (start.len().min(1)..=start.len()).contains(&best.pegs);
                fewest.is_none_or(is_in_range).then_some(Fact::Start(vacant, facts))
            }
            Self::Pair { vacant, finish, goal, proof, settled, moves, winning_first_jumps, values } => {
                let goal = finish.map(|hole| GoalInfo::Holes(vec![hole])).xor(goal)?.to_goal(board)?;
                let pair = Pair { vacant: holes(&vacant)?, goal };
                let mut facts = proof.map_or(Some(PairFacts::default()), |proof| proof.to_facts(board))?;
                facts.verdict.iter().try_for_each(|verdict| check_verdict(board, pair.ends(board), verdict).ok())?;
                facts.moves.join(moves);
                facts.is_settled |= settled;
                let values = by_field(board, (pair.start(board), Some(goal)), &values)?;
                Some(Fact::Pair(pair, PairFacts { winning_first_jumps, values, ..facts }))
            }
        }
    }
}

impl StoredProof {
    fn to_facts(&self, board: &Board) -> Option<PairFacts> {
        let reason = match self {
            Self::Shortest(text) => return Solution::from_standard(board, text).map(PairFacts::shortest),
            Self::Solution(text) => return Solution::from_standard(board, text).map(|it| Verdict::Solvable(it).into()),
            Self::Class => Reason::Class,
            Self::Pagoda(weights) => Reason::Pagoda(Pagoda::new(board, weights.clone())?),
            Self::Exhaustion => Reason::Exhaustion,
        };
        Some(Verdict::Impossible(reason).into())
    }
}

/// The values of a start or, with a goal, of a pair. `None` if one cannot be its field's.
fn by_field(board: &Board, problem: (Position, Option<Goal>), stored: &StoredValues) -> Option<Measurements> {
    let fields = Field::of(if problem.1.is_some() { Subject::Pair } else { Subject::Start });
    let parsed = |(field, json): (Field, _)| {
        let value = Value::from_json(field.kind(), json, &|text| Solution::from_standard(board, text))?;
        value.is_in_range(board).then_some((field, value))
    };
    let present = fields.filter_map(|field| Some((field, stored.get(field.name())?)));
    let values: Measurements = present.map(parsed).collect::<Option<_>>()?;
    check_games(board, problem, |field| values.get(&field).cloned()).ok().map(|_| values)
}
