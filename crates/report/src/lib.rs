//! Reports of peg solitaire analyses, as HTML, Markdown, CSV or SVG, and [figures](Figure) of positions and games.
//!
//! Nothing is recomputed, but every solution and proof is rechecked before it is shown.
//!
//! ```
//! use pegsol_analyzer::{Control, Job, Measures, Request};
//! use pegsol_core::Board;
//! use pegsol_report::{Format, Report};
//!
//! let request = Request::new(Board::named("triangle15")?).measures(Measures::all());
//! let analysis = Job::new(request).run(&Control::default())?.analysis;
//!
//! let mut report = Report::default();
//! report.add(&analysis)?;
//! assert!(report.render(Format::Markdown)?.contains("6,816 solutions"));
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("triangle15.html");
//! report.write(Format::Html, &path)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod figure;
mod formats;
mod model;
mod plane;
mod report;
mod survey;
pub mod text;

pub use error::Error;
pub use figure::Figure;
pub use formats::survey_csv::SurveyCsv;
pub use report::{Format, Report};
pub use survey::SurveyReport;
