//! Runs work on a stack that the stated limits cannot overflow, and turns a panic into a message.

use super::float_mode::DefaultFloatMode;
use crate::diagnostic::Code;
use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) use system::Stack;
pub(super) use system::WayBack;

/// Why work gave no result: there was no room for the stack, or it panicked.
pub(crate) struct Fault {
    pub code: Code,
    pub message: String,
}

impl Stack {
    #[cfg(feature = "gen12")]
    pub fn run<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> Result<T, Fault> {
        self.run_with(&WayBack::default(), work)
    }

    /// Runs `work`, which may use `way_back` to reach the caller's stack.
    pub(super) fn run_with<T: Send>(
        &mut self,
        way_back: &WayBack,
        work: impl FnOnce() -> T + Send,
    ) -> Result<T, Fault> {
        let guarded = || {
            let _mode = DefaultFloatMode::enter();
            catch_unwind(AssertUnwindSafe(work))
        };
        let no_room = |error| Fault {
            code: Code::LimitExceeded,
            message: format!("cannot reserve the compiler's stack: {error}"),
        };
        let result = self.enter(way_back, guarded).map_err(no_room)?;
        result.map_err(|panic| Fault { code: Code::Internal, message: describe(panic) })
    }
}

fn describe(panic: Box<dyn Any + Send>) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!("internal error: {}", text.unwrap_or("unknown"))
}

/// The calling thread switches stacks, which costs far less than starting a thread.
#[cfg(not(any(target_family = "wasm", all(windows, target_arch = "aarch64"))))]
mod system {
    use crate::limits::STACK_BYTES;
    use corosensei::stack::DefaultStack;
    use corosensei::{Coroutine, Yielder};
    use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
    use std::sync::atomic::{AtomicPtr, Ordering};
    use std::{io, ptr};

    /// The large stack, which is kept for the next work.
    #[derive(Default)]
    pub(crate) struct Stack(Option<DefaultStack>);

    /// Leads from work to the stack of its caller. It is null unless that work is running on the large stack.
    #[derive(Default)]
    pub(crate) struct WayBack(AtomicPtr<Yielder<(), ()>>);

    impl Stack {
        /// `work` must not panic.
        pub(super) fn enter<T>(&mut self, way_back: &WayBack, work: impl FnOnce() -> T) -> io::Result<T> {
            let stack = self.0.take().map_or_else(|| DefaultStack::new(STACK_BYTES), Ok)?;
            let body = |yielder: &Yielder<(), ()>, ()| {
                way_back.0.store(ptr::from_ref(yielder).cast_mut(), Ordering::Relaxed);
                let result = work();
                way_back.0.store(ptr::null_mut(), Ordering::Relaxed);
                result
            };
            // SAFETY: it never yields, so it has ended before anything that it borrows does.
            let mut coroutine = unsafe { Coroutine::with_stack_unchecked(stack, body) };
            let result = coroutine.resume(()).as_return().expect("the work does not yield");
            self.0 = Some(coroutine.into_stack());
            Ok(result)
        }
    }

    impl WayBack {
        /// # Safety
        /// While work runs with this way back, only the thread of that work may call this.
        pub unsafe fn run<T>(&self, errand: impl FnOnce() -> T + Send) -> T {
            let yielder = self.0.load(Ordering::Relaxed);
            // SAFETY: it is not null only within the coroutine, on whose stack it lies.
            let Some(yielder) = (unsafe { yielder.as_ref() }) else { return errand() };
            // A panic cannot unwind from one stack to another.
            yielder.on_parent_stack(|| catch_unwind(AssertUnwindSafe(errand))).unwrap_or_else(|it| resume_unwind(it))
        }
    }
}

/// Where stacks cannot be switched, a new thread has the large one. WebAssembly has only the stack that its host gives
/// it, and there an overflow or a panic is a trap, which the host catches.
#[cfg(any(target_family = "wasm", all(windows, target_arch = "aarch64")))]
mod system {
    use std::{io, thread};

    #[derive(Default)]
    pub(crate) struct Stack(());

    #[derive(Default)]
    pub(crate) struct WayBack(());

    impl Stack {
        pub(super) fn enter<T: Send>(&mut self, _: &WayBack, work: impl FnOnce() -> T + Send) -> io::Result<T> {
            if cfg!(target_family = "wasm") {
                return Ok(work());
            }
            thread::scope(|scope| {
                let thread = thread::Builder::new().stack_size(crate::limits::STACK_BYTES).spawn_scoped(scope, work)?;
                Ok(thread.join().expect("the work does not panic"))
            })
        }
    }

    impl WayBack {
        pub unsafe fn run<T>(&self, errand: impl FnOnce() -> T + Send) -> T {
            errand()
        }
    }
}
