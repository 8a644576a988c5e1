//! Jobs survive kills, signals, damage, a full disk and each other, and still give the same answers.
#![cfg(unix)]

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Child, Command},
    sync::OnceLock,
    thread,
    time::Duration,
};

use serde_json::Value;
use tempfile::{TempDir, tempdir};

use crate::support::{Ran, command, pegsol, run};

/// A short job, and its answers when left alone.
struct Case {
    request: &'static str,
    answers: OnceLock<Value>,
}

/// These two are just long enough to save checkpoints.
static CENSUS: Case = Case::new("triangle21 --start a2 --start b3 --measure all");
static SEARCH: Case = Case::new("3x12 --start a3 --finish a3 --engine search");
static VERDICTS: Case = Case::new("triangle36");

/// Where this folder exists, the search resumes at once and skips the probes that would find a solution.
const SEARCH_SCRATCH: &str = "job/scratch/a3-a3/search";

/// An analysis without what may differ between runs: timings, the choice of proof, and rounding.
fn answers(value: Value) -> Value {
    match value {
        Value::Object(fields) => (fields.into_iter())
            .filter(|(name, _)| !["run", "solution", "reason", "pagoda"].contains(&name.as_str()))
            .map(|(name, field)| (name, answers(field)))
            .collect(),
        Value::Array(items) => items.into_iter().map(answers).collect(),
        Value::Number(odds) if odds.is_f64() => (odds.as_f64().unwrap() as f32).into(),
        other => other,
    }
}

impl Case {
    const fn new(request: &'static str) -> Self {
        Self { request, answers: OnceLock::new() }
    }

    fn answers(&self) -> &Value {
        self.answers.get_or_init(|| answers(run(&format!("analyze {} --format json", self.request)).exits(0).json()))
    }

    fn command(&self, folder: &TempDir, more: &[&str]) -> Command {
        let mut command = command(&["analyze", "--threads", "2"]);
        command.args(self.request.split(' ')).arg("--out").arg(folder.path()).args(more);
        command
    }

    /// Starts the job with frequent checkpoints.
    fn start(&self, folder: &TempDir) -> Child {
        if self.request == SEARCH.request {
            ["job/locks", SEARCH_SCRATCH].iter().for_each(|it| fs::create_dir_all(folder.path().join(it)).unwrap());
        }
        self.command(folder, &["--save-every", "5ms"]).spawn().unwrap()
    }

    /// Runs the job to its end, checks all that it leaves, and gives its standard error.
    #[track_caller]
    fn finish(&self, folder: &TempDir) -> String {
        let ran = Ran::from(self.command(folder, &[]).output().unwrap()).exits(0);
        assert_eq!(answers(verified(folder)), *self.answers());
        let is_litter =
            |path: &PathBuf| ["/job/scratch/", "/job/.", "/job/facts/."].iter().any(|part| text(path).contains(part));
        assert_eq!(files(folder.path()).into_iter().find(is_litter), None);
        ran.stderr
    }

    /// A folder in which a run was stopped by `signal` with a checkpoint on disk, and that run.
    fn stopped_by(&self, signal: &str) -> (TempDir, Ran) {
        for _ in 0..10 {
            let folder = tempdir().unwrap();
            let mut child = self.start(&folder);
            if wait_until(&mut child, || !checkpoints(&folder).is_empty()) {
                assert!(
                    Command::new("sh")
                        .args(["-c", &format!("kill -{signal} {}", child.id())])
                        .status()
                        .unwrap()
                        .success()
                );
            }
            let ran = Ran::from(child.wait_with_output().unwrap());
            if !checkpoints(&folder).is_empty() {
                return (folder, ran);
            }
        }
        panic!("`{}` was never caught with a checkpoint", self.request);
    }
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// The folder's analysis, once it has passed `verify`.
#[track_caller]
fn verified(folder: &TempDir) -> Value {
    let path = folder.path().join("analysis.json");
    pegsol(&["verify", text(&path)]).exits(0);
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The files under `folder`, which may be changing.
fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = paths.flat_map(|path| if path.is_file() { vec![path] } else { files(&path) }).collect();
    files.sort();
    files
}

fn checkpoints(folder: &TempDir) -> Vec<PathBuf> {
    let is_whole = |path: &PathBuf| !text(path.file_name().unwrap().as_ref()).starts_with('.');
    files(&folder.path().join("job/scratch")).into_iter().filter(is_whole).collect()
}

/// False if the child ended first.
fn wait_until(child: &mut Child, mut condition: impl FnMut() -> bool) -> bool {
    while child.try_wait().unwrap().is_none() {
        if condition() {
            return true;
        }
        thread::sleep(Duration::from_millis(1));
    }
    false
}

#[test]
fn kills_at_seeded_points_change_nothing() {
    let mut random = fastrand::Rng::with_seed(4);
    for case in [&CENSUS, &SEARCH] {
        let (folder, mut kills) = (tempdir().unwrap(), 0);
        for _ in 0..8 {
            // The points are counted in changes to the folder, so that they follow the machine's speed.
            let (mut child, mut changes_left, mut seen) = (case.start(&folder), random.u32(1..12), Vec::new());
            let is_time = || {
                let now = files(folder.path());
                changes_left -= u32::from(std::mem::replace(&mut seen, now) != seen);
                changes_left == 0
            };
            if wait_until(&mut child, is_time) {
                child.kill().unwrap();
                kills += 1;
            }
            let ran = Ran::from(child.wait_with_output().unwrap());
            assert!(matches!(ran.code, None | Some(0)) && !ran.stderr.contains("damaged"), "{ran:#?}");
        }
        assert!(kills > 0);
        assert!(!case.finish(&folder).contains("damaged"));
    }
}

#[test]
fn signals_save_a_partial_analysis() {
    for (case, signal) in [(&CENSUS, "INT"), (&SEARCH, "TERM")] {
        let (folder, ran) = case.stopped_by(signal);
        ran.exits(130);
        let partial = verified(&folder);
        assert!(partial["complete"] == false && partial.to_string().contains(r#""limit":"interrupted""#));
        let status = pegsol(&["status", text(folder.path()), "--format", "json"]).exits(0).json();
        assert!(
            status["left"][0].is_string() && status["running"][0].is_null() && status["scratch_bytes"] != 0,
            "{status}"
        );
        case.finish(&folder);
    }
}

#[test]
fn a_time_limit_saves_a_partial_analysis() {
    let folder = tempdir().unwrap();
    Ran::from(CENSUS.command(&folder, &["--time-limit", "0"]).output().unwrap()).exits(3);
    assert!(verified(&folder).to_string().contains(r#""limit":"time""#));
    CENSUS.finish(&folder);
}

#[test]
fn each_kind_of_damaged_file_is_named_and_recomputed() {
    let truncate = |bytes: &mut Vec<u8>| bytes.truncate(bytes.len() / 2);
    let corrupt = |bytes: &mut Vec<u8>| *bytes.last_mut().unwrap() ^= 0x40;
    for case in [&CENSUS, &SEARCH] {
        let stopped = case.stopped_by("INT").0;
        // A kind of file is its folder and its name without digits. The largest of each is damaged.
        let mut kinds = std::collections::BTreeMap::new();
        let mut paths = files(stopped.path());
        paths.sort_by_key(|path| path.metadata().unwrap().len());
        for path in paths.iter().filter(|path| path.metadata().unwrap().len() > 0 && !path.ends_with("report.html")) {
            let path = path.strip_prefix(stopped.path()).unwrap();
            let is_shared = !path.starts_with("job/scratch");
            if !is_shared || case.request == CENSUS.request {
                kinds.insert(text(path).replace(|c: char| c.is_ascii_hexdigit(), ""), path);
            }
        }
        assert!(kinds.values().any(|path| path.starts_with("job/scratch")));
        for (path, damage) in kinds.into_values().flat_map(|path| [(path, truncate as fn(&mut _)), (path, corrupt)]) {
            let folder = tempdir().unwrap();
            let copy = Command::new("cp").arg("-R").arg(stopped.path().join(".")).arg(folder.path()).status();
            assert!(copy.unwrap().success());
            let mut bytes = fs::read(folder.path().join(path)).unwrap();
            damage(&mut bytes);
            fs::write(folder.path().join(path), bytes).unwrap();
            let notices = case.finish(&folder);
            assert!(notices.contains(text(path)), "{path:?} is not named in {notices:?}");
        }
    }
}

#[test]
fn a_full_disk_is_a_clear_error_and_loses_nothing() {
    let folder = tempdir().unwrap();
    let mut done = 0;
    // In blocks of 512 bytes: too small for anything, for the quick verdicts, and for a checkpoint.
    for blocks in [0, 1, 16] {
        let job = CENSUS.command(&folder, &["--save-every", "5ms"]);
        let mut limited = Command::new("sh");
        limited
            .args(["-c", &format!("ulimit -f {blocks} && exec \"$@\""), "sh"])
            .arg(job.get_program())
            .args(job.get_args());
        Ran::from(limited.output().unwrap()).refuses("the disk is full");
        let status = pegsol(&["status", text(folder.path()), "--format", "json"]);
        let now = if status.code == Some(0) { status.json()["done"].as_array().unwrap().len() } else { 0 };
        assert!(std::mem::replace(&mut done, now) <= now);
    }
    assert!(done > 0 && !CENSUS.finish(&folder).contains("damaged"));
}

#[test]
fn shards_and_whole_runs_at_once_agree() {
    for case in [&CENSUS, &VERDICTS] {
        let folder = tempdir().unwrap();
        let start = |more: &[&str]| case.command(&folder, more).spawn().unwrap();
        let shards = ["1/3", "2/3", "3/3", "1/3", "2/2"].map(|shard| start(&["--shard", shard]));
        for shard in shards {
            Ran::from(shard.wait_with_output().unwrap()).exits(0);
        }
        let status = pegsol(&["status", text(folder.path()), "--format", "json"]).exits(0).json();
        assert!(status["left"][0].is_null() && !folder.path().join("analysis.json").exists(), "{status}");
        case.finish(&folder);
    }
    let folder = tempdir().unwrap();
    for whole in [(); 3].map(|()| CENSUS.command(&folder, &["--format", "json"]).spawn().unwrap()) {
        assert_eq!(answers(Ran::from(whole.wait_with_output().unwrap()).exits(0).json()), *CENSUS.answers());
    }
    // No problem was done twice: each start's reachable positions were recorded once.
    let records = files(&folder.path().join("job/facts")).into_iter().map(|path| fs::read_to_string(path).unwrap());
    assert_eq!(records.map(|record| record.matches("most_pegs_stuck").count()).sum::<usize>(), 2);
    CENSUS.finish(&folder);
}
