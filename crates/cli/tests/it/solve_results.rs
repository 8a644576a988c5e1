//! What `solve` writes: its folder, and its JSON under `verify` and `status`.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Desk, root};

const PATH: &str = r#"{"edges": [[0,1],[1,2],[2,3],[3,4]]}"#;

fn answers(desk: &Desk, flags: &str) -> Value {
    let mut result = desk.run(&format!("solve path.json {flags} --measure solutions --format json")).json();
    result.as_object_mut().unwrap().retain(|key, _| ["verdict", "solutions", "fewest_pegs"].contains(&&**key));
    result
}

#[test]
fn a_hole_named_2_is_not_two_pegs() {
    let desk = Desk::new();
    desk.write("path.json", PATH);
    for vacant in 0..5 {
        for (number, goals) in [["--goal", "--pegs-left"], ["--pegs-left", "--goal"]].into_iter().enumerate() {
            for flags in goals.into_iter().cycle().take(3).map(|goal| format!("--vacant {vacant} {goal} 2")) {
                assert_eq!(answers(&desk, &format!("{flags} --out out{number}")), answers(&desk, &flags), "{flags}");
            }
        }
    }
}

#[test]
fn a_stored_goal_that_could_mean_either_is_kept_and_never_misread() {
    let desk = Desk::with_fixture("solve-v1-stopped");
    desk.write("path.json", PATH);
    let records =
        Vec::from_iter(fs::read_dir(desk.path("out/solve/results")).unwrap().map(|entry| entry.unwrap().path()));
    // A solution shows which was meant.
    desk.run("solve path.json --vacant 3 --pegs-left 2 --time-limit 0 --out out").exits(0);
    for flags in ["--vacant 0", "--vacant 3", "--pegs 0,1"] {
        for flags in ["--pegs-left 2", "--goal 2", "--goal 3", "--pegs-left 3"].map(|goal| format!("{flags} {goal}")) {
            assert_eq!(answers(&desk, &format!("{flags} --out out")), answers(&desk, &flags), "{flags}");
        }
    }
    assert!(records.iter().all(|record| record.exists()));
}

#[test]
fn a_folder_of_version_2_opens_whole() {
    let desk = Desk::with_fixture("solve-v2");
    let stored = desk.read("out/printed.jsonl");
    for (line, printed) in desk.read("out/commands.txt").lines().zip(stored.lines()) {
        assert_eq!(desk.run(&format!("{line} --out out --time-limit 0 --format json")).stdout.trim_end(), printed);
    }
    assert_eq!(desk.run("verify out --format json").exits(0).json()["unknown"], 0);
}

#[test]
fn the_records_of_the_atlas_are_valid() {
    let desk = Desk::new();
    desk.write("8x8.json", fs::read(root().join("results/records/8x8-c1.json")).unwrap());
    desk.run("verify 8x8.json").exits(0).says("8x8: 64 holes").says("Rechecked 1 solution");
    desk.run("status 8x8.json").exits(0).says("The job is complete.");
}

#[test]
fn each_doctored_field_of_a_position_is_a_fault() {
    let desk = Desk::new();
    let won = desk.run("solve triangle15 --measure all,games --notation numbers --format json").exits(0).json();
    let lost = desk.run("solve french --format json").exits(1).json();
    let bounded = desk.run("solve triangle15 --max-moves 11 --format json").exits(0).json();
    for (honest, field, value, fault) in [
        (&won, "goal", json!(["b3"]), "its solution leaves"),
        (&won, "moves", json!(3), "moves is 3"),
        (&won, "left", json!(["b3"]), "left is"),
        (&won, "shortest", json!(8), "shortest is 8"),
        (&won, "solutions", json!("29759"), "29760 jump sequences"),
        (&won, "winning_first_jumps", json!(0), "winning_first_jumps is 0"),
        (&lost, "goal", json!({"pegs_left": 2}), "are in one class"),
        (&lost, "fewest_pegs", json!(1), "does not fit its verdict"),
        (&bounded, "max_moves", json!(5), "more than 5 moves"),
    ] {
        desk.write("result.json", honest.to_string());
        desk.run("verify result.json").exits(0);
        let mut doctored = honest.clone();
        doctored[field] = value;
        desk.write("result.json", format!("{doctored:#}"));
        desk.run("verify result.json").exits(1).says(fault);
    }
}

#[test]
fn a_pack_and_its_folder_are_verified_and_have_a_status() {
    let desk = Desk::new();
    desk.write("pack.txt", "oo.\n#.#\n\n...\n#.#\n\no.o\n#.#\n");
    let printed = desk.run("solve pack.txt --measure solutions --format json --out out").exits(2).stdout;
    desk.write("pack.json", &printed);
    for (input, unknown, left) in [("pack.json", 1, json!(["level 2, which is bad"])), ("out", 0, json!([]))] {
        let audit = desk.run(&format!("verify {input} --format json")).exits(0).json();
        assert_eq!([&audit["solutions"], &audit["unknown"]], [1, unknown]);
        let status = desk.run(&format!("status {input} --format json")).exits(0).json();
        assert_eq!((status["done"].as_array().unwrap().len(), &status["left"]), (2, &left));
    }
    desk.write("cut.json", &printed[..printed.len() - 20]);
    desk.run("verify cut.json").refuses("result 3: it is damaged");

    desk.run("solve wiegleb --vacant e1 --goal e1 --time-limit 0 --out out").exits(3);
    desk.run("status out").exits(0).says("Left 1 wiegleb: e1 to e1").says("`pegsol solve` command carries on");
    let record = fs::read_dir(desk.path("out/solve/results")).unwrap().next().unwrap().unwrap().path();
    fs::write(&record, "pegsol-solved 2 0\n").unwrap();
    desk.run("verify out").exits(1).says("is damaged");
}

#[test]
fn shards_share_their_bounds_on_one_problem() {
    let (desk, problem) =
        (Desk::new(), "solve 6x6 --vacant a1 --goal a1 --shortest --engine search --out out --format json");
    // The second shard tries no proofs, so it can only end with the bound that the first has saved.
    let shards = [2, 1].map(|shard| {
        desk.command(&format!("{problem} --shard {shard}/2 --threads 1 --time-limit 10m")).spawn().unwrap()
    });
    for shard in shards {
        assert_eq!(crate::support::Ran::from(shard.wait_with_output().unwrap()).exits(0).json()["shortest"], 16);
    }
    desk.run("verify out --deep --time-limit 0").exits(3).says("Rechecked 1 solution");
    desk.run("solve 6x6 --vacant a1 --out out --shard 1/2").refuses("add --shortest");
}
