//! Job folders: resuming, adding, sharding, and not trusting what is on disk.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use pegsol_analyzer::{Analysis, Control, Error, Event, Limit, status};
use tempfile::tempdir;
use xxhash_rust::xxh3::xxh3_64;

use crate::job_support::{
    FIXTURE_REQUESTS, analyze, answers, files, fixture, folder_of, job, mutate, no_time, rounds, run_with,
};

/// Runs a request into a folder, and gives the folder's analysis and the notices.
fn add(folder: &Path, text: &str) -> (Analysis, String) {
    let (outcome, notices) = run_with(&job(text).out(folder), Control::default());
    let saved = Analysis::from_json(&fs::read(folder.join("analysis.json")).unwrap()).unwrap();
    assert!(outcome.done && outcome.saved.as_ref() == Some(&saved));
    (saved, notices)
}

fn fixture_answers() -> serde_json::Value {
    answers(&Analysis::from_json(&fixture()[Path::new("analysis.json")]).unwrap())
}

fn records() -> Vec<PathBuf> {
    fixture().into_keys().filter(|path| path.starts_with("job")).collect()
}

#[test]
fn version_1_resumes_with_nothing_left_to_do() {
    let folder = folder_of(&fixture());
    let (outcome, notices) = run_with(&job(FIXTURE_REQUESTS[0]).out(folder.path()), no_time());
    assert!(outcome.done && notices.is_empty(), "{notices}");
    assert_eq!(answers(&outcome.saved.unwrap()), fixture_answers());
    assert_eq!(answers(&outcome.analysis), answers(&analyze(FIXTURE_REQUESTS[0])));
}

#[test]
fn runs_add_up_to_one_run_in_any_order() {
    let expected = answers(&analyze("triangle15 all"));
    let mut parts = ["reachable", "levels", "start=b3 finish=c5 odds", "odds,solutions", "finish=a1", "shortest"];
    for _ in 0..2 {
        let folder = tempdir().unwrap();
        let saved = parts.map(|part| add(folder.path(), &format!("triangle15 {part}")));
        assert!(saved.iter().all(|(analysis, notices)| analysis.complete && notices.is_empty()));
        assert_eq!(answers(&saved[5].0), expected);
        parts.reverse();
    }
}

#[test]
fn unrelated_runs_are_listed_side_by_side() {
    let folder = tempdir().unwrap();
    add(folder.path(), "triangle15 start=a1 finish=a1 solutions");
    let saved = add(folder.path(), "triangle15 start=b3 finish=c5 odds").0;
    assert!(saved.complete && saved.request.parts.len() == 2);
    let [first, second] = [0, 1].map(|index| &saved.starts[index].finishes);
    assert_eq!((first.len(), first[0].solutions.known(), first[0].odds.is_absent()), (1, Some(&6816.into()), true));
    assert!(second.len() == 1 && second[0].odds.known().is_some() && second[0].solutions.is_absent());
}

#[test]
fn a_narrower_run_leaves_a_wider_one_unfinished() {
    let folder = tempdir().unwrap();
    run_with(&job("triangle21 winning").out(folder.path()), no_time());
    let checkpoint = folder.path().join("job/scratch/a2-census-0");
    fs::create_dir_all(checkpoint.join("census-0")).unwrap();
    let saved = add(folder.path(), "triangle21 start=a2 finish=a2").0;
    assert_eq!((saved.complete, saved.limit(), saved.starts.len()), (false, Some(Limit::Time), 21));
    let state = status(folder.path()).unwrap();
    assert_eq!((state.done, state.complete), (vec!["verdict of a2 to a2".to_owned()], false));
    assert!(checkpoint.exists());

    fs::write(folder.path().join("job/facts/.0123456789abcdef0123456789abcdef.AbCdEf"), "half a record").unwrap();
    assert!(add(folder.path(), "triangle21 winning").0.complete && status(folder.path()).unwrap().complete);
    assert!(
        !folder.path().join("job/scratch").exists()
            && !folder.path().join("job/facts/.0123456789abcdef0123456789abcdef.AbCdEf").exists()
    );
}

#[test]
fn stopping_after_each_problem_still_gets_there() {
    let (folder, text) = (tempdir().unwrap(), "triangle15 all");
    let mut runs = 0;
    while !status(folder.path()).is_ok_and(|state| state.complete) {
        let before = status(folder.path()).map_or(0, |state| state.done.len() as u64);
        let stop = Arc::new(AtomicBool::new(false));
        let control = Control::default().with_stop(Arc::clone(&stop)).with_progress(move |event| {
            stop.fetch_or(matches!(event, Event::Problems { done, .. } if done > before), Ordering::Relaxed);
        });
        let outcome = job(text).out(folder.path()).run(&control).unwrap();
        assert_eq!(outcome.limit, (!outcome.analysis.complete).then_some(Limit::Interrupted));
        runs += 1;
    }
    assert!(runs > 3);
    assert_eq!(answers(&add(folder.path(), text).0), answers(&analyze(text)));
}

#[test]
fn shards_divide_the_problems_and_leave_none() {
    for (text, count) in [("triangle21", 4), ("triangle21 all", 3), ("triangle15 finish=a1 shortest", 7)] {
        let together = tempdir().unwrap();
        let mut done = Vec::new();
        for index in 1..=count {
            let alone = tempdir().unwrap();
            for folder in [&alone, &together] {
                let outcome = run_with(&job(text).out(folder.path()).shard(index, count), Control::default()).0;
                assert!(outcome.done && outcome.saved.is_none() && !folder.path().join("analysis.json").exists());
            }
            done.push(status(alone.path()).unwrap().done.len());
        }
        let state = status(together.path()).unwrap();
        assert!(state.left.is_empty() && !state.complete && done.iter().all(|&share| share < state.done.len()));
        if text == "triangle21" {
            assert!(done.iter().sum::<usize>() == state.done.len() && done[0] - done[count - 1] <= 1, "{done:?}");
        }
        assert_eq!(answers(&add(together.path(), text).0), answers(&analyze(text)));
    }
}

#[test]
fn a_locked_problem_is_left_to_its_owner_and_then_taken_over() {
    let folder = tempdir().unwrap();
    let job = job("triangle15 reachable").out(folder.path());
    run_with(&job, no_time());
    let lock = File::create(folder.path().join("job/locks/a1-census")).unwrap();
    lock.lock().unwrap();
    thread::scope(|scope| {
        let run = scope.spawn(|| run_with(&job, Control::default()));
        let others_left = || status(folder.path()).map(|state| [state.left, state.running].concat()).unwrap();
        while others_left().iter().filter(|problem| problem.starts_with("census")).count() > 1 {
            thread::sleep(Duration::from_millis(5));
        }
        assert!(status(folder.path()).unwrap().running.contains(&"census of a1".to_owned()) && !run.is_finished());
        drop(lock);
        let (outcome, notices) = run.join().unwrap();
        assert!(outcome.analysis.complete && notices.contains("at work on the census of a1"), "{notices}");
    });
}

#[test]
fn each_damaged_record_is_named_and_recomputed() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [Vec::clear, |bytes| bytes.truncate(bytes.len() - 9), |bytes| *bytes.iter_mut().nth_back(20).unwrap() ^= 1];
    for (record, damage) in records().into_iter().flat_map(|record| damages.map(|damage| (record.clone(), damage))) {
        let mut damaged = fixture();
        damage(damaged.get_mut(&record).unwrap());
        let folder = folder_of(&damaged);
        assert_eq!(status(folder.path()).unwrap().damaged, [folder.path().join(&record).display().to_string()]);
        let [first, second] = FIXTURE_REQUESTS.map(|text| add(folder.path(), text));
        assert!(first.1.contains(&format!("{} is damaged", record.display())) && second.1.is_empty(), "{}", first.1);
        assert_eq!(answers(&second.0), fixture_answers());
    }
}

#[test]
fn another_board_or_a_newer_format_is_refused_untouched() {
    let refused = |contents, text: &str, cause: &str| {
        let folder = folder_of(&contents);
        let job = job(text).out(folder.path());
        for error in [job.run(&Control::default()).unwrap_err(), job.estimate(&Control::default()).unwrap_err()] {
            assert!(matches!(&error, Error::Folder(message) if message.contains(cause)), "{error}");
        }
        assert_eq!(files(folder.path()), contents);
    };
    for (path, bytes) in fixture() {
        refused([(path.clone(), bytes.clone())].into(), "triangle21", "belongs to another board");
        let text = String::from_utf8(bytes).unwrap();
        let mut newer = fixture();
        newer.insert(path, text.replacen(" 1", " 99", 1).into_bytes());
        refused(newer, "triangle15", "format version 99");
    }
    refused([("job/notes.txt".into(), vec![])].into(), "triangle15", "holds other files");
}

#[test]
fn an_analysis_is_never_trusted_and_never_lost() {
    let path = Path::new("analysis.json");
    let honest = String::from_utf8(fixture()[path].clone()).unwrap();
    let mut edited = fixture();
    edited.insert(path.into(), honest.replace("\"1550\"", "\"1551\"").into_bytes());
    assert_ne!(edited, fixture());
    assert_eq!(answers(&add(folder_of(&edited).path(), FIXTURE_REQUESTS[1]).0), fixture_answers());

    let mut beside_records = fixture();
    beside_records.insert(path.into(), analyze("triangle15 games").to_json().into_bytes());
    for mut contents in [beside_records, [(path.into(), honest[..500].into())].into()] {
        contents.insert("analysis.1.json".into(), vec![]);
        let folder = folder_of(&contents);
        assert!(add(folder.path(), "triangle15 start=a1").1.contains("it is kept as"));
        assert_eq!(fs::read(folder.path().join("analysis.2.json")).unwrap(), contents[path]);
    }
    let folder = folder_of(&[(path.into(), honest.into_bytes())].into());
    assert!(status(folder.path()).unwrap().complete);
}

#[test]
fn an_estimate_writes_nothing_and_counts_only_what_is_left() {
    let parent = tempdir().unwrap();
    let folder = parent.path().join("new");
    let job = job("triangle15 all").out(&folder);
    let before = job.estimate(&Control::default()).unwrap();
    assert!(before.censuses == 4 && before.memory_bytes > 0 && before.fits() && !folder.exists(), "{before}");
    run_with(&job, Control::default());
    let after = job.estimate(&Control::default()).unwrap();
    assert_eq!((after.verdicts, after.censuses, after.seconds), (0, 0, 0.0));
}

/// Half of the mutations get a valid checksum, so that they reach the decoder and the renderer.
#[test]
fn mutated_records_never_panic() {
    let (fixture, records) = (fixture(), records());
    let folder = folder_of(&fixture);
    let (mut named, mut accepted) = (0, 0);
    for seed in 0..rounds(600) {
        let mut random = fastrand::Rng::with_seed(seed);
        let record = &records[random.usize(..records.len())];
        let mut bytes = fixture[record].clone();
        let header = bytes.iter().position(|&byte| byte == b'\n').unwrap() + 1;
        if random.bool() {
            mutate(&mut bytes, &mut random);
        } else {
            let mut payload = bytes.split_off(header);
            (0..random.u8(1..3)).for_each(|_| mutate(&mut payload, &mut random));
            bytes.truncate(header - 17);
            bytes.extend(format!("{:016x}\n", xxh3_64(&payload)).bytes().chain(payload));
        }
        fs::write(folder.path().join(record), &bytes).unwrap();
        match status(folder.path()) {
            Ok(state) if state.damaged.is_empty() => {
                let copy = folder_of(&files(folder.path()));
                let result = job(FIXTURE_REQUESTS[0]).out(copy.path()).run(&Control::default());
                assert!(matches!(result, Ok(_) | Err(Error::Folder(_))), "seed {seed}: {result:?}");
                accepted += 1;
            }
            Ok(_) | Err(Error::Folder(_)) => named += 1,
            Err(error) => panic!("seed {seed}: {error}"),
        }
        fs::write(folder.path().join(record), &fixture[record]).unwrap();
    }
    assert!(named > 100 && accepted > 5, "{named} named, {accepted} accepted");
}
