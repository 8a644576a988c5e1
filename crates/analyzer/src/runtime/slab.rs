//! Memory for chunks, cut in turn from large mappings.
//!
//! Chunks of every size come and go, and a general allocator fragments so much under that load
//! that no memory bound holds. A slab is counted in full until its last blob is dropped, and then
//! is used again or goes back to the system. Large slabs also get huge pages.

use std::{
    slice,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use memmap2::{MmapMut, MmapRaw};

use super::lock;
use crate::model::Limit;

/// Words in a cache line.
pub(crate) const LINE: usize = 8;

const SMALLEST: usize = 64 << 10;
const LARGEST: usize = 16 << 20;

/// Free mappings of the largest size that one census leaves to the next, which saves it the page faults.
#[derive(Clone, Default)]
pub(crate) struct Leftovers(Arc<Mutex<Vec<Arc<MmapRaw>>>>);

/// The slabs of one census.
pub(crate) struct Pool {
    /// The size of a slab, once the problem has proved large enough.
    full_size: usize,
    in_use: AtomicUsize,
    /// Full-size mappings that are free. They give way to new mappings, so they need no counting.
    spare: Mutex<Vec<Arc<MmapRaw>>>,
    leftovers: Leftovers,
    /// How many it may leave: so few that whatever runs next still has most of the memory.
    most_left: usize,
}

impl Drop for Pool {
    fn drop(&mut self) {
        let mut leftovers = lock(&self.leftovers.0);
        leftovers.extend(lock(&self.spare).drain(..).filter(|map| map.len() == LARGEST));
        leftovers.truncate(self.most_left);
    }
}

impl Pool {
    /// A pool whose slabs are each a small part of `budget`.
    pub fn new(budget: usize, leftovers: &Leftovers) -> Arc<Self> {
        let full_size = 1 << (budget / 128).clamp(SMALLEST, LARGEST).ilog2();
        let mut spare = std::mem::take(&mut *lock(&leftovers.0));
        spare.retain(|map| map.len() == full_size);
        let (leftovers, most_left) = (leftovers.clone(), (budget / 8 / LARGEST).min(64));
        Arc::new(Self { full_size, in_use: 0.into(), spare: spare.into(), leftovers, most_left })
    }

    pub fn bytes_in_use(&self) -> usize {
        self.in_use.load(Relaxed)
    }

    fn slab(self: &Arc<Self>, bytes: usize) -> Result<Arc<Slab>, Limit> {
        let mut spare = lock(&self.spare);
        // A large new mapping replaces as many spare bytes, so that the total does not grow. Small ones are too few to matter.
        let displaced = if bytes > self.full_size / 2 { bytes.div_ceil(self.full_size) } else { 0 };
        let keep = spare.len().saturating_sub(displaced);
        let map = match spare.drain(keep..).next().filter(|_| bytes == self.full_size) {
            Some(map) => map,
            None => {
                let map = MmapMut::map_anon(bytes.next_multiple_of(4096)).map_err(|_| Limit::Memory)?;
                // This is only a hint.
                #[cfg(target_os = "linux")]
                let _ = map.advise(memmap2::Advice::HugePage);
                Arc::new(map.into())
            }
        };
        self.in_use.fetch_add(map.len(), Relaxed);
        Ok(Arc::new(Slab { map, pool: Arc::clone(self) }))
    }
}

/// A mapping that no other slab has.
struct Slab {
    map: Arc<MmapRaw>,
    pool: Arc<Pool>,
}

impl Drop for Slab {
    fn drop(&mut self) {
        self.pool.in_use.fetch_sub(self.map.len(), Relaxed);
        if self.map.len() == self.pool.full_size {
            lock(&self.pool.spare).push(Arc::clone(&self.map));
        }
    }
}

/// Words in whole, aligned cache lines.
///
/// Contract: `at..at + bytes` lies within the slab, is a multiple of 64 at both ends, and belongs
/// to this blob alone. Only [`Cutter::cut`] makes a blob, and it never gives out a slab's range twice.
pub(crate) struct Blob {
    slab: Arc<Slab>,
    at: usize,
    bytes: usize,
}

#[allow(unsafe_code)]
impl Blob {
    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: by the contract the range is mapped, and changes only through `&mut self`.
        unsafe { slice::from_raw_parts(self.slab.map.as_ptr().add(self.at), self.bytes) }
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: by the contract the range is mapped, and nothing else refers to it.
        unsafe { slice::from_raw_parts_mut(self.slab.map.as_mut_ptr().add(self.at), self.bytes) }
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        bytemuck::cast_slice(self.bytes())
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(self.bytes_mut())
    }
}

/// A source of blobs that will be dropped at about the same time.
pub(crate) struct Cutter {
    /// The slab being cut, and how much of it is gone.
    open: Option<(Arc<Slab>, usize)>,
    /// Slabs start small, for small problems, and grow to the full size.
    next: usize,
    pool: Arc<Pool>,
}

impl Cutter {
    pub fn new(pool: &Arc<Pool>) -> Self {
        Self { open: None, next: SMALLEST, pool: Arc::clone(pool) }
    }

    /// At least `words` words, which hold whatever they held before.
    pub fn cut(&mut self, words: usize) -> Result<Blob, Limit> {
        let bytes = words.next_multiple_of(LINE) * 8;
        if bytes > self.pool.full_size / 2 {
            return Ok(Blob { slab: self.pool.slab(bytes)?, at: 0, bytes });
        }
        let (slab, at) = match self.open.take().filter(|(slab, used)| used + bytes <= slab.map.len()) {
            Some(open) => open,
            None => {
                let size = self.next.max(bytes);
                self.next = (self.next * 4).min(self.pool.full_size);
                (self.pool.slab(size)?, 0)
            }
        };
        self.open = Some((Arc::clone(&slab), at + bytes));
        Ok(Blob { slab, at, bytes })
    }
}
