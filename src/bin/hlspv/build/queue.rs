//! Shares jobs out among threads.
//!
//! Neighbours in a manifest tend to have headers in common, and a compiler is faster on what it has seen. So each thread
//! works through a run of neighbours, and then takes over half of the longest run that is left.

use std::ops::Range;
use std::sync::Mutex;

/// For each thread, the indices of its jobs.
pub struct Queue(Mutex<Vec<Range<usize>>>);

impl Queue {
    pub fn new(jobs: usize, threads: usize) -> Self {
        Queue(Mutex::new((0..threads).map(|thread| jobs * thread / threads..jobs * (thread + 1) / threads).collect()))
    }

    /// The next job for `thread`, until all are taken.
    pub fn take(&self, thread: usize) -> Option<usize> {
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
