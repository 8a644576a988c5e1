//! Which jumps win, and which jump lost a game.

use pegsol_core::{Goal, Jump, Position, Solution};

use super::{Solver, cascade::or_unknown, strategy::Step};
use crate::{
    engines::{Finding, Question, census},
    model::{Fewest, Limit, Measures, Reason, Verdict, VerdictKind, least_short_of},
    runtime::{Control, Engine, Error, Halt, limited, parallel::map_parallel},
};

/// The verdict of a position and of each of its jumps, without a solution.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hint {
    /// Whether the position can reach the goal.
    pub verdict: VerdictKind,
    /// The proof, if it cannot.
    pub reason: Option<Reason>,
    /// Each legal jump, in the board's order, and whether the goal is in reach after it.
    pub options: Vec<(Jump, VerdictKind)>,
    /// If impossible: the fewest pegs that can be left, anywhere.
    pub fewest: Option<Fewest>,
    /// Why a verdict is unknown.
    pub limit: Option<Limit>,
}

/// When a game went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lost {
    /// The goal is met, or can still be reached.
    NotYet,
    /// The goal never could be reached.
    FromStart,
    /// It could be reached until this jump, counting from 1.
    At(usize),
    /// A limit was hit first.
    Unknown(Limit),
}

impl Solver {
    /// Marks each legal jump of `start` as winning or losing.
    ///
    /// # Errors
    ///
    /// As for [`solve`](Self::solve).
    pub fn hint(&self, start: Position, goal: Goal, control: &Control) -> Result<Hint, Error> {
        let goal = self.checked(start, goal)?;
        let mut options: Vec<_> = self.board().legal_jumps(start).map(|jump| (jump, VerdictKind::Unknown)).collect();
        let root = limited(self.try_cheap(start, goal, control))?.ok().flatten();
        let mut limit = None;
        if let Some(Verdict::Impossible(_)) = root {
            options.iter_mut().for_each(|option| option.1 = VerdictKind::Impossible);
        } else {
            limit = limited(self.mark(start, goal, &mut options, control))?.err();
        }
        let has = |kind| options.iter().any(|option| option.1 == kind);
        let limit = limit.filter(|_| has(VerdictKind::Unknown));
        let (verdict, reason) = match root {
            Some(Verdict::Impossible(reason)) => (VerdictKind::Impossible, Some(reason)),
            _ if root.is_some() || has(VerdictKind::Solvable) => (VerdictKind::Solvable, None),
            _ if has(VerdictKind::Unknown) => (VerdictKind::Unknown, None),
            _ => (VerdictKind::Impossible, Some(Reason::Exhaustion)),
        };
        let fewest = reason.is_some().then(|| self.fewest(start, least_short_of(goal), control)).transpose()?;
        Ok(Hint { verdict, reason, options, fewest, limit })
    }

    /// Finds the jump of `game` after which `goal` could no longer be reached.
    ///
    /// # Errors
    ///
    /// If the game has an illegal jump, and as for [`solve`](Self::solve).
    pub fn lost_at(&self, start: Position, goal: Goal, game: &Solution, control: &Control) -> Result<Lost, Error> {
        let goal = self.checked(start, goal)?;
        game.replay(self.board(), start).map_err(|illegal| Error::Problem(illegal.to_string()))?;
        // A lost game stays lost, so bisect: it is alive after fewer than `alive` jumps, and lost from `lost` on.
        let jumps = game.jumps();
        let (mut alive, mut lost) = (0, jumps.len() + 1);
        while alive < lost {
            let played = if lost > jumps.len() { jumps.len() } else { (alive + lost) / 2 };
            let position = jumps[..played].iter().fold(start, |position, jump| position ^ jump.mask());
            let verdict = match self.try_cheap_or_enumerate(position, goal, control).transpose() {
                Some(known) => or_unknown(known)?,
                None => self.run_to_proof(position, goal, control)?,
            };
            match verdict {
                Verdict::Solvable(_) => alive = played + 1,
                Verdict::Impossible(_) => lost = played,
                Verdict::Unknown(limit) => return Ok(Lost::Unknown(limit)),
            }
        }
        Ok(match lost {
            0 => Lost::FromStart,
            _ if lost > jumps.len() => Lost::NotYet,
            _ => Lost::At(lost),
        })
    }

    /// [`try_cheap`](Self::try_cheap), then an enumeration if the problem is small.
    fn try_cheap_or_enumerate(&self, start: Position, goal: Goal, control: &Control) -> Result<Option<Verdict>, Halt> {
        match self.try_cheap(start, goal, control)? {
            None => Ok(self.try_enumerating((start, goal), None, control)?.map(|answer| answer.0)),
            known => Ok(known),
        }
    }

    /// Decides every option, or as many as the limits allow.
    fn mark(
        &self,
        start: Position,
        goal: Goal,
        options: &mut [(Jump, VerdictKind)],
        control: &Control,
    ) -> Result<(), Halt> {
        let open = |option: &&mut (Jump, VerdictKind)| option.1 == VerdictKind::Unknown;
        let enter = |option: &mut (Jump, VerdictKind), verdict: Option<Verdict>| {
            match verdict {
                Some(Verdict::Solvable(_)) => option.1 = VerdictKind::Solvable,
                Some(Verdict::Impossible(_)) => option.1 = VerdictKind::Impossible,
                Some(Verdict::Unknown(limit)) => return Err(Halt::Limit(limit)),
                None => {}
            }
            Ok(())
        };
        let after = |jump: Jump| start ^ jump.mask();
        let tried = map_parallel(options, |option| self.try_cheap_or_enumerate(after(option.0), goal, control));
        // A limit keeps none of the others from being entered.
        options.iter_mut().zip(tried).map(|(option, verdict)| enter(option, verdict?)).fold(Ok(()), Result::and)?;
        // One census marks every jump at once.
        let strategy = self.strategy(start, control);
        if let [Step::Census, fallback @ ..] = strategy.to_proof
            && start.len() > goal.pegs()
        {
            if !strategy.proves_freely {
                for option in options.iter_mut().filter(open) {
                    enter(option, self.try_bounded(after(option.0), goal, control)?)?;
                }
            }
            if options.iter_mut().any(|option| open(&option)) {
                match self.mark_by_census(start, goal, options, control) {
                    Err(Halt::Limit(Limit::Memory)) if !fallback.is_empty() => {}
                    result => return result,
                }
            }
        }
        let searching = control.clone().with_engine(Engine::Search);
        let mut rest = options.iter_mut().filter(open);
        rest.try_for_each(|option| enter(option, Some(self.run_to_proof(after(option.0), goal, &searching)?)))
    }

    fn mark_by_census(
        &self,
        start: Position,
        goal: Goal,
        options: &mut [(Jump, VerdictKind)],
        control: &Control,
    ) -> Result<(), Halt> {
        let question =
            Question { goals: vec![(goal, Measures::NONE)], first_jumps: true, ..Question::new(&self.board, start) };
        census::run(&question, control, None, &mut |finding| {
            let winning = match finding {
                Finding::FirstJumps { winning, .. } => winning,
                Finding::Impossible { .. } => vec![false; options.len()],
                _ => return Ok(()),
            };
            for (option, wins) in options.iter_mut().zip(winning) {
                option.1 = if wins { VerdictKind::Solvable } else { VerdictKind::Impossible };
            }
            Ok(())
        })
    }
}
