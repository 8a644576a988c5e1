//! Reads a level from its fields: a board that is drawn or listed, and the details beside it.

use super::board::{Expected, Recognizer};
use super::joined;
use super::parser::open;
use crate::board::{Builtin, Grid, parse_cell};
use crate::game::Position;
use crate::read::details::{Details, Draft};
use crate::read::error::{Cause, MAX_SIDE, Result, excerpt};
use crate::read::interpret::{KeyRole, Legend, Place, Sheet, is_listed};
use crate::read::lexer::{Item, Syntax};
use crate::read::{goal::Wish, notice::Notice};

/// What `pegsol puzzles` writes beside a level.
const PUZZLE_GRADES: [&str; 5] = ["symmetries", "first_jumps", "winning_first_jumps", "odds", "solution"];

/// The level that an item is, if it is one. `fields` are the items in it.
pub fn read(item: &Item, fields: &[Item], expected: Expected, legend: &Legend) -> Option<Draft> {
    let is_file = item.kind == Syntax::File;
    if let (true, [list]) = (is_file, fields)
        && list.label.is_empty()
        && list.raw.contains("\"source\"")
        && let Some(draft) = with_joins(&[Item { label: "links", ..*list }], legend)
    {
        return Some(draft);
    }
    let draft = match (!is_file).then(|| Recognizer { legend, expected, width: None }.read(item, fields)).flatten() {
        Some(sheet) => Draft { details: Details::default(), sheet },
        None if fields.len() > MAX_SIDE || fields.iter().all(|field| field.label.is_empty()) => return None,
        None => {
            drawn(fields, is_file, legend).or_else(|| with_joins(fields, legend)).or_else(|| listed(fields, legend))?
        }
    };
    Some(Draft { sheet: closed(item).and(draft.sheet), ..draft })
}

/// Whether a field is a list of levels under a key that says so.
pub fn is_pack(field: &Item, legend: &Legend) -> bool {
    let is_list = field.kind == Syntax::Json || !field.is_scalar() && field.raw.len() > 2;
    is_list && field.key() == Some(KeyRole::Levels) && picture(field, Expected::Unknown, None, legend).is_none()
}

fn picture(field: &Item, expected: Expected, width: Option<usize>, legend: &Legend) -> Option<Result<Sheet>> {
    Recognizer { legend, expected, width }.read(field, &open(field)).map(|sheet| closed(field).and(sheet))
}

/// The error for the innermost bracket that has no partner, if there is one.
pub fn closed(item: &Item) -> Result<()> {
    let unmatched = |how| Err(Cause::Unmatched(item.raw[..1].into(), how).at(item.line));
    match item.kind {
        Syntax::Open => open(item).last().map_or(Ok(()), closed).and(unmatched("is never closed")),
        Syntax::Close => unmatched("closes nothing"),
        _ => Ok(()),
    }
}

/// The level whose board is drawn under a key that says so: `board` itself, or else the one with the most rows.
fn drawn(fields: &[Item], are_statements: bool, legend: &Legend) -> Option<Draft> {
    let is_size = |field: &&Item| field.key() == Some(KeyRole::Size) || field.name() == "rows";
    let size = |field: &Item| Some(field).filter(is_size)?.text().parse::<usize>().ok().filter(|&size| size > 0);
    let width = fields.iter().find_map(|field| size(field).filter(|_| !["height", "rows"].contains(&&*field.name())));
    let keyed = (0..fields.len()).filter(|&at| fields[at].key() == Some(KeyRole::Board));
    let layers = |field: &Item| {
        let is_grid = |it: &&Item| it.label.is_empty() && picture(it, Expected::InList, None, legend).is_some();
        let has_layers = field.name() != "rows" && open(field).iter().filter(is_grid).count() > 1;
        has_layers.then(|| Err(Cause::OtherRules(field.name().into()).at(field.line)))
    };
    let board =
        |at: usize| Some((at, picture(&fields[at], Expected::ByKey, width, legend).or_else(|| layers(&fields[at]))?));
    let boards: Vec<_> = keyed.filter_map(board).collect();
    let sides = |sheet: &Result<Sheet>| sheet.iter().find_map(|it| Some([it.rows.len(), it.rows.first()?.width]));
    // Statements may each set a board of their own.
    let are_several = are_statements && boards.iter().filter(|(at, _)| !fields[*at].is_scalar()).count() > 1;
    let (at, sheet) = boards.into_iter().max_by_key(|(at, sheet)| (fields[*at].name() == "board", sides(sheet)))?;
    let pack = fields.iter().find(|field| is_pack(field, legend) && open(field).iter().any(|item| !item.is_scalar()));
    // A number that repeats a side of the board has had its use.
    let mut others = [&fields[..at], &fields[at + 1..]].concat();
    others.retain(|field| !size(field).is_some_and(|size| sides(&sheet).unwrap_or_default().contains(&size)));
    let mut details = details(&others, legend);
    if let Some(depth) = others.iter().find(|field| width.is_some() && field.name() == "depth" && field.raw != "1") {
        details.other_rules = Some(Cause::OtherRules("depth".into()).at(depth.line));
    }
    details.is_drawn = fields[at].name() != "matrix";
    pack.into_iter().for_each(|pack| details.refuse(&pack.name(), pack.line));
    (!are_several && (pack.is_none() || fields[at].name() == "board")).then_some(Draft { details, sheet })
}

/// The fields, with those inside any `board` that is an object. `show` writes the grid and the holes there, beside the
/// name of its file.
fn flattened<'a>(fields: &[Item<'a>]) -> Vec<Item<'a>> {
    let is_shown = |field: &&Item| field.name() == "board" && field.raw.starts_with('{');
    let (boards, mut fields): (Vec<_>, Vec<_>) = fields.iter().partition(is_shown);
    fields.extend(boards.iter().flat_map(open).filter(|field| field.name() != "name"));
    fields
}

/// The level that lists its edges or its lines.
fn with_joins(fields: &[Item], legend: &Legend) -> Option<Draft> {
    let (mut fields, mut own) = (flattened(fields), Details::default());
    let sheet = joined::take(&mut fields, &mut own)?;
    own.append(details(&fields, legend));
    fields.iter().filter(|field| is_pack(field, legend)).for_each(|pack| own.refuse(&pack.name(), pack.line));
    Some(Draft { details: own, sheet })
}

/// The level that names a built-in board or lists its holes, and lists any pegs or vacancies by name.
fn listed(fields: &[Item], legend: &Legend) -> Option<Draft> {
    let mut fields = flattened(fields);
    let mut take = |key, test: fn(&Item) -> bool| fields.extract_if(.., |it| it.key() == Some(key) && test(it)).next();
    let pegs = take(KeyRole::Pegs, |field| field.raw != "null");
    let list = pegs.or_else(|| take(KeyRole::Vacant, |field| field.raw != "null"));
    let builtin = take(KeyRole::Board, |field| field.kind == Syntax::Quoted && Builtin::named(&field.text()).is_ok());
    let builtin = builtin.and_then(|name| Builtin::named(&name.text()).ok());
    let cells = |pegs| builtin.iter().flat_map(|it| Position::holes(pegs).map(|hole| it.board.cell(hole))).collect();
    let named = take(KeyRole::Holes, |field| field.raw.contains(char::is_alphabetic) && field.kind != Syntax::Word);
    let holes = named.map(|named| places(&named, None)).or(builtin.as_ref().map(|it| Ok(cells(it.board.full()))))?;
    let start = builtin.as_ref().and_then(|builtin| builtin.start).map(cells);
    let (marked, are_pegs) = (list.map(|it| places(&it, holes.as_deref().ok())).or(start.map(Ok))?, pegs.is_some());
    let has_peg = |hole: &Place| marked.iter().any(|marked| marked.contains(hole)) == (are_pegs || list.is_none());
    let sheet = holes.map(|holes| Sheet::exact("a list of holes", holes.iter().map(|hole| (*hole, has_peg(hole)))));
    let mut details = details(&fields, legend);
    details.grid = details.grid.or(builtin.map(|builtin| Ok(builtin.board.grid())));
    let draft = Draft { details, sheet: sheet.and_then(|sheet| marked.and(Ok(sheet))) };
    (!fields.iter().any(|field| is_pack(field, legend))).then_some(draft)
}

/// The holes that a field names, each once. They must be among `holes`, if those are known.
fn places(field: &Item, holes: Option<&[Place]>) -> Result<Vec<Place>> {
    let mut places = Vec::new();
    for name in field.raw.split(|c| " \t\r\n[]()\"',".contains(c)).filter(|name| !name.is_empty()).take(MAX_SIDE) {
        let is_new = |place: &Place| holes.is_none_or(|holes| holes.contains(place)) && !places.contains(place);
        let place = parse_cell(name).filter(|place| place.0 >= 0 && is_new(place));
        places.push(place.ok_or(Cause::BadHole(excerpt(name)).at(field.line))?);
    }
    Ok(places)
}

/// The grid that a count or a list of directions suggests, unless it is the usual one.
fn by_directions(field: &Item) -> Option<Grid> {
    let count =
        field.name().to_lowercase().starts_with("dir").then(|| field.raw.parse().unwrap_or(open(field).len()))?;
    [Grid::Diagonal, Grid::Triangular].into_iter().find(|grid| grid.directions().len() == count)
}

/// What fields say about a level or a pack. Each is understood, refused or noted.
pub fn details(fields: &[Item], legend: &Legend) -> Details {
    let mut details = Details::default();
    let is_ours = fields.iter().any(|field| field.name() == "format" && field.raw.starts_with("\"pegsol-"));
    let is_puzzle = fields.iter().any(|field| field.name() == "format" && field.raw == "\"pegsol-puzzle\"");
    let is_null = |field: &Item| matches!(field.raw, "null" | "None" | "nil" | "[]" | "()" | "{}" | "\"\"");
    for field in fields.iter().take(MAX_SIDE).filter(|field| !is_null(field)) {
        let (name, text, line, is_scalar) = (field.name(), field.text(), field.line, field.is_scalar());
        let is_drawn = || !text.contains(char::is_numeric) && matches!(Wish::parse(&text), Wish::Unclear);
        let picture = || picture(field, if is_drawn() { Expected::ByKey } else { Expected::Unknown }, None, legend);
        // `"goal": {"pegs_left": 2}`, `"rules": {"diagonal": true}` and `"grid": {"type": "hex"}` are looked into.
        let inner = if field.raw.starts_with('{') && field.raw.len() < MAX_SIDE { open(field) } else { Vec::new() };
        let is_setting = |it: &Item| matches!(it.key(), Some(KeyRole::Target | KeyRole::Diagonal | KeyRole::Lattice));
        let kind = inner.iter().find(|it| it.key() == Some(KeyRole::Kind)).map(Item::text).unwrap_or_default();
        let is_title = name.is_empty() && field.kind == Syntax::Quoted && details.name.is_none();
        match field.key() {
            _ if is_puzzle && PUZZLE_GRADES.contains(&&*name) => {}
            None if is_title => details.name = Some(text.into()),
            None if name.is_empty() => details.skip(&text, line),
            None if is_ours && ["format", "version"].contains(&&*name) => {}
            Some(KeyRole::Id) if is_scalar => details.id = details.id.or(Some(text.trim_end_matches(".0").to_owned())),
            Some(KeyRole::Target | KeyRole::Finish) if let Some(it) = picture() => {
                details.target.add(Wish::Drawn(it.into()), &name, line)
            }
            _ if is_scalar && details.take(&name, &text, line) => {}
            _ if !inner.is_empty() && inner.iter().all(is_setting) => details.append(self::details(&inner, legend)),
            Some(KeyRole::Board | KeyRole::Lattice) if details.take(&name, &kind, line) => {}
            Some(KeyRole::Target | KeyRole::Finish) => details.target.add(Wish::parse(&text), &text, line),
            Some(KeyRole::Pegs | KeyRole::Holes | KeyRole::Vacant) if !is_scalar => details.refuse(&name, line),
            Some(KeyRole::Board) if !is_scalar && name.contains("start") => details.refuse(&name, line),
            Some(KeyRole::Board) if (!is_scalar || name == "board") && picture().is_some() => {
                details.refuse(&name, line)
            }
            Some(KeyRole::Aside) if let Some(grid) = by_directions(field) => details.hinted_grid = Some(grid),
            None if !is_scalar && is_listed(&name, "blocked walls obstacles") => details.refuse(&name, line),
            Some(KeyRole::Aside) => Notice::IgnoredKey(excerpt(&name)).add_to(&mut details.notices),
            _ => details.note(Notice::IgnoredKey(excerpt(&name)), &format!("{name:.60}: {text:.MAX_SIDE$}"), line),
        }
    }
    details
}
