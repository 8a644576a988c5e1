//! `analyze --mpi`: the processes that `mpirun` or `srun` started, as the analyzer's [`Ranks`].
//!
//! MPI's default is to end every rank when a call fails or a rank dies, so nothing here has an error to return.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use mpi::{
    Count, Threading,
    datatype::PartitionMut,
    environment::Universe,
    request::{Request, Scope},
    topology::SimpleCommunicator,
    traits::*,
};
use pegsol_analyzer::Ranks;

/// MPI counts the bytes of a message in 31 bits.
const LONGEST_MESSAGE: usize = 1 << 30;
/// MPI waits by spinning. After this long a rank sleeps instead, and leaves its core to any that shares it.
const SPIN: Duration = Duration::from_micros(200);
/// It sleeps for one part in so many of the time that it has waited, up to the second figure.
const NAP: (u32, Duration) = (8, Duration::from_millis(5));

/// MPI is finalized when this is dropped.
pub struct Mpi {
    _universe: Universe,
    /// How many ranks share this machine.
    pub on_this_machine: usize,
    sent: AtomicU64,
}

impl Mpi {
    pub fn start() -> Result<Self> {
        let (universe, threading) =
            mpi::initialize_with_threading(Threading::Serialized).context("cannot start MPI")?;
        ensure!(threading >= Threading::Serialized, "this MPI cannot be called from threads; use one that can");
        let on_this_machine = universe.world().split_shared(0).size() as usize;
        Ok(Self { _universe: universe, on_this_machine, sent: 0.into() })
    }

    /// `own` if every rank got as far. Otherwise rank 0 has the first error to show, and the others have nothing.
    pub fn all_or_none<T>(&self, own: Result<T>) -> Result<Option<T>> {
        let faults =
            self.all_gather(own.as_ref().err().map(|error| format!("{error:#}")).unwrap_or_default().as_bytes());
        match (self.rank(), faults.iter().position(|fault| !fault.is_empty())) {
            (_, None) | (0, Some(0)) => own.map(Some),
            (0, Some(rank)) => bail!("on rank {rank}: {}", String::from_utf8_lossy(&faults[rank])),
            _ => Ok(None),
        }
    }

    /// The bytes of chunks that have been sent. Every rank must ask.
    pub fn sent_by_all(&self) -> u64 {
        let each = self.all_gather(&self.sent.load(Relaxed).to_le_bytes());
        each.into_iter().flat_map(<[u8; 8]>::try_from).map(u64::from_le_bytes).sum()
    }
}

impl Ranks for Mpi {
    fn rank(&self) -> usize {
        SimpleCommunicator::world().rank() as usize
    }

    fn count(&self) -> usize {
        SimpleCommunicator::world().size() as usize
    }

    fn all_gather(&self, message: &[u8]) -> Vec<Vec<u8>> {
        let (world, length, mut lengths) = (SimpleCommunicator::world(), message.len(), vec![0usize; self.count()]);
        mpi::request::scope(|scope| wait(world.immediate_all_gather_into(scope, &length, &mut lengths[..])));
        let (mut messages, piece) = (vec![Vec::new(); self.count()], LONGEST_MESSAGE / self.count());
        for offset in (0..lengths.iter().copied().max().unwrap_or(0)).step_by(piece) {
            let sizes = Vec::from_iter(lengths.iter().map(|length| length.saturating_sub(offset).min(piece)));
            let starts = Vec::from_iter((0..sizes.len()).map(|rank| sizes[..rank].iter().sum::<usize>()));
            let [counts, places] = [&sizes, &starts].map(|it| Vec::from_iter(it.iter().map(|&bytes| bytes as Count)));
            let (own, mut all) = (&message[offset.min(length)..][..sizes[self.rank()]], vec![0u8; sizes.iter().sum()]);
            let mut parts = PartitionMut::new(&mut all[..], counts, places);
            mpi::request::scope(|scope| wait(world.immediate_all_gather_varcount_into(scope, own, &mut parts)));
            for (rank, message) in messages.iter_mut().enumerate() {
                message.extend_from_slice(&all[starts[rank]..][..sizes[rank]]);
            }
        }
        messages
    }

    fn transfer(&self, sends: &[(usize, &[u8])], receives: &mut [(usize, &mut [u8])]) {
        let world = SimpleCommunicator::world();
        mpi::request::scope(|scope| {
            let mut requests = Vec::new();
            for (rank, buffer) in receives {
                let from = world.process_at_rank(*rank as _);
                requests.extend(buffer.chunks_mut(LONGEST_MESSAGE).map(|it| from.immediate_receive_into(scope, it)));
            }
            for &(rank, bytes) in sends {
                let to = world.process_at_rank(rank as _);
                requests.extend(bytes.chunks(LONGEST_MESSAGE).map(|it| to.immediate_send(scope, it)));
                self.sent.fetch_add(bytes.len() as u64, Relaxed);
            }
            // Bytes move only while MPI is being called, so this does not sleep.
            requests.into_iter().for_each(Request::wait_without_status);
        });
    }
}

fn wait<'a, D: ?Sized, S: Scope<'a>>(mut request: Request<'a, D, S>) {
    let began = Instant::now();
    while let Err(unfinished) = request.test() {
        request = unfinished;
        if began.elapsed() > SPIN {
            thread::sleep((began.elapsed() / NAP.0).min(NAP.1));
        }
    }
}
