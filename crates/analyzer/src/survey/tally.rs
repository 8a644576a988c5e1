//! Adding up the answers for a board's starts into its figures.

use std::collections::BTreeMap;

use serde_json::json;

use super::{
    figures::{Figures, MOVE_BOUNDS, extreme_name},
    request::{Finishing, SurveyRequest},
};
use crate::model::{Fewest, Field, Limit, Measured, Value};

/// The verdicts of one start.
#[derive(Clone, Copy, Default)]
pub(super) struct StartVerdicts {
    /// How many of its finishes are solvable, and how many unknown. Any finish counts as one.
    pub solvable: u32,
    pub unknown: u32,
    pub is_complement_solvable: bool,
}

pub(super) struct Tally<'a> {
    request: &'a SurveyRequest,
    figures: Figures,
    extremes: Extremes,
}

/// The extreme of each field, over the starts and pairs of a board or over the boards of a survey.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Extremes {
    greatest: BTreeMap<Field, Measured<Value>>,
    /// The least of the lower bounds on moves, and of the upper ones.
    moves: Option<(u32, Option<u32>)>,
}

impl<'a> Tally<'a> {
    pub fn new(request: &'a SurveyRequest, holes: usize) -> Self {
        let figures = Figures {
            holes: holes as u32,
            starts: holes as u32,
            solvable_pairs: request.counts_pairs().then_some(0),
            solvable_complements: request.counts_complements().then_some(0),
            fewest_pegs_proved: true,
            ..Figures::default()
        };
        Self { request, figures, extremes: Extremes::default() }
    }

    /// The figures of a board that has had no try.
    pub fn untried(request: &'a SurveyRequest, holes: usize, limit: Limit) -> Figures {
        let mut tally = Self::new(request, holes);
        tally.figures.unknown = holes.pow(if request.finish == Finishing::All { 2 } else { 1 }) as u32;
        tally.add_values(|_| Measured::Unknown, (None, None));
        tally.conclude(Some(limit))
    }

    pub fn add_verdicts(&mut self, start: StartVerdicts) {
        let figures = &mut self.figures;
        figures.solvable_starts += u32::from(start.solvable > 0);
        figures.solvable_pairs.iter_mut().for_each(|pairs| *pairs += start.solvable);
        figures.solvable_complements.iter_mut().for_each(|count| *count += u32::from(start.is_complement_solvable));
        figures.unknown += start.unknown;
    }

    /// Takes in a start's best result. Its verdicts come first.
    pub fn add_fewest(&mut self, fewest: Fewest) {
        self.figures.fewest_pegs = self.figures.fewest_pegs.into_iter().chain([fewest.pegs]).min();
        self.figures.fewest_pegs_proved &= fewest.proved;
    }

    /// The verdicts prove that no start leaves fewer pegs than this.
    pub fn least_pegs(&self) -> u32 {
        let has_every_finish = matches!(self.request.finish, Finishing::All | Finishing::Any);
        if has_every_finish && self.figures.solvable_starts == 0 && self.figures.unknown == 0 { 2 } else { 1 }
    }

    /// Whether some start is known to leave as few pegs as any can.
    pub fn has_least_pegs(&self) -> bool {
        self.figures.fewest_pegs.is_some_and(|pegs| pegs <= self.least_pegs())
    }

    /// Takes in the fields of a start or a pair, and the bounds on its fewest moves if those are unknown.
    pub fn add_values(&mut self, get: impl Fn(Field) -> Measured<Value>, bounds: (Option<u32>, Option<u32>)) {
        self.extremes.add(self.request, get, bounds);
    }

    /// The figures. `limit` is what stopped the work, if anything did, and matters only if it left a gap in them.
    pub fn conclude(mut self, limit: Option<Limit>) -> Figures {
        self.figures.fewest_pegs_proved |= self.has_least_pegs();
        let mut figures = Figures { extremes: self.extremes.to_json(self.request), ..self.figures };
        let has_null = figures.extremes.values().any(|value| value.is_null());
        figures.limit = limit.filter(|_| figures.unknown > 0 || has_null || !figures.fewest_pegs_proved);
        figures.complete = figures.limit.is_none() && figures.unknown == 0 && !has_null;
        figures
    }
}

impl Extremes {
    /// Takes in a value of each field, and the `bounds` on the fewest moves if those are unknown.
    pub fn add(
        &mut self,
        request: &SurveyRequest,
        get: impl Fn(Field) -> Measured<Value>,
        bounds: (Option<u32>, Option<u32>),
    ) {
        for field in request.fields() {
            match (field, get(field)) {
                (_, Measured::Absent) => {}
                (Field::Shortest, Measured::Known(Value::Number(moves))) => self.add_moves(moves, Some(moves)),
                (Field::Shortest, _) => self.add_moves(bounds.0.unwrap_or(0), bounds.1),
                (_, new) => {
                    let old = self.greatest.entry(field).or_default();
                    *old = greater(std::mem::take(old), new);
                }
            }
        }
    }

    fn add_moves(&mut self, at_least: u32, at_most: Option<u32>) {
        let (least, most) = self.moves.unwrap_or((at_least, at_most));
        self.moves = Some((least.min(at_least), most.into_iter().chain(at_most).min()));
    }

    /// Each extreme by its [`extreme_name`], with the bounds beside an unknown `fewest_moves`.
    pub fn to_json(&self, request: &SurveyRequest) -> serde_json::Map<String, serde_json::Value> {
        let mut json = serde_json::Map::new();
        for field in request.fields() {
            match (field, self.moves) {
                (Field::Shortest, Some((at_least, at_most))) => {
                    let proved = at_most.filter(|&at_most| at_most == at_least);
                    json.insert(extreme_name(field), json!(proved));
                    let bounds = MOVE_BOUNDS.into_iter().zip([Some(at_least), at_most]).filter(|_| proved.is_none());
                    json.extend(bounds.filter_map(|(key, bound)| Some((key.to_owned(), json!(bound?)))));
                }
                _ => json.extend(self.greatest.get(&field).map(|value| (extreme_name(field), json!(value)))),
            }
        }
        json
    }
}

/// The greater of two values is unknown if either is.
fn greater(old: Measured<Value>, new: Measured<Value>) -> Measured<Value> {
    let is_greater = match (old.known(), new.known()) {
        (Some(Value::Count(old)), Some(Value::Count(new))) => new > old,
        (Some(Value::Number(old)), Some(Value::Number(new))) => new > old,
        (Some(Value::Chance(old)), Some(Value::Chance(new))) => new > old,
        _ => !old.is_unknown(),
    };
    if is_greater { new } else { old }
}
