//! `pegsol report`. What needs a browser is in `tests/browser`.

mod measures;
#[cfg(unix)]
mod reproduce;

use std::{collections::HashMap, env, fs};

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{Ran, pegsol, root, run, run_on, write};

const FORMATS: [&str; 4] = ["html", "markdown", "csv", "svg"];

/// Asserts that a generated file in the repository is current. `PEGSOL_UPDATE=1` rewrites it first.
#[track_caller]
pub fn assert_committed(path: &str, text: &str) {
    let file = root().join(path);
    if env::var_os("PEGSOL_UPDATE").is_some() {
        fs::write(&file, text).unwrap();
    }
    let committed = fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    assert!(committed == text, "{path} is out of date; run the tests with PEGSOL_UPDATE=1");
}

fn analyze(line: &str) -> Value {
    run(&format!("analyze {line} --format json")).json()
}

fn report(analysis: &Value, format: &str) -> Ran {
    run_on(&format!("report - --format {format}"), analysis.to_string())
}

fn rows(ran: &Ran) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(ran.stdout.as_bytes()).deserialize().map(Result::unwrap).collect()
}

/// The JSON pointer of the first pair with this verdict.
fn first(analysis: &Value, verdict: &str) -> String {
    let pairs = (0..).flat_map(|start| (0..128).map(move |finish| format!("/starts/{start}/finishes/{finish}")));
    pairs.take(128 * 128).find(|pair| analysis.pointer(pair).is_some_and(|pair| pair["verdict"] == verdict)).unwrap()
}

fn edited(analysis: &Value, pointer: &str, value: Value) -> Value {
    let mut analysis = analysis.clone();
    *analysis.pointer_mut(pointer).unwrap() = value;
    analysis
}

#[test]
fn the_picture_in_the_manual_is_current() {
    assert_committed("docs/english.svg", &report(&analyze("english"), "svg").exits(0).stdout);
}

#[test]
fn a_report_has_findings_figures_terms_and_provenance() {
    let analysis = analyze("triangle15 --measure all");
    for format in ["html", "markdown"] {
        let ran = report(&analysis, format)
            .exits(0)
            .says("All 15 starts can be played down to one peg.")
            .says("solvable: 12 up to symmetry.")
            .says("The game a1 → a1 has 6,816 solutions")
            .says("Shortest solutions take from 9 moves")
            .says("Positions by level for a1 → a1.")
            .says("One or more consecutive jumps by the same peg")
            .says(concat!("pegsol ", env!("CARGO_PKG_VERSION")))
            .says("pegsol analyze triangle15 --measure all");
        assert_eq!(ran.stderr, "");
    }
    // Butler's 29,760 solutions from a1 are, by reversal, those that finish there.
    report(&analysis, "markdown").says("| a1, a5, e5 | 4 | 29,760 |");
}

#[test]
fn csv_has_a_row_for_each_pair() {
    let analysis = analyze("triangle15 --measure solutions,odds");
    let rows = rows(&report(&analysis, "csv").exits(0));
    assert_eq!(rows.len(), 225);
    assert_eq!(rows.iter().filter(|row| row["verdict"] == "solvable" && row["distinct"] == "true").count(), 12);
    let columns = ["start", "finish", "solutions", "winning", "not_measured"].map(|column| &rows[0][column]);
    assert_eq!(columns, ["a1", "a1", "6816", "", "reachable most_pegs_stuck winning shortest"]);
    assert_eq!(rows[0]["odds"].parse().ok(), analysis["starts"][0]["finishes"][0]["odds"].as_f64());
    assert_eq!(rows[0]["command"], "pegsol analyze triangle15 --start a1 --finish a1 --measure solutions,odds");
    assert!(rows[0]["terms"].contains("Winning: "));
}

#[test]
fn counts_stay_exact() {
    let analysis = analyze("triangle15 --start a1 --finish a1 --measure solutions");
    let digits = "340282366920938463463374607431768211457";
    let analysis = edited(&analysis, "/starts/0/finishes/0/solutions", json!(digits));
    report(&analysis, "csv").says(digits);
    for format in ["html", "markdown"] {
        report(&analysis, format).says("340,282,366,920,938,463,463,374,607,431,768,211,457");
    }
}

#[test]
fn what_is_unknown_is_told_from_what_was_not_measured() {
    let analysis = analyze("wiegleb --start e1 --finish e1 --measure solutions --time-limit 100ms");
    for format in ["html", "markdown"] {
        report(&analysis, format)
            .exits(0)
            .says("The run reached its time limit. Still unknown: the verdict of 1 pair.")
            .says("may or may not be played down to one peg in e1")
            .says("Not measured: reachable, winning, shortest, odds and levels.");
    }
    let row = &rows(&report(&analysis, "csv"))[0];
    assert_eq!(["verdict", "solutions", "unknown", "limit"].map(|c| &row[c]), ["unknown", "", "solutions", "time"]);
}

#[test]
fn one_finish_keeps_apart_the_starts_that_it_tells_apart() {
    let ran = report(&analyze("english --finish d1"), "markdown").says("can be played down to one peg in d1.");
    ran.says("| d1 | 1 | d1 | 1 |").says("| a4 | 2 | d1 | 1 |").says("| c1 | 2 | none |");
}

#[test]
fn boards_of_one_name_are_told_apart() {
    let folder = tempdir().unwrap();
    let file = |line| write(folder.path(), line, edited(&analyze(line), "/board/name", json!("x")).to_string());
    let [a, b, c] = ["3x4", "3x4 --grid diagonal", "2x6"].map(file);
    let all = |format| pegsol(&["report", &a, &b, &c, "--format", format]);
    all("markdown").says("| x (square) | 12 |").says("| x (diagonal) | 12 |").says("| x (square) (2) | 12 |");
    assert_eq!(rows(&all("csv")).len(), 3 * 144);
    all("svg").refuses("one analysis");
}

#[test]
fn the_findings_open_with_the_usual_game() {
    for (line, answer, detail) in [
        ("english --start d4", "The usual game can be won.", "The last peg can end in the centre."),
        ("french --start d4", "The usual game cannot be won.", "No play leaves a single peg."),
        ("triangle15", "The usual game can be won.", "with the top corner (a1) empty at first"),
        (
            "english --start d4 --finish d1",
            "The usual game can be played down",
            "the centre was not analysed. It can end in d1",
        ),
        (
            "english --start c1 --finish c1",
            "The usual game, with the centre (d4) empty at first, was not analysed",
            "c1",
        ),
        ("4x3", "This board has no centre hole", "play can end with one peg"),
    ] {
        report(&analyze(line), "markdown").says(&format!("## Findings **{answer}")).says(detail);
    }
}

#[test]
fn the_totals_of_an_incomplete_analysis_say_at_least() {
    let mut analysis = analyze("triangle15");
    for finish in analysis["starts"][4]["finishes"].as_array_mut().unwrap() {
        *finish = json!({"hole": finish["hole"], "verdict": "unknown", "limit": "time"});
    }
    for format in ["html", "markdown", "svg"] {
        report(&analysis, format)
            .says("Of the 15 starts, at least 14 can be played down")
            .says("at least 53 are solvable: at least 12 up to symmetry");
    }
}

#[test]
fn no_csv_opens_a_formula_after_a_semicolon() {
    let analysis = edited(&analyze("3x1"), "/board/name", json!("x;=1+1;"));
    let pack = json!([{"name": "x;=1+1;", "board": ["oo."]}, {"name": "y", "board": ["oo."]}]);
    for ran in [report(&analysis, "csv"), run_on("solve - --format csv", pack.to_string())] {
        assert!(!ran.exits(0).says("\"x;'=1+1;\"").stdout.contains(";="));
    }
}

#[test]
fn names_stay_text() {
    let name = "=1+1 <b>|`x` [a](b) $(id)\n# \x1b";
    let analysis = edited(&edited(&analyze("3x1"), "/board/name", json!(name)), "/run/version", json!("@<b>"));
    for format in ["html", "svg"] {
        let page = report(&analysis, format).exits(0).stdout;
        assert!(page.contains("=1+1 &#60;b&#62;|") && !page.contains("1 <b>") && !page.contains("@<b>"), "{format}");
    }
    report(&analysis, "markdown").says(r"=1+1 \<b\>\|\`x\` \[a\](b) \$(id)\\n\# \\u\{1b\}").says(r"\@\<b\>");
    let row = &rows(&report(&analysis, "csv"))[0];
    assert_eq!([&row["board"], &row["version"]], [r"'=1+1 <b>|`x` [a](b) $(id)\n# \u{1b}", "'@<b>"]);
    let board = r#"{"board":{"grid":"square","holes":["a1","b1","c1"]},"vacant":["a1"]}"#;
    assert_eq!(row["command"], format!(r"printf '%s\n' '{board}' | pegsol analyze - --start a1 --finish a1"));
}

#[test]
fn false_evidence_is_refused() {
    let analysis = analyze("triangle15");
    let (solvable, impossible) = (first(&analysis, "solvable"), first(&analysis, "impossible"));
    for (pointer, value, cause) in [
        (format!("{solvable}/solution"), json!("a3-a1"), "its solution leaves"),
        (format!("{solvable}/solution"), json!("a1-a3"), "in its solution"),
        (format!("{solvable}/solution"), json!("<b>"), "not a list of this board's jumps"),
        (solvable.clone(), json!({"hole": "a1", "verdict": "impossible", "reason": "class"}), "are in one class"),
        (format!("{impossible}/verdict"), json!("solvable"), "has no solution"),
        (format!("{impossible}/reason"), json!("pagoda"), "it has no weights"),
        ("/starts".to_owned(), json!([]), "no start"),
    ] {
        report(&edited(&analysis, &pointer, value), "html").refuses(cause);
    }
}

#[test]
fn an_analysis_that_disagrees_with_itself_is_flagged() {
    let ran = report(&edited(&analyze("triangle15"), "/summary/distinct_solvable_pairs", json!(99)), "markdown");
    let ran = ran.exits(0).says("Inconsistent analysis").says("solvable: 12 up to symmetry");
    assert!(ran.stderr.contains("distinct_solvable_pairs is 99"));
}

#[test]
fn no_edit_causes_a_panic() {
    let analysis = analyze("triangle10 --start a2 --start a1,a3 --measure all,games,sweeps");
    let pair = first(&analysis, "solvable");
    let level =
        json!([{"pegs": u32::MAX, "positions": "0", "distinct": "0"}, {"pegs": 0, "positions": "1", "distinct": "1"}]);
    for (pointer, value) in [
        (format!("{pair}/odds"), json!(-1.0)),
        (format!("{pair}/odds"), json!(1e-320)),
        (format!("{pair}/solutions"), json!("9".repeat(1000))),
        (format!("{pair}/levels"), level),
        (format!("{pair}/levels/0/positions"), json!("9".repeat(1000))),
        (format!("{pair}/shortest"), json!(u32::MAX)),
        ("/starts/0/endings/0/pegs".to_owned(), json!(u32::MAX)),
        ("/starts/0/endings".to_owned(), json!([])),
        ("/starts/1/finishes".to_owned(), json!([])),
        ("/starts/1".to_owned(), analysis["starts"][0].clone()),
        ("/starts/0/fewest_pegs".to_owned(), json!(0)),
        ("/board/name".to_owned(), json!("")),
    ] {
        for format in FORMATS {
            let ran = report(&edited(&analysis, &pointer, value.clone()), format);
            assert!(ran.code == Some(0) || ran.stderr.contains("`pegsol verify` lists its faults"), "{ran:?}");
        }
    }
}

#[test]
fn what_is_not_an_analysis_gets_a_clear_error() {
    for input in ["", "ooo\no.o\n", "[1]", r#"{"format": "pegsol-solution"}"#] {
        run_on("report -", input).refuses("not a pegsol analysis");
    }
    pegsol(&["report", tempdir().unwrap().path().to_str().unwrap()]).refuses("analysis.json");
}

#[test]
fn the_output_names_the_format_and_never_replaces_an_analysis() {
    let folder = tempdir().unwrap();
    let text = analyze("3x1").to_string();
    let (input, other) = (write(folder.path(), "analysis.json", &text), write(folder.path(), "other.json", &text));
    let dir = folder.path().to_str().unwrap();
    let to = |name: &str| pegsol(&["report", dir, "--output", &format!("{dir}/{name}")]);
    for (name, head) in [("r.html", "<!doctype"), ("r.MD", "# Peg"), ("r.csv", "board,"), ("r.svg", "<svg")] {
        assert_eq!(to(name).exits(0).stdout, "");
        assert!(fs::read_to_string(folder.path().join(name)).unwrap().starts_with(head), "{name}");
    }
    to("r.pdf").refuses("--format");
    to("none/r.html").refuses("does not exist");
    to(".").refuses("is a directory");
    for file in [&input, &other] {
        pegsol(&["report", dir, "--format", "html", "--output", file]).refuses("would overwrite an analysis");
        assert_eq!(fs::read_to_string(file).unwrap(), text);
    }

    let kept = write(folder.path(), "kept.html", "old");
    run_on(&format!("report - --output {kept}"), "junk").exits(2);
    assert_eq!(fs::read_to_string(kept).unwrap(), "old");
    assert_eq!(fs::read_dir(dir).unwrap().count(), 7, "a temporary file was left");
}

#[test]
fn a_board_of_120_holes_gives_a_small_page() {
    let page = report(&analyze("triangle120 --time-limit 200ms"), "html").exits(0).says("the 120-hole triangle");
    assert!(page.stdout.len() < 1_500_000, "{} bytes", page.stdout.len());
}
