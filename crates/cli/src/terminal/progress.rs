//! Progress on standard error: bars on a terminal, and elsewhere a timestamped line now and then.
//!
//! Events only record where the work is. One thread looks now and then, so a short run shows nothing.

use std::{
    io::{self, IsTerminal},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, RecvTimeoutError},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use indicatif::{HumanCount, MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use pegsol_analyzer::Event;

use super::{
    output::{self, Pipe},
    text::{duration, inert},
};
use crate::signals;

const FIRST_FRAME: Duration = Duration::from_millis(500);
const FRAME: Duration = Duration::from_millis(125);
const LINE: Duration = Duration::from_secs(30);

/// Shows progress until it is dropped.
pub struct Progress {
    state: Arc<Mutex<State>>,
    watcher: Option<(mpsc::Sender<()>, JoinHandle<()>)>,
    /// Whether results go to a terminal too, where they would run into the bars.
    shares_screen: bool,
}

#[derive(Default)]
struct State {
    quiet: bool,
    whole: Option<Gauge>,
    step: Option<Gauge>,
    has_had_a_step: bool,
    bars: Option<Bars>,
}

impl Progress {
    /// If its thread cannot be started, it shows only notices.
    pub fn start(quiet: bool) -> Self {
        let state = Arc::new(Mutex::new(State { quiet, ..State::default() }));
        let (alive, ended) = mpsc::channel();
        let watched = Arc::clone(&state);
        let watcher = (!quiet).then(|| thread::Builder::new().spawn(move || watch(&watched, &ended)).ok()).flatten();
        Self { state, watcher: watcher.map(|thread| (alive, thread)), shares_screen: io::stdout().is_terminal() }
    }

    /// The sink to give to the analyzer.
    pub fn sink(&self) -> impl Fn(Event<'_>) + Send + Sync + use<> {
        let state = Arc::clone(&self.state);
        move |event| {
            let mut state = lock(&state);
            match event {
                Event::Problems { done, total } => state.count("problems", done, Some(total)),
                Event::Step { name, done, total } => state.count_step(name, done, total),
                Event::Notice(notice) if !state.quiet => state.clear_for(|| output::note(notice)),
                _ => {}
            }
        }
    }

    /// Records how many of the things called `name` are finished.
    pub fn count(&self, name: &str, done: u64, total: Option<u64>) {
        lock(&self.state).count(name, done, total);
    }

    /// Writes a result while the work goes on.
    pub fn print(&self, text: &str) -> anyhow::Result<Pipe> {
        if self.shares_screen { self.clear_for(|| output::print(text)) } else { output::print(text) }
    }

    /// Takes the bars off the screen while `write` runs.
    pub fn clear_for<T>(&self, write: impl FnOnce() -> T) -> T {
        lock(&self.state).clear_for(write)
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.watcher.take() {
            drop(alive);
            let _ = thread.join();
        }
        lock(&self.state).bars = None;
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

fn watch(state: &Mutex<State>, ended: &mpsc::Receiver<()>) {
    let began = Instant::now();
    let terminal = io::stderr().is_terminal() && !ProgressDrawTarget::stderr().is_hidden();
    let (mut wait, every) = if terminal { (FIRST_FRAME, FRAME) } else { (LINE, LINE) };
    while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
        wait = every;
        let State { whole, step, bars, .. } = &mut *lock(state);
        if let Some(whole) = whole {
            let left = |step: &Gauge| step.left_after(step.first.0.elapsed().as_secs_f64());
            whole.at_least = step.as_ref().and_then(left).unwrap_or(0.0);
        }
        let elapsed = format!("running for {}", duration(began.elapsed().as_secs_f64()));
        if terminal {
            let status = if signals::stopping() { "stopping; Ctrl-C again quits without saving" } else { &elapsed };
            bars.get_or_insert_with(Bars::new).draw([whole, step], status);
        } else {
            let meters = [whole, step]
                .into_iter()
                .flatten()
                .map(|meter| format!("; {}: {}", meter.name, meter.figures()).trim_end_matches(": ").to_owned());
            output::note(&format!("{:.0} {elapsed}{}", jiff::Timestamp::now(), meters.collect::<String>()));
        }
    }
}

impl State {
    /// When one more thing is finished, so is the step that was part of it.
    fn count(&mut self, name: &str, done: u64, total: Option<u64>) {
        if self.whole.as_ref().is_some_and(|whole| whole.done != done) {
            self.step = None;
        }
        Gauge::update(&mut self.whole, name, done, total);
    }

    /// What was finished before the first step took no time, and says nothing of how long the rest will take.
    fn count_step(&mut self, name: &str, done: u64, total: Option<u64>) {
        if let Some(whole) = self.whole.as_mut().filter(|_| !self.has_had_a_step) {
            whole.first = (Instant::now(), whole.done);
        }
        self.has_had_a_step = true;
        Gauge::update(&mut self.step, name, done, total);
    }

    /// The next frame brings the bars back.
    fn clear_for<T>(&self, write: impl FnOnce() -> T) -> T {
        if let Some(bars) = &self.bars {
            let _ = bars.screen.clear();
        }
        write()
    }
}

/// How far one piece of work is.
struct Gauge {
    name: String,
    done: u64,
    total: Option<u64>,
    /// When it was first seen and how far it was then: work found on disk does not count towards the rate.
    first: (Instant, u64),
    /// Seconds that are left whatever the rate says: problems differ, and the current one must finish.
    at_least: f64,
}

impl Gauge {
    fn update(meter: &mut Option<Self>, name: &str, done: u64, total: Option<u64>) {
        match meter {
            Some(meter) if meter.name == name && meter.first.1 <= done => (meter.done, meter.total) = (done, total),
            _ => {
                *meter = Some(Self { name: name.to_owned(), done, total, first: (Instant::now(), done), at_least: 0.0 })
            }
        }
    }

    fn figures(&self) -> String {
        self.figures_after(self.first.0.elapsed().as_secs_f64())
    }

    /// Such as `3/21, 1.5/min, 12m 00s left`.
    fn figures_after(&self, seconds: f64) -> String {
        let mut figures = match self.total {
            Some(total @ ..100_000) => format!("{}/{}", HumanCount(self.done), HumanCount(total)),
            Some(total) => format!("{:.0}%", 100.0 * self.done as f64 / total as f64),
            // Such a step says all in its name.
            None if self.done == 0 => String::new(),
            None => HumanCount(self.done).to_string(),
        };
        let rate = (self.done - self.first.1) as f64 / seconds;
        if rate > 0.0 && rate.is_finite() {
            figures += &match rate {
                100.0.. => format!(", {}/s", HumanCount(rate as u64)),
                1.0.. => format!(", {rate:.1}/s"),
                0.01.. => format!(", {:.1}/min", rate * 60.0),
                _ => format!(", {:.1}/h", rate * 3600.0),
            };
        }
        if let Some(left) = self.left_after(seconds) {
            figures += &format!(", {} left", duration(left.max(self.at_least)));
        }
        figures
    }

    /// The seconds left at the rate so far.
    fn left_after(&self, seconds: f64) -> Option<f64> {
        let left = self.total?.checked_sub(self.done)? as f64 * seconds / (self.done - self.first.1) as f64;
        (left > 0.0 && left.is_finite()).then_some(left)
    }
}

/// A bar for the whole job, one for the current step, and a status line.
struct Bars {
    screen: MultiProgress,
    /// The terminal's echo of Ctrl-C moves the cursor down, which strands the top line. So that one is blank.
    spacer: ProgressBar,
    meters: [ProgressBar; 2],
    status: ProgressBar,
}

impl Bars {
    fn new() -> Self {
        let screen = MultiProgress::new();
        let line = || screen.add(ProgressBar::no_length().with_style(style("")));
        let (spacer, meters) = (line().with_style(style(" ")), [line(), line()]);
        let status = line().with_style(style("{spinner:.cyan} {wide_msg}"));
        Self { screen, spacer, meters, status }
    }

    fn draw(&self, meters: [&Option<Gauge>; 2], status: &str) {
        self.spacer.tick();
        for (bar, meter) in self.meters.iter().zip(meters) {
            let Some(meter) = meter else {
                bar.set_style(style(""));
                bar.tick();
                continue;
            };
            bar.set_style(style(match meter.total {
                Some(_) => "{prefix:24!} [{bar:16.cyan}] {wide_msg}",
                None => "{prefix:24} {wide_msg}",
            }));
            bar.set_prefix(inert(&meter.name).into_owned());
            bar.set_length(meter.total.unwrap_or(0));
            bar.set_position(meter.done);
            bar.set_message(meter.figures());
        }
        self.status.set_message(status.to_owned());
        // Each change above may be skipped by the rate limit; this shows the whole frame.
        self.status.force_draw();
    }
}

impl Drop for Bars {
    fn drop(&mut self) {
        let _ = self.screen.clear();
        self.screen.set_draw_target(ProgressDrawTarget::hidden());
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).expect("the templates are valid").progress_chars("=> ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resumed_work_does_not_count_towards_the_rate() {
        let mut meter = None;
        Gauge::update(&mut meter, "problems", 10, Some(21));
        assert_eq!(meter.as_ref().unwrap().figures_after(60.0), "10/21");
        Gauge::update(&mut meter, "problems", 13, Some(21));
        assert_eq!(meter.as_ref().unwrap().figures_after(120.0), "13/21, 1.5/min, 5m 20s left");
        Gauge::update(&mut meter, "sweep", 0, None);
        Gauge::update(&mut meter, "sweep", 5_000_000, None);
        assert_eq!(meter.unwrap().figures_after(2.0), "5,000,000, 2,500,000/s");
    }

    #[test]
    fn quick_verdicts_do_not_count_towards_the_rate_of_censuses() {
        let mut state = State::default();
        state.count("problems", 0, Some(78));
        state.count("problems", 57, Some(78));
        state.count_step("from e4", 0, None);
        assert_eq!(state.whole.as_ref().unwrap().figures_after(60.0), "57/78");
        state.count("problems", 58, Some(78));
        state.count_step("from d5", 0, None);
        assert_eq!(state.whole.unwrap().figures_after(60.0), "58/78, 1.0/min, 20m 00s left");
    }
}
