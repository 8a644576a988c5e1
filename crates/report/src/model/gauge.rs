//! The measures that are one number for each pair, and the scale that colours them.

use pegsol_analyzer::{
    Count, Measure,
    analysis::{Finish, VerdictKind},
};

use super::table::Cell;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gauge {
    Winning,
    Solutions,
    Shortest,
    Odds,
}

impl Gauge {
    pub const ALL: [Self; 4] = [Self::Winning, Self::Solutions, Self::Shortest, Self::Odds];

    pub fn measure(self) -> Measure {
        [Measure::Winning, Measure::Solutions, Measure::Shortest, Measure::Odds][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Winning", "Solutions", "Shortest", "Odds"][self as usize]
    }

    pub fn cell(self, finish: &Finish) -> Cell {
        match self {
            Self::Winning => Cell::measured(&finish.winning, Cell::count),
            Self::Solutions => Cell::measured(&finish.solutions, Cell::count),
            Self::Shortest if finish.verdict == VerdictKind::Impossible => Cell::blank(),
            Self::Shortest => Cell::measured(&finish.shortest, Cell::small),
            Self::Odds => Cell::measured(&finish.odds, Cell::odds),
        }
    }

    /// Roughly its value, for drawing.
    pub fn value(self, finish: &Finish) -> Option<f64> {
        match self {
            Self::Winning => finish.winning.known().map(Count::to_f64),
            Self::Solutions => finish.solutions.known().map(Count::to_f64),
            Self::Shortest => finish.shortest.known().copied().map(f64::from),
            Self::Odds => finish.odds.known().copied(),
        }
    }

    /// Where a value lies along the gauge's axis, which is logarithmic for all but moves.
    pub fn axis(self, value: f64) -> f64 {
        if self == Self::Shortest { value } else { value.clamp(f64::MIN_POSITIVE, f64::MAX).log10() }
    }
}

/// A value in the few characters that fit in a hole: `5·10⁶`, since `5e6` looks like a hole's name.
pub fn abbreviated(value: f64) -> String {
    if value.fract() == 0.0 && value < 10_000.0 {
        return value.to_string();
    }
    let text = format!("{value:.0e}");
    let Some((digit, power)) = text.split_once('e') else { return text };
    let raised = |c: char| c.to_digit(10).and_then(|digit| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit as usize)).unwrap_or('⁻');
    format!("{digit}·10{}", power.chars().map(raised).collect::<String>())
}

/// The CSS class that colours `value` on a scale from `least` to `most`.
pub fn heat(value: f64, least: f64, most: f64) -> &'static str {
    const STEPS: [&str; 6] = ["heat0", "heat1", "heat2", "heat3", "heat4", "heat5"];
    let share = if most > least { (value - least) / (most - least) } else { 0.8 };
    STEPS[((share * 5.0).round() as usize).min(5)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_and_small_values_become_powers_of_ten() {
        assert_eq!([18.0, 6816.0, 4.09e16, 2.6e-10].map(abbreviated), ["18", "6816", "4·10¹⁶", "3·10⁻¹⁰"]);
    }
}
