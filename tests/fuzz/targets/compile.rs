//! HLSL to SPIR-V. What compiles is valid, unless inline SPIR-V put the user in charge of that.
#![no_main]

use hlspv::{Compiler, Options};
use hlspv_fuzz::{Failure, check, check_diagnostics, flags, mutate, validate, with_source};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    mutate::hlsl(data, size, most, seed)
});
libfuzzer_sys::fuzz_target!(|input: &[u8]| check(input, || compile(input)));

fn compile(input: &[u8]) -> Result<(), Failure> {
    let text = String::from_utf8_lossy(input);
    let flags = flags(&text);
    let Ok(options) = Options::from_args(&flags) else { return Ok(()) };
    let outcome = with_source(input, |source| Compiler::new().compile(source, &options));
    check_diagnostics(&outcome)?;
    let Some(module) = outcome.value else { return Ok(()) };
    if let Some(reflection) = module.reflection() {
        _ = (serde_json::to_string(reflection)?, reflection.rust_structs(), reflection.c_structs());
    }
    let has_inline_spirv = ["ext_", "Spirv", "vk/"].iter().any(|mark| text.contains(mark));
    if has_inline_spirv { Ok(()) } else { validate(&module, &flags) }
}
