//! What keys, headings and sentences usually mean. Each list is split by spaces, and is in lower case.

use std::{collections::BTreeMap, sync::LazyLock};

use heck::ToSnakeCase;

use super::symbol::is_listed;
use crate::{board::parse_cell, read::error::MAX_SIDE};

/// What a key of a JSON object, a variable's name or the start of a title line says about its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Board,
    Levels,
    Name,
    Id,
    /// A number of pegs to leave, or a finish.
    Target,
    /// A finish, for which a number is no count of pegs.
    Finish,
    Lattice,
    /// Something that may name the grid, or may not.
    Kind,
    Diagonal,
    Holes,
    Pegs,
    Vacant,
    Size,
    /// Something that may look like a board and is not the start.
    Aside,
}

/// Whole keys, without `_`, `-` or spaces.
const KEYS: [(Key, &str); 14] = [
    (Key::Board, "board grid layout map cells rows position start state initial matrix picture field before"),
    (Key::Levels, "levels puzzles boards problems stages challenges"),
    (Key::Name, "name title label levelname"),
    (Key::Id, "id level number"),
    (Key::Target, "pegsleft target targetpegs pegtarget goal goalpegs maxpegs maxpegsleft leave remaining"),
    (Key::Finish, "finishhole endhole goalhole targethole goalboard targetboard after"),
    (Key::Lattice, "lattice geometry gridtype topology"),
    (Key::Kind, "type kind shape boardtype boardshape variant mode rules"),
    (Key::Diagonal, "diagonal diagonals allowdiagonal allowdiagonals diagonaljumps diagonalmoves"),
    (Key::Holes, "holes"),
    (Key::Pegs, "pegs marbles"),
    (Key::Vacant, "vacant vacancy vacancies empty empties"),
    (Key::Size, "width cols columns size height"),
    (Key::Aside, "solution solutions moves jumps steps history hints directions dirs tags"),
];

/// The words of compound keys, such as `targetPegsRemaining` and `start_hole`, and of sentences.
const GOALS: &str = "goal target finish finishing final end ending win winning objective";
const LEAVING: &str = "last left remain remains remaining leave leaving";
const STARTS: &str = "start starting initial empty vacant";
const PEGS: &str = "peg pegs marble marbles";
const COUNTS: &str = "count number num max left remaining pegs marbles";
const PICTURES: &str = "board grid layout state position pattern configuration";
const HOLES: &str = "hole holes cell cells pos positions slot square spot row col column x y index at in condition of";
const PLACES: &str = "centre center central middle corner apex top bottom row hole start started here marked";

pub fn key(text: &str) -> Option<Key> {
    static WHOLE: LazyLock<BTreeMap<&str, Key>> =
        LazyLock::new(|| KEYS.iter().flat_map(|&(key, names)| names.split(' ').map(move |name| (name, key))).collect());
    let words = Some(text).filter(|text| (1..64).contains(&text.len()))?.to_snake_case();
    let whole = words.replace('_', "");
    let is_known = |word| [GOALS, LEAVING, STARTS, PEGS, COUNTS, PICTURES, HOLES].iter().any(|of| is_listed(word, of));
    let has = |list| words.split('_').any(|word| is_listed(word, list));
    match WHOLE.get(&*whole) {
        Some(key) => Some(*key),
        _ if !words.split('_').all(is_known) => None,
        _ if has(GOALS) || has(LEAVING) && has(PEGS) => Some(if has(COUNTS) { Key::Target } else { Key::Finish }),
        _ if has(STARTS) && has(PICTURES) && !has("empty vacant") => Some(Key::Board),
        _ => (has(STARTS) && (has(PEGS) || !has(COUNTS))).then(|| if has(PEGS) { Key::Pegs } else { Key::Vacant }),
    }
}

/// Whether a key or a heading, such as `Final position`, is that of a goal.
pub fn is_goal(text: &str) -> bool {
    matches!(key(text), Some(Key::Target | Key::Finish))
}

/// Whether a sentence asks for more than one peg anywhere: it speaks of the end, and then of a place or a number.
pub fn mentions_goal(text: &str) -> bool {
    let words = text[..text.floor_char_boundary(MAX_SIDE)].to_snake_case();
    let mut rest = words.split('_').skip_while(|word| !is_listed(word, GOALS) && !is_listed(word, LEAVING));
    let counts_pegs = || words.split('_').any(|word| word == "leave" || is_listed(word, PEGS));
    let is_several = |word: &str| word.parse::<u32>().is_ok_and(|n| n > 1) || is_listed(word, "two three four five");
    let is_specific = |word| parse_cell(word).is_some() || is_listed(word, PLACES) || is_several(word) && counts_pegs();
    let is_pair = |inside: &str| inside.starts_with(char::is_numeric) && inside.contains(',');
    rest.next().is_some() && (rest.any(is_specific) || text.split(['(', '[']).skip(1).any(is_pair))
}
