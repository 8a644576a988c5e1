//! Bytes become text, and a line loses its invisible characters.

use std::borrow::Cow;

use encoding_rs::{UTF_8, WINDOWS_1252};

use super::error::{Cause, MAX_INPUT_BYTES, Result};

/// Reads UTF-8, Windows-1252 or what a byte-order mark names, and ends every line with LF.
///
/// The code page is not left to chardetng, which is made for prose: of 100 random boards in Windows-1252, it misread
/// 34 drawn with `X°-` and all drawn with `•–`.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let too_long = Cause::Over(MAX_INPUT_BYTES >> 20, "MiB of text");
    let bytes = Some(bytes).filter(|bytes| bytes.len() <= MAX_INPUT_BYTES).ok_or(too_long.clone())?;
    let (text, ..) = if str::from_utf8(bytes).is_ok() { UTF_8 } else { WINDOWS_1252 }.decode(bytes);
    if text.len() > MAX_INPUT_BYTES {
        return Err(too_long.into());
    } else if text.bytes().any(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)) {
        return Err(Cause::Binary.into());
    }
    // DOS ends a file with Ctrl-Z.
    let end_lines = |text: Cow<'_, str>| {
        ["\r\r\n", "\r\n", "\r", "\x1a"].iter().fold(text.into_owned(), |it, end| it.replace(end, "\n"))
    };
    Ok(if text.contains(['\r', '\x1a']) { end_lines(text).into() } else { text })
}

/// Drops colour codes, invisible characters and a web page's tags, and undoes what word processors do to spaces,
/// dashes and dots.
pub fn clean(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\t') && byte != b'&' && byte != b'<') {
        return text.into();
    }
    let text = anstream::adapter::strip_str(text).to_string().replace("&nbsp;", " ").replace('…', "...");
    let tags = ["<pre>", "</pre>", "<code>", "</code>", "<br>", "<br/>"];
    let plain = |c: char| match c {
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{20e3}' | '\u{ad}' => None,
        '\u{2010}'..='\u{2013}' | '−' => Some('-'),
        '“' | '”' => Some('"'),
        '\t' | '\u{3000}' => Some(c),
        _ => Some(if c.is_whitespace() || c == '\u{2800}' { ' ' } else { c }),
    };
    tags.into_iter().fold(text, |text, tag| text.replace(tag, "")).chars().filter_map(plain).collect()
}

/// The ASCII form of a full-width character.
pub fn narrow(c: char) -> char {
    match c {
        '\u{3000}' => ' ',
        '\u{ff01}'..='\u{ff5e}' => char::from((c as u32 - 0xfee0) as u8),
        _ => c,
    }
}
