//! The names of a board's holes.

use super::{Board, BoardError, BoardHoles, error::excerpt};
use crate::game::{Hole, Position};

impl Board {
    /// A hole's name, such as `d4`. On a board that is on no lattice, this may be a user's text.
    pub fn hole_name(&self, hole: Hole) -> String {
        if let BoardHoles::Listed(listed) = &self.shape.holes {
            return listed.names[hole.index()].clone();
        }
        let (row, column) = self.cell(hole);
        format!("{}{}", char::from(b'a' + column as u8), row + 1)
    }

    /// The names of a set of holes, in reading order.
    pub fn hole_names(&self, holes: Position) -> Vec<String> {
        holes.holes().map(|hole| self.hole_name(hole)).collect()
    }

    /// The hole with this name, in any letter case that fits only one.
    pub fn hole(&self, name: &str) -> Result<Hole, BoardError> {
        if let BoardHoles::Listed(listed) = &self.shape.holes {
            return listed.hole(name).ok_or_else(|| BoardError::UnknownName(excerpt(name)));
        }
        parse_cell(name).and_then(|cell| self.hole_at(cell)).ok_or_else(|| BoardError::UnknownHole {
            name: excerpt(name),
            first: self.hole_name(Hole::new(0)),
            last: self.hole_name(Hole::new(self.hole_count() - 1)),
        })
    }

    /// Whether some hole has a number for its name. A number that stands for a hole is then taken as a name.
    pub(crate) fn has_numbers_for_names(&self) -> bool {
        matches!(&self.shape.holes, BoardHoles::Listed(listed) if listed.names.iter().any(|name| name.parse::<u32>().is_ok()))
    }

    /// The holes in a list split by commas or spaces. It must name at least one, and none twice.
    pub fn holes_named(&self, list: &str) -> Result<Position, BoardError> {
        self.collect_holes(list.split(|c: char| c == ',' || c.is_whitespace()).filter(|name| !name.is_empty()))
    }

    pub(crate) fn collect_holes<'a>(&self, names: impl Iterator<Item = &'a str>) -> Result<Position, BoardError> {
        let mut holes = Position::EMPTY;
        for name in names {
            let hole = self.hole(name)?;
            if holes.contains(hole) {
                return Err(BoardError::RepeatedHole(self.hole_name(hole)));
            }
            holes = holes | hole.into();
        }
        if holes.is_empty() {
            return Err(BoardError::EmptyList(self.hole_name(Hole::new(0))));
        }
        Ok(holes)
    }
}

pub(crate) fn parse_cell(name: &str) -> Option<(i32, i32)> {
    let letter = name.bytes().next().filter(u8::is_ascii_alphabetic)?;
    let row: u16 = Some(&name[1..]).filter(|digits| !digits.starts_with('+'))?.parse().ok()?;
    Some((i32::from(row) - 1, i32::from(letter.to_ascii_lowercase() - b'a')))
}
