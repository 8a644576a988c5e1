//! What keys, headings and sentences usually mean. Each list is split by spaces, and is in lower case.

use std::{collections::BTreeMap, sync::LazyLock};

use heck::ToSnakeCase;

use super::symbol::is_listed;
use crate::{board::parse_cell, read::error::MAX_SIDE};

/// What a key of a JSON object, a variable's name or the start of a title line says about its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyRole {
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
const KEYS: [(KeyRole, &str); 14] = [
    (KeyRole::Board, "board grid layout map cells rows position start state initial matrix picture field before"),
    (KeyRole::Levels, "levels puzzles boards problems stages challenges"),
    (KeyRole::Name, "name title label levelname"),
    (KeyRole::Id, "id level number"),
    (KeyRole::Target, "pegsleft target targetpegs pegtarget goal goalpegs maxpegs maxpegsleft leave remaining"),
    (KeyRole::Finish, "finishhole endhole goalhole targethole goalboard targetboard after"),
    (KeyRole::Lattice, "lattice geometry gridtype topology"),
    (KeyRole::Kind, "type kind shape boardtype boardshape variant mode rules"),
    (KeyRole::Diagonal, "diagonal diagonals allowdiagonal allowdiagonals diagonaljumps diagonalmoves"),
    (KeyRole::Holes, "holes"),
    (KeyRole::Pegs, "pegs marbles"),
    (KeyRole::Vacant, "vacant vacancy vacancies empty empties"),
    (KeyRole::Size, "width cols columns size height"),
    (KeyRole::Aside, "solution solutions moves jumps steps history hints directions dirs tags"),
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

pub fn key(text: &str) -> Option<KeyRole> {
    static WHOLE: LazyLock<BTreeMap<&str, KeyRole>> =
        LazyLock::new(|| KEYS.iter().flat_map(|&(key, names)| names.split(' ').map(move |name| (name, key))).collect());
    let words = Some(text).filter(|text| (1..64).contains(&text.len()))?.to_snake_case();
    let whole = words.replace('_', "");
    let is_known = |word| [GOALS, LEAVING, STARTS, PEGS, COUNTS, PICTURES, HOLES].iter().any(|of| is_listed(word, of));
    let has = |list| words.split('_').any(|word| is_listed(word, list));
    match WHOLE.get(&*whole) {
        Some(key) => Some(*key),
        _ if !words.split('_').all(is_known) => None,
        _ if has(GOALS) || has(LEAVING) && has(PEGS) => {
            Some(if has(COUNTS) { KeyRole::Target } else { KeyRole::Finish })
        }
        _ if has(STARTS) && has(PICTURES) && !has("empty vacant") => Some(KeyRole::Board),
        _ => (has(STARTS) && (has(PEGS) || !has(COUNTS)))
            .then(|| if has(PEGS) { KeyRole::Pegs } else { KeyRole::Vacant }),
    }
}

/// Whether a key or a heading, such as `Final position`, is that of a goal.
pub fn is_goal(text: &str) -> bool {
    matches!(key(text), Some(KeyRole::Target | KeyRole::Finish))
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
