//! Engines often have their threads flush denormals or trap on NaN, which must not reach the folding of constants.

/// While this lives, the processor rounds to nearest, keeps denormals and traps on nothing.
pub(super) struct DefaultFloatMode {
    callers: u32,
}

impl DefaultFloatMode {
    pub fn enter() -> Self {
        DefaultFloatMode { callers: swap(DEFAULT) }
    }
}

impl Drop for DefaultFloatMode {
    fn drop(&mut self) {
        swap(self.callers);
    }
}

/// On x86-64, these bits of MXCSR mask the exceptions.
const DEFAULT: u32 = if cfg!(target_arch = "x86_64") { 0x1F80 } else { 0 };

#[cfg(target_arch = "x86_64")]
fn swap(new: u32) -> u32 {
    let mut old = 0;
    // SAFETY: this writes only `old` and the register, which is set to what Rust assumes or to what the caller had.
    unsafe {
        std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut old, in(reg) &raw const new, options(nostack))
    };
    old
}

#[cfg(target_arch = "aarch64")]
fn swap(new: u32) -> u32 {
    let old: u64;
    // SAFETY: this writes only the register, which is set to what Rust assumes or to what the caller had.
    unsafe { std::arch::asm!("mrs {}, fpcr", "msr fpcr, {}", out(reg) old, in(reg) u64::from(new), options(nostack)) };
    old as u32
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn swap(new: u32) -> u32 {
    new
}
