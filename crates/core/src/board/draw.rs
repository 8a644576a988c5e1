//! Boards as labelled text pictures.

use std::fmt::Display;

use unicode_width::UnicodeWidthStr;

use super::{Board, Grid};
use crate::game::Hole;

/// The width of a list of holes, if each mark is one character.
const LIST_WIDTH: usize = 72;

/// Draws `board` with `mark(hole)` in each hole, row numbers and column letters. Every line ends in a newline.
///
/// A triangular board is staggered, so its columns slant. Marks may be several characters wide and may hold
/// terminal colour codes. With `o` and `.` as marks, [`read`](crate::read) takes the picture back. A board
/// that is on no lattice is a list, such as `v0: o   v1: .`.
///
/// ```text
///   a b c       1     o
/// 1 o o .       2    o o
/// 2 . o .       3   . o o
///                  / / /
///                 a b c
/// ```
pub fn draw<M: Display>(board: &Board, mut mark: impl FnMut(Hole) -> M) -> String {
    if !board.grid().is_lattice() {
        return list(&board.hole_names(board.full()), board.holes().map(|hole| mark(hole).to_string()).collect());
    }
    let marks: Vec<_> = board.holes().map(|hole| (board.cell(hole), mark(hole).to_string())).collect();
    let (rows, columns) =
        marks.iter().fold((0, 0), |(rows, columns), ((r, c), _)| (rows.max(r + 1), columns.max(c + 1)));
    let letters =
        |row| (b'a'..=b'z').zip(0..columns).map(move |(letter, c)| ((row, c), char::from(letter).to_string()));
    let width = marks.iter().map(|(_, mark)| visible_width(mark)).max().unwrap_or(1).max(1) as i32;

    let staggered = board.grid() == Grid::Triangular;
    let items: Vec<_> = if staggered {
        let slashes = (0..columns).map(|c| ((rows, c), "/".to_owned()));
        marks.into_iter().chain(slashes).chain(letters(rows + 1)).collect()
    } else {
        letters(-1).chain(marks).collect()
    };
    let slant = if staggered { width / 2 + 1 } else { 0 };
    let pitch = if staggered { 2 * slant } else { width + 1 };
    let margin = rows.to_string().len();

    let mut picture = String::new();
    let mut items = items.iter().peekable();
    for row in if staggered { 0..rows + 2 } else { -1..rows } {
        let label = if (0..rows).contains(&row) { (row + 1).to_string() } else { String::new() };
        picture += &format!("{label:>margin$}");
        let mut at = 0;
        while let Some(((_, column), text)) = items.next_if(|((r, _), _)| *r == row) {
            let end = (column * pitch + (rows + 1 - row) * slant + width + 1) as usize;
            picture.extend(std::iter::repeat_n(' ', end - at - visible_width(text)));
            picture += text;
            at = end;
        }
        picture.push('\n');
    }
    picture
}

/// Each name with its mark, in columns. The names alone decide how many lines that takes.
fn list(names: &[String], marks: Vec<String>) -> String {
    const GAP: &str = "   ";
    let name_width = names.iter().map(|name| name.width()).max().unwrap_or(0);
    let mark_width = marks.iter().map(|mark| visible_width(mark)).max().unwrap_or(0);
    let item = |(name, mark): (&String, String)| {
        format!("{:1$}{name}: {2:3$}{mark}", "", name_width - name.width(), "", mark_width - visible_width(&mark))
    };
    let items: Vec<_> = names.iter().zip(marks).map(item).collect();
    let columns = LIST_WIDTH / (name_width + ": o".len() + GAP.len());
    items.chunks(columns.max(1)).map(|row| row.join(GAP) + "\n").collect()
}

/// How many characters show, leaving out colour codes.
fn visible_width(text: &str) -> usize {
    anstream::adapter::strip_str(text).flat_map(str::chars).count()
}
