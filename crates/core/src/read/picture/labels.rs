//! Strips row and column labels, on any side.

/// A word or field of a row.
#[derive(Clone, Copy, Debug)]
pub struct RowWord<'a> {
    /// The character column where it starts, or the field's number.
    pub x: i32,
    pub text: &'a str,
}

/// A row cut into tokens.
#[derive(Clone, Debug)]
pub struct RowWords<'a> {
    pub line: usize,
    pub tokens: Vec<RowWord<'a>>,
    /// The character columns in the line, with any trailing spaces.
    pub length: usize,
}

impl<'a> RowWords<'a> {
    pub fn fields(line: usize, fields: impl Iterator<Item = &'a str>) -> Self {
        Self { line, tokens: fields.zip(0..).map(|(text, x)| RowWord { x, text }).collect(), length: 0 }
    }
}

/// A label's place in its sequence, and whether it is a letter.
fn value(text: &str) -> Option<(i32, bool)> {
    let text = text.trim_matches('*').trim_end_matches([':', '.', ')']);
    let letter = text.parse().ok().filter(char::is_ascii_alphabetic).and_then(|c| Some(c.to_digit(36)? as i32 - 10));
    let number = text.trim_start_matches(['r', 'R', 'c', 'C', 'V']).parse::<u16>().ok();
    letter.zip(Some(true)).or(number.map(|number| (number.into(), false)))
}

/// Labels that count up or down, from or to `a`, 0 or 1.
#[derive(Clone, Copy)]
struct Sequence {
    length: usize,
    are_letters: bool,
    highest: i32,
}

impl Sequence {
    fn of<'a>(mut labels: impl Iterator<Item = &'a str>) -> Option<Self> {
        let (first, are_letters) = value(labels.next()?)?;
        let (mut length, mut last) = (1, first);
        for label in labels {
            let (next, is_letter) = value(label)?;
            if is_letter != are_letters || (next - last).abs() != 1 || (next - first).abs() != length {
                return None;
            }
            (length, last) = (length + 1, next);
        }
        let sequence = Self { length: length as usize, are_letters, highest: first.max(last) };
        (first.min(last) <= i32::from(!are_letters)).then_some(sequence)
    }

    /// Whether these cannot be cells: a board has at most three symbols, and its numbers stay under 3.
    fn is_certain(self) -> bool {
        self.length >= 3 && (self.are_letters || self.highest >= 3)
    }
}

/// The labels of a row that has nothing else, and how far apart they are.
fn column_labels(row: &RowWords) -> Option<(Sequence, i32)> {
    let labels = || row.tokens.iter().filter(|token| !token.text.is_empty());
    if let (Some(only), None) = (labels().next(), labels().nth(1))
        && only.text.len() > 1
    {
        return Some((Sequence::of(only.text.split_inclusive(|_| true))?, 1));
    }
    // The corner above the row labels may have a mark of its own.
    [0, 1].into_iter().find_map(|corner| {
        let labels = || labels().skip(corner);
        let sequence = Sequence::of(labels().map(|token| token.text)).filter(|it| corner == 0 || it.is_certain())?;
        Some((sequence, labels().zip(labels().skip(1)).next().map_or(2, |(a, b)| b.x - a.x)))
    })
}

/// The label at the start or end of a row, which may touch the cells as in `3..o..`.
fn row_label<'a>(row: &RowWords<'a>, is_left: bool) -> &'a str {
    let is_digit = |c: char| c.is_ascii_digit();
    let token = if is_left { row.tokens.first() } else { row.tokens.last() };
    match token.map_or("", |token| token.text) {
        text if value(text).is_some() && (row.tokens.len() > 1 || text.chars().all(is_digit)) => text,
        text if is_left => &text[..text.len() - text.trim_start_matches(is_digit).len()],
        text => &text[text.trim_end_matches(is_digit).len()..],
    }
}

/// Strips the labels. If there were column labels, returns how far apart they were.
pub fn strip(rows: &mut Vec<RowWords>) -> Option<i32> {
    let top = rows.first().and_then(column_labels).filter(|_| rows.len() > 1);
    let bottom = rows.last().and_then(column_labels).filter(|_| rows.len() > 1 + usize::from(top.is_some()));
    // The widest choice of label lines comes first, but a row of cells can look like one.
    for (top, bottom) in [(top, bottom), (top, None), (None, bottom), (None, None)] {
        let body = usize::from(top.is_some())..rows.len() - usize::from(bottom.is_some());
        let side = |is_left| Sequence::of(rows[body.clone()].iter().map(|row| row_label(row, is_left)));
        let (left, right) = (side(true), side(false));
        let digits = |row: &RowWords| row.tokens.iter().flat_map(|token| token.text.matches(['0', '1', '2'])).count();
        let labels = body.len() * left.iter().chain(&right).count();
        let has_digit_cells = || rows[body.clone()].iter().map(digits).sum::<usize>() > labels;
        let vouches = |left: Sequence, above: Sequence| left.is_certain() || above.are_letters || !has_digit_cells();
        let is_sound = |above: Sequence| above.is_certain() || left.is_some_and(|left| vouches(left, above));
        if !top.iter().chain(&bottom).all(|&(columns, _)| is_sound(columns)) {
            continue;
        }
        let pitch = top.or(bottom).map(|(_, pitch)| pitch);
        let is_label = |side: Sequence| side.is_certain() || side.length > 1 && !side.are_letters && !has_digit_cells();
        let left = left.is_some_and(|left| is_label(left) || pitch.is_some() && (left.length > 1 || !left.are_letters));
        let right = right.is_some_and(is_label);
        rows.truncate(body.end);
        rows.drain(..body.start);
        for row in rows.iter_mut() {
            if left {
                let length = row_label(row, true).len();
                row.tokens[0] = RowWord { x: row.tokens[0].x + length as i32, text: &row.tokens[0].text[length..] };
                row.tokens.drain(..usize::from(row.tokens[0].text.is_empty()));
            }
            if let (true, length, Some(last)) = (right, row_label(row, false).len(), row.tokens.last_mut()) {
                last.text = &last.text[..last.text.len() - length];
                row.tokens.pop_if(|last| last.text.is_empty());
            }
        }
        return pitch;
    }
    None
}
