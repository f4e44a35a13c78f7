//! Reading and writing files, with errors that name them.

use crate::Failure;
use crate::inputs::Identity;
use std::fs;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

/// The largest file that is read.
const FILE_BYTES: u64 = 128 << 20;

pub fn load(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    // Windows denies access to a folder, which would end the search for an include.
    let is_folder = || cfg!(windows) && path.as_ref().is_dir();
    let explain = |error: io::Error| match error.kind() {
        io::ErrorKind::PermissionDenied if is_folder() => io::ErrorKind::IsADirectory.into(),
        _ => error,
    };
    let file = fs::File::open(&path).map_err(explain)?;
    drain(&file, file.metadata()?.len())
}

fn drain(reader: impl Read, expected: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected.min(FILE_BYTES) as usize);
    if expected > FILE_BYTES || reader.take(FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", FILE_BYTES >> 20)));
    }
    Ok(bytes)
}

/// The bytes of a file; `-` is the standard input.
pub fn read(path: &str) -> Result<Vec<u8>, Failure> {
    let result = if path == "-" { drain(io::stdin(), 0) } else { load(path) };
    Ok(result.map_err(|error| format!("cannot read `{path}`: {error}"))?)
}

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark.
pub fn read_text(path: &str) -> Result<String, Failure> {
    let bytes = read(path)?;
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit))).ok()
    };
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes).ok(),
    };
    Ok(text.ok_or_else(|| format!("`{path}` is not UTF-8 text"))?.trim_start_matches('\u{FEFF}').into())
}

/// Writes a file whole or not at all; `-` is the standard output.
pub fn write(path: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Failure> {
    let path = path.as_ref();
    let result = if path == Path::new("-") { print(bytes) } else { replace(path, bytes) };
    Ok(result.map_err(|error| format!("cannot write `{}`: {error}", path.display()))?)
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static WRITES: AtomicU32 = AtomicU32::new(0);
    // A rename would replace a link, a pipe or a device, and not what it leads to.
    if cfg!(windows) && std::path::absolute(path)?.to_string_lossy().starts_with(r"\\.\") {
        return fs::File::options().write(true).open(path)?.write_all(bytes);
    } else if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
        return match fs::canonicalize(path) {
            Ok(target) if target.is_file() && !path.starts_with("/dev") => replace(&target, bytes),
            _ => fs::write(path, bytes),
        };
    }
    let unique = format!(".hlspv-{}-{}.tmp", std::process::id(), WRITES.fetch_add(1, Ordering::Relaxed));
    let temporary = path.with_file_name(unique);
    fs::write(&temporary, bytes)
        .and_then(|()| fs::rename(&temporary, path))
        .inspect_err(|_| _ = fs::remove_file(&temporary))
}

/// A reader that has had enough, as `head` does, is no failure.
fn print(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    let shown = out.is_terminal().then(|| printable_lines(&String::from_utf8_lossy(bytes)));
    match out.write_all(shown.as_ref().map_or(bytes, String::as_bytes)).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}

fn printable_lines(text: &str) -> String {
    text.lines().flat_map(|line| [hlspv::printable(line), "\n".into()]).collect()
}

/// Users' text in this must have been made [`hlspv::printable`]. There is nowhere to report a failure to write this.
pub fn print_error(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}

/// The file system, as the source of includes.
pub struct Disk;

impl hlspv::IncludeResolver for Disk {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        load(path)
    }

    fn is_same_file(&self, first: &str, second: &str) -> bool {
        Identity::of(first).is_some_and(|first| Identity::of(second) == Some(first))
    }

    fn with_other_case(&self, path: &str) -> Option<String> {
        let mut found = PathBuf::new();
        for step in Path::new(path).components() {
            if found.join(step).exists() {
                found.push(step);
            } else {
                let mut names = fs::read_dir(found.join(".")).ok()?.flatten().map(|entry| entry.file_name());
                found.push(names.find(|name| name.eq_ignore_ascii_case(step))?);
            }
        }
        found.is_file().then(|| found.to_string_lossy().into_owned())
    }
}
