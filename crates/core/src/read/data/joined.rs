//! Reads a board that lists what joins its holes: the `edges` or neighbours of a graph, or `lines` of three or more.

use std::collections::HashSet;

use super::parser::open;
use crate::board::{Board, BoardError, normal_form};
use crate::game::{MAX_HOLES, Position};
use crate::read::details::Details;
use crate::read::error::{Cause, ReadError, Result, excerpt};
use crate::read::graph::{Listing, NameRow, distinct};
use crate::read::interpret::{End, JoinsKey, KeyRole, Sheet, is_listed, joins_key, move_part};
use crate::read::lexer::{Item, Syntax, plain_name};
use crate::read::{goal::Wish, notice::Notice};

/// Takes the fields that make such a level, if they are there. The `details` get its goal and notices.
pub fn take(fields: &mut Vec<Item>, details: &mut Details) -> Option<Result<Sheet>> {
    let has_holes = fields.iter().any(|field| is_holes(field) && !field.is_scalar());
    let has_board = fields.iter().any(|field| {
        is_listed(&field.name(), "board edges lines") || field.name() == "grid" && field.text() != "custom"
    });
    let is_joins = |field: &Item| {
        let Some(key) = joins_key(&field.name()).filter(|_| !field.is_scalar()) else { return false };
        let most_have = |fits: fn(usize) -> bool| {
            let items = open(field);
            // The rows of a picture repeat their symbols.
            let is_join = |names: Vec<String>| fits(names.len()) && distinct(&names).len() == names.len();
            2 * items.iter().filter(|it| names(it, &mut Vec::new()).is_ok_and(is_join)).count() > items.len()
        };
        match key {
            JoinsKey::Edges => true,
            JoinsKey::Links => has_holes || most_have(|ends| ends == 2),
            JoinsKey::Lines => has_holes || most_have(|holes| holes > 2),
            JoinsKey::Jumps => !has_board && most_have(|holes| holes == 3),
            // A program may list the steps to a cell's neighbours.
            JoinsKey::Neighbours => !has_board && !field.raw.contains("-1") && field.raw[1..].contains(['[', '{', ':']),
        }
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
    if let Some(directed) = take(&|field| field.name() == "directed").filter(|it| !it.raw.eq_ignore_ascii_case("false"))
    {
        return Err(Cause::Directed.at(directed.line));
    }
    let listing = listing(joins, take(&is_holes), &mut details.notices)?;
    let board: Board = listing.board(&mut details.notices)?;
    take(&|field| field.name() == "grid" && field.text() == board.grid().name());
    let is_count = |field: &Item| is_listed(&field.name().to_lowercase().replace('_', ""), COUNTS);
    if let Some(count) =
        take(&|field| is_count(field) && field.raw.parse().is_ok_and(|n: usize| n > board.hole_count()))
    {
        let fault = "counts more holes than are named; list them all under \"holes\", or remove it";
        return Err(Cause::GraphRow(count.name().into(), fault).at(count.line));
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
    Ok(Sheet::listed(listing.form, board, pegs))
}

/// The keys that count a graph's holes, isolated ones included.
const COUNTS: &str = "n order numnodes numvertices nodecount vertexcount";

fn listing(joins: &Item, holes: Option<Item>, notices: &mut Vec<Notice>) -> Result<Listing> {
    if let Some(count) = holes.filter(|holes| holes.kind == Syntax::Word) {
        return Err(Cause::NotNames(excerpt(count.raw)).at(count.line));
    }
    let listed = holes.map_or(Ok(Vec::new()), |holes| names(&holes, notices))?;
    if listed.len() > MAX_HOLES {
        return Err(BoardError::TooManyHoles(listed.len()).into());
    }
    let mut listing = joined(joins, &listed, notices)?;
    let named = HashSet::<_>::from_iter(listing.holes.iter().map(|name| normal_form(name)));
    // A list that has any joined hole must have them all, so that a slip in a name is caught.
    let is_whole = listed.iter().any(|name| named.contains(&normal_form(name)));
    let places: Option<Vec<usize>> = named.iter().map(|name| name.trim_start_matches('v').parse().ok()).collect();
    match places.and_then(|places| Some((*places.iter().min()?, *places.iter().max()?))) {
        _ if listed.is_empty() => return listing.refuse_slips().map(|()| listing),
        _ if is_whole || named.is_empty() => {}
        // D3 and igraph join holes by their places in the list.
        Some((first @ (0 | 1), last)) if last + 1 == first + listed.len() || first == 0 && last < listed.len() => {
            let place = |name: &String| name.trim_start_matches('v').parse::<usize>().unwrap_or(first) - first;
            listing.joins.iter_mut().flat_map(|join| &mut join.names).for_each(|it| *it = listed[place(it)].clone());
            Notice::Assumed("numbers were taken as places in the list of holes").add_to(notices);
        }
        _ if listing.form == Listing::EDGES
            && listed.len() < named.len()
            && !holes.is_some_and(|it| it.raw.contains('{')) =>
        {
            Notice::Assumed("the listed holes were taken as isolated ones, after those of the edges").add_to(notices);
            return Ok(Listing { holes: [listing.holes, listed].concat(), ..listing });
        }
        _ => {}
    }
    Ok(Listing { holes: listed, ..listing })
}

fn joined(joins: &Item, holes: &[String], notices: &mut Vec<Notice>) -> Result<Listing> {
    let (items, key) = (open(joins), joins_key(&joins.name()));
    let row = |item: &Item| Ok(NameRow::new(item.line, names(item, notices)?));
    let mut rows: Vec<NameRow> = items.iter().map(row).collect::<Result<_>>()?;
    let heads = Vec::from_iter(items.iter().filter(|item| !item.label.is_empty()).map(|item| item.name().into_owned()));
    let check = |rows: &[NameRow], fits: &dyn Fn(usize) -> bool| {
        let odd = rows.iter().zip(&items).find(|(row, _)| !fits(row.names.len()));
        odd.map_or(Ok(()), |(_, item)| Err(Cause::BadJoin(excerpt(item.raw)).at(item.line)))
    };
    if let Some(JoinsKey::Lines | JoinsKey::Jumps) = key {
        check(&rows, &|holes| holes > 2)?;
        let all = HashSet::<_>::from_iter(rows.iter().map(|row| row.names.clone()));
        let is_one_way = |row: &&NameRow| !all.contains(&Vec::from_iter(row.names.iter().rev().cloned()));
        if let Some(row) = rows.iter().find(|row| key == Some(JoinsKey::Jumps) && is_one_way(row)) {
            return Err(
                row.refuse("lacks its reverse, but pegs jump both ways; if that is meant, name the list \"lines\"")
            );
        } else if let Some(ring) =
            rows.iter().find(|row| row.names.len() > 3 && distinct(&row.names).len() < row.names.len())
        {
            return Err(ring.refuse("has a hole twice; list a ring as its lines of three"));
        }
        rows.retain(|row| key == Some(JoinsKey::Lines) || row.names[0] <= row.names[2]);
        let threes = rows.iter().flat_map(|row| row.names.windows(3).map(|three| NameRow::new(row.line, three)));
        return Ok(Listing::new(Listing::LINES, threes.collect()));
    }
    // The keys of an object are holes, or else they only name its edges.
    let are_holes =
        rows.iter().any(|row| row.names.iter().any(|name| heads.iter().take(MAX_HOLES).any(|head| head == name)));
    let is_neighbours = key == Some(JoinsKey::Neighbours);
    if !heads.is_empty() && heads.len() == rows.len() && (are_holes || is_neighbours) {
        rows.iter_mut().zip(heads).for_each(|(row, head)| row.names.insert(0, head));
        return Listing::of_neighbours(&rows, true);
    } else if let Some(item) = items.iter().find(|item| !item.label.is_empty()) {
        return Err(Cause::BadJoin(excerpt(&format!("{}: {}", item.label, item.raw))).at(item.line));
    } else if !is_neighbours {
        return check(&rows, &|ends| ends == 2).map(|()| Listing::new(Listing::EDGES, rows));
    } else if let Some(matrix) =
        Listing::of_matrix(&mut rows.clone()).and_then(|it| it.ok().filter(|it| it.holes.len() == rows.len()))
    {
        return Ok(matrix);
    } else if rows.len() != holes.len() || !rows.iter().flat_map(|row| &row.names).all(|name| holes.contains(name)) {
        return Listing::of_numbered_neighbours(&rows);
    }
    rows.iter_mut().zip(holes).for_each(|(row, head)| row.names.insert(0, head.clone()));
    Listing::of_neighbours(&rows, false)
}

/// The holes in a list, in a string, at the ends of an edge that is an object, or else in an object's keys.
fn names(item: &Item, notices: &mut Vec<Notice>) -> Result<Vec<String>> {
    if item.is_scalar() {
        return Ok(plain_name(item)
            .split([' ', ',', '-'])
            .filter(|name| !name.is_empty())
            .map(str::to_owned)
            .collect());
    }
    let mut parts = fields(item);
    let place = |part: &Item| move_part(&part.name());
    if [End::From, End::To].iter().all(|&end| parts.iter().any(|part| place(part) == Some((end, 0)))) {
        parts
            .extract_if(.., |it| place(it).is_none_or(|place| place.1 > 0))
            .for_each(|it| Notice::IgnoredKey(excerpt(&it.name())).add_to(notices));
        parts.sort_by_key(place);
    } else if parts.iter().any(|part| !part.label.is_empty()) {
        let keys = (!item.label.is_empty()).then(|| parts.iter().map(|part| part.name().into()).collect());
        return keys.ok_or_else(|| Cause::BadJoin(excerpt(item.raw)).at(item.line));
    }
    parts.iter().map(|part| name(part, notices)).collect()
}

/// One hole: a string, a number, an object with an ID, or a tuple, whose parts are joined by `_`.
fn name(item: &Item, notices: &mut Vec<Notice>) -> Result<String> {
    let parts = fields(item);
    let id = ["id", "key", "name", "label"].iter().find_map(|key| parts.iter().position(|part| part.name() == *key));
    if let Some(id) = id {
        let others = parts.iter().enumerate().filter(|other| other.0 != id);
        others.for_each(|(_, other)| Notice::IgnoredKey(excerpt(&other.name())).add_to(notices));
        name(&parts[id], notices)
    } else if item.is_scalar() && !is_listed(item.raw, "null None nil") {
        Ok(plain_name(item))
    } else if !parts.is_empty() && parts.iter().all(|part| part.label.is_empty()) {
        Ok(parts.iter().map(|part| name(part, notices)).collect::<Result<Vec<_>>>()?.join("_"))
    } else {
        Err(Cause::NotNames(excerpt(item.raw)).at(item.line))
    }
}

/// The items in `item`, or in its `data` if they are all there, as Cytoscape has them.
fn fields<'a>(item: &Item<'a>) -> Vec<Item<'a>> {
    let parts = open(item);
    parts.first().filter(|first| first.name() == "data" && first.raw.starts_with('{')).map_or(parts.clone(), open)
}
