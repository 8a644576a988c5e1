//! `solve` and `hint` on one position.

use serde_json::{Value, json};

use crate::support::{pegsol, run, run_on};

fn keys(object: &Value) -> String {
    object.as_object().unwrap().keys().map(String::as_str).collect::<Vec<_>>().join(" ")
}

fn coordinate_lines(text: &str) -> Vec<&str> {
    let numbers = |line: &str| line.split_whitespace().map(str::parse::<u32>).collect::<Result<Vec<_>, _>>();
    text.lines().filter(|line| numbers(line).is_ok_and(|numbers| numbers.len() == 4)).collect()
}

#[test]
fn the_central_game() {
    let solved = run("solve --format json").exits(0).json();
    assert_eq!(keys(&solved), "format version board pegs goal verdict solution jumps moves left");
    assert_eq!([&solved["goal"], &solved["jumps"], &solved["left"]], [&json!("any"), &json!(31), &json!(["d4"])]);
    assert_eq!(solved["moves"], solved["solution"].as_str().unwrap().split(", ").count());
    run("solve").exits(0).says("4 o o o . o o o").says("Solvable in 31 jumps");
}

#[test]
fn coords_are_the_only_lines_of_four_numbers() {
    for line in ["solve english --goal d4 --notation coords", "solve english --goal d4 --notation coords --steps"] {
        let stdout = run(line).exits(0).stdout;
        let jumps = coordinate_lines(&stdout);
        assert_eq!(jumps.len(), 31);
        run_on("verify english --goal d4 --moves -", jumps.join("\n")).exits(0);
    }
}

#[test]
fn every_notation_is_read_back() {
    for notation in ["standard", "numbers", "coords"] {
        let solved = pegsol(&["solve", "triangle15", "--notation", notation, "--format", "json"]).exits(0).json();
        let moves = solved["solution"].as_str().unwrap();
        pegsol(&["verify", "triangle15", "--notation", notation, "--moves", moves]).exits(0).says("13 jumps");
    }
}

#[test]
fn goals() {
    let goal = |line: &str| {
        let solved = run(&format!("solve {line} --format json")).exits(0).json();
        (solved["goal"].clone(), solved["left"].as_array().unwrap().len(), solved["jumps"].as_u64().unwrap())
    };
    assert_eq!(goal("english --vacant c1 --goal start"), (json!(["c1"]), 1, 31));
    assert_eq!(goal("--pegs c4,d4,a3 --goal E4,a3"), (json!(["a3", "e4"]), 2, 1));
    assert_eq!(goal("french --pegs-left 2"), (json!({"pegs_left": 2}), 2, 34));
    assert_eq!(goal("cross --pegs-left 9"), (json!({"pegs_left": 9}), 6, 0));
    assert_eq!(goal("--pegs d1"), (json!("any"), 1, 0));
}

#[test]
fn an_impossible_position_says_why() {
    let solved = run("solve french --format json").exits(1).json();
    assert_eq!(keys(&solved), "format version board pegs goal verdict reason fewest_pegs fewest_pegs_proved");
    assert_eq!([&solved["reason"], &solved["fewest_pegs"]], [&json!("class"), &json!(2)]);
    run("solve french").exits(1).says("Impossible: a jump never changes").says("best possible result is 2 pegs");
    run("solve --pegs a3,g5").exits(1).says("no jump can be made");
    run("solve --pegs a3 --goal a3,b3").exits(1).says("the goal has more pegs");
}

#[test]
fn a_pagoda_comes_with_its_weights() {
    let line = "solve --pegs a4,b4 --goal f4";
    let solved = run(&format!("{line} --engine search --format json")).exits(1).json();
    let weight = |hole: &str| solved["pagoda"][hole].as_i64().unwrap();
    assert!(solved["reason"] == "pagoda" && weight("a4") + weight("b4") < weight("f4"));
    run(&format!("{line} --engine search")).exits(1).says(&format!("the goal needs {}", weight("f4")));
}

/// The figures are those in the README of the samples.
#[test]
fn the_classic_puzzles_have_their_counts() {
    let puzzles = [
        ("cross", "2", 5),
        ("plus", "16", 6),
        ("fireplace", "4", 8),
        ("pyramid", "5071224", 8),
        ("arrow", "1942100", 9),
    ];
    for (name, solutions, moves) in puzzles {
        let solved = run(&format!("solve {name} --goal d4 --measure solutions,shortest --format json")).exits(0).json();
        assert_eq!(
            [&solved["solutions"], &solved["shortest"], &solved["moves"]],
            [&json!(solutions), &json!(moves), &json!(moves)]
        );
    }
    run("solve diamond").exits(0).says("23 jumps").says("leaving d4");
    run("solve cross --goal d4 --measure all").exits(0).says("Solutions 2").says("First jumps that win 2 of 4");
}

#[test]
fn steps_draw_the_board_after_each_move() {
    let ran = run("solve pyramid --goal d4 --shortest --steps").exits(0).says("8 moves (the fewest possible)");
    assert_eq!(ran.stdout.matches("a b c d e f g").count(), 9);
    assert!(ran.stdout.rsplit("Move 8:").next().unwrap().contains("4 . . . o . . ."));
}

#[test]
fn a_limit_gives_unknown_and_nulls() {
    let solved = run("solve english --time-limit 0 --measure solutions --format json").exits(3).json();
    assert_eq!([&solved["verdict"], &solved["limit"]], ["unknown", "time"]);
    assert_eq!((solved.get("solutions"), solved.get("odds")), (Some(&Value::Null), None));
    assert_eq!(solved["complete"], false);
    run("solve english --time-limit 0").exits(3).says("Unknown: the time limit passed");
    run("hint english --time-limit 0").exits(3).says("d2-d4 unknown");
}

#[test]
fn a_hint_marks_jumps_and_keeps_the_solution() {
    let hint = run("hint cross --goal d4 --format json").exits(0).json();
    assert_eq!(keys(&hint), "format version board pegs goal verdict options");
    let options = hint["options"].as_array().unwrap();
    let winning = options.iter().filter(|option| option["verdict"] == "solvable").map(|option| &option["jump"]);
    assert_eq!((options.len(), winning.collect::<Vec<_>>()), (4, vec![&json!("d3-b3"), &json!("d3-f3")]));
    let ran = run("hint cross --goal d4").exits(0).says("d3-f3 winning").says("d3-d1 losing").says("2 of 4");
    assert!(!ran.stdout.contains("d5-d3"));
}

#[test]
fn a_hint_says_when_all_is_lost() {
    run("hint french").exits(1).says("Impossible").says("best possible result is 2 pegs").says("d2-d4 losing");
    assert_eq!(run("hint french --format json").exits(1).json()["fewest_pegs"], 2);
    run("hint --pegs d4").exits(0).says("already met");
}

#[test]
fn max_moves_is_met_or_refuted() {
    let within = |most| run(&format!("solve triangle15 --goal a1 --max-moves {most} --format json"));
    let (met, refuted) = (within(10).exits(0).json(), within(9).exits(1).json());
    assert_eq!([&met["max_moves"], &met["moves"], &refuted["max_moves"]], [10, 10, 9]);
    run("solve triangle15 --goal a1 --max-moves 9").exits(1).says("no solution of at most 9 moves");
    run("solve triangle15 --max-moves 9 --measure solutions").refuses("--measure");
}

#[test]
fn a_folder_keeps_bounds_and_finished_levels() {
    let folder = tempfile::tempdir().unwrap();
    let out = format!("--out {} --time-limit", folder.path().display());
    let solve = |rest: &str| run(&format!("solve triangle91 --vacant a2 --shortest {out} {rest}")).exits(3);
    let first = solve("5s --format json").json();
    assert!(first["shortest"].is_null() && first["shortest_at_most"] == first["moves"], "{first}");
    assert_eq!(solve("0 --format json").json(), first);
    solve("0")
        .says(&format!("Fewest moves {} to {}", first["shortest_at_least"], first["moves"]))
        .says("the fewest found");

    let pack =
        |limit| run_on(&format!("solve - --measure all --format json {out} {limit}"), crate::packs::random_pack(20));
    assert_eq!(pack("1h").exits(1).stdout, pack("0").exits(1).stdout);
}
