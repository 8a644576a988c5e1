//! `pegsol hint`: which jumps keep the goal in reach, without the solution.

use anyhow::Result;
use pegsol_analyzer::{Hint, Solver, VerdictKind};
use pegsol_core::Solution;
use serde_json::json;

use crate::{
    args::{
        flags::{EngineFlag, Limits, NotationFlag},
        setup::{GoalFlags, Puzzle, StartFlags},
    },
    exit::Exit,
    terminal::{
        output::Format,
        table::{Columns, paragraph},
        text::{counted, stopped_by},
    },
    views::{
        explain,
        json::JsonResult,
        picture::{self, tinted},
    },
};

/// Mark each legal jump as winning or losing, without giving the solution away
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol hint position.txt
  pegsol hint english --vacant d2,d3 --goal d4
  pegsol hint levels.json --level 3

Exit codes: 0 the game can be won, 1 it is lost, 2 bad input, 3 stopped at a limit.")]
pub struct Args {
    #[command(flatten)]
    start: StartFlags,
    #[command(flatten)]
    goal: GoalFlags,
    /// How to write jumps: d2-d4, 5-17, or `1 3 3 3`
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    notation: NotationFlag,
    /// What decides the verdicts
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    engine: EngineFlag,
    /// The form of the output
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: Format,
}

pub fn run(args: Args, limits: &Limits) -> Result<Exit> {
    let puzzle = args.start.one_puzzle(&args.goal)?;
    let board = &puzzle.start.board;
    let mut hint = Solver::new(board).hint(puzzle.start.pegs, puzzle.goal, &limits.begin(args.engine)?.control)?;
    hint.options.sort_by_key(|option| option.0);
    let write = |jump| Solution::from_iter([jump]).write_counting(board, args.notation.into(), puzzle.start.count_from);
    let options: Vec<_> = hint.options.iter().map(|&(jump, verdict)| (write(jump), verdict)).collect();

    let mut result = JsonResult::of_puzzle("pegsol-hint", &puzzle);
    result.add(json!({"verdict": hint.verdict}));
    if let Some(reason) = &hint.reason {
        result.add(json!({"reason": reason.kind()}));
        if let Some(weights) = reason.weights(board) {
            result.add(json!({"pagoda": weights}));
        }
    }
    if let Some(fewest) = hint.fewest {
        result.add(json!({"fewest_pegs": fewest.pegs, "fewest_pegs_proved": fewest.proved}));
    }
    let listed: Vec<_> = options.iter().map(|(jump, verdict)| json!({"jump": jump, "verdict": verdict})).collect();
    result.add(json!({"options": listed}));
    result.add_limit(hint.limit);
    args.format.print(&result, |_| page(&puzzle, &hint, &options))?;
    Ok(Exit::of(hint.verdict == VerdictKind::Solvable, hint.limit))
}

fn page(puzzle: &Puzzle, hint: &Hint, options: &[(String, VerdictKind)]) -> String {
    let mut page = picture::puzzle(puzzle);
    let winning = options.iter().filter(|(_, verdict)| *verdict == VerdictKind::Solvable).count();
    match (hint.verdict, &hint.reason) {
        (_, Some(reason)) => page += &explain::impossible(puzzle, reason, hint.fewest),
        (verdict, _) if puzzle.goal.is_met(puzzle.start.pegs) => {
            page += &explain::verdict(verdict, "Solved", ": the goal is already met.");
        }
        (verdict @ VerdictKind::Solvable, _) => {
            let of = counted(options.len(), "legal jump");
            page +=
                &explain::verdict(verdict, "Solvable", &format!(": the goal stays in reach after {winning} of {of}."));
        }
        _ => {}
    }
    page.extend(hint.limit.map(|limit| paragraph(&format!("Some jumps are unknown: {}.", stopped_by(limit)))));
    let row = |(jump, verdict): &(String, VerdictKind)| {
        let word = match verdict {
            VerdictKind::Solvable => "winning",
            VerdictKind::Impossible => "losing",
            VerdictKind::Unknown => "unknown",
        };
        vec![jump.clone(), tinted(word, *verdict).to_string()]
    };
    let rows: Vec<_> = options.iter().map(row).collect();
    if rows.is_empty() {
        page
    } else {
        page + "\n" + &Columns::default().left("jump", 0).left("verdict", 0).table(&rows)
    }
}
