//! Bytes become text, and a line loses its invisible characters.

use std::borrow::Cow;

use encoding_rs::{CoderResult, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::error::{Cause, MAX_INPUT_BYTES, Result};

/// Reads UTF-8, UTF-16 or Windows-1252, and ends every line with LF or CRLF.
///
/// The code page is not left to chardetng, which is made for prose: of 100 random boards in Windows-1252, it misread
/// 34 drawn with `X°-` and all drawn with `•–`. Nor does it know UTF-16 without a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let too_long = || Cause::Over(MAX_INPUT_BYTES >> 20, "MiB of text").into();
    let encoding = match (bytes, str::from_utf8(bytes)) {
        _ if bytes.len() > MAX_INPUT_BYTES => return Err(too_long()),
        ([1..=127, 0, 1..=127, 0, ..], _) => UTF_16LE,
        ([0, 1..=127, 0, 1..=127, ..], _) => UTF_16BE,
        (_, Ok(text)) => return as_lines(text.trim_start_matches('\u{feff}').into()),
        _ => WINDOWS_1252,
    };
    // The decoder obeys a byte-order mark. It stops when the room is full, so the limit holds for its output too.
    let mut text = String::with_capacity((3 * bytes.len() + 16).min(MAX_INPUT_BYTES));
    match encoding.new_decoder().decode_to_string(bytes, &mut text, true).0 {
        CoderResult::InputEmpty => as_lines(text.into()),
        CoderResult::OutputFull => Err(too_long()),
    }
}

fn as_lines(text: Cow<'_, str>) -> Result<Cow<'_, str>> {
    // DOS ends a file with Ctrl-Z.
    let body = text.trim_end_matches('\x1a');
    if body.bytes().any(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31)) {
        return Err(Cause::Binary.into());
    } else if body.len() == text.len() && body.split('\r').skip(1).all(|after| after.starts_with('\n')) {
        return Ok(text);
    }
    let lines = body.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'));
    Ok(lines.fold(String::with_capacity(body.len() + 1), |text, line| text + line + "\n").into())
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
