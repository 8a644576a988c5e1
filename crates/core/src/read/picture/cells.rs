//! Splits a level's rows into cells: by delimiters, by words, or by where each character stands.

use unicode_width::UnicodeWidthChar;

use super::labels::{self, RowWord, RowWords};
use super::line::{TextLine, has_words};
use crate::read::error::{Cause, MAX_CELLS, MAX_SIDE, Result};
use crate::read::interpret::{Legend, Role, Sheet, SheetCell, SheetForm, SheetRow, Symbol, commonest, is_cell, shape};
use crate::read::{decode::narrow, picture::decoration};

/// What leads from a start to its goal.
pub const ARROWS: [&str; 6] = ["-->", "==>", "->", "=>", "→", "⇒"];

/// Reads lines as a sheet. `None` if they are all decoration.
pub fn from_lines(mut rows: Vec<TextLine>, legend: &Legend) -> Result<Option<Sheet>> {
    let Some(first) = rows.first().map(|row| row.number) else { return Ok(None) };
    let lengths = || rows.iter().map(|row| row.text.trim_end().len());
    // Brackets are stripped as decoration, so cells that are nothing else would vanish.
    let mut brackets = ["()", "[]", "{}"].into_iter().filter(|pair| !pair.contains(|c| legend.names(c)));
    let row_with = |pair| rows.iter().find(|row| row.text.contains(pair)).map(|row| (pair, row.number));
    if lengths().chain([rows.len()]).any(|side| side > MAX_SIDE) || lengths().sum::<usize>() > 2 * MAX_CELLS {
        return Err(Cause::TooLarge.at(first));
    } else if let Some((pair, line)) = brackets.find_map(row_with) {
        return Err(Cause::BracketCell(pair).at(line));
    }
    // So would the brackets that mark a few cells out.
    let is_boxed = |cell: &[u8]| matches!(cell, [b'(', _, b')'] | [b'[', _, b']']) && !legend.names(cell[0].into());
    let boxed =
        rows.iter().flat_map(|row| row.text.as_bytes().windows(3).filter(|it| is_boxed(it)).map(|_| row.number));
    if let marks @ [line, ..] = &Vec::from_iter(boxed)[..]
        && marks.len() < rows.len().max(2)
    {
        return Err(Cause::Marked.at(*line).offer(vec![("legend", "goal=C".into())], " then makes it the goal"));
    }
    decoration::strip_margin(&mut rows, legend);
    let has_slashes = |text: &str| text.matches('/').count() > 1 && !text.contains("/ /") && !legend.names('/');
    if rows.len() == 1 && has_slashes(&rows[0].text) {
        rows = rows[0].text.split('/').map(|text| TextLine { number: first, text: text.to_owned().into() }).collect();
    }
    // How wide a tab or an emoji was on the writer's screen is unknown. Prefer the widths that give a symmetric board.
    let has_tabs = rows.iter().any(|row| row.text.trim_end().contains('\t'));
    let has_wide = rows.iter().any(|row| row.text.contains(|c: char| c.width() == Some(2)));
    if !has_tabs && !has_wide {
        return Ok(from_plain_lines(rows, legend));
    }
    let with_widths = |tab, wide| {
        let respaced =
            rows.iter().map(|row| TextLine { number: row.number, text: respace(&row.text, tab, wide).into() });
        from_plain_lines(respaced.collect(), legend)
    };
    if let plain @ (None | Some(Sheet { form: SheetForm::Table, .. })) = with_widths(None, false) {
        return Ok(plain);
    }
    let tabs: &[usize] = if has_tabs { &[8, 4, 2, 1] } else { &[8] };
    let widths = tabs.iter().flat_map(|&tab| [(tab, true), (tab, false)]).filter(|&(_, wide)| has_wide || !wide);
    let mut sheets: Vec<Sheet> = widths.filter_map(|(tab, wide)| with_widths(Some(tab), wide)).collect();
    let places = |sheet: &Sheet| shape::normal(&sheet.places(|symbol| symbol != Symbol::BLANK)).collect::<Vec<_>>();
    let flaws = |it: &Sheet| (it.crooked.is_some(), !shape::is_mirrored(&places(it), it.form == SheetForm::Staggered));
    sheets.sort_by_cached_key(|sheet| (flaws(sheet), sheet.count(Symbol::BLANK)));
    if has_tabs && sheets.iter().any(|sheet| flaws(&sheets[0]).1 && places(sheet) != places(&sheets[0])) {
        return Err(Cause::Tabs.at(rows.iter().find(|row| row.text.contains('\t')).map_or(first, |row| row.number)));
    }
    Ok(sheets.into_iter().next())
}

/// Cuts two pictures of one board apart where they meet, in the middle. Leaves the left one and returns the right.
pub fn right_half<'a>(rows: &mut [TextLine<'a>]) -> Option<Vec<TextLine<'a>>> {
    let blank = |text: String, arrow: &&str| text.replace(arrow, &" ".repeat(arrow.chars().count()));
    let screen: Vec<_> = rows.iter().map(|row| ARROWS.iter().fold(respace(&row.text, Some(8), false), blank)).collect();
    let left = screen.iter().filter_map(|row| row.find(|c| c != ' ')).min()?;
    let middle = left.midpoint(screen.iter().map(|row| row.trim_end().chars().count()).max()? - 1);
    let cut = |(line, row): (&mut TextLine<'a>, &String)| {
        line.text = row.chars().take(middle).collect();
        TextLine { number: line.number, text: row.chars().skip(middle).collect() }
    };
    let has_gutter = screen.iter().all(|row| row.chars().nth(middle) == Some(' '));
    has_gutter.then(|| rows.iter_mut().zip(&screen).map(cut).collect())
}

/// The text with one character for each column of the screen.
fn respace(text: &str, tab: Option<usize>, wide_takes_two: bool) -> String {
    let mut columns = Vec::new();
    for c in text.chars().take(MAX_SIDE) {
        match tab {
            Some(tab) if c == '\t' => columns.resize((columns.len() / tab + 1) * tab, ' '),
            _ if wide_takes_two && c.width() == Some(2) => columns.extend([narrow(c), ' ']),
            _ => columns.push(narrow(c)),
        }
    }
    columns.into_iter().collect()
}

fn from_plain_lines(mut rows: Vec<TextLine>, legend: &Legend) -> Option<Sheet> {
    let has_slant = decoration::strip_lines(&mut rows, legend);
    if let Some(table) = ",;\t|".chars().filter(|&c| !legend.names(c)).find_map(|c| delimited(&rows, c, legend)) {
        return table;
    }
    rows.iter_mut().for_each(|row| decoration::blank_boxes(row, legend));
    let mut words: Vec<RowWords> = rows.iter().map(|row| words(row, legend)).collect();
    while words.pop_if(|row| row.tokens.is_empty()).is_some() {}
    words.drain(..words.iter().take_while(|row| row.tokens.is_empty()).count());
    let pitch = labels::strip(&mut words);
    let tokens = || words.iter().flat_map(|row| &row.tokens);
    let is_word = |token: &RowWord| token.text.chars().nth(1).is_some();
    let is_known = |token: &RowWord| is_cell(token.text) || legend.role(Symbol::word(token.text)).is_some();
    let mut sheet = if words.iter().any(|row| row.tokens.len() > 1) && tokens().any(is_word) && tokens().all(is_known) {
        from_words(words)?
    } else {
        let marks =
            words.iter().map(|row| row.tokens.iter().flat_map(|it| (it.x..).zip(it.text.chars().map(Symbol::of))));
        on_lattice(&words, marks.map(Vec::from_iter).collect(), pitch, has_slant && pitch.is_some())?
    };
    let is_mark = |role| matches!(role, Some(Role::Goal | Role::GoalPeg));
    let is_native = |&symbol: &Symbol| symbol.is_in("o . # space") || is_mark(legend.role(symbol));
    let has_boxes = rows.iter().any(|row| row.text.contains(Symbol::BOXED_BLANK));
    sheet.is_native = sheet.form != SheetForm::Table && sheet.symbols.iter().all(is_native) && !has_boxes;
    if !sheet.symbols.iter().all(is_native)
        && sheet.form != SheetForm::Staggered
        && sheet.symbols.contains(&Symbol::BLANK)
    {
        fill_box(&mut sheet);
    }
    sheet.is_labelled = pitch.is_some() && (has_slant || sheet.is_native);
    Some(sheet)
}

/// Makes the gaps before and after the rows cells too, since blanks may be empty holes, if the corners are filled.
fn fill_box(sheet: &mut Sheet) {
    let corners @ [(top, left), .., (bottom, right)] = shape::corners(&sheet.places(|_| true));
    let find = |place| sheet.cells.binary_search_by_key(&place, |cell| cell.place).ok().map(|at| sheet.cells[at]);
    if (bottom - top) * (right - left) < MAX_CELLS as i32 && corners.into_iter().all(|corner| find(corner).is_some()) {
        let places = (top..=bottom).flat_map(|r| (left..=right).map(move |c| (r, c)));
        sheet.cells = places.map(|place| find(place).unwrap_or(SheetCell { place, symbol: Symbol::BLANK })).collect();
    }
}

fn words<'a>(row: &'a TextLine, legend: &Legend) -> RowWords<'a> {
    let text = row.text.strip_suffix(|c| ",;".contains(c) && !legend.names(c)).unwrap_or(&row.text);
    let mut x = 0;
    let tokens = text.split([' ', '\t']).filter_map(|text| {
        let token = RowWord { x, text };
        x += text.chars().count() as i32 + 1;
        (!text.is_empty()).then_some(token)
    });
    RowWords { line: row.number, tokens: tokens.collect(), length: x as usize - 1 }
}

/// Reads the rows as a table, if `delimiter` separates their cells.
fn delimited(rows: &[TextLine], delimiter: char, legend: &Legend) -> Option<Option<Sheet>> {
    if 2 * rows.iter().filter(|row| row.text.contains(delimiter)).count() <= rows.len() {
        return None;
    }
    let text: String = rows.iter().flat_map(|row| [&row.text, "\n"]).collect();
    let mut csv = csv::ReaderBuilder::new();
    let mut csv = csv.delimiter(delimiter as u8).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let records = Some(Vec::from_iter(csv.records().flatten())).filter(|records| records.len() == rows.len())?;
    // The cells of a list in source code have brackets, spaces and other quotes around them.
    let cell = |text| {
        let text = str::trim_matches(text, |c: char| c.is_whitespace() || "[](){}".contains(c) && !legend.names(c));
        "\"'`".chars().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text).trim()
    };
    let mut table =
        Vec::from_iter(rows.iter().zip(&records).map(|(row, it)| RowWords::fields(row.number, it.iter().map(cell))));
    let filled = |row: &RowWords| row.tokens.iter().filter(|token| !token.text.is_empty()).count();
    let texts = || table.iter().flat_map(|row| &row.tokens).map(|token| token.text).filter(|text| !text.is_empty());
    let is_single = |text: &&str| is_cell(text) || !text.contains(' ') && has_words(text, legend);
    let is_even = table.iter().all(|row| row.tokens.len() == table[0].tokens.len());
    // Bars that differ in number, or that only frame the rows, are drawn around a picture.
    if 2 * texts().filter(is_single).count() <= texts().count()
        || table.iter().all(|row| filled(row) < 2 && row.tokens.len() < 4)
        || delimiter == '|' && (!is_even || texts().any(|text| text.contains(' ')))
    {
        return None;
    }
    // A delimiter may end every row, or every row but the last, and a bar may begin it too.
    let is_blank = |token: Option<&RowWord>| token.is_some_and(|token| token.text.is_empty());
    let spared = usize::from(delimiter == ',' && table.len() > 2 && !is_even);
    if table.iter().rev().skip(spared).all(|row| is_blank(row.tokens.last())) {
        table.iter_mut().for_each(|row| _ = row.tokens.pop_if(|last| last.text.is_empty()));
    }
    if delimiter == '|' && table.iter().all(|row| is_blank(row.tokens.first())) {
        table.iter_mut().for_each(|row| _ = row.tokens.remove(0));
        table.drain(..usize::from(table.len() > 1 && filled(&table[0]) == 0));
    }
    Some(from_table(table))
}

/// Reads rows of fields as a sheet.
pub fn from_table(mut table: Vec<RowWords>) -> Option<Sheet> {
    labels::strip(&mut table);
    in_columns(&table)
}

fn in_columns(table: &[RowWords]) -> Option<Sheet> {
    let rows =
        table.iter().map(|row| SheetRow { line: row.line, width: row.tokens.len(), padded_width: row.tokens.len() });
    let cell = |r, (token, c): (&RowWord, i32)| SheetCell { place: (r, c), symbol: Symbol::word(token.text) };
    let cells = table.iter().zip(0..).flat_map(|(row, r)| row.tokens.iter().zip(0..).map(move |token| cell(r, token)));
    Some(Sheet::new(SheetForm::Table, rows.collect(), cells.collect())).filter(|sheet| !sheet.cells.is_empty())
}

/// Reads numbers or words that spaces separate. Where rows differ in length, their indentation places them.
fn from_words(rows: Vec<RowWords>) -> Option<Sheet> {
    let is_even = rows.iter().all(|row| row.tokens.len() == rows[0].tokens.len());
    let by_edge = |at_end: i32| {
        let mark = |token: &RowWord| (token.x + at_end * token.text.chars().count() as i32, Symbol::word(token.text));
        on_lattice(&rows, rows.iter().map(|row| row.tokens.iter().map(mark).collect()).collect(), None, false)
    };
    let mut aligned = [0, 1].into_iter().filter(|_| !is_even).filter_map(by_edge);
    aligned.find(|sheet| sheet.form != SheetForm::Picture && sheet.crooked.is_none()).or_else(|| in_columns(&rows))
}

/// Places each row's symbols by their character columns: side by side, evenly spaced, or staggered by half a space.
fn on_lattice(rows: &[RowWords], marks: Vec<Vec<(i32, Symbol)>>, pitch: Option<i32>, slants: bool) -> Option<Sheet> {
    let starts: Vec<(i32, i32)> = marks.iter().zip(0..).filter_map(|(row, r)| Some((r, row.first()?.0))).collect();
    let (left, (top, first)) = (starts.iter().map(|start| start.1).min()?, starts[0]);
    let gaps = || marks.iter().enumerate().flat_map(|(r, row)| row.windows(2).map(move |two| (r, two[1].0 - two[0].0)));
    let spacing = gaps().map(|gap| gap.1).fold(0, gcd);
    let pitch = pitch.filter(|&pitch| pitch > 0 && spacing % pitch == 0).unwrap_or(spacing).max(1);

    // The rows that are off the lattice, if that slants by `slant` characters a row.
    let odd_rows = |slant: i32| {
        let offset = |&(r, x): &(i32, i32)| (x + r * slant) % pitch;
        let usual = commonest(starts.iter().map(offset));
        Vec::from_iter(starts.iter().filter(|start| Some(offset(start)) != usual).map(|start| start.0 as usize))
    };
    let count = |width| gaps().filter(|gap| gap.1 == width).count();
    let (form, slant, odd_row) = match (pitch > 1).then(|| (odd_rows(0), odd_rows(pitch / 2))) {
        // One or two cells that touch, in a picture that is otherwise spaced, are a slip.
        None => {
            (SheetForm::Picture, 0, gaps().find(|gap| gap.1 == 1).filter(|_| count(1) <= 2 && count(2) >= 12).unzip().0)
        }
        Some((upright, slanted)) if pitch % 2 == 0 && (slants || slanted.len() < upright.len()) => {
            (SheetForm::Staggered, pitch / 2, slanted.first().copied())
        }
        Some((upright, _)) => (SheetForm::Spaced, 0, upright.first().copied()),
    };

    let (mut cells, mut measures) = (Vec::with_capacity(64), Vec::with_capacity(rows.len()));
    let origin = left - (left - first - top * slant).rem_euclid(pitch);
    for ((marks, row), r) in marks.iter().zip(rows).zip(0..) {
        let mut next = None;
        for &(x, symbol) in marks {
            let column = (x - origin + r * slant) / pitch;
            cells.extend((next.unwrap_or(column)..column).map(|c| SheetCell { place: (r, c), symbol: Symbol::BLANK }));
            cells.push(SheetCell { place: (r, column), symbol });
            next = Some(column + 1);
        }
        measures.push(SheetRow { line: row.line, width: next.unwrap_or(0) as usize, padded_width: row.length });
    }
    Some(Sheet { crooked: odd_row.map(|row| rows[row].line), ..Sheet::new(form, measures, cells) })
}

fn gcd(a: i32, b: i32) -> i32 {
    if b == 0 || a == 1 { a } else { gcd(b, a % b) }
}
