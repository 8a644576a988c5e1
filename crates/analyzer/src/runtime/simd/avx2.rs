//! The operations of `Simd` for AVX2, in which a line takes two registers.

use std::arch::{is_x86_feature_detected as has, x86_64::*};

use bytemuck::{must_cast, must_cast_ref};

use super::portable::{self, Chosen, InstructionSet, Line, SET_BITS};

pub(super) fn is_present() -> bool {
    has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt")
}

/// Gives each function the features that [`is_present`] looks for.
macro_rules! with_features {
    ($($function:item)*) => {$(#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")] $function)*};
}

/// For each mask of four words, the half words that pack them.
static PACKINGS: [[u32; 8]; 16] = {
    let (mut table, mut at) = ([[0; 8]; 16], 0);
    while at < 16 * 8 {
        table[at / 8][at % 8] = 2 * SET_BITS[at / 8][at % 8 / 2] as u32 + at as u32 % 2;
        at += 1;
    }
    table
};

#[inline(always)]
fn four_words(line: &Line, at: usize) -> __m256i {
    must_cast(*line[at..].first_chunk::<4>().expect("a half lies within its line"))
}

with_features! {
    #[inline(never)]
    pub(super) fn run<R>(kernel: impl FnOnce(InstructionSet) -> R) -> R {
        kernel(InstructionSet::Avx2)
    }

    #[inline]
    pub(super) fn compress(line: &Line, mask: u8, packed: &mut Line) {
        for (first, mask, at) in [(0, mask % 16, 0), (4, mask / 16, (mask % 16).count_ones() as usize)] {
            let words = _mm256_permutevar8x32_epi32(four_words(line, first), must_cast(PACKINGS[usize::from(mask)]));
            packed[at..at + 4].copy_from_slice(must_cast_ref::<_, [u64; 4]>(&words));
        }
    }

    #[inline]
    pub(super) fn compress_bytes(bytes: &[u8; 64], mask: u64, plus: u8, packed: &mut [u8; 64]) {
        portable::compress_bytes(bytes, mask, plus, packed);
    }

    #[inline]
    pub(super) fn exchange_words(line: &Line, flip: usize) -> Line {
        let shuffle = _mm256_xor_si256(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(2 * flip as i32));
        let half = |at| _mm256_permutevar8x32_epi32(four_words(line, at), shuffle);
        must_cast([half(flip & 4), half(!flip & 4)])
    }

    #[inline]
    pub(super) fn nonzero_words(line: &Line) -> u8 {
        let zeros = |at| {
            let is_zero = _mm256_cmpeq_epi64(four_words(line, at), _mm256_setzero_si256());
            _mm256_movemask_pd(_mm256_castsi256_pd(is_zero)) << at
        };
        !(zeros(0) | zeros(4)) as u8
    }

    #[inline]
    pub(super) fn matching(keys: &[u32; 16], mask: u32, wanted: u32) -> u16 {
        let [low, high]: [__m256i; 2] = must_cast(*keys);
        let bits = |half| {
            let masked = _mm256_and_si256(half, _mm256_set1_epi32(mask as i32));
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(masked, _mm256_set1_epi32(wanted as i32))))
        };
        (bits(low) | bits(high) << 8) as u16
    }

    #[inline]
    pub(super) fn number_bits(words: [Chosen; 2], lists: [&mut [u32; 64]; 2]) {
        portable::number_bits(words, lists);
    }

    #[inline]
    pub(super) fn list_bits(bits: u16, first: u32, list: &mut [u32; 16]) {
        let [low, high] = bits.to_le_bytes();
        for (byte, first, at) in [(low, first, 0), (high, first + 8, low.count_ones() as usize)] {
            let numbers = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(must_cast(SET_BITS[usize::from(byte)])));
            let numbers = _mm256_add_epi32(numbers, _mm256_set1_epi32(first as i32));
            list[at..at + 8].copy_from_slice(must_cast_ref::<_, [u32; 8]>(&numbers));
        }
    }
}
