//! Positions and move lists as people write them, end to end. `expected.json` and the README in the
//! samples' folder say what each means.

use std::fs;

use regex::Regex;
use serde_json::{Value, json};

use crate::support::{Ran, command, pegsol, run, run_on, sample};

fn show(file: &str, options: &[&str]) -> Ran {
    pegsol(&[&["show", &sample(file), "--format", "json"], options].concat())
}

fn verify(moves: &str, more: &[&str]) -> Ran {
    pegsol(&[&["verify", &sample("hash-o-dot.txt"), "--moves", &sample(&format!("moves/{moves}"))], more].concat())
}

#[test]
fn every_sample_is_read_as_expected() {
    let expected: Vec<Value> = serde_json::from_slice(&fs::read(sample("expected.json")).unwrap()).unwrap();
    assert!(expected.len() >= 25);
    for case in &expected {
        let file = case["file"].as_str().unwrap();
        let check = |ran: Ran| {
            let shown = ran.exits(0).json();
            let pegs: Vec<_> = case["pegs"].as_str().unwrap().split(' ').collect();
            let holes = json!(shown["board"]["holes"].as_array().unwrap().len());
            assert_eq!(
                [&shown["board"]["grid"], &holes, &shown["pegs"]],
                [&case["grid"], &case["holes"], &json!(pegs)],
                "{file}"
            );
        };
        let plain = show(file, &[]);
        match case["must"].as_str().unwrap() {
            "read" => check(plain),
            "refuse" => plain.refuses(file),
            _ => {
                let options: Vec<_> = case["options"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
                if plain.code == Some(2) {
                    plain.refuses(options[0])
                } else {
                    check(plain)
                }
                check(show(file, &options));
            }
        }
    }
    show("short-row.txt", &[]).refuses("line");
}

#[test]
fn the_sample_position_has_its_counts() {
    let solve = |goal| {
        let args = ["solve", &sample("framed.txt"), "--goal", goal, "--measure", "all", "--format", "json"];
        pegsol(&args).exits(0).json()
    };
    let (d4, d7) = (solve("d4"), solve("d7"));
    assert_eq!([&d4["reachable"], &d4["solutions"], &d7["solutions"]], ["182", "35", "35"]);
    assert_eq!(d4["shortest"], 5);
}

#[test]
fn sample_solutions_are_valid() {
    for moves in ["a1-top-chained.txt", "1-33-brackets.txt", "row-col-arrows.txt"] {
        let checked = verify(moves, &["--goal", "d4", "--format", "json"]).exits(0).json();
        assert!(checked["legal"] == true && checked["solved"] == true && checked["jumps"] == 9, "{moves}");
        assert_eq!((&checked["left"], checked.get("lost_at"), checked.get("illegal_at")), (&json!(["d4"]), None, None));
    }
    verify("a1-top-chained.txt", &[]).exits(0).says("9 jumps, 6 moves");
    pegsol(&["verify", "english", "--goal", "d4", "--moves", &sample("moves/central-coords.txt")]).exits(0);
    let moves = sample("moves/triangle-1-15.txt");
    pegsol(&["verify", &sample("triangle-centred.txt"), "--goal", "c5", "--moves", &moves]).exits(0);
}

#[test]
fn the_first_illegal_jump_is_named() {
    verify("illegal.txt", &[]).exits(1).says("jump 3, b3-b5").says("no peg to move");
    let checked = verify("illegal.txt", &["--format", "json"]).exits(1).json();
    assert!(checked["legal"] == false && checked["solved"] == false && checked["illegal_at"] == 3);
}

#[test]
fn the_jump_that_lost_is_named() {
    verify("lost-game.txt", &["--goal", "d4"]).exits(1).says("lost at jump 3, c3-e3");
    let checked = verify("lost-game.txt", &["--goal", "d4", "--format", "json"]).exits(1).json();
    assert!(checked["legal"] == true && checked["solved"] == false && checked["lost_at"] == 3);
}

#[test]
fn a_game_can_fail_without_a_losing_jump() {
    run("verify english --moves d2-d4").exits(1).says("can still be reached");
    run("verify french --moves d2-d4").exits(1).says("impossible from the start");
    assert_eq!(run("verify french --moves d2-d4 --format json").json().get("lost_at"), None);
    let stopped = run("verify english --moves d2-d4 --time-limit 0 --format json").exits(3).json();
    assert!(stopped.get("lost_at") == Some(&Value::Null) && stopped["limit"] == "time");
    pegsol(&["verify", "--pegs", "d4", "--moves", ""]).exits(0).says("0 jumps");
}

/// Whether a run has an outcome that `faults/expected.json` accepts.
fn has_outcome(ran: &Ran, outcome: &Value) -> bool {
    let has_text = |key: &str, text: &str| outcome[key].as_str().is_some_and(|part| text.contains(part));
    if ran.code == Some(2) {
        // A survey has a row for a bad board too.
        return (ran.stdout.is_empty() || ran.json_lines()[0]["error"].is_string())
            && outcome["refusal"].as_str().is_some_and(|it| Regex::new(it).unwrap().is_match(&ran.stderr));
    }
    let lines = ran.json_lines();
    let field = |key: &str| {
        if key == "holes" { json!(lines[0]["board"][key].as_array().unwrap().len()) } else { lines[0][key].clone() }
    };
    let has_result =
        outcome["result"].as_object().is_some_and(|fields| fields.iter().all(|(key, value)| field(key) == *value));
    has_result && outcome["lines"].as_u64().is_none_or(|count| count == lines.len() as u64)
        || has_text("notice", &lines[0]["notices"].to_string())
        || has_text("text", &ran.stdout)
}

/// The samples that are refused, though reading them is listed first.
const NOT_READ: [&str; 7] = ["08-", "21-", "23-", "27-", "28-", "32-", "38-"];

#[test]
fn input_that_is_easily_misread_has_a_right_outcome() {
    let cases: Vec<Value> = serde_json::from_slice(&fs::read(sample("faults/expected.json")).unwrap()).unwrap();
    assert_eq!(cases.len(), 47);
    for case in cases {
        let words: Vec<&str> = case["run"].as_str().unwrap().split(' ').chain(["--format", "json"]).collect();
        let output = command(&words).current_dir(sample("faults")).output().unwrap();
        // An analysis takes several lines.
        let mut ran = Ran::from(output);
        ran.stdout = serde_json::from_str::<Value>(&ran.stdout).map_or(ran.stdout.clone(), |json| json.to_string());
        let rank = case["accept"].as_array().unwrap().iter().position(|outcome| has_outcome(&ran, outcome));
        assert!(
            rank == Some(0) || rank.is_some() && NOT_READ.iter().any(|it| words.concat().contains(it)),
            "{case}: {ran:#?}"
        );
    }
}

#[test]
fn every_command_reads_a_matrix_as_a_graph_when_told() {
    let matrix = "0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n";
    for line in
        ["show -", "solve - --vacant v1", "hint - --vacant 2", "verify - --vacant v1 --moves v3-v1,v0-v2", "analyze -"]
    {
        assert_eq!(
            run_on(&format!("{line} --grid graph --format json"), matrix).exits(0).json()["board"]["grid"],
            "graph"
        );
        run_on(line, matrix).refuses("--grid graph");
    }
    assert_eq!(run_on("show - --grid square --format json", matrix).exits(0).json()["pegs"][0], "b1");
    run("show english --grid graph").refuses("built in");
}

#[test]
fn notices_reach_every_result_and_standard_error() {
    let (level, notice) = (r#"{"board": "oo.", "par": 3}"#, r#"the key "par" was ignored"#);
    for line in ["show -", "solve -", "hint -", "verify - --moves a1-c1", "analyze -", "analyze - --dry-run"] {
        let ran = run_on(&format!("{line} --format json"), level).exits(0);
        assert_eq!(ran.json()["notices"], json!([notice]), "{line}");
        assert_eq!(ran.stderr, format!("note: standard input: {notice}\n"), "{line}");
        let clean = run_on(&format!("{line} --format json"), "oo.").exits(0);
        assert_eq!((clean.json().get("notices"), &*clean.stderr), (None, ""), "{line}");
    }
    assert_eq!(run_on("solve - --quiet", level).exits(0).stderr, "");
    let csv = run_on("solve - --format csv", level).stdout;
    let rows: Vec<std::collections::HashMap<String, String>> =
        csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert_eq!(rows[0]["notices"], notice);
}

#[test]
fn nothing_breaks_up_the_rows_of_a_pack() {
    let ran = run_on("solve -", r#"[{"board": "oo.", "par": 1}, {"board": [[1, 1, 0]], "par": 2}, {"board": "oo."}]"#)
        .exits(0);
    let rows = ran.stdout.lines().skip_while(|line| !line.starts_with("level")).skip(1).take(3);
    assert!(rows.map(|row| &row[..1]).eq(["1", "2", "3"]), "{}", ran.stdout);
    assert_eq!(ran.stderr, "note: standard input, level 1 and 1 more: the key \"par\" was ignored\n");
    ran.says("First at level 2: Read as a table");
}

#[test]
fn an_unclear_goal_must_be_named() {
    let level = r#"{"goal": [0, 2], "board": "oo."}"#;
    for line in ["solve -", "hint -", "verify - --moves a1-c1"] {
        run_on(line, level).refuses("--goal");
        run_on(&format!("{line} --goal c1"), level).exits(0);
    }
    assert!(run_on("show -", level).exits(0).stderr.contains("unclear"));
}

#[test]
fn flags_take_holes_by_number() {
    for (counting, [vacant, goal], game) in [("", ["3", "3"], "1-3"), (" --count-from 0", ["2", "2"], "0-2")] {
        let line = format!("solve 3x1 --vacant {vacant} --goal {goal} --notation numbers --format json{counting}");
        let solved = run(&line).exits(0).json();
        assert_eq!([&solved["goal"], &solved["solution"]], [&json!(["c1"]), &json!(game)]);
        run(&format!("verify 3x1 --vacant {vacant} --moves {game}{counting}")).exits(0);
        let analysis =
            run(&format!("analyze 3x1 --start {vacant} --finish {goal} --format json{counting}")).exits(0).json();
        assert_eq!([&analysis["request"]["starts"], &analysis["request"]["finish"]], [&json!([["c1"]]), &json!("c1")]);
    }
    run("hint 3x1 --pegs 1,2 --notation coords --count-from 1").exits(0).says("1 1 1 3 winning");
    run("solve --vacant 34").refuses("from 1 to 33");
    run("verify 3x1 --vacant c1 --moves 0-2").refuses("--count-from 0");
}
