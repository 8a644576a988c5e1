//! Whole analyses of graphs and of lists of lines, against a plain count that knows only what was listed.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fastrand::Rng;
use pegsol_analyzer::{Analysis, Control, Engine, Job, Problem, Request, Solver};
use pegsol_core::{Board, Goal, Position};
use serde_json::{Value, json};

use crate::job_support::run_with;

/// A board as its jumps, each (from, over, to).
struct Plain {
    holes: usize,
    jumps: BTreeSet<[usize; 3]>,
}

/// What some of the games that come to a position have in common: where their last jump landed, the jumps of their last
/// move, and those of their longest.
type Arrival = (Option<usize>, u32, u32);

#[derive(Clone, Default)]
struct Reached {
    sequences: u128,
    odds: f64,
    /// The fewest moves of each kind of game.
    moves: HashMap<Arrival, u32>,
}

impl Plain {
    fn children(&self, pegs: u32) -> Vec<([usize; 3], u32)> {
        let is_legal = |&&[from, over, to]: &&[usize; 3]| pegs >> from & pegs >> over & !(pegs >> to) & 1 == 1;
        self.jumps
            .iter()
            .filter(is_legal)
            .map(|&jump| (jump, jump.iter().fold(pegs, |pegs, hole| pegs ^ 1 << hole)))
            .collect()
    }

    /// Every position that `start` reaches, most pegs first.
    fn play(&self, start: u32) -> Vec<(u32, Reached)> {
        let mut level =
            BTreeMap::from([(start, Reached { sequences: 1, odds: 1.0, moves: [((None, 0, 0), 0)].into() })]);
        let mut all = Vec::new();
        while !level.is_empty() {
            let mut next = BTreeMap::<u32, Reached>::new();
            for (&pegs, here) in &level {
                let children = self.children(pegs);
                for &([from, _, to], child) in &children {
                    let there = next.entry(child).or_default();
                    there.sequences += here.sequences;
                    there.odds += here.odds / children.len() as f64;
                    for (&(landed, run, longest), &moves) in &here.moves {
                        let (run, moves) = if landed == Some(from) { (run + 1, moves) } else { (1, moves + 1) };
                        let fewest = there.moves.entry((Some(to), run, longest.max(run))).or_insert(moves);
                        *fewest = moves.min(*fewest);
                    }
                }
            }
            all.extend(std::mem::replace(&mut level, next));
        }
        all
    }

    fn assert_start(&self, vacant: usize, start: &Value, case: &str) {
        let reached = self.play(((1 << self.holes) - 1) ^ 1 << vacant);
        let stuck: Vec<_> = reached.iter().filter(|(pegs, _)| self.children(*pegs).is_empty()).collect();
        let expected = json!({
            "reachable": reached.len().to_string(),
            "fewest_pegs": stuck.last().unwrap().0.count_ones(),
            "most_pegs_stuck": stuck[0].0.count_ones(),
            "games": stuck.iter().map(|(_, end)| end.sequences).sum::<u128>().to_string(),
        });
        assert_has(start, &expected, case);
        for (hole, finish) in start["finishes"].as_array().unwrap().iter().enumerate() {
            let Some((_, end)) = reached.iter().find(|(pegs, _)| *pegs == 1 << hole) else {
                assert_has(finish, &json!({"verdict": "impossible", "solutions": "0"}), case);
                continue;
            };
            let mut winning = BTreeSet::from([1 << hole]);
            for &(pegs, _) in reached.iter().rev() {
                if self.children(pegs).iter().any(|(_, child)| winning.contains(child)) {
                    winning.insert(pegs);
                }
            }
            let expected = json!({
                "verdict": "solvable",
                "winning": winning.len().to_string(),
                "solutions": end.sequences.to_string(),
                "shortest": end.moves.values().min(),
                "sweep": end.moves.keys().map(|arrival| arrival.2).max(),
                "finishing_sweep": end.moves.keys().map(|arrival| arrival.1).max(),
            });
            assert_has(finish, &expected, case);
            assert!((finish["odds"].as_f64().unwrap() / end.odds - 1.0).abs() < 1e-9, "{case}");
        }
    }
}

fn assert_has(found: &Value, expected: &Value, case: &str) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(&found[field], value, "{case}: {field} in {found}");
    }
}

fn names(holes: usize) -> Vec<String> {
    (0..holes).map(|hole| format!("v{hole}")).collect()
}

fn graph(holes: usize, is_edge: impl FnMut(&[usize; 2]) -> bool) -> (Board, Plain) {
    let edges: Vec<[usize; 2]> = (0..holes).flat_map(|b| (0..b).map(move |a| [a, b])).filter(is_edge).collect();
    let steps = || edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]);
    let onward = |[x, y]: [usize; 2]| steps().filter(move |&[at, z]| at == y && z != x).map(move |[_, z]| [x, y, z]);
    let named: Vec<_> = edges.iter().map(|edge| edge.map(|hole| format!("v{hole}"))).collect();
    (
        Board::from_edges("graph", &names(holes), &named).unwrap(),
        Plain { holes, jumps: steps().flat_map(onward).collect() },
    )
}

fn random_lines(holes: usize, random: &mut Rng) -> (Board, Plain) {
    let (mut order, mut lines): (Vec<usize>, Vec<[usize; 3]>) = ((0..holes).collect(), Vec::new());
    for _ in 0..random.usize(holes..3 * holes) {
        random.shuffle(&mut order);
        lines.push([order[0], order[1], order[2]]);
    }
    let named: Vec<_> = lines.iter().map(|line| line.map(|hole| format!("v{hole}"))).collect();
    let jumps = lines.iter().flat_map(|&[a, b, c]| [[a, b, c], [c, b, a]]).collect();
    (Board::from_lines("lines", &names(holes), &named).unwrap(), Plain { holes, jumps })
}

fn analyze(board: &Board, measures: &str, engine: Engine) -> Value {
    let job = Job::new(Request::new(board.clone()).measures(measures.parse().unwrap()));
    let analysis = run_with(&job, Control::default().with_engine(engine)).0.analysis;
    let text = analysis.to_json();
    assert_eq!(Analysis::from_json(text.as_bytes()).unwrap(), analysis);
    serde_json::from_str(&text).unwrap()
}

#[test]
fn random_boards_agree_with_a_plain_count_on_every_measure() {
    let mut solvable = 0;
    let cases = std::env::var("PEGSOL_CASES").map_or(36, |cases| cases.parse().unwrap());
    for seed in 0..cases {
        let random = &mut Rng::with_seed(seed);
        let (holes, density) = (random.usize(3..=8), random.u8(3..9));
        let (board, plain) =
            if seed % 2 == 0 { graph(holes, |_| random.u8(..10) < density) } else { random_lines(holes, random) };
        let analysis =
            analyze(&board, "all,games,sweeps", [Engine::Auto, Engine::Search, Engine::Census][seed as usize % 3]);
        for (vacant, start) in analysis["starts"].as_array().unwrap().iter().enumerate() {
            plain.assert_start(vacant, start, &format!("seed {seed}, start {vacant}"));
        }
        solvable += u64::from(analysis["summary"]["solvable_pairs"] != 0);
    }
    assert!(solvable > cases / 2);
}

#[test]
fn distinct_figures_are_given_just_where_the_symmetries_are_known() {
    let (five, six) = (graph(5, |_| true).0, graph(6, |_| true).0);
    let known = analyze(&five, "reachable,levels", Engine::Auto);
    // In a complete graph, a finish is either the start's own hole or any other.
    assert_eq!(known["summary"]["distinct_solvable_pairs"], 2);
    assert_eq!(known["starts"][0]["levels"][1], json!({"pegs": 3, "positions": "6", "distinct": "1"}));
    assert!(!analyze(&six, "all", Engine::Auto).to_string().contains("distinct"));
    let problem = Problem::new(six.complement(six.holes_named("v0").unwrap()), Goal::Any);
    let solved = Solver::new(&six).solve(&problem.measures("all".parse().unwrap()), &Control::default()).unwrap();
    let solved = serde_json::to_string(&solved.to_json(&|_| String::new())).unwrap();
    assert!(solved.contains("positions") && !solved.contains("distinct"));
}

#[test]
fn boards_of_thousands_of_lines_are_solved_and_refuted() {
    // Two leaves on one vertex of a clique. Pegs on both can be cleared only through that vertex.
    let with_leaves = graph(16, |&[a, b]| b < 14 || a == 0);
    assert!(with_leaves.0.jumps().len() > 2 * 512);
    let mut verdicts = BTreeSet::new();
    for (seed, engine) in (0..24).zip([Engine::Auto, Engine::Search, Engine::Census].into_iter().cycle()) {
        let (board, plain) = &with_leaves;
        let random = &mut Rng::with_seed(seed);
        let (start, finish) = (random.u32(..) & random.u32(..) & 0x1ff | 0xc000, 1 << random.usize(12..16));
        let problem =
            Problem::new(Position::from_bits(start.into()), Goal::Pattern(Position::from_bits(finish.into())));
        let solved = Solver::new(board).solve(&problem, &Control::default().with_engine(engine)).unwrap();
        let is_solvable = plain.play(start).iter().any(|(pegs, _)| *pegs == finish);
        assert_eq!(
            (solved.verdict.solution().is_some(), solved.verdict.reason().is_none()),
            (is_solvable, is_solvable)
        );
        verdicts.insert(is_solvable);
    }
    assert_eq!(verdicts.len(), 2);

    let complete = graph(32, |_| true).0;
    let hole = complete.holes_named("v7").unwrap();
    let problem = Problem::new(complete.complement(hole), Goal::Pattern(hole));
    let solved = Solver::new(&complete).solve(&problem, &Control::default()).unwrap();
    assert_eq!(solved.verdict.solution().unwrap().jumps().len(), 30);
}
