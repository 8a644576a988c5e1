//! Where the readers of a survey's input put the boards that they find.

use std::ops::ControlFlow;

use pegsol_analyzer::survey::Entry;
use pegsol_core::read;

use crate::args::advice;

/// How many boards are passed on at once, since handing over takes longer than reading a small one.
const GROUP: usize = 256;

/// Gathers boards into groups, and passes those on until it is told to stop.
pub struct Outlet<'a> {
    group: Vec<Entry>,
    send: &'a mut dyn FnMut(Vec<Entry>) -> ControlFlow<()>,
}

impl<'a> Outlet<'a> {
    pub fn new(send: &'a mut dyn FnMut(Vec<Entry>) -> ControlFlow<()>) -> Self {
        Self { group: Vec::new(), send }
    }

    pub fn push(&mut self, entry: Entry) -> ControlFlow<()> {
        self.group.push(entry);
        if self.group.len() < GROUP { ControlFlow::Continue(()) } else { self.flush() }
    }

    /// Call this before anything that may wait for input.
    pub fn flush(&mut self) -> ControlFlow<()> {
        if self.group.is_empty() { ControlFlow::Continue(()) } else { (self.send)(std::mem::take(&mut self.group)) }
    }
}

/// A level as a board, by its own name or else by its `place`.
pub fn entry(place: &str, level: read::PackLevel) -> Entry {
    let name = level.name.as_deref().unwrap_or(place);
    match level.reading {
        Ok(reading) => {
            Entry::board(name, reading.board).with_notices(reading.notices.iter().map(advice::notice).collect())
        }
        Err(error) => Entry::bad(name, advice::error(error)),
    }
}
