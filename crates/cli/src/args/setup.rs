//! From a position as read, and the flags that change it, to a checked start and goal.

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use pegsol_core::{Board, CountFrom, Goal, Hole, MAX_HOLES, Position};

use super::source::{BoardFlags, Source, SourceEntry};
use crate::terminal::text::{counted, inert};

#[derive(Args, Debug)]
pub struct StartFlags {
    #[command(flatten)]
    pub source: BoardFlags,
    /// Start with only these holes empty, such as d4, "c1,e1" or, by number, 17
    #[arg(long, value_name = "HOLES")]
    vacant: Option<String>,
    /// Start with pegs in only these holes
    #[arg(long, value_name = "HOLES", conflicts_with = "vacant")]
    pegs: Option<String>,
}

#[derive(Args, Debug)]
pub struct GoalFlags {
    /// What to end with: any (one peg anywhere), start (pegs in just the holes that began empty), or
    /// HOLES to leave exactly [default: any]
    #[arg(long, value_name = "any|start|HOLES")]
    goal: Option<String>,
    /// End with any position of N pegs
    #[arg(long, value_name = "N", conflicts_with = "goal", value_parser = clap::value_parser!(u32).range(1..=MAX_HOLES as i64))]
    pegs_left: Option<u32>,
}

/// Pegs on a board, and where they came from.
pub struct Setup {
    pub board: Board,
    pub pegs: Position,
    /// The level's name, which is a user's text.
    pub name: Option<String>,
    pub read_as: Option<String>,
    /// What was ignored, skipped or assumed in the input.
    pub notices: Vec<String>,
    /// How its holes are numbered, in flags and in moves.
    pub count_from: CountFrom,
}

/// A start, which has pegs, and a goal.
pub struct Puzzle {
    pub start: Setup,
    pub goal: Goal,
}

impl StartFlags {
    pub fn open(&self) -> Result<Source> {
        self.source.open(self.vacant.is_some() || self.pegs.is_some())
    }

    /// The pegs that the flags, or else the entry, give. `unset` has the last word.
    pub fn setup(&self, entry: SourceEntry, unset: impl FnOnce(&Board) -> Result<Position>) -> Result<Setup> {
        let found = entry.found?;
        let (board, count_from) = (found.board, self.source.count_from());
        let pegs = match (&self.vacant, &self.pegs) {
            (Some(vacant), _) => board.complement(count_from.holes(&board, vacant).context("--vacant")?),
            (_, Some(pegs)) => count_from.holes(&board, pegs).context("--pegs")?,
            _ => found.pegs.map_or_else(|| unset(&board), Ok)?,
        };
        Ok(Setup { board, pegs, name: entry.name, read_as: found.read_as, notices: found.notices, count_from })
    }

    pub fn puzzle(&self, entry: SourceEntry, goal: &GoalFlags) -> Result<Puzzle> {
        let own_goal = entry.goal;
        let unclear_goal = entry.found.as_ref().ok().and_then(|found| found.unclear_goal.as_ref());
        if let Some(unclear) = unclear_goal.filter(|_| goal.goal.is_none() && goal.pegs_left.is_none()) {
            bail!("the goal cannot be told for certain from {unclear}; name it with --goal or --pegs-left");
        }
        let start = self.setup(entry, |board| {
            let lack = if board.grid().is_lattice() { "has no centre hole" } else { "gives no start" };
            bail!(
                "{} {lack}; say where to start, such as --vacant {}",
                inert(board.name()),
                board.hole_name(Hole::new(0))
            )
        })?;
        ensure!(!start.pegs.is_empty(), "the position has no pegs; give it at least one, or name them with --pegs");
        Ok(Puzzle { goal: goal.resolve(&start, own_goal)?, start })
    }

    /// The one puzzle that the flags name.
    pub fn one_puzzle(&self, goal: &GoalFlags) -> Result<Puzzle> {
        self.puzzle(self.source.entry(&self.open()?)?, goal)
    }
}

impl GoalFlags {
    /// A flag outranks a level's own goal.
    fn resolve(&self, start: &Setup, own_goal: Option<Goal>) -> Result<Goal> {
        let Some(goal) = &self.goal else {
            return Ok(self.pegs_left.map(Goal::PegsLeft).or(own_goal).unwrap_or(Goal::Any));
        };
        match goal.trim().to_ascii_lowercase().as_str() {
            "any" => Ok(Goal::Any),
            "start" => {
                let vacant = start.board.complement(start.pegs);
                ensure!(!vacant.is_empty(), "--goal start needs a start with an empty hole; name one with --vacant");
                Ok(Goal::Pattern(vacant))
            }
            _ => Ok(Goal::Pattern(
                start.count_from.holes(&start.board, goal).context("--goal takes any, start or holes")?,
            )),
        }
    }
}

impl Puzzle {
    /// The goal in a phrase.
    pub fn goal_text(&self) -> String {
        let names = |pattern| self.start.board.hole_names(pattern).join(" ");
        match self.goal {
            Goal::Pattern(pattern) if pattern.len() == 1 => format!("one peg in {}", names(pattern)),
            Goal::Pattern(pattern) => format!("pegs in exactly {}", names(pattern)),
            goal if goal.pegs() == 1 => "one peg anywhere".to_owned(),
            goal => format!("{} anywhere", counted(goal.pegs(), "peg")),
        }
    }
}
