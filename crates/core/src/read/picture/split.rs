//! Cuts a text file into levels, each with the text around it.

use super::line::{LineRole, TextLine, TextLines, numbers};
use super::{cells, header, tatham};
use crate::read::details::{Details, Draft};
use crate::read::error::{Cause, MAX_SIDE, MAX_TEXT, Result};
use crate::read::goal::Wish;
use crate::read::interpret::{KeyRole, Legend, Sheet, key};

/// The most lines that may head one level.
const MAX_TITLES: usize = 16;

type RowLines<'a> = Vec<TextLine<'a>>;

/// A picture with the text around it, or a paragraph by itself.
#[derive(Clone)]
struct Block<'a> {
    details: Details,
    sheet: Option<Result<Sheet>>,
    /// The line above the picture, if that could make it the goal of another.
    heading: Option<TextLine<'a>>,
}

/// The levels of a text file. An error concerns the whole file.
#[derive(Clone)]
pub struct Pictures<'a> {
    lines: TextLines<'a>,
    /// The rows in a level, when nothing but a count line says where one ends.
    height: Option<usize>,
    /// Whether blank lines are skipped, since they lie within the one picture.
    joins: bool,
    /// The line on which the last picture ended.
    last_row: usize,
    /// What paragraphs have said of all the levels below them.
    defaults: Details,
    ahead: Option<Block<'a>>,
}

impl Iterator for Pictures<'_> {
    type Item = Result<Draft>;

    /// The next picture, with any goal and paragraphs that follow it.
    fn next(&mut self) -> Option<Result<Draft>> {
        let (mut sheet, mut details) = (None, Details::default());
        while let Some(block) = self.ahead.take().map(Ok).or_else(|| self.block().transpose()) {
            let Ok(mut block) = block else { return block.err().map(Err) };
            // A level may be called `Final` or `End` after one that has a name, and `Target` if it is the first.
            let is_named = details.name.as_ref().is_some_and(|name| key(name) != Some(KeyRole::Board));
            let is_last = self.lines.rest.trim_start().is_empty();
            let heading = block.heading.take().filter(|line| match line.text.to_lowercase() {
                text if sheet.is_none() => text.contains("goal") && !is_last,
                text => !is_named || !["final", "end"].contains(&text.trim_matches(|c: char| !c.is_alphabetic())),
            });
            match (block.sheet.take(), heading) {
                (Some(goal), Some(heading)) => {
                    block.details.target.add(Wish::Drawn(goal.into()), &heading.text, heading.number);
                    block.details.name = None;
                }
                (None, _) if sheet.is_none() => {
                    block.details.inherit(&self.defaults);
                    self.defaults = std::mem::take(&mut block.details);
                }
                (next, _) if sheet.is_some() && (next.is_some() || block.details.grid.is_some() && !is_last) => {
                    self.ahead = Some(Block { sheet: next, ..block });
                    break;
                }
                (first, _) => sheet = sheet.or(first),
            }
            details.append(block.details);
        }
        details.inherit(&self.defaults);
        Some(Ok(Draft { details, sheet: sheet? }))
    }
}

impl<'a> Pictures<'a> {
    pub fn new(text: &'a str, legend: &'a Legend) -> Self {
        let (lines, height) = (TextLines::new(text, legend), header::counted_height(text));
        Self { lines, height, joins: false, last_row: 0, defaults: Details::default(), ahead: None }
    }

    /// Takes all the rows as one picture.
    pub fn joined(&self) -> Self {
        Self { height: None, joins: true, ..self.clone() }
    }

    fn block(&mut self) -> Result<Option<Block<'a>>> {
        let (mut titles, mut details, mut sheet) = (Vec::<TextLine>::new(), Details::default(), None);
        let is_setting = |title: &TextLine| !matches!(title.fact(), None | Some(KeyRole::Name | KeyRole::Id));
        while let (None, before) = (&sheet, self.lines)
            && let Some((line, kind)) = self.lines.next()
        {
            let is_detached = titles.last().is_some_and(|last| last.number + 1 < line.number);
            let is_preamble = || self.last_row == 0 && titles.iter().all(is_setting);
            match kind {
                LineRole::TooLong => return Err(Cause::TooLarge.at(line.number)),
                _ if line.number > self.last_row + MAX_TEXT => return Err(Cause::TOO_MUCH_TEXT.into()),
                LineRole::Blank => {}
                _ if titles.len() == MAX_TITLES || is_detached && (kind == LineRole::Prose || is_preamble()) => {
                    self.lines = before;
                    break;
                }
                LineRole::Prose => titles.push(line),
                LineRole::Id => sheet = Some(tatham::read_id(&line.text, line.number, &mut details)),
                LineRole::Row if header::is_tally(&line, self.lines, self.height) => {
                    details.skip(&line.text, line.number)
                }
                LineRole::Row => {
                    let rows = self.rows(line, titles.last().filter(|_| !is_detached), &mut details)?;
                    sheet = picture(rows, &mut titles, &mut details, self.lines.legend).transpose();
                }
            }
        }
        self.last_row = if sheet.is_some() { self.lines.number } else { self.last_row };
        header::read_titles(&titles, &mut details, sheet.is_some());
        let is_empty = sheet.is_none() && titles.is_empty() && details.notices.is_empty();
        Ok((!is_empty).then(|| Block { details, sheet, heading: titles.pop().filter(TextLine::heads_goal) }))
    }

    /// The rows of the level that starts with `first`. The remarks beside them and the captions below go to `details`.
    fn rows(&mut self, first: TextLine<'a>, title: Option<&TextLine>, details: &mut Details) -> Result<RowLines<'a>> {
        let (mut rows, mut captions) = (vec![first.without_remark(details)], Vec::new());
        while let (true, mut ahead) = (Some(rows.len()) != self.height, self.lines)
            && let Some((line, kind)) = ahead.next()
        {
            // Text right after rows heads the next level if this one had a heading. Otherwise it is a caption.
            let next = (kind == LineRole::Prose).then(|| ahead.peek());
            let is_heading = || captions.is_empty() && !matches!(line.fact(), Some(KeyRole::Target | KeyRole::Finish));
            let rows_follow = next == Some(LineRole::Row);
            match kind {
                _ if rows.len() + captions.len() > MAX_SIDE => return Err(Cause::TooLarge.at(rows[0].number)),
                LineRole::Blank if self.joins => {}
                LineRole::Blank | LineRole::Id | LineRole::TooLong => break,
                LineRole::Row if header::ends_level(&line.text, &rows) => break,
                LineRole::Row => rows.push(line.without_remark(details)),
                LineRole::Prose if rows_follow && line.heads_goal() => break,
                LineRole::Prose if header::is_damaged_row(&line.text, &rows) || rows_follow && title.is_none() => {
                    details.fault.get_or_insert(Cause::TextInPicture.at(line.number));
                }
                LineRole::Prose if rows_follow || title.is_some() && next != Some(LineRole::Blank) && is_heading() => {
                    break;
                }
                LineRole::Prose => captions.push(line),
            }
            self.lines = ahead;
        }
        // A divider belongs to neither level.
        if { self.lines }.next().is_some_and(|(line, _)| header::is_divider(&line.text, &rows)) {
            self.lines.next();
        }
        header::read_titles(&captions, details, false);
        let is_underlined = |title: &&TextLine| {
            let is_as_long = |row: &TextLine| row.text.len() == title.text.len();
            rows.len() > 1 && rows[0].text.chars().all(|c| c == '-') && is_as_long(&rows[0]) && !is_as_long(&rows[1])
        };
        if title.as_ref().is_some_and(is_underlined) {
            rows.remove(0);
        } else if let Some(title) = title.filter(|title| header::is_damaged_row(&title.text, &rows)) {
            details.fault = Some(Cause::TextInPicture.at(title.number));
        }
        Ok(rows)
    }
}

/// Reads rows as a picture, after taking off the lines that name, count or size it, and any goal beside it.
fn picture<'a>(
    mut rows: RowLines<'a>,
    titles: &mut RowLines<'a>,
    details: &mut Details,
    legend: &Legend,
) -> Result<Option<Sheet>> {
    let mut size = None;
    for _ in 0..3 {
        let Some(header) = header::is_header(&rows, legend).then(|| rows.remove(0)) else { break };
        match numbers(&header.text).as_deref() {
            Some(&[a, b]) if a > 2 && b > 2 => size = Some((a, b, header.number)),
            Some(&[side]) if side == rows.len() => {}
            Some(_) => details.skip(&header.text, header.number),
            None => titles.push(header),
        }
    }
    let has_heading = titles.pop_if(|title| header::heads_two_pictures(&title.text)).is_some();
    if has_heading || rows.iter().any(|row| cells::ARROWS.iter().any(|arrow| row.text.contains(arrow))) {
        let goal = cells::right_half(&mut rows).and_then(|goal| cells::from_lines(goal, legend).transpose());
        details.target.add(goal.map_or(Wish::Unclear, |goal| Wish::Drawn(goal.into())), "two pictures", rows[0].number);
    }
    let sheet = cells::from_lines(rows, legend)?;
    match (size, sheet.as_ref().map(|sheet| sheet.rows.len())) {
        (Some((a, b, line)), Some(rows)) if rows != a && rows != b => Err(Cause::WrongSize(a, b, rows).at(line)),
        _ => Ok(sheet),
    }
}
