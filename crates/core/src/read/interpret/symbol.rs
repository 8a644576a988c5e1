//! What one cell holds, and what it may stand for.

use std::fmt;

use crate::read::decode::{clean, narrow};

/// What a symbol stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Peg,
    Empty,
    None,
    /// An empty hole that is part of the goal.
    Goal,
    /// A peg in a hole that is part of the goal.
    GoalPeg,
}

/// A character, number or word, in one spelling: `1.0` is `1`, and `Cell::PEG` is `peg`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol([u8; 16]);

impl Symbol {
    /// A space or an empty field.
    pub const BLANK: Self = Self([0; 16]);
    /// Stands in a picture for a blank that has a box around it.
    pub const BOXED_BLANK: char = '␣';

    pub fn of(c: char) -> Self {
        if c == ' ' || c == Self::BOXED_BLANK { Self::BLANK } else { Self::spelled(c.encode_utf8(&mut [0; 4])) }
    }

    pub fn word(text: &str) -> Self {
        if let &[byte] = text.as_bytes() {
            return Self::of(char::from(byte));
        }
        let text: String = clean(text).chars().map(narrow).collect();
        let text = text.trim();
        let is_name = |text: &str| text.starts_with(char::is_alphabetic);
        let text = text.rsplit(['.', ':']).next().filter(|last| is_name(text) && is_name(last)).unwrap_or(text);
        let spelled = || whole_number(text).map_or_else(|| text.to_lowercase(), |number| number.to_string());
        text.parse().map_or_else(|_| Self::spelled(&spelled()), Self::of)
    }

    fn spelled(text: &str) -> Self {
        let mut symbol = Self::BLANK;
        let length = text.floor_char_boundary(symbol.0.len());
        symbol.0[..length].copy_from_slice(&text.as_bytes()[..length]);
        symbol
    }

    pub fn as_str(&self) -> &str {
        let length = self.0.iter().position(|&byte| byte == 0).unwrap_or(self.0.len());
        str::from_utf8(&self.0[..length]).unwrap_or_default()
    }

    /// Whether it is in a list split by spaces, where a blank is written `space`.
    pub fn is_in(self, list: &str) -> bool {
        is_listed(if self == Self::BLANK { "space" } else { self.as_str() }, list)
    }

    /// As a legend has it, and safe to print.
    pub fn name(self) -> String {
        let is_printable = |c: char| c.is_ascii_graphic() || c.escape_debug().len() == 1;
        let spell = |c: char| if is_printable(c) { c.to_string() } else { c.escape_unicode().to_string() };
        if self == Self::BLANK { "space".to_owned() } else { self.as_str().chars().map(spell).collect() }
    }
}

/// Whether `name` is in a list split by spaces.
pub fn is_listed(name: &str, list: &str) -> bool {
    // The substring search is far quicker than splitting, and rules out nearly every list.
    list.contains(name) && list.split(' ').any(|item| item == name)
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::BLANK { f.write_str("blanks") } else { write!(f, "`{}`", self.name()) }
    }
}

/// The value of `2`, `2.0`, `2E+00` or `2u8`.
pub fn whole_number(text: &str) -> Option<i32> {
    let digits = ["u8", "i8", "i32", "u32"].iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(text);
    digits.parse().ok().filter(|number: &f64| number.fract() == 0.0 && number.abs() < 1e9).map(|number| number as i32)
}
