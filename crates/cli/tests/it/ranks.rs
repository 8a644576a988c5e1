//! `analyze --mpi` under Open MPI, on this machine's loopback.

use std::{
    collections::HashMap,
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use pegsol_core::{Board, Position};
use serde_json::Value;

use crate::support::{Desk, Ran};

/// A job that takes long enough to be killed in the middle.
const JOB: &str = "analyze english --start d3 --finish d3 --measure reachable,winning,solutions --format json";

fn mpirun(desk: &Desk, ranks: usize, line: &str) -> Command {
    let mut command = Command::new("mpirun");
    command.args("--allow-run-as-root --oversubscribe --mca btl self,vader --mca oob_tcp_if_include lo -n".split(' '));
    command.args([&ranks.to_string(), env!("CARGO_BIN_EXE_pegsol")]).args(line.split(' ')).arg("--mpi");
    command.current_dir(desk.0.path()).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn run(desk: &Desk, ranks: usize, line: &str) -> Ran {
    mpirun(desk, ranks, line).output().unwrap().into()
}

/// The positions that `start` reaches, and the games that end in each of those with one peg.
fn plain_count(board: &Board, start: Position) -> (usize, HashMap<Position, u128>) {
    let (mut level, mut reachable) = (HashMap::from([(start, 1)]), 1);
    for _ in 1..start.len() {
        let mut next = HashMap::new();
        for (&pegs, ways) in &level {
            board.legal_jumps(pegs).for_each(|jump| *next.entry(pegs ^ jump.mask()).or_default() += ways);
        }
        (reachable, level) = (reachable + next.len(), next);
    }
    (reachable, level)
}

#[test]
fn one_to_four_ranks_agree_with_a_plain_count() {
    let (desk, mut random, mut solvable) = (Desk::new(), fastrand::Rng::with_seed(0), 0);
    for (name, ranks) in ["5x5", "3x9", "english", "triangle28"].into_iter().cycle().zip([1, 2, 3, 4, 4, 3, 2]) {
        let board = Board::named(name).unwrap();
        let start: Position = random.choose_multiple(board.holes(), 18).into_iter().collect();
        let vacant = board.hole_names(board.complement(start)).join(",");
        let line = format!("analyze {name} --start {vacant} --measure all --engine census --threads 1 --format json");
        let (analysis, (reachable, endings)) = (run(&desk, ranks, &line).exits(0).json(), plain_count(&board, start));
        assert_eq!(analysis["starts"][0]["reachable"], reachable.to_string(), "{line} on {ranks}");
        for finish in analysis["starts"][0]["finishes"].as_array().unwrap() {
            let hole = board.holes_named(finish["hole"].as_str().unwrap()).unwrap();
            assert_eq!(finish["solutions"], endings.get(&hole).unwrap_or(&0).to_string(), "{line} on {ranks}");
        }
        solvable += endings.len();
    }
    assert!(solvable > 5, "{solvable} pairs say little");
}

fn figures(analysis: &Value) -> [Value; 3] {
    let start = &analysis["starts"][0];
    [&start["reachable"], &start["finishes"][0]["winning"], &start["finishes"][0]["solutions"]].map(Value::clone)
}

#[test]
fn a_killed_rank_ends_them_all_and_any_number_resume() {
    let expected = figures(&Desk::new().run(JOB).exits(0).json());
    for after in [None, Some(2)] {
        let (desk, job) = (Desk::new(), format!("{JOB} --out out --threads 1"));
        let mut launcher = mpirun(&desk, 3, &format!("{job} --save-every 20ms --scratch local")).spawn().unwrap();
        while desk.shell("ls out/job/scratch/*/*/checkpoint").code != Some(0) {
            assert!(launcher.try_wait().unwrap().is_none(), "the job ended before it had a checkpoint");
            thread::sleep(Duration::from_millis(10));
        }
        let ranks = fs::read_to_string(format!("/proc/{0}/task/{0}/children", launcher.id())).unwrap();
        desk.shell(&format!("kill -9 {}", ranks.split_whitespace().last().unwrap())).exits(0);
        assert!(!launcher.wait_with_output().unwrap().status.success());
        fs::remove_dir_all(desk.path("local")).unwrap();
        let resumed = after.map_or_else(|| desk.run(&job), |ranks| run(&desk, ranks, &job)).exits(0);
        assert!(!resumed.stderr.contains("recomputed"), "{}", resumed.stderr);
        assert_eq!(figures(&resumed.json()), expected);
    }
}

#[test]
fn a_fault_ends_all_ranks_with_one_message() {
    let desk = Desk::new();
    for (line, cause) in [("analyze --no-such-flag", "unexpected argument"), ("analyze no-such-board", "no-such-board")]
    {
        let ran = run(&desk, 3, line).exits(2);
        assert_eq!(ran.stderr.matches("error:").count(), 1, "{}", ran.stderr);
        ran.refuses(cause);
    }
    // Only the last rank has a limit on the size of its files, which to it is a full disk.
    let job = format!("{JOB} --out out --save-every 1ms --threads 1 --mpi");
    let start = "mpirun --allow-run-as-root --oversubscribe --mca btl self,tcp --mca btl_tcp_if_include lo";
    let limited = format!("sh -c 'trap \"\" XFSZ; ulimit -f 8; exec \"$0\" {job}' \"$0\"");
    let ran = desk.shell(&format!("{start} -n 2 \"$0\" {job} : -n 1 {limited} </dev/null")).exits(2);
    assert_eq!(ran.stderr.matches("error:").count(), 1, "{}", ran.stderr);
    ran.refuses("on rank 2; the disk is full");
}
