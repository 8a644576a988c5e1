//! What the tests of jobs share.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Duration,
};

use pegsol_analyzer::{Analysis, Control, Event, Job, Outcome, Request, audit};
use pegsol_core::Board;
use serde_json::Value;

/// A request written as `BOARD [start=HOLES]... [finish=HOLE] [MEASURES]`.
pub fn request(text: &str) -> Request {
    let mut words = text.split(' ');
    let board = Board::named(words.next().unwrap()).unwrap();
    let (mut request, mut starts) = (Request::new(board.clone()), Vec::new());
    for word in words {
        match word.split_once('=') {
            Some(("start", holes)) => starts.push(board.holes_named(holes).unwrap()),
            Some((_, hole)) => request = request.finish(board.hole(hole).unwrap()),
            None => request = request.measures(word.parse().unwrap()),
        }
    }
    request.starts(starts)
}

pub fn job(text: &str) -> Job {
    Job::new(request(text))
}

pub fn no_time() -> Control {
    Control::default().with_time_limit(Duration::ZERO)
}

/// Runs a job, audits what it gives, and returns its notices too.
pub fn run_with(job: &Job, control: Control) -> (Outcome, String) {
    let notices = Arc::new(Mutex::new(String::new()));
    let sink = Arc::clone(&notices);
    let control = control.with_progress(move |event| {
        if let Event::Notice(notice) = event {
            sink.lock().unwrap().extend([notice, "\n"]);
        }
    });
    let outcome = job.run(&control).unwrap();
    for analysis in outcome.saved.iter().chain([&outcome.analysis]) {
        assert_eq!(audit(analysis).faults, Vec::<String>::new());
    }
    (outcome, notices.lock().unwrap().clone())
}

/// The complete analysis of a request, made in memory.
pub fn analyze(text: &str) -> Analysis {
    let outcome = run_with(&job(text), Control::default()).0;
    assert!(outcome.done && outcome.analysis.complete && outcome.limit.is_none());
    outcome.analysis
}

pub fn json(analysis: &Analysis) -> Value {
    serde_json::from_str(&analysis.to_json()).unwrap()
}

/// An analysis without what may differ between runs: timings, the choice of proof, and rounding.
pub fn answers(analysis: &Analysis) -> Value {
    fn strip(value: &mut Value) {
        if let Some(fields) = value.as_object_mut() {
            fields.retain(|key, _| {
                !["run", "reason", "pagoda", "shortest_game"].contains(&&**key) && !key.ends_with("solution")
            });
        }
        match value {
            Value::Object(fields) => fields.values_mut().for_each(strip),
            Value::Array(items) => items.iter_mut().for_each(strip),
            Value::Number(odds) if odds.is_f64() => *value = (odds.as_f64().unwrap() as f32).into(),
            _ => {}
        }
    }
    let mut answers = json(analysis);
    strip(&mut answers);
    answers
}

/// A copy of a folder as a release wrote it. These must stay readable, so never regenerate them.
pub fn stored(name: &str) -> tempfile::TempDir {
    folder_of(&files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)))
}

/// Every file under `folder`, by its path from there.
pub fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            found.extend(files(&entry.path()).into_iter().map(|(path, bytes)| (name.join(path), bytes)));
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

/// A new folder with these files.
pub fn folder_of(files: &BTreeMap<PathBuf, Vec<u8>>) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    folder
}

/// What the version 1 fixture was asked for, in two runs.
pub const FIXTURE_REQUESTS: [&str; 2] = ["triangle15 start=b3 start=a1,b2 all", "triangle15 finish=a1"];

/// A job folder as version 1 of the formats has it. It must stay readable, so never regenerate it.
pub fn fixture() -> BTreeMap<PathBuf, Vec<u8>> {
    files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/job-v1"))
}

/// Makes one seeded change to JSON or to binary data.
pub fn mutate(bytes: &mut Vec<u8>, random: &mut fastrand::Rng) {
    const WORDS: [&str; 14] = [
        "0",
        "1",
        "-1",
        "4294967295",
        "9223372036854775807",
        "1e308",
        "null",
        "a1",
        "e5",
        "z999",
        "all",
        "\"\"",
        "[]",
        "{}",
    ];
    if bytes.is_empty() {
        return;
    }
    let at = random.usize(..bytes.len());
    let word_at = |at: usize| {
        let start = bytes[..at].iter().rposition(|byte| !byte.is_ascii_alphanumeric()).map_or(0, |before| before + 1);
        start..at + bytes[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count()
    };
    let (word, other) = (word_at(at), bytes[word_at(random.usize(..bytes.len()))].to_vec());
    match random.u8(..8) {
        0 => bytes[at] = random.u8(..),
        1 => drop(bytes.drain(at..bytes.len().min(at + random.usize(1..40)))),
        2..5 => drop(bytes.splice(word, other)),
        _ => drop(bytes.splice(word, WORDS[random.usize(..WORDS.len())].bytes())),
    }
}

/// How many mutations to try: `usual`, unless `PEGSOL_FUZZ_ROUNDS` asks for a longer run.
pub fn rounds(usual: u64) -> u64 {
    std::env::var("PEGSOL_FUZZ_ROUNDS").map_or(usual, |rounds| rounds.parse().unwrap())
}
