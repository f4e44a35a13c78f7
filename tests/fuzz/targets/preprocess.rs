//! Decoding, the lexer and the preprocessor, as `-P` runs them.
#![no_main]

use hlspv::{Compiler, Options};
use hlspv_fuzz::{Failure, check, check_diagnostics, flags, mutate, with_source};

// Half of the changes are to bytes, which is where encodings, line splices and literals go wrong.
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    if seed.is_multiple_of(2) {
        mutate::hlsl(data, size, most, seed)
    } else {
        libfuzzer_sys::fuzzer_mutate(data, size, most)
    }
});
libfuzzer_sys::fuzz_target!(|input: &[u8]| check(input, || preprocess(input)));

fn preprocess(input: &[u8]) -> Result<(), Failure> {
    let options = Options::from_args(flags(&String::from_utf8_lossy(input))).unwrap_or_default();
    check_diagnostics(&with_source(input, |source| Compiler::new().preprocess(source, &options)))
}
