//! The measures `games` and `sweeps`, against published figures and through every command.

use std::fs;

use serde_json::{Value, json};

use crate::support::{pegsol, run, run_on, write};

fn column(endings: &Value, name: &str) -> Vec<String> {
    endings.as_array().unwrap().iter().map(|row| row[name].as_str().unwrap().to_owned()).collect()
}

fn pair<'a>(analysis: &'a Value, vacant: &str, finish: &str) -> &'a Value {
    let start = analysis["starts"].as_array().unwrap().iter().find(|start| start["vacant"] == json!([vacant])).unwrap();
    start["finishes"].as_array().unwrap().iter().find(|entry| entry["hole"] == finish).unwrap()
}

/// Bill Butler's totals, less the wins that they count twice.
#[test]
fn triangle15_has_butlers_games() {
    let analysis = run("analyze triangle15 --measure games --format json").exits(0).json();
    let games = [0, 1, 3, 4].map(|start| analysis["starts"][start]["games"].as_str().unwrap());
    assert_eq!(games, ["568630", "294543", "1149568", "137846"]);
    let mut by_pegs = column(&analysis["starts"][0]["endings"], "games");
    by_pegs.reverse();
    assert_eq!(by_pegs[..8], ["29760", "139614", "259578", "123664", "14844", "844", "324", "2"]);
    assert_eq!((&analysis["version"], &analysis["extensions"]), (&json!(2), &json!(["games"])));
}

/// George Bell's finishing sweeps. The larger board is beyond a quick census.
#[test]
fn triangles_have_bells_sweeps() {
    let analysis = run("analyze triangle21 --start c5 --measure sweeps --format json").exits(0).json();
    assert_eq!(["a1", "a4"].map(|finish| pair(&analysis, "c5", finish)["finishing_sweep"].as_u64()), [Some(9); 2]);
    let solved =
        run("solve triangle36 --vacant c5 --goal a1 --measure sweeps --memory 512MiB --format json").exits(0).json();
    assert_eq!((&solved["sweep"], &solved["finishing_sweep"]), (&json!(18), &json!(18)));
}

#[test]
fn all_leaves_them_out() {
    let solved = run("solve triangle15 --measure all --format json").exits(0).json();
    assert!(solved.get("games").is_none() && solved.get("sweep").is_none());
}

#[test]
fn verify_replays_every_game_of_a_folder() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("job");
    let analyze = |measures| pegsol(&["analyze", "triangle15", "--measure", measures, "--out", out.to_str().unwrap()]);
    analyze("sweeps").exits(0).says("finishing sweep");
    analyze("all,games").exits(0).says("568,630");
    let path = out.join("analysis.json");
    pegsol(&["verify", path.to_str().unwrap()]).exits(0);

    let sound: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    let faults = [
        ("/finishes/0/sweep", json!(1), "longest move of its sweep_solution"),
        ("/finishes/0/finishing_sweep", json!(0), "last move of its finishing_sweep_solution"),
        ("/finishes/0/sweep_solution", json!("a3-a1"), "its sweep_solution leaves"),
        ("/shortest_game", json!("a3-a1"), "where a jump is left"),
        ("/shortest_game", sound["starts"][0]["finishes"][0]["solution"].clone(), "the most that a game leaves"),
        ("/games", json!("598390"), "add up to 568630"),
    ];
    for (place, value, fault) in faults {
        let mut analysis = sound.clone();
        *analysis["starts"][0].pointer_mut(place).unwrap() = value;
        pegsol(&["verify", &write(folder.path(), "wrong.json", analysis.to_string())]).exits(1).says(fault);
    }
}

#[test]
fn solve_writes_the_games_in_its_notation() {
    let solved = run("solve 4x1 --vacant c1 --measure games,sweeps --notation numbers --format json").exits(0).json();
    for game in ["solution", "shortest_game", "sweep_solution", "finishing_sweep_solution"] {
        assert_eq!(solved[game], "1-3, 4-2", "{game}");
    }
    run("solve triangle15 --measure games,sweeps").exits(0).says("Finishing sweep").says("sequences stuck games");
}

#[test]
fn a_pack_has_them_as_columns() {
    let ran = run_on(
        "solve - --measure games,sweeps --format csv",
        r#"{"levels": [{"name": "won", "board": ["oo.o."]}, {"name": "lost", "board": ["oo..o"]}]}"#,
    )
    .exits(1);
    let mut rows = csv::Reader::from_reader(ran.stdout.as_bytes());
    let names = rows.headers().unwrap().clone();
    let cells = |row: csv::StringRecord| {
        ["games", "shortest_game", "sweep"]
            .map(|name| row[names.iter().position(|other| other == name).unwrap()].to_owned())
    };
    let rows: Vec<_> = rows.records().map(Result::unwrap).map(cells).collect();
    assert_eq!(rows, [["2", "a1-c1, d1-b1", "2"], ["1", "a1-c1", ""]]);
}
