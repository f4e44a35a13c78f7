//! The allocator for a process that compiles shaders and exits.
//!
//! Such a process spends up to a third of its time on page faults. This heap lies in transparent huge pages, so it takes
//! one fault for each 2 MiB rather than for each 4 KiB. The system zeroes such a page whole, so the heap is kept compact.
//! Nothing is returned to the system, so commands that stay resident leave it switched off.

mod units;

use crate::address_space::{self, or_exit};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, UnsafeCell};
use std::ptr;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use units::Units;

pub const HUGE_PAGE: usize = 2 << 20;
/// The address space that is reserved for each thread. What does not fit comes from the system's allocator.
const REGION: usize = 256 << 20;
/// More threads than these share regions.
const MOST_REGIONS: usize = if usize::BITS < 64 { 1 } else { 128 };
/// The heap is dealt out in these. A larger block is a run of them, and smaller ones are cut from a run.
const UNIT: usize = 8 << 10;
/// Each larger block is a mapping of its own, which grows without a copy.
const LARGEST: usize = 4 << 20;
const ALIGNMENT: usize = 16;
const CLASSES: usize = class_of(UNIT).0 + 1;

#[global_allocator]
static HEAP: Heap = Heap {
    start: AtomicPtr::new(ptr::null_mut()),
    size: AtomicUsize::new(0),
    regions: [const { Mutex::new(Units::FREE) }; _],
};

thread_local! {
    static OWN_REGION: Cell<usize> = const { Cell::new(0) };
    static SMALL: UnsafeCell<SmallBlocks> = const {
        let spare = ptr::slice_from_raw_parts_mut(ptr::null_mut(), 0);
        UnsafeCell::new(SmallBlocks { spare, free: [ptr::null_mut(); CLASSES] })
    };
}

struct Heap {
    start: AtomicPtr<u8>,
    /// Zero while the heap is switched off.
    size: AtomicUsize,
    regions: [Mutex<Units<{ REGION / UNIT / 64 }>>; MOST_REGIONS],
}

/// Each thread reuses the small blocks that it frees, so they need no lock.
struct SmallBlocks {
    /// What is left of the run that is being cut up.
    spare: *mut [u8],
    /// For each class of size, the latest freed block. Each holds the address of the one before.
    free: [*mut u8; CLASSES],
}

/// Serves later allocations from huge pages, if the system lets it and address space is plentiful.
pub fn switch_on(threads: usize) {
    let size = threads.min(MOST_REGIONS) * REGION;
    if address_space::limit().is_some_and(|limit| limit / 8 < size) {
        return;
    }
    let mapping = map(size + HUGE_PAGE, libc::MAP_NORESERVE);
    let start = mapping.map_addr(|address| address.next_multiple_of(HUGE_PAGE));
    if !start.is_null()
        && HEAP.start.compare_exchange(ptr::null_mut(), start, Ordering::Relaxed, Ordering::Relaxed).is_ok()
    {
        HEAP.size.store(size, Ordering::Release);
    }
}

/// Has the calling thread allocate where those with other numbers do not, so that it waits for no lock.
pub fn number_thread(number: usize) {
    OWN_REGION.set(number.checked_rem(HEAP.size.load(Ordering::Acquire) / REGION).unwrap_or(0));
}

/// For a resident process that compiles many shaders. glibc would return what one compile frees, for the next to
/// fault it in again, which can cost as much as the compile.
pub fn keep_freed_memory() {
    #[cfg(target_env = "gnu")]
    // SAFETY: these only set thresholds.
    unsafe {
        libc::mallopt(libc::M_TRIM_THRESHOLD, 64 << 20);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 2 * LARGEST as i32);
    }
}

/// New memory in huge pages, or null.
fn map(size: usize, flags: i32) -> *mut u8 {
    let (access, flags) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | flags);
    // SAFETY: the mapping is new, and the advice changes no contents.
    unsafe {
        let mapping = libc::mmap(ptr::null_mut(), size, access, flags, -1, 0);
        if mapping == libc::MAP_FAILED {
            return ptr::null_mut();
        }
        libc::madvise(mapping, size, libc::MADV_HUGEPAGE);
        mapping.cast()
    }
}

/// The size of a block's own mapping, if it has one. Linux aligns those that are whole huge pages.
#[inline]
fn mapped_size(size: usize, layout: Layout) -> Option<usize> {
    (size > LARGEST && layout.align() <= ALIGNMENT).then(|| size.next_multiple_of(HUGE_PAGE))
}

/// The class that holds `size` bytes, and the size of its blocks: 16, 32, 48, 64, 96, 128, 192 and so on.
#[inline]
const fn class_of(size: usize) -> (usize, usize) {
    let last_unit = (size - 1) / ALIGNMENT;
    let step = (last_unit | 2).ilog2() as usize - 1;
    (2 * step + (last_unit >> step), (((last_unit >> step) + 1) << step) * ALIGNMENT)
}

/// Freed blocks are scattered, and most have left the cache by the time that they are reused.
#[inline]
fn prefetch(_block: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it is only a hint, for which any address will do, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_block.cast());
    }
}

impl SmallBlocks {
    #[inline]
    fn with<T>(action: impl FnOnce(&mut Self) -> T) -> T {
        // SAFETY: they are this thread's own, and no action allocates, so this is the only reference.
        SMALL.with(|blocks| action(unsafe { &mut *blocks.get() }))
    }

    #[inline]
    fn take(&mut self, size: usize) -> Option<*mut u8> {
        let (class, size) = class_of(size);
        let freed = self.free[class];
        if !freed.is_null() {
            // SAFETY: a freed block holds the address of the one before.
            self.free[class] = unsafe { freed.cast::<*mut u8>().read() };
            prefetch(self.free[class]);
            return Some(freed);
        }
        let block = self.spare.cast::<u8>();
        self.spare = ptr::slice_from_raw_parts_mut(block.wrapping_add(size), self.spare.len().checked_sub(size)?);
        Some(block)
    }
}

impl Heap {
    /// For a block that the thread does not have at hand.
    ///
    /// # Safety
    /// The size is not zero.
    #[inline(never)]
    unsafe fn alloc_afresh(&self, layout: Layout) -> *mut u8 {
        let block = match mapped_size(layout.size(), layout) {
            Some(size) => return or_exit(map(size, 0)),
            None if self.size.load(Ordering::Acquire) == 0 || layout.align() > ALIGNMENT => None,
            None if layout.size() > UNIT => self.take(layout.size()),
            None => self.take(4 * UNIT).and_then(|run| {
                SmallBlocks::with(|blocks| {
                    blocks.spare = ptr::slice_from_raw_parts_mut(run, 4 * UNIT);
                    blocks.take(layout.size())
                })
            }),
        };
        block.unwrap_or_else(|| or_exit(unsafe { System.alloc(layout) }))
    }

    /// The first free run that holds `size` bytes.
    #[inline(never)]
    fn take(&self, size: usize) -> Option<*mut u8> {
        let region = OWN_REGION.get();
        let first = self.regions[region].lock().unwrap_or_else(PoisonError::into_inner).take(size.div_ceil(UNIT))?;
        Some(self.start.load(Ordering::Relaxed).wrapping_add(region * REGION + first * UNIT))
    }

    /// Makes the run at `block` longer or shorter where it is, and returns whether there was room.
    #[inline(never)]
    fn resize(&self, block: *mut u8, old_size: usize, new_size: usize) -> bool {
        let offset = block.addr() - self.start.load(Ordering::Relaxed).addr();
        let first = offset % REGION / UNIT;
        let [old_end, new_end] = [old_size, new_size].map(|size| first + size.div_ceil(UNIT));
        let mut units = self.regions[offset / REGION].lock().unwrap_or_else(PoisonError::into_inner);
        if new_end <= old_end {
            units.free(new_end..old_end);
            return true;
        }
        units.take_exactly(old_end..new_end)
    }

    /// Whether `block` is in the heap, and not from the system.
    #[inline]
    fn owns(&self, block: *mut u8) -> bool {
        let size = self.size.load(Ordering::Acquire);
        block.addr().wrapping_sub(self.start.load(Ordering::Relaxed).addr()) < size
    }
}

// SAFETY: a block of the heap is aligned to `ALIGNMENT`, and as large as its class or its run. It is handed out once,
// and again only after it was freed. `mapped_size` and `owns` tell it from a mapping and from a block of `System`.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let is_small = layout.size() <= UNIT && layout.align() <= ALIGNMENT;
        let at_hand = is_small.then(|| SmallBlocks::with(|blocks| blocks.take(layout.size()))).flatten();
        at_hand.unwrap_or_else(|| unsafe { self.alloc_afresh(layout) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if self.owns(block) && layout.size() > UNIT {
            self.resize(block, layout.size(), 0);
        } else if self.owns(block) {
            let class = class_of(layout.size()).0;
            let earlier = SmallBlocks::with(|blocks| std::mem::replace(&mut blocks.free[class], block));
            unsafe { block.cast::<*mut u8>().write(earlier) }
        } else if let Some(size) = mapped_size(layout.size(), layout) {
            unsafe { libc::munmap(block.cast(), size) };
        } else {
            unsafe { System.dealloc(block, layout) }
        }
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        match (mapped_size(layout.size(), layout), mapped_size(new_size, layout)) {
            (Some(old), Some(new)) => {
                let moved = unsafe { libc::mremap(block.cast(), old, new, libc::MREMAP_MAYMOVE) };
                or_exit(if moved == libc::MAP_FAILED { ptr::null_mut() } else { moved.cast() })
            }
            (None, None) if !self.owns(block) => or_exit(unsafe { System.realloc(block, layout, new_size) }),
            (None, None) if layout.size().max(new_size) <= UNIT && class_of(layout.size()) == class_of(new_size) => {
                block
            }
            (None, None) if layout.size().min(new_size) > UNIT && self.resize(block, layout.size(), new_size) => block,
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
                ptr::copy_nonoverlapping(block, moved, layout.size().min(new_size));
                self.dealloc(block, layout);
                moved
            },
        }
    }
}

#[cfg(test)]
fn switch_on_for_tests() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| switch_on(3));
}

#[test]
fn each_thread_has_a_region_and_may_change_the_blocks_of_another() {
    switch_on_for_tests();
    for number in 0..5 {
        let allocate = move || {
            number_thread(number);
            vec![number; UNIT]
        };
        let mut list = std::thread::spawn(allocate).join().unwrap();
        assert_eq!((list.as_ptr().addr() - HEAP.start.load(Ordering::Relaxed).addr()) / REGION, number % 3);
        list.extend_from_within(..);
        assert_eq!(list, [number; 2 * UNIT]);
    }
}

#[test]
fn blocks_keep_their_contents_as_they_grow_shrink_and_change_threads() {
    let grown = |mut list: Vec<u32>| {
        (list.len() as u32..3 << 20).for_each(|number| list.push(number));
        list
    };
    let from_system = vec![0, 1, 2];
    switch_on_for_tests();
    let small = vec![0];
    assert!(HEAP.owns(small.as_ptr().cast_mut().cast()));
    for mut list in
        [from_system, small].map(|list| std::thread::spawn(move || grown(list))).map(|it| it.join().unwrap())
    {
        for len in [3 << 20, 2 << 20, 1000, 1] {
            list.truncate(len);
            list.shrink_to_fit();
            assert!(list.iter().copied().eq(0..len as u32));
        }
    }
}

#[test]
fn blocks_that_come_and_go_never_overlap() {
    switch_on_for_tests();
    let (mut random, mut lists) = (fastrand::Rng::with_seed(1), vec![Vec::new(); 40]);
    for _ in 0..3000 {
        let (index, bits) = (random.usize(..lists.len()), random.u32(..19));
        let list = &mut lists[index];
        assert!(*list == vec![index as u8; list.len()]);
        list.resize(random.usize(..1 << bits), index as u8);
        list.shrink_to_fit();
    }
}

#[test]
fn each_class_has_one_size_that_holds_its_requests() {
    let mut previous = class_of(1);
    assert_eq!(previous, (0, ALIGNMENT));
    for size in 2..=UNIT {
        let (class, room) = class_of(size);
        assert!(room >= size && room % ALIGNMENT == 0);
        assert!(if size <= previous.1 { (class, room) == previous } else { class == previous.0 + 1 });
        previous = (class, room);
    }
}
