//! Bounds on the fewest moves, games and sweeps, in every kind of report.

use serde_json::json;

use super::{analyze, edited, report, rows};

#[test]
fn a_found_length_is_not_called_the_fewest() {
    let line = "triangle15 --start a1 --finish a1";
    report(&analyze(line), "markdown").says("moves, not proved shortest)");
    report(&analyze(&format!("{line} --measure shortest")), "markdown").says("(10 moves, shortest)");
}

#[test]
fn fewest_moves_that_are_not_proved_are_a_range() {
    let mut analysis = analyze("triangle15 --start a1 --measure shortest");
    for (field, value) in [("shortest", json!(null)), ("shortest_at_least", json!(8)), ("shortest_at_most", json!(10))]
    {
        analysis["starts"][0]["finishes"][0][field] = value;
    }
    for format in ["html", "markdown"] {
        report(&analysis, format)
            .says("The shortest solution of any pair takes 8 to 10 moves. For 1 of 3 distinct pairs, only bounds")
            .says("10 moves, the fewest being 8 to 10");
    }
    report(&analysis, "markdown").says("| a1 | a1 | 1 | solvable | 8 to 10 |").says("| a1 | 1 | 8 to 10 |");
    report(&analysis, "svg").says("Fewest moves: 8 to 10");
    let rows = rows(&report(&analysis, "csv"));
    let cells =
        |row: usize| ["shortest", "shortest_at_least", "shortest_at_most", "unknown"].map(|name| &rows[row][name]);
    assert_eq!(cells(0), ["", "8", "10", "shortest"]);
    assert_eq!(cells(12), ["10", "", "", ""]);
}

#[test]
fn a_measure_that_is_known_for_a_few_is_not_claimed_for_all() {
    let mut analysis = analyze("triangle15 --start a1 --measure shortest,solutions,odds");
    for finish in &mut analysis["starts"][0]["finishes"].as_array_mut().unwrap()[1..] {
        if finish["verdict"] == "solvable" {
            ["shortest", "solutions", "odds"].into_iter().for_each(|field| finish[field] = json!(null));
        }
    }
    for format in ["html", "markdown"] {
        let ran = report(&analysis, format)
            .says("Shortest solutions take 10 moves (a1 → a1). That is known for only 1 of 3 distinct pairs.")
            .says("6,816 solutions (a1 → a1). That is known for only 1 of 3");
        assert!(!ran.stdout.contains("every pair") && !ran.stdout.contains("best odds"));
    }
}

#[test]
fn every_report_has_the_games() {
    let analysis = analyze("triangle15 --start a1 --start a3 --measure games");
    for format in ["html", "markdown"] {
        report(&analysis, format)
            .says("Games: from 568,630 (a1) to 1,149,568 (a3).")
            .says("How games end for start a1.")
            .says("shortest game: 6 jumps");
    }
    report(&analysis, "markdown").says("| 1 | 29,760 | 4 | 29,760 |").says("| 139,614 |");
    report(&analysis, "svg").says("Most games: 1,149,568");
    let row = &rows(&report(&analysis, "csv"))[0];
    assert_eq!(
        [&row["games"], &row["shortest_game"]],
        ["568630", analysis["starts"][0]["shortest_game"].as_str().unwrap()]
    );
    assert_eq!(row["command"], "pegsol analyze triangle15 --start a1 --finish a1 --measure games");
}

#[test]
fn every_report_has_the_sweeps() {
    let analysis = analyze("triangle21 --start c5 --finish a1 --measure sweeps");
    for format in ["html", "markdown"] {
        report(&analysis, format).says("Longest sweep: 9 (c5 → a1).").says("has 9 jumps");
    }
    report(&analysis, "svg").says("Finishing sweep: 9");
    let row = &rows(&report(&analysis, "csv"))[0];
    assert_eq!(row["finishing_sweep"], "9");
    assert_eq!(row["finishing_sweep_solution"].rsplit(", ").next().unwrap().matches('-').count(), 9);
}

#[test]
fn a_game_that_does_not_hold_is_refused() {
    let analysis = analyze("triangle15 --start a1 --finish a1 --measure games,sweeps");
    for (pointer, game, cause) in [
        ("/starts/0/shortest_game", "a3-a1", "its shortest_game ends where a jump is left"),
        ("/starts/0/finishes/0/sweep_solution", "a3-a1", "its sweep_solution leaves"),
        ("/starts/0/finishes/0/finishing_sweep_solution", "a1-a3", "in its finishing_sweep_solution"),
    ] {
        report(&edited(&analysis, pointer, json!(game)), "html").refuses(cause);
    }
}
