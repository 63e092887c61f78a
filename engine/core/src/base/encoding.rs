//! The one place where bytes become text.

use std::io::{BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::diagnostic::{Diagnostic, Place, Source};

/// The bytes without a byte-order mark, and as UTF-8 if the mark says that they are UTF-16.
pub fn as_utf8(bytes: impl Read) -> impl BufRead {
    BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
}

/// The whole of a file or a typed line, with `\n` for every line end.
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    let mut utf8 = Vec::new();
    as_utf8(bytes).read_to_end(&mut utf8).map_err(|error| Place::file(name).error(error.to_string()))?;
    let text = String::from_utf8(utf8).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        let shown = Source::new(name, String::from_utf8_lossy(error.as_bytes()).into_owned());
        Place::new(&shown, at..at + 1)
            .error("this file is not UTF-8; it may be in a legacy encoding such as Windows-1252")
            .hint("save the file as UTF-8")
    })?;
    if text.contains('\0') {
        return Err(Place::file(name)
            .error("this file is not plain text; it may be UTF-16 without a byte-order mark")
            .hint("save it as UTF-8"));
    }
    // Some tools add a second mark, and old ones end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
