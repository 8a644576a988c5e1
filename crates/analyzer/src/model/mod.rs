//! The words that every layer uses: verdicts, measures and their values, pairs and requests. Plain data, with no I/O.

mod board_info;
mod bounds;
mod class_bounds;
mod count;
mod ending;
mod evidence;
mod extensions;
mod goal_info;
mod level;
mod limit;
mod measure_set;
mod measured;
mod measures;
mod pair;
mod position_encoding;
mod problem;
mod request;
mod request_info;
mod scope;
mod value;
mod verdict;

pub use self::{
    board_info::BoardInfo,
    bounds::Bounds,
    count::Count,
    ending::Ending,
    goal_info::GoalInfo,
    level::Level,
    limit::Limit,
    measure_set::Measures,
    measured::Measured,
    measures::{Field, Figures, Kind, Measure, Subject},
    position_encoding::PositionEncoding,
    problem::Problem,
    request::Request,
    request_info::{RequestInfo, Selection},
    value::Value,
    verdict::{Fewest, Reason, ReasonKind, Verdict, VerdictKind},
};
pub(crate) use self::{
    class_bounds::ClassLowerBounds,
    evidence::{check_games, check_verdict},
    extensions::Extensions,
    pair::{Pair, canonical_start, least_short_of, start_name},
    scope::Scope,
    value::Measurements,
};
