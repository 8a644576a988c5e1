//! Finds the items that are levels. A key such as `board` or `levels` decides, and only without one do looks count.

use std::sync::Arc;

use super::parser::{check_limits, open};
use super::{board::Expected, level};
use crate::read::details::{Details, Draft, Drafts};
use crate::read::error::{Cause, MAX_LEVELS, MAX_SIDE, Result};
use crate::read::interpret::{Interpreter, KeyRole, Legend, is_listed};
use crate::read::lexer::{Item, Lexer, Syntax};
use crate::{board::Grid, read::notice::Notice};

/// Room for a few values around each level of the largest pack.
const MAX_SEARCHED: usize = 1_000_000;

/// The levels of a file, and their number, which is 0 if it is not JSON or code. `interpreter` gets a look at each.
pub fn find<'a>(text: &'a str, legend: &'a Legend, interpreter: &mut Interpreter) -> Result<(Drafts<'a>, usize)> {
    let mut search = LevelSearch { legend, interpreter, found: Vec::new(), no_details: Arc::default(), searched: 0 };
    if text.contains(['[', '{', '(']) || text.contains(['=', '+']) && text.contains(['"', '\'', '`']) {
        check_limits(text)?;
        if search.item(&Item::new(Syntax::File, text, 1), Expected::Unknown)? && text.contains(['#', '/']) {
            let is_fence = |comment: &Item| comment.raw.starts_with('`');
            let comments = Lexer { rest: text, line: 1 }.filter(|it| it.kind == Syntax::Comment && !is_fence(it));
            search.give(0, &level::details(&Vec::from_iter(comments.take(MAX_SIDE)), legend));
        }
    }
    let (count, found) = (search.found.len(), search.found);
    let read = |(item, outer): (Item, Arc<Details>)| {
        let fields = open(&item);
        let mut draft = level::read(&item, &fields, Expected::InList, legend).unwrap_or_else(|| {
            let damage = fields.iter().chain([&item]).try_for_each(level::closed);
            Draft { details: level::details(&fields, legend), sheet: damage.and(Err(Cause::NoBoard.at(item.line))) }
        });
        draft.details.inherit(&outer);
        draft
    };
    Ok((Box::new(found.into_iter().map(read)), count))
}

/// How surely a field holds an object's levels, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Levels,
    Board,
    /// A list of objects with a `board`, under some other key.
    Objects,
    Other,
}

struct LevelSearch<'a, 'i> {
    legend: &'a Legend,
    interpreter: &'i mut Interpreter,
    /// The items that are levels or should be, each with what the objects around it say.
    found: Vec<(Item<'a>, Arc<Details>)>,
    no_details: Arc<Details>,
    searched: usize,
}

impl<'a> LevelSearch<'a, '_> {
    /// Adds the levels in `item`, and says whether there are any.
    fn item(&mut self, item: &Item<'a>, expected: Expected) -> Result<bool> {
        self.searched += 1;
        (self.searched <= MAX_SEARCHED)
            .then_some(())
            .ok_or(Cause::Over(MAX_SEARCHED, "values to search for levels"))?;
        let (first, items) = (self.found.len(), open(item));
        // `("name", rows)` and `Level(7, 7, rows)` are objects without keys.
        let is_tuple = items.iter().filter(|item| !item.is_scalar()).count() == 1
            && (item.raw.starts_with('(') || items.len() <= 3 && items[0].kind == Syntax::Quoted);
        let has_keys = items.iter().any(|item| item.ends_row || !item.label.is_empty());
        let is_object = is_tuple || has_keys || item.kind == Syntax::File;
        let level = level::read(item, &items, expected, self.legend);
        let has_levels = level.is_none() && if is_object { self.fields(&items)? } else { self.list(&items)? };
        let is_damaged = match item.kind {
            Syntax::Close => first > 0 && item.raw != ")",
            Syntax::Open if has_levels => items.last().is_none_or(|last| last.kind != Syntax::Open),
            Syntax::Open => {
                !item.raw.starts_with('(') && item.raw.lines().take(1).any(|line| line.contains([',', '"']))
            }
            _ => !has_levels && items.iter().any(|field| field.label == "\"board\""),
        };
        self.found.extend((level.is_some() || is_damaged).then(|| (*item, self.no_details.clone())));
        level.into_iter().flat_map(|level| level.sheet).for_each(|sheet| self.interpreter.survey(sheet));
        if self.found.len() > MAX_LEVELS { Err(Cause::TOO_MANY_LEVELS.into()) } else { Ok(self.found.len() > first) }
    }

    /// If any item of a list is a level, all must be.
    fn list(&mut self, items: &[Item<'a>]) -> Result<bool> {
        let mut placed = 0;
        for (at, item) in items.iter().enumerate() {
            let (place, is_level) = (self.found.len(), self.item(item, Expected::InList)?);
            if is_level || placed > 0 {
                let bad = items[placed..at + usize::from(!is_level)].iter();
                self.found.splice(place..place, bad.map(|item| (*item, self.no_details.clone())));
                placed = at + 1;
            }
        }
        Ok(placed > 0)
    }

    /// Searches the likeliest fields for levels, and gives those levels what the other fields say.
    fn fields(&mut self, fields: &[Item<'a>]) -> Result<bool> {
        let has_boards = |field: &Item| field.raw.starts_with('[') && field.raw.contains("\"board\"");
        let rank = |field: &Item| match field.key() {
            _ if level::is_pack(field, self.legend) => Some(Rank::Levels),
            _ if field.label == "\"board\"" && field.text().parse::<Grid>().is_err() => Some(Rank::Board),
            Some(KeyRole::Aside | KeyRole::Target | KeyRole::Finish | KeyRole::Name) => None,
            _ => Some(if has_boards(field) && !field.label.is_empty() { Rank::Objects } else { Rank::Other }),
        };
        let (first, ranks) = (self.found.len(), Vec::from_iter(fields.iter().map(rank)));
        let Some(best) = ranks.iter().copied().flatten().min() else { return Ok(false) };
        let is_layers =
            |field: &&Item| is_listed(&field.name(), "layers planes slices cube") && field.raw.starts_with('[');
        if let Some(layers) = fields.iter().find(is_layers).filter(|_| best == Rank::Other) {
            return Err(Cause::OtherRules(layers.name().into()).at(layers.line));
        }
        let mut unused = Vec::new();
        for (field, rank) in fields.iter().zip(ranks) {
            let is_expected = field.key() == Some(KeyRole::Board) || field.label.is_empty() && fields.len() == 1;
            let place = self.found.len();
            if !(rank == Some(best)
                && self.item(field, if is_expected { Expected::InList } else { Expected::Unknown })?)
            {
                unused.extend((unused.len() < MAX_SIDE).then_some(*field));
            } else if fields.len() > MAX_LEVELS {
                return Err(Cause::TOO_MANY_LEVELS.into());
            } else if self.found.len() == place + 1
                && rank == Some(Rank::Other)
                && !is_expected
                && !field.label.is_empty()
            {
                self.give(place, &Details { id: Some(field.name().into()), ..Details::default() });
            }
        }
        if self.found.len() > first {
            // A pack's own name, or a picture beside its levels, says nothing about them.
            let is_pack = best == Rank::Levels || self.found.len() > first + 1;
            let is_picture = |field: &Item| field.key() == Some(KeyRole::Board) && !field.is_scalar();
            let is_own = |field: &Item| matches!(field.key(), Some(KeyRole::Name | KeyRole::Id)) || is_picture(field);
            let (own, unused): (Vec<_>, Vec<_>) = unused.into_iter().partition(|field| is_pack && is_own(field));
            let mut details = level::details(&unused, self.legend);
            own.iter().for_each(|field| Notice::IgnoredKey(field.name().into()).add_to(&mut details.notices));
            self.give(first, &details);
        }
        Ok(self.found.len() > first)
    }

    /// Gives the levels from number `first` on what an object around them says.
    fn give(&mut self, first: usize, details: &Details) {
        for levels in self.found[first..].chunk_by_mut(|a, b| Arc::ptr_eq(&a.1, &b.1)) {
            let mut outer = levels[0].1.clone();
            Arc::make_mut(&mut outer).inherit(details);
            levels.iter_mut().for_each(|level| level.1 = outer.clone());
        }
    }
}
