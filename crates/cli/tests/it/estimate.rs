//! What a census is expected to need, and what it says when it cannot have that.

use crate::support::{Ran, command, run};

#[test]
fn the_estimate_follows_the_game_and_not_only_the_board() {
    let estimate = |more: &str| {
        let job = "analyze english --start d4 --finish d4 --measure solutions --memory 64GiB --dry-run --format json";
        run(&format!("{job}{more}")).exits(0).json()
    };
    let (square, diagonal) = (estimate(""), estimate(" --grid diagonal"));
    let memory = |estimate: &serde_json::Value| estimate["memory_bytes"].as_u64().unwrap();
    assert!(memory(&square) < 100 << 20 && (500 << 20..4 << 30).contains(&memory(&diagonal)), "{square} {diagonal}");
    let seconds = [&diagonal["seconds_range"][0], &diagonal["seconds"], &diagonal["seconds_range"][1]];
    assert!(
        seconds.map(|seconds| seconds.as_f64().unwrap()).is_sorted_by(|a, b| a < b)
            && diagonal["free_disk_bytes"].is_u64()
    );
}

#[test]
fn an_estimate_stops_at_the_time_limit() {
    let estimate = run("analyze 16x8 --measure all --dry-run --time-limit 1ms --format json").exits(3).json();
    assert_eq!(estimate["limit"], "time");
}

#[test]
fn no_advice_is_given_that_cannot_be_followed() {
    run("analyze 9x9 --start e5 --measure reachable --dry-run").exits(0).says("No machine has that much");
    let ran = run("solve 9x9 --goal e5 --measure reachable").exits(3);
    assert!(ran.stderr.contains("which no machine has") && !ran.stderr.contains("raise"), "{}", ran.stderr);
}

#[test]
fn a_missing_temporary_folder_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let missing = folder.path().join("missing");
    let arguments = ["solve", "english", "--vacant", "c1", "--measure", "reachable", "--memory", "24MiB"];
    let ran = Ran::from(command(&arguments).env("TMPDIR", &missing).output().unwrap()).exits(3);
    assert!(ran.stderr.contains(missing.to_str().unwrap()) && ran.stderr.contains("set TMPDIR"), "{}", ran.stderr);
}

#[test]
fn ranks_divide_the_time_and_the_tables() {
    let estimate = |ranks: u32| {
        let job = "analyze wiegleb --start e2 --measure solutions --memory 1TiB --dry-run --format json";
        run(&format!("{job} --ranks {ranks}")).exits(0).json()
    };
    let (one, sixteen) = (estimate(1), estimate(16));
    assert_eq!(sixteen["ranks"], 16);
    let share = sixteen["memory_bytes"].as_f64().unwrap() / one["memory_bytes"].as_f64().unwrap();
    assert!((1.0 / 16.0..1.0 / 4.0).contains(&share), "{one} {sixteen}");
}

#[test]
fn the_resource_that_is_short_is_named() {
    let ran = run("analyze 7x7 --start d2 --measure solutions --memory 8GiB --dry-run").says("more disk than is free");
    assert!(!ran.stdout.contains("; raise the memory limit"), "{}", ran.stdout);
}

#[cfg(not(feature = "mpi"))]
#[test]
fn a_build_without_mpi_says_so() {
    run("analyze triangle15 --mpi").refuses("built without MPI");
}
