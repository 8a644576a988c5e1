//! Reads a board that lists what joins its holes: the `edges` of a graph, or `lines` of three.

use std::collections::HashSet;

use super::lexer::{Item, Syntax};
use super::parser::open;
use crate::board::{Board, BoardError, Grid};
use crate::game::Position;
use crate::read::details::Details;
use crate::read::error::{Cause, ReadError, Result, excerpt};
use crate::read::interpret::{KeyRole, Sheet, is_listed};
use crate::read::{goal::Wish, notice::Notice};

/// In an edge or a hole that is an object, as NetworkX and D3 write them, the keys that name holes.
const NAMING_KEYS: &str = "id source from over target to";

/// Takes the fields that make such a level, if they are there. The `details` get its goal and notices.
pub fn take(fields: &mut Vec<Item>, details: &mut Details) -> Option<Result<Sheet>> {
    let has_holes = fields.iter().any(|field| is_holes(field) && !field.is_scalar());
    // `lines` may also be the rows of a picture, which repeat their symbols.
    let is_line = |line: &Item| HashSet::<_>::from_iter(open(line).iter().map(Item::text)).len() == 3;
    let is_triples = |lines: Vec<Item>| !lines.is_empty() && lines.iter().all(|it| open(it).len() == 3 && is_line(it));
    let is_joins = |field: &Item| match &*field.name().to_lowercase() {
        _ if field.is_scalar() => false,
        "edges" => true,
        "links" => has_holes,
        "lines" => has_holes || is_triples(open(field)),
        _ => false,
    };
    let joins: Vec<Item> = fields.extract_if(.., |field| is_joins(field)).collect();
    let first = joins.first()?;
    Some(if joins.len() > 1 { Err(Cause::EdgesAndLines.at(first.line)) } else { sheet(first, fields, details) })
}

fn is_holes(field: &Item) -> bool {
    is_listed(&field.name().to_lowercase(), "holes vertices nodes")
}

fn sheet(joins: &Item, fields: &mut Vec<Item>, details: &mut Details) -> Result<Sheet> {
    let mut take = |test: &dyn Fn(&Item) -> bool| fields.extract_if(.., |it| it.raw != "null" && test(it)).next();
    let board = board(joins, take(&is_holes), &mut details.notices)?;
    take(&|field| field.name() == "grid" && field.text() == board.grid().name());
    if let Some(directed) = take(&|field| field.name() == "directed").filter(|it| !it.raw.eq_ignore_ascii_case("false"))
    {
        return Err(Cause::Directed.at(directed.line));
    }

    let mut set = |field: Item| match names(&field, &mut details.notices)? {
        names if names.is_empty() => Ok::<_, ReadError>(Position::EMPTY),
        names => board.collect_holes(names.iter().map(String::as_str)).map_err(|it| Cause::Board(it).at(field.line)),
    };
    let pegs = match take(&|field| field.key() == Some(KeyRole::Pegs)) {
        Some(pegs) => Some(set(pegs)?),
        None => {
            take(&|field| field.key() == Some(KeyRole::Vacant)).map(set).transpose()?.map(|it| board.complement(it))
        }
    };

    let is_goal = |field: &Item| field.key() == Some(KeyRole::Finish) || is_listed(&field.name(), "goal target");
    let named =
        |field: &Item| names(field, &mut Vec::new()).ok().filter(|it| it.iter().any(|it| board.hole(it).is_ok()));
    while let Some(goal) = take(&|field| is_goal(field) && named(field).is_some()) {
        // A bare number could as well be the pegs to leave.
        let is_clear = goal.kind != Syntax::Word || goal.key() == Some(KeyRole::Finish);
        details.target.add(named(&goal).filter(|_| is_clear).map_or(Wish::Unclear, Wish::Holes), goal.raw, goal.line);
    }
    Ok(Sheet::listed(if board.grid() == Grid::Graph { "a list of edges" } else { "a list of lines" }, board, pegs))
}

fn board(joins: &Item, holes: Option<Item>, notices: &mut Vec<Notice>) -> Result<Board> {
    let is_graph = !joins.name().eq_ignore_ascii_case("lines");
    let (items, mut paths) = (open(joins), Vec::new());
    for item in &items {
        let path = Some(names(item, notices)?).filter(|path| path.len() == if is_graph { 2 } else { 3 });
        paths.push(path.ok_or_else(|| Cause::BadJoin(excerpt(item.raw)).at(item.line))?);
    }
    if let Some(count) = holes.filter(|holes| holes.kind == Syntax::Word) {
        return Err(Cause::NotNames(excerpt(count.raw)).at(count.line));
    }
    let listed = holes.map_or(Ok(Vec::new()), |holes| names(&holes, notices))?;
    let mut seen = HashSet::new();
    let joined: Vec<&String> = paths.iter().flatten().filter(|&name| seen.insert(name)).collect();
    // A list that has any joined hole must have them all, so that a slip in a name is caught.
    let is_whole = listed.iter().any(|name| seen.contains(name)) || !is_graph && holes.is_some();
    if !is_whole && !listed.is_empty() && !joined.is_empty() {
        Notice::Assumed("the listed holes were taken as isolated ones, after those of the edges").add_to(notices);
    }
    let all: Vec<&String> = joined.into_iter().filter(|_| !is_whole).chain(&listed).collect();
    let built = match is_graph {
        true => Board::from_edges("", &all, &Vec::from_iter(paths.iter().map(|path| [&path[0], &path[1]]))),
        false => Board::from_lines("", &all, &Vec::from_iter(paths.iter().map(|path| [&path[0], &path[1], &path[2]]))),
    };
    let board = built.map_err(|error| {
        let is_at_fault = |path: &Vec<String>| match &error {
            BoardError::Loop(name) => path.iter().filter(|&other| other == name).count() > 1,
            BoardError::UnlistedHole(name) => path.contains(name),
            _ => false,
        };
        let line = paths.iter().position(is_at_fault).map_or(holes.unwrap_or(*joins).line, |at| items[at].line);
        Cause::Board(error).at(line)
    })?;
    if paths.len() > if is_graph { board.edges().count() } else { board.jumps().len() / 2 } {
        Notice::Assumed("an edge or a line that is listed twice was counted once").add_to(notices);
    }
    Ok(board)
}

/// The names in a list, in an object, or in one string that parts them with spaces or commas.
fn names(item: &Item, notices: &mut Vec<Notice>) -> Result<Vec<String>> {
    if item.is_scalar() {
        let text = item.text();
        return Ok(text.split([' ', ',']).filter(|name| !name.is_empty()).map(str::to_owned).collect());
    }
    let (mut inner, mut found) = (open(item), Vec::new());
    let place = |part: &Item| NAMING_KEYS.split(' ').position(|key| key == part.name());
    inner.sort_by_key(place);
    for part in &inner {
        match part.kind {
            _ if !part.label.is_empty() && (place(part).is_none() || part.name() == "id" && has_ends(&inner)) => {
                Notice::IgnoredKey(excerpt(&part.name())).add_to(notices)
            }
            Syntax::Quoted => found.push(part.text().into_owned()),
            Syntax::Word if !is_listed(part.raw, "null None nil") => found.push(part.raw.to_owned()),
            _ if part.raw.starts_with('{')
                && let [name] = &names(part, notices)?[..] =>
            {
                found.push(name.clone())
            }
            _ => return Err(Cause::NotNames(excerpt(part.raw)).at(part.line)),
        }
    }
    Ok(found)
}

/// Whether an object is an edge, whose own `id` is no hole.
fn has_ends(fields: &[Item]) -> bool {
    fields.iter().any(|field| is_listed(&field.name(), "source from"))
}
