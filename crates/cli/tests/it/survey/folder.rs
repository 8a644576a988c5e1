//! A survey's folder survives kills, damage and shards, and refuses another input.

use std::{fs, path::PathBuf, process::Stdio, thread, time::Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use super::column;
use crate::support::{Desk, Ran, copy_folder, pegsol, root, write};

impl Desk {
    fn status(&self) -> Value {
        self.run("status out --format json").exits(0).json()
    }

    fn records(&self) -> Vec<PathBuf> {
        let mut records =
            Vec::from_iter(fs::read_dir(self.path("out/survey/rows")).unwrap().map(|file| file.unwrap().path()));
        records.sort();
        records
    }
}

/// Squares of five by five with a few holes gone: some tiny, and some for the other engines.
fn random_boards(count: usize, random: &mut Rng) -> String {
    let mut cell = |at: usize| {
        if at % 6 == 5 {
            '\n'
        } else if random.u8(..5) == 0 {
            '#'
        } else {
            'o'
        }
    };
    (0..count).map(|_| (0..30).map(&mut cell).collect::<String>() + "\n").collect()
}

#[test]
fn a_survey_that_is_killed_again_and_again_ends_with_the_same_rows() {
    let (desk, mut random) = (Desk::new(), Rng::with_seed(200));
    write(desk.0.path(), "boards.txt", random_boards(199, &mut random));
    // The cross takes a long try, for which the others wait.
    let survey = "survey cross:3,2,3,1 boards.txt --legend peg=o,none=# --finish start --threads 2 --format json";
    let began = Instant::now();
    let (unbroken, took) = (desk.run(survey).exits(0).stdout, began.elapsed());
    assert_eq!(unbroken.lines().count(), 200);

    let (survey, mut done) = (format!("{survey} --out out"), Vec::new());
    for _ in 0..12 {
        let mut child = desk.command(&survey).stdout(Stdio::null()).spawn().unwrap();
        thread::sleep(took.mul_f64(random.f64() / 5.0));
        child.kill().unwrap();
        child.wait().unwrap();
        done.extend(desk.path("out/survey/plan").exists().then(|| desk.status()["done"].as_u64().unwrap()));
    }
    assert!(done.is_sorted() && done.iter().any(|done| (1..200).contains(done)), "{done:?}");
    assert_eq!(desk.run(&survey).exits(0).stdout, unbroken);
    assert_eq!(fs::read_to_string(desk.path("out/survey.jsonl")).unwrap(), unbroken);
    assert!(desk.status()["complete"] == true && !desk.path("out/survey/boards").exists());

    let records = desk.records();
    assert_eq!((desk.run(&survey).exits(0).stdout, desk.records()), (unbroken, records));
}

#[test]
fn shards_add_up_in_few_files() {
    let desk = Desk::new();
    write(desk.0.path(), "many.g6", "Bw\nCF\nC~\nDQo\n".repeat(5000));
    let survey = "survey many.g6 --finish any --format json --totals --out out";
    let shards = ["1/3", "3/3"].map(|shard| desk.command(&format!("{survey} --shard {shard}")).spawn().unwrap());
    let boards = shards.map(|shard| Ran::from(shard.wait_with_output().unwrap()).exits(0).json()["boards"].clone());
    assert_eq!(boards, [6667, 6666]);
    let status = desk.status();
    assert_eq!([&status["boards"], &status["done"], &status["left"]], [20_000, 13_333, 6667]);
    desk.run("report out").exits(0).says("The survey is not finished");

    let totals = desk.run(survey).exits(0).json();
    assert_eq!([&totals["boards"], &totals["solvable"]], [20_000, 10_000]);
    assert_eq!((desk.records().len(), &desk.status()["totals"]), (3, &totals));
    desk.run("verify out").exits(0).says("Computed 20,000 boards anew.");
    assert_eq!(desk.run("report out --format csv").stdout, desk.run("survey many.g6 --finish any --format csv").stdout);
    desk.run("report out/survey.jsonl --format markdown")
        .exits(0)
        .says("the first 2,000 boards")
        .says("- Solvable: 10,000");
}

#[test]
fn another_input_or_request_is_refused_and_changes_nothing() {
    let desk = Desk::new();
    desk.run("survey 3x4 nonesuch 4x4 --out out").exits(2);
    let (records, listing) = (desk.records(), fs::read(desk.path("out/survey.jsonl")).unwrap());
    for (line, cause) in [
        ("survey 3x4 3x3 5x4", r#"board 3 was "4x4", and is now "5x4""#),
        ("survey 3x4 3x3 4x4 --grid diagonal", r#"board 1, "3x4", has changed"#),
        ("survey 3x4", "this input ends after 1"),
        ("survey 3x4 3x3 4x4 --finish any", "another survey"),
        ("analyze 3x4", "holds a survey"),
    ] {
        let ran = desk.run(&format!("{line} --out out")).exits(2);
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
        assert_eq!(
            (&desk.records(), &fs::read(desk.path("out/survey.jsonl")).unwrap()),
            (&records, &listing),
            "{line}"
        );
    }
    desk.run("report out --output out/survey.jsonl --format csv").refuses("would overwrite");

    let rows = desk.run("survey 3x4 3x3 4x4 2x2 --out out --format json").exits(0).json_lines();
    assert_eq!(column(&rows, "holes"), json!([12, 9, 16, 4]));
    desk.run("verify out").exits(0).says("Computed 4 boards anew.");
    desk.run("analyze 3x4 --out job").exits(0);
    desk.run("survey 3x4 --out job").refuses("is not a survey's");
}

#[test]
fn damage_is_found_and_mended() {
    let desk = Desk::new();
    let rows = desk.run("survey 3x4 4x4 --out out --format json").exits(0).stdout;
    fs::write(desk.path("out/survey.jsonl"), rows.replace(r#""holes":16"#, r#""holes":17"#)).unwrap();
    desk.run("verify out").exits(1).says(r#"board 2, "4x4": survey.jsonl does not have"#);

    let record = &desk.records()[0];
    fs::write(record, &fs::read(record).unwrap()[..60]).unwrap();
    desk.run("verify out").exits(1).says("is damaged");
    fs::write(desk.path("out/survey/plan"), "").unwrap();
    desk.run("status out").refuses("missing or damaged");
    let again = desk.run("survey 3x4 4x4 --out out --format json").exits(0);
    assert!(again.stdout == rows && again.stderr.contains("is damaged"));
    desk.run("verify out").exits(0);

    fs::write(record, "pegsol-survey-rows 2 0\n").unwrap();
    desk.run("survey 3x4 4x4 --out out").refuses("upgrade pegsol");
    assert!(record.exists());
}

#[test]
fn a_folder_of_version_1_opens_and_resumes() {
    let (desk, fixture) = (Desk::new(), root().join("crates/analyzer/tests/fixtures/survey-v1"));
    pegsol(&["verify", fixture.to_str().unwrap()]).exits(0).says("A survey of 5 boards");
    copy_folder(&fixture, &desk.path("out"));
    let records = desk.records();
    let rows =
        desk.run("survey triangle15 out/input --measure reachable,shortest --out out --format json").exits(2).stdout;
    assert_eq!((rows, desk.records()), (fs::read_to_string(fixture.join("survey.jsonl")).unwrap(), records));
}
