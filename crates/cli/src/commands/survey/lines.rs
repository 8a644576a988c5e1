//! Input with a board on each line. It is read as it comes, so it may be of any length.

use std::{
    io::{self, BufRead, BufReader, Read},
    mem,
    ops::ControlFlow,
};

use pegsol_analyzer::survey::Entry;
use pegsol_core::read::{self, Options};
use serde_json::Value;

use super::outlet::{Outlet, entry};
use crate::args::advice;

/// So much of the input tells what kind it is.
const HEAD: u64 = 1 << 16;
/// No board needs a longer line, even with its every jump listed by long names.
const LONGEST_LINE: u64 = 4 << 20;
/// The name of a bad line is cut to this many characters.
const LONGEST_NAME: usize = 80;
/// A board keeps the notices of at most this many lines before it.
const MOST_SKIPPED: usize = 20;

/// What each line holds.
#[derive(Clone, Copy)]
pub enum LineKind {
    /// A graph in graph6 or sparse6.
    Graph6,
    /// A JSON object with `edges` or `lines`.
    Json,
}

impl LineKind {
    /// Reads the beginning of an input. If the first lines to arrive settle its kind, it waits for no more.
    pub fn sniff(source: &mut impl BufRead, name: &str) -> io::Result<(Vec<u8>, Option<Self>)> {
        let mut head = source.fill_buf()?.to_vec();
        source.consume(head.len());
        let whole_lines = |head: &[u8]| head.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        if let Some(kind) = Self::of(&head[..whole_lines(&head)], name) {
            return Ok((head, Some(kind)));
        }
        let is_all = (source.take(HEAD).read_to_end(&mut head)? as u64) < HEAD;
        let kind = Self::of(if is_all { &head } else { &head[..whole_lines(&head)] }, name);
        Ok((head, kind))
    }

    fn of(head: &[u8], name: &str) -> Option<Self> {
        // Text in UTF-16, which has zeros, and lines that end in CR alone are left to the reader of whole files.
        let head = String::from_utf8_lossy(Some(head).filter(|head| !head.is_empty() && !head.contains(&0))?);
        let head =
            Some(head.trim_start_matches('\u{feff}')).filter(|it| !it.lines().any(|it| it.trim().contains('\r')))?;
        let is_listed = |line: &str| {
            let json = serde_json::from_str::<Value>(line).unwrap_or_default();
            json["edges"].is_array() || json["lines"].is_array() && json["holes"].is_array()
        };
        if read::is_graph6(head, name) {
            Some(Self::Graph6)
        } else {
            (head.lines().filter(|line| !line.trim().is_empty()).take(2).filter(|line| is_listed(line)).count() == 2)
                .then_some(Self::Json)
        }
    }
}

/// Gives `outlet` a board for each line of the input called `name`.
pub fn read(
    mut source: BufReader<impl Read>,
    kind: LineKind,
    name: &str,
    options: &Options,
    outlet: &mut Outlet,
) -> io::Result<ControlFlow<()>> {
    let (mut bytes, mut skipped, mut boards) = (Vec::new(), Vec::new(), 0u64);
    for number in 1u64.. {
        bytes.clear();
        if !source.buffer().contains(&b'\n') && outlet.flush().is_break() {
            return Ok(ControlFlow::Break(()));
        } else if source.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes)? == 0 {
            break;
        }
        let text = String::from_utf8_lossy(&bytes);
        let line = text.trim_start_matches('\u{feff}').trim();
        let excerpt = || line.chars().take(LONGEST_NAME).collect::<String>();
        let bad = |fault: &dyn std::fmt::Display| Entry::bad(&excerpt(), format!("{name}, line {number}: {fault}"));
        let found = match kind {
            _ if bytes.len() as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") => {
                source.skip_until(b'\n')?;
                Err(bad(&"it is too long for a board; give one a line"))
            }
            _ if read::is_graph6_remark(line) => {
                let is_text = !line.is_empty() && !line.starts_with(">>") && skipped.len() < MOST_SKIPPED;
                skipped.extend(is_text.then(|| format!("line {number} was skipped: {:?}", excerpt())));
                continue;
            }
            LineKind::Graph6 => Entry::graph6(line).map_err(|fault| bad(&fault)),
            LineKind::Json => {
                match read::read_levels(&bytes, name, options).map(Vec::from_iter).map(<[_; 1]>::try_from) {
                    Ok(Ok([level])) => Ok(entry(&format!("{name}:{}", boards + 1), level)),
                    Ok(Err(_)) => Err(bad(&"it has several boards; give one a line")),
                    Err(fault) => Err(bad(&advice::error(fault))),
                }
            }
        };
        let (Ok(entry) | Err(entry)) = found;
        boards += 1;
        if outlet.push(entry.with_notices(mem::take(&mut skipped))).is_break() {
            return Ok(ControlFlow::Break(()));
        }
    }
    Ok(if boards > 0 {
        ControlFlow::Continue(())
    } else {
        outlet.push(Entry::bad(name, "it has no graph; give one a line"))
    })
}
