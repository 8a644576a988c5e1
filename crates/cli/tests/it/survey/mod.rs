//! `pegsol survey`: its inputs, rows and limits.

mod folder;
mod graphs;
mod totals;

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::Stdio,
};

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::support::{command, pegsol, run, run_on, write};

/// One field of every row.
fn column(rows: &[Value], key: &str) -> Value {
    rows.iter().map(|row| row[key].clone()).collect()
}

#[test]
fn a_row_has_the_fields_that_were_asked_for() {
    let english = json!({
        "format": "pegsol-survey", "version": 1, "name": "english", "holes": 33, "complete": true, "starts": 33,
        "solvable_starts": 33, "solvable_pairs": 125, "solvable_complements": 33, "unknown": 0, "fewest_pegs": 1,
    });
    assert_eq!(run("survey english --format json").exits(0).json(), english);
    let keys = ["solvable_starts", "solvable_pairs", "solvable_complements", "fewest_pegs"];
    for (arguments, expected) in [
        ("french --finish any", json!([16, null, null, 1])),
        ("french --finish start", json!([0, 0, 0, 1])),
        ("english --finish d4", json!([5, 5, null, 1])),
        ("triangle15 --finish start", json!([12, 12, 12, 1])),
        ("triangle15 --finish 12 --count-from 0", json!([5, 5, null, 1])),
        ("1x1", json!([0, 0, 0, 0])),
    ] {
        let row = run(&format!("survey {arguments} --format json")).exits(0).json();
        assert_eq!(Value::from_iter(keys.map(|key| row[key].clone())), expected, "{arguments}");
    }
}

#[test]
fn a_measure_adds_its_extreme() {
    let rows = run("survey triangle15 3x3 --measure all,games --format json").exits(0).json_lines();
    assert_eq!(column(&rows, "fewest_moves"), json!([9, null]));
    assert_eq!(column(&rows, "most_solutions"), json!(["51452", "0"]));
    assert_eq!((&rows[0]["most_games"], &rows[0]["most_pegs_stuck"]), (&json!("1149568"), &json!(10)));
    assert!(rows[1]["complete"] == true && rows[1].get("fewest_moves").is_none());
    let anywhere = run("survey triangle15 --finish any --measure solutions,shortest --format json").exits(0).json();
    assert_eq!((&anywhere["most_solutions"], &anywhere["fewest_moves"]), (&json!("85258"), &json!(9)));
}

#[test]
fn inputs_of_every_kind_keep_their_order_and_bad_ones_stop_nothing() {
    let folder = tempdir().unwrap();
    write(folder.path(), "a pack.txt", "ooo\n\noooo\n");
    write(folder.path(), "b.g6", "\u{feff}>>graph6<<Bw\r\n# a remark\r\nC\r\n\r\n:Cdf");
    write(folder.path(), "c.json", r#"{"name": "=path", "edges": [["a", "b"], ["b", "c"]]}"#);
    write(folder.path(), "d.txt", "");
    write(folder.path(), "e.jsonl", "{\"edges\": [[1, 2]]}\n{\"edges\": [[1, 2], [2, 3]]}\n{\"edges\": [[1, 1]]}\n");
    write(folder.path(), ".hidden", "ooo");
    let survey =
        |format| pegsol(&["survey", "triangle8", folder.path().to_str().unwrap(), "2x2", "--format", format]).exits(2);

    let rows = survey("json").json_lines();
    let names = "triangle8|a pack.txt:1|a pack.txt:2|Bw|C|:Cdf|=path|d.txt|e.jsonl:1|e.jsonl:2|e.jsonl:3|2x2";
    assert_eq!(column(&rows, "name"), Value::from_iter(names.split('|')));
    assert_eq!(column(&rows, "holes"), json!([null, 3, 4, 3, null, 4, 3, null, 2, 3, null, 4]));
    assert!(rows[0]["error"].as_str().unwrap().contains("did you mean triangle:8?"));
    assert!(rows[4]["error"].as_str().unwrap().starts_with("b.g6, line 3: "));
    assert_eq!(Vec::from_iter(rows[4].as_object().unwrap().keys()), ["format", "version", "name", "error"]);

    let csv = survey("csv").stdout;
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let header = reader.headers().unwrap().clone();
    let lines: Vec<_> = reader.records().map(Result::unwrap).collect();
    assert_eq!((lines.len(), &lines[6][0]), (rows.len(), "'=path"));
    for (key, value) in rows[2].as_object().unwrap() {
        assert_eq!(
            lines[2][header.iter().position(|name| name == key).unwrap()],
            value.to_string().replace(['"', '[', ']'], "").replace(',', " ")
        );
    }
    survey("table").says("12 boards: 7 solvable").says("4 bad.");
}

#[test]
fn totals_name_the_bad_boards_on_standard_error() {
    let ran = run_on("survey - --finish v3 --totals --format json", "Bw\nC~\nCF\n").exits(2);
    let totals = json!({
        "format": "pegsol-survey-totals", "version": 1, "boards": 3, "solvable": 1, "freely_solvable": 0, "unknown": 0, "bad": 1,
        "finish": "v3", "measures": [],
        "by_holes": [{"holes": 4, "boards": 2, "solvable": 1, "freely_solvable": 0, "unknown": 0}],
    });
    assert_eq!(ran.json(), totals);
    assert!(ran.stderr.contains("Bw: ") && ran.stderr.contains("v3"), "{}", ran.stderr);
    run("survey - -").refuses("only once");
    run("survey english --finish d4,d1").refuses("one hole");
}

#[test]
fn a_row_comes_before_the_input_ends() {
    let mut child = command(&["survey", "-", "--format", "json"]).stdin(Stdio::piped()).spawn().unwrap();
    let (mut input, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for graph in ["Bw", "C~"] {
        writeln!(input, "{graph}").unwrap();
        assert!(lines.next().unwrap().unwrap().contains(graph));
    }
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_time_limit_ends_a_wait_for_input() {
    let mut child = command(&["survey", "-", "--time-limit", "0.1s"]).stdin(Stdio::piped()).spawn().unwrap();
    let _open = child.stdin.take();
    crate::support::Ran::from(child.wait_with_output().unwrap()).exits(3).says("The rest of the input was not read.");
}

#[test]
fn a_hopeless_board_keeps_no_other_from_its_row() {
    let rows = run("survey 9x9 triangle10 3x4 --measure reachable --time-limit 3s --format json").exits(3).json_lines();
    assert_eq!(column(&rows, "complete"), json!([false, true, true]));
    assert!(rows[0].get("most_reachable") == Some(&Value::Null) && rows[0]["limit"].is_string());
}

#[test]
fn a_dry_run_counts_and_writes_nothing() {
    let folder = tempdir().unwrap();
    let out = folder.path().join("out");
    pegsol(&["survey", "english", "nonesuch", "--dry-run", "--out", out.to_str().unwrap()])
        .exits(0)
        .says("2 boards, 1 of them bad");
    run("survey nonesuch --dry-run").exits(2);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}
