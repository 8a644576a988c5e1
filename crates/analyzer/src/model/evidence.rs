//! Checking verdicts and games with core's checkers, which share nothing with the engines.
//!
//! All evidence passes through here when it is read from a file, and again before it is shown.

use pegsol_core::{Board, Goal, Jump, Pagoda, Position, Solution};

use super::{
    class_bounds::ClassLowerBounds,
    measures::{Field, Kind, Subject},
    value::Value,
    verdict::{Reason, Verdict},
};

/// `Err` says why the evidence of `verdict` does not hold. Exhaustion has none.
pub(crate) fn check_verdict(board: &Board, (start, goal): (Position, Goal), verdict: &Verdict) -> Result<(), String> {
    match verdict {
        Verdict::Solvable(solution) => replay(board, (start, Some(goal)), "solution", solution).map(drop),
        Verdict::Impossible(Reason::Class) => {
            let class = board.classes().of(start);
            let is_in_class = match goal {
                Goal::Pattern(pattern) => class == board.classes().of(pattern),
                _ => ClassLowerBounds::new(board).of(class) <= goal.pegs(),
            };
            if is_in_class { Err("its reason is class, but start and finish are in one class".into()) } else { Ok(()) }
        }
        Verdict::Impossible(Reason::Pagoda(pagoda)) => match Pagoda::new(board, pagoda.weights().to_vec()) {
            Some(pagoda) if pagoda.refutes(start, goal) => Ok(()),
            _ => {
                let (start, goal) = (pagoda.total(start), pagoda.least(goal));
                Err(format!("its pagoda proves nothing: the start totals {start} and the finish {goal}"))
            }
        },
        Verdict::Impossible(Reason::Exhaustion) | Verdict::Unknown(_) => Ok(()),
    }
}

/// The pegs that the game called `name` leaves. It must be legal, and meet any goal.
fn replay(
    board: &Board,
    (start, goal): (Position, Option<Goal>),
    name: &str,
    game: &Solution,
) -> Result<Position, String> {
    let end = game.replay(board, start).map_err(|error| format!("in its {name}, {error}"))?;
    if goal.is_some_and(|goal| !goal.is_met(end)) {
        return Err(format!("its {name} leaves {}", board.hole_names(end).join(", ")));
    }
    Ok(end)
}

/// Checks the games among the fields of a start or, with a `goal`, of a pair. `value` gives the known fields.
///
/// Returns how many it replayed, or the first fault.
pub(crate) fn check_games(
    board: &Board,
    (start, goal): (Position, Option<Goal>),
    value: impl Fn(Field) -> Option<Value>,
) -> Result<usize, String> {
    let mut replayed = 0;
    for field in Field::of(if goal.is_some() { Subject::Pair } else { Subject::Start }) {
        let Some(Value::Game(game)) = (field.kind() == Kind::Game).then(|| value(field)).flatten() else { continue };
        let name = field.name();
        let end = replay(board, (start, goal), name, &game)?;
        let is_as_long = |figure: Field, jumps: Option<&[Jump]>, which: &str| match (
            value(figure),
            jumps.map_or(0, <[Jump]>::len),
        ) {
            (Some(Value::Number(stated)), jumps) if stated as usize != jumps => {
                Err(format!("{} is {stated}, but the {which} move of its {name} has {jumps} jumps", figure.name()))
            }
            _ => Ok(()),
        };
        match field {
            Field::ShortestGame => check_shortest_game(board, end, &value)?,
            Field::SweepSolution => is_as_long(Field::Sweep, game.moves().max_by_key(|jumps| jumps.len()), "longest")?,
            Field::FinishingSweepSolution => is_as_long(Field::FinishingSweep, game.moves().last(), "last")?,
            _ => {}
        }
        replayed += 1;
    }
    Ok(replayed)
}

fn check_shortest_game(board: &Board, end: Position, value: &impl Fn(Field) -> Option<Value>) -> Result<(), String> {
    if board.legal_jumps(end).next().is_some() {
        return Err("its shortest_game ends where a jump is left".to_owned());
    }
    let mut stated = [Field::MostPegsStuck, Field::Endings].into_iter().filter_map(|field| match value(field)? {
        Value::Number(pegs) => Some(pegs),
        Value::Endings(endings) => Some(endings.iter().find(|ending| !ending.games.is_zero())?.pegs),
        _ => None,
    });
    match stated.find(|&pegs| pegs != end.len()) {
        Some(pegs) => {
            Err(format!("its shortest_game leaves {} pegs, but the most that a game leaves is {pegs}", end.len()))
        }
        None => Ok(()),
    }
}
