//! The ranks of one census, which run the same passes in step.
//!
//! Every rank knows every chunk's name, size and tally, so all make the same choices without talking. They meet only in
//! [`Crew::share`], which is also how one that has to stop tells the others: wherever they are, their next meeting fails.

use std::{
    ffi::OsString,
    io,
    ops::Range,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    model::Limit,
    runtime::{Error, Halt, Ranks},
};

/// The first byte of a message.
const GOES_ON: u8 = 0;
const STOPS: u8 = 1;

/// The kinds of I/O error that decide what is done or advised. Any other travels as its text alone.
const KINDS: [io::ErrorKind; 4] =
    [io::ErrorKind::InvalidData, io::ErrorKind::StorageFull, io::ErrorKind::QuotaExceeded, io::ErrorKind::FileTooLarge];

/// The default one is a process on its own, for which nothing is sent or waited for.
#[derive(Default)]
pub(super) struct Crew<'a> {
    ranks: Option<&'a dyn Ranks>,
    /// Whether all the ranks know why this one is stopping.
    has_stopped: AtomicBool,
}

/// A [`Halt`] on its way to the other ranks. Of several, the first kind counts.
#[derive(Serialize, Deserialize)]
enum Stop {
    Io { path: OsString, kind: Option<usize>, cause: String },
    Internal(String),
    Limit(Limit),
    Budget,
}

impl<'a> Crew<'a> {
    pub fn new(ranks: Option<&'a dyn Ranks>) -> Self {
        Self { ranks, has_stopped: false.into() }
    }

    pub fn rank(&self) -> usize {
        self.ranks.map_or(0, Ranks::rank)
    }

    pub fn count(&self) -> usize {
        self.ranks.map_or(1, Ranks::count)
    }

    /// The way to the other ranks, if there are any.
    pub fn others(&self) -> Option<&'a dyn Ranks> {
        self.ranks
    }

    /// What each rank has, in their order.
    pub fn share<T: Serialize + DeserializeOwned>(&self, own: T) -> Result<Vec<T>, Halt> {
        let Some(ranks) = self.ranks else { return Ok(vec![own]) };
        self.meet(ranks, GOES_ON, &own)?.iter().map(|message| Ok(decode(&message[1..])?)).collect()
    }

    /// `result`, unless some rank has to stop. Then all of them get the same reason.
    pub fn agree<T>(&self, result: Result<T, Halt>) -> Result<T, Halt> {
        let Some(ranks) = self.ranks.filter(|_| !self.has_stopped.load(Relaxed)) else { return result };
        let met = match &result {
            Ok(_) => self.meet(ranks, GOES_ON, &()),
            Err(halt) => self.meet(ranks, STOPS, &Stop::new(halt, ranks.rank())),
        };
        // An error says most on the rank that met it.
        if matches!(result, Err(Halt::Failed(_))) { result } else { met.and(result) }
    }

    /// Lets ranks that have agreed to stop do some `last` work together.
    pub fn before_stopping(&self, last: impl FnOnce() -> Result<(), Halt>) -> Result<(), Halt> {
        self.has_stopped.store(false, Relaxed);
        let result = self.agree(last());
        self.has_stopped.store(true, Relaxed);
        result
    }

    fn meet(&self, ranks: &dyn Ranks, intent: u8, content: &impl Serialize) -> Result<Vec<Vec<u8>>, Halt> {
        let messages = ranks.all_gather(&[vec![intent], encode(content)].concat());
        let stops = messages.iter().filter(|message| message[0] == STOPS).map(|message| decode::<Stop>(&message[1..]));
        let Some(stop) = stops.min_by_key(|stop| matches!(stop, Ok(Stop::Limit(_) | Stop::Budget))) else {
            return Ok(messages);
        };
        self.has_stopped.store(true, Relaxed);
        Err(stop?.into())
    }
}

/// Cuts items with these `loads` into so many runs of about the same load.
pub(super) fn deal(loads: &[u64], runs: usize) -> Vec<Range<usize>> {
    let total: u128 = loads.iter().map(|&load| u128::from(load)).sum();
    let (mut lengths, mut before) = (vec![0; runs], 0);
    for &load in loads {
        // An item goes to the run in which its middle lies.
        lengths[((2 * before + u128::from(load)) * runs as u128 / (2 * total + 1)) as usize] += 1;
        before += u128::from(load);
    }
    let ends = lengths.iter().scan(0, |end, length| {
        *end += length;
        Some(*end - length..*end)
    });
    ends.collect()
}

pub(super) fn encode(content: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(content).expect("messages have only string keys")
}

pub(super) fn decode<T: DeserializeOwned>(message: &[u8]) -> Result<T, Error> {
    let advice = "run the same build of pegsol on every node";
    serde_json::from_slice(message)
        .map_err(|_| Error::Problem(format!("the ranks do not understand each other; {advice}")))
}

impl Stop {
    fn new(halt: &Halt, rank: usize) -> Self {
        match halt {
            Halt::Failed(Error::Io { path, cause }) => Self::Io {
                path: path.into(),
                kind: KINDS.iter().position(|&kind| kind == cause.kind()),
                cause: format!("{cause} on rank {rank}"),
            },
            Halt::Failed(Error::Internal(fault)) => Self::Internal(fault.clone()),
            Halt::Failed(error) => Self::Internal(error.to_string()),
            Halt::Limit(limit) => Self::Limit(*limit),
            Halt::Budget => Self::Budget,
        }
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Io { path, kind, cause } => {
                Error::at(path)(io::Error::new(kind.map_or(io::ErrorKind::Other, |kind| KINDS[kind]), cause)).into()
            }
            Stop::Internal(fault) => Error::Internal(fault).into(),
            Stop::Limit(limit) => limit.into(),
            Stop::Budget => Self::Budget,
        }
    }
}
