//! How long a checkpoint will take, from how long this disk took for the earlier ones.

use std::time::Duration;

/// Bytes a second until the disk has been measured: a slow one, since guessing low only brings a checkpoint forward.
const ASSUMED_RATE: f64 = 50e6;
/// The time for fewer bytes than this is mostly the wait for a sync, and says little about the rate.
const LEAST_SAMPLE: usize = 8 << 20;
/// The seconds by which the last checkpoint may overrun a time limit.
const GRACE: f64 = 3.0;
/// After an interruption, a checkpoint that needs more seconds than this is given up. The previous one stands.
const PATIENCE: f64 = 8.0;

#[derive(Default)]
pub(super) struct SaveRate {
    bytes: f64,
    seconds: f64,
}

impl SaveRate {
    /// Notes that so many bytes of chunks were packed, written and synced in `time`.
    pub fn record(&mut self, bytes: usize, time: Duration) {
        if bytes >= LEAST_SAMPLE {
            self.bytes += bytes as f64;
            self.seconds += time.as_secs_f64();
        }
    }

    fn measured(&self) -> Option<f64> {
        (self.seconds > 0.0).then(|| self.bytes / self.seconds)
    }

    /// Whether saving `unsaved` bytes must begin now, to end soon after the time limit.
    pub fn is_urgent(&self, unsaved: usize, time_left: Duration) -> bool {
        unsaved as f64 / self.measured().unwrap_or(ASSUMED_RATE) > time_left.as_secs_f64() + GRACE
    }

    /// Whether saving `unsaved` bytes is known to take longer than a user who has interrupted will wait.
    pub fn is_too_slow(&self, unsaved: usize) -> bool {
        self.measured().is_some_and(|rate| unsaved as f64 / rate > PATIENCE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decisions_follow_the_measured_rate() {
        let (gigabyte, left) = (1_000_000_000, Duration::from_secs(10));
        let after = |bytes, seconds| {
            let mut rate = SaveRate::default();
            rate.record(bytes, Duration::from_secs(seconds));
            (rate.is_urgent(gigabyte, left), rate.is_too_slow(gigabyte))
        };
        assert_eq!(after(gigabyte, 2), (false, false));
        assert_eq!(after(gigabyte, 10), (false, true));
        assert_eq!(after(gigabyte, 15), (true, true));
        // Too small a sample: it saves early, and gives nothing up on a guess.
        assert_eq!(after(1000, 1), (true, false));
    }
}
