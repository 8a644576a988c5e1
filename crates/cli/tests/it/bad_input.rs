//! Bad usage and bad input: exit 2, with the cause and the fix.

use std::fs::File;

use crate::support::{pegsol, run, run_on, write};

#[test]
fn bad_usage() {
    let cases = [
        ("analyze englsh", "did you mean english?"),
        ("solve Triangle16", "did you mean triangle1"),
        ("show no/such/file.txt", "no built-in board or file"),
        ("show 12x12", "128"),
        ("show 27x1", "letters"),
        ("show 0x5", "no holes"),
        ("show --grid hex", "square, diagonal, triangular or graph"),
        ("show --legend nonsense", "peg="),
        ("analyze --start a1", "no hole \"a1\""),
        ("analyze --finish d4,d1", "--finish takes one hole"),
        ("analyze --measure fun", "reachable,winning"),
        ("analyze --engine magic", "census"),
        ("analyze --shard 1/3", "--out"),
        ("analyze --shard 0/3 --out x", "1 to N"),
        ("analyze --shard 4/3 --out x", "1 to N"),
        ("analyze --threads 0", "from 1 to"),
        ("analyze --threads 99999999", "from 1 to"),
        ("solve --memory 16384", "is 16.0 KiB, and the least that can be kept is 16.0 MiB"),
        ("analyze --memory 0", "such as 256MiB"),
        ("analyze --time-limit -5s", "such as 20s"),
        ("analyze --format csv", "json"),
        ("solve 6x6", "--vacant"),
        ("solve --vacant d4,D4", "twice"),
        ("solve --vacant d4 --pegs d3", "cannot be used with"),
        ("solve --goal d4 --pegs-left 2", "cannot be used with"),
        ("solve --goal centre", "any, start or holes"),
        ("solve --pegs-left 0", "1..=128"),
        ("solve 2x1 --vacant a1,b1", "no pegs"),
        ("solve 2x1 --pegs a1,b1 --goal start", "empty hole"),
        ("verify english", "--moves"),
        ("verify english --goal d4", "--moves"),
        ("verify english --moves no-such-file.txt", "names no file"),
        ("verify - --moves -", "both"),
        ("verify english --moves -", "has no moves"),
        ("status no-such-folder", "--out"),
    ];
    for (line, cause) in cases {
        run(line).refuses(cause);
    }
}

#[test]
fn bad_files() {
    let cases: [(Vec<u8>, &str); 6] = [
        (Vec::new(), "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\xff".into(), "binary"),
        ("##ooo##\n##ooo##\nooo.oo\nooooooo\n##ooo##\n".into(), "line 3"),
        (("oooooo.ooooo\n".repeat(11)).into(), "128"),
        (("o".repeat(26) + ".\n").into(), "letters"),
        (vec![b'o'; (16 << 20) + 1], "16 MiB"),
    ];
    for (bytes, cause) in cases {
        for line in ["analyze -", "solve -", "show -"] {
            run_on(line, &bytes).refuses(cause);
        }
    }
    run_on("verify -", "oo.\n").refuses("not a pegsol analysis");
}

#[test]
fn bad_paths() {
    let folder = tempfile::tempdir().unwrap();
    let file = write(folder.path(), "file", "");
    pegsol(&["analyze", "--out", &format!("{file}/job")]).refuses(&file);
    pegsol(&["analyze", "--out", &file]).refuses(&file);
    pegsol(&["solve", folder.path().to_str().unwrap()]).refuses("is a directory");
    pegsol(&["verify", folder.path().to_str().unwrap()]).refuses("analysis.json");

    File::create(&file).unwrap().set_len(1 << 30).unwrap();
    pegsol(&["solve", &file]).refuses("16 MiB");
    pegsol(&["verify", "--moves", &file]).refuses("16 MiB");
}

#[test]
fn messages_keep_control_characters_out_of_the_terminal() {
    let ran = pegsol(&["solve", "\u{1b}[2J", "--vacant", "\u{1b}[2J"]).exits(2);
    assert!(!ran.stderr.contains('\u{1b}'));
}
