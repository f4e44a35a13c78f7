//! What a process does before `main`, on Linux with glibc. All this is a good part of the cost of a small compile.

// With the unwinder linked in, libgcc_s need not be loaded. A static build has it already.
#[cfg(not(target_feature = "crt-static"))]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
unsafe extern "C" {}

/// Stands in for Rust's own start, which also reads `/proc/self/maps` and maps a stack for signals. Those serve only to
/// put a name to an overflow of a thread's stack, on which no compile runs.
#[unsafe(export_name = "main")]
extern "C" fn start() -> ! {
    // SAFETY: no other thread runs yet, and nothing owns a descriptor.
    unsafe {
        // A closed pipe is an error for the writer to handle.
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        // A file must not get the number of a standard stream that is closed, or messages would go into it.
        for stream in 0..=libc::STDERR_FILENO {
            if libc::fcntl(stream, libc::F_GETFD) == -1 && libc::open(c"/dev/null".as_ptr(), libc::O_RDWR) == -1 {
                libc::abort();
            }
        }
    }
    let code = std::panic::catch_unwind(crate::main).ok();
    let status = (0..=u8::MAX).find(|&status| code == Some(status.into()));
    std::process::exit(status.unwrap_or(crate::compile::INTERNAL_ERROR).into())
}
