//! Joining analyses, and going on from a bare one.

use std::{fs, path::Path};

use fastrand::Rng;
use pegsol_analyzer::{Analysis, Control, Engine, Error, Job, Measure, Measures, Request, merge, status};
use pegsol_core::{Board, Grid, Position};

use crate::job_support::{analyze, answers, files, folder_of, job, json, no_time, run_with, stored};

fn merged(analyses: &[&Analysis]) -> Result<Analysis, Error> {
    merge(&Vec::from_iter(
        analyses.iter().zip(1..).map(|(&analysis, number)| (format!("part {number}"), analysis.clone())),
    ))
}

fn random_board(random: &mut Rng) -> Board {
    if random.u8(..4) == 0 {
        let (holes, density) = (Vec::from_iter((0..random.usize(4..9)).map(|hole| hole.to_string())), random.u8(4..11));
        let edges = holes.iter().flat_map(|a| holes.iter().filter(move |b| a < b).map(move |b| [a, b]));
        return Board::from_edges("random", &holes, &Vec::from_iter(edges.filter(|_| random.u8(..10) < density)))
            .unwrap();
    }
    let whole = Board::named(random.choice(["4x3", "4x4", "triangle10", "triangle15"]).unwrap()).unwrap();
    let (grid, missing) =
        (random.choice([Grid::Square, Grid::Diagonal, Grid::Triangular]).unwrap(), random.usize(..25));
    Board::new("random", grid, whole.holes().filter(|hole| hole.index() != missing).map(|hole| whole.cell(hole)))
        .unwrap()
}

/// Requests that together ask for these `measures` of every pair.
fn random_parts(board: &Board, measures: Measures, random: &mut Rng) -> Vec<Request> {
    let mut starts = [Vec::new(), Vec::new(), Vec::new()];
    board.holes().for_each(|hole| starts[random.usize(..3)].push(Position::from(hole)));
    let mut parts = Vec::new();
    for starts in starts.into_iter().filter(|starts| !starts.is_empty()) {
        // The reachable levels take two measures in one run.
        let goes_first = |&measure: &Measure| [Measure::Reachable, Measure::Levels].contains(&measure) || random.bool();
        let (first, second): (Vec<_>, Vec<_>) = measures.iter().partition(goes_first);
        for measures in [first, second] {
            let part = Request::new(board.clone()).starts(starts.clone()).measures(measures.into_iter().collect());
            parts.extend(if random.u8(..3) == 0 {
                board.holes().map(|it| part.clone().finish(it)).collect()
            } else {
                vec![part]
            });
        }
    }
    parts
}

#[test]
fn the_parts_of_a_request_add_up_to_one_run_in_any_order() {
    let mut solvable = 0;
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        let board = random_board(random);
        // A dense board has millions of solutions up to order.
        let is_quick = |&measure: &Measure| measure != Measure::Unordered || board.jumps().len() <= 36;
        let measures = Measure::ALL.iter().copied().filter(|_| random.bool()).filter(is_quick).collect();
        let whole = run_with(&Job::new(Request::new(board.clone()).measures(measures)), Control::default()).0.analysis;
        let mut parts = Vec::new();
        for request in random_parts(&board, measures, random) {
            let (job, engine) =
                (Job::new(request), random.choice([Engine::Auto, Engine::Search, Engine::Census]).unwrap());
            let controls = [Control::default().with_engine(engine)].into_iter().chain(random.bool().then(no_time));
            parts.extend(
                controls.map(|control| {
                    Analysis::from_json(job.run(&control).unwrap().analysis.to_json().as_bytes()).unwrap()
                }),
            );
        }
        let mut parts = Vec::from_iter(&parts);
        let at_once = merged(&parts).unwrap();
        random.shuffle(&mut parts);
        let one_by_one = parts.iter().fold(parts[0].clone(), |so_far, part| merged(&[part, &so_far]).unwrap());
        assert_eq!([&at_once, &one_by_one].map(answers), [&whole, &whole].map(answers), "seed {seed}");
        assert_eq!(merged(&parts).unwrap().starts, at_once.starts, "seed {seed}");
        for analysis in [&whole, &at_once, parts[0], parts[1]] {
            assert_eq!(merged(&[analysis, analysis]).unwrap().to_json(), analysis.to_json(), "seed {seed}");
        }
        solvable += usize::from(whole.summary.solvable_pairs > 0);
    }
    assert!(solvable > 20, "{solvable}");
}

fn read(folder: &Path) -> Analysis {
    Analysis::from_json(&fs::read(folder.join("analysis.json")).unwrap()).unwrap()
}

/// The same, with another value in a field of a solvable finish.
fn edited(analysis: &Analysis, field: &str, value: serde_json::Value) -> Analysis {
    let mut json = json(analysis);
    let finishes = json["starts"][0]["finishes"].as_array_mut().unwrap();
    finishes.iter_mut().find(|finish| finish["verdict"] == "solvable").unwrap()[field] = value;
    json["summary"].as_object_mut().unwrap().remove("fewest_moves");
    Analysis::from_json(json.to_string().as_bytes()).unwrap()
}

#[test]
fn the_tightest_bounds_are_kept() {
    let bounded = read(stored("job-v2-bounds").path());
    let bounds = |analysis: &Analysis| analysis.starts[0].finishes[0].shortest.bounds().unwrap();
    let verdict_only = analyze("triangle66 start=a2 finish=j11");
    let higher = edited(&bounded, "shortest_at_least", (bounds(&bounded).at_least + 1).into());
    let all = merged(&[&verdict_only, &higher, &bounded]).unwrap();
    assert_eq!((bounds(&all).at_least, bounds(&all).at_most), (bounds(&higher).at_least, bounds(&bounded).at_most));
    assert!(!all.complete && all.implies(&bounded) && !bounded.implies(&all));
}

#[test]
fn a_contradiction_names_both_sources() {
    let (other, honest) = (analyze("triangle15 start=a2"), analyze("triangle15 start=b3 finish=c5 solutions"));
    let reversed = edited(&analyze("triangle15 start=c5 finish=b3 solutions"), "solutions", "1551".into());
    let message = merged(&[&other, &honest, &other, &reversed]).unwrap_err().to_string();
    assert!(
        message.starts_with("part 2 and part 4 contradict") && message.contains("1,550 in one and 1,551"),
        "{message}"
    );
    // Only the games of the one show that the count of the other is wrong.
    let wrong = edited(&honest, "solutions", "1549".into());
    let message = merged(&[&analyze("triangle15 start=b3 games"), &wrong]).unwrap_err().to_string();
    assert!(message.starts_with("part 1 and part 2 contradict"), "{message}");
}

#[test]
fn false_evidence_and_other_boards_are_refused() {
    let honest = analyze("triangle15 start=a1");
    let refusal = |other: &Analysis| merged(&[&honest, other]).unwrap_err().to_string();
    assert!(
        refusal(&edited(&honest, "solution", "a3-a1".into()))
            .starts_with("part 2 is not valid: a1 to a1: its solution")
    );
    assert!(refusal(&analyze("triangle10")).contains("part 1 and part 2 are of different boards"));
}

fn bare(analysis: &Analysis) -> tempfile::TempDir {
    folder_of(&[("analysis.json".into(), analysis.to_json().into_bytes())].into())
}

#[test]
fn a_run_goes_on_from_a_bare_analysis() {
    let earlier =
        merged(&[&analyze("triangle15 start=a1 all,games,sweeps"), &analyze("triangle15 finish=c5")]).unwrap();
    let (folder, again) = (bare(&earlier), job("triangle15 start=a1 all"));
    assert!(
        status(folder.path()).unwrap().complete
            && again.clone().out(folder.path()).estimate(&no_time()).unwrap().censuses == 0
    );
    for notice in ["are taken up", ""] {
        let (outcome, notices) = run_with(&again.clone().out(folder.path()), no_time());
        assert!(outcome.done && notices.contains(notice) && notices.is_empty() == notice.is_empty(), "{notices}");
        assert_eq!(read(folder.path()).starts, earlier.starts);
    }
    let whole = "triangle15 all,games,sweeps";
    assert_eq!(
        answers(&run_with(&job(whole).out(folder.path()), Control::default()).0.saved.unwrap()),
        answers(&analyze(whole))
    );

    let bounded = read(stored("job-v2-bounds").path());
    let job = job("triangle66 start=a2 finish=j11 shortest");
    assert_eq!(run_with(&job.out(bare(&bounded).path()), no_time()).0.analysis.starts, bounded.starts);
}

#[test]
fn a_bare_analysis_that_is_false_is_refused_untouched() {
    let folder = bare(&edited(&analyze("triangle15 start=a1"), "solution", "a3-a1".into()));
    let before = files(folder.path());
    let error = job("triangle15").out(folder.path()).run(&Control::default()).unwrap_err();
    assert!(error.to_string().contains("analysis.json is not valid") && files(folder.path()) == before, "{error}");
}
