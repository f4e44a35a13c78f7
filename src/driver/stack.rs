//! Runs work on a stack that the stated limits cannot overflow, and turns a panic into a message.

use crate::diagnostic::Code;
use std::any::Any;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Where the large stack comes from.
pub(crate) enum Stack {
    /// The calling thread switches to it, which costs far less than starting a thread. It is kept for the next work.
    #[cfg(not(any(target_family = "wasm", all(windows, target_arch = "aarch64"))))]
    Switched(Option<corosensei::stack::DefaultStack>),
    /// A new thread has it. Runtimes such as .NET and Go cannot take a callback on a stack that is not a thread's.
    #[cfg(any(all(feature = "capi", not(target_family = "wasm")), all(windows, target_arch = "aarch64")))]
    Thread,
    /// WebAssembly has only the stack that its host gives it. An overflow or a panic is a trap, which the host catches.
    #[cfg(target_family = "wasm")]
    Host,
}

/// Why work gave no result: there was no room for the stack, or it panicked.
pub(crate) struct Fault {
    pub code: Code,
    pub message: String,
}

impl Default for Stack {
    fn default() -> Self {
        #[cfg(not(any(target_family = "wasm", all(windows, target_arch = "aarch64"))))]
        return Stack::Switched(None);
        #[cfg(target_family = "wasm")]
        return Stack::Host;
        #[cfg(all(windows, target_arch = "aarch64"))]
        return Stack::Thread;
    }
}

impl Stack {
    pub fn run<T: Send>(&mut self, work: impl FnOnce() -> T + Send) -> Result<T, Fault> {
        let guarded = || catch_unwind(AssertUnwindSafe(work));
        let result: io::Result<_> = match self {
            #[cfg(not(any(target_family = "wasm", all(windows, target_arch = "aarch64"))))]
            Stack::Switched(kept) => {
                let stack =
                    kept.take().map_or_else(|| corosensei::stack::DefaultStack::new(crate::limits::STACK_BYTES), Ok);
                stack.map(|stack| corosensei::on_stack(kept.insert(stack), guarded))
            }
            #[cfg(target_family = "wasm")]
            Stack::Host => Ok(guarded()),
            #[cfg(any(all(feature = "capi", not(target_family = "wasm")), all(windows, target_arch = "aarch64")))]
            Stack::Thread => std::thread::scope(|scope| {
                let thread =
                    std::thread::Builder::new().stack_size(crate::limits::STACK_BYTES).spawn_scoped(scope, guarded)?;
                Ok(thread.join().flatten())
            }),
        };
        let no_room = |error| Fault {
            code: Code::LimitExceeded,
            message: format!("cannot reserve the compiler's stack: {error}"),
        };
        result.map_err(no_room)?.map_err(|panic| Fault { code: Code::Internal, message: describe(panic) })
    }
}

fn describe(panic: Box<dyn Any + Send>) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    format!("internal error: {}", text.unwrap_or("unknown"))
}
