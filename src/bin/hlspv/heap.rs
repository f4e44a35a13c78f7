//! The allocator for a process that compiles one shader and exits.
//!
//! Such a process spends a third of its time on page faults. This heap lies in transparent huge pages, so it takes one
//! fault for each 2 MiB rather than for each 4 KiB. It keeps freed blocks for reuse and never returns memory to the
//! system, so commands that run for long or on many threads leave it switched off.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;
/// The address space that is reserved. What does not fit comes from the system's allocator.
const CAPACITY: usize = 256 << 20;
/// Larger blocks come from the system's allocator, which can grow them without a copy.
const LARGEST: usize = 4 << 20;
/// Freed blocks of at least this size may be cut into smaller ones.
const SMALLEST_SPARE: usize = 32 << 10;
const ALIGNMENT: usize = 16;
const CLASSES: usize = class_of(LARGEST).0 + 1;

#[global_allocator]
static HEAP: Heap = Heap {
    start: AtomicPtr::new(ptr::null_mut()),
    locked: AtomicBool::new(false),
    blocks: UnsafeCell::new(Blocks {
        spare: ptr::slice_from_raw_parts_mut(ptr::null_mut(), 0),
        used: 0,
        free: [ptr::null_mut(); CLASSES],
    }),
};

struct Heap {
    /// Null while the heap is switched off.
    start: AtomicPtr<u8>,
    locked: AtomicBool,
    blocks: UnsafeCell<Blocks>,
}

struct Blocks {
    used: usize,
    /// What is left of a large freed block that is being cut up.
    spare: *mut [u8],
    /// For each class of size, the latest freed block. Each holds the address of the one before.
    free: [*mut u8; CLASSES],
}

// SAFETY: `blocks` is only reached under `locked`.
unsafe impl Sync for Heap {}

/// Serves later allocations from huge pages, if the system lets it.
pub fn switch_on() {
    let (access, kind) =
        (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_NORESERVE);
    // SAFETY: the mapping is new, and `start` and the `CAPACITY` bytes after it lie inside it.
    unsafe {
        let mapping = libc::mmap(ptr::null_mut(), CAPACITY + HUGE_PAGE, access, kind, -1, 0);
        if mapping != libc::MAP_FAILED {
            let start = mapping.cast::<u8>().map_addr(|address| address.next_multiple_of(HUGE_PAGE));
            libc::madvise(start.cast(), CAPACITY, libc::MADV_HUGEPAGE);
            _ = HEAP.start.compare_exchange(ptr::null_mut(), start, Ordering::AcqRel, Ordering::Relaxed);
        }
    }
}

/// Asks for huge pages for a block from the system's allocator, if it is large and the heap is on.
#[inline]
fn in_huge_pages(block: *mut u8, size: usize) -> *mut u8 {
    if size > LARGEST && !block.is_null() && !HEAP.start.load(Ordering::Relaxed).is_null() {
        let before = block.addr() % PAGE;
        // SAFETY: the advice changes no contents, and where pages are larger the call just fails.
        unsafe { libc::madvise(block.wrapping_sub(before).cast(), before + size, libc::MADV_HUGEPAGE) };
    }
    block
}

/// The class that holds `size` bytes, and the size of its blocks: 16, 32, 48, 64, 96, 128, 192 and so on.
#[inline]
const fn class_of(size: usize) -> (usize, usize) {
    let last_unit = (size - 1) / ALIGNMENT;
    let step = (last_unit | 2).ilog2() as usize - 1;
    (2 * step + (last_unit >> step), (((last_unit >> step) + 1) << step) * ALIGNMENT)
}

fn size_of_class(class: usize) -> usize {
    ((class % 2 + 3) << (class / 2) >> 1) * ALIGNMENT
}

impl Blocks {
    #[inline]
    fn pop(&mut self, class: usize) -> Option<*mut u8> {
        let block = Some(self.free[class]).filter(|block| !block.is_null())?;
        // SAFETY: a freed block holds the address of the one before.
        self.free[class] = unsafe { block.cast::<*mut u8>().read() };
        Some(block)
    }

    /// A new block. Touched memory is cheaper than fresh, so what growing vectors have left behind goes first.
    fn cut(&mut self, size: usize, start: *mut u8) -> Option<*mut u8> {
        if self.spare.len() < size && size <= SMALLEST_SPARE {
            let freed =
                (class_of(SMALLEST_SPARE).0..CLASSES).find_map(|class| Some((self.pop(class)?, size_of_class(class))));
            let (block, len) = freed.or_else(|| Some((self.fresh(SMALLEST_SPARE, start)?, SMALLEST_SPARE)))?;
            self.spare = ptr::slice_from_raw_parts_mut(block, len);
        }
        let Some(rest) = self.spare.len().checked_sub(size) else { return self.fresh(size, start) };
        let block = self.spare.cast::<u8>();
        self.spare = ptr::slice_from_raw_parts_mut(block.wrapping_add(size), rest);
        Some(block)
    }

    fn fresh(&mut self, size: usize, start: *mut u8) -> Option<*mut u8> {
        self.used = Some(self.used + size).filter(|&used| used <= CAPACITY)?;
        Some(start.wrapping_add(self.used - size))
    }
}

impl Heap {
    #[inline]
    fn with_blocks<T>(&self, action: impl FnOnce(&mut Blocks) -> T) -> T {
        while self.locked.swap(true, Ordering::Acquire) {
            std::thread::yield_now();
        }
        // SAFETY: the lock is held.
        let result = action(unsafe { &mut *self.blocks.get() });
        self.locked.store(false, Ordering::Release);
        result
    }

    /// Whether `block` is in the heap, and not from the system.
    #[inline]
    fn owns(&self, block: *mut u8) -> bool {
        let start = self.start.load(Ordering::Acquire);
        !start.is_null() && block.addr().wrapping_sub(start.addr()) < CAPACITY
    }
}

// SAFETY: a block is a run of the mapping that is aligned to `ALIGNMENT` and as large as its class. It is handed out
// once, and again only after it was freed. All other requests go to `System`, and `owns` tells the two apart.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let start = self.start.load(Ordering::Acquire);
        if start.is_null() || layout.size() > LARGEST || layout.align() > ALIGNMENT {
            return in_huge_pages(unsafe { System.alloc(layout) }, layout.size());
        }
        let (class, size) = class_of(layout.size());
        let block = self.with_blocks(|blocks| blocks.pop(class).or_else(|| blocks.cut(size, start)));
        block.unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if !self.owns(block) {
            return unsafe { System.dealloc(block, layout) };
        }
        self.with_blocks(|blocks| {
            let earlier = std::mem::replace(&mut blocks.free[class_of(layout.size()).0], block);
            unsafe { block.cast::<*mut u8>().write(earlier) }
        });
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        if !self.owns(block) {
            return in_huge_pages(unsafe { System.realloc(block, layout, new_size) }, new_size);
        } else if class_of(layout.size()) == class_of(new_size) {
            return block;
        }
        unsafe {
            let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !moved.is_null() {
                ptr::copy_nonoverlapping(block, moved, layout.size().min(new_size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[test]
fn each_class_has_one_size_that_holds_its_requests() {
    let mut previous = class_of(1);
    assert_eq!(previous, (0, ALIGNMENT));
    for size in 2..=LARGEST {
        let (class, room) = class_of(size);
        assert!(room >= size && room % ALIGNMENT == 0);
        assert!(size < SMALLEST_SPARE || size_of_class(class) == room);
        assert!(if size <= previous.1 { (class, room) == previous } else { class == previous.0 + 1 });
        previous = (class, room);
    }
}
