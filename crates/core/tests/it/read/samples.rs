//! Every sample behaves as `expected.json` says.

use pegsol_core::read::read_levels;
use serde_json::Value;

use super::*;

#[test]
fn samples_are_read_asked_about_or_refused() {
    let expected: Vec<Value> = serde_json::from_slice(&sample("expected.json")).unwrap();
    assert_eq!(expected.len(), 25);
    for case in expected {
        let file = case["file"].as_str().unwrap();
        let is_right = |reading: &Reading| {
            case["grid"] == reading.board.grid().name()
                && case["holes"] == reading.board.hole_count()
                && case["pegs"] == pegs(reading)
        };
        match (case["must"].as_str().unwrap(), read(sample(file), "")) {
            ("read" | "read-or-ask", Ok(reading)) => assert!(is_right(&reading), "{file}: {reading}"),
            ("read-or-ask", Err(error)) => {
                assert!(with_flags(&error).contains(case["options"][0].as_str().unwrap()), "{file}: {error}");
                assert!(offered(sample(file), "", &error).iter().any(is_right), "{file}: {error}");
            }
            ("refuse", Err(error)) => assert!(error.line().is_some() && !error.is_ambiguous(), "{file}: {error}"),
            (must, result) => panic!("{file} must {must}: {result:?}"),
        }
        if let Some(words) = case["options"].as_array() {
            let words: Vec<_> = words.iter().map(|word| word.as_str().unwrap()).collect();
            assert!(is_right(&read(sample(file), &words.join(" ")).unwrap()), "{file}");
        }
    }
}

#[test]
fn refusals_give_the_line_and_the_cause() {
    for (file, start, cause) in [
        ("short-row.txt", "line 3:", "6 cells"),
        ("mojibake.txt", "line 1:", "encoding"),
        ("tatham-seed.txt", "line 1:", "seed"),
    ] {
        let message = read(sample(file), "").unwrap_err().to_string();
        assert!(message.starts_with(start) && message.contains(cause), "{message}");
    }
}

#[test]
fn encodings_and_line_ends_do_not_matter() {
    let text = String::from_utf8(sample("middot-peg-spaced.txt")).unwrap();
    let utf16 = |bom: &str, bytes: fn(u16) -> [u8; 2]| {
        format!("{bom}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let files = [
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
        text.chars().map(|c| c as u8).collect(),
        format!("{text}\x1a").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', "\r\r\n").into(),
        text.replace(' ', "\u{a0}").into(),
        text.replace("    ", "\t").into(),
        text.replace('·', "\x1b[1;31m·\x1b[0m").into(),
    ];
    for (number, file) in files.iter().enumerate() {
        assert_eq!(pegs(&read(file, "").unwrap()), PUZZLE, "file {number}");
    }
}

#[test]
fn a_reading_says_how_it_was_read() {
    let how = read(sample("minus1-0-1.json"), "").unwrap().to_string();
    assert_eq!(
        how,
        "a table of cells on the square grid, with `1` as pegs, `0` as empty holes, `-1` as places with no hole"
    );
}

#[test]
fn all_of_windows_1252_is_read() {
    let level =
        read_levels(b"{\"name\": \"Dad\x92s \x93\x80\x8c\x94\", \"board\": [\"oo.\"]}", "test", &Options::default());
    assert_eq!(level.unwrap().next().unwrap().name.unwrap(), "Dad’s “€Œ”");
    assert_eq!(pegs(&read(b"\x95\x95\x96\n\x96\x95\x96\n", "").unwrap()), "a1 b1 b2");
}
