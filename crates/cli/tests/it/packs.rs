//! Level packs.

use pegsol_core::Board;
use serde_json::{Value, json};

use crate::support::{Ran, pegsol, run_on, sample};

fn solve(file: &str, more: &[&str]) -> Ran {
    pegsol(&[&["solve", &sample(&format!("batch/{file}"))], more].concat())
}

fn column(lines: &[Value], field: &str) -> Value {
    lines.iter().map(|line| line[field].clone()).collect()
}

/// Native pictures of the English board, each with a few pegs.
pub fn random_pack(levels: usize) -> String {
    let (board, mut random) = (Board::named("english").unwrap(), fastrand::Rng::with_seed(1));
    let mut level = |_| {
        let pegs = random.choose_multiple(board.holes(), 9);
        let mark = |cell| board.hole_at(cell).map_or('#', |hole| if pegs.contains(&hole) { 'o' } else { '.' });
        (0..7).flat_map(|row| (0..7).map(move |column| mark((row, column))).chain(['\n'])).collect::<String>()
    };
    (0..levels).map(&mut level).collect::<Vec<_>>().join("\n")
}

#[test]
fn levels_keep_their_names_and_targets() {
    let legend = ["--legend", "peg=2,empty=1,none=0"];
    let lines = solve("level-pack.json", &[&legend[..], &["--format", "json"]].concat()).exits(1).json_lines();
    assert_eq!(column(&lines, "name"), json!(["Warm-up", "Broken", "Leave two"]));
    assert_eq!(column(&lines, "verdict"), json!(["solvable", "impossible", "solvable"]));
    assert_eq!(lines[2]["goal"], json!({"pegs_left": 2}));
    solve("level-pack.json", &legend)
        .exits(1)
        .says("3 Leave two 16 5 2 pegs solvable")
        .says("2 solvable, 1 impossible");
    solve("level-pack.json", &[&legend[..], &["--level", "3"]].concat()).exits(0).says("Goal: 2 pegs anywhere");
}

#[test]
fn a_level_is_solved_to_its_own_finish_unless_a_flag_names_another() {
    let pack = r#"[{"board": ["oo."], "goal": "a1"}, {"board": ["oo."], "goal": "c1"}]"#;
    let lines = run_on("solve - --format json", pack).exits(1).json_lines();
    assert_eq!(column(&lines, "goal"), json!([["a1"], ["c1"]]));
    assert_eq!(column(&lines, "verdict"), json!(["impossible", "solvable"]));
    run_on("solve - --goal any", pack).exits(0).says("2 solvable");
}

#[test]
fn the_other_sample_packs() {
    let lines = solve("blank-line-separated.txt", &["--format", "json"]).exits(1).json_lines();
    assert_eq!(column(&lines, "verdict"), json!(["solvable", "solvable", "impossible", "solvable"]));
    assert_eq!(column(&lines, "level"), json!([1, 2, 3, 4]));
    assert_eq!(solve("count-then-boards.txt", &["--format", "json"]).json_lines().len(), 2);
    solve("blank-line-separated.txt", &["--steps"]).exits(1).says("Level 2,").says("Move 5:");
    assert_eq!(pegsol(&["show", &sample("batch/blank-line-separated.txt"), "--format", "json"]).json_lines().len(), 4);
}

#[test]
fn csv_has_a_designers_measures() {
    let ran = solve("blank-line-separated.txt", &["--goal", "d4", "--measure", "all", "--format", "csv"]).exits(1);
    let mut reader = csv::Reader::from_reader(ran.stdout.as_bytes());
    let rows: Vec<std::collections::HashMap<String, String>> = reader.deserialize().map(Result::unwrap).collect();
    let fields = ["level", "verdict", "solutions", "shortest", "first_jumps", "winning_first_jumps"];
    assert_eq!(rows.len(), 4);
    assert_eq!(fields.map(|field| &rows[1][field]), ["2", "solvable", "2", "5", "4", "2"]);
    assert_eq!(fields.map(|field| &rows[2][field]), ["3", "impossible", "0", "", "0", "0"]);
}

#[test]
fn a_bad_level_is_reported_and_the_rest_run() {
    let pack = "oo.\n#.#\n\nooo.\n#o\n.oo#\n\no.o\n#.#\n\n...\n#.#\n";
    let ran = run_on("solve - --format json", pack).exits(2);
    let lines = ran.json_lines();
    assert_eq!(column(&lines, "verdict"), json!(["solvable", null, "impossible", null]));
    assert!(
        lines[1]["error"].as_str().unwrap().contains("line 5")
            && ran.stderr.contains("level 4: the position has no pegs")
    );
    run_on("solve -", pack).exits(2).says("1 solvable, 1 impossible, 2 bad");
    assert_eq!(run_on("solve - --format csv", pack).exits(2).stdout.lines().count(), 5);
    assert_eq!(run_on("show - --format json", pack).exits(2).json_lines().len(), 4);
}

#[test]
fn a_limit_outranks_a_no() {
    let central = "##ooo##\n##ooo##\nooooooo\nooo.ooo\nooooooo\n##ooo##\n##ooo##\n";
    let lines = run_on("solve - --time-limit 0 --format json", format!("{central}\noo\n#o\n")).exits(3).json_lines();
    assert_eq!(column(&lines, "verdict"), json!(["unknown", "impossible"]));
}

/// Wiegleb's board, whose e1 to e1 takes minutes to refute.
const HARD_LEVEL: &str = r####"{"goal": "e1", "board": ["###o.o###", "###ooo###", "###ooo###", "ooooooooo", "ooooooooo",
    "ooooooooo", "###ooo###", "###ooo###", "###ooo###"]}"####;

#[test]
fn a_hard_level_starves_no_other() {
    let pack = format!(r#"[{HARD_LEVEL}, {HARD_LEVEL}, {{"board": ["oo."]}}]"#);
    let lines =
        run_on("solve - --time-limit 3s --threads 1 --measure solutions --format json", pack).exits(3).json_lines();
    assert_eq!(column(&lines, "verdict"), json!(["unknown", "unknown", "solvable"]));
    assert_eq!(column(&lines, "solutions"), json!([null, null, "1"]));
}

#[test]
fn a_time_limit_changes_no_answer_and_drops_no_level() {
    let solve =
        |levels, flags: &str| run_on(&format!("solve - --format json --measure solutions{flags}"), random_pack(levels));
    let (plain, timed) = (solve(200, "").exits(1).json_lines(), solve(200, " --time-limit 1h").exits(1).json_lines());
    for field in ["level", "verdict", "fewest_pegs", "solutions", "winning_first_jumps"] {
        assert_eq!(column(&plain, field), column(&timed, field));
    }
    assert_eq!(
        column(&solve(20_000, " --time-limit 0").exits(3).json_lines(), "level"),
        (1..=20_000).collect::<Value>()
    );
}

#[test]
fn order_and_answers_do_not_depend_on_threads() {
    let pack = random_pack(1200);
    let [one, three] =
        [1, 3].map(|n| run_on(&format!("solve - --format json --threads {n}"), &pack).exits(1).json_lines());
    assert_eq!(column(&three, "level"), (1..=1200).collect::<Value>());
    for field in ["pegs", "verdict", "fewest_pegs"] {
        assert_eq!(column(&one, field), column(&three, field));
    }
}

#[test]
fn names_stay_text() {
    let level = |name| json!({"name": name, "board": ["oo.", "#.#"]});
    let pack = json!([level("=1+1,\"x\""), level("\u{1b}[2J\u{7}two\nlines")]).to_string();
    for line in ["solve -", "solve - --steps", "solve - --format csv", "show -", "hint - --level 2"] {
        let stdout = run_on(line, &pack).exits(0).stdout;
        assert!(!stdout.contains(['\u{1b}', '\u{7}']) && stdout.contains(r"two\nlines"), "{stdout}");
    }
    run_on("solve - --format csv", &pack).says(r#"1,"'=1+1,""x""",square"#);
}

#[test]
fn other_commands_take_one_level() {
    for name in ["hint", "analyze"] {
        pegsol(&[name, &sample("batch/blank-line-separated.txt")]).refuses("--level");
        pegsol(&[name, &sample("batch/blank-line-separated.txt"), "--level", "5"]).refuses("1 to 4");
        pegsol(&[name, &sample("batch/blank-line-separated.txt"), "--level", "2"]).exits(0);
    }
}
