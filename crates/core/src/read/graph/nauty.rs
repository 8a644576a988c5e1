//! Files of graphs in graph6 or sparse6, one a line.

use crate::board::{Board, BoardError, graph6};
use crate::read::details::{Details, Draft, Drafts};
use crate::read::error::{Cause, MAX_LEVELS, Result};
use crate::read::interpret::Sheet;

/// How many lines are looked at to tell such a file.
const SAMPLE_LINES: usize = 20;
/// A row of a picture in these symbols can happen to be a graph as well.
const PICTURE_SYMBOLS: &str = "OoXxPH@_";

/// Whether a file that begins with `head` holds graphs: its name or a header says so, or most lines are graphs.
pub fn is_graph6(head: &str, file_name: &str) -> bool {
    let lines: Vec<_> = head.lines().map(str::trim).filter(|line| !is_graph6_remark(line)).take(SAMPLE_LINES).collect();
    let is_graph = |line: &&&str| match Board::from_graph6(line) {
        Ok(_) | Err(BoardError::Loop(_) | BoardError::TooManyJumps(_)) => true,
        Err(BoardError::TooManyHoles(_)) => line.starts_with('~') || line.starts_with(":~"),
        // Directed graphs are known too, so that they are refused as such.
        Err(_) => line.strip_prefix('&').is_some_and(is_digraph6),
    };
    let is_declared = [".g6", ".s6", ".d6"].iter().any(|ending| file_name.ends_with(ending))
        || lines.first().is_some_and(|line| line.starts_with(">>") && line.contains("6<<"));
    // A short title can be a graph too, so a tie goes to a picture if any line could be no more than a row of one.
    let breaks_tie = lines.iter().all(|line| !line.contains(['.', ' ', '*', '0', '1', '#']) && !is_row(line));
    let is_most = 2 * lines.iter().filter(is_graph).count() + usize::from(breaks_tie) > lines.len();
    is_declared || lines == ["@"] || is_most && lines.iter().filter(is_graph).any(|line| !is_row(line))
}

/// Whether the text is JSON or code that has nothing to read but a graph in quotes.
pub fn is_quoted(text: &str) -> bool {
    let mut strings = text.split(['"', '\'']).skip(1).step_by(2).filter(|it| !it.ends_with('6')).peekable();
    let is_graph = |code: &str| !is_row(code) && Board::from_graph6(&code.replace(r"\\", r"\")).is_ok();
    !text.contains(['0', '1', '.'])
        && strings.peek().is_some()
        && strings.all(|it| is_graph(it.trim_end_matches(r"\n")))
}

fn is_row(line: &str) -> bool {
    graph6::bare(line).trim_start_matches(':').chars().all(|c| PICTURE_SYMBOLS.contains(c))
}

fn is_digraph6(code: &str) -> bool {
    let holes = code.bytes().next().and_then(|count| count.checked_sub(b'?')).map_or(0, usize::from);
    holes > 0 && code.len() == 1 + (holes * holes).div_ceil(6)
}

/// Whether a line of such a file has no graph: it is blank, a comment, a header alone, or one of nauty's messages.
pub fn is_graph6_remark(line: &str) -> bool {
    let line = graph6::bare(line);
    // Three backticks begin a graph of 33 vertices too, which is far longer than a fence.
    let is_fence = line.starts_with("```") && line.len() < 20;
    is_fence || line.is_empty() || ["#", ">A ", ">Z "].iter().any(|mark| line.starts_with(mark))
}

/// A level for each graph, and their number. Remarks go with the graph after them, or with the last.
pub fn cut(text: &str) -> Result<(Drafts<'_>, usize)> {
    let count = text.lines().filter(|line| !is_graph6_remark(line)).count();
    if count == 0 {
        return Err(Cause::NoGraph.into());
    } else if count > MAX_LEVELS {
        return Err(Cause::TOO_MANY_LEVELS.into());
    }
    let mut lines = text.lines().zip(1..);
    let draft = move |number: usize| {
        let (mut details, mut sheet) = (Details::default(), Err(Cause::NoGraph.into()));
        for (text, line) in &mut lines {
            let bare = graph6::bare(text);
            if !is_graph6_remark(text) {
                details.name = Some(bare.to_owned());
                let board = Board::from_graph6(text).map_err(|error| Cause::Board(error).at(line));
                sheet = board.map(|board| Sheet::listed("a graph in nauty's format", board, None));
                if number < count {
                    break;
                }
            } else if !bare.is_empty() && !bare.starts_with('`') {
                details.skip(text, line);
            }
        }
        Draft { details, sheet }
    };
    Ok((Box::new((1..=count).map(draft)), count))
}
