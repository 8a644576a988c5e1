//! Sizes, durations and the other values that flags take.

use std::time::Duration;

use bytesize::ByteSize;
use jiff::{Span, SpanRelativeTo};

const MAX_THREADS: usize = 1024;
const MAX_SHARDS: usize = 1_000_000;
const MEMORY: std::ops::RangeInclusive<u64> = 1 << 10..=1 << 50;

pub fn parse_threads(text: &str) -> Result<usize, String> {
    let threads = text.parse().ok().filter(|threads| (1..=MAX_THREADS).contains(threads));
    threads.ok_or_else(|| format!("expected a number from 1 to {MAX_THREADS}; leave it out to use every core"))
}

/// Reads `8GiB`, `256MiB`, `2G` or a number of bytes.
pub fn parse_memory(text: &str) -> Result<u64, String> {
    let bytes = text.trim().parse::<ByteSize>().ok().map(|size| size.as_u64()).filter(|bytes| MEMORY.contains(bytes));
    bytes.ok_or_else(|| "expected a size from 1KiB to 1PiB with its unit, such as 256MiB, 8GiB or 2G".to_owned())
}

/// Reads `20s`, `1h30m`, `0.5s`, `2d`, `08:00:00`, Slurm's `1-00:00:00` or a number of seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_ascii_lowercase();
    let duration = match text.parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => (slurm_span(&text).or_else(|| text.parse().ok()))
            .and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok())
            .and_then(|signed| signed.try_into().ok()),
    };
    duration.ok_or_else(|| "expected a length of time, such as 20s, 0.5s, 1h30m, 2d or 1-12:00:00".to_owned())
}

/// Reads `DAYS-HOURS`, with `:MINUTES` and `:SECONDS` if they are there.
fn slurm_span(text: &str) -> Option<Span> {
    let (days, clock) = text.split_once('-')?;
    let days: u32 = days.parse().ok()?;
    let clock: Vec<u32> = clock.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let part = |index: usize| clock.get(index).unwrap_or(&0);
    format!("{days}d {}h {}m {}s", part(0), part(1), part(2)).parse().ok().filter(|_| clock.len() <= 3)
}

/// Reads `I/N`.
pub fn parse_shard(text: &str) -> Result<(usize, usize), String> {
    let shard = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    shard
        .filter(|&(index, count)| (1..=count).contains(&index) && count <= MAX_SHARDS)
        .ok_or_else(|| format!("expected I/N with I from 1 to N, and N at most {MAX_SHARDS}, such as 1/3"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes() {
        assert_eq!(
            ["8GiB", "256mib", "2G", "1.5 KiB"].map(parse_memory),
            [8 << 30, 256 << 20, 2_000_000_000, 1536].map(Ok)
        );
        for bad in ["0", "8", "-1G", "lots", "", "99999999999999999999999GiB", "NaN"] {
            assert!(parse_memory(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn durations() {
        let seconds = |text| parse_duration(text).unwrap().as_secs_f64();
        assert_eq!(["20s", "8H", "1h30m", "0.5s", "250ms"].map(seconds), [20.0, 28_800.0, 5400.0, 0.5, 0.25]);
        assert_eq!(["2d", "90", "01:00:30", "0s"].map(seconds), [172_800.0, 90.0, 3630.0, 0.0]);
        assert_eq!(["1-00:00:00", "0-01:30", "2-12"].map(seconds), [86_400.0, 5400.0, 216_000.0]);
        for bad in
            ["1-", "1-2:3:4:5", "-1s", "-1", "soon", "", "inf", "nan", "1e30", "99999999999999999999h", "1 month"]
        {
            assert!(parse_duration(bad).is_err(), "{bad}");
        }
    }
}
