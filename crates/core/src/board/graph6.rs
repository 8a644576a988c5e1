//! The graph6 and sparse6 formats of nauty, in which a line of text is a graph.
//!
//! Each character is six bits plus 63. The number of vertices comes first. In graph6 the rest is the upper triangle of
//! the adjacency matrix, column by column. In sparse6, which opens with `:`, it is a list of edges.
//!
//! It is decoded here because petgraph, which reads graph6, has no sparse6 and would add a graph library to the build.

use super::{error::BoardError, listed::join};
use crate::game::{Hole, MAX_HOLES, Position};

/// What may stand before the first graph of a file, on its line.
const HEADERS: [&str; 3] = [">>graph6<<", ">>sparse6<<", ">>digraph6<<"];
/// The characters for 0 and for 63.
const ZERO: u8 = b'?';
const FULL: u8 = b'~';

/// A line without its header, and the spaces and quotes around it.
pub(crate) fn bare(line: &str) -> &str {
    let line = line.trim().trim_end_matches([',', ';']).trim_matches(['"', '\'']);
    HEADERS.iter().find_map(|header| line.strip_prefix(header)).unwrap_or(line).trim_start()
}

/// The neighbours of each vertex of the graph on a [`bare`] line.
pub(super) fn decode(line: &str) -> Result<Vec<Position>, BoardError> {
    let (is_sparse, text) = match line.as_bytes() {
        [b':', rest @ ..] => (true, rest),
        [b';', ..] => return Err(BoardError::Graph6("it is incremental sparse6; convert it with `nauty-copyg -s`")),
        [b'&', ..] => {
            return Err(BoardError::Graph6("it is a directed graph in digraph6; convert it with `nauty-underlyingg`"));
        }
        text => (false, text),
    };
    if !text.iter().all(|byte| (ZERO..=FULL).contains(byte)) {
        return Err(BoardError::Graph6("it has a character outside `?` to `~`; give one graph a line"));
    }
    let (digits, body) = match text {
        [FULL, FULL, rest @ ..] => rest.split_at_checked(6),
        [FULL, rest @ ..] => rest.split_at_checked(3),
        _ => text.split_at_checked(1),
    }
    .ok_or(WRONG_LENGTH)?;
    let count = number(bits(digits));
    let matrix_length = (count as u128 * count.saturating_sub(1) as u128 / 2).div_ceil(6);
    match count {
        _ if !is_sparse && body.len() as u128 != matrix_length => Err(WRONG_LENGTH),
        0 => Err(BoardError::NoListedHoles),
        _ if count > MAX_HOLES => Err(BoardError::TooManyHoles(count)),
        _ if is_sparse => from_edge_list(count, body),
        _ => from_matrix(count, body),
    }
}

/// The graph6 line of the graph whose vertices have these `neighbours`.
pub(super) fn encode(neighbours: &[Position]) -> String {
    let count = neighbours.len();
    let size = if count < 63 { vec![count] } else { vec![63, 0, count / 64, count % 64] };
    let matrix = (1..count).flat_map(|column| (0..column).map(move |row| neighbours[column].contains(Hole::new(row))));
    let digits =
        Vec::from_iter(matrix).chunks(6).map(|bits| number(bits.iter().copied()) << (6 - bits.len())).collect();
    [size, digits].concat().into_iter().map(|digit| char::from(ZERO + digit as u8)).collect()
}

const WRONG_LENGTH: BoardError = BoardError::Graph6("its length does not fit its number of vertices; copy it again");

fn bits(text: &[u8]) -> impl Iterator<Item = bool> {
    (0..6 * text.len()).map(|bit| (text[bit / 6] - ZERO) >> (5 - bit % 6) & 1 == 1)
}

fn number(bits: impl Iterator<Item = bool>) -> usize {
    bits.fold(0, |number: usize, bit| number.saturating_mul(2) | usize::from(bit))
}

fn from_matrix(count: usize, body: &[u8]) -> Result<Vec<Position>, BoardError> {
    let (mut neighbours, mut bits) = (vec![Position::EMPTY; count], bits(body));
    for column in 1..count {
        for (row, _) in (0..column).zip(&mut bits).filter(|&(_, is_edge)| is_edge) {
            join(&mut neighbours, Hole::new(row), Hole::new(column));
        }
    }
    if bits.any(|bit| bit) {
        Err(BoardError::Graph6("it has bits past its last edge; copy it again"))
    } else {
        Ok(neighbours)
    }
}

/// Each item is a bit that says whether to go on to the next vertex, then a vertex: a later one to go to, or else the
/// other end of an edge.
fn from_edge_list(count: usize, body: &[u8]) -> Result<Vec<Position>, BoardError> {
    let width = count.next_power_of_two().ilog2() as usize;
    let (mut neighbours, mut bits, mut current) = (vec![Position::EMPTY; count], bits(body), 0);
    for _ in 0..6 * body.len() / (1 + width) {
        current += number(bits.by_ref().take(1));
        match number(bits.by_ref().take(width)) {
            // The last character is padded with ones, which lead past the last vertex.
            _ if current >= count => break,
            other if other > current => current = other,
            other if other == current => return Err(BoardError::Loop(format!("v{current}"))),
            other => join(&mut neighbours, Hole::new(other), Hole::new(current)),
        }
    }
    Ok(neighbours)
}
