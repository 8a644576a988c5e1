//! Chunks on disk: each is one LZ4 block with a checksum, and can be read alone.

use std::{cell::RefCell, fs::File, path::PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::runtime::{Error, Halt, TemporaryFile, slab::Blob};

/// LZ4 cannot shrink anything by more than 255 to 1, so a packed byte stands for fewer words than this.
const MOST_WORDS_PER_BYTE: u64 = 32;
/// A chunk is compressed if so many bytes of it shrink by this factor.
const SAMPLE: usize = 4 << 10;
const WORTH_PACKING: usize = 3;

thread_local! {
    static PACKED: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Where a chunk is in its file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "[u64; 4]", into = "[u64; 4]")]
pub(crate) struct Extent {
    pub offset: u64,
    /// Its bytes in the file.
    pub length: u64,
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

impl Extent {
    /// Whether one from a checkpoint, which might be anything, could be in a file of this size.
    pub fn fits_in(self, bytes: u64) -> bool {
        self.offset.saturating_add(self.length) <= bytes && self.words / MOST_WORDS_PER_BYTE <= self.length
    }

    /// Has the system read it from `file` in the background. This is only a hint.
    pub fn read_ahead(self, #[cfg_attr(not(target_os = "linux"), allow(unused))] file: &File) {
        #[cfg(target_os = "linux")]
        let _ = nix::fcntl::posix_fadvise(
            file,
            self.offset as _,
            self.length as _,
            nix::fcntl::PosixFadviseAdvice::POSIX_FADV_WILLNEED,
        );
    }
}

/// A file that chunks are written to. A chunk's `label` seeds its checksum, so no other chunk can pass for it.
pub(crate) trait ChunkFile {
    fn path(&self) -> PathBuf;
    /// Returns the offset at which it wrote.
    fn write_bytes(&self, bytes: &[u8]) -> Result<u64, Halt>;
    fn read_bytes(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Halt>;
    /// Gets ready for a [`read`](Self::read) that will come soon.
    fn read_ahead(&self, extent: Extent);

    fn write(&self, blob: &Blob, label: u64) -> Result<Extent, Halt> {
        PACKED.with_borrow_mut(|packed| {
            packed.resize(packed.len().max(lz4_flex::block::get_maximum_output_size(blob.bytes().len())), 0);
            let length = pack(blob.bytes(), packed);
            let (packed, words) = (&packed[..length], blob.words().len() as u64);
            let offset = self.write_bytes(packed)?;
            Ok(Extent { offset, length: length as u64, words, checksum: checksum(packed, words, label) })
        })
    }

    /// Fills `blob`, which has the extent's number of words.
    fn read(&self, extent: Extent, label: u64, blob: &mut Blob) -> Result<(), Halt> {
        self.with_packed(extent, label, &mut |packed| {
            let unpacked = lz4_flex::block::decompress_into(packed, blob.bytes_mut());
            unpacked.map(drop).map_err(|_| Error::damaged(&self.path()).into())
        })
    }

    /// Gives `take` a chunk as it is packed, once that has been checked.
    fn with_packed(&self, extent: Extent, label: u64, take: Take) -> Result<(), Halt> {
        PACKED.with_borrow_mut(|buffer| {
            buffer.resize(buffer.len().max(extent.length as usize), 0);
            let packed = &mut buffer[..extent.length as usize];
            self.read_bytes(extent.offset, packed)?;
            if checksum(packed, extent.words, label) != extent.checksum {
                return Err(Error::damaged(&self.path()).into());
            }
            take(packed)
        })
    }
}

/// Makes an LZ4 block of `bytes`, and returns its length. If a sample does not shrink enough to repay the time, the block is
/// one run of literals.
fn pack(bytes: &[u8], packed: &mut [u8]) -> usize {
    let mut compress = |bytes| lz4_flex::block::compress_into(bytes, packed).expect("there is room for the worst case");
    if bytes.len() < 8 * SAMPLE || compress(&bytes[bytes.len() / 2..][..SAMPLE]) * WORTH_PACKING <= SAMPLE {
        return compress(bytes);
    }
    // The token says 15 literals, and each byte after it adds to them, until one is less than 255.
    let (full, rest) = ((bytes.len() - 15) / 255, (bytes.len() - 15) % 255);
    packed[..=full].fill(255);
    (packed[0], packed[full + 1]) = (0xf0, rest as u8);
    packed[full + 2..][..bytes.len()].copy_from_slice(bytes);
    full + 2 + bytes.len()
}

type Take<'a> = &'a mut dyn FnMut(&[u8]) -> Result<(), Halt>;

impl ChunkFile for TemporaryFile {
    fn path(&self) -> PathBuf {
        self.folder().to_owned()
    }

    fn write_bytes(&self, bytes: &[u8]) -> Result<u64, Halt> {
        self.write_bytes(bytes)
    }

    fn read_bytes(&self, offset: u64, bytes: &mut [u8]) -> Result<(), Halt> {
        self.read_bytes(offset, bytes)
    }

    fn read_ahead(&self, extent: Extent) {
        self.hint(|file| extent.read_ahead(file));
    }
}

/// Words are stored in the machine's byte order, which is therefore part of the seed.
fn checksum(packed: &[u8], words: u64, label: u64) -> u64 {
    xxh3_64_with_seed(packed, label ^ words.rotate_right(24) ^ u64::from(cfg!(target_endian = "big")))
}

#[test]
fn what_is_not_worth_packing_is_still_a_block() {
    let mut random = fastrand::Rng::with_seed(0);
    for length in [64, 8 * SAMPLE, 15 + 255 * 200, 16 + 255 * 200] {
        let bytes = Vec::from_iter((0..length).map(|_| random.u8(..)));
        let mut packed = vec![0; lz4_flex::block::get_maximum_output_size(length)];
        let used = pack(&bytes, &mut packed);
        assert_eq!(lz4_flex::block::decompress(&packed[..used], length).unwrap(), bytes);
    }
}
