//! The dead cache on disk.
//!
//! It is saved in parts, `dead-0`, `dead-1` and so on, each a record of the kind `dead`:
//!
//! ```text
//! IDENTITY                8 bytes: the XXH3-64 of the board, start, goal and key layout
//! BLOCK BITMAP ...        8 + 64 bytes each, or 16 + 64 on more than 64 holes; all little-endian
//! ```
//!
//! A dead position stays dead, so any mix of old, new and missing parts is a sound cache.

use std::{
    array, fs,
    path::{Path, PathBuf},
};

use pegsol_core::{Goal, Position};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    DepthFirst,
    dead_cache::{Bitmap, DeadCache},
};
use crate::{
    model::BoardInfo,
    rules::Word,
    runtime::{
        Control, Error, Event,
        record::{Format, Found},
    },
};

const FORMAT: Format = Format { kind: "dead", version: 1 };

/// The most blocks in a part, and in all parts. The second keeps a save within seconds.
const PART_BLOCKS: usize = 1 << 18;
const SAVED_BLOCKS: usize = 1 << 23;

/// Where one problem's cache is kept.
pub(super) struct CacheFolder {
    folder: PathBuf,
    identity: [u8; 8],
    /// Sound parts of another problem, which must not be overwritten.
    foreign: Vec<PathBuf>,
}

impl CacheFolder {
    pub fn new<W: Word, const N: usize>(folder: &Path, search: &DepthFirst<W, N>) -> Self {
        let (board, start, goal) = (&search.rules.board, search.start, search.goal);
        let pattern = if let Goal::Pattern(pattern) = goal { pattern } else { Position::EMPTY };
        let [start, pattern] = [start, pattern].map(|set| board.hole_names(set).join(","));
        let layout = search.keys.holes.iter().map(|&hole| board.hole_name(hole)).collect::<Vec<_>>().join(",");
        let problem = format!("{} {start} {} {pattern} {layout}", BoardInfo::identity(board), goal.pegs());
        Self { folder: folder.to_owned(), identity: xxh3_64(problem.as_bytes()).to_le_bytes(), foreign: Vec::new() }
    }

    /// Adds this problem's parts to `cache`. Damaged ones are removed, and other sound ones are left as they are.
    pub fn load<W: Word>(&mut self, cache: &DeadCache<W>, control: &Control) -> Result<(), Error> {
        fs::create_dir_all(&self.folder).map_err(Error::at(&self.folder))?;
        for entry in fs::read_dir(&self.folder).map_err(Error::at(&self.folder))? {
            let entry = entry.map_err(Error::at(&self.folder))?;
            let path = entry.path();
            let notice = |what: &str| control.report(Event::Notice(&format!("{} {what}", path.display())));
            // A name with a dot in front is the remains of an interrupted write.
            if !entry.file_name().to_string_lossy().starts_with('.') {
                match FORMAT.read(&path, |_, payload| self.merge(payload, cache))? {
                    Found::Intact(()) | Found::Missing => continue,
                    Found::Unfamiliar => {
                        notice("belongs to another problem, and is left as it is");
                        self.foreign.push(path);
                        continue;
                    }
                    Found::Damaged => notice("is damaged; what it held will be recomputed"),
                }
            }
            fs::remove_file(&path).map_err(Error::at(path))?;
        }
        Ok(())
    }

    /// `None` unless `payload` is a part of this problem.
    fn merge<W: Word>(&self, payload: &[u8], cache: &DeadCache<W>) -> Option<()> {
        let size = size_of::<W>() + size_of::<Bitmap>();
        let blocks = payload.strip_prefix(&self.identity).filter(|rest| rest.len() % size == 0)?;
        let number = |bytes: &[u8]| bytes.iter().rfold(0, |high, &byte| high << 8 | u128::from(byte));
        for (block, bitmap) in blocks.chunks(size).map(|bytes| bytes.split_at(size_of::<W>())) {
            cache.merge(W::truncate(number(block)), &array::from_fn(|word| number(&bitmap[8 * word..][..8]) as u64));
        }
        Some(())
    }

    /// The search goes on meanwhile: each block is copied under its lock, and written without it.
    pub fn save<W: Word>(&self, cache: &DeadCache<W>) -> Result<(), Error> {
        let part_blocks = (cache.most / 4).clamp(1 << 10, PART_BLOCKS);
        let paths =
            (0..).map(|part| self.folder.join(format!("dead-{part}"))).filter(|path| !self.foreign.contains(path));
        for (blocks, path) in cache.best(SAVED_BLOCKS).chunks(part_blocks).zip(paths) {
            let mut payload = self.identity.to_vec();
            for &block in blocks {
                payload.extend(&block.bits().to_le_bytes()[..size_of::<W>()]);
                payload.extend(cache.get(block).iter().flat_map(|word| word.to_le_bytes()));
            }
            FORMAT.write(&path, &payload)?;
        }
        Ok(())
    }
}
