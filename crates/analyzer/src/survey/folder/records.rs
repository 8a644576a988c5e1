//! Records of rows, and reading them all in input order.
//!
//! A payload is lines of JSON in one LZ4 block: the request, and then rows by rising number. Shards and later tries write
//! records whose numbers overlap, so a reader merges those. It holds only the records that span its place.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use super::plan::{other_survey, same_request};
use crate::{
    runtime::{
        Control, Error, Event,
        record::{Format, Found},
    },
    store::{Folder, entries},
    survey::{entry::Entry, request::SurveyRequest, row::Row},
};

const ROWS: Format = Format { kind: "survey-rows", version: 1 };
/// A million boards then take about a hundred files, and a record takes a few megabytes to read.
const ROWS_PER_RECORD: usize = 8192;

/// The record that a process is filling. Each save replaces it with one that has more rows.
pub(super) struct OpenRecord {
    path: PathBuf,
    lines: Vec<u8>,
    rows: usize,
    last: u64,
}

impl OpenRecord {
    pub fn new(folder: &Folder, request: &SurveyRequest, first: &Row) -> Self {
        let path = folder.records.join(format!("{}-{:016x}", first.number, unique_id()));
        let mut record = Self { path, lines: Vec::new(), rows: 0, last: 0 };
        record.add_line(request);
        record
    }

    pub fn has_room_for(&self, row: &Row) -> bool {
        self.rows < ROWS_PER_RECORD && self.last < row.number
    }

    pub fn add(&mut self, row: &Row) {
        self.add_line(row);
        (self.rows, self.last) = (self.rows + 1, row.number);
    }

    pub fn write(&self) -> Result<(), Error> {
        ROWS.write(&self.path, &lz4_flex::compress_prepend_size(&self.lines))
    }

    fn add_line(&mut self, value: &impl serde::Serialize) {
        serde_json::to_writer(&mut self.lines, value).expect("records have only string keys");
        self.lines.push(b'\n');
    }
}

/// A number that no other process or machine will draw: the system seeds the standard hasher's keys.
fn unique_id() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), ())
}

fn decode(_version: u32, payload: &[u8]) -> Option<(SurveyRequest, Vec<Row>)> {
    let text = String::from_utf8(lz4_flex::decompress_size_prepended(payload).ok()?).ok()?;
    let mut lines = text.lines();
    let request = serde_json::from_str(lines.next()?).ok()?;
    Some((request, lines.map(|line| serde_json::from_str(line).ok()).collect::<Option<_>>()?))
}

/// The best row that a folder has for each number, in order.
pub(in crate::survey) struct StoredRows<'a> {
    root: PathBuf,
    request: SurveyRequest,
    /// With their first numbers, the least last.
    unread: Vec<(u64, PathBuf)>,
    ahead: BTreeMap<u64, Row>,
    /// The records that failed their checksums so far.
    pub damaged: Vec<PathBuf>,
    /// That of a run, which names and removes such records.
    mending: Option<&'a Control>,
}

impl<'a> StoredRows<'a> {
    pub(super) fn new(folder: &Folder, request: &SurveyRequest, mending: Option<&'a Control>) -> Result<Self, Error> {
        let numbered = |(name, path): (String, PathBuf)| Some((name.split_once('-')?.0.parse().ok()?, path));
        let mut unread: Vec<_> = entries(&folder.records)?.into_iter().filter_map(numbered).collect();
        unread.sort_by(|a, b| b.cmp(a));
        let (root, request) = (folder.root.clone(), request.clone());
        Ok(Self { root, request, unread, ahead: BTreeMap::new(), damaged: Vec::new(), mending })
    }

    /// The row for the `entry` at this place in the input. Places must come in order.
    ///
    /// # Errors
    ///
    /// If the row is another board's. Any board may take the place of a bad one.
    pub fn take(&mut self, number: u64, entry: &Entry) -> Result<Option<Row>, Error> {
        while let Some((_, path)) = self.unread.pop_if(|(first, _)| *first <= number) {
            self.read(&path)?;
        }
        match self.ahead.remove(&number) {
            Some(row) if row.figures.is_ok() && !row.is_of(entry) => Err(self.other_input(&match &entry.board {
                Err(fault) => format!("board {number} was {:?}, and now cannot be read ({fault})", row.name),
                Ok(_) if row.name == entry.name => format!("board {number}, {:?}, has changed", row.name),
                Ok(_) => format!("board {number} was {:?}, and is now {:?}", row.name, entry.name),
            })),
            row => Ok(row),
        }
    }

    /// Refuses an input that ended after so many `boards`, if the folder has the figures of a later one.
    pub fn expect_end(&mut self, boards: u64) -> Result<(), Error> {
        match self.find(|row| !matches!(row, Ok(Row { figures: Err(_), .. }))).transpose()? {
            Some(Row { number, name, .. }) => {
                Err(self.other_input(&format!("board {number} was {name:?}, and this input ends after {boards}")))
            }
            None => Ok(()),
        }
    }

    fn other_input(&self, difference: &str) -> Error {
        let advice = "give the same boards in the same order, with any new ones last, or choose another folder";
        Error::Folder(format!("{} belongs to another input: {difference}; {advice}", self.root.display()))
    }

    fn read(&mut self, path: &Path) -> Result<(), Error> {
        match ROWS.read(path, decode)? {
            Found::Intact((request, rows)) => {
                same_request(path, &request, &self.request)?;
                let mut names = rows.iter().flat_map(|row| &row.board).flat_map(|board| &board.holes);
                if request != self.request && names.any(|name| name.parse::<u32>().is_ok()) {
                    return Err(other_survey(path, &request, &self.request));
                }
                for row in rows {
                    let earlier = self.ahead.remove(&row.number);
                    let best = earlier.into_iter().fold(row, |row, earlier| earlier.or_better(row));
                    self.ahead.insert(best.number, best);
                }
            }
            Found::Damaged => {
                if let Some(control) = self.mending {
                    let notice = format!("{} is damaged; what it held will be recomputed", path.display());
                    control.report(Event::Notice(&notice));
                    let _ = fs::remove_file(path);
                }
                self.damaged.push(path.to_owned());
            }
            Found::Unfamiliar => return Err(Error::unfamiliar(path)),
            Found::Missing => {}
        }
        Ok(())
    }
}

impl Iterator for StoredRows<'_> {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let next = self.ahead.first_key_value().map_or(u64::MAX, |(&number, _)| number);
            let Some((_, path)) = self.unread.pop_if(|(first, _)| *first <= next) else { break };
            if let Err(error) = self.read(&path) {
                return Some(Err(error));
            }
        }
        self.ahead.pop_first().map(|(_, row)| Ok(row))
    }
}
