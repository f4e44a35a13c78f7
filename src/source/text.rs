//! From a file's bytes to its text.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

/// The text of a file, which is not copied if a resolver holds it already.
#[derive(Debug)]
pub(crate) struct FileText(Storage);

#[derive(Debug)]
enum Storage {
    Own(String),
    /// These are UTF-8.
    Shared(Arc<[u8]>),
}

impl From<String> for FileText {
    fn from(text: String) -> Self {
        FileText(Storage::Own(text))
    }
}

impl FileText {
    /// The same text that [`decode`] gives.
    pub fn sharing(bytes: &Arc<[u8]>) -> Self {
        let is_plain = str::from_utf8(bytes).is_ok_and(|text| !text.starts_with(BOM)) && !has_lone_return(bytes);
        FileText(if is_plain { Storage::Shared(bytes.clone()) } else { Storage::Own(decode(bytes.to_vec())) })
    }
}

impl Deref for FileText {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match &self.0 {
            Storage::Own(text) => text,
            // SAFETY: `sharing` has checked them, and shared bytes cannot change.
            Storage::Shared(bytes) => unsafe { str::from_utf8_unchecked(bytes) },
        }
    }
}

const BOM: &str = "\u{FEFF}";

/// Whether `text` starts as a binary file does, or as UTF-16 that lacks its byte order mark.
pub(super) fn is_binary(text: &str) -> bool {
    text.as_bytes()[..text.len().min(512)].iter().map(|&byte| u16::from(byte < b'\t')).sum::<u16>() >= 4
}

/// The text of a file in UTF-8, or in UTF-16 with a byte order mark. Other bytes become U+FFFD, which is harmless
/// in a comment and an error elsewhere.
pub(crate) fn decode(mut bytes: Vec<u8>) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes[2..].as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes[..] {
        [0xFF, 0xFE, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] => utf16(u16::from_be_bytes),
        _ => {
            if bytes.starts_with(BOM.as_bytes()) {
                bytes.drain(..BOM.len());
            }
            String::from_utf8(bytes).unwrap_or_else(|error| Cow::into_owned(String::from_utf8_lossy(error.as_bytes())))
        }
    };
    if has_lone_return(text.as_bytes()) { with_line_feeds(&text) } else { text }
}

fn has_lone_return(text: &[u8]) -> bool {
    let Some(first) = memchr::memchr(b'\r', text) else { return false };
    // With no early exit, this is vectorized.
    let pairs = text[first..].iter().zip(&text[first + 1..]);
    text.ends_with(b"\r") || pairs.fold(false, |found, (&byte, &next)| found | (byte == b'\r') & (next != b'\n'))
}

/// Makes a line feed of each carriage return that ends a line by itself.
fn with_line_feeds(text: &str) -> String {
    let mut lines = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let body = line.strip_suffix('\n').map_or(line, |body| body.trim_end_matches('\r'));
        lines.extend([&body.replace('\r', "\n"), &line[body.len()..]]);
    }
    lines
}

#[test]
fn shared_bytes_give_the_text_that_a_copy_does() {
    let files: [&[u8]; _] = [b"", b"a\r\nb", b"a\rb", b"\xEF\xBB\xBFa", b"\xFF\xFEa\0", b"a\xC3", "\u{E9}".as_bytes()];
    for bytes in files.map(Arc::<[u8]>::from) {
        let (shared, copied) = (FileText::sharing(&bytes), decode(bytes.to_vec()));
        assert_eq!(*shared, copied);
        assert_eq!(shared.as_ptr() == bytes.as_ptr(), *copied.as_bytes() == *bytes);
    }
}
