//! A chart and a table of counts by number of pegs, with play running from left to right.
//!
//! The page holds the table of one start or pair. The script draws any other from JSON, since a table for each
//! would make the page slow to load.

use askama::Template;
use pegsol_core::Board;
use serde_json::{Map, json};

use super::{explorer::script_safe, table::HtmlTable};
use crate::model::{
    by_pegs::{self, Breakdown},
    checked::CheckedAnalysis,
    table::{Datum, TextTable},
};

/// The plot's edges within the chart's 640 by 400 units.
const LEFT: f64 = 76.0;
const RIGHT: f64 = 624.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 336.0;
/// The axis begins this many powers of ten below 1, so that a count of 1 stands clear of it.
const FOOT: f64 = 0.3;
/// The share of its column that a bar fills, leaving a gap to the next.
const BAR_SHARE: f64 = 0.7;
/// More labels than this along an axis would run together on a phone.
const MOST_TICKS: u32 = 11;

#[derive(Template)]
#[template(path = "chart.html")]
pub struct Chart {
    /// What is counted, such as `Positions`.
    noun: &'static str,
    /// Each tick's x and number of pegs.
    pegs: Vec<(f64, u32)>,
    /// Each tick's y and power of ten.
    powers: Vec<(f64, u32)>,
    curves: Vec<Curve>,
    /// Whether the breakdowns that are not shown are drawn faintly. Bars would hide each other.
    has_others: bool,
    table: TextTable,
    data: String,
}

/// One series as it is drawn.
struct Curve {
    title: &'static str,
    /// The SVG paths of the breakdown that is shown first, and of all of them.
    shown: String,
    all: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Plot {
    Line,
    Bars,
}

/// Where counts lie in the plot.
struct Axes {
    most_pegs: u32,
    decades: f64,
}

impl Chart {
    /// Lines for the reachable and the winning positions. `None` if there are no levels.
    pub fn of_levels(checked: &CheckedAnalysis<'_>) -> Option<Self> {
        Self::new(&checked.board, &by_pegs::levels(checked), "Positions", &["Reachable", "Winning"], Plot::Line)
    }

    /// Bars for the games that end with each number of pegs. `None` if no start's are known.
    pub fn of_endings(checked: &CheckedAnalysis<'_>) -> Option<Self> {
        Self::new(&checked.board, &by_pegs::endings(checked), "Games", &["Games"], Plot::Bars)
    }

    /// Draws the series that have these `titles`.
    fn new(
        board: &Board,
        breakdowns: &[Breakdown],
        noun: &'static str,
        titles: &[&'static str],
        mark: Plot,
    ) -> Option<Self> {
        let first = breakdowns.first()?;
        let most_pegs = (board.hole_count() as u32 - 1).max(2);
        let powers = |breakdown, title| powers_of_ten(breakdown, title, most_pegs);
        let all = breakdowns.iter().flat_map(|each| titles.iter().flat_map(move |title| powers(each, title)));
        let axes = Axes { most_pegs, decades: all.map(|(_, power)| power).fold(1.0, f64::max).ceil() };
        let drawn = |breakdown, title| axes.path(mark, &powers(breakdown, title));
        let curve = |&title| Curve {
            title,
            shown: drawn(first, title),
            all: breakdowns.iter().map(|each| drawn(each, title)).collect(),
        };
        let mut data = Map::new();
        for breakdown in breakdowns {
            let TextTable { columns, rows, .. } = breakdown.table();
            let entry = json!({
                "subject": breakdown.subject,
                "topic": breakdown.topic,
                "titles": columns.iter().map(|column| &column.title).collect::<Vec<_>>(),
                "rows": rows.iter().map(|row| row.iter().map(Datum::text).collect()).collect::<Vec<Vec<_>>>(),
                "curves": titles.iter().map(|&title| (title.to_owned(), drawn(breakdown, title).into())).collect::<Map<_, _>>(),
            });
            data.insert(breakdown.id.clone(), entry);
        }
        Some(Self {
            noun,
            pegs: axes.peg_ticks(),
            powers: axes.power_ticks(),
            curves: titles.iter().map(curve).filter(|curve| !curve.all.is_empty()).collect(),
            has_others: breakdowns.len() > 1 && mark == Plot::Line,
            table: first.table(),
            data: script_safe(&data.into()),
        })
    }
}

/// The counts of one series that a logarithmic scale can show, by number of pegs.
fn powers_of_ten(breakdown: &Breakdown, title: &str, most_pegs: u32) -> Vec<(u32, f64)> {
    let series = breakdown.series.iter().filter(|series| series.title == title);
    let counts = series.filter_map(|series| series.counts.known()).flat_map(|counts| counts.range(1..=most_pegs));
    counts
        .filter(|(_, count)| !count.is_zero())
        .map(|(&pegs, count)| (pegs, count.to_f64().min(f64::MAX).log10()))
        .collect()
}

impl Axes {
    /// Each number of pegs has a column, and this is its middle.
    fn x(&self, pegs: u32) -> f64 {
        (RIGHT - (RIGHT - LEFT) * (f64::from(pegs) - 0.5) / f64::from(self.most_pegs)).round()
    }

    fn y(&self, power: f64) -> f64 {
        ((BOTTOM - (BOTTOM - TOP) * (power + FOOT) / (self.decades + FOOT)) * 10.0).round() / 10.0
    }

    /// The SVG path of a series, from the power of ten at each number of pegs.
    fn path(&self, mark: Plot, powers: &[(u32, f64)]) -> String {
        let half_width = (BAR_SHARE / 2.0 * (RIGHT - LEFT) / f64::from(self.most_pegs)).round();
        let piece = |(index, &(pegs, power)): (usize, &(u32, f64))| {
            let (x, y) = (self.x(pegs), self.y(power));
            match mark {
                Plot::Line => format!("{}{x} {y}", if index == 0 { 'M' } else { 'L' }),
                Plot::Bars => format!("M{} {BOTTOM}V{y}H{}V{BOTTOM}Z", x - half_width, x + half_width),
            }
        };
        powers.iter().enumerate().map(piece).collect()
    }

    fn peg_ticks(&self) -> Vec<(f64, u32)> {
        let step = [2, 5, 10].into_iter().find(|step| self.most_pegs / step <= MOST_TICKS).unwrap_or(20);
        let ticks = (1..=self.most_pegs).filter(|pegs| pegs % step == 0 || (*pegs == 1 && step > 2));
        ticks.map(|pegs| (self.x(pegs), pegs)).collect()
    }

    fn power_ticks(&self) -> Vec<(f64, u32)> {
        let decades = self.decades as u32;
        let step = decades.div_ceil(MOST_TICKS - 1) as usize;
        (0..=decades).step_by(step).map(|power| (self.y(f64::from(power)), power)).collect()
    }
}
