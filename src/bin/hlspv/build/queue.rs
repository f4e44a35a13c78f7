//! Shares jobs out among threads.
//!
//! Neighbours in a manifest tend to have headers in common, and a compiler is faster on what it has seen. So each thread
//! works through a run of neighbours, and then takes over half of the longest run that is left.

use super::manifest::Shader;
use super::plan::JobId;
use crate::sorting::CompactSort;
use hlspv::Compiler;
use std::ops::Range;
use std::sync::Mutex;
use xxhash_rust::xxh3::xxh3_64;

/// A shader is cut into this many blocks of neighbouring jobs, or into more if they would be too long.
const BLOCKS: u32 = 256;
const LONGEST_BLOCK: u32 = 64;

/// Visits every index of the shaders, on a thread for each of `compilers`.
pub fn for_each_job(shaders: &[Shader], compilers: &mut [Compiler], visit: impl Fn(JobId, &mut Compiler) + Sync) {
    let blocks = Vec::from_iter(shaders.iter().enumerate().flat_map(|(number, shader)| {
        let (count, length) = (shader.space.len(), (shader.space.len() / BLOCKS).clamp(1, LONGEST_BLOCK));
        let mut starts = Vec::from_iter((0..count).step_by(length as usize));
        // In order, two threads could stay apart by just a macro that nothing reads, and make every compile twice.
        starts.compact_sort_by_key(|start| xxh3_64(&start.to_le_bytes()));
        starts.into_iter().map(move |start| (number, start..count.min(start + length)))
    }));
    let threads = compilers.len().min(blocks.len());
    let queue = Queue::new(blocks.len(), threads);
    std::thread::scope(|scope| {
        for (thread, compiler) in compilers[..threads].iter_mut().enumerate() {
            let (queue, blocks, visit) = (&queue, &blocks, &visit);
            scope.spawn(move || {
                #[cfg(target_os = "linux")]
                crate::heap::number_thread(thread);
                while let Some((shader, indices)) = queue.take(thread).map(|block| blocks[block].clone()) {
                    indices.for_each(|index| visit(JobId { shader, index }, compiler));
                }
            });
        }
    });
}

/// For each thread, the numbers of its blocks.
struct Queue(Mutex<Vec<Range<usize>>>);

impl Queue {
    fn new(jobs: usize, threads: usize) -> Self {
        Queue(Mutex::new((0..threads).map(|thread| jobs * thread / threads..jobs * (thread + 1) / threads).collect()))
    }

    /// The next block for `thread`, until all are taken.
    fn take(&self, thread: usize) -> Option<usize> {
        let mut runs = self.0.lock().unwrap();
        if runs[thread].is_empty() {
            let longest = runs.iter_mut().max_by_key(|run| run.len())?;
            let middle = longest.start.midpoint(longest.end);
            runs[thread] = middle..std::mem::replace(&mut longest.end, middle);
        }
        runs[thread].next()
    }
}

#[test]
fn an_idle_thread_takes_over_every_job_that_is_left() {
    let queue = Queue::new(10, 3);
    assert_eq!([0, 1, 2].map(|thread| queue.take(thread)), [Some(0), Some(3), Some(6)]);
    assert_eq!(std::iter::from_fn(|| queue.take(0)).collect::<Vec<_>>(), [1, 2, 8, 9, 5, 7, 4]);
    assert_eq!(queue.take(2), None);
}
