//! A [`Solved`] as JSON.

use pegsol_core::{Notation, Solution};
use serde::{Serialize, Serializer, ser::SerializeMap};

use super::solved::Solved;
use crate::model::{Field, Kind, Value};

impl Solved {
    /// Serializes like the result itself, but with each game as `write` gives it.
    pub fn with_notation<'a>(&'a self, write: &'a dyn Fn(&Solution) -> String) -> impl Serialize + 'a {
        Written { solved: self, write }
    }

    /// A field's key in the JSON. It is [`Field::name`], unless a start and a pair would share that.
    pub fn key(field: Field) -> &'static str {
        if field == Field::ReachableLevels { "reachable_levels" } else { field.name() }
    }
}

impl Serialize for Solved {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.with_notation(&|game| game.write(&self.board, Notation::Standard)).serialize(serializer)
    }
}

struct Written<'a> {
    solved: &'a Solved,
    write: &'a dyn Fn(&Solution) -> String,
}

impl Serialize for Written<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (solved, board) = (self.solved, &self.solved.board);
        let mut map = serializer.serialize_map(None)?;
        solved.problem.max_moves.iter().try_for_each(|most| map.serialize_entry("max_moves", most))?;
        map.serialize_entry("verdict", &solved.verdict.kind())?;
        if let Some(reason) = solved.verdict.reason() {
            map.serialize_entry("reason", &reason.kind())?;
            reason.weights(board).iter().try_for_each(|weights| map.serialize_entry("pagoda", weights))?;
        }
        if let Some(fewest) = solved.fewest {
            map.serialize_entry("fewest_pegs", &fewest.pegs)?;
            map.serialize_entry("fewest_pegs_proved", &fewest.proved)?;
        }
        if let Some(solution) = solved.verdict.solution() {
            let left = solution.jumps().iter().fold(solved.problem.start, |pegs, jump| pegs ^ jump.mask());
            map.serialize_entry("solution", &(self.write)(solution))?;
            map.serialize_entry("jumps", &solution.jumps().len())?;
            map.serialize_entry("moves", &solution.moves().count())?;
            map.serialize_entry("left", &board.hole_names(left))?;
        }
        self.fields(&mut map, |kind| !kind.is_table())?;
        for (key, bound) in
            [("shortest_at_least", solved.shortest_at_least), ("shortest_at_most", solved.shortest_at_most)]
        {
            bound.iter().try_for_each(|bound| map.serialize_entry(key, bound))?;
        }
        if let Some(first_jumps) = solved.first_jumps {
            map.serialize_entry("first_jumps", &first_jumps)?;
            map.serialize_entry("winning_first_jumps", &solved.winning_first_jumps)?;
        }
        self.fields(&mut map, Kind::is_table)?;
        if let Some(limit) = solved.limit {
            map.serialize_entry("complete", &false)?;
            map.serialize_entry("limit", &limit)?;
        }
        map.end()
    }
}

impl Written<'_> {
    fn rewritten(&self, value: Value) -> Value {
        value.game(&self.solved.board).map_or(value, |game| Value::Game((self.write)(&game)))
    }

    fn fields<M: SerializeMap>(&self, map: &mut M, of_kind: fn(Kind) -> bool) -> Result<(), M::Error> {
        let values = Field::ALL
            .iter()
            .filter(|field| of_kind(field.kind()))
            .map(|&field| (field, self.solved.get(field).map(|value| self.rewritten(value))));
        values
            .filter(|(_, value)| !value.is_absent())
            .try_for_each(|(field, value)| map.serialize_entry(Solved::key(field), &value))
    }
}
