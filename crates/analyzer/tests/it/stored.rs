//! Records that are sound, but old, unfamiliar or at odds with each other.

use std::{collections::BTreeMap, fs, path::PathBuf};

use pegsol_analyzer::{
    Analysis, BoardInfo, Control, Error, Job, Measures, Problem, Request, SolveFolder, Solver, status,
};
use pegsol_core::{Board, Goal};
use serde_json::{Value, json};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use crate::job_support::{FIXTURE_REQUESTS, files, fixture, folder_of, job, no_time, run_with, stored};

/// A record of the fixture's board with a good checksum, and its path.
fn record(version: u32, change: impl FnOnce(&mut Value)) -> (PathBuf, Vec<u8>) {
    let board = String::from_utf8(fixture()[&PathBuf::from("job/board")].clone()).unwrap();
    let board: Value = serde_json::from_str(board.split_once('\n').unwrap().1).unwrap();
    let mut payload =
        json!({"board": board, "request": {"starts": [["b3"]], "finish": "c5", "measures": []}, "facts": []});
    change(&mut payload);
    let payload = payload.to_string();
    let text = format!("pegsol-facts {version} {:016x}\n{payload}", xxh3_64(payload.as_bytes()));
    (format!("job/facts/{:032x}", xxh3_128(payload.as_bytes())).into(), text.into_bytes())
}

fn pair_record(version: u32, mut fields: Value) -> (PathBuf, Vec<u8>) {
    (fields["vacant"], fields["finish"]) = ("b3".into(), "c5".into());
    record(version, |record| record["facts"] = json!([{"pair": fields}]))
}

fn fixture_with(record: &(PathBuf, Vec<u8>)) -> BTreeMap<PathBuf, Vec<u8>> {
    fixture().into_iter().chain([record.clone()]).collect()
}

#[test]
fn an_older_record_is_read() {
    let folder = folder_of(&[pair_record(0, json!({"solutions": "7", "elegance": "kept"}))].into());
    let (outcome, notices) =
        run_with(&job("triangle15 start=b3 finish=c5 solutions").out(folder.path()), Control::default());
    assert_eq!((outcome.analysis.pair("B3", "c5").unwrap().solutions.known(), &*notices), (Some(&7.into()), ""));
}

#[test]
fn an_unfamiliar_record_is_kept_with_every_checkpoint() {
    let unknown_measure = record(1, |record| record["request"]["measures"] = json!(["elegance"]));
    for unfamiliar in
        [unknown_measure, pair_record(1, json!({"proof": "oracle"})), record(0, |record| *record = json!([]))]
    {
        let folder = folder_of(&fixture_with(&unfamiliar));
        let checkpoint = folder.path().join("job/scratch/a1-census-0");
        fs::create_dir_all(checkpoint.join("census-0")).unwrap();
        let (outcome, notices) = run_with(&job(FIXTURE_REQUESTS[0]).out(folder.path()), Control::default());
        assert!(outcome.done && notices.contains("it is kept") && checkpoint.exists(), "{notices}");
        assert_eq!(files(folder.path())[&unfamiliar.0], unfamiliar.1);
        let state = status(folder.path()).unwrap();
        assert_eq!((state.damaged.len(), state.unfamiliar.len()), (0, 1));
    }
}

#[test]
fn a_later_extension_is_refused_untouched() {
    let contents = fixture_with(&record(2, |record| record["extensions"] = json!(["elegance"])));
    let folder = folder_of(&contents);
    let error = job("triangle15").out(folder.path()).run(&Control::default()).unwrap_err();
    assert!(matches!(&error, Error::Folder(message) if message.contains("upgrade pegsol")), "{error}");
    assert_eq!(files(folder.path()), contents);
}

#[test]
fn a_contradiction_names_both_records() {
    for (fields, claims) in [
        (json!({"solutions": "1551"}), ["1,550", "1,551"]),
        (json!({"proof": "exhaustion"}), ["solvable", "impossible"]),
        (json!({"odds": 0.5}), ["odds", "0.5"]),
    ] {
        let wrong = pair_record(1, fields);
        let contents = fixture_with(&wrong);
        let folder = folder_of(&contents);
        let message = job("triangle15").out(folder.path()).run(&Control::default()).unwrap_err().to_string();
        let named = contents.keys().filter(|path| message.contains(path.to_str().unwrap()));
        assert!(named.count() == 2 && message.contains(wrong.0.to_str().unwrap()), "{message}");
        assert!(claims.iter().all(|claim| message.contains(claim)), "{message}");
        assert_eq!(files(folder.path()), contents);
    }
}

#[test]
fn version_2_opens_whole() {
    for (name, request) in [
        ("job-v2", "triangle15 start=a1 finish=a1 games,sweeps"),
        ("job-v2-bounds", "triangle66 start=a2 finish=j11 shortest"),
    ] {
        let folder = stored(name);
        let written = Analysis::from_json(&fs::read(folder.path().join("analysis.json")).unwrap()).unwrap();
        let (outcome, notices) = run_with(&job(request).out(folder.path()), no_time());
        assert_eq!((outcome.analysis.starts, &*notices), (written.starts, ""));
    }
}

#[test]
fn the_folder_of_a_graph_opens_whole_and_for_no_other_graph() {
    let folder = stored("job-v2-graph");
    let written = Analysis::from_json(&fs::read(folder.path().join("analysis.json")).unwrap()).unwrap();
    let job = |board| Job::new(Request::new(board).measures(Measures::all())).out(folder.path());
    let (outcome, notices) = run_with(&job(written.board.clone()), no_time());
    assert_eq!((outcome.analysis.starts, &*notices), (written.starts, ""));
    let mut other = BoardInfo::from(&written.board);
    other.edges.as_mut().unwrap().pop();
    assert!(job(other.to_board().unwrap()).run(&no_time()).unwrap_err().to_string().contains("another board"));
}

#[test]
fn a_solve_folder_of_version_1_opens_whole() {
    let copy = stored("solve-v1");
    let folder = SolveFolder::open(copy.path(), &no_time()).unwrap();
    let recall = |name: &str, vacant, finish: Option<&str>, measures: &str| {
        let board = Board::named(name).unwrap();
        let goal = finish.map_or(Goal::Any, |hole| Goal::Pattern(board.holes_named(hole).unwrap()));
        let problem = Problem::new(board.complement(board.holes_named(vacant).unwrap()), goal);
        folder.solve(&Solver::new(&board), &problem.measures(measures.parse().unwrap()), &no_time()).unwrap()
    };
    let won = recall("triangle15", "a1", Some("a1"), "all,games,sweeps");
    assert!(won.is_final() && won.solutions.known() == Some(&6816.into()) && won.shortest.known() == Some(&10));
    let lost = recall("triangle15", "b3", Some("b3"), "solutions");
    assert!(lost.is_final() && lost.verdict.reason().is_some());
    let open = recall("triangle66", "a2", None, "shortest");
    assert_eq!(open.shortest.bounds().map(|bounds| (bounds.at_least, bounds.at_most)), Some((18, Some(23))));
}
