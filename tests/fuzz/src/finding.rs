//! What becomes of an input that shows a fault.

use crate::Failure;
use regex_lite::Regex;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};
use std::{env, fs};

/// Where and why the first panic of this input happened, even if the library caught it.
static PANIC: Mutex<Option<String>> = Mutex::new(None);

/// The folder that collects findings while the fuzzer goes on.
static COLLECTION: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let folder = PathBuf::from(env::var_os("HLSPV_FUZZ_COLLECT")?);
    fs::create_dir_all(&folder).unwrap();
    // The hook of libfuzzer-sys, which this replaces, aborts.
    panic::set_hook(Box::new(|info| _ = PANIC.lock().unwrap().get_or_insert(info.to_string())));
    Some(folder)
});

/// Runs `target`. An error or a panic ends the fuzzer, unless `HLSPV_FUZZ_COLLECT` names a folder. That folder gets the
/// shortest input for each kind of message.
pub fn check(input: &[u8], target: impl FnOnce() -> Result<(), Failure>) {
    static PARTICULARS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"'[^']*'|%\w+|[^A-Za-z'%]+|['%]").unwrap());
    let Some(folder) = &*COLLECTION else { return target().unwrap() };
    let error = panic::catch_unwind(AssertUnwindSafe(target)).ok().and_then(Result::err);
    let Some(message) = PANIC.lock().unwrap().take().or(error.map(|error| error.to_string())) else { return };
    let words: Vec<_> = PARTICULARS.split(&message).filter(|word| !word.is_empty()).take(18).collect();
    let kind: String = words.join("-").chars().take(200).collect();
    let path = folder.join(kind);
    if !fs::metadata(&path).is_ok_and(|known| known.len() <= input.len() as u64) {
        fs::write(&path, input).unwrap();
        fs::write(path.with_extension("txt"), message).unwrap();
    }
}
