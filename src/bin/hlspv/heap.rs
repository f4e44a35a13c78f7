//! The allocator for a process that compiles one shader and exits.
//!
//! Such a process spends a third of its time on page faults. This heap lies in transparent huge pages, so it takes one
//! fault for each 2 MiB rather than for each 4 KiB. Each thread keeps the blocks that it frees for its own reuse, so
//! there is no lock. Nothing is returned to the system, so commands that run for long leave it switched off.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::ptr;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

const HUGE_PAGE: usize = 2 << 20;
/// The address space that is reserved. What does not fit comes from the system's allocator.
const CAPACITY: usize = 256 << 20;
/// Each larger block is a mapping of its own, which grows without a copy.
const LARGEST: usize = 4 << 20;
/// Freed blocks of at least this size may be cut into smaller ones.
const SMALLEST_SPARE: usize = 32 << 10;
const ALIGNMENT: usize = 16;
const CLASSES: usize = class_of(LARGEST).0 + 1;

#[global_allocator]
static HEAP: Heap = Heap { start: AtomicPtr::new(ptr::null_mut()), used: AtomicUsize::new(0) };

thread_local! {
    static BLOCKS: UnsafeCell<Blocks> = const {
        let spare = ptr::slice_from_raw_parts_mut(ptr::null_mut(), 0);
        UnsafeCell::new(Blocks { spare, free: [ptr::null_mut(); CLASSES] })
    };
}

struct Heap {
    /// Null while the heap is switched off.
    start: AtomicPtr<u8>,
    used: AtomicUsize,
}

struct Blocks {
    /// What is left of a large freed block that is being cut up.
    spare: *mut [u8],
    /// For each class of size, the latest freed block. Each holds the address of the one before.
    free: [*mut u8; CLASSES],
}

/// Serves later allocations from huge pages, if the system lets it.
pub fn switch_on() {
    let mapping = map(CAPACITY + HUGE_PAGE, libc::MAP_NORESERVE);
    let start = mapping.map_addr(|address| address.next_multiple_of(HUGE_PAGE));
    _ = HEAP.start.compare_exchange(ptr::null_mut(), start, Ordering::AcqRel, Ordering::Relaxed);
}

/// For a process that compiles many shaders. glibc would return what one compile frees, for the next to fault it in
/// again, which can cost as much as the compile.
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
    fn cut(&mut self, size: usize) -> Option<*mut u8> {
        if self.spare.len() < size && size <= SMALLEST_SPARE {
            let freed =
                (class_of(SMALLEST_SPARE).0..CLASSES).find_map(|class| Some((self.pop(class)?, size_of_class(class))));
            let (block, len) = freed.or_else(|| Some((HEAP.fresh(SMALLEST_SPARE)?, SMALLEST_SPARE)))?;
            self.spare = ptr::slice_from_raw_parts_mut(block, len);
        }
        let Some(rest) = self.spare.len().checked_sub(size) else { return HEAP.fresh(size) };
        let block = self.spare.cast::<u8>();
        self.spare = ptr::slice_from_raw_parts_mut(block.wrapping_add(size), rest);
        Some(block)
    }
}

#[inline]
fn with_blocks<T>(action: impl FnOnce(&mut Blocks) -> T) -> T {
    // SAFETY: they are this thread's own, and no action allocates, so this is the only reference.
    BLOCKS.with(|blocks| action(unsafe { &mut *blocks.get() }))
}

impl Heap {
    fn fresh(&self, size: usize) -> Option<*mut u8> {
        let take = |used| Some(used + size).filter(|&used| used <= CAPACITY);
        let offset = self.used.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).ok()?;
        Some(self.start.load(Ordering::Acquire).wrapping_add(offset))
    }

    /// Whether `block` is in the heap, and not from the system.
    #[inline]
    fn owns(&self, block: *mut u8) -> bool {
        let start = self.start.load(Ordering::Acquire);
        !start.is_null() && block.addr().wrapping_sub(start.addr()) < CAPACITY
    }
}

// SAFETY: a block is a run of the heap that is aligned to `ALIGNMENT` and as large as its class. It is handed out once,
// and again only after it was freed. `mapped_size` and `owns` tell it from a mapping and from a block of `System`.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let Some(size) = mapped_size(layout.size(), layout) {
            return map(size, 0);
        } else if self.start.load(Ordering::Acquire).is_null() || layout.align() > ALIGNMENT {
            return unsafe { System.alloc(layout) };
        }
        let (class, size) = class_of(layout.size());
        let block = with_blocks(|blocks| blocks.pop(class).or_else(|| blocks.cut(size)));
        block.unwrap_or_else(|| unsafe { System.alloc(layout) })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        if self.owns(block) {
            let class = class_of(layout.size()).0;
            let earlier = with_blocks(|blocks| std::mem::replace(&mut blocks.free[class], block));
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
                if moved == libc::MAP_FAILED { ptr::null_mut() } else { moved.cast() }
            }
            (None, None) if !self.owns(block) => unsafe { System.realloc(block, layout, new_size) },
            (None, None) if class_of(layout.size()) == class_of(new_size) => block,
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
                if !moved.is_null() {
                    ptr::copy_nonoverlapping(block, moved, layout.size().min(new_size));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[test]
fn blocks_keep_their_contents_as_they_grow_shrink_and_change_threads() {
    let grown = |mut list: Vec<u32>| {
        (list.len() as u32..3 << 20).for_each(|number| list.push(number));
        list
    };
    let from_system = vec![0, 1, 2];
    switch_on();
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
