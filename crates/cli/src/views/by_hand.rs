//! Drawings from which a reader can check a proof by hand.

use pegsol_analyzer::Solver;
use pegsol_core::{Goal, Position, Regions, draw};

use crate::{
    args::setup::Puzzle,
    terminal::{table::paragraph, text::counted},
};

/// A proof by class that takes more pictures than this is no help.
const MOST_PICTURES: usize = 6;

/// The regions that prove that `puzzle` needs so many `moves`, if they do so alone.
pub fn regions(puzzle: &Puzzle, moves: u32) -> Option<String> {
    let (board, pegs, goal) = (&puzzle.start.board, puzzle.start.pegs, puzzle.goal);
    let regions = Solver::new(board).regions(pegs, goal);
    let needed = regions.moves_needed(pegs, Position::EMPTY, goal);
    if moves < 2 || needed < moves {
        return None;
    }
    let full = Vec::from_iter(regions.full(pegs, goal));
    let number = |hole| full.iter().position(|region| region.contains(hole));
    let label =
        |number: usize| if full.len() <= 26 { char::from(b'A' + number as u8).into() } else { number.to_string() };
    let but =
        Some(Regions::spared(goal)).filter(|&spared| spared > 0).map(|spared| format!("all but {spared} of them"));
    let text = format!(
        "Each of the {} below is full. Every jump over a hole of a region starts or ends in that region, so only a move that \
         starts in a full region can open it. The goal needs {} opened, which takes at least {}.",
        counted(full.len(), "region"),
        but.unwrap_or("each".to_owned()),
        counted(needed, "move"),
    );
    Some(format!("\n{}\n{}", paragraph(&text), draw(board, |hole| number(hole).map_or(".".to_owned(), label))))
}

/// Sets of holes in which the number of pegs stays odd or even, and which no position that meets the goal fits all of.
pub fn parities(puzzle: &Puzzle) -> Option<String> {
    let (board, pegs) = (&puzzle.start.board, puzzle.start.pegs);
    let (classes, is_odd) = (board.classes(), |bits: u128| bits.count_ones() % 2 == 1);
    let set =
        |bits: u128| board.holes().filter(|&hole| is_odd(classes.of(hole.into()).bits() & bits)).collect::<Position>();
    let basis = Vec::from_iter((0..classes.rank()).map(|bit| set(1 << bit)));
    // Sums of those are such sets too, and fewer of them may do.
    let all = Vec::from_iter((1..1 << classes.rank().min(8)).map(set).chain(basis.clone()));
    let fits = |end: Position, set: Position| ((end ^ pegs) & set).len().is_multiple_of(2);
    let mut ends = match puzzle.goal {
        Goal::Pattern(pattern) => vec![pattern],
        _ => board.holes().map(Position::from).collect(),
    };
    let mut sets = if matches!(puzzle.goal, Goal::PegsLeft(2..)) { basis } else { Vec::new() };
    ends.retain(|_| sets.is_empty());
    while !ends.is_empty() && sets.len() <= MOST_PICTURES {
        let best = *all.iter().min_by_key(|&&set| ends.iter().filter(|&&end| fits(end, set)).count())?;
        ends.retain(|&end| fits(end, best));
        sets.push(best);
    }
    let picture = |&set: &Position| {
        let parity = if (pegs & set).len() % 2 == 1 { "odd" } else { "even" };
        let marks = draw(board, |hole| if set.contains(hole) { '*' } else { '.' });
        format!("\n{marks}The start has an {parity} number of pegs on these marks.\n")
    };
    let text = "Every jump changes two marked holes or none, so the number of pegs on the marks stays odd or even. \
                No position that meets the goal agrees with the start in every picture.";
    let pictures: String = sets.iter().map(picture).collect();
    (1..=MOST_PICTURES).contains(&sets.len()).then(|| format!("\n{}{pictures}\n", paragraph(text)))
}
