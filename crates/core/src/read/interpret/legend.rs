//! What symbols mean, as the user or the file itself says.

use std::{collections::BTreeSet, fmt, str::FromStr};

use super::conventions;
use super::symbol::{Role, Symbol, whole_number};
use crate::read::error::{Cause, ReadError, Result, excerpt};

/// Each role, its key in a legend, and its name in a sentence.
const ROLES: [(Role, &str, &str); 5] = [
    (Role::Peg, "peg", "pegs"),
    (Role::Empty, "empty", "empty holes"),
    (Role::None, "none", "places with no hole"),
    (Role::Goal, "goal", "empty holes of the goal"),
    (Role::GoalPeg, "goal-peg", "pegs of the goal"),
];
/// How far from the start or end of a file its own legend is looked for, in bytes.
const REACH: usize = 2048;

/// Where rows of different lengths belong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Align {
    Drawn,
    Centre,
}

/// What symbols mean, written `peg=o,empty=.,none=#`.
///
/// Any part may be left out or repeated. A symbol is a character, a number, a word, or `space`. `goal` is an
/// empty hole, and `goal-peg` a peg, where the game must leave a peg. One symbol may be both `empty` and `none`: it is
/// then no hole at the corners. `align=centre` centres the rows, and `align=drawn` leaves them be.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Legend {
    pub(super) meanings: BTreeSet<(Role, Symbol)>,
    pub(crate) align: Option<Align>,
}

impl Legend {
    /// Whether the two share a symbol, and give none different roles.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        let shared = || self.meanings.iter().filter_map(|&(role, symbol)| Some(other.role(symbol)? == role));
        shared().count() > 0 && shared().all(|is_same| is_same)
    }

    pub(crate) fn with(mut self, role: Role, symbol: Symbol) -> Self {
        self.meanings.insert((role, symbol));
        self
    }

    /// The part that concerns these symbols.
    pub(crate) fn only(mut self, symbols: &[Symbol]) -> Self {
        let two_faced = self.two_faced();
        self.meanings.retain(|(_, symbol)| symbols.contains(symbol) || Some(*symbol) == two_faced);
        self
    }

    pub(crate) fn role(&self, symbol: Symbol) -> Option<Role> {
        self.meanings.iter().find(|meaning| meaning.1 == symbol).map(|meaning| meaning.0)
    }

    pub(crate) fn has(&self, role: Role) -> bool {
        self.meanings.iter().any(|meaning| meaning.0 == role)
    }

    /// Whether the character is a symbol, and so cannot be decoration.
    pub(crate) fn names(&self, c: char) -> bool {
        self.role(Symbol::of(c)).is_some()
    }

    /// The symbol that is both an empty hole and no hole.
    pub(crate) fn two_faced(&self) -> Option<Symbol> {
        let is_both = |&&(role, symbol): &&(Role, Symbol)| role == Role::None && self.role(symbol) == Some(Role::Empty);
        self.meanings.iter().find(is_both).map(|meaning| meaning.1)
    }

    /// As a phrase. Its words are not those that [`Self::declared`] looks for, since it is printed beside a
    /// picture in other symbols.
    pub(crate) fn in_words(&self) -> String {
        let phrase = |(role, symbol): &(Role, Symbol)| format!("{symbol} as {}", ROLES[*role as usize].2);
        self.meanings.iter().map(phrase).collect::<Vec<_>>().join(", ")
    }

    /// The legend that a file states near its start or end, as `1 = peg, 2 = empty` or `{"peg": 1, "empty": 2}`.
    pub(crate) fn declared(text: &str) -> Option<Self> {
        let head = text.floor_char_boundary(REACH);
        let tail = text.ceil_char_boundary(text.len().saturating_sub(REACH)).max(head);
        let legend = Self::stated(&[&text[..head], &text[tail..]].join("\n"));
        let is_consistent = legend.meanings.iter().all(|&(role, symbol)| legend.role(symbol) == Some(role));
        (is_consistent && legend.has(Role::Peg) && legend.meanings.len() > 1).then_some(legend)
    }

    pub(crate) fn is_stated_in(text: &str) -> bool {
        text.len() <= REACH && !Self::stated(text).meanings.is_empty()
    }

    fn stated(text: &str) -> Self {
        let spaced = text.replace(['=', ':'], " = ").replace('\n', " ; ");
        let words: Vec<&str> = (spaced.split(|c: char| c.is_whitespace() || ",{}()\"'`".contains(c)))
            .map(|word| word.strip_suffix([';', '.']).filter(|rest| !rest.is_empty()).unwrap_or(word))
            .filter(|word| !["", "a", "an"].contains(word))
            .collect();
        // `x = true` is code, and explains no symbol.
        let is_literal = |word| ["true", "false", "True", "False", "None", "null", "nil"].contains(&word);
        let role = |word| conventions::role_of_word(Symbol::word(word)).filter(|_| !is_literal(word));
        let is_symbol = |it: &str| it.chars().count() == 1 && !";[]=".contains(it) || whole_number(it).is_some();
        let meanings = words.windows(3).enumerate().filter_map(|(at, window)| match *window {
            [symbol, "=" | "is" | "for" | "means", word] if is_symbol(symbol) => role(word).zip(Some(symbol)),
            [_, "=", symbol] if at > 0 && words[at - 1] == "no" && is_symbol(symbol) => Some((Role::None, symbol)),
            [word, "=", symbol] if is_symbol(symbol) => role(word).zip(Some(symbol)),
            _ => None,
        });
        meanings.fold(Self::default(), |legend, (role, symbol)| legend.with(role, Symbol::word(symbol)))
    }
}

impl FromStr for Legend {
    type Err = ReadError;
    fn from_str(mut rest: &str) -> Result<Self> {
        let mut legend = Self::default();
        while legend == Self::default() || !rest.trim().is_empty() {
            let bad = Cause::BadLegend(excerpt(rest));
            let Some((key, after)) = rest.split_once('=') else { return Err(bad.into()) };
            // A comma right after the `=` is the symbol, unless a key follows it.
            let skip = usize::from(after == "," || after.starts_with(",,"));
            let (value, next) = after.split_at(after[skip..].find(',').map_or(after.len(), |at| at + skip));
            let (key, value) = (key.trim().to_ascii_lowercase(), value.trim());
            let symbol = if value == "space" { Symbol::BLANK } else { Symbol::word(value) };
            let is_one_symbol = value == "=" || !value.contains('=');
            let is_gap = |role| matches!(role, Role::Empty | Role::None);
            let is_free = |role| legend.role(symbol).is_none_or(|known| known == role || is_gap(known) && is_gap(role));
            match (ROLES.iter().find(|role| role.1 == key), value) {
                (Some(&(role, ..)), _) if is_free(role) && is_one_symbol => legend = legend.with(role, symbol),
                (_, "centre" | "center") if key == "align" => legend.align = Some(Align::Centre),
                (_, "drawn") if key == "align" => legend.align = Some(Align::Drawn),
                _ => return Err(bad.into()),
            }
            rest = next.strip_prefix(',').unwrap_or(next);
        }
        Ok(legend)
    }
}

impl fmt::Display for Legend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |(role, symbol): &(Role, Symbol)| format!("{}={}", ROLES[*role as usize].1, symbol.name());
        let align = self.align.map(|align| format!("align={align:?}").to_lowercase());
        f.write_str(&self.meanings.iter().map(part).chain(align).collect::<Vec<_>>().join(","))
    }
}
