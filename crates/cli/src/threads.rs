//! The worker threads. Under a limit on processes, there are as many as can be started.

use std::{io, num::NonZero, sync::mpsc, thread};

use rayon::{ThreadBuilder, ThreadPoolBuildError, ThreadPoolBuilder};

/// Room is left for so many other threads: the progress display, and a survey's two readers.
const OTHERS: usize = 3;

/// Starts rayon's global pool with up to `wanted` threads, or else one for each core that it does not share with so many
/// `neighbours` on this machine.
pub fn start(wanted: Option<usize>, neighbours: usize) -> Result<(), ThreadPoolBuildError> {
    let from_environment = || std::env::var("RAYON_NUM_THREADS").ok()?.parse().ok();
    let cores = || from_environment().or(thread::available_parallelism().ok()).map_or(1, NonZero::get);
    // A launcher may have bound each rank to cores of its own, or may not.
    let share = || if neighbours == 0 { usize::MAX } else { (cores_online() / (neighbours + 1)).max(1) };
    let wanted = wanted.unwrap_or_else(|| cores().min(share()));
    // The pool can be built only once, so its threads are started first and wait for their work.
    let waiting_thread = |_| {
        let (sender, work) = mpsc::channel();
        thread::Builder::new().spawn(move || work.recv().map(ThreadBuilder::run)).ok().map(|thread| (sender, thread))
    };
    let mut threads: Vec<_> = (0..wanted + OTHERS).map_while(waiting_thread).collect();
    for (sender, thread) in threads.split_off(threads.len().saturating_sub(OTHERS).max(1).min(threads.len())) {
        drop(sender);
        let _ = thread.join();
    }
    let hand_over = |work: ThreadBuilder| {
        let sent = threads.get(work.index()).and_then(|(sender, _)| sender.send(work).ok());
        sent.ok_or(io::ErrorKind::WouldBlock.into())
    };
    ThreadPoolBuilder::new().num_threads(threads.len().max(1)).spawn_handler(hand_over).build_global()
}

fn cores_online() -> usize {
    #[cfg(target_os = "linux")]
    if let Ok(Some(cores)) = nix::unistd::sysconf(nix::unistd::SysconfVar::_NPROCESSORS_ONLN) {
        return cores as usize;
    }
    thread::available_parallelism().map_or(1, NonZero::get)
}
