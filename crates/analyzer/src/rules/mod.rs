//! A board compiled for speed, and what else the engines share. It all follows from the board's list of jumps.

mod bytewise;
mod ends;
mod linear_program;
mod lines;
mod moves;
mod pagodas;
mod symmetry;
mod word;

pub(crate) use self::{
    bytewise::{Bytewise, Linear},
    ends::{Ends, check_solution, ends, placements},
    linear_program::{Program, separate},
    lines::{AnyRules, LineSet, LineState, Rules, SCANNED, with_rules},
    moves::{Direction, MoveGenerator, MoveList, game_through, may_lead},
    pagodas::{MOST_PAGODAS, PagodaLearner, Slack, Threshold},
    symmetry::{Images, fixing, keeps_goal},
    word::{HAS_PEG, Word},
};
