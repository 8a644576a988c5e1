//! What a level asks to end with: a number of pegs, named holes, marked holes or a second picture.

use std::sync::Arc;

use super::error::{Cause, Result, excerpt};
use super::interpret::{Reading, Sheet, Symbol, grid, is_listed, mentions_goal};
use super::notice::Notice;
use crate::board::{BoardError, parse_cell};
use crate::game::{Goal, MAX_HOLES, Position};

/// A goal as it was written.
#[derive(Clone, Debug)]
pub enum Wish {
    Any,
    PegsLeft(u32),
    Centre,
    /// The holes that begin empty.
    Start,
    Holes(Vec<String>),
    Drawn(Arc<Result<Sheet>>),
    /// A sentence, or coordinates, which may be counted in several ways.
    Unclear,
}

impl Wish {
    /// Reads a word or a list of holes.
    pub fn parse(text: &str) -> Self {
        let words = text.split(|c: char| c.is_whitespace() || ",.\"'[]".contains(c)).filter(|word| !word.is_empty());
        let words: Vec<String> = words.take(MAX_HOLES + 1).map(|word| excerpt(word).to_lowercase()).collect();
        let are = |list| words.iter().all(|word| is_listed(word, list));
        match &words[..] {
            [_] if are("any anywhere") => Self::Any,
            [_] if are("centre center middle") => Self::Centre,
            [_] if are("start complement") => Self::Start,
            [_, _, ..] if !are("1") && are("leave only a single one 1 peg marble left anywhere") => Self::Any,
            [_, ..] if words.iter().all(|word| parse_cell(word).is_some()) => Self::Holes(words),
            _ => Self::Unclear,
        }
    }

    /// What it means for this position, if that is clear.
    fn goal(&self, Reading { board, pegs, legend, .. }: &Reading) -> Result<Option<Goal>, BoardError> {
        let pattern = match self {
            Self::Any => return Ok(Some(Goal::Any)),
            Self::PegsLeft(pegs) => return Ok(Some(Goal::PegsLeft(*pegs))),
            Self::Centre => board.centre().into_iter().collect(),
            Self::Start => board.complement(*pegs),
            Self::Holes(names) => board.holes_named(&names.join(" "))?,
            Self::Drawn(sheet)
                if let Ok(sheet) = &**sheet
                    && board.grid().is_lattice() =>
            {
                let layouts = grid::settle(sheet, legend, Some(board.grid())).unwrap_or_default();
                layouts.iter().find(|it| it.is_of(board)).map_or(Position::EMPTY, |it| it.pegs_and_goal(board)[0])
            }
            Self::Drawn(_) | Self::Unclear => Position::EMPTY,
        };
        Ok((!pattern.is_empty()).then_some(Goal::Pattern(pattern)))
    }
}

/// All that a level, or a whole pack, says about the goal.
#[derive(Clone, Debug, Default)]
pub struct Wishes {
    /// Each with its text and line.
    wishes: Vec<(Wish, String, usize)>,
    /// A sentence that seems to give a goal. It counts only if nothing else does.
    sentence: Option<String>,
}

impl Wishes {
    pub fn add(&mut self, wish: Wish, text: &str, line: usize) {
        self.wishes.truncate(MAX_HOLES);
        self.wishes.push((wish, excerpt(text), line));
    }

    /// Looks for a goal in text that is no part of the position.
    pub fn overhear(&mut self, text: &str, line: usize) {
        if self.sentence.is_none() && mentions_goal(text) {
            self.sentence = Some(format!("{:?} on line {line}", excerpt(text)));
        }
    }

    fn pegs_left(&self) -> Option<u32> {
        self.wishes.iter().find_map(|wish| if let Wish::PegsLeft(pegs) = wish.0 { Some(pegs) } else { None })
    }

    /// The part of a pack's goal that holds for a level: none beneath a finish, and no count beneath a count.
    pub fn beneath(&self, level: &Self) -> Self {
        let is_count = |wish: &(Wish, String, usize)| matches!(wish.0, Wish::PegsLeft(_));
        let holds = |wish: &&_| level.wishes.iter().all(|own| is_count(own) && !is_count(wish));
        Self { wishes: self.wishes.iter().filter(holds).cloned().collect(), sentence: self.sentence.clone() }
    }

    pub fn append(&mut self, more: Self) {
        more.wishes.into_iter().for_each(|(wish, text, line)| self.add(wish, &text, line));
        self.sentence = self.sentence.take().or(more.sentence);
    }

    /// The goal for this position. If any wish is unclear or at odds with another, the reading gets a notice.
    pub fn settle(&self, sheet: &Sheet, reading: &mut Reading) -> Result<Option<Goal>> {
        let mut goal = (!reading.marked.is_empty()).then_some(Goal::Pattern(reading.marked));
        let mut doubt = self.sentence.clone().filter(|_| goal.is_none() && self.wishes.is_empty());
        if sheet.symbols.contains(&Symbol::BLANK) && !sheet.is_labelled && is_two_pictures(reading) {
            doubt = Some("two pictures side by side (head them `Start` and `Goal`, or fill the gap with `#`)".into());
        }
        let implies = |a: Goal, b: Goal| [a, Goal::Any, Goal::PegsLeft(a.pegs())].contains(&b);
        for (wish, text, line) in &self.wishes {
            match (goal.unwrap_or(Goal::Any), wish.goal(reading).map_err(|error| Cause::Board(error).at(*line))?) {
                (known, Some(next)) if implies(next, known) => goal = Some(next),
                (known, Some(next)) if implies(known, next) => {}
                _ => doubt = Some(format!("{text:?} on line {line}")),
            }
        }
        let goal = if doubt.is_some() { self.pegs_left().map(Goal::PegsLeft) } else { goal };
        reading.notices.extend(doubt.map(Notice::UnclearGoal));
        Ok(goal)
    }
}

/// Whether the board is one shape twice, side by side, with fewer pegs on the right.
fn is_two_pictures(Reading { board, pegs, .. }: &Reading) -> bool {
    let columns = board.holes().map(|hole| board.cell(hole));
    let shift = columns.clone().filter(|cell| cell.0 == 0).collect::<Vec<_>>();
    let shift = shift[shift.len() / 2].1 - shift[0].1;
    let twin = |(row, column), by: i32| board.hole_at((row, column + by));
    let left: Position = board.holes().filter(|&hole| twin(board.cell(hole), shift).is_some()).collect();
    let right: Position = columns.filter_map(|cell| twin(cell, shift)).collect();
    let touches = left.holes().filter_map(|hole| twin(board.cell(hole), 1)).any(|next| right.contains(next));
    left.len() > 2 && left ^ right == board.full() && !touches && (left & *pegs).len() > (right & *pegs).len()
}
