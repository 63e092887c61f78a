//! Text as people save it.

use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Place, Source};

/// Decodes UTF-8, or UTF-16 with a byte-order mark, to text with `\n` line ends and no mark.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(name, rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(name, rest, u16::from_be_bytes)?,
        _ => utf8(name, bytes)?,
    };
    if text.contains('\0') {
        return Err(Place::file(name)
            .error("this file is not plain text; it may be UTF-16 without a byte-order mark")
            .hint("save it as UTF-8"));
    }
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf8(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let source =
            Arc::new(Source { name: name.to_owned(), text: String::from_utf8_lossy(bytes).into_owned() });
        Place::new(&source, error.valid_up_to()..error.valid_up_to() + 1)
            .error("this file is not UTF-8; it may be in a legacy encoding such as Windows-1252")
            .hint("save the file as UTF-8")
    })
}

fn utf16(name: &str, bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Diagnostic> {
    let (pairs, rest) = bytes.as_chunks();
    let text = String::from_utf16(&pairs.iter().copied().map(unit).collect::<Vec<_>>());
    text.ok()
        .filter(|_| rest.is_empty())
        .ok_or_else(|| Place::file(name).error("this UTF-16 file is damaged").hint("save it as UTF-8"))
}
