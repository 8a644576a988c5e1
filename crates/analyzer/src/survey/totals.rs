//! The totals of a survey.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use super::{
    extremes::Extremes,
    figures::BoardFigures,
    request::{Finishing, SurveyRequest},
    row::Row,
};
use crate::model::{Field, Limit, Measure, Measured, Value};

/// The question of a survey, how many boards are of each kind, and the extreme of each measure over them all.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// What was asked of each board.
    pub request: SurveyRequest,
    /// All boards, the bad ones too.
    pub boards: u64,
    /// Those with a solvable start.
    pub solvable: u64,
    /// Those whose every start is solvable.
    pub freely_solvable: u64,
    /// Those that are not counted as solvable, but may be once their verdicts are known.
    pub maybe_solvable: u64,
    /// The same for freely solvable.
    pub maybe_freely_solvable: u64,
    /// Those whose row is not complete. They count above only for what is proved of them.
    pub unknown: u64,
    /// Those that could not be read, or that lack the finishing hole.
    pub bad: u64,
    /// What left a row incomplete, or some of the input unread.
    pub limit: Option<Limit>,
    /// The same for the boards of each number of holes.
    pub by_holes: BTreeMap<u32, Totals>,
    pub(super) extremes: Extremes,
}

#[derive(Serialize)]
struct TotalsJson {
    format: &'static str,
    version: u32,
    boards: u64,
    solvable: u64,
    freely_solvable: u64,
    unknown: u64,
    bad: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    limit: Option<Limit>,
    /// As `--finish` takes it. No hole is named `all`, `any` or `start`.
    finish: String,
    /// 0 if a number in `finish` is counted from there.
    #[serde(skip_serializing_if = "Option::is_none")]
    count_from: Option<u8>,
    measures: Vec<Measure>,
    #[serde(flatten)]
    extremes: serde_json::Map<String, serde_json::Value>,
    by_holes: Vec<serde_json::Value>,
}

impl Totals {
    /// The totals of no boards.
    pub fn new(request: &SurveyRequest) -> Self {
        Self { request: request.clone(), ..Self::default() }
    }

    /// Counts one more board.
    pub fn add(&mut self, row: &Row) {
        let Ok(figures) = &row.figures else {
            (self.boards, self.bad) = (self.boards + 1, self.bad + 1);
            return;
        };
        self.add_figures(figures);
        self.by_holes.entry(figures.holes).or_insert_with(|| Self::new(&self.request)).add_figures(figures);
    }

    fn add_figures(&mut self, figures: &BoardFigures) {
        let &BoardFigures { starts, solvable_starts, unknown, .. } = figures;
        self.boards += 1;
        self.solvable += u64::from(solvable_starts > 0);
        self.freely_solvable += u64::from(solvable_starts == starts);
        self.maybe_solvable += u64::from(solvable_starts == 0 && unknown > 0);
        self.maybe_freely_solvable += u64::from(solvable_starts < starts && starts - solvable_starts <= unknown);
        self.unknown += u64::from(!figures.complete);
        self.limit = self.limit.or(figures.limit);
        self.extremes.add(&self.request, |field| figures.extreme(field));
    }

    /// The extreme of the boards' [extremes](BoardFigures::extreme).
    pub fn extreme(&self, field: Field) -> Measured<Value> {
        self.extremes.get(field)
    }
}

impl Serialize for Totals {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let of_a_size = |(holes, totals): (&u32, &Self)| {
            let Self { boards, solvable, freely_solvable, unknown, .. } = totals;
            let mut json = json!({"holes": holes, "boards": boards, "solvable": solvable, "freely_solvable": freely_solvable, "unknown": unknown});
            totals.extremes.to_json().into_iter().for_each(|(key, value)| json[key] = value);
            json
        };
        let json = TotalsJson {
            format: "pegsol-survey-totals",
            version: 1,
            boards: self.boards,
            solvable: self.solvable,
            freely_solvable: self.freely_solvable,
            unknown: self.unknown,
            bad: self.bad,
            limit: self.limit,
            finish: match &self.request.finish {
                Finishing::All => "all".to_owned(),
                Finishing::Any => "any".to_owned(),
                Finishing::Start => "start".to_owned(),
                Finishing::Hole(hole) => hole.clone(),
                Finishing::FromZero(hole) => hole.to_string(),
            },
            count_from: matches!(self.request.finish, Finishing::FromZero(_)).then_some(0),
            measures: self.request.measures().iter().collect(),
            extremes: self.extremes.to_json(),
            by_holes: self.by_holes.iter().map(of_a_size).collect(),
        };
        json.serialize(serializer)
    }
}
