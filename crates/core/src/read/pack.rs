//! Takes a file through the stages: one pass to count the levels and settle their legend, and a lazy one to read them.

use std::{borrow::Cow, fmt};

use super::decode::decode;
use super::details::{Draft, Drafts};
use super::error::{Cause, MAX_LEVELS, Result};
use super::interpret::{Interpreter, Legend, Options, Reading, Sheet};
use super::notice::Notice;
use super::picture::{Pictures, tatham};
use super::{data, graph};
use crate::{board::Grid, game::Goal};

/// The most pieces that blank lines may cut one picture into: the rows of any board that is drawn double-spaced.
const MAX_PIECES: usize = 32;

/// One position of a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PackLevel {
    /// Its place in the file, from 1.
    pub number: usize,
    /// Its name, if the file gives one. This is a user's text.
    pub name: Option<String>,
    /// What it asks to end with, if it says. Do not rely on it if the reading has a [`Notice::UnclearGoal`].
    pub goal: Option<Goal>,
    /// The position, or what is wrong with it.
    pub reading: Result<Reading>,
}

self_cell::self_cell!(
    /// The text and the user's legend, with the levels that are still to be cut from them.
    struct Remainder<'a> {
        owner: (Cow<'a, str>, Legend),
        #[not_covariant]
        dependent: Drafts,
    }
);

/// The levels of a file, read as they are asked for. There is at least one, and `len` says how many remain.
pub struct Levels<'a> {
    unread: Remainder<'a>,
    interpreter: Interpreter,
    done: usize,
    count: usize,
}

/// Reads a file of one or more positions. Boards get the name `name`.
///
/// The error is one that concerns the whole file. A bad level carries its own.
pub fn read_levels<'a>(bytes: &'a [u8], name: &str, options: &Options) -> Result<Levels<'a>> {
    let text = decode(bytes)?;
    let (mut interpreter, mut count) = (Interpreter::new(&text, name, options), 0);
    let unread = Remainder::try_new((text, options.legend.clone().unwrap_or_default()), |(text, legend)| {
        let drafts;
        (drafts, count) = cut(text, name, legend, &mut interpreter)?;
        if options.grid == Some(Grid::Graph) { Ok(drafts) } else { interpreter.learn().map(|()| drafts) }
    })?;
    Ok(Levels { unread, interpreter, done: 0, count })
}

/// Reads a file of exactly one position.
pub fn read_one(bytes: &[u8], name: &str, options: &Options) -> Result<Reading> {
    let levels = read_levels(bytes, name, options)?;
    let count = levels.len();
    // Damage can cut one position in two, and then the damage is the better thing to report.
    let mut readings = levels.take(3).map(|level| level.reading).collect::<Result<Vec<_>>>()?;
    readings.pop().filter(|_| count == 1).ok_or(Cause::Several(count).into())
}

/// Cuts the text into levels, by whichever form it has, and counts them. `interpreter` gets a look at each.
fn cut<'a>(
    text: &'a str,
    name: &str,
    legend: &'a Legend,
    interpreter: &mut Interpreter,
) -> Result<(Drafts<'a>, usize)> {
    let one = |draft: Draft| (Box::new([draft].into_iter()) as Drafts, 1);
    let (grid, has_legend) = (interpreter.options.grid, *legend != Legend::default());
    if text.trim_start().starts_with("SAVEFILE:") {
        return tatham::read_save(text).map(one);
    } else if !has_legend && graph::nauty::is_graph6(text, name) {
        return graph::nauty::cut(text);
    }
    graph::refuse_other_formats(text)?;
    if grid == Some(Grid::Graph) {
        // JSON with keys, and matrices in a pack or in code, are found as any other levels are.
        return graph::text::read(text).map(one).or_else(|error| {
            let (drafts, count) = cut_levels(text, legend, interpreter).or(Err(error.clone()))?;
            let mut drafts = drafts.peekable();
            let is_graph = |sheet: &Sheet| sheet.listed.is_some() || sheet.matrix().is_some();
            let has_keys = text.trim_start().starts_with('{') && text.contains("\":");
            let has_graph = drafts.peek().is_some_and(|draft| draft.sheet.as_ref().map_or(has_keys, is_graph));
            if has_graph { Ok((Box::new(drafts) as Drafts, count)) } else { Err(error) }
        });
    } else if let Some(draft) = (grid.is_none() && !has_legend).then(|| graph::text::guess(text)).flatten() {
        return draft.map(one);
    }
    cut_levels(text, legend, interpreter)
}

fn cut_levels<'a>(text: &'a str, legend: &'a Legend, interpreter: &mut Interpreter) -> Result<(Drafts<'a>, usize)> {
    if let (drafts, count @ 1..) = data::find_levels(text, legend, interpreter)? {
        return Ok((drafts, count));
    }
    let (pictures, mut count) = (Pictures::new(text, legend), 0);
    for draft in pictures.clone().take(MAX_LEVELS + 1) {
        draft?.sheet.into_iter().for_each(|sheet| interpreter.survey(sheet));
        count += 1;
    }
    let joined = Vec::from_iter(pictures.joined().take(if (2..=MAX_PIECES).contains(&count) { 2 } else { 0 }));
    match (&joined[..], count) {
        ([Ok(draft)], _) if interpreter.joins(&draft.sheet, count) => Ok((Box::new([draft.clone()].into_iter()), 1)),
        (_, 0) if text.trim().is_empty() => Err(Cause::NoPosition("the input is empty").into()),
        (_, 0) => Err(Cause::NoPosition("no position was found").into()),
        // Any error that concerns the whole file has been met above.
        (_, ..=MAX_LEVELS) => Ok((Box::new(pictures.flatten()), count)),
        _ => Err(Cause::TOO_MANY_LEVELS.into()),
    }
}

impl Iterator for Levels<'_> {
    type Item = PackLevel;

    fn next(&mut self) -> Option<PackLevel> {
        let Draft { mut details, sheet } = self.unread.with_dependent_mut(|_, drafts| drafts.next())?;
        self.done += 1;
        // A number by itself that counts or numbers the levels has had its use.
        let is_tally = |text: &str| text.parse().is_ok_and(|number| [self.done, self.count].contains(&number));
        details.notices.retain(|notice| !matches!(notice, Notice::Skipped(_, text) if is_tally(text)));
        let mut goal = None;
        let reading = sheet.and_then(|sheet| {
            details.fault.take().map_or(Ok(()), Err)?;
            let sheet = graph::settle(sheet, &details, &self.interpreter.options)?;
            let mut reading = self.interpreter.read(&sheet, details.named_grid(), details.hinted_grid)?;
            reading.notices.append(&mut details.notices);
            let has_own_legend = self.interpreter.follows_declared_legend(&reading);
            reading.notices.extend(details.legend_notices.drain(..).filter(|_| !has_own_legend));
            goal = details.target.settle(&sheet, &mut reading)?;
            Ok(reading)
        });
        let name = details.name.or(details.id).filter(|name| !name.is_empty());
        Some(PackLevel { number: self.done, name, goal, reading })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.count - self.done, Some(self.count - self.done))
    }
}

impl ExactSizeIterator for Levels<'_> {}

impl fmt::Debug for Levels<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Levels({} of {} read)", self.done, self.count)
    }
}
