//! Rechecking a survey. A row holds no proofs, so its board gets another cheap try, and the two must agree.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    mem,
    ops::ControlFlow,
};

use serde::Serialize;

use super::{
    examine::Examiner,
    figures::{BoardFigures, extreme_name},
    folder::SurveyFolder,
    request::SurveyRequest,
    row::Row,
};
use crate::{
    runtime::{Control, Error},
    schedule::{CHEAP_TRY, Lanes},
};

/// The most faults that are described.
const MOST_FAULTS: usize = 1000;
/// How many rows are rechecked at once.
const ROWS_AT_ONCE: usize = 8192;

/// What rechecking a survey found.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SurveyAudit {
    /// A sentence for each thing that is wrong, up to a thousand.
    pub faults: Vec<String>,
    /// The rows in the folder.
    pub boards: u64,
    /// Those whose board was computed anew in full.
    pub recomputed: u64,
    /// Those whose board takes longer. They were checked against what the try found.
    pub in_part: u64,
    /// Those that are not complete.
    pub unknown: u64,
    /// Those of bad boards.
    pub bad: u64,
}

impl SurveyAudit {
    /// Checks each record's checksum, each row against a new try at its board, and `survey.jsonl` against the rows.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read.
    pub fn of(folder: &SurveyFolder, control: &Control) -> Result<Self, Error> {
        let (mut audit, mut rows, path) = (Self::default(), Vec::new(), folder.listing());
        let listing = path.exists().then(|| File::open(&path)).transpose().map_err(Error::at(&path))?;
        let mut lines = listing.map(|file| BufReader::new(file).split(b'\n'));
        let status = folder.scan(|row| {
            if let Some(line) = lines.as_mut().map(Iterator::next) {
                let line = line.transpose().map_err(Error::at(&path))?;
                if !line.is_some_and(|line| is_same_json(&line, &row.to_json())) {
                    audit.fault(format!("{}: survey.jsonl does not have the folder's row", subject(&row)));
                }
            }
            rows.push(row);
            if rows.len() < ROWS_AT_ONCE {
                Ok(())
            } else {
                audit.recheck(mem::take(&mut rows), folder.request(), control)
            }
        })?;
        audit.recheck(rows, folder.request(), control)?;
        if lines.is_some_and(|mut lines| lines.next().is_some()) {
            audit.fault("survey.jsonl has more rows than the folder".to_owned());
        }
        audit.faults.splice(..0, status.damaged.iter().map(|path| format!("{path} is damaged")));
        Ok(Self { boards: status.totals.boards, unknown: status.totals.unknown, bad: status.totals.bad, ..audit })
    }

    fn recheck(&mut self, rows: Vec<Row>, request: &SurveyRequest, control: &Control) -> Result<(), Error> {
        let (lanes, mut tries) = (Lanes::new(usize::MAX, control), Vec::new());
        let examiner = Examiner { request, control: &lanes.share, turn: Some(CHEAP_TRY), scratch: None };
        let try_again = |rows: &[Row]| Vec::from_iter(rows.iter().map(|row| examiner.row(row.number, row.to_entry())));
        lanes.in_order(1, rows.chunks(rows.len().div_ceil(lanes.count()).max(1)), try_again, |batch| {
            tries.extend(batch);
            ControlFlow::Continue(())
        });
        for (row, again) in rows.iter().zip(tries) {
            match (&row.figures, again?.figures) {
                (Err(_), _) => {}
                (Ok(_), Err(fault)) => self.fault(format!("{}: {fault}", subject(row))),
                (Ok(stored), Ok(found)) => {
                    *(if found.complete { &mut self.recomputed } else { &mut self.in_part }) += 1;
                    for name in disagreements(stored, &found, request) {
                        self.fault(format!("{}: a new try contradicts its {name}", subject(row)));
                    }
                }
            }
        }
        Ok(())
    }

    fn fault(&mut self, fault: String) {
        self.faults.extend((self.faults.len() < MOST_FAULTS).then_some(fault));
    }
}

fn subject(row: &Row) -> String {
    format!("board {}, {:?}", row.number, row.name)
}

fn is_same_json(line: &[u8], row: &str) -> bool {
    let value = |json| serde_json::from_slice::<serde_json::Value>(json).ok();
    line == row.as_bytes() || value(line) == value(row.as_bytes())
}

/// The names of the figures that cannot be right in both.
fn disagreements(a: &BoardFigures, b: &BoardFigures, request: &SurveyRequest) -> Vec<String> {
    let either_way = |clash: &dyn Fn(&BoardFigures, &BoardFigures) -> bool| clash(a, b) || clash(b, a);
    let count =
        |of: fn(&BoardFigures) -> Option<u32>| either_way(&|a, b| of(a) > of(b).map(|n| n.saturating_add(b.unknown)));
    let fewest = |a: &BoardFigures, b: &BoardFigures| {
        a.fewest_pegs_proved && b.fewest_pegs.is_some_and(|pegs| Some(pegs) < a.fewest_pegs)
    };
    let verdicts = [
        ("holes", (a.holes, a.starts) != (b.holes, b.starts)),
        ("solvable_starts", count(|figures| Some(figures.solvable_starts))),
        (
            "unsolvable_starts",
            either_way(&|a, b| {
                b.unknown == 0
                    && !b.unsolvable_starts.is_empty()
                    && !a.unsolvable_starts.iter().all(|it| b.unsolvable_starts.contains(it))
            }),
        ),
        ("solvable_pairs", count(|figures| figures.solvable_pairs)),
        ("solvable_complements", count(|figures| figures.solvable_complements)),
        ("fewest_pegs", either_way(&fewest)),
    ];
    let differs =
        |&field: &_| a.extreme(field).known().zip(b.extreme(field).known()).is_some_and(|(a, b)| !a.agrees_with(b));
    let verdicts = verdicts.into_iter().filter(|(_, clashes)| *clashes).map(|(name, _)| name.to_owned());
    verdicts.chain(request.fields().filter(differs).map(extreme_name)).collect()
}
