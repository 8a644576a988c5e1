//! Many boards in one job, with a row of figures for each.
//!
//! ```
//! use std::ops::ControlFlow;
//!
//! use pegsol_analyzer::{
//!     Control, Measures,
//!     pegsol_core::Board,
//!     survey::{Entry, Finishing, Survey, SurveyRequest},
//! };
//!
//! let boards = ["triangle10", "triangle15", "3x3"].map(|name| Entry::board(name, Board::named(name).unwrap()));
//! let survey = Survey::new(SurveyRequest::new(Finishing::Any, Measures::NONE));
//! let totals = survey.run([boards.to_vec()], &Control::default(), |_| ControlFlow::Continue(()))?;
//! assert_eq!((totals.boards, totals.solvable, totals.freely_solvable), (3, 2, 1));
//! # Ok::<(), pegsol_analyzer::Error>(())
//! ```

mod audit;
mod entry;
mod examine;
mod extremes;
mod feed;
mod figures;
mod folder;
mod request;
mod rounds;
mod row;
mod spool;
mod tally;
mod totals;

pub use self::{
    audit::SurveyAudit,
    entry::Entry,
    figures::{BoardFigures, extreme_name},
    folder::{SurveyFolder, SurveyStatus},
    request::{Finishing, SurveyRequest},
    rounds::{Survey, SurveyEvent},
    row::Row,
    totals::Totals,
};
