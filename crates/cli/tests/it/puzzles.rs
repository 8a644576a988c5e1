//! `puzzles`, `solutions`, and the filters of `survey`.

use serde_json::json;

use crate::support::{run, run_on};

#[test]
fn a_pack_is_graded_and_solve_reads_it_back() {
    for (job, count) in
        [("english --goal d4 --size 6-10 --symmetries 2 --unique solution", 20), ("cycle:8 --count 5", 5)]
    {
        let pack = run(&format!("puzzles {job} --format json")).exits(0);
        let levels = pack.json_lines();
        assert!(levels.len() == count && levels.is_sorted_by_key(|level| -level["odds"].as_f64().unwrap() as f32));
        let solved = run_on("solve - --measure odds,unordered --format json", &pack.stdout).exits(0);
        assert_eq!(solved.stderr, "");
        for (level, solved) in levels.iter().zip(solved.json_lines()) {
            assert!(solved["notices"].is_null() && (count == 5 || solved["unordered_solutions"] == "1"), "{solved}");
            for field in ["name", "pegs", "goal", "first_jumps", "winning_first_jumps"] {
                assert_eq!(level[field], solved[field], "{field}");
            }
            assert!((level["odds"].as_f64().unwrap() / solved["odds"].as_f64().unwrap() - 1.0).abs() < 1e-12);
        }
    }
}

#[test]
fn a_pack_comes_in_every_format() {
    let pack = |format: &str| run(&format!("puzzles triangle15 --size 5 --count 7 --format {format}")).exits(0).stdout;
    assert_eq!(["table", "svg", "tikz"].map(|format| pack(format).matches("Puzzle").count()), [7; 3]);
    assert_eq!(csv::Reader::from_reader(pack("csv").as_bytes()).records().map(Result::unwrap).count(), 7);
    run("puzzles --totals --format svg").refuses("totals have no picture");
    run("puzzles --size 9-3").refuses("such as 10-16");
}

#[test]
fn a_short_pack_says_why() {
    let empty = run("puzzles triangle15 --size 15 --format json").exits(0);
    assert!(empty.stdout.is_empty() && empty.stderr.contains("the pack is empty"), "{empty:?}");
    let short = run("puzzles english --goal d4 --symmetries 8 --size 1-13 --format json").exits(0);
    assert!(short.stderr.contains(&format!("only {} puzzles", short.json_lines().len())), "{short:?}");
}

#[test]
fn a_large_board_has_its_small_sizes() {
    let totals = run("puzzles 9x9 --goal e5 --size 1-3 --totals --format json").exits(0).json();
    assert_eq!(totals["levels"][2], json!({"pegs": 1, "puzzles": "1"}));
    let advice = run("puzzles 9x9 --goal e5 --memory 64MiB").exits(3).stderr;
    let sizes = advice.split("--size ").nth(1).unwrap().trim().trim_end_matches('.');
    run(&format!("puzzles 9x9 --goal e5 --memory 64MiB --size {sizes}")).exits(0).says("20 puzzles");
}

#[test]
fn solutions_are_listed_with_their_moves() {
    let listed = run("solutions triangle15 --vacant a1 --goal a1 --format json").exits(0).json_lines();
    assert_eq!(
        (listed.len(), &listed[0]["moves"], &listed[0]["format"]),
        (8, &json!(10), &json!("pegsol-listed-solution"))
    );
    run("solutions triangle15 --vacant a1 --goal a1 --distinct").exits(0).says("4 distinct solutions up to order");
    run("solutions triangle15 --vacant a1 --goal a1 --max-moves 9").exits(1).says("0 solutions up to order");
    run("solutions english --goal d4 --time-limit 1ms").exits(3);
}

#[test]
fn a_survey_hands_over_its_counterexamples() {
    // Beeler and Hoilman: a path or a cycle is solvable just if its length is even or 3.
    let names = |only: &str| {
        let rows = run(&format!("survey path:3 path:5 cycle:6 cycle:7 --finish any --only {only} --format json"));
        Vec::from_iter(rows.exits(0).json_lines().iter().map(|row| row["name"].as_str().unwrap().to_owned())).join(" ")
    };
    assert_eq!(
        ["solvable", "unsolvable", "freely-solvable", "not-freely-solvable", "incomplete"].map(names),
        ["path:3 cycle:6", "path:5 cycle:7", "cycle:6", "path:3 path:5 cycle:7", ""]
    );
    for engine in ["auto", "census"] {
        for finish in ["any", "all"] {
            let rows =
                run(&format!("survey path:3 cycle:6 --finish {finish} --engine {engine} --format json")).json_lines();
            assert_eq!([&rows[0]["unsolvable_starts"], &rows[1]["unsolvable_starts"]], [&json!(["v1"]), &json!(null)]);
        }
    }
    let graphs = run_on("survey - path:5 cycle:64 --finish any --format graph6", ":Fa@x^\nBw\n").exits(0).stdout;
    assert!(graphs.starts_with("Fw??G\nBw\nDhC\n~?@?"), "{graphs}");
    assert!(run("survey 3x3 --format graph6").exits(2).stderr.contains("not a graph"));
}

#[test]
fn totals_are_given_by_holes() {
    let totals = run("survey path:4 cycle:4 path:5 --finish any --totals --format json").exits(0).json();
    let sizes = json!([
        {"holes": 4, "boards": 2, "solvable": 2, "freely_solvable": 1, "unknown": 0},
        {"holes": 5, "boards": 1, "solvable": 0, "freely_solvable": 0, "unknown": 0},
    ]);
    assert_eq!(totals["by_holes"], sizes);
}
