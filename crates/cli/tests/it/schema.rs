//! `pegsol schema`, and real analyses against it.

use pegsol_analyzer::{Field, Measure, Subject};
use serde_json::{Value, json};

use crate::support::run;

fn check(analysis: &Value) -> Result<(), String> {
    const ID: &str = "urn:pegsol:analysis";
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource(ID, run("schema").exits(0).json()).unwrap();
    let schema = compiler.compile(ID, &mut schemas).unwrap();
    schemas.validate(analysis, schema).map_err(|error| format!("{error:#}"))
}

#[test]
fn the_schema_has_every_measure_and_every_field() {
    let (schema, analysis) =
        (run("schema").exits(0).json(), run("analyze triangle10 --measure all --format json").json());
    let has = |part: &str, key: &str| schema["$defs"][part]["properties"].get(key).is_some();
    for (subject, part) in [(Subject::Start, "Start"), (Subject::Pair, "Finish")] {
        assert_eq!(Field::of(subject).find(|field| !has(part, field.name())), None);
    }
    assert!(
        Measure::ALL.iter().all(|measure| schema["$defs"]["Measure"].to_string().contains(&json!(measure).to_string()))
    );
    assert!(analysis.as_object().unwrap().keys().all(|key| schema["properties"].get(key).is_some()));
}

#[test]
fn complete_analyses_match_the_schema() {
    for line in [
        "triangle10",
        "triangle15 --measure all,games,sweeps,unordered",
        "4x4 --start a1,b1 --start b1 --finish c1 --measure odds",
    ] {
        check(&run(&format!("analyze {line} --format json")).exits(0).json()).unwrap();
    }
}

#[test]
fn a_partial_analysis_matches_the_schema() {
    let analysis = run("analyze wiegleb --start e1 --measure all --time-limit 100ms --format json").exits(3).json();
    assert_eq!(analysis["starts"][0].get("reachable"), Some(&Value::Null));
    check(&analysis).unwrap();
}

#[test]
fn the_schema_rejects_what_the_format_does_not_allow() {
    let analysis = run("analyze triangle10 --measure all --format json").exits(0).json();
    for (field, value) in [
        ("/format", json!("pegsol-solution")),
        ("/starts/0/reachable", json!(12)),
        ("/starts/0/finishes/0/solutions", json!("1e3")),
        ("/starts/0/finishes/0/verdict", json!("maybe")),
    ] {
        let mut doctored = analysis.clone();
        *doctored.pointer_mut(field).unwrap() = value;
        assert!(check(&doctored).is_err(), "{field}");
    }
}
