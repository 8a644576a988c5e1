//! The scale that turns a measure into the colours of a heat map.

use pegsol_analyzer::{Field, Kind};

use super::{checked::CheckedAnalysis, quantity::Quantity};

/// One scale for a field over the whole board, so that starts can be compared.
pub struct Scale {
    pub field: Field,
    least: f64,
    most: f64,
}

impl Scale {
    /// `None` if the field was asked of no solvable pair.
    pub fn of(checked: &CheckedAnalysis<'_>, field: Field) -> Option<Self> {
        let quantities: Vec<_> = checked.distinct_solvable().map(|pair| pair.quantity(field)).collect();
        let values = || quantities.iter().filter_map(Quantity::exact).map(|number| number.to_f64());
        let (least, most) = (values().fold(f64::INFINITY, f64::min), values().fold(0.0, f64::max));
        quantities.iter().any(|each| *each != Quantity::NotMeasured).then_some(Self { field, least, most })
    }

    /// Counts and chances span many powers of ten. Numbers of moves do not.
    pub fn is_logarithmic(&self) -> bool {
        self.field.kind() != Kind::Number
    }

    /// The labels of its two ends, if they differ.
    pub fn ends(&self) -> Option<[String; 2]> {
        (self.least < self.most).then(|| [self.least, self.most].map(abbreviated))
    }

    /// The CSS class and the label of a solvable finish. Only an exact value gets a colour.
    pub fn mark(&self, quantity: &Quantity) -> (&'static str, String) {
        let place =
            |value: f64| if self.is_logarithmic() { value.clamp(f64::MIN_POSITIVE, f64::MAX).log10() } else { value };
        match quantity.exact().map(|number| number.to_f64()) {
            Some(value) => (heat(place(value), place(self.least), place(self.most)), abbreviated(value)),
            None if quantity.is_number() => ("unmeasured", quantity.to_string().replace(" to ", "–").replace(' ', "")),
            None => ("unmeasured", "✓".to_owned()),
        }
    }
}

/// A value in the few characters that fit in a hole: `5·10⁶`, since `5e6` looks like a hole's name.
fn abbreviated(value: f64) -> String {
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
    // Where all values are equal, they take a dark step, so that they stand out from impossible holes.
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
