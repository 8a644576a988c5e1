//! Input that is empty, binary or past a limit.

use pegsol_core::{
    Board,
    read::{Legend, MAX_INPUT_BYTES, MAX_LEVELS, MAX_NESTING, read_levels},
};

use super::*;

#[test]
fn input_past_a_limit_is_refused() {
    for (text, cause) in [
        (String::new(), "empty"),
        (" \n\n".to_owned(), "empty"),
        ("\u{89}PNG\r\n\x1a\n\0\0".to_owned(), "binary"),
        (" ".repeat(MAX_INPUT_BYTES + 1), "16 MiB"),
        ("[".repeat(MAX_NESTING + 1), "nested"),
        ("o".repeat(1 << 20), "too large"),
        ("oo.\n".repeat(10_000), "too large"),
        (format!("[{}]", "[1,1,0],".repeat(10_000)), "too large"),
        ("99999999999x99999999999:PPH".to_owned(), "too large"),
        (format!("[[1,1,0]]{}", "]".repeat(MAX_LEVELS)), "levels"),
        ("3x1:PPH\n".repeat(MAX_LEVELS + 1), "levels"),
        (format!("[{}{{}}]", "{},".repeat(MAX_LEVELS)), "levels"),
        (format!(r#"{{"board": "{}"}}"#, "o".repeat(1 << 20)), "too large"),
        ("\n".repeat(200_000) + "oo.", "without a position"),
    ] {
        let message = read(&text, "").unwrap_err().to_string();
        assert!(message.contains(cause), "{cause}: {message}");
    }
    assert!(read(vec![0x80; MAX_INPUT_BYTES], "").unwrap_err().to_string().contains("16 MiB"));
    let message = read_ends("d2-d4\n".repeat(100_000).as_bytes(), &Board::named("english").unwrap(), None).unwrap_err();
    assert!(message.to_string().contains("longer than any game"));
}

#[test]
fn input_at_a_limit_is_read() {
    assert_eq!(
        read_levels("3x1:PPH\n".repeat(MAX_LEVELS).as_bytes(), "test", &Options::default()).unwrap().len(),
        MAX_LEVELS
    );
    assert_eq!(
        pegs(&read(format!("{}1,1,0{}", "[".repeat(MAX_NESTING), "]".repeat(MAX_NESTING)), "").unwrap()),
        "a1 b1"
    );
}

#[test]
fn legends_are_checked() {
    for text in ["", "peg", "pig=o", "peg=o,empty=o", "peg=o empty=.", "peg=o,goal=o", "align=up"] {
        assert!(text.parse::<Legend>().is_err(), "{text}");
    }
    for (text, tidy) in [
        ("none= ,PEG=X", "peg=X,none=space"),
        ("peg=1.0, empty=False", "peg=1,empty=false"),
        ("goal-peg=@,goal=*", "goal=*,goal-peg=@"),
        ("peg==,empty=,", "peg==,empty=,"),
    ] {
        assert_eq!(text.parse::<Legend>().unwrap().to_string(), tidy);
    }
}
