//! Text between UTF-8 and the code pages that callers use.

use crate::com::items;
use crate::status::{Fallible, Status};
use crate::system::{self, Wide};

pub const UTF8: u32 = 65001;
pub const UTF16: u32 = 1200;
pub const UTF32: u32 = 12000;
const UTF16_BIG: u32 = 1201;
const UTF32_BIG: u32 = 12001;

/// The second starts as the fourth does.
const MARKS: [(&[u8], u32); 5] = [
    (b"\xEF\xBB\xBF", UTF8),
    (b"\xFF\xFE\0\0", UTF32),
    (b"\0\0\xFE\xFF", UTF32_BIG),
    (b"\xFF\xFE", UTF16),
    (b"\xFE\xFF", UTF16_BIG),
];

/// Text without its byte order mark, and its code page. A mark outweighs the `page` that the caller has guessed.
pub fn unmarked(bytes: &[u8], page: u32) -> (&[u8], u32) {
    MARKS.iter().find_map(|&(mark, page)| Some((bytes.strip_prefix(mark)?, page))).unwrap_or((bytes, page))
}

/// The text without the zeros that end it. Page 0 means that its encoding is not known.
pub fn to_utf8(bytes: &[u8], page: u32) -> Vec<u8> {
    let (bytes, page) = unmarked(bytes, page);
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let utf32 = |unit: fn([u8; 4]) -> u32| {
        bytes.as_chunks().0.iter().map(|&it| char::from_u32(unit(it)).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    let converted = match page {
        UTF8 => None,
        UTF16 => Some(utf16(u16::from_le_bytes)),
        UTF16_BIG => Some(utf16(u16::from_be_bytes)),
        UTF32 => Some(utf32(u32::from_le_bytes)),
        UTF32_BIG => Some(utf32(u32::from_be_bytes)),
        _ => system::from_legacy_page(bytes, page),
    };
    match converted {
        Some(text) => text.trim_end_matches('\0').into(),
        None => bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)].into(),
    }
}

/// DXC skips the zeros in a source, which engines leave between the pieces that they join. One that starts with a zero
/// keeps them, and so is reported as wide text that lacks its mark.
pub fn without_zeros(mut text: Vec<u8>) -> Vec<u8> {
    if !text.iter().take(2).any(|&byte| byte == 0) && text.contains(&0) {
        text.iter_mut().filter(|byte| **byte == 0).for_each(|byte| *byte = b' ');
    }
    text
}

/// `text` with a zero at its end.
pub fn to_wide(text: &str) -> Vec<Wide> {
    #[cfg(windows)]
    let units = text.encode_utf16();
    #[cfg(not(windows))]
    let units = text.chars().map(u32::from);
    units.chain([0]).collect()
}

/// A caller's wide string, which may be null.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct WideString(pub *const Wide);

impl WideString {
    pub fn optional(self) -> Fallible<Option<String>> {
        (!self.0.is_null()).then(|| self.required()).transpose()
    }

    pub fn required(self) -> Fallible<String> {
        // SAFETY: the first call refuses a pointer that cannot be read, and a string ends in a zero.
        let units = unsafe {
            items(self.0, 1).and_then(|_| items(self.0, (0..).take_while(|&at| *self.0.add(at) != 0).count()))
        }?;
        #[cfg(windows)]
        let text = String::from_utf16(units).ok();
        #[cfg(not(windows))]
        let text: Option<String> = units.iter().copied().map(char::from_u32).collect();
        text.ok_or(Status::INVALID_ARGUMENT)
    }
}
