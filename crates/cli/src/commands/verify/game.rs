//! Checking a list of moves.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use pegsol_analyzer::{Lost, Solver, VerdictKind};
use pegsol_core::{
    Notation, Position, Solution,
    read::{Game, GameOptions, read_game},
};
use serde::Serialize;

use super::Args;
use crate::{
    args::{
        advice,
        flags::Limits,
        input,
        setup::{Head, Puzzle},
    },
    exit::Exit,
    terminal::{
        table::paragraph,
        text::{counted, stopped_by},
    },
    views::{answer::Stopped, explain, picture},
};

/// `jumps`, `moves` and `left` describe the game up to its first illegal jump.
#[derive(Serialize)]
struct Checked {
    #[serde(flatten)]
    head: Head,
    legal: bool,
    solved: bool,
    jumps: usize,
    moves: usize,
    left: Vec<String>,
    #[serde(flatten)]
    failure: Option<Failure>,
    #[serde(flatten)]
    stopped: Option<Stopped>,
}

/// Why a game is not a solution. Jumps count from 1.
#[derive(Serialize)]
#[serde(untagged)]
enum Failure {
    Illegal {
        illegal_at: usize,
        jump: String,
        fault: String,
    },
    /// `lost_at` is null if a limit stopped the search for it.
    Lost {
        lost_at: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        jump: Option<String>,
    },
    /// The start was impossible, so no jump is to blame.
    Hopeless {
        lost_from_start: bool,
    },
    /// The goal is still in reach.
    Unfinished {
        unfinished: bool,
    },
}

pub fn run(args: &Args, moves: &Path, limits: &Limits) -> Result<Exit> {
    let mut puzzle = args.start.one_puzzle(&args.goal)?;
    let list = read_list(moves, &puzzle, args.notation.map(Into::into))?;
    let notices: Vec<String> = list.notices.iter().map(advice::notice).collect();
    args.start.source.print_notices("--moves", &notices);
    puzzle.start.notices.extend(notices.iter().map(|notice| format!("--moves: {notice}")));
    let (board, start) = (&puzzle.start.board, puzzle.start.pegs);
    let name = |number: usize| list.jumps[number - 1].write(board);

    let (end, illegal) = match list.replay(board, start) {
        Ok(end) => (end, None),
        Err(illegal) => (illegal.before, Some(illegal)),
    };
    let played = &list.jumps[..illegal.map_or(list.jumps.len(), |illegal| illegal.number - 1)];
    let game: Solution = played.iter().filter_map(|jump| jump.on(board)).collect();
    let mut limit = None;
    let failure = if let Some(illegal) = illegal {
        Some(Failure::Illegal {
            illegal_at: illegal.number,
            jump: name(illegal.number),
            fault: illegal.fault.to_string(),
        })
    } else if puzzle.goal.is_met(end) {
        None
    } else {
        Some(match Solver::new(board).lost_at(start, puzzle.goal, &game, &limits.begin(args.engine)?.control)? {
            Lost::NotYet => Failure::Unfinished { unfinished: true },
            Lost::FromStart => Failure::Hopeless { lost_from_start: true },
            Lost::At(number) => Failure::Lost { lost_at: Some(number), jump: Some(name(number)) },
            Lost::Unknown(stopped) => {
                limit = Some(stopped);
                Failure::Lost { lost_at: None, jump: None }
            }
        })
    };

    let checked = Checked {
        head: puzzle.head("pegsol-game"),
        legal: illegal.is_none(),
        solved: failure.is_none(),
        jumps: game.jumps().len(),
        moves: game.moves().count(),
        left: board.hole_names(end),
        failure,
        stopped: limit.map(Stopped::from),
    };
    args.format.print(&checked, |checked| page(&puzzle, end, checked))?;
    Ok(Exit::of(checked.solved, limit))
}

/// `moves` is a file if one of that name exists, and otherwise the list itself.
fn read_list(moves: &Path, puzzle: &Puzzle, notation: Option<Notation>) -> Result<Game> {
    let mut options = GameOptions::default();
    (options.notation, options.count_from, options.goal) = (notation, puzzle.start.count_from, Some(puzzle.goal));
    let read = |bytes: &[u8]| read_game(bytes, &puzzle.start.board, puzzle.start.pegs, options).map_err(advice::error);
    if input::is_stdin(moves) || moves.exists() {
        let label = input::label(moves);
        let game = read(&input::read(moves)?).context(label.clone())?;
        let needs_none = puzzle.goal.is_met(puzzle.start.pegs);
        ensure!(needs_none || !game.jumps.is_empty(), "{label} has no moves; write them as d2-d4, f3-d3");
        Ok(game)
    } else {
        read(moves.as_os_str().as_encoded_bytes()).context("--moves names no file, and is not a list of moves")
    }
}

fn page(puzzle: &Puzzle, end: Position, checked: &Checked) -> String {
    let played = format!("{}, {}", counted(checked.jumps, "jump"), counted(checked.moves, "move"));
    let page = picture::puzzle(puzzle);
    let Some(failure) = &checked.failure else {
        let rest = format!(" in {played}, leaving {}. Every jump is legal.", checked.left.join(" "));
        return page + &explain::verdict(VerdictKind::Solvable, "Solved", &rest);
    };
    let not_solved = |why: &str| {
        explain::verdict(VerdictKind::Impossible, "Not solved", &format!(", though every jump is legal. {why}"))
    };
    let sentence = match failure {
        Failure::Illegal { illegal_at, jump, fault } => {
            explain::verdict(VerdictKind::Impossible, "Illegal", &format!(": jump {illegal_at}, {jump}: {fault}."))
        }
        Failure::Lost { lost_at: Some(number), jump: Some(jump) } => {
            not_solved(&format!("The game was lost at jump {number}, {jump}."))
        }
        Failure::Lost { .. } => {
            let why = checked.stopped.as_ref().map_or("", |stopped| stopped_by(stopped.limit));
            not_solved(&format!("Whether and where it was lost is unknown: {why}."))
        }
        Failure::Hopeless { .. } => not_solved("The goal was impossible from the start."),
        Failure::Unfinished { .. } => not_solved("The goal can still be reached."),
    };
    let after = paragraph(&format!("After {played}, with {} left:", counted(end.len(), "peg")));
    format!("{page}{sentence}\n{after}\n{}", picture::pegs(&puzzle.start.board, end, Position::EMPTY))
}
