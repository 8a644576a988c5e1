//! Run-time choice of the instruction set, the few operations that differ between the sets, and prefetching.
//!
//! The kernels are plain loops over arrays of words, which the compiler vectorizes. They are compiled for the target's
//! baseline, which is NEON on 64-bit Arm and SSE2 on x86-64, for AVX2, and some of them for AVX-512. What a compiler
//! cannot find by itself is a method of [`Simd`].
//!
//! The choice is written out because a kernel must get its set as a constant, with byte compression (VBMI2) in it, and
//! scalar kernels must be compiled only twice. `multiversion` copies whole functions, and gives them no safe intrinsics.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;

use self::portable::InstructionSet;
pub(crate) use self::portable::{Chosen, Line};

/// An instruction set that this processor has.
///
/// Contract: it holds a set only if the processor has every feature that the set's functions enable.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd(InstructionSet);

/// Calls the function of this name in the module of `$simd`'s set.
macro_rules! dispatch {
    ($simd:expr, $name:ident($($argument:expr),*)) => {
        // SAFETY: by the contract of `Simd`, the processor has the features that the function enables.
        #[allow(unsafe_code)]
        match $simd.0 {
            InstructionSet::Portable => portable::$name($($argument),*),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2 => unsafe { avx2::$name($($argument),*) },
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512 => unsafe { avx512::$name($($argument),*) },
        }
    };
}

impl Simd {
    /// Every set that this processor has, with its name, the best last.
    pub fn available() -> impl Iterator<Item = (&'static str, Self)> {
        let sets = [
            ("portable", InstructionSet::Portable, true),
            #[cfg(target_arch = "x86_64")]
            ("avx2", InstructionSet::Avx2, avx2::is_present()),
            #[cfg(target_arch = "x86_64")]
            ("avx512", InstructionSet::Avx512, avx512::is_present()),
        ];
        sets.into_iter().filter_map(|(name, set, is_present)| is_present.then_some((name, Self(set))))
    }

    /// The one that the environment variable `PEGSOL_SIMD` names if the processor has it, and otherwise the best.
    pub fn detect() -> Self {
        let choice = std::env::var("PEGSOL_SIMD").unwrap_or_default();
        let chosen = Self::available().find(|set| set.0 == choice).or_else(|| Self::available().last());
        chosen.map_or(Self(InstructionSet::Portable), |set| set.1)
    }

    /// Calls `kernel`, compiled for this set. Only what is inlined into it gains, so mark it and its callees
    /// `#[inline(always)]`. The set that it is given is a constant, so the methods below cost no choice there.
    #[inline(always)]
    pub fn run<R>(self, kernel: impl FnOnce(Self) -> R) -> R {
        dispatch!(
            self,
            run(
                #[inline(always)]
                |set| kernel(Self(set))
            )
        )
    }

    /// The same for a kernel that is mostly scalar. It gets AVX2 at most, which saves compiling it a third time.
    #[inline(always)]
    pub fn run_scalar<R>(self, kernel: impl FnOnce(Self) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code)]
        if !matches!(self.0, InstructionSet::Portable) {
            // SAFETY: by the contract of `Simd`, the processor has AVX2's features, which are among those of AVX-512.
            return unsafe {
                avx2::run(
                    #[inline(always)]
                    |set| kernel(Self(set)),
                )
            };
        }
        portable::run(
            #[inline(always)]
            |set| kernel(Self(set)),
        )
    }

    /// Writes the words of `line` that `mask` selects to the front of `packed`. The rest of it may become anything.
    #[inline(always)]
    pub fn compress(self, line: &Line, mask: u8, packed: &mut Line) {
        dispatch!(self, compress(line, mask, packed))
    }

    /// The same for bytes, each of which is increased by `plus`.
    #[inline(always)]
    pub fn compress_bytes(self, bytes: &[u8; 64], mask: u64, plus: u8, packed: &mut [u8; 64]) {
        dispatch!(self, compress_bytes(bytes, mask, plus, packed))
    }

    /// The line whose word `i` is word `i ^ flip` of this one.
    #[inline(always)]
    pub fn exchange_words(self, line: &Line, flip: usize) -> Line {
        dispatch!(self, exchange_words(line, flip % 8))
    }

    /// A bit for each word that is not zero.
    #[inline(always)]
    pub fn nonzero_words(self, line: &Line) -> u8 {
        dispatch!(self, nonzero_words(line))
    }

    /// A bit for each key that has just the bits `wanted` of those in `mask`.
    #[inline(always)]
    pub fn matching(self, keys: &[u32; 16], mask: u32, wanted: u32) -> u16 {
        dispatch!(self, matching(keys, mask, wanted))
    }

    /// Writes `first + i` for each set bit `i` to the front of `list`. The rest of it may become anything.
    #[inline(always)]
    pub fn list_bits(self, bits: u16, first: u32, list: &mut [u32; 16]) {
        dispatch!(self, list_bits(bits, first, list))
    }

    /// Writes the numbers of the chosen bits of two words to the fronts of two lists. The rest of them may become
    /// anything. Both words must have equally many chosen.
    #[inline(always)]
    pub fn number_bits(self, words: [Chosen; 2], lists: [&mut [u32; 64]; 2]) {
        dispatch!(self, number_bits(words, lists))
    }
}

/// Asks for the cache line of `items[at]`, if there is such an item, without waiting for it.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], at: usize) {
    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults, whatever the address.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(items.as_ptr().wrapping_add(at).cast());
    }
    let _ = (items, at);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_set_agrees_with_the_portable_one() {
        let results = |simd: Simd, seed| {
            let mut random = fastrand::Rng::with_seed(seed);
            let line: Line = std::array::from_fn(|_| random.u64(..).checked_shr(random.u32(..96)).unwrap_or(0));
            let (mask, bits, mut packed, mut list) = (seed as u8, random.u16(..), [0; 8], [0; 16]);
            simd.compress(&line, mask, &mut packed);
            simd.list_bits(bits, 7, &mut list);
            let (chosen, [mut low, mut high]) = (line[0] | line[1] | 1, [[0; 64]; 2]);
            let words = [chosen, chosen.reverse_bits()].map(|bits| Chosen { first: 5, word: bits | line[2], bits });
            simd.number_bits(words, [&mut low, &mut high]);
            let mut bytes = [0; 64];
            simd.compress_bytes(bytemuck::cast_ref(&line), line[3], mask, &mut bytes);
            (
                bytes[..line[3].count_ones() as usize].to_vec(),
                (packed[..mask.count_ones() as usize].to_vec(), list[..bits.count_ones() as usize].to_vec()),
                (simd.exchange_words(&line, random.usize(..8)), simd.nonzero_words(&line)),
                [low, high].map(|list| list[..chosen.count_ones() as usize].to_vec()),
                simd.matching(bytemuck::cast_ref(&line), 5, 1),
            )
        };
        for ((name, simd), seed) in Simd::available().flat_map(|set| (0..1024).map(move |seed| (set, seed))) {
            assert_eq!(results(simd, seed), results(Simd(InstructionSet::Portable), seed), "{name}, seed {seed}");
        }
    }
}
