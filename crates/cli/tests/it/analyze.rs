//! `analyze`, `status`, and `verify` of an analysis.

use std::fs;

use serde_json::{Value, json};

use crate::support::{pegsol, root, run, run_on, write};

fn finish<'a>(start: &'a Value, hole: &str) -> &'a Value {
    start["finishes"].as_array().unwrap().iter().find(|finish| finish["hole"] == hole).unwrap()
}

#[test]
fn the_english_table_has_its_boards_rows_and_totals() {
    let ran = run("analyze")
        .exits(0)
        .says("4 * * * * * * *")
        .says("d4 1 1 peg d1 a4 d4 g4 d7")
        .says("c1 8 1 peg c1 c4 f4 c7");
    let ran = ran.says("33 of 33 starts solvable: 125 solvable pairs, 21 distinct.");
    assert_eq!(ran.stdout.lines().filter(|line| line.contains(" 1 peg ")).count(), 7);
    assert_eq!(ran.stderr, "");
}

#[test]
fn the_french_centre_leaves_two_pegs() {
    run("analyze european").exits(0).says("d4 1 2 pegs none").says("16 of 37 starts solvable").says("10 distinct");
}

#[test]
fn json_lists_every_start_and_finish() {
    let analysis = run("analyze english --format json").exits(0).json();
    assert_eq!((&analysis["format"], &analysis["complete"]), (&json!("pegsol-analysis"), &json!(true)));
    assert_eq!(analysis["request"], json!({"starts": "all", "finish": "all", "measures": []}));
    assert_eq!(
        analysis["summary"],
        json!({"solvable_starts": 33, "solvable_pairs": 125, "distinct_solvable_pairs": 21})
    );
    let starts = analysis["starts"].as_array().unwrap();
    assert!(starts.len() == 33 && starts.iter().all(|start| start["finishes"].as_array().unwrap().len() == 33));
    assert_eq!(finish(&starts[16], "c1"), &json!({"hole": "c1", "verdict": "impossible", "reason": "class"}));
}

#[test]
fn starts_and_finish_narrow_the_request() {
    let line = "analyze triangle15 --start a1 --start A2,b2 --finish a1";
    let analysis = run(&format!("{line} --format json")).exits(0).json();
    assert_eq!(analysis["request"], json!({"starts": [["a1"], ["a2", "b2"]], "finish": "a1", "measures": []}));
    run(line).exits(0).says("a2,b2 1").says("- not asked for");
}

#[test]
fn starts_are_alike_only_under_symmetries_that_keep_the_finish() {
    run("analyze triangle15 --finish a1").exits(0).says("a1 1 1 peg a1").says("a5 2 1 peg none");
}

#[test]
fn measures_show_in_the_table() {
    run("analyze triangle15 --measure solutions --measure odds").exits(0).says("a1 a1 6,816 2.545e-4");
    let ran = run("analyze triangle15 --start a1 --finish a1 --measure all").exits(0);
    ran.says("Reachable from a1 pegs positions distinct 14 1 1 13 2 1").says("Winning, a1 to a1");
}

#[test]
fn a_grid_changes_a_built_in_board() {
    let pairs = |grid| run(&format!("analyze 3x4 --grid {grid} --format json")).exits(0).json();
    let (square, diagonal) = (pairs("square"), pairs("diagonal"));
    assert_eq!(diagonal["board"]["grid"], "diagonal");
    assert!(square["summary"]["solvable_pairs"].as_u64() < diagonal["summary"]["solvable_pairs"].as_u64());
}

#[test]
fn odd_boards_are_ordinary_input() {
    run("analyze 2x2").exits(0).says("0 of 4 starts solvable").says("3 pegs");
    run("analyze 2x1").exits(0).says("2 of 2 starts solvable");
    run_on("analyze -", "ooo##ooo\n").exits(0).says("0 of 6 starts solvable");
}

#[test]
fn a_time_limit_leaves_unknowns() {
    let line = "analyze english --time-limit 0s";
    run(line)
        .exits(3)
        .says("at least 0 solvable pairs")
        .says("125 pairs unknown")
        .says("d4?")
        .says("raise --time-limit");
    let analysis = run(&format!("{line} --format json")).exits(3).json();
    assert_eq!(analysis["complete"], false);
    assert_eq!(finish(&analysis["starts"][16], "d4"), &json!({"hole": "d4", "verdict": "unknown", "limit": "time"}));
}

#[test]
fn a_dry_run_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("job");
    let args = ["analyze", "french", "--measure", "all", "--dry-run", "--out", out.to_str().unwrap()];
    pegsol(&args).exits(0).says("Estimated memory").says("Estimated disk").says("Estimated time");
    assert_eq!(pegsol(&[&args[..], &["--format", "json"]].concat()).exits(0).json()["format"], "pegsol-estimate");
    assert!(!out.exists());
}

#[test]
fn a_dry_run_counts_the_disk_that_checkpoints_take() {
    let folder = tempfile::tempdir().unwrap();
    let disk = |more: &[&str]| {
        let job = "analyze 6x6 --start b1 --measure all --memory 64GiB --threads 2 --dry-run --format json";
        let estimate = pegsol(&[&job.split(' ').collect::<Vec<_>>(), more].concat()).exits(0).json();
        estimate["disk_bytes"].as_u64().unwrap()
    };
    assert_eq!(disk(&[]), 0);
    assert!(disk(&["--out", folder.path().join("job").to_str().unwrap()]) > 1 << 30);
}

#[test]
fn shards_then_a_whole_run_fill_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    pegsol(&["analyze", "triangle15", "--out", out, "--shard", "1/2"]).exits(0).says("Shard 1/2 is done");
    pegsol(&["status", out]).exits(0).says("triangle15, 15 holes").says("not complete");
    assert!(!folder.path().join("analysis.json").exists());

    pegsol(&["analyze", "triangle15", "--out", out, "--save-every", "10s"]).exits(0).says("analysis.json");
    pegsol(&["status", out]).exits(0).says("The job is complete");
    assert_eq!(pegsol(&["status", out, "--format", "json"]).exits(0).json()["left"], json!([]));
    assert!(fs::read_to_string(folder.path().join("report.html")).unwrap().contains("triangle15"));
    pegsol(&["verify", out]).exits(0).says("Valid");
}

#[test]
fn verify_fails_on_a_doctored_analysis() {
    let folder = tempfile::tempdir().unwrap();
    let text = run("analyze triangle15 --format json").exits(0).stdout;
    run_on("verify -", &text).exits(0).says("Did not check").says("exhaustion");
    assert_eq!(run_on("verify - --format json", &text).exits(0).json()["valid"], true);

    let mut analysis: Value = serde_json::from_str(&text).unwrap();
    analysis["starts"][0]["finishes"][0]["solution"] = json!("a3-a1");
    let doctored = write(folder.path(), "doctored.json", analysis.to_string());
    pegsol(&["verify", &doctored]).exits(1).says("Invalid");
    let checked = pegsol(&["verify", &doctored, "--format", "json"]).exits(1).json();
    assert!(checked["valid"] == false && !checked["faults"].as_array().unwrap().is_empty());
}

#[test]
fn an_analysis_may_be_larger_than_a_position() {
    let text = run("analyze triangle10 --format json").exits(0).stdout + &" ".repeat(17 << 20);
    run_on("verify -", text).exits(0).says("Valid");
}

#[test]
fn finish_start_asks_only_the_complement_problems() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    let analyze = |finish| pegsol(&["analyze", "triangle15", "--finish", finish, "--out", out, "--format", "json"]);
    let analysis = analyze("start").exits(0).json();
    assert_eq!((&analysis["request"]["finish"], &analysis["extensions"]), (&json!("start"), &json!(["complements"])));
    assert_eq!(analysis["summary"]["solvable_pairs"], 12);
    for start in analysis["starts"].as_array().unwrap() {
        assert_eq!((&start["finishes"][0]["hole"], start["finishes"].get(1)), (&start["vacant"][0], None));
    }
    pegsol(&["report", out, "--format", "markdown"]).exits(0).says("pegsol analyze triangle15 --finish start");

    // One more finish adds its pairs, of which one is a complement problem.
    analyze("c5").exits(0);
    pegsol(&["verify", out]).exits(0).says("Rechecked 16 solutions");
    let fixture = root().join("crates/analyzer/tests/fixtures/job-v2-complements");
    pegsol(&["status", fixture.to_str().unwrap()]).exits(0).says("Finishes start").says("The job is complete.");
    let other = write(folder.path(), "10.json", run("analyze triangle10 --format json").exits(0).stdout);
    let comparison = pegsol(&["report", &other, fixture.to_str().unwrap(), "--format", "markdown"]).exits(0);
    comparison.says("| Distinct | Solvable complements |").says("| triangle15 | 15 | 15 | 12 | 12 | 3 | 12 |");
    run("analyze english --start c1,d4 --finish start").refuses("several vacant holes");
}
