//! Each way to the sweeps, against a plain search.

use std::collections::HashMap;

use pegsol_core::{Board, Goal, Hole, Position};

use super::{Longest, SweepFinder, Thoroughness};
use crate::{
    engines::{
        Question,
        census::{self, Purpose},
        enumerate::enumerate,
        plain_count::{PlainGame, for_random_games},
    },
    model::{Field, Reason, Value, Verdict, check_games},
    rules::AnyRules,
    runtime::{Control, Halt},
};

const MOST_POSITIONS: usize = 4000;

/// The longest move and the longest last move, if the goal is in reach.
type Best = Option<(u32, u32)>;

/// Plays every game, remembering for each position, last hole and length of the move so far what is best from there.
struct Plain<'a> {
    board: &'a Board,
    goal: Goal,
    known: HashMap<(Position, Option<Hole>, u32), Best>,
}

impl Plain<'_> {
    fn best(&mut self, position: Position, landed: Option<Hole>, run: u32) -> Best {
        if self.goal.is_met(position) {
            return Some((run, run));
        } else if let Some(&known) = self.known.get(&(position, landed, run)) {
            return known;
        }
        let board = self.board;
        let options = board.legal_jumps(position).filter_map(|jump| {
            self.best(position ^ jump.mask(), Some(jump.to), if landed == Some(jump.from) { run + 1 } else { 1 })
        });
        let best = options.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))).map(|(longest, last)| (longest.max(run), last));
        self.known.insert((position, landed, run), best);
        best
    }
}

fn assert_finds(finder: &SweepFinder, goal: Goal, longest: &Longest, expected: Best, case: &str) {
    let values = finder.measurements(goal, longest).unwrap();
    let expected = expected.map(|(sweep, finishing)| (Value::Number(sweep), Value::Number(finishing)));
    assert_eq!(values.get(&Field::Sweep).cloned().zip(values.get(&Field::FinishingSweep).cloned()), expected, "{case}");
    let checked = check_games(finder.board, (finder.start, Some(goal)), |field| values.get(&field).cloned());
    assert_eq!(checked, Ok(2), "{case}");
}

#[test]
fn every_way_agrees_with_a_plain_search() {
    let (mut looked_up, mut searched) = (0, 0);
    for_random_games(120, MOST_POSITIONS, |PlainGame { mut question, .. }, _, case| {
        question.goals.retain(|goal| !goal.0.is_met(question.start));
        let (Question { board, start, goals, .. }, rules) = (&question, AnyRules::new(&question.board));
        // The small memory keeps the shapes of the large boards from being listed at length.
        let control = Control::default().with_memory(12 << 20);
        let [scanning, by_shapes] =
            [u64::MAX, 0].map(|worth_shapes| SweepFinder { worth_shapes, ..SweepFinder::new(board, *start, &control) });
        census::find_sets(Purpose::WinningSets, &question, &control, None, &mut |_| Ok(()), &mut |number, winning| {
            let (goal, case) = (goals[number].0, &format!("{case}, goal {number}"));
            let expected = Plain { board, goal, known: HashMap::new() }.best(*start, None, 0);
            for finder in [&scanning, &by_shapes] {
                let mut longest = Longest::default();
                finder.look_up(goal, &winning, &mut longest)?;
                assert_finds(finder, goal, &longest, expected, case);
            }
            looked_up += 1;

            let (mut tries, mut longest) = (0, Longest::default());
            let mut decide = |(start, goal), thoroughness| {
                tries += 1;
                // Being unsure now and then makes the search put positions off.
                let budget = [50, 200, 20_000][thoroughness as usize];
                match enumerate(&rules, start, &[goal], budget) {
                    _ if tries > 20_000 => Err(Halt::Budget),
                    Some(all) => {
                        Ok(Some(all.solution.map_or(Verdict::Impossible(Reason::Exhaustion), Verdict::Solvable)))
                    }
                    None if thoroughness == Thoroughness::Thorough => Err(Halt::Budget),
                    None => Ok(None),
                }
            };
            if board.hole_count() <= 21 && by_shapes.search(goal, &mut decide, &mut longest).is_ok() {
                assert_finds(&by_shapes, goal, &longest, expected, case);
                searched += 1;
            }
            Ok(())
        })
        .unwrap();
    });
    assert!(looked_up > 60 && searched > 15, "{looked_up} looked up and {searched} searched");
}
