//! The longest moves from every winning position in turn. This works on any board, at a cost for each position.

use pegsol_core::{Board, Goal, Position};

use crate::{
    engines::census::PositionSet,
    rules::{Direction, MoveGenerator, MoveList},
    runtime::{Control, Event, Halt, parallel::map_parallel},
};

/// On a dense graph, one position can have millions of moves. The limits are looked at after any with more than this.
const MANY_MOVES: usize = 256;
/// The least and the most room for one position's moves. Between them, the threads share an entry for each KiB of memory.
const MOVE_LIST: (usize, usize) = (1 << 13, 1 << 22);

/// A move, by the positions on either side of it.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    pub before: Position,
    pub after: Position,
}

impl Sweep {
    fn len(self) -> u32 {
        self.before.len() - self.after.len()
    }
}

/// The longest move that meets the goal, and the longest of all. They have no jumps if `start` meets it.
pub(super) fn scan(
    board: &Board,
    (start, goal): (Position, Goal),
    winning: &PositionSet,
    control: &Control,
) -> Result<[Sweep; 2], Halt> {
    let (generator, threads) = (MoveGenerator::new(board, Direction::Forward), rayon::current_num_threads());
    let most_moves = ((control.memory() >> 10) as usize / threads).clamp(MOVE_LIST.0, MOVE_LIST.1);
    let improve = |[mut finishing, mut anywhere]: [Sweep; 2], positions: &[Position]| {
        let mut moves = MoveList::default();
        for &before in positions {
            // A move that went on to the goal would be no longer than the best that does.
            if before.len().saturating_sub(goal.pegs()) <= finishing.len() {
                continue;
            }
            generator.list(before, &mut moves, most_moves)?;
            if moves.len() > MANY_MOVES {
                control.check()?;
            }
            for sweep in moves.positions().map(|after| Sweep { before, after }) {
                // If a move's two ends win, so does all between. So after a length at which none wins, none does.
                if sweep.after.len() < goal.pegs() || sweep.len() > anywhere.len() + 1 {
                    break;
                }
                if sweep.len() > anywhere.len() && winning.contains(sweep.after)? {
                    anywhere = sweep;
                }
                if sweep.len() > finishing.len() && goal.is_met(sweep.after) {
                    finishing = sweep;
                }
            }
        }
        Ok::<_, Halt>([finishing, anywhere])
    };
    let (mut best, mut done) = ([Sweep { before: start, after: start }; 2], 0);
    winning.for_each_distinct(|batch| {
        control.check()?;
        let shares = Vec::from_iter(batch.chunks(batch.len().div_ceil(threads).max(1)));
        for found in map_parallel(&shares, |share| improve(best, share)) {
            for (best, found) in best.iter_mut().zip(found?).filter(|(best, found)| found.len() > best.len()) {
                *best = found;
            }
        }
        done += batch.len() as u64;
        control.report(Event::Step { name: "sweeps", done, total: Some(winning.distinct_len()) });
        Ok::<_, Halt>(())
    })?;
    Ok(best)
}
