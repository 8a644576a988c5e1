//! Stopping, resuming and damaging a census.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use fastrand::Rng;
use pegsol_core::{Board, Goal};
use serde_json::Value;

use super::run;
use crate::{
    engines::{
        Finding, Question,
        census::{attempt::Tuning, layout::Split},
        plain_count, random_games,
    },
    model::{Limit, Measures},
    runtime::{
        Control, Error, Event, Halt,
        record::{Format, Found},
    },
};

const FORMAT: Format = Format { kind: "census", version: 1 };

fn question() -> Question {
    let board = Board::named("english").unwrap();
    let start = board.holes_named("c1 d1 e1 c2 d2 e2 c3 d3 e3 c4 e4").unwrap();
    let goals = ["d1", "d4", "a4"].map(|hole| (Goal::Pattern(board.holes_named(hole).unwrap()), Measures::all()));
    Question { board, start, goals: goals.into(), of_start: Measures::all(), first_jumps: true }
}

struct Run {
    found: Vec<Finding>,
    result: Result<(), Halt>,
    steps: usize,
    notices: Vec<String>,
}

/// Runs `question` in the dense form, and stops it after so many reports of progress.
fn run_for(question: &Question, steps: usize, scratch: &Path) -> Run {
    run_within(None, question, steps, scratch)
}

fn run_within(chunk_budget: Option<usize>, question: &Question, steps: usize, scratch: &Path) -> Run {
    let (stop, seen, notices) =
        (Arc::new(AtomicBool::new(false)), Arc::new(AtomicUsize::new(0)), Arc::new(Mutex::new(Vec::new())));
    let shared = (Arc::clone(&stop), Arc::clone(&seen), Arc::clone(&notices));
    let control =
        Control::default().with_stop(stop).with_save_every(Duration::MAX).with_progress(move |event| match event {
            Event::Notice(text) => shared.2.lock().unwrap().push(text.to_owned()),
            _ => shared.0.store(shared.1.fetch_add(1, Relaxed) + 1 >= steps, Relaxed),
        });
    let tuning = Tuning { split: Split::dense(&question.board, question.start, 16), chunk_budget, ..Tuning::default() };
    let (found, result) = run(question, tuning, &control, Some(scratch));
    let notices = notices.lock().unwrap().clone();
    Run { found, result, steps: seen.load(Relaxed), notices }
}

fn finish(scratch: &Path) -> Run {
    let (question, run) = (question(), run_for(&question(), usize::MAX, scratch));
    assert!(run.result.is_ok(), "{:?}", run.result);
    plain_count::assert_agrees(
        &question,
        &plain_count::findings(&question, usize::MAX).unwrap(),
        &run.found,
        "resumed",
    );
    assert!(!scratch.exists(), "scratch data is left");
    run
}

fn fixture() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/census-v1")
}

/// A copy of the fixture, which `question` left when it was stopped in its fold: its files, the record last.
fn copy_fixture(scratch: &Path) -> Vec<PathBuf> {
    copy_files(&fixture(), &scratch.join("census-fixture"))
}

fn copy_files(from: &Path, to: &Path) -> Vec<PathBuf> {
    fs::create_dir_all(to).unwrap();
    let mut files: Vec<_> = fs::read_dir(from).unwrap().map(|entry| to.join(entry.unwrap().file_name())).collect();
    files.sort();
    files.iter().for_each(|file| assert!(fs::copy(from.join(file.file_name().unwrap()), file).is_ok()));
    files
}

#[test]
fn a_stopped_census_carries_on_from_where_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = &folder.path().join("scratch");
    let whole = finish(scratch).steps;
    for steps in (1..whole - 1).step_by(11) {
        assert!(matches!(run_for(&question(), steps, scratch).result, Err(Halt::Limit(Limit::Interrupted))));
        let rest = finish(scratch);
        assert!(rest.notices.is_empty() && rest.steps <= whole - steps + 5, "{} of {whole} after {steps}", rest.steps);
    }
}

#[test]
fn a_census_keeps_to_its_number_of_folds_whatever_memory_it_resumes_with() {
    const TOO_SMALL: Option<usize> = Some(64);
    let folder = tempfile::tempdir().unwrap();
    let (scratch, question) = (&folder.path().join("scratch"), &question());
    let expected = plain_count::findings(question, usize::MAX).unwrap();
    let steps = |budget| run_within(budget, question, usize::MAX, scratch).steps;
    let (with_one, with_three) = (steps(None), steps(TOO_SMALL));
    let in_a_fold = (with_three - with_one) / 2;
    assert!(in_a_fold > 10, "{with_one} steps, and {with_three} with too little memory");
    let budgets = std::iter::successors(TOO_SMALL, |budget| Some(budget * 7 / 5));
    let for_two = budgets.take(20).find(|&budget| steps(Some(budget)) == with_one + in_a_fold);
    assert!(for_two.is_some(), "no budget gives two folds");
    for (before, after, whole, left) in [
        (TOO_SMALL, None, with_three, in_a_fold / 2),
        (TOO_SMALL, None, with_three, in_a_fold * 3 / 2),
        (TOO_SMALL, None, with_three, in_a_fold * 5 / 2),
        (for_two, TOO_SMALL, with_one + in_a_fold, in_a_fold * 3 / 2),
        (None, TOO_SMALL, with_one, in_a_fold / 2),
    ] {
        assert!(run_within(before, question, whole - left, scratch).result.is_err());
        let rest = run_within(after, question, usize::MAX, scratch);
        plain_count::assert_agrees(question, &expected, &rest.found, "resumed");
        assert!(rest.notices.is_empty() && rest.steps.abs_diff(left) <= 8, "{} steps for {left}", rest.steps);
    }
}

#[test]
fn the_rest_of_a_question_uses_the_checkpoint_of_the_whole() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = &folder.path().join("scratch");
    copy_fixture(scratch);
    let rest =
        Question { of_start: Measures::NONE, first_jumps: false, goals: question().goals[1..2].to_vec(), ..question() };
    let resumed = run_for(&rest, usize::MAX, scratch);
    plain_count::assert_agrees(&rest, &plain_count::findings(&rest, usize::MAX).unwrap(), &resumed.found, "the rest");
    assert!(resumed.steps < run_for(&rest, usize::MAX, scratch).steps / 2);
}

#[test]
fn a_version_1_checkpoint_opens() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = &folder.path().join("scratch");
    let whole = finish(scratch).steps;
    copy_fixture(scratch);
    let rest = finish(scratch);
    assert!(rest.notices.is_empty() && rest.steps < whole / 2);
}

/// The fixture has an overhang, and was stopped in its fold. `PEGSOL_UPDATE=1` writes it if it is missing.
#[test]
fn a_version_3_checkpoint_opens() {
    let board = Board::named("triangle28").unwrap();
    let start = board.holes_named("a1 a2 b2 a3 b3 c3 a4 b4 d4").unwrap();
    let question = Question { goals: vec![(Goal::PegsLeft(2), Measures::all())], ..Question::new(&board, start) };
    let (folder, fixture) = (tempfile::tempdir().unwrap(), fixture().with_file_name("census-v3"));
    let scratch = &folder.path().join("scratch");
    let whole = run_for(&question, usize::MAX, scratch).steps;
    if !fixture.exists() && std::env::var_os("PEGSOL_UPDATE").is_some() {
        run_for(&question, whole - 8, scratch);
        copy_files(&fs::read_dir(scratch).unwrap().next().unwrap().unwrap().path(), &fixture);
        fs::remove_dir_all(scratch).unwrap();
    }
    copy_files(&fixture, &scratch.join("census-fixture"));
    let rest = run_for(&question, usize::MAX, scratch);
    plain_count::assert_agrees(
        &question,
        &plain_count::findings(&question, usize::MAX).unwrap(),
        &rest.found,
        "resumed",
    );
    assert!(rest.notices.is_empty() && rest.steps < whole / 2);
}

#[test]
fn a_damaged_file_is_named_and_recomputed() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = &folder.path().join("scratch");
    let damages: [fn(&mut Vec<u8>); 3] =
        [Vec::clear, |bytes| bytes.truncate(bytes.len() - 1), |bytes| bytes[20..].reverse()];
    for (damage, last) in damages.into_iter().flat_map(|damage| [(damage, 1), (damage, 2)]) {
        let files = copy_fixture(scratch);
        let file = &files[files.len() - last];
        let mut bytes = fs::read(file).unwrap();
        damage(&mut bytes);
        fs::write(file, bytes).unwrap();
        assert!(finish(scratch).notices.concat().contains(file.to_str().unwrap()), "{}", file.display());
    }
}

#[test]
fn a_newer_checkpoint_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = &folder.path().join("scratch");
    let files = copy_fixture(scratch);
    Format { version: 4, ..FORMAT }.write(files.last().unwrap(), b"?").unwrap();
    assert!(matches!(run_for(&question(), usize::MAX, scratch).result, Err(Halt::Failed(Error::Folder(_)))));
    assert!(files.iter().all(|file| file.exists()));
}

fn fixture_record() -> String {
    match FORMAT.read(&fixture().join("checkpoint"), |_, bytes| String::from_utf8(bytes.to_vec()).ok()).unwrap() {
        Found::Intact(record) => record,
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_unfamiliar_checkpoint_is_kept_even_where_a_new_one_would_go() {
    let changes = [
        (1, "\"odds\"]", "\"beauty\"]"),
        (1, "\"keep_first\"", "\"colour\":1,\"keep_first\""),
        (1, "\"high\":[", "\"high\":[99,"),
        (0, "\"plan\"", "\"scheme\""),
    ];
    for (version, old, new) in changes {
        let folder = tempfile::tempdir().unwrap();
        let scratch = &folder.path().join("scratch");
        assert!(run_for(&question(), 30, scratch).result.is_err());
        let own = fs::read_dir(scratch).unwrap().next().unwrap().unwrap().path();
        assert!(fixture_record().contains(old));
        let record = fixture_record().replace(old, new);
        Format { version, ..FORMAT }.write(&own.join("checkpoint"), record.as_bytes()).unwrap();
        let contents = || fs::read_dir(&own).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap());
        let before: BTreeSet<_> = contents().collect();

        assert!(run_for(&question(), 30, scratch).notices.concat().contains("it is kept"), "{new}");
        let rest = run_for(&question(), usize::MAX, scratch);
        plain_count::assert_agrees(
            &question(),
            &plain_count::findings(&question(), usize::MAX).unwrap(),
            &rest.found,
            new,
        );
        assert_eq!(contents().collect::<BTreeSet<_>>(), before, "{new}");
    }
}

#[test]
fn files_do_not_multiply_with_checkpoints() {
    let files_after = |save_every| {
        let (folder, stop, steps) =
            (tempfile::tempdir().unwrap(), Arc::new(AtomicBool::new(false)), AtomicUsize::new(0));
        let control = Control::default().with_stop(Arc::clone(&stop)).with_save_every(save_every);
        let control = control.with_progress(move |_| stop.store(steps.fetch_add(1, Relaxed) >= 15, Relaxed));
        let tuning = Tuning { split: Split::dense(&question().board, question().start, 16), ..Tuning::default() };
        assert!(run(&question(), tuning, &control, Some(folder.path())).1.is_err());
        fs::read_dir(fs::read_dir(folder.path()).unwrap().next().unwrap().unwrap().path()).unwrap().count()
    };
    assert_eq!(files_after(Duration::ZERO), files_after(Duration::MAX));
}

fn mutate(value: &mut Value, random: &mut Rng) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let field = random.usize(..fields.len());
            mutate(fields.values_mut().nth(field).unwrap(), random);
        }
        Value::Array(items) if !items.is_empty() => match (random.usize(..items.len()), random.u8(..12)) {
            (item, 0) => drop(items.remove(item)),
            (item, 1) => items.push(items[item].clone()),
            (item, 2) => items.swap(item, 0),
            (item, _) => mutate(&mut items[item], random),
        },
        Value::Bool(flag) => *flag = !*flag,
        Value::Number(number) => {
            let old = number.as_u64().unwrap_or(0);
            let near =
                [0, old.wrapping_sub(1), old.wrapping_add(1), old ^ 1 << random.u32(..64), random.u64(..40), u64::MAX];
            *value = random.choice(near).unwrap().into();
        }
        _ => *value = Value::Null,
    }
}

/// Structure-aware fuzzing, with the checksum made good so that the reader's other checks are reached.
#[test]
fn no_checkpoint_makes_the_reader_panic() {
    let folder = tempfile::tempdir().unwrap();
    let scratch = &folder.path().join("scratch");
    let record = fixture_record();
    let (cases, mut refused) = (random_games::cases(100), 0);
    for seed in 0..cases {
        let (random, mut value) = (&mut Rng::with_seed(seed), serde_json::from_str(&record).unwrap());
        (0..random.usize(1..4)).for_each(|_| mutate(&mut value, random));
        FORMAT.write(copy_fixture(scratch).last().unwrap(), value.to_string().as_bytes()).unwrap();
        let run = run_for(&question(), usize::MAX, scratch);
        assert!(matches!(run.result, Ok(()) | Err(Halt::Failed(Error::Internal(_)))), "seed {seed}: {:?}", run.result);
        refused += run.notices.len() as u64;
        let _ = fs::remove_dir_all(scratch);
    }
    assert!(refused > cases / 10);
}
