//! The few things asked of the C library that have no safe wrapper.
#![allow(unsafe_code)]

use std::{mem::MaybeUninit, ptr};

use nix::libc;

/// Whether the parent process left `signal` ignored.
pub fn is_ignored(signal: i32) -> bool {
    let mut action = MaybeUninit::<libc::sigaction>::zeroed();
    // SAFETY: with a null new action this only writes the current one, and all zeros is a valid `sigaction` anyway.
    let action = unsafe {
        libc::sigaction(signal, ptr::null(), action.as_mut_ptr());
        action.assume_init()
    };
    action.sa_sigaction == libc::SIG_IGN
}

/// Whether the kernel sent a signal, as it does for a terminal, and not another process.
pub fn is_from_kernel(signal: &libc::siginfo_t) -> bool {
    // Linux gives processes the codes up to 0. The BSDs and macOS give them large ones.
    if cfg!(target_os = "linux") { signal.si_code > 0 } else { signal.si_code == 0 }
}

/// glibc reserves 64 MiB of address space for each thread's heap. Under `ulimit -v`, this makes them share one.
pub fn share_one_heap_if_limited() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};

        if getrlimit(Resource::RLIMIT_AS).is_ok_and(|(limit, _)| limit != RLIM_INFINITY) {
            // SAFETY: this takes no pointers. It is called before any other thread exists.
            unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
        }
    }
}
