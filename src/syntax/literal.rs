//! The values of number, character and string literals.

use super::ast::{ExprKind, FloatSuffix, IntSuffix};

/// Decodes a number or a character literal.
pub(super) fn scalar(text: &str) -> Result<ExprKind, String> {
    let (radix, digits) = match text.as_bytes() {
        &[digit @ b'0'..=b'9'] => {
            return Ok(ExprKind::Int { value: (digit - b'0').into(), suffix: IntSuffix::None, radix: 10 });
        }
        [b'\'', ..] => return character(text),
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        bytes if bytes.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E')) => return float(text),
        [b'0', b'0'..=b'9', ..] => (8, text),
        _ => (10, text),
    };
    let (digits, suffix) = digits.split_at(digits.find(|c: char| !c.is_digit(radix.max(10))).unwrap_or(digits.len()));
    let suffix = match suffix {
        "" => IntSuffix::None,
        "u" | "U" => IntSuffix::Unsigned,
        _ => match suffix.to_ascii_lowercase().as_str() {
            "l" => IntSuffix::Long,
            "ul" | "lu" => IntSuffix::UnsignedLong,
            "ll" => IntSuffix::LongLong,
            "ull" | "llu" => IntSuffix::UnsignedLongLong,
            "f" | "h" if radix == 10 => return float(text),
            _ => return Err(format!("`{suffix}` is not a suffix of an integer")),
        },
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(ExprKind::Int { value, suffix, radix: radix as u8 }),
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => {
            Err(format!("`{text}` does not fit in 64 bits"))
        }
        Err(_) => Err(format!("`{text}` is not a number in base {radix}")),
    }
}

fn float(text: &str) -> Result<ExprKind, String> {
    let (digits, suffix) =
        text.split_at(text.bytes().rposition(|byte| !byte.is_ascii_alphabetic()).map_or(0, |at| at + 1));
    let (value, suffix) = match suffix.strip_prefix("INF").filter(|_| digits.ends_with('#')) {
        Some(suffix) => (Some(f64::INFINITY), suffix),
        None => {
            // Rounding to a double first could round twice, but a float out of range keeps its value for a warning.
            let single = matches!(suffix, "f" | "F").then(|| digits.parse::<f32>().ok()).flatten();
            (single.filter(|value| value.is_normal()).map(f64::from).or_else(|| digits.parse().ok()), suffix)
        }
    };
    let suffix = match suffix {
        "" => FloatSuffix::None,
        "h" | "H" => FloatSuffix::Half,
        "f" | "F" => FloatSuffix::Float,
        "l" | "L" | "lf" | "LF" => FloatSuffix::Double,
        _ => return Err(format!("`{suffix}` is not a suffix of a floating-point number")),
    };
    value.map(|value| ExprKind::Float { value, suffix }).ok_or_else(|| format!("`{text}` is not a number"))
}

fn character(text: &str) -> Result<ExprKind, String> {
    match string(unquote(text))?.chars().collect::<Vec<_>>()[..] {
        [character] => Ok(ExprKind::Char(character.into())),
        _ => Err("a character literal holds exactly one character".into()),
    }
}

/// Decodes the escapes between a literal's quotes.
pub(super) fn string(mut text: &str) -> Result<String, String> {
    let mut value = String::new();
    while let Some((before, after)) = text.split_once('\\') {
        value.push_str(before);
        let escape = after.chars().next().unwrap_or('\\');
        text = after.get(escape.len_utf8()..).unwrap_or("");
        let (digits, radix, most) = match escape {
            '0'..='7' => (after, 8, 3),
            'x' => (text, 16, 2),
            'u' => (text, 16, 4),
            'U' => (text, 16, 8),
            '\r' | '\n' => {
                text = after.trim_start_matches('\r').strip_prefix('\n').unwrap_or(text);
                continue;
            }
            _ => {
                let control = "abtnvfr".find(escape).map(|index| char::from(7 + index as u8));
                value.push(control.unwrap_or(escape));
                continue;
            }
        };
        let len = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let character = u32::from_str_radix(&digits[..len], radix).ok().and_then(char::from_u32);
        value.push(character.ok_or_else(|| format!("`\\{escape}` is not followed by the code of a character"))?);
        text = &digits[len..];
    }
    Ok(value + text)
}

/// A literal without its quotes.
pub(super) fn unquote(text: &str) -> &str {
    text.get(1..text.len().saturating_sub(1)).unwrap_or("")
}

/// Escapes backslashes and double quotes, as `#` does.
pub(super) fn escape(text: &str) -> String {
    text.replace('\\', r"\\").replace('"', "\\\"")
}

/// Undoes [`escape`], and leaves any other backslash, as a Windows path in `#line` needs.
pub(super) fn unescape(text: &str) -> String {
    text.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join(r"\")
}
