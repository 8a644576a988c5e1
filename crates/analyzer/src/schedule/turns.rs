//! Sharing a time limit, so that a hopeless pair, level or board starves no other.
//!
//! In a round, each that is unfinished gets an equal share of the time that is left when its turn comes. What some leave
//! over goes to another round. Without a time limit there is one round, in which each takes as long as it needs.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::Duration,
};

use crate::runtime::Control;

/// The time for a cheap try, which is also the shortest turn. Most verdicts of the classic boards and almost every level
/// of a pack take less, and one that takes more has lost little.
pub(crate) const CHEAP_TRY: Duration = Duration::from_millis(250);
/// For this long after the time limit, levels and boards are still read, so that their rows say what they are.
pub(crate) const GRACE: Duration = Duration::from_millis(300);

#[derive(Default)]
pub(crate) struct Turns {
    /// How many the latest round began with.
    began_with: Option<usize>,
    waiting: AtomicUsize,
}

impl Turns {
    /// Begins a round of so many. False if there are none, or no time for them.
    pub fn begin_round(&mut self, unfinished: usize, control: &Control) -> bool {
        // The last of a round gets all the time there is, so a round that finishes nothing has left none worth having.
        let has_time = self.began_with.is_none_or(|before| unfinished < before && control.time_left().is_some());
        (self.began_with, self.waiting) = (Some(unfinished), unfinished.into());
        unfinished > 0 && has_time && control.check().is_ok()
    }

    /// `control` for the next turn, if so many are taken `at_once`.
    pub fn next(&self, at_once: usize, control: &Control) -> Control {
        let share = at_once as f64 / self.waiting.fetch_sub(1, Ordering::Relaxed).max(at_once) as f64;
        control
            .time_left()
            .map_or_else(|| control.clone(), |left| control.for_at_most(left.mul_f64(share).max(CHEAP_TRY)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turns_are_equal_and_go_round_only_while_some_finish() {
        let (mut turns, control) =
            (Turns::default(), Control::default().with_time_limit(Duration::from_secs(12 * 3600)));
        assert!(turns.begin_round(4, &control));
        let hours = [(); 4].map(|()| (turns.next(1, &control).time_left().unwrap().as_secs_f64() / 3600.0).round());
        assert_eq!(hours, [3.0, 4.0, 6.0, 12.0]);
        assert_eq!([3, 3].map(|unfinished| turns.begin_round(unfinished, &control)), [true, false]);
    }
}
