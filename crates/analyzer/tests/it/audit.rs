//! Reading and auditing analyses, honest and doctored.

use std::path::Path;

use pegsol_analyzer::{Analysis, ResultError, audit};
use serde_json::{Value, json};

use crate::job_support::{analyze, fixture, json, mutate, rounds};

fn fixture_bytes() -> Vec<u8> {
    fixture().remove(Path::new("analysis.json")).unwrap()
}

/// The faults after `field` of the object at `pointer` is set to `value`, or removed.
fn faults(honest: &Value, pointer: &str, field: &str, value: Option<Value>) -> String {
    let mut doctored = honest.clone();
    let object = doctored.pointer_mut(pointer).unwrap().as_object_mut().unwrap();
    match value {
        Some(value) => object.insert(field.to_owned(), value),
        None => object.remove(field),
    };
    audit(&Analysis::from_json(doctored.to_string().as_bytes()).unwrap()).faults.join("\n")
}

/// The pointer to the first finish whose `field` is `value`.
fn first(analysis: &Value, field: &str, value: &str) -> String {
    let pointers = (0..33).flat_map(|start| (0..33).map(move |finish| format!("/starts/{start}/finishes/{finish}")));
    pointers.into_iter().find(|pointer| analysis.pointer(pointer).is_some_and(|finish| finish[field] == value)).unwrap()
}

#[test]
fn version_1_reads_back_and_passes() {
    let bytes = fixture_bytes();
    let analysis = Analysis::from_json(&bytes).unwrap();
    assert_eq!(analysis.to_json() + "\n", String::from_utf8(bytes).unwrap());
    let audit = audit(&analysis);
    assert_eq!(audit.faults, Vec::<String>::new());
    let pairs: usize = analysis.starts.iter().map(|start| start.finishes.len()).sum();
    assert_eq!(audit.solutions + audit.classes + audit.pagodas + audit.exhaustions, pairs);
    assert!(audit.solutions > 0 && audit.figures > 0);
}

#[test]
fn every_kind_of_doctoring_is_a_fault() {
    let honest = json(&analyze("triangle15 all"));
    let (won, lost) = (&first(&honest, "verdict", "solvable"), &first(&honest, "reason", "class"));
    let solution = honest.pointer(won).unwrap()["solution"].as_str().unwrap();
    let (starts, finishes) =
        (honest["starts"].as_array().unwrap(), honest["starts"][0]["finishes"].as_array().unwrap());
    let mut levels = honest["starts"][0]["levels"].clone();
    levels[3]["positions"] = json!("99");
    let cases = [
        (won.as_str(), "solution", Some(json!(solution.rsplit_once(", ").unwrap().0)), "its solution leaves"),
        (won, "solution", Some(json!(solution.split_once(", ").unwrap().1)), "jump 1 is illegal"),
        (won, "solution", Some(json!("a1-q9")), "not a list of this board's jumps"),
        (won, "solution", None, "has no solution"),
        (won, "shortest", Some(json!(3)), "shortest is 3"),
        (won, "solutions", Some(json!("6817")), "a1 to a1 has solutions 6,817 in one and 6,816 in the other"),
        (won, "winning", Some(json!("0")), "has no winning"),
        (won, "winning", Some(json!("999999")), "more winning positions"),
        (won, "winning", Some(Value::Null), "no limit is named"),
        (won, "odds", Some(json!(1.5)), "not between 0 and 1"),
        (won, "odds", None, "odds is asked for, but absent"),
        (won, "verdict", Some(json!("impossible")), "has no reason"),
        (lost, "solutions", Some(json!("1")), "impossible, but has solutions"),
        (lost, "shortest", Some(json!(9)), "shortest should be absent"),
        (lost, "reason", Some(json!("pagoda")), "has no weights"),
        (lost, "verdict", Some(json!("unknown")), "complete: it is true"),
        (&first(&honest, "reason", "exhaustion"), "reason", Some(json!("class")), "are in one class"),
        ("/starts/0", "fewest_pegs", Some(json!(2)), "a finish is solvable"),
        ("/starts/0", "most_pegs_stuck", Some(json!(15)), "not between 1 and 14"),
        ("/starts/0", "levels", Some(levels), "which is not reachable"),
        ("/starts/0", "finishes", Some(json!(finishes[1..])), "asked for but not listed: a1"),
        ("/starts/0", "finishes", Some(json!([&finishes[..], &finishes[..1]].concat())), "a1 is listed twice"),
        ("", "starts", Some(json!(starts[1..])), "start a1: the request has it"),
        ("", "starts", Some(json!([&starts[..], &starts[..1]].concat())), "it is listed twice"),
        ("", "complete", Some(json!(false)), "nothing is unknown"),
        ("/request", "finish", Some(json!("a1")), "listed but not asked for"),
        ("/request", "starts", Some(json!([["a1"]])), "the request does not have it"),
        ("/summary", "distinct_solvable_pairs", Some(json!(13)), "the starts give 12"),
        ("/board", "grid", Some(json!("square")), "not a list of this board's jumps"),
    ];
    for (pointer, field, value, expected) in cases {
        let faults = faults(&honest, pointer, field, value);
        assert!(faults.contains(expected), "no {expected:?} in:\n{faults}");
    }
}

#[test]
fn a_false_exhaustion_is_caught_by_its_reversal() {
    let mut analysis = json(&analyze("triangle15 start=a1 start=a4"));
    let won = analysis["starts"][0]["finishes"].as_array_mut().unwrap();
    for finish in won.iter_mut().filter(|finish| finish["verdict"] == "solvable") {
        *finish = json!({"hole": finish["hole"], "verdict": "impossible", "reason": "exhaustion"});
    }
    assert!(faults(&analysis, "", "run", None).contains("images or reversals disagree"));
}

#[test]
fn the_solutions_of_all_finishes_are_the_games_that_leave_one_peg() {
    let honest = json(&analyze("triangle15 start=b3 solutions,games"));
    for (count, fault) in [("1549", true), ("1550", false), ("1551", true)] {
        let faults = faults(&honest, &first(&honest, "verdict", "solvable"), "solutions", Some(json!(count)));
        assert_eq!(faults.contains(&format!("have {count} solutions, but 1550 of its games")), fault, "{faults}");
    }
    // With some finishes left out, the solutions may fall short.
    analyze("triangle15 start=a1 finish=a1 solutions,games");
}

#[test]
fn pagodas_are_rechecked() {
    let honest = json(&analyze("3x3"));
    let at = &first(&honest, "reason", "pagoda");
    let flat: Value =
        honest["board"]["holes"].as_array().unwrap().iter().map(|hole| (hole.as_str().unwrap(), 1)).collect();
    assert!(faults(&honest, at, "pagoda", Some(flat)).contains("proves nothing: the start totals 8 and the finish 1"));
    assert!(faults(&honest, at, "pagoda", Some(json!({"a1": i64::MAX}))).contains("not a pagoda"));
}

#[test]
fn what_is_not_an_analysis_is_refused() {
    let honest = String::from_utf8(fixture_bytes()).unwrap();
    let read = |text: &str| Analysis::from_json(text.as_bytes());
    for foreign in ["", "[1]", "{}", "{\"format\": \"pegsol-solution\"}", &honest[..200], &"[".repeat(100_000)] {
        assert!(matches!(read(foreign), Err(ResultError::Foreign(_))));
    }
    assert_eq!(read("{\"format\": \"pegsol-analysis\", \"version\": 2}"), Err(ResultError::Newer(2)));
    for (from, to) in
        [("\"hole\": \"a1\"", "\"hole\": \"z9\""), ("\"summary\"", "\"total\""), ("\"class\"", "\"\\u001b[2J\"")]
    {
        let error = read(&honest.replacen(from, to, 1)).unwrap_err();
        assert!(matches!(error, ResultError::Damaged(_)) && !error.to_string().contains('\u{1b}'), "{error}");
    }
    assert_eq!(read(&format!("\u{feff}{}", honest.replace("\"hole\": \"a", "\"hole\": \"A"))), read(&honest));
}

#[test]
fn mutated_analyses_never_panic() {
    let (honest, mut faulty) = (fixture_bytes(), 0);
    for seed in 0..rounds(1500) {
        let (mut bytes, mut random) = (honest.clone(), fastrand::Rng::with_seed(seed));
        (0..random.u8(1..3)).for_each(|_| mutate(&mut bytes, &mut random));
        faulty += usize::from(Analysis::from_json(&bytes).is_ok_and(|analysis| !audit(&analysis).faults.is_empty()));
    }
    assert!(faulty > 20, "only {faulty} mutations got as far as the audit");
}
