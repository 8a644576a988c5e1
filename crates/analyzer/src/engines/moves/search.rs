//! The bounds on one problem, and the choice of the work that narrows them next.

use std::path::Path;

use pegsol_core::{Board, Goal, Position, Solution};
use serde::{Deserialize, Serialize};

use super::{
    beam::{self, Player, TrainingStyle, Weights},
    pagodas::PagodaTables,
    problem::MoveProblem,
    proof::{ProofOutcome, ProofTask, prove},
    shorten::shorten,
};
use crate::{
    model::Limit,
    rules::{Direction, check_solution},
    runtime::{Control, Error, Event, Halt, parallel::map_parallel},
};

/// The effort of about a minute, on two threads of a 2 GHz processor.
pub(crate) const MINUTE: u64 = 800_000_000;

/// The first beam's width. It takes some milliseconds, and settles small problems by itself.
const FIRST_WIDTH: u64 = 256;
/// A beam's training takes twice as long as its pass, up to this effort. More gains little.
const MOST_TRAINING: u64 = 300_000_000;
/// Shortening a beam's solution gets one part in so many of the training's effort.
const SHORTENING_SHARE: u64 = 4;
/// About how many moves a position has.
const MOVES_PER_POSITION: u64 = 32;
/// Pagodas are learned after a step of this effort. That takes a few tenths of a second.
const LEARN_PAGODAS_FROM: u64 = 1_000_000;
/// No proof is expected to be cheaper: building its tables takes as long as this effort.
const LEAST_PROOF: u64 = 50_000;
/// The least and the most that a proof is expected to cost, as multiples of the one before.
const GROWTH: (u64, u64) = (3, 30);
/// A proof is given up when it would cost this many times what was expected, and tried again later.
const OVERRUN: u64 = 4;

/// Besides its tables, a search holds a network and a solution. They take this much for each hole,
/// and as much as so many more holes besides.
const BYTES_PER_HOLE: usize = 512;
const SPARE_HOLES: usize = 32;

/// A step leaves this much of the memory bound to the program itself, or half of a smaller bound.
const PROGRAM_BYTES: u64 = 7 << 20;

/// What is known of a problem's fewest moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct SearchBounds {
    /// Proved: no solution has fewer moves. It is [`NO_SOLUTION`](Self::NO_SOLUTION) if there is none at all.
    pub at_least: u32,
    /// The solution with the fewest moves so far. It has been replayed.
    pub best: Option<Solution>,
}

impl SearchBounds {
    pub const NO_SOLUTION: u32 = u32::MAX;

    /// The moves of the best solution.
    pub fn at_most(&self) -> Option<u32> {
        self.best.as_ref().map(|best| best.moves().count() as u32)
    }

    /// The fewest moves, if they are proved.
    pub fn proved(&self) -> Option<u32> {
        self.at_most().filter(|&moves| moves <= self.at_least)
    }
}

/// How far a search has come. With its [`SearchBounds`], this lets a later run go on where it stopped.
///
/// It only steers the work: no bound rests on it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SearchProgress {
    /// The width of the last beam.
    width: u64,
    /// The effort of that beam and its training.
    beam_effort: u64,
    /// The network that ranked it.
    weights: Weights,
    /// How the next beam is trained. It changes when a beam finds nothing better.
    style: TrainingStyle,
    /// The effort of the last proof that was finished.
    proof_effort: u64,
    /// The effort expected of the next one.
    next_proof_effort: u64,
    /// How often the next beam has been stopped. It cannot be saved, so each time makes the proof more likely to go first.
    #[serde(skip_serializing_if = "is_zero")]
    stopped_beams: u32,
    /// The kinds of work whose next step does not fit in the memory of this run.
    #[serde(skip)]
    too_large: Vec<StepKind>,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl SearchProgress {
    pub fn bytes(&self) -> u64 {
        (size_of::<Self>() + size_of_val(&*self.weights.0)) as u64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum StepKind {
    Beam,
    Proof,
}

/// A search for the fewest moves that improves for as long as it is given [steps](Self::step).
pub(crate) struct MoveSearch {
    problem: MoveProblem,
    /// Forward and backward. They are learned once the steps are long enough to repay it.
    pagodas: [PagodaTables; 2],
    has_learned_pagodas: bool,
    name: String,
    target: Option<u32>,
    bounds: SearchBounds,
    progress: SearchProgress,
}

impl MoveSearch {
    pub fn new(board: &Board, start: Position, goal: Goal) -> Self {
        let problem = MoveProblem::new(board, start, goal);
        let bounds = if goal.is_met(start) {
            SearchBounds { at_least: 0, best: Some(Solution::default()) }
        } else if goal.pegs() == 0 || problem.finishes.as_ref().is_some_and(Vec::is_empty) {
            SearchBounds { at_least: SearchBounds::NO_SOLUTION, best: None }
        } else {
            SearchBounds { at_least: problem.moves_to_goal(problem.regions.cover(start.bits())), best: None }
        };
        let (name, progress) = (String::new(), SearchProgress::default());
        let pagodas = Direction::BOTH.map(|direction| PagodaTables::of_colours(&problem, direction));
        let mut search = Self { problem, pagodas, has_learned_pagodas: false, name, target: None, bounds, progress };
        search.raise(0);
        search
    }

    /// Names the problem in progress events, such as `a2 to i9`.
    pub fn named(self, name: &str) -> Self {
        Self { name: format!("{name}: "), ..self }
    }

    /// Goes on from what an earlier search of the same problem reached.
    pub fn resumed(self, progress: SearchProgress) -> Self {
        Self { progress, ..self }
    }

    /// With a target, the search only asks whether some solution has at most that many moves.
    pub fn set_target(&mut self, target: Option<u32>) {
        self.target = target;
    }

    /// Leaves the proofs to another process.
    pub fn only_beams(mut self) -> Self {
        self.progress.too_large.push(StepKind::Proof);
        self
    }

    /// Takes in bounds that were found elsewhere, and keeps the better of each. The solution is replayed.
    pub fn learn(&mut self, known: SearchBounds) -> Result<(), Error> {
        self.raise(known.at_least);
        if let Some(solution) = known.best {
            check_solution(&self.problem.board, self.problem.start, self.problem.goal, &solution)?;
            if self.bounds.at_most().is_none_or(|moves| solution.moves().count() < moves as usize) {
                self.bounds.best = Some(solution);
            }
        }
        if self.bounds.at_most().is_some_and(|moves| moves < self.bounds.at_least) {
            return Err(Error::Internal("a solution has fewer moves than were proved necessary".into()));
        }
        Ok(())
    }

    pub fn bounds(&self) -> &SearchBounds {
        &self.bounds
    }

    pub fn progress(&self) -> &SearchProgress {
        &self.progress
    }

    /// The most bytes that it holds between steps, apart from the board, which its clones share.
    pub fn bytes(&self) -> u64 {
        let MoveProblem { board, finishes, symmetries, regions, .. } = &self.problem;
        let finishes = finishes.as_ref().map_or(0, Vec::capacity) * size_of::<Position>();
        let tables = regions.bytes(board) + self.pagodas.iter().map(|pagodas| pagodas.bytes(board)).sum::<usize>();
        let small_parts = (board.hole_count() + SPARE_HOLES) * (BYTES_PER_HOLE + symmetries.len());
        (finishes + tables + small_parts) as u64
    }

    /// Whether the question is answered: the fewest moves are proved, there is no solution, or the target is decided.
    pub fn is_settled(&self) -> bool {
        let is_enough = |moves| moves <= self.bounds.at_least.max(self.target.unwrap_or(0));
        self.bounds.at_least > self.limit() || self.bounds.at_most().is_some_and(is_enough)
    }

    /// The effort that the next step is expected to take. `None` if the search is settled, or else if nothing more
    /// fits in memory.
    pub fn next_effort(&self) -> Option<u64> {
        self.next_work().map(|work| self.expected_effort(work))
    }

    /// A rough guess at the effort of all the proofs that would settle the search, if the best solution stands.
    pub fn effort_to_settle(&self) -> u64 {
        if self.progress.too_large.contains(&StepKind::Proof) {
            return u64::MAX;
        }
        let next = self.expected_effort(StepKind::Proof);
        (self.bounds.at_least..=self.limit()).fold(0, |sum, _| next.max(sum.saturating_mul(GROWTH.0)))
    }

    /// Runs a wider beam or tries to raise the lower bound, and returns the effort that this took: at most a few
    /// times [`next_effort`](Self::next_effort). With a `scratch` folder, a proof
    /// saves its work there and resumes from it.
    pub fn step(&mut self, control: &Control, scratch: Option<&Path>) -> Result<u64, Halt> {
        match self.try_step(control, scratch) {
            Err(Halt::Limit(Limit::Memory)) => {
                self.progress.too_large.extend(self.next_work());
                Ok(0)
            }
            outcome => outcome,
        }
    }

    /// The same, but a step that does not fit in memory is left to be tried again.
    pub fn try_step(&mut self, control: &Control, scratch: Option<&Path>) -> Result<u64, Halt> {
        let Some(work) = self.next_work() else { return Ok(0) };
        let name = &self.describe(work);
        control.report(Event::Step { name, done: 0, total: None });
        if !self.has_learned_pagodas && self.progress.beam_effort.max(self.progress.proof_effort) >= LEARN_PAGODAS_FROM
        {
            let learned =
                map_parallel(&Direction::BOTH, |&direction| PagodaTables::learn(&self.problem, direction, control));
            for (pagodas, learned) in self.pagodas.iter_mut().zip(learned) {
                *pagodas = learned?;
            }
            self.has_learned_pagodas = true;
        }
        let held = self.bytes() + PROGRAM_BYTES.min(control.memory() / 2);
        let (control, mut effort) = (&control.clone().with_memory(control.memory().saturating_sub(held)), 0);
        match work {
            StepKind::Beam => self.widen_beam(&mut effort, control).inspect_err(|_| {
                self.progress.stopped_beams += u32::from(scratch.is_some() && control.check().is_err())
            })?,
            StepKind::Proof => self.try_proof(&mut effort, (name, scratch), control)?,
        }
        Ok(effort)
    }

    /// The most moves of a solution that would be news.
    fn limit(&self) -> u32 {
        let shorter = self.bounds.at_most().map_or(self.problem.jumps(), |moves| moves.saturating_sub(1));
        shorter.min(self.target.unwrap_or(u32::MAX))
    }

    fn raise(&mut self, at_least: u32) {
        let at_least = at_least.max(self.bounds.at_least);
        self.bounds.at_least = if at_least > self.problem.jumps() { SearchBounds::NO_SOLUTION } else { at_least };
    }

    fn next_width(&self) -> u64 {
        widened(self.progress.width).max(FIRST_WIDTH)
    }

    fn expected_effort(&self, work: StepKind) -> u64 {
        match work {
            StepKind::Beam if self.progress.width == 0 => self.pass_effort(),
            StepKind::Beam => widened(self.progress.beam_effort),
            StepKind::Proof => self.progress.next_proof_effort.max(LEAST_PROOF),
        }
    }

    /// A guess at the effort of the next beam, without its training.
    fn pass_effort(&self) -> u64 {
        self.next_width().saturating_mul(MOVES_PER_POSITION * u64::from(self.problem.jumps()) / 2)
    }

    /// The first beam runs untrained, since it may well be the only one.
    fn training_effort(&self) -> u64 {
        if self.progress.width == 0 { 0 } else { self.pass_effort().saturating_mul(2).min(MOST_TRAINING) }
    }

    /// The cheaper kind of work. A proof counts as cheap if it nearly settles the search, and as dear if it is one
    /// of many: the beams so far have cost about three times the next one.
    fn next_work(&self) -> Option<StepKind> {
        if self.is_settled() {
            return None;
        }
        let price = |&work: &StepKind| match (work, self.limit() - self.bounds.at_least) {
            (StepKind::Proof, 0) => self.expected_effort(work) / 8,
            (StepKind::Proof, 1) => self.expected_effort(work) / 2,
            (StepKind::Proof, 3..) => self.expected_effort(work).saturating_mul(4),
            (StepKind::Proof, 2) => self.expected_effort(work),
            (StepKind::Beam, _) => {
                self.expected_effort(work).saturating_mul(4u64.saturating_pow(self.progress.stopped_beams))
            }
        };
        [StepKind::Proof, StepKind::Beam]
            .into_iter()
            .filter(|work| !self.progress.too_large.contains(work))
            .min_by_key(price)
    }

    /// Training keeps only two threads busy, and luck plays a large part. So where more threads are to give more, which is
    /// under a time limit, rivals in different styles run side by side. The best one's network is kept.
    fn widen_beam(&mut self, effort: &mut u64, control: &Control) -> Result<(), Halt> {
        // A solution of one move too many may yet be shortened.
        let shortening = self.training_effort() / SHORTENING_SHARE;
        let (width, limit) = (self.next_width(), (self.limit() + u32::from(shortening > 0)).min(self.problem.jumps()));
        let most = if control.time_left().is_some() && self.training_effort() > 0 { control.threads() / 2 } else { 1 };
        let fit = |rivals: usize| {
            let player = Player::new(&self.problem, &self.pagodas[0], control.memory() / rivals as u64).ok()?;
            beam::tasks_at_once(&player, width as usize, limit).ok().map(|_| (player, rivals))
        };
        let (player, rivals) = (1..=most.max(1)).rev().find_map(fit).ok_or(Limit::Memory)?;
        let styles = std::iter::successors(Some(self.progress.style), |style| Some(style.next()));
        let styles = styles.skip(if self.progress.width == 0 { control.shard() } else { 0 });
        let outcomes = map_parallel(&Vec::from_iter(styles.zip(0..rivals as u64)), |&(style, rival)| {
            let (known, mut effort) = (&self.progress.weights, 0);
            let weights = beam::train(
                &player,
                known,
                (style, control.seed() ^ rival),
                self.training_effort(),
                &mut effort,
                control,
            )?;
            let pass = beam::pass(&player, &weights, width as usize, limit, &mut effort, control)?;
            Ok::<_, Halt>((pass, weights, style, effort))
        });
        let outcomes = outcomes.into_iter().collect::<Result<Vec<_>, _>>()?;
        *effort += outcomes.iter().map(|outcome| outcome.3).sum::<u64>();
        let moves = |solution: &Option<Solution>| solution.as_ref().map_or(usize::MAX, |it| it.moves().count());
        let (pass, weights, style, _) =
            outcomes.into_iter().min_by_key(|it| moves(&it.0.solution)).expect("one has run");
        let (news, mut best) = (self.limit() as usize, pass.solution);
        let at_least = if pass.is_exhaustive { moves(&best).min(limit as usize + 1) as u32 } else { 0 };
        if let Some(found) = best.clone().filter(|_| !pass.is_exhaustive) {
            // A stop must not lose what the beam has found.
            self.learn(SearchBounds { at_least, best })?;
            best = Some(shorten(&self.problem, found, shortening, effort, control)?);
        }
        let style = if moves(&best) <= news { style } else { style.next() };
        self.learn(SearchBounds { at_least, best })?;
        self.progress =
            SearchProgress { width, beam_effort: *effort, weights, style, stopped_beams: 0, ..self.progress.clone() };
        Ok(())
    }

    fn try_proof(
        &mut self,
        effort: &mut u64,
        (name, scratch): (&str, Option<&Path>),
        control: &Control,
    ) -> Result<(), Halt> {
        let allowed = self.expected_effort(StepKind::Proof).saturating_mul(OVERRUN);
        let (problem, pagodas, limit) = (&self.problem, &self.pagodas, self.bounds.at_least);
        match prove(ProofTask { problem, pagodas, limit, allowed, name, scratch }, effort, control)? {
            ProofOutcome::Found(solution) => self.learn(SearchBounds { at_least: 0, best: Some(solution) })?,
            ProofOutcome::Exhausted => {
                self.learn(SearchBounds { at_least: self.bounds.at_least + 1, best: None })?;
                let growth = (*effort / self.progress.proof_effort.max(1)).clamp(GROWTH.0, GROWTH.1);
                self.progress.proof_effort = *effort;
                self.progress.next_proof_effort = effort.saturating_mul(growth);
            }
            ProofOutcome::TooCostly(needed) => self.progress.next_proof_effort = needed.saturating_mul(2),
        }
        Ok(())
    }

    fn describe(&self, work: StepKind) -> String {
        let at_least = self.bounds.at_least;
        let bounds = match self.bounds.at_most() {
            Some(at_most) => format!("{at_least} to {at_most} moves"),
            None => format!("at least {at_least} moves"),
        };
        let doing = match work {
            StepKind::Beam => format!("a beam of {} positions", self.next_width()),
            StepKind::Proof => format!("trying every game of {at_least}"),
        };
        format!("{}{bounds}, {doing}", self.name)
    }
}

/// Each beam is two fifths wider than the last. Luck plays a large part, so many tries do better than few wide ones.
fn widened(width: u64) -> u64 {
    width.saturating_add(width / 5 * 2)
}
