//! The game IDs and saved games of Simon Tatham's Pegs, where `P` is a peg, `H` an empty hole and `O` no hole.

use crate::read::details::{Details, Draft};
use crate::read::error::{Cause, MAX_CELLS, MAX_SIDE, Result};
use crate::read::interpret::{Sheet, is_listed};

/// The records of a saved game that say nothing more once the position is known.
const HEADERS: &str = "SAVEFILE VERSION GAME PARAMS CPARAMS SEED DESC NSTATES STATEPOS";

/// The width, the height and the cells in `7x7cross:OOPP`, which may be part of a link. `7x7random#1234` has no cells.
pub fn find_id(text: &str) -> Option<(usize, usize, &str)> {
    let digits = |c: char| c.is_ascii_digit();
    text.match_indices('x').take(8).find_map(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let width = before[before.trim_end_matches(digits).len()..].parse().ok()?;
        let rest = after.trim_start_matches(digits);
        let height = after[..after.len() - rest.len()].parse().ok()?;
        let rest = rest.trim_start_matches(|c: char| c.is_ascii_lowercase());
        let is_seed = rest.strip_prefix('#').or(rest.strip_prefix("%23")).is_some_and(|seed| seed.starts_with(digits));
        let cells = rest.strip_prefix(':').or(rest.strip_prefix("%3A")).map(str::trim_start);
        let cells = cells.filter(|cells| cells.bytes().take(3).filter(|cell| b"PHO".contains(cell)).count() >= 2);
        let cells = if is_seed { "" } else { cells?.split(|c: char| !c.is_alphanumeric()).next()? };
        (width > 2 || height > 2).then_some((width, height, cells))
    })
}

/// Reads a text in which [`find_id`] finds one. Any words beside the ID go to `details`.
pub fn read_id(text: &str, line: usize, details: &mut Details) -> Result<Sheet> {
    let (width, height, cells) = find_id(text).filter(|id| !id.2.is_empty()).ok_or(Cause::Seed.at(line))?;
    let words: Vec<&str> = text.split_whitespace().filter(|word| !word.contains(cells)).collect();
    (!words.is_empty()).then(|| details.skip(&words.join(" "), line));
    let (found, expected) = (cells.bytes().filter(|cell| b"PHO".contains(cell)).count(), width.saturating_mul(height));
    let cause = if expected > MAX_CELLS { Cause::TooLarge } else { Cause::BadId { found, expected } };
    let is_sound = found == expected && found == cells.len() && found <= MAX_CELLS;
    is_sound.then(|| sheet("a Pegs game ID", cells.as_bytes(), width)).ok_or_else(|| cause.at(line))
}

fn sheet(form: &'static str, cells: &[u8], width: usize) -> Sheet {
    let holes = cells.iter().enumerate().filter(|&(_, &cell)| cell != b'O');
    Sheet::exact(form, holes.map(|(at, &cell)| (((at / width) as i32, (at % width) as i32), cell == b'P')))
}

/// Reads a saved game, whose lines are `KEY:length:value`. The position is `DESC`, after the moves that lead to state
/// number `STATEPOS`. Any later ones were undone.
pub fn read_save(text: &str) -> Result<Draft> {
    let record = |text| str::split_once(text, ':').and_then(|(key, rest)| Some((key.trim(), rest.split_once(':')?.1)));
    let records = || text.lines().take(MAX_SIDE).map(|line| record(line.trim()).unwrap_or((line.trim(), ""))).zip(1..);
    let value = |key| records().find_map(|(it, line)| (it.0 == key).then_some((it.1, line))).ok_or(Cause::BadSave(key));
    value("GAME").ok().filter(|game| game.0 == "Pegs").ok_or(Cause::BadSave("GAME"))?;
    let ((start, line), (size, _)) = (value("DESC")?, value("CPARAMS").or(value("PARAMS"))?);
    let (id, mut details) = (format!("{size:.60}:{start:.MAX_CELLS$}"), Details::default());
    let (width, ..) = find_id(&id).filter(|id| id.2 == start).ok_or(Cause::BadSave("DESC").at(line))?;
    read_id(&id, line, &mut details)?;
    let (wanted, mut state, mut cells) = (value("STATEPOS")?.0.parse().unwrap_or(0), 1, Vec::from(start));
    for ((key, value), line) in records() {
        match key {
            "MOVE" if state < wanted => jump(&mut cells, width, value).ok_or(Cause::BadSave("this MOVE").at(line))?,
            "RESTART" if state < wanted => cells = start.into(),
            _ if key.is_empty() || is_listed(key, HEADERS) => {}
            _ => details.skip(&format!("{key:.60} {value:.60}"), line),
        }
        state += usize::from(state < wanted && matches!(key, "MOVE" | "RESTART"));
    }
    let draft = Draft { details, sheet: Ok(sheet("a saved game of Pegs", &cells, width)) };
    if state == wanted { Ok(draft) } else { Err(Cause::BadSave("STATEPOS, or a MOVE before it,").into()) }
}

/// Plays `x,y-x,y`, if it is a legal jump.
fn jump(cells: &mut [u8], width: usize, text: &str) -> Option<()> {
    let numbers = text.split([',', '-']).map(|number| number.parse::<u16>().ok().map(usize::from));
    let [x, y, to_x, to_y] = numbers.collect::<Option<Vec<_>>>()?[..] else { return None };
    let is_in_line = x.max(to_x) < width && matches!((x.abs_diff(to_x), y.abs_diff(to_y)), (0, 2) | (2, 0));
    let (from, to) = (y * width + x, to_y * width + to_x);
    let [from, over, to] = cells.get_disjoint_mut([from, from.midpoint(to), to]).ok()?;
    (is_in_line && [*from, *over, *to] == *b"PPH").then(|| [*from, *over, *to] = *b"HHP")
}
