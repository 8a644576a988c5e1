//! Run-time choice of the instruction set, and prefetching.
//!
//! The kernels are plain loops over arrays of words, which the compiler vectorizes. They are
//! compiled twice: for the target's baseline, which is NEON on 64-bit Arm and SSE2 on x86-64, and
//! for AVX2.

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Simd {
    /// Contract: true only if the processor has every feature that `with_avx2` enables.
    avx2: bool,
}

impl Simd {
    pub const PORTABLE: Self = Self { avx2: false };

    /// The best one, unless the environment variable `PEGSOL_SIMD` is `portable`.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if std::env::var_os("PEGSOL_SIMD").is_none_or(|choice| choice != "portable") {
            use std::arch::is_x86_feature_detected as has;
            return Self { avx2: has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt") };
        }
        Self::PORTABLE
    }

    /// Calls `kernel`. Only what is inlined into it gains, so mark it and its callees `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        if self.avx2 {
            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            // SAFETY: only `detect` sets `avx2`, after it has found each feature.
            return unsafe { with_avx2(kernel) };
        }
        kernel()
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
fn with_avx2<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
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
