//! Paths, and the URIs that the protocol names them by.

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::path::{Component, Path, PathBuf};

/// A path without `.` and `..`, so that each file has one.
pub fn normalized(path: impl AsRef<Path>) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in path.as_ref().components() {
        if part != Component::CurDir && !(part == Component::ParentDir && clean.pop()) {
            clean.push(part);
        }
    }
    clean
}

/// The name that the compiler knows a file by.
pub fn name_of(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The path of a `file:` URI. Any other, such as that of an untitled buffer, stands for itself, and is not absolute.
pub fn path_of(uri: &Uri) -> PathBuf {
    normalized(decode(&uri.0, cfg!(windows)).unwrap_or_else(|| uri.0.clone()))
}

pub fn uri_of(path: &Path) -> Uri {
    Uri(encode(&name_of(path), cfg!(windows)))
}

fn decode(uri: &str, on_windows: bool) -> Option<String> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/').unwrap_or(rest.len())),
        None => ("", rest),
    };
    let [host, path] = [host, path].map(|part| percent_decode_str(part).decode_utf8_lossy());
    Some(match path.as_bytes() {
        _ if !host.is_empty() && !host.eq_ignore_ascii_case("localhost") => format!("//{host}{path}"),
        // Clients differ in the case of a drive's letter.
        [b'/', drive, b':', ..] if on_windows => format!("{}{}", char::from(drive.to_ascii_uppercase()), &path[2..]),
        _ => path.into(),
    })
}

fn encode(path: &str, on_windows: bool) -> String {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');
    let slashes = if on_windows && path.starts_with("//") { "//" } else { "///" };
    format!("file:{slashes}{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}

#[test]
fn each_spelling_of_a_file_has_one_path() {
    let rows = [
        (false, "/a b/é#%.hlsl", &["file:///a%20b/%C3%A9%23%25.hlsl", "FILE://localhost/a b/%c3%a9%23%25.hlsl"][..]),
        (false, "/c:/a", &["file:///c:/a", "file:/c%3A/a"]),
        (true, "C:/a/b.hlsl", &["file:///C:/a/b.hlsl", "file:///c%3A/a/b.hlsl", "file:/c:/a/b.hlsl"]),
        (true, "//farm/share/a", &["file://farm/share/a"]),
    ];
    for (on_windows, path, uris) in rows {
        assert_eq!(encode(path, on_windows), uris[0]);
        uris.iter().for_each(|uri| assert_eq!(decode(uri, on_windows).as_deref(), Some(path)));
    }
    assert_eq!(decode("untitled:Untitled-1", true), None);
}
