//! How far the compiles of a target have come, and how long the rest will take.
//!
//! How many compiles the jobs need is not known beforehand, since one may settle any number of them. But jobs are visited
//! in a shuffled order, and one in a class of `n` needs `1 / n` of a compile. So the mean of that over the jobs visited
//! estimates it for all.

use std::time::{Duration, Instant};

const BAR_WIDTH: usize = 30;

pub struct Progress {
    start: Instant,
    /// The jobs that were pending at the start, and how many of those are settled.
    total: usize,
    settled: usize,
    compiles: usize,
    visited: usize,
    /// The compiles that the visited jobs need.
    needed: f64,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        Progress { start: Instant::now(), total, settled: 0, compiles: 0, visited: 0, needed: 0.0 }
    }

    pub fn note_visit(&mut self, class_size: u32) {
        self.visited += 1;
        self.needed += 1.0 / f64::from(class_size);
    }

    pub fn note_compile(&mut self, class_size: usize) {
        self.compiles += 1;
        self.settled += class_size;
    }

    pub fn line(&self) -> String {
        let bar = "=".repeat(BAR_WIDTH * self.settled / self.total.max(1));
        let left = match self.left(self.start.elapsed()).as_secs() {
            seconds @ ..100 => format!("{seconds} s"),
            seconds @ ..6000 => format!("{} min", (seconds + 30) / 60),
            seconds => format!("{:.1} h", seconds as f64 / 3600.0),
        };
        format!("[{bar:<BAR_WIDTH$}] {}/{}, about {left} left", self.settled, self.total)
    }

    fn left(&self, elapsed: Duration) -> Duration {
        let (in_all, done) = (self.needed / self.visited.max(1) as f64 * self.total as f64, self.compiles as f64);
        elapsed.mul_f64((in_all - done).clamp(0.0, (self.total - self.settled) as f64) / done.max(1.0))
    }
}

#[test]
fn the_estimate_goes_by_compiles_and_not_by_jobs() {
    // Half of the jobs are one class, and each of the others needs a compile.
    let mut progress = Progress::new(2000);
    progress.note_compile(1000);
    for _ in 0..100 {
        progress.note_compile(1);
        [1, 1000].into_iter().for_each(|class_size| progress.note_visit(class_size));
    }
    assert_eq!(progress.left(Duration::from_secs(101)).as_secs_f64().round(), 900.0);
}
