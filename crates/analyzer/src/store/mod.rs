//! Work on disk. docs/formats.md describes the files.
//!
//! | part | what it does |
//! | --- | --- |
//! | `lock`, `folder`, `scratch` | the one layout of a folder, and how processes share it |
//! | `page`, `solved_v1` | facts as records hold them, and the reader of an older form |
//! | `journal` | the records of a folder: which have been read, and what waits to be written |
//! | `ledger` | the facts of one run, kept in step with a journal if it has one |

mod folder;
mod journal;
mod ledger;
mod lock;
mod page;
mod scratch;
mod solved_v1;

pub(crate) use self::{
    folder::{BATCH, Folder, FolderKind, POLL, entries},
    journal::{Journal, Topic},
    ledger::{Checkpoints, Ledger, Work, file_stem, problem_lock},
    lock::{Access, Lock},
    page::{Asked, Page},
};
