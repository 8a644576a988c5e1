//! Cuts a text file into levels, each with the text around it.

use super::line::{Kind, Line, Lines, numbers};
use super::{cells, header, tatham};
use crate::read::error::{Cause, MAX_SIDE, MAX_TEXT, Result};
use crate::read::facts::{Draft, Facts};
use crate::read::goal::Wish;
use crate::read::interpret::{Key, Legend, Sheet, key};

/// The most lines that may head one level.
const MAX_TITLES: usize = 16;

type Rows<'a> = Vec<Line<'a>>;

/// A picture with the text around it, or a paragraph by itself.
#[derive(Clone)]
struct Block<'a> {
    facts: Facts,
    sheet: Option<Result<Sheet>>,
    /// The line above the picture, if that could make it the goal of another.
    heading: Option<Line<'a>>,
}

/// The levels of a text file. An error concerns the whole file.
#[derive(Clone)]
pub struct Pictures<'a> {
    lines: Lines<'a>,
    /// The rows in a level, when nothing but a count line says where one ends.
    height: Option<usize>,
    /// Whether blank lines are skipped, since they lie within the one picture.
    joins: bool,
    /// The line on which the last picture ended.
    last_row: usize,
    /// What paragraphs have said of all the levels below them.
    defaults: Facts,
    ahead: Option<Block<'a>>,
}

impl Iterator for Pictures<'_> {
    type Item = Result<Draft>;

    /// The next picture, with any goal and paragraphs that follow it.
    fn next(&mut self) -> Option<Result<Draft>> {
        let (mut sheet, mut facts) = (None, Facts::default());
        while let Some(block) = self.ahead.take().map(Ok).or_else(|| self.block().transpose()) {
            let Ok(mut block) = block else { return block.err().map(Err) };
            // A level may be called `Final` or `End` after one that has a name, and `Target` if it is the first.
            let is_named = facts.name.as_ref().is_some_and(|name| key(name) != Some(Key::Board));
            let is_last = self.lines.rest.trim_start().is_empty();
            let heading = block.heading.take().filter(|line| match line.text.to_lowercase() {
                text if sheet.is_none() => text.contains("goal") && !is_last,
                text => !is_named || !["final", "end"].contains(&text.trim_matches(|c: char| !c.is_alphabetic())),
            });
            match (block.sheet.take(), heading) {
                (Some(goal), Some(heading)) => {
                    block.facts.target.add(Wish::Drawn(goal.into()), &heading.text, heading.number);
                    block.facts.name = None;
                }
                (None, _) if sheet.is_none() => {
                    block.facts.inherit(&self.defaults);
                    self.defaults = std::mem::take(&mut block.facts);
                }
                (next, _) if sheet.is_some() && (next.is_some() || block.facts.grid.is_some() && !is_last) => {
                    self.ahead = Some(Block { sheet: next, ..block });
                    break;
                }
                (first, _) => sheet = sheet.or(first),
            }
            facts.append(block.facts);
        }
        facts.inherit(&self.defaults);
        Some(Ok(Draft { facts, sheet: sheet? }))
    }
}

impl<'a> Pictures<'a> {
    pub fn new(text: &'a str, legend: &'a Legend) -> Self {
        let (lines, height) = (Lines::new(text, legend), header::counted_height(text));
        Self { lines, height, joins: false, last_row: 0, defaults: Facts::default(), ahead: None }
    }

    /// Takes all the rows as one picture.
    pub fn joined(&self) -> Self {
        Self { height: None, joins: true, ..self.clone() }
    }

    fn block(&mut self) -> Result<Option<Block<'a>>> {
        let (mut titles, mut facts, mut sheet) = (Vec::<Line>::new(), Facts::default(), None);
        let is_setting = |title: &Line| !matches!(title.fact(), None | Some(Key::Name | Key::Id));
        while let (None, before) = (&sheet, self.lines)
            && let Some((line, kind)) = self.lines.next()
        {
            let is_detached = titles.last().is_some_and(|last| last.number + 1 < line.number);
            let is_preamble = || self.last_row == 0 && titles.iter().all(is_setting);
            match kind {
                Kind::TooLong => return Err(Cause::TooLarge.at(line.number)),
                _ if line.number > self.last_row + MAX_TEXT => return Err(Cause::TOO_MUCH_TEXT.into()),
                Kind::Blank => {}
                _ if titles.len() == MAX_TITLES || is_detached && (kind == Kind::Prose || is_preamble()) => {
                    self.lines = before;
                    break;
                }
                Kind::Prose => titles.push(line),
                Kind::Id => sheet = Some(tatham::read_id(&line.text, line.number, &mut facts)),
                Kind::Row if header::is_tally(&line, self.lines, self.height) => facts.skip(&line.text, line.number),
                Kind::Row => {
                    let rows = self.rows(line, titles.last().filter(|_| !is_detached), &mut facts)?;
                    sheet = picture(rows, &mut titles, &mut facts, self.lines.legend).transpose();
                }
            }
        }
        self.last_row = if sheet.is_some() { self.lines.number } else { self.last_row };
        header::read_titles(&titles, &mut facts, sheet.is_some());
        let is_empty = sheet.is_none() && titles.is_empty() && facts.notices.is_empty();
        Ok((!is_empty).then(|| Block { facts, sheet, heading: titles.pop().filter(Line::heads_goal) }))
    }

    /// The rows of the level that starts with `first`. The remarks beside them and the captions below go to `facts`.
    fn rows(&mut self, first: Line<'a>, title: Option<&Line>, facts: &mut Facts) -> Result<Rows<'a>> {
        let (mut rows, mut captions) = (vec![first.without_remark(facts)], Vec::new());
        while let (true, mut ahead) = (Some(rows.len()) != self.height, self.lines)
            && let Some((line, kind)) = ahead.next()
        {
            // Text right after rows heads the next level if this one had a heading. Otherwise it is a caption.
            let next = (kind == Kind::Prose).then(|| ahead.peek());
            let is_heading = || captions.is_empty() && !matches!(line.fact(), Some(Key::Target | Key::Finish));
            let rows_follow = next == Some(Kind::Row);
            match kind {
                _ if rows.len() + captions.len() > MAX_SIDE => return Err(Cause::TooLarge.at(rows[0].number)),
                Kind::Blank if self.joins => {}
                Kind::Blank | Kind::Id | Kind::TooLong => break,
                Kind::Row if header::ends_level(&line.text, &rows) => break,
                Kind::Row => rows.push(line.without_remark(facts)),
                Kind::Prose if rows_follow && line.heads_goal() => break,
                Kind::Prose if header::is_damaged_row(&line.text, &rows) || rows_follow && title.is_none() => {
                    facts.fault.get_or_insert(Cause::TextInPicture.at(line.number));
                }
                Kind::Prose if rows_follow || title.is_some() && next != Some(Kind::Blank) && is_heading() => break,
                Kind::Prose => captions.push(line),
            }
            self.lines = ahead;
        }
        // A divider belongs to neither level.
        if { self.lines }.next().is_some_and(|(line, _)| header::is_divider(&line.text, &rows)) {
            self.lines.next();
        }
        header::read_titles(&captions, facts, false);
        let is_underlined = |title: &&Line| {
            let is_as_long = |row: &Line| row.text.len() == title.text.len();
            rows.len() > 1 && rows[0].text.chars().all(|c| c == '-') && is_as_long(&rows[0]) && !is_as_long(&rows[1])
        };
        if title.as_ref().is_some_and(is_underlined) {
            rows.remove(0);
        } else if let Some(title) = title.filter(|title| header::is_damaged_row(&title.text, &rows)) {
            facts.fault = Some(Cause::TextInPicture.at(title.number));
        }
        Ok(rows)
    }
}

/// Reads rows as a picture, after taking off the lines that name, count or size it, and any goal beside it.
fn picture<'a>(mut rows: Rows<'a>, titles: &mut Rows<'a>, facts: &mut Facts, legend: &Legend) -> Result<Option<Sheet>> {
    let mut size = None;
    for _ in 0..3 {
        let Some(header) = header::is_header(&rows, legend).then(|| rows.remove(0)) else { break };
        match numbers(&header.text).as_deref() {
            Some(&[a, b]) if a > 2 && b > 2 => size = Some((a, b, header.number)),
            Some(&[side]) if side == rows.len() => {}
            Some(_) => facts.skip(&header.text, header.number),
            None => titles.push(header),
        }
    }
    let has_heading = titles.pop_if(|title| header::heads_two_pictures(&title.text)).is_some();
    if has_heading || rows.iter().any(|row| cells::ARROWS.iter().any(|arrow| row.text.contains(arrow))) {
        let goal = cells::right_half(&mut rows).and_then(|goal| cells::from_lines(goal, legend).transpose());
        facts.target.add(goal.map_or(Wish::Unclear, |goal| Wish::Drawn(goal.into())), "two pictures", rows[0].number);
    }
    let sheet = cells::from_lines(rows, legend)?;
    match (size, sheet.as_ref().map(|sheet| sheet.rows.len())) {
        (Some((a, b, line)), Some(rows)) if rows != a && rows != b => Err(Cause::WrongSize(a, b, rows).at(line)),
        _ => Ok(sheet),
    }
}
