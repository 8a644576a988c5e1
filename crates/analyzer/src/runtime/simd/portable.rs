//! Each operation of `Simd` in plain Rust, which defines it, and the types that all the sets share.

use std::array::from_fn;

/// The words of one cache line, which AVX-512 holds in one register.
pub(crate) type Line = [u64; 8];

/// Some of the set `bits` of a `word`. All its set bits have numbers, which go up from `first`.
#[derive(Clone, Copy)]
pub(crate) struct Chosen {
    pub first: u32,
    pub word: u64,
    pub bits: u64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
}

/// For each byte, the numbers of its set bits, in order.
pub(super) static SET_BITS: [[u8; 8]; 256] = {
    let (mut table, mut at) = ([[0; 8]; 256], 0);
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        if byte >> bit & 1 == 1 {
            table[byte][(byte & ((1usize << bit) - 1)).count_ones() as usize] = bit as u8;
        }
        at += 1;
    }
    table
};

#[inline(never)]
pub(super) fn run<R>(kernel: impl FnOnce(InstructionSet) -> R) -> R {
    kernel(InstructionSet::Portable)
}

#[inline(always)]
pub(super) fn compress(line: &Line, mask: u8, packed: &mut Line) {
    for (word, &bit) in packed.iter_mut().zip(&SET_BITS[usize::from(mask)]) {
        *word = line[usize::from(bit % 8)];
    }
}

#[inline(always)]
pub(super) fn compress_bytes(bytes: &[u8; 64], mut mask: u64, plus: u8, packed: &mut [u8; 64]) {
    // A few bytes too many cost less than a mispredicted branch.
    for eight in packed.as_chunks_mut::<8>().0 {
        for byte in eight {
            *byte = bytes[mask.trailing_zeros() as usize % 64].wrapping_add(plus);
            mask &= mask.wrapping_sub(1);
        }
        if mask == 0 {
            break;
        }
    }
}

#[inline(always)]
pub(super) fn exchange_words(line: &Line, flip: usize) -> Line {
    from_fn(|place| line[place ^ flip])
}

#[inline(always)]
pub(super) fn nonzero_words(line: &Line) -> u8 {
    line.iter().rev().fold(0, |bits, &word| bits << 1 | u8::from(word != 0))
}

#[inline(always)]
pub(super) fn matching(keys: &[u32; 16], mask: u32, wanted: u32) -> u16 {
    keys.iter().enumerate().fold(0, |bits, (place, key)| bits | u16::from(key & mask == wanted) << place)
}

#[inline(always)]
pub(super) fn list_bits(bits: u16, first: u32, list: &mut [u32; 16]) {
    let [low, high] = bits.to_le_bytes();
    for (byte, first, at) in [(low, first, 0), (high, first + 8, low.count_ones() as usize)] {
        list[at..at + 8].copy_from_slice(&SET_BITS[usize::from(byte)].map(|bit| first + u32::from(bit)));
    }
}

#[inline(always)]
pub(super) fn number_bits([mut a, mut b]: [Chosen; 2], [list_a, list_b]: [&mut [u32; 64]; 2]) {
    let take = |Chosen { first, word, bits }: &mut Chosen| {
        let up_to_lowest = *bits ^ bits.wrapping_sub(1);
        *bits &= bits.wrapping_sub(1);
        first.wrapping_sub(1).wrapping_add((*word & up_to_lowest).count_ones())
    };
    // A few numbers too many cost less than a mispredicted branch.
    for (four_a, four_b) in list_a.as_chunks_mut::<4>().0.iter_mut().zip(list_b.as_chunks_mut::<4>().0) {
        for at in 0..4 {
            (four_a[at], four_b[at]) = (take(&mut a), take(&mut b));
        }
        if a.bits == 0 {
            break;
        }
    }
}
