//! Folders that release 0.1.0 left in the middle of a census. They must resume, so never regenerate them.

use serde_json::Value;

use crate::support::Desk;

/// The values of every field but those that runs may choose freely, those that the release did not store, and those that were still unknown.
fn known(value: &Value, at: &str, found: &mut Vec<(String, Value)>) {
    match value {
        Value::Object(fields) => {
            let free = ["run", "complete", "limit", "solution", "reason", "pagoda", "unsolvable_starts"];
            let is_result = |key: &&String| !free.contains(&&***key);
            let is_bound = |key: &&String| key.contains("at_least") || key.contains("at_most") || *key == "summary";
            fields
                .keys()
                .filter(is_result)
                .filter(|key| !is_bound(key))
                .for_each(|key| known(&fields[key], &format!("{at}/{key}"), found));
        }
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(index, item)| known(item, &format!("{at}/{index}"), found))
        }
        Value::Null => {}
        _ => found.push((at.to_owned(), value.clone())),
    }
}

/// Resumes a fixture with no time and then to its end. `printed` is what the stopped run had.
fn assert_resumes(desk: &Desk, line: &str, printed: &[Value]) {
    let results = |flags: &str, code| {
        let ran = desk.run(&format!("{line} --format json{flags}")).exits(code);
        assert!(!ran.stderr.contains("damaged") && !ran.stderr.contains("kept"), "{}", ran.stderr);
        let all: Vec<Value> = serde_json::Deserializer::from_str(&ran.stdout).into_iter().map(Result::unwrap).collect();
        let mut found = Vec::new();
        known(&all.into(), "", &mut found);
        found
    };
    let (mut before, kept) = (Vec::new(), results(" --out out --time-limit 0", 3));
    known(&printed.into(), "", &mut before);
    assert_eq!(before.iter().find(|result| !kept.contains(result)), None);
    let code = if line.starts_with("solve") { 1 } else { 0 };
    assert_eq!(results(" --out out", code), results("", code));
    desk.run("verify out").exits(0);
    // A checkpoint that was not taken up would still be there.
    assert_eq!(desk.shell("find out -name checkpoint -o -name '*.layer'").stdout, "");
}

#[test]
fn a_job_resumes_with_every_result_kept() {
    let desk = Desk::with_fixture("job-v1-stopped");
    let printed = serde_json::from_str(&desk.read("out/analysis.json")).unwrap();
    assert_resumes(&desk, "analyze 5x5 --start c1 --start b3 --start c2 --measure solutions,shortest", &[printed]);
}

#[test]
fn a_pack_resumes_with_every_result_kept() {
    let desk = Desk::with_fixture("solve-v1-stopped");
    let printed =
        [r#"{"solutions": "1", "winning_first_jumps": 1}"#, r#"{"fewest_pegs": 2}"#, r#"{"verdict": "solvable"}"#];
    assert_resumes(&desk, "solve out/pack.json --measure solutions", &printed.map(|line| line.parse().unwrap()));
}

#[test]
fn a_survey_resumes_with_every_result_kept() {
    let desk = Desk::with_fixture("survey-v1-stopped");
    let printed = Vec::from_iter(desk.read("out/survey.jsonl").lines().map(|line| line.parse().unwrap()));
    assert_resumes(&desk, "survey triangle:4 5x5 triangle:5 --measure all,games", &printed);
}

#[test]
fn a_survey_that_counted_its_finish_from_0_resumes() {
    // That release stored such a finish as the same hole counted from 1.
    let desk = Desk::new();
    let rows = desk.run("survey triangle:5 --finish 4 --format json --out out").exits(0).stdout;
    assert_eq!(
        desk.run("survey triangle:5 --finish 3 --count-from 0 --format json --time-limit 0 --out out").exits(0).stdout,
        rows
    );
    desk.write("path.json", r#"{"edges": [[0,1],[1,2],[2,3],[3,4]]}"#);
    desk.run("survey path.json --finish 4 --out named").exits(0);
    desk.run("survey path.json --finish 3 --count-from 0 --out named").refuses("belongs to another survey");
}
