//! `survey --totals`, and the totals and states in a survey's report.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::support::{run, run_on};

#[test]
fn totals_say_what_was_asked_and_give_each_measures_extreme() {
    let survey = "survey triangle10 triangle15 3x3 --finish any --measure solutions,shortest --totals";
    let totals = run(&format!("{survey} --format json")).exits(0).json();
    let fields = ["finish", "measures", "most_solutions", "fewest_moves"].map(|key| &totals[key]);
    assert_eq!(json!(fields), json!(["any", ["solutions", "shortest"], "85258", 5]));
    run(survey)
        .says("one peg anywhere, measuring solutions, shortest. 3 boards: 2 solvable, 1 freely solvable.")
        .says("most solutions: 85,258")
        .says("fewest moves: 5");
    run(&format!("{survey} --format csv"))
        .says("bad,finish,measures,most_solutions,fewest_moves")
        .says(r#"0,any,"solutions; shortest",85258,5"#);
    run("survey triangle15 --finish start --totals").says("the complement problems. 1 board: 1 solvable, 0 freely");
}

#[test]
fn a_total_is_a_range_only_while_a_verdict_could_change_it() {
    use pegsol_analyzer::{
        Measures,
        survey::{Finishing, SurveyRequest},
    };

    let report = |solvable_starts: u32, unknown: u32| {
        let figures = json!({
            "holes": 3, "complete": false, "starts": 3, "solvable_starts": solvable_starts, "unknown": unknown,
            "fewest_pegs": 1, "limit": "time",
        });
        let row = json!({"number": 1, "name": "Bw", "figures": {"Ok": figures}});
        let mut report = pegsol_report::SurveyReport::new(SurveyRequest::new(Finishing::Any, Measures::NONE));
        report.add(&serde_json::from_value(row).unwrap());
        report.to_markdown()
    };
    for (text, totals) in [
        (report(3, 0), "- Solvable: 1\n- Freely solvable: 1\n"),
        (report(1, 1), "- Solvable: 1\n- Freely solvable: 0\n"),
        (report(1, 2), "- Solvable: 1\n- Freely solvable: 0 to 1\n"),
        (report(0, 1), "- Solvable: 0 to 1\n- Freely solvable: 0\n"),
    ] {
        assert!(text.contains(totals) && text.contains("| Bw | 1 | incomplete (time) |"), "{text}");
        assert!(text.contains("**Bounds:** A figure such as 13 to 15, ≥ 13"));
    }
}

#[test]
fn the_pictures_of_large_graphs_are_bounded() {
    let folder = tempdir().unwrap();
    let graph = json!({"holes": Vec::from_iter(0..128), "edges": [[0, 1]]});
    let out = folder.path().join("out");
    run_on(&format!("survey - --finish start --totals --out {}", out.display()), format!("{graph}\n").repeat(70))
        .exits(0);
    let page = fs::read_to_string(out.join("report.html")).unwrap();
    assert!(page.contains("70 boards. The first 61 have pictures.") && page.matches("<svg").count() == 61);
}
