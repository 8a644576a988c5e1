//! `verify --deep`, and the proofs that `solve` draws.

use serde_json::{Value, json};

use crate::support::{Desk, root, run};

#[test]
fn a_true_analysis_is_rechecked_whole() {
    let desk = Desk::new();
    desk.run("analyze triangle15 --measure all --out run").exits(0);
    let audit = desk.run("verify run --deep --format json").exits(0).json();
    assert_eq!(audit["rechecked"], json!({"exhaustions": 21, "bounds": 54, "counts": 69}));
    assert_eq!(audit["unchecked"], json!({"exhaustions": 0, "bounds": 0, "counts": 0}));
    assert_eq!((&audit["valid"], &audit["exhaustions"]), (&json!(true), &json!(0)));
}

fn raise(count: &mut Value, more: u128) -> Option<()> {
    *count = (count.as_str()?.parse::<u128>().ok().filter(|&count| count > 0)? + more).to_string().into();
    Some(())
}

/// Each of these keeps a result consistent with itself. `None` if it does not apply.
const FORGERIES: [fn(&mut Value) -> Option<()>; 4] = [
    |result| {
        let result = result.as_object_mut()?;
        ["solution", "jumps", "moves", "left", "shortest"].iter().try_for_each(|key| result.remove(*key).map(drop))?;
        result.extend(json!({"verdict": "impossible", "reason": "exhaustion", "solutions": "0"}).as_object()?.clone());
        result.get_mut("winning_first_jumps").map(|count| *count = 0.into())
    },
    |result| raise(&mut result["reachable"], 1),
    |result| raise(&mut result["solutions"], 1 << 64),
    // The solution that was found first is called the shortest.
    |result| {
        let first = result["first"].take();
        (first["moves"].as_u64()? > result["shortest"].as_u64()?).then_some(())?;
        (result["solution"], result["moves"]) = (first["solution"].clone(), first["moves"].clone());
        result["shortest"] = first["moves"].clone();
        Some(())
    },
];

#[test]
fn forgeries_that_plain_verify_lets_through_are_found() {
    let (desk, mut random, mut caught) = (Desk::new(), fastrand::Rng::with_seed(0), [0; FORGERIES.len()]);
    for _ in 0..24 {
        let (rows, holes) = (random.usize(3..=4), random.choice([(1, 1), (2, 1), (1, 2), (3, 3)]).unwrap());
        let grid = random.choice(["square", "triangular", "diagonal"]).unwrap();
        let vacant = random.usize(1..=rows * 4);
        let problem = format!(
            "solve 4x{rows} --grid {grid} --vacant {vacant} --goal {} --format json",
            holes.0 + 4 * holes.1 - 4
        );
        let true_result = desk.run(&format!("{problem} --measure reachable,solutions,shortest")).json();
        desk.write("true.json", true_result.to_string());
        desk.run("verify true.json --deep").exits(0).says("Valid");
        for (forge, caught) in FORGERIES.iter().zip(&mut caught) {
            let mut result = true_result.clone();
            result["first"] = desk.run(&problem).json();
            if forge(&mut result).is_some() {
                result.as_object_mut().unwrap().remove("first");
                desk.write("forged.json", result.to_string());
                desk.run("verify forged.json").exits(0);
                desk.run("verify forged.json --deep").exits(1).says("it is said to");
                *caught += 1;
            }
        }
    }
    assert!(caught.iter().all(|&count| count >= 3), "{caught:?}");
}

#[test]
fn a_forged_analysis_is_found() {
    let desk = Desk::new();
    let text = desk.run("analyze triangle15 --measure solutions --format json").exits(0).stdout;
    desk.write("forged.json", text.replace("\"6816\"", "\"18446744073709558432\""));
    desk.run("verify forged.json").exits(0);
    desk.run("verify forged.json --deep").exits(1).says("a1 to a1: it is said to have 18446744073709558432 solutions");
}

#[test]
fn what_is_not_reached_is_listed_and_not_called_valid() {
    let english = root().join("results/english/analysis.json");
    for (limit, name) in [("--time-limit 100ms", "time"), ("--memory 16MiB", "memory")] {
        let line = format!("verify {} --deep {limit}", english.display());
        let audit = run(&format!("{line} --format json")).exits(3).json();
        assert!(audit["valid"].is_null() && audit["limit"] == name && audit["unchecked"]["counts"] == 158, "{audit}");
    }
    let page = run(&format!("verify {} --deep --time-limit 0", english.display())).exits(3).says("Not reached").stdout;
    assert!(!page.contains("Valid"), "{page}");
}

#[test]
fn a_limit_on_moves_is_rechecked_and_its_regions_are_drawn() {
    let (desk, problem) = (Desk::new(), "solve 6x6 --vacant a1 --goal a1 --max-moves 14");
    desk.run(problem).exits(1).says("Each of the 15 regions below is full").says("at least 15 moves");
    desk.run(&format!("{problem} --out run")).exits(1);
    assert_eq!(desk.run("verify run --deep --format json").exits(0).json()["rechecked"]["exhaustions"], 1);
    assert!(!run("solve triangle15 --max-moves 8").exits(1).stdout.contains("regions"));
}

#[test]
fn a_proof_by_class_is_drawn() {
    let page = run("solve english --goal d3").exits(1).says("Every jump changes two marked holes or none").stdout;
    assert_eq!(page.matches("pegs on these marks").count(), 1, "{page}");
    assert!(run("solve french").exits(1).stdout.matches("an even number of pegs on these marks").count() >= 2);
}
