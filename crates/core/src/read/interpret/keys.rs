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

/// A key that lists what joins the holes of a board that is on no lattice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JoinsKey {
    Edges,
    /// Edges, or something else altogether.
    Links,
    Neighbours,
    Lines,
    /// Each line of three twice, once from either end.
    Jumps,
}

pub fn joins_key(text: &str) -> Option<JoinsKey> {
    Some(match &*text.to_lowercase().replace(['_', '-'], "") {
        "edges" | "edgelist" => JoinsKey::Edges,
        "links" | "connections" => JoinsKey::Links,
        "adjacency" | "adj" | "adjacencylist" | "adjacencymatrix" | "neighbors" | "neighbours" => JoinsKey::Neighbours,
        "lines" | "triples" => JoinsKey::Lines,
        "jumps" => JoinsKey::Jumps,
        _ => return None,
    })
}

/// Which hole of a move, or end of an edge, a key or a column gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum End {
    From,
    Over,
    To,
    Direction,
}

/// What `source`, `over` or `toRow` gives: an end, and 0 for its hole, 1 for its row or 2 for its column.
pub fn move_part(text: &str) -> Option<(End, u8)> {
    let words = Some(text).filter(|text| (1..32).contains(&text.len()))?.to_snake_case();
    words.split('_').try_fold((End::From, 0), |(end, axis), word| match word {
        "from" | "source" | "src" | "start" | "origin" | "u" => Some((End::From, axis)),
        "over" | "via" | "middle" | "mid" | "jumped" | "captured" | "removed" => Some((End::Over, axis)),
        "to" | "target" | "dst" | "dest" | "destination" | "end" | "v" => Some((End::To, axis)),
        "direction" | "dir" => Some((End::Direction, axis)),
        "row" | "r" | "y" => Some((end, 1)),
        "col" | "column" | "c" | "x" => Some((end, 2)),
        _ => (words != word && is_listed(word, "hole peg pos position cell node id")).then_some((end, axis)),
    })
}

/// The word with which a key, its value or a remark asks for jumps that no flat grid has.
pub fn other_rules(text: &str) -> Option<String> {
    const RULES: &str = "wrap wraps wrapped wrapping wraparound torus toroidal periodic cyclic cylinder cylindrical \
        mobius klein circular layer layers 3d";
    let words = text[..text.floor_char_boundary(MAX_SIDE)].to_snake_case();
    let words =
        Vec::from_iter(words.split('_').filter(|word| !is_listed(word, "around edges x y horizontal vertical")));
    let is_denial = |at: usize| words.get(at).is_some_and(|word| is_listed(word, "false no not none null off 0 up"));
    let is_denied = |at: usize| is_denial(at + 1) && words[at] != "layer";
    let is_asked = |&at: &usize| is_listed(words[at], RULES) && !is_denied(at) && !is_denial(at.wrapping_sub(1));
    (0..words.len()).find(is_asked).map(|at| words[at].to_owned())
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
