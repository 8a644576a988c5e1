//! The page that `analyze` and `survey` draw in their folder after the run.

use std::{
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use pegsol_analyzer::{Limit, OutputFile};

use crate::{
    args::input::{self, label},
    signals,
    terminal::output,
};

/// What every page of every release has near its beginning.
const MARK: &str = r#"<meta name="generator" content="pegsol "#;
/// How long drawing may go on past the time limit or a signal. Nearly every page takes less, so a stopped run has one too.
const GRACE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(50);

/// What became of a page.
pub enum Drawn {
    At(PathBuf),
    StoppedBy(Limit),
}

impl Drawn {
    /// Says where the page is, beside the file of `results`.
    pub fn sentence(&self, results: &str) -> String {
        let Self::At(path) = self else { return String::new() };
        let (page, folder) = (path.file_name().unwrap_or_default().display(), path.parent().unwrap_or(path));
        format!("Wrote {results} and {page} in {}.\n", label(folder))
    }

    pub fn limit(self) -> Option<Limit> {
        if let Self::StoppedBy(limit) = self { Some(limit) } else { None }
    }
}

/// Whether pegsol drew the page at `path`.
pub fn is_ours(path: &Path) -> bool {
    input::beginning(path).contains(MARK)
}

/// Writes the page that `draw` makes as `report.html` or, if that is somebody else's, as `report.1.html` and so on.
pub fn write(
    folder: &Path,
    time_left: Option<Duration>,
    draw: impl FnOnce() -> Result<String> + Send + 'static,
) -> Result<Drawn> {
    let usual = folder.join("report.html");
    let mut names =
        [usual.clone()].into_iter().chain((1u64..).map(|number| folder.join(format!("report.{number}.html"))));
    let path = names.find(|path| !path.exists() || is_ours(path)).expect("some number is free");
    if path != usual {
        output::note(&format!("note: pegsol did not write {}, so that is left as it is", label(&usual)));
    }
    let written = match within_limits(time_left, GRACE, draw) {
        Ok(page) => page.and_then(|page| Ok(OutputFile::write_whole(&path, &[page.as_bytes()])?)),
        Err(limit) => {
            let advice = "`pegsol report` draws it from the saved results";
            output::note(&format!("warning: there was no time to bring {} up to date; {advice}", label(&path)));
            return Ok(Drawn::StoppedBy(limit));
        }
    };
    written.with_context(|| format!("the results are saved, but {} cannot be written", label(&path)))?;
    Ok(Drawn::At(path))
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
