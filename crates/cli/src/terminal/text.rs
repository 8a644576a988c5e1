//! Words for people, and users' text made safe to show.

use pegsol_analyzer::{Count, Limit};
pub use pegsol_report::text::{inert, with_noun as counted};

/// Such as `261,080`.
pub fn grouped(number: u64) -> String {
    Count::from(number).grouped()
}

/// A probability to four significant digits.
pub fn odds(chance: f64) -> String {
    match chance {
        0.0 | 1.0 => chance.to_string(),
        0.001.. => format!("{chance:.*}", (3.0 - chance.log10().floor()) as usize),
        _ => format!("{chance:.3e}"),
    }
}

/// A length of time to two units: `0.25s`, `42s`, `3m 05s`, `2d 04h`.
pub fn duration(seconds: f64) -> String {
    match seconds.round() as u64 {
        0..10 => format!("{seconds:.2}s"),
        whole @ 10..60 => format!("{whole}s"),
        whole @ 60..3600 => format!("{}m {:02}s", whole / 60, whole % 60),
        whole @ 3600..86_400 => format!("{}h {:02}m", whole / 3600, whole / 60 % 60),
        whole => format!("{}d {:02}h", whole / 86_400, whole / 3600 % 24),
    }
}

/// What stopped a run and what to do about it, as the end of a sentence.
pub fn stopped_by(limit: Limit) -> &'static str {
    match limit {
        Limit::Time => "the time limit passed; raise --time-limit",
        Limit::Memory => "there was not enough memory or disk",
        _ => "the run was interrupted",
    }
}

/// [`stopped_by`] for a run that may seek the fewest moves. Unless it `is_timed`, that search stops of its own accord.
pub fn stopped_short(limit: Limit, is_timed: bool) -> &'static str {
    match limit {
        Limit::Time if !is_timed => {
            "the search stopped after a bounded effort; with --time-limit, such as 1h, it goes on for that long"
        }
        _ => stopped_by(limit),
    }
}

/// The sentence, after a space, that tells how to carry on a run that `limit` stopped.
pub fn how_to_go_on(limit: Limit, has_folder: bool) -> &'static str {
    match (has_folder, limit) {
        (true, Limit::Memory) => "",
        (true, _) => " The work is saved, and the same command carries on from here.",
        (false, _) => " With --out DIR, a run saves its work and can be resumed.",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_keep_two_units() {
        assert_eq!(
            [0.25, 42.0, 185.0, 7260.0, 187_200.0].map(duration),
            ["0.25s", "42s", "3m 05s", "2h 01m", "2d 04h"]
        );
    }

    #[test]
    fn odds_keep_four_digits() {
        assert_eq!([0.0, 1.0, 0.5, 0.00643487, 0.000254498].map(odds), ["0", "1", "0.5000", "0.006435", "2.545e-4"]);
    }
}
