//! Where finished chunks are kept: in memory within a budget, on disk beyond it, and in checkpoints.

mod checkpoint;
mod chunk_file;
mod layer_file;
mod save_rate;
mod setup;
mod store;
mod stored_chunk;
mod table;
mod tally;

pub(crate) use self::{
    checkpoint::{Checkpoint, CheckpointFolder},
    chunk_file::ChunkFile,
    setup::{APART, CensusSetup, Purpose, StoredQuestion},
    store::{CHUNK_OVERHEAD, Store},
    stored_chunk::{Home, StoredChunk},
    table::{ChunkList, Layer, Part, Table, label},
    tally::{Arrival, ChunkTally, widen},
};
