//! What `pegsol solve` prints for a position, which is one line of a pack.

use pegsol_core::{
    Board, CountFrom, Notation, Position, Solution,
    read::{GameOptions, read_game},
};
use serde_json::Deserializer;

use super::{
    ResultError,
    entry::{EntryReader, EntryWriter, Object, get, holes},
    printable, without_bom,
};
use crate::{
    facts::Facts,
    model::{BoardInfo, Field, GoalInfo, Kind, Measured, Measures, Problem},
    results::solved::Solved,
};

/// One result in the JSON of `pegsol solve`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SolvedLine {
    /// Its place in a pack.
    pub level: Option<usize>,
    /// `None` for a level that was bad, or that there was no time to read.
    pub solved: Option<Solved>,
    /// Why it is bad, if it is.
    pub error: Option<String>,
    /// What it says that could not be read, or that does not fit its solution.
    pub(in crate::results) flaws: Vec<String>,
}

impl Solved {
    /// The `format` of its JSON.
    pub const FORMAT: &str = "pegsol-solution";

    /// A field's key in the JSON. It is [`Field::name`], unless a start and a pair would share that.
    pub fn key(field: Field) -> &'static str {
        if field == Field::ReachableLevels { "reachable_levels" } else { field.name() }
    }

    /// The fields that `pegsol solve` prints after the board, the pegs and the goal, with each game as `write_game` gives it.
    pub fn to_json(&self, write_game: &dyn Fn(&Solution) -> String) -> Object {
        let mut entry = EntryWriter { object: Object::new(), board: self.board(), write_game };
        let fields = |is_table| Field::ALL.iter().copied().filter(move |field| field.kind().is_table() == is_table);
        entry.put("max_moves", self.problem.max_moves);
        entry.verdict(&self.verdict);
        self.fewest.into_iter().for_each(|fewest| entry.fewest(fewest));
        entry.put("solution", self.verdict.solution().map(write_game));
        entry.object.extend(self.solution_facts());
        entry.figures(self, fields(false), Self::key);
        entry.put("first_jumps", self.first_jumps());
        self.winning_first_jumps.clone().map(Into::into).write(&mut entry.object, "winning_first_jumps", write_game);
        entry.figures(self, fields(true), Self::key);
        entry.put("complete", self.limit.map(|_| false));
        entry.put("limit", self.limit);
        entry.object
    }

    /// The fields that follow from the solution.
    fn solution_facts(&self) -> Vec<(String, serde_json::Value)> {
        let Some(solution) = self.verdict.solution() else { return Vec::new() };
        let left = solution.jumps().iter().fold(self.problem.start, |pegs, jump| pegs ^ jump.mask());
        vec![
            ("jumps".to_owned(), solution.jumps().len().into()),
            ("moves".to_owned(), solution.moves().count().into()),
            ("left".to_owned(), self.board().hole_names(left).into()),
        ]
    }
}

impl SolvedLine {
    /// Reads the results one by one, and checks their shape and their hole names. Whether they are true is for the
    /// [`Audit`](crate::Audit) to say. `None` unless the bytes begin with such a result.
    pub fn read_all(bytes: &[u8]) -> Option<impl Iterator<Item = Result<Self, ResultError>>> {
        #[derive(serde::Deserialize)]
        struct Heading {
            format: String,
        }
        let stream = || Deserializer::from_slice(without_bom(bytes));
        stream().into_iter::<Heading>().next()?.ok().filter(|first| first.format == Solved::FORMAT)?;
        Some(stream().into_iter().map(|object| Self::read(&object.map_err(ResultError::damaged)?)))
    }

    fn read(object: &Object) -> Result<Self, ResultError> {
        match (get::<String>(object, "format")?, get(object, "version")?) {
            (format, _) if format != Solved::FORMAT => {
                Err(ResultError::damaged(format!("it has a {}", printable(format))))?
            }
            (_, version @ 2..) => Err(ResultError::Newer(version))?,
            _ => {}
        }
        let mut line =
            Self { level: get(object, "level")?, solved: None, error: get(object, "error")?, flaws: Vec::new() };
        if line.error.is_some() || !object.contains_key("board") && get::<String>(object, "verdict")? == "unknown" {
            return Ok(line);
        }
        let board = &get::<BoardInfo>(object, "board")?.to_board().map_err(ResultError::damaged)?;
        let start = holes(object, "pegs", board)?;
        let goal = get::<GoalInfo>(object, "goal")?
            .to_goal(board)
            .ok_or(ResultError::damaged("its goal is not on its board"))?;
        let read_game = &|text: &str| in_any_notation(board, start, text);
        let mut entry = EntryReader { object, board, read_game, flaws: Vec::new() };
        let (verdict, figures) = (entry.verdict()?, entry.figures(Field::ALL.iter().copied(), Solved::key)?);
        let first_jumps = Measured::read(object, "winning_first_jumps", Kind::Number, read_game);
        let first_jumps = first_jumps.ok_or(ResultError::damaged("winning_first_jumps is not a number"))?;
        let problem = Problem::new(start, goal)
            .measures(Measures::giving(Field::ALL.iter().copied().filter(|&field| !figures.get(field).is_absent())))
            .first_jumps(!first_jumps.is_absent())
            .max_moves(get(object, "max_moves")?);
        let solved = Solved {
            verdict,
            fewest: object.contains_key("fewest_pegs").then(|| entry.fewest()).transpose()?,
            figures,
            winning_first_jumps: first_jumps.map(|number| number.try_into().unwrap_or_default()),
            limit: get(object, "limit")?,
            problem: problem.checked(board).map_err(ResultError::damaged)?,
            facts: Facts::new(board),
        };
        line.flaws = entry.flaws;
        let implied =
            solved.solution_facts().into_iter().chain([("first_jumps".to_owned(), solved.first_jumps().into())]);
        for (key, value) in implied.filter(|(key, value)| object.get(key).is_some_and(|stated| stated != value)) {
            line.flaws.push(format!("{key} is {}, and should be {value}", printable(&object[&key])));
        }
        Ok(Self { solved: Some(solved), ..line })
    }
}

/// A game from `start`. The JSON does not say how its holes are numbered, so this is the first reading that is legal.
fn in_any_notation(board: &Board, start: Position, text: &str) -> Option<Solution> {
    let numbered = |(notation, count_from)| {
        let mut options = GameOptions::default();
        (options.notation, options.count_from) = (Some(notation), count_from);
        let jumps = read_game(text.as_bytes(), board, start, options).ok()?.jumps;
        let game: Solution = jumps.iter().map(|jump| jump.on(board)).collect::<Option<_>>()?;
        (game.write_counting(board, notation, count_from) == text).then_some(game)
    };
    let countings = [Notation::Numbers, Notation::Coords].map(|it| [(it, CountFrom::One), (it, CountFrom::Zero)]);
    let readings =
        || Solution::from_standard(board, text).into_iter().chain(countings.into_iter().flatten().filter_map(numbered));
    readings().find(|game| game.replay(board, start).is_ok()).or_else(|| readings().next())
}
