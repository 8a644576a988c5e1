//! Signals that stop the work: Ctrl-C, SIGTERM, a hang-up, and SIGUSR1, which is Slurm's usual warning.
//!
//! Until work begins there is nothing to save, so a signal ends the process at once, even while it waits for standard
//! input. After that a signal sets the stop flag, and a second SIGINT or SIGTERM ends the process without saving.

use std::sync::{
    Arc, LazyLock,
    atomic::{AtomicBool, AtomicI32, Ordering},
};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::exit::Exit;

static WORKING: AtomicBool = AtomicBool::new(false);
static STOP: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The signal that the terminal sent, or 0.
static FROM_TERMINAL: AtomicI32 = AtomicI32::new(0);

/// From now on a signal sets the flag that this returns.
pub fn begin_work() -> Arc<AtomicBool> {
    WORKING.store(true, Ordering::SeqCst);
    Arc::clone(&STOP)
}

/// Stops the work as a signal would, because nobody wants its result.
pub fn stop() {
    STOP.store(true, Ordering::Relaxed);
}

/// Whether a signal has asked the work to stop.
pub fn stopping() -> bool {
    STOP.load(Ordering::Relaxed)
}

/// Dies of the terminal's signal, if it sent one. Only that tells a shell to stop its loop or script too.
pub fn pass_on_terminal_signal() {
    if let signal @ 1.. = FROM_TERMINAL.load(Ordering::SeqCst) {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    }
}

#[cfg(unix)]
pub fn install() -> std::io::Result<()> {
    use std::time::{Duration, Instant};

    use signal_hook::{
        consts::{SIGHUP, SIGUSR1, SIGXFSZ},
        iterator::{SignalsInfo, exfiltrator::WithRawSiginfo},
    };

    /// `timeout` and job schedulers signal a process and then its group. That is one request, not two.
    const ECHO: Duration = Duration::from_millis(200);

    // With a handler, a write past `ulimit -f` fails like one to a full disk, and does not kill.
    signal_hook::flag::register(SIGXFSZ, Arc::default())?;
    // What the parent ignores is not meant for this process: a hang-up under `nohup`, or Ctrl-C in a script's background.
    let heeded = [SIGINT, SIGTERM, SIGUSR1, SIGHUP].into_iter().filter(|&signal| !crate::os::is_ignored(signal));
    let mut signals = SignalsInfo::<WithRawSiginfo>::new(heeded)?;
    std::thread::Builder::new().spawn(move || {
        let mut first = None;
        for signal in signals.forever() {
            if crate::os::is_from_kernel(&signal) {
                FROM_TERMINAL.store(signal.si_signo, Ordering::SeqCst);
            }
            let insists =
                matches!(signal.si_signo, SIGINT | SIGTERM) && first.get_or_insert_with(Instant::now).elapsed() > ECHO;
            if insists || !WORKING.load(Ordering::SeqCst) {
                pass_on_terminal_signal();
                signal_hook::low_level::exit(Exit::Interrupted.code().into());
            }
            stop();
        }
    })?;
    Ok(())
}

/// Without a signal thread, the first signal always just sets the flag.
#[cfg(not(unix))]
pub fn install() -> std::io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, Exit::Interrupted.code().into(), Arc::clone(&STOP))?;
        signal_hook::flag::register(signal, Arc::clone(&STOP))?;
    }
    Ok(())
}
