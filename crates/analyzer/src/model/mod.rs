//! The words that every layer uses: verdicts, measures and their values, pairs and requests. Plain data, with no I/O.

mod board_info;
mod count;
mod ending;
mod extensions;
mod games;
mod level;
mod limit;
mod measure_set;
mod measured;
mod measures;
mod pair;
mod position_encoding;
mod request;
mod request_info;
mod scope;
mod value;
mod verdict;

pub use self::{
    board_info::BoardInfo,
    count::Count,
    ending::Ending,
    level::Level,
    limit::Limit,
    measure_set::Measures,
    measured::Measured,
    measures::{Field, Kind, Measure, Subject},
    position_encoding::PositionEncoding,
    request::Request,
    request_info::{RequestInfo, Selection},
    value::Value,
    verdict::{Fewest, Reason, ReasonKind, Verdict, VerdictKind},
};
pub(crate) use self::{
    extensions::Extensions,
    games::check_games,
    measured::view,
    pair::{Pair, canonical_start, start_name},
    scope::Scope,
    value::Measurements,
};
