//! The one session of the process. Engines make a compiler object for each shader, so those can keep nothing.

use crate::system;
use hlspv::Compiler;
use std::num::NonZero;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;

struct Pool {
    /// It never compiles. The others share its session, which bounds itself.
    first: Compiler,
    /// Each has a stack and a table of names that are ready for use.
    idle: Vec<Compiler>,
    most_idle: usize,
}

fn pool() -> MutexGuard<'static, Pool> {
    static POOL: LazyLock<Mutex<Pool>> = LazyLock::new(|| {
        let most_idle = 2 * thread::available_parallelism().map_or(1, NonZero::get);
        Mutex::new(Pool { first: Compiler::new(), idle: Vec::new(), most_idle })
    });
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

/// No lock is held during `work`, so an include handler may itself compile.
pub fn with_compiler<T>(work: impl FnOnce(&mut Compiler) -> T) -> T {
    let idle = pool().idle.pop();
    let mut compiler = idle.unwrap_or_else(|| {
        system::stay_loaded();
        pool().first.share()
    });
    let result = work(&mut compiler);
    let mut pool = pool();
    if pool.idle.len() < pool.most_idle {
        pool.idle.push(compiler);
    }
    result
}
