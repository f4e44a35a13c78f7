//! Keeps the packaged command's constants and code in huge pages of the system's file cache.
//!
//! Mapping them 4 KiB at a time, and unmapping them, is a fifth of the cost of a small compile. Linux maps a huge page
//! in one step. The cache outlives the process, so only the first run after a copy or a reboot has to ask for them.

use crate::heap::HUGE_PAGE;
use std::mem::MaybeUninit;
use std::ptr;

// `.ci/tune` has the linker put these at the ends of whole huge pages.
unsafe extern "C" {
    static __executable_start: u8;
    static hlspv_code_end: u8;
}

/// Asks for huge pages unless it seems to have them, since asking interrupts other cores. A refusal changes nothing.
pub fn cache_in_huge_pages() {
    let start = (&raw const __executable_start).addr();
    let size = (&raw const hlspv_code_end).addr() - start;
    // Each run tests one page, so a series of runs notices any that the cache has dropped.
    let page = start + std::process::id() as usize % (size / HUGE_PAGE) * HUGE_PAGE;
    // SAFETY: all of the range is mapped and never written, and the advice changes no contents.
    unsafe {
        let [first, last] = [page, page + HUGE_PAGE - 1].map(|address| {
            ptr::with_exposed_provenance::<u8>(address).read_volatile();
            page_faults()
        });
        if first != last {
            libc::madvise(ptr::with_exposed_provenance_mut(start), size, libc::MADV_COLLAPSE);
        }
    }
}

fn page_faults() -> libc::c_long {
    let mut usage = MaybeUninit::<libc::rusage>::zeroed();
    // SAFETY: the call writes only to `usage`, for which zeroes are valid too.
    let usage = unsafe {
        libc::getrusage(libc::RUSAGE_SELF, usage.as_mut_ptr());
        usage.assume_init()
    };
    usage.ru_minflt + usage.ru_majflt
}
