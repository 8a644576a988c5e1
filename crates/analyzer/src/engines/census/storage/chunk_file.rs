//! Chunks on disk: each is one LZ4 block with a checksum, and can be read alone.

use std::{cell::RefCell, sync::Arc};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    layer_file::{LayerFile, damaged},
    temporary::{TemporaryFile, temporary_folder},
};
use crate::runtime::{Halt, slab::Blob};

/// LZ4 cannot shrink anything by more than 255 to 1, so a packed byte stands for fewer words than this.
const MOST_WORDS_PER_BYTE: u64 = 32;

thread_local! {
    static PACKED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Where a chunk is in its file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "[u64; 4]", into = "[u64; 4]")]
pub(crate) struct Extent {
    offset: u64,
    /// Its bytes in the file.
    length: u64,
    /// Its size when unpacked.
    pub words: u64,
    checksum: u64,
}

impl From<[u64; 4]> for Extent {
    fn from([offset, length, words, checksum]: [u64; 4]) -> Self {
        Self { offset, length, words, checksum }
    }
}

impl From<Extent> for [u64; 4] {
    fn from(extent: Extent) -> Self {
        [extent.offset, extent.length, extent.words, extent.checksum]
    }
}

/// A file that chunks are written to.
pub(crate) enum ChunkFile {
    /// In a job folder, each layer has its own.
    Layer(LayerFile),
    /// Without one, all the layers share this.
    Temporary(Arc<TemporaryFile>),
}

impl ChunkFile {
    pub fn as_layer(&self) -> Option<&LayerFile> {
        if let Self::Layer(file) = self { Some(file) } else { None }
    }

    pub fn write(&self, blob: &Blob, label: u64) -> Result<Extent, Halt> {
        PACKED.with_borrow_mut(|packed| {
            packed.resize(packed.len().max(lz4_flex::block::get_maximum_output_size(blob.bytes().len())), 0);
            let length =
                lz4_flex::block::compress_into(blob.bytes(), packed).expect("there is room for the worst case");
            let (packed, words) = (&packed[..length], blob.words().len() as u64);
            let offset = match self {
                Self::Layer(file) => file.append(packed)?,
                Self::Temporary(file) => file.write(packed)?,
            };
            Ok(Extent { offset, length: length as u64, words, checksum: checksum(packed, words, label) })
        })
    }

    /// Fills `blob`, which has the extent's number of words.
    pub fn read(&self, extent: Extent, label: u64, blob: &mut Blob) -> Result<(), Halt> {
        PACKED.with_borrow_mut(|buffer| {
            let packed = self.read_packed(extent, label, buffer)?;
            lz4_flex::block::decompress_into(packed, blob.bytes_mut()).map(drop).map_err(|_| self.damage())
        })
    }

    /// Checks that an extent from a checkpoint, which might be anything, holds its chunk.
    pub fn verify(&self, extent: Extent, label: u64) -> Result<(), Halt> {
        let end = self.as_layer().map_or(0, LayerFile::len);
        if extent.offset.saturating_add(extent.length) > end || extent.words / MOST_WORDS_PER_BYTE > extent.length {
            return Err(self.damage());
        }
        PACKED.with_borrow_mut(|buffer| self.read_packed(extent, label, buffer).map(drop))
    }

    /// Gives up a chunk's space. A layer's file is only ever removed whole.
    pub fn free(&self, extent: Extent) {
        if let Self::Temporary(file) = self {
            file.free(extent.offset, extent.length);
        }
    }

    fn read_packed<'a>(&self, extent: Extent, label: u64, buffer: &'a mut Vec<u8>) -> Result<&'a [u8], Halt> {
        buffer.resize(buffer.len().max(extent.length as usize), 0);
        let packed = &mut buffer[..extent.length as usize];
        match self {
            Self::Layer(file) => file.read(extent.offset, packed)?,
            Self::Temporary(file) => file.read(extent.offset, packed)?,
        }
        if checksum(packed, extent.words, label) == extent.checksum { Ok(packed) } else { Err(self.damage()) }
    }

    fn damage(&self) -> Halt {
        damaged(&self.as_layer().map_or_else(temporary_folder, LayerFile::path)).into()
    }
}

/// Words are stored in the machine's byte order, which is therefore part of the seed.
fn checksum(packed: &[u8], words: u64, label: u64) -> u64 {
    xxh3_64_with_seed(packed, label ^ words.rotate_right(24) ^ u64::from(cfg!(target_endian = "big")))
}
