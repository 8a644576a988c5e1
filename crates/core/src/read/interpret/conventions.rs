//! What symbols usually mean. To teach the reader a style, add to these tables.
//!
//! Each list is split by spaces, and words are in lower case. `space` is a blank, and `any` is every symbol.

use super::symbol::{Role, Symbol, whole_number};
use crate::read::decode::clean;

/// Words for each role. They serve as cells, and in a file's own legend.
const WORDS: [(Role, &str); 3] = [
    (Role::Peg, "peg marble ball pin stone piece full filled occupied true yes"),
    (Role::Empty, "empty hole free vacant open false"),
    (Role::None, NONE_WORDS),
];
const NONE_WORDS: &str =
    "none null nil undefined nan invalid wall off out outside offboard blocked void unused illegal border no";

/// How firmly a convention tells pegs from empty holes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Firmness {
    /// No source swaps them.
    Sure,
    /// Believed, unless it leaves a single peg.
    Usual,
    /// Both ways are common. Believed if pegs are the fewer, or fill all but one hole.
    Sparse,
    /// The same, but it takes several levels with few pegs.
    Leaning,
    /// Nothing is known.
    Open,
}

const DISCS: &str = "● • ⬤ ◉ ◆ ■ █ ★ ♟ @ 🔴 🔵 🟢 🟡 🟠 🟣 🟤 📍";

/// Peg symbols, empty-hole symbols, and how firm that is. The first row that fits either way round decides.
const PAIRS: [(&str, &str, Firmness); 16] = [
    (WORDS[0].1, "any", Firmness::Sure),
    ("* P", "any", Firmness::Sure),
    ("any", WORDS[1].1, Firmness::Sure),
    ("any", "space null none nil", Firmness::Sure),
    ("1", "0 . - _", Firmness::Sure),
    ("any", "H E e _", Firmness::Usual),
    (DISCS, "○ ◯ ◌ ◦ ◇ □ ☆ o O 0 . · ・ - + ⚪ ⚫ ⬜ ⬛ ⭕ 🕳", Firmness::Usual),
    ("X p I i ! 1", "O o 0 . · - h", Firmness::Usual),
    ("x", "0 . · -", Firmness::Usual),
    ("·", "o", Firmness::Sparse),
    (".", "-", Firmness::Open),
    ("#", "any", Firmness::Open),
    ("any", ". -", Firmness::Usual),
    ("T Y t y", "F N f n", Firmness::Usual),
    ("1 2", "0 -1", Firmness::Usual),
    ("2", "1", Firmness::Leaning),
];

/// How strongly a symbol suggests no hole, on the scale of [`shape::merit`](super::shape::merit).
const NO_HOLE: [(&str, i32); 8] = [
    ("#", 7),
    ("space", 5),
    (WORDS[2].1, 6),
    ("-1 🟫", 3),
    (WORDS[0].1, -20),
    (DISCS, -3),
    (WORDS[1].1, -3),
    ("* P 1 o ○ H E", -3),
];

/// Symbols that programs use for both an empty hole and no hole.
pub const TWO_FACED: &str = "false 0 null none nil space";
/// What is left of a symbol that passed through the wrong character encoding.
pub const GARBLED: &str = "Â Ã â ð ‚ Γ ¬ ? \u{fffd}";

/// The role that a word names.
pub fn role_of_word(word: Symbol) -> Option<Role> {
    WORDS.iter().find(|(_, words)| word.is_in(words)).map(|(role, _)| *role)
}

/// Whether `text` is one cell, rather than a row of them or prose.
pub fn is_cell(text: &str) -> bool {
    let text = text.trim();
    if text.len() < 2 || text == "-1" {
        return true;
    }
    // `011` and `11.` are rows, but `-2`, `-1.` and `1.0` are numbers.
    let is_spelled_out = text.starts_with('-') && !text.starts_with("-0") || text.find(".0").is_some_and(|at| at > 0);
    let is_number = is_spelled_out && whole_number(text).is_some_and(|number| number.abs() < 10);
    is_number || clean(text).chars().count() <= 1 || role_of_word(Symbol::word(text)).is_some()
}

/// The two symbols with the likelier peg first, and how firm that is.
pub fn order(a: Symbol, b: Symbol) -> (Symbol, Symbol, Firmness) {
    let fits = |symbol: Symbol, list: &str| list == "any" || symbol.is_in(list);
    let mut orders = PAIRS.iter().flat_map(|pair| [(a, b, pair), (b, a, pair)]);
    let found = orders.find(|&(peg, empty, pair)| fits(peg, pair.0) && fits(empty, pair.1));
    found.map_or((a, b, Firmness::Open), |(peg, empty, pair)| (peg, empty, pair.2))
}

/// Whether a symbol that is alone on a board is an empty hole rather than a peg.
pub fn is_empty_alone(symbol: Symbol) -> bool {
    symbol.is_in(". - _ 0 ○ ◯ H E space") || role_of_word(symbol) == Some(Role::Empty)
}

pub fn no_hole_prior(symbol: Symbol) -> i32 {
    NO_HOLE.iter().find(|(symbols, _)| symbol.is_in(symbols)).map_or(0, |(_, prior)| *prior)
}
