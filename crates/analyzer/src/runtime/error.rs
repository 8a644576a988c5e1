//! What can go wrong, apart from running into a limit.

use std::{
    io,
    path::{Path, PathBuf},
};

use bytesize::ByteSize;
use pegsol_core::Board;

use crate::model::Limit;

/// Why an operation gave no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The problem is not well formed.
    #[error("{0}")]
    Problem(String),
    /// A file could not be read or written.
    #[error("cannot use {}: {cause}; {}", path.display(), io_advice(cause))]
    #[non_exhaustive]
    Io {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A folder belongs to another board, to another job or to a newer release. Nothing in it was removed.
    #[error("{0}")]
    Folder(String),
    /// Two results cannot both be right. Nothing was changed.
    #[error("{} and {} contradict each other: {what}; move the wrong one away", sources[0], sources[1])]
    #[non_exhaustive]
    Contradiction {
        /// Where they come from.
        sources: [String; 2],
        /// What they say.
        what: String,
    },
    /// The memory bound cannot hold a job's results, even with nothing else.
    #[error(
        "the results of this job do not fit in the memory limit of {}; allow at least {}MiB, or ask for fewer starts or one finish",
        ByteSize(*allowed).display().iec(),
        needed.div_ceil(1 << 20)
    )]
    #[non_exhaustive]
    Memory {
        /// The least bound that would do, in bytes.
        needed: u64,
        /// The bound in force.
        allowed: u64,
    },
    /// An engine's answer failed its independent check, and was withheld.
    #[error("internal error: {0}; please report this with the command that you ran")]
    Internal(String),
}

impl Error {
    /// For `map_err`: an I/O error at `path`.
    pub(crate) fn at(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Io { path: path.into(), cause }
    }

    /// For a checkpoint's file, whose work can be done again.
    pub(crate) fn damaged(path: &Path) -> Self {
        Self::at(path)(io::Error::new(io::ErrorKind::InvalidData, "it is missing, truncated or corrupt"))
    }

    /// Refuses a folder in which the file at `path` has the board `found`.
    pub(crate) fn other_board(path: &Path, found: &Board, wanted: &Board) -> Self {
        let (path, found, wanted) = (path.display(), Self::board(found), Self::board(wanted));
        Self::Folder(format!("{path} belongs to another board: it has {found}, not {wanted}; choose another folder"))
    }

    /// Refuses a folder that cannot be used without the sound file at `path`.
    pub(crate) fn unfamiliar(path: &Path) -> Self {
        let advice = "upgrade pegsol or choose another folder";
        Self::Folder(format!("{} holds what this release does not know; {advice}", path.display()))
    }

    /// A board, as a message tells it from another.
    pub(crate) fn board(board: &Board) -> String {
        format!("{:?} ({} holes, {} grid)", board.name(), board.hole_count(), board.grid())
    }
}

fn io_advice(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            "the disk is full; what was saved is safe, so free some space and run the same command again"
        }
        _ => "check the path and its permissions, or choose another folder",
    }
}

/// Why an engine stopped before it had an answer.
#[derive(Debug)]
pub(crate) enum Halt {
    Limit(Limit),
    /// It used up the effort that its caller allowed.
    Budget,
    Failed(Error),
}

impl From<Limit> for Halt {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Separates limits, which are part of an answer, from errors.
pub(crate) fn limited<T>(result: Result<T, Halt>) -> Result<Result<T, Limit>, Error> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Halt::Limit(limit)) => Ok(Err(limit)),
        Err(Halt::Failed(error)) => Err(error),
        Err(Halt::Budget) => Err(Error::Internal("an engine without a budget ran out of it".into())),
    }
}
