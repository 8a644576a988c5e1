//! Checking a list of moves.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use pegsol_analyzer::{Lost, Solver, VerdictKind};
use pegsol_core::{
    Notation, Position, Solution,
    read::{Game, GameOptions, read_game},
};
use serde_json::json;

use super::Args;
use crate::{
    args::{advice, flags::Limits, input, setup::Puzzle},
    exit::Exit,
    terminal::{
        table::paragraph,
        text::{counted, stopped_by},
    },
    views::{explain, json::JsonResult, picture},
};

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
    // The result describes the game up to its first illegal jump.
    let played = &list.jumps[..illegal.map_or(list.jumps.len(), |illegal| illegal.number - 1)];
    let game: Solution = played.iter().filter_map(|jump| jump.on(board)).collect();
    let (jumps, moves, left) = (game.jumps().len(), game.moves().count(), board.hole_names(end));
    let length = format!("{}, {}", counted(jumps, "jump"), counted(moves, "move"));
    let is_solved = illegal.is_none() && puzzle.goal.is_met(end);
    let mut result = JsonResult::of_puzzle("pegsol-game", &puzzle);
    result.add(json!({"legal": illegal.is_none(), "solved": is_solved, "jumps": jumps, "moves": moves, "left": left}));

    let (mut page, mut limit) = (picture::puzzle(&puzzle), None);
    if let Some(illegal) = illegal {
        let (number, jump, fault) = (illegal.number, name(illegal.number), illegal.fault.to_string());
        result.add(json!({"illegal_at": number, "jump": jump, "fault": fault}));
        page += &explain::verdict(VerdictKind::Impossible, "Illegal", &format!(": jump {number}, {jump}: {fault}."));
    } else if is_solved {
        let rest = format!(" in {length}, leaving {}. Every jump is legal.", left.join(" "));
        page += &explain::verdict(VerdictKind::Solvable, "Solved", &rest);
    } else {
        let lost = Solver::new(board).lost_at(start, puzzle.goal, &game, &limits.begin(args.engine)?.control)?;
        let (fields, why) = match lost {
            Lost::NotYet => (json!({"unfinished": true}), "The goal can still be reached".to_owned()),
            Lost::FromStart => (json!({"lost_from_start": true}), "The goal was impossible from the start".to_owned()),
            Lost::At(number) => {
                let jump = name(number);
                (json!({"lost_at": number, "jump": jump}), format!("The game was lost at jump {number}, {jump}"))
            }
            Lost::Unknown(stopped) => {
                limit = Some(stopped);
                (json!({"lost_at": null}), format!("Whether and where it was lost is unknown: {}", stopped_by(stopped)))
            }
        };
        result.add(fields);
        result.add_limit(limit);
        page +=
            &explain::verdict(VerdictKind::Impossible, "Not solved", &format!(", though every jump is legal. {why}."));
    }
    if !is_solved {
        let after = paragraph(&format!("After {length}, with {} left:", counted(end.len(), "peg")));
        page += &format!("\n{after}\n{}", picture::pegs(board, end, Position::EMPTY));
    }
    args.format.print(&result, |_| page)?;
    Ok(Exit::of(is_solved, limit))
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
