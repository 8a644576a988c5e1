//! The page that `analyze` and `survey` draw in their folder after the run.

use std::{
    path::Path,
    sync::mpsc::{self, RecvTimeoutError},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use pegsol_analyzer::Limit;

use crate::{args::input::label, signals, terminal::output};

pub const PAGE: &str = "report.html";
/// How long drawing may go on past the time limit or a signal. Nearly every page takes less, so a stopped run has one too.
const GRACE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(50);

/// Writes the page that `draw` makes. Returns the limit that left it undrawn, if one did.
pub fn write(
    folder: &Path,
    time_left: Option<Duration>,
    draw: impl FnOnce() -> Result<String> + Send + 'static,
) -> Result<Option<Limit>> {
    let path = folder.join(PAGE);
    let written = match within_limits(time_left, GRACE, draw) {
        Ok(page) => page.and_then(|page| Ok(pegsol_analyzer::replace_file(&path, &[page.as_bytes()])?)),
        Err(limit) => {
            let advice = "`pegsol report` draws it from the saved results";
            output::note(&format!("warning: there was no time to bring {} up to date; {advice}", label(&path)));
            return Ok(Some(limit));
        }
    };
    written.map(|()| None).with_context(|| format!("the results are saved, but {} cannot be written", label(&path)))
}

/// Waits for `work` until `grace` after the time limit or a signal. Work that is given up ends with the process.
fn within_limits<T: Send + 'static>(
    time_left: Option<Duration>,
    grace: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, Limit> {
    let (began, (sender, receiver)) = (Instant::now(), mpsc::channel());
    rayon::spawn(move || drop(sender.send(work())));
    let limit = loop {
        match receiver.recv_timeout(POLL) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Disconnected) => unreachable!("a panic in the pool ends the process"),
            Err(_) if signals::stopping() => break Limit::Interrupted,
            Err(_) if time_left.is_some_and(|left| began.elapsed() >= left) => break Limit::Time,
            Err(_) => {}
        }
    };
    receiver.recv_timeout(grace).map_err(|_| limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawing_that_outlasts_the_time_limit_is_given_up() {
        let (no_time, long) = (Some(Duration::ZERO), Duration::from_secs(3600));
        assert_eq!(within_limits(no_time, long, || std::thread::sleep(2 * POLL)), Ok(()));
        let (_release, held) = mpsc::channel::<()>();
        assert_eq!(within_limits(no_time, Duration::ZERO, move || held.recv()), Err(Limit::Time));
    }
}
