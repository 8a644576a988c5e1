//! The fields that a start, a finish and a solved position have in common.

use indexmap::IndexMap;
use pegsol_core::{Board, Pagoda, Position, Solution};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::ResultError;
use crate::model::{Fewest, Field, Figures, Kind, Limit, Measured, Reason, ReasonKind, Verdict, VerdictKind};

pub(super) type Object = serde_json::Map<String, Value>;

/// An object that is being written.
pub(super) struct EntryWriter<'a> {
    pub object: Object,
    pub board: &'a Board,
    pub write_game: &'a dyn Fn(&Solution) -> String,
}

impl EntryWriter<'_> {
    /// `None` leaves the field out.
    pub fn put(&mut self, key: &str, value: impl serde::Serialize) {
        self.object.extend(Some(json!(value)).filter(|value| !value.is_null()).map(|value| (key.to_owned(), value)));
    }

    /// All but the solution.
    pub fn verdict(&mut self, verdict: &Verdict) {
        self.put("verdict", verdict.kind());
        self.put("reason", verdict.reason().map(Reason::kind));
        self.put("pagoda", verdict.reason().and_then(|reason| reason.weights(self.board)));
    }

    pub fn fewest(&mut self, fewest: Fewest) {
        self.put("fewest_pegs", fewest.pegs);
        self.put("fewest_pegs_proved", fewest.proved);
    }

    pub fn figures(&mut self, figures: &Figures, fields: impl Iterator<Item = Field>, key: fn(Field) -> &'static str) {
        fields.for_each(|field| figures.get(field).write(&mut self.object, key(field), self.write_game));
    }
}

/// An object that is being read.
pub(super) struct EntryReader<'a> {
    pub object: &'a Object,
    pub board: &'a Board,
    pub read_game: &'a dyn Fn(&str) -> Option<Solution>,
    /// Evidence that is missing or makes no sense. It is left out, and the rest is read.
    pub flaws: Vec<String>,
}

/// A field of `object`. A missing one is read as null.
pub(super) fn get<T: DeserializeOwned>(object: &Object, key: &str) -> Result<T, ResultError> {
    T::deserialize(object.get(key).unwrap_or(&Value::Null))
        .map_err(|error| ResultError::damaged(format!("{key}: {error}")))
}

/// A list of hole names in `object`.
pub(super) fn holes(object: &Object, key: &str, board: &Board) -> Result<Position, ResultError> {
    board.holes_named(&get::<Vec<String>>(object, key)?.join(",")).map_err(ResultError::damaged)
}

impl EntryReader<'_> {
    pub fn verdict(&mut self) -> Result<Verdict, ResultError> {
        use {ReasonKind::*, VerdictKind::*};
        let (object, board) = (self.object, self.board);
        let unknown = Verdict::Unknown(get::<Option<_>>(object, "limit")?.unwrap_or(Limit::Interrupted));
        let weights = get::<Option<IndexMap<String, i64>>>(object, "pagoda")?;
        let verdict = match (
            get(object, "verdict")?,
            get::<Option<String>>(object, "solution")?,
            get(object, "reason")?,
            weights,
        ) {
            (Solvable, Some(text), None, None) => {
                (self.read_game)(&text).map(Verdict::Solvable).ok_or("its solution is not a list of this board's jumps")
            }
            (Impossible, None, Some(Pagoda), Some(named)) => pagoda(board, &named)?
                .map(|pagoda| Verdict::Impossible(Reason::Pagoda(pagoda)))
                .ok_or("its weights are not a pagoda: some jump raises their total"),
            (Impossible, None, Some(Class), None) => Ok(Verdict::Impossible(Reason::Class)),
            (Impossible, None, Some(Exhaustion), None) => Ok(Verdict::Impossible(Reason::Exhaustion)),
            (Unknown, None, None, None) => Ok(unknown.clone()),
            (Solvable, None, ..) => Err("it is solvable, but has no solution"),
            (Impossible, _, None, _) => Err("it is impossible, but has no reason"),
            (Impossible, _, Some(Pagoda), None) => Err("its reason is pagoda, but it has no weights"),
            _ => Err("it has a solution, reason or pagoda that does not go with its verdict"),
        };
        self.flaws.extend(verdict.as_ref().err().map(|flaw| flaw.to_string()));
        Ok(verdict.unwrap_or(unknown))
    }

    pub fn fewest(&self) -> Result<Fewest, ResultError> {
        Ok(Fewest { pegs: get(self.object, "fewest_pegs")?, proved: get(self.object, "fewest_pegs_proved")? })
    }

    pub fn figures(
        &mut self,
        fields: impl Iterator<Item = Field>,
        key: fn(Field) -> &'static str,
    ) -> Result<Figures, ResultError> {
        let mut figures = Figures::default();
        for field in fields {
            let key = key(field);
            match Measured::read(self.object, key, field.kind(), self.read_game) {
                Some(value) => figures.set(field, value),
                None if field.kind() == Kind::Game => {
                    self.flaws.push(format!("its {key} is not a list of this board's jumps"))
                }
                None => return Err(ResultError::damaged(format!("{key} has a value of the wrong kind"))),
            }
        }
        let has_bounds = ["shortest_at_least", "shortest_at_most"].iter().any(|key| self.object.contains_key(*key));
        if has_bounds && !figures.shortest.is_unknown() {
            self.flaws.push("it has bounds on shortest, but shortest is not null".to_owned());
        }
        Ok(figures)
    }
}

fn pagoda(board: &Board, named: &IndexMap<String, i64>) -> Result<Option<Pagoda>, ResultError> {
    let mut weights = vec![0; board.hole_count()];
    for (name, &weight) in named {
        weights[board.hole(name).map_err(ResultError::damaged)?.index()] = weight;
    }
    Ok(Pagoda::new(board, weights))
}
