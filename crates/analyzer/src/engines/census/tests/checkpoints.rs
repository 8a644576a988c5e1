//! Stopping, resuming and damaging a census.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use fastrand::Rng;
use pegsol_core::{Board, Goal};
use serde_json::Value;
use tempfile::TempDir;

use super::run;
use crate::{
    engines::{
        Question,
        census::{attempt::Tuning, layout::Split},
        plain_count::PlainGame,
        random_games,
    },
    model::{Limit, Measures},
    runtime::{
        Control, Error, Event, Halt,
        record::{Format, Found},
    },
};

const FORMAT: Format = Format { kind: "census", version: 1 };

pub(super) fn small_game() -> PlainGame {
    let board = Board::named("english").unwrap();
    let start = board.holes_named("c1 d1 e1 c2 d2 e2 c3 d3 e3 c4 e4").unwrap();
    let goals = ["d1", "d4", "a4"].map(|hole| (Goal::Pattern(board.holes_named(hole).unwrap()), Measures::all()));
    let question = Question { board, start, goals: goals.into(), of_start: Measures::all(), first_jumps: true };
    PlainGame::new(question, usize::MAX).unwrap()
}

/// A scratch folder that does not exist yet, and what removes it.
pub(super) fn scratch() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let scratch = folder.path().join("scratch");
    (folder, scratch)
}

pub(super) fn only_entry(folder: &Path) -> PathBuf {
    fs::read_dir(folder).unwrap().next().unwrap().unwrap().path()
}

pub(super) fn dense(question: &Question) -> Tuning {
    Tuning { split: Split::dense(&question.board, question.start, 16), ..Tuning::default() }
}

/// The reports of progress, and the notices.
#[derive(Clone, Default)]
pub(super) struct Heard {
    pub steps: usize,
    notices: Vec<String>,
}

/// A control that stops its work after so many reports of progress.
pub(super) fn stopping_after(steps: usize) -> (Control, Arc<Mutex<Heard>>) {
    let (stop, heard) = (Arc::new(AtomicBool::new(false)), Arc::new(Mutex::new(Heard::default())));
    let (control, shared) = (Control::default().with_stop(Arc::clone(&stop)), Arc::clone(&heard));
    let control = control.with_save_every(Duration::MAX).with_progress(move |event| {
        let mut heard = shared.lock().unwrap();
        match event {
            Event::Notice(text) => heard.notices.push(text.to_owned()),
            _ => heard.steps += 1,
        }
        stop.store(heard.steps >= steps, Relaxed);
    });
    (control, heard)
}

/// Runs a game in the dense form for so many steps, and checks its findings if it comes to the end.
fn run_within(chunk_budget: Option<usize>, game: &PlainGame, steps: usize, scratch: &Path) -> Result<Heard, Halt> {
    let (control, heard) = stopping_after(steps);
    let (found, result) =
        run(&game.question, Tuning { chunk_budget, ..dense(&game.question) }, &control, Some(scratch));
    result.map(|()| game.assert_agrees(&found, "resumed")).map(|()| heard.lock().unwrap().clone())
}

fn stop(game: &PlainGame, steps: usize, scratch: &Path) {
    assert!(matches!(run_within(None, game, steps, scratch), Err(Halt::Limit(Limit::Interrupted))));
}

fn finish(game: &PlainGame, scratch: &Path) -> Heard {
    let heard = run_within(None, game, usize::MAX, scratch).unwrap();
    assert!(!scratch.exists(), "scratch data is left");
    heard
}

/// What a release that wrote this version left of a census that was stopped in its fold.
fn fixture(version: u32) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/census-v{version}"))
}

/// The files of a copy, the record last.
pub(super) fn copy_fixture(version: u32, scratch: &Path) -> Vec<PathBuf> {
    copy_files(&fixture(version), &scratch.join("census-fixture"))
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
    let (game, (_folder, scratch)) = &(small_game(), scratch());
    let whole = finish(game, scratch).steps;
    for steps in (1..whole - 1).step_by(11) {
        stop(game, steps, scratch);
        let rest = finish(game, scratch);
        assert!(rest.notices.is_empty() && rest.steps <= whole - steps + 5, "{} of {whole} after {steps}", rest.steps);
    }
}

#[test]
fn a_census_keeps_to_its_number_of_folds_whatever_memory_it_resumes_with() {
    const TOO_SMALL: Option<usize> = Some(20);
    let (game, (_folder, scratch)) = &(small_game(), scratch());
    let steps = |budget| run_within(budget, game, usize::MAX, scratch).unwrap().steps;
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
        assert!(run_within(before, game, whole - left, scratch).is_err());
        let rest = run_within(after, game, usize::MAX, scratch).unwrap();
        assert!(rest.notices.is_empty() && rest.steps.abs_diff(left) <= 8, "{} steps for {left}", rest.steps);
    }
}

#[test]
fn the_rest_of_a_question_uses_the_checkpoint_of_the_whole() {
    let (mut rest, (_folder, scratch)) = (small_game(), &scratch());
    let goals = rest.question.goals[1..2].to_vec();
    rest.question = Question { of_start: Measures::NONE, first_jumps: false, goals, ..rest.question };
    copy_fixture(1, scratch);
    assert!(finish(&rest, scratch).steps < finish(&rest, scratch).steps / 2);
}

/// The fixture of version 3 has an overhang. `PEGSOL_UPDATE=1` writes a fixture that is missing.
#[test]
fn checkpoints_of_versions_1_3_and_4_open() {
    let board = Board::named("triangle28").unwrap();
    let start = board.holes_named("a1 a2 b2 a3 b3 c3 a4 b4 d4").unwrap();
    let question = Question { goals: vec![(Goal::PegsLeft(2), Measures::all())], ..Question::new(&board, start) };
    for (version, game) in [(1, &small_game()), (3, &PlainGame::new(question, usize::MAX).unwrap()), (4, &small_game())]
    {
        let (_folder, scratch) = &scratch();
        let whole = finish(game, scratch).steps;
        if !fixture(version).exists() && std::env::var_os("PEGSOL_UPDATE").is_some() {
            stop(game, whole - 8, scratch);
            copy_files(&only_entry(scratch), &fixture(version));
            fs::remove_dir_all(scratch).unwrap();
        }
        copy_fixture(version, scratch);
        let rest = finish(game, scratch);
        assert!(rest.notices.is_empty() && rest.steps < whole / 2, "version {version}");
    }
}

#[test]
fn a_damaged_file_is_named_and_recomputed() {
    let (game, (_folder, scratch)) = &(small_game(), scratch());
    let damages: [fn(&mut Vec<u8>); 3] =
        [Vec::clear, |bytes| bytes.truncate(bytes.len() - 1), |bytes| bytes[20..].reverse()];
    for (damage, last) in damages.into_iter().flat_map(|damage| [(damage, 1), (damage, 2)]) {
        let files = copy_fixture(1, scratch);
        let file = &files[files.len() - last];
        let mut bytes = fs::read(file).unwrap();
        damage(&mut bytes);
        fs::write(file, bytes).unwrap();
        assert!(finish(game, scratch).notices.concat().contains(file.to_str().unwrap()), "{}", file.display());
    }
}

#[test]
fn a_newer_checkpoint_is_left_alone() {
    let (game, (_folder, scratch)) = &(small_game(), scratch());
    let files = copy_fixture(1, scratch);
    Format { version: 5, ..FORMAT }.write(files.last().unwrap(), b"?").unwrap();
    assert!(matches!(run_within(None, game, usize::MAX, scratch), Err(Halt::Failed(Error::Folder(_)))));
    assert!(files.iter().all(|file| file.exists()));
}

fn fixture_record() -> String {
    match FORMAT.read(&fixture(1).join("checkpoint"), |_, bytes| String::from_utf8(bytes.to_vec()).ok()).unwrap() {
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
        let (game, (_folder, scratch)) = &(small_game(), scratch());
        stop(game, 30, scratch);
        let own = only_entry(scratch);
        assert!(fixture_record().contains(old));
        let record = fixture_record().replace(old, new);
        Format { version, ..FORMAT }.write(&own.join("checkpoint"), record.as_bytes()).unwrap();
        let contents = || fs::read_dir(&own).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap());
        let before: BTreeSet<_> = contents().collect();

        let (control, heard) = stopping_after(30);
        assert!(run(&game.question, dense(&game.question), &control, Some(scratch)).1.is_err());
        assert!(heard.lock().unwrap().notices.concat().contains("it is kept"), "{new}");
        run_within(None, game, usize::MAX, scratch).unwrap();
        assert_eq!(contents().collect::<BTreeSet<_>>(), before, "{new}");
    }
}

#[test]
fn files_do_not_multiply_with_checkpoints() {
    let files_after = |save_every| {
        let (game, (_folder, scratch)) = &(small_game(), scratch());
        let control = stopping_after(16).0.with_save_every(save_every);
        assert!(run(&game.question, dense(&game.question), &control, Some(scratch)).1.is_err());
        fs::read_dir(only_entry(scratch)).unwrap().count()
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
    let (game, (_folder, scratch)) = &(small_game(), scratch());
    let record = fixture_record();
    let (cases, mut refused) = (random_games::cases(100), 0);
    for seed in 0..cases {
        let (random, mut value) = (&mut Rng::with_seed(seed), serde_json::from_str(&record).unwrap());
        (0..random.usize(1..4)).for_each(|_| mutate(&mut value, random));
        FORMAT.write(copy_fixture(1, scratch).last().unwrap(), value.to_string().as_bytes()).unwrap();
        let (control, heard) = stopping_after(usize::MAX);
        let result = run(&game.question, dense(&game.question), &control, Some(scratch)).1;
        assert!(matches!(result, Ok(()) | Err(Halt::Failed(Error::Internal(_)))), "seed {seed}: {result:?}");
        refused += heard.lock().unwrap().notices.len() as u64;
        let _ = fs::remove_dir_all(scratch);
    }
    assert!(refused > cases / 10);
}
