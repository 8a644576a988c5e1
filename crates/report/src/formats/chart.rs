//! The chart of positions by number of pegs.

use askama::Template;
use pegsol_analyzer::analysis::{Level, Measured};

use crate::model::{
    levels::{View, rows},
    study::Study,
};

/// The plot's edges within the chart's 640 by 400 units.
const LEFT: f64 = 76.0;
const RIGHT: f64 = 624.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 336.0;

/// A chart with play running from left to right, and positions on a logarithmic scale.
#[derive(Template)]
#[template(path = "chart.svg")]
pub struct Chart {
    /// Each tick's x and number of pegs.
    pegs: Vec<(f64, u32)>,
    /// Each tick's y and power of ten.
    powers: Vec<(f64, u32)>,
    curves: Vec<Curves>,
}

/// The points of one view's lines.
struct Curves {
    id: String,
    reachable: String,
    winning: String,
}

impl Chart {
    pub fn new(study: &Study<'_>, views: &[View<'_>]) -> Self {
        let most_pegs = (study.board.hole_count() as u32 - 1).max(2);
        let is_drawn = |level: &&Level| (1..=most_pegs).contains(&level.pegs) && !level.positions.is_zero();
        let height = |level: &Level| level.positions.to_f64().min(f64::MAX).log10();
        let all = views.iter().flat_map(|view| rows(view.reachable).iter().chain(rows(view.winning)));
        let decades = all.filter(is_drawn).map(height).fold(1.0, f64::max).ceil();
        let x = |pegs: u32| (RIGHT - (RIGHT - LEFT) * f64::from(pegs - 1) / f64::from(most_pegs - 1)).round();
        let y = |height: f64| ((BOTTOM - (BOTTOM - TOP) * height / decades) * 10.0).round() / 10.0;
        let line = |levels: &Measured<Vec<Level>>| -> String {
            rows(levels)
                .iter()
                .filter(is_drawn)
                .map(|level| format!("{},{} ", x(level.pegs), y(height(level))))
                .collect()
        };
        let step = [2, 5, 10].into_iter().find(|step| most_pegs / step <= 11).unwrap_or(20);
        let ticks = (1..=most_pegs).filter(|pegs| pegs % step == 0 || (*pegs == 1 && step > 2));
        let powers = (0..=decades as u32).step_by((decades as usize).div_ceil(10));
        let curves = |view: &View<'_>| Curves {
            id: view.id.clone(),
            reachable: line(view.reachable),
            winning: line(view.winning),
        };
        Self {
            pegs: ticks.map(|pegs| (x(pegs), pegs)).collect(),
            powers: powers.map(|power| (y(f64::from(power)), power)).collect(),
            curves: views.iter().map(curves).collect(),
        }
    }
}
