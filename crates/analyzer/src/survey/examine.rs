//! The figures of one board, by the leanest of three routes: the engine for tiny boards, a solver, or a job.

use std::{collections::BTreeMap, path::Path, time::Duration};

use pegsol_core::{Board, CountFrom, Goal, Hole, Position};

use super::{
    entry::Entry,
    figures::BoardFigures,
    request::{Finishing, SurveyRequest},
    row::Row,
    tally::{StartVerdicts, Tally},
};
use crate::{
    engines::tiny,
    job::Job,
    model::{Count, Fewest, Field, Limit, Measure, Measured, Problem, Request, VerdictKind, canonical_start},
    results::Start,
    runtime::{Control, Error, Event, parallel::map_parallel},
    schedule::Attempt,
    solve::SolveFolder,
    solver::{Solver, plays_out_tiny_boards},
};

/// One try at a board.
#[derive(Clone, Copy)]
pub(super) struct Examiner<'a> {
    pub request: &'a SurveyRequest,
    pub control: &'a Control,
    /// The most time that it may take.
    pub turn: Option<Duration>,
    /// A folder in which to save the work, and from which to resume it.
    pub scratch: Option<&'a Path>,
}

impl Examiner<'_> {
    /// Whether a board of this size goes to the engine for tiny boards first.
    pub fn is_tiny(&self, holes: usize) -> bool {
        holes <= tiny::MOST_HOLES
            && plays_out_tiny_boards(self.control.engine())
            && tiny::memory(holes) <= self.control.memory()
            && self.request.measures().iter().all(|measure| measure == Measure::Reachable)
    }

    /// The row of the `entry` at this place in the input.
    pub fn row(&self, number: u64, entry: Entry) -> Result<Row, Error> {
        let problem = entry.board.as_ref().map_err(String::clone).and_then(|board| match &self.request.finish {
            Finishing::Hole(name) => Ok((board, Some(one_hole(board, name, CountFrom::Usual)?))),
            Finishing::FromZero(hole) => Ok((board, Some(one_hole(board, &hole.to_string(), CountFrom::Zero)?))),
            _ => Ok((board, None)),
        });
        let figures = match problem {
            Ok((board, hole)) => Ok(self.figures(board, hole)?),
            Err(fault) => Err(fault),
        };
        Ok(Row::new(number, entry, figures))
    }

    /// `hole` is the finish, if the request names one.
    fn figures(&self, board: &Board, hole: Option<Hole>) -> Result<BoardFigures, Error> {
        let untried = |limit| Ok(Tally::untried(self.request, board, limit));
        if let Err(limit) = self.control.check() {
            return untried(limit);
        } else if self.is_tiny(board.hole_count())
            && let Some(figures) = self.play_out(board, hole)
        {
            return Ok(figures);
        }
        let control = self.turn.map_or_else(|| self.control.clone(), |turn| self.control.for_at_most(turn));
        // A solver refuses the one start of a one-hole board, which has no pegs.
        let figures = match self.request.finish {
            Finishing::Any if board.hole_count() > 1 => self.solve_starts(board, &control),
            _ => self.analyze(board, hole, &control),
        };
        match figures {
            Err(shortage @ Error::Memory { .. }) => {
                control.report(Event::Notice(&shortage.to_string()));
                untried(Limit::Memory)
            }
            figures => figures,
        }
    }

    fn play_out(&self, board: &Board, hole: Option<Hole>) -> Option<BoardFigures> {
        let mut tally = Tally::new(self.request, board);
        if self.request.finish == Finishing::Any {
            let (starts, pegs) = tiny::solvable_starts(board)?;
            starts.holes().for_each(|hole| {
                tally.add_verdicts(StartVerdicts { vacant: hole.into(), solvable: 1, ..Default::default() })
            });
            tally.add_fewest(Fewest { pegs, proved: true });
        } else {
            for (vacant, outlook) in board.holes().zip(tiny::outlooks(board)?) {
                let only = hole.or((self.request.finish == Finishing::Start).then_some(vacant));
                let solvable = outlook.finishes() & only.map_or(board.full(), Position::from);
                let is_complement_solvable = solvable.contains(vacant);
                tally.add_verdicts(StartVerdicts {
                    vacant: vacant.into(),
                    solvable: solvable.len(),
                    unknown: 0,
                    is_complement_solvable,
                });
                tally.add_fewest(Fewest { pegs: outlook.fewest_pegs(), proved: true });
            }
        }
        if self.request.measures().has(Measure::Reachable) {
            for reach in tiny::reaches(board)? {
                let value = |field| match field {
                    Field::Reachable => Measured::Known(Count::from(reach.positions).into()),
                    _ => Measured::Known(reach.most_pegs_stuck.into()),
                };
                tally.add_values(value);
            }
        }
        Some(tally.conclude(None))
    }

    /// Asks whether each start can reach one peg anywhere. All get a cheap try first.
    fn solve_starts(&self, board: &Board, control: &Control) -> Result<BoardFigures, Error> {
        let folder =
            self.scratch.map_or_else(|| Ok(SolveFolder::default()), |path| SolveFolder::open(path, control))?;
        let (solver, mut images) = (Solver::new(board), BTreeMap::<Position, Vec<Position>>::new());
        board.holes().for_each(|hole| images.entry(canonical_start(board, hole.into())).or_default().push(hole.into()));
        let try_cheaply = |&&vacant: &&Position| {
            let problem = Problem::new(board.complement(vacant), Goal::Any).measures(self.request.measures());
            folder.attempt(&solver, &problem, Attempt::Cheap, control)
        };
        let tried = map_parallel(&Vec::from_iter(images.keys()), try_cheaply);
        let (mut tally, mut limit) = (Tally::new(self.request, board), None);
        for (solved, images) in tried.into_iter().zip(images.values()) {
            let solved = folder.go_on(&solver, solved?, Attempt::OneOfMany, control)?;
            let is = |kind| u32::from(solved.verdict.kind() == kind);
            let (solvable, unknown) = (is(VerdictKind::Solvable), is(VerdictKind::Unknown));
            images.iter().for_each(|&vacant| {
                tally.add_verdicts(StartVerdicts { vacant, solvable, unknown, ..Default::default() })
            });
            let unplayed = Fewest { pegs: board.hole_count() as u32 - 1, proved: false };
            tally.add_fewest(if solvable > 0 {
                Fewest { pegs: 1, proved: true }
            } else {
                solved.fewest.unwrap_or(unplayed)
            });
            tally.add_values(|field| solved.get(field));
            limit = limit.or(solved.limit);
        }
        folder.close()?;
        Ok(tally.conclude(control.check().err().or(limit)))
    }

    fn analyze(&self, board: &Board, hole: Option<Hole>, control: &Control) -> Result<BoardFigures, Error> {
        let request = Request::new(board.clone()).measures(self.request.measures());
        let job = Job::new(match (&self.request.finish, hole) {
            (_, Some(hole)) => request.finish(hole),
            (Finishing::Start, _) => request.complements(),
            _ => request,
        });
        let outcome = self.scratch.into_iter().fold(job, Job::out).guessing_fewest_pegs().run(control)?;
        let mut tally = Tally::new(self.request, board);
        for start in &outcome.analysis.starts {
            tally.add_verdicts(verdicts(start));
            tally.add_values(|field| start.get(field));
            start.finishes.iter().for_each(|finish| tally.add_values(|field| finish.get(field)));
        }
        // The row needs only the best start, so the search for the fewest pegs ends once none can do better.
        let (solver, mut starts) = (Solver::new(board), outcome.analysis.starts);
        starts.retain(|start| canonical_start(board, start.vacant) == start.vacant);
        starts.sort_by_key(|start| start.fewest.pegs);
        for Start { vacant, fewest: guess, .. } in starts {
            let is_open = !guess.proved && guess.pegs > tally.least_pegs() && !tally.has_least_pegs();
            tally.add_fewest(match is_open && control.check().is_ok() {
                true => solver.fewest(board.complement(vacant), tally.least_pegs(), control)?,
                false => guess,
            });
        }
        Ok(tally.conclude(outcome.limit.or(control.check().err())))
    }
}

fn verdicts(start: &Start) -> StartVerdicts {
    let with = |verdict| start.finishes.iter().filter(move |finish| finish.verdict.kind() == verdict);
    StartVerdicts {
        vacant: start.vacant,
        solvable: with(VerdictKind::Solvable).count() as u32,
        unknown: with(VerdictKind::Unknown).count() as u32,
        is_complement_solvable: with(VerdictKind::Solvable).any(|finish| start.vacant.contains(finish.hole)),
    }
}

fn one_hole(board: &Board, name: &str, count_from: CountFrom) -> Result<Hole, String> {
    let holes = count_from.holes(board, name).map_err(|error| error.to_string())?;
    holes.single().ok_or_else(|| format!("{name:?} is several holes; name one to finish in"))
}
