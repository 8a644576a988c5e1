//! Running a survey: a cheap try at every board, side by side, and then rounds of long tries on all threads.
//!
//! Rows go out in input order. From the first that is unfinished they wait in a spool, which the next round reads.

use std::{
    cell::RefCell,
    mem,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use super::{
    entry::Entry,
    examine::Examiner,
    feed::{Candidate, Feed},
    folder::Recorder,
    request::SurveyRequest,
    row::Row,
    spool::Spool,
    totals::Totals,
};
use crate::{
    model::Limit,
    runtime::{Control, Error, Event, limited},
    schedule::{CHEAP_TRY, Lanes, Shard, Turns},
};

/// How many batches may wait, for each worker, behind a slow one.
const AHEAD: usize = 16;

/// A request for many boards, and where and how to run it.
#[derive(Clone, Debug)]
pub struct Survey {
    request: SurveyRequest,
    folder: Option<PathBuf>,
    shard: Option<Shard>,
}

/// What a running survey has to tell.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum SurveyEvent<'a> {
    /// The next rows, in input order.
    Rows(&'a [Row]),
    /// So many boards have had their cheap try.
    Tried(u64),
    /// Another long try begins.
    LongTry {
        /// How many boards have had theirs in this round.
        done: u64,
        /// How many need one.
        total: u64,
    },
    /// The run was stopped before the end of the input, so the boards that are left get no row.
    InputCut,
    /// The folder's `survey.jsonl` now has the rows of this run.
    Listed,
}

impl Survey {
    /// A survey that saves nothing.
    pub fn new(request: SurveyRequest) -> Self {
        Self { request, folder: None, shard: None }
    }

    /// Saves the rows in this folder, resumes from what is there, and writes `survey.jsonl`.
    pub fn out(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..self }
    }

    /// Takes only every `count`th board, from the one at place `index`, and does not write `survey.jsonl`.
    pub fn shard(self, index: usize, count: usize) -> Self {
        Self { shard: Some(Shard { index, count }), ..self }
    }

    /// Refuses what [`run`](Self::run) would refuse at once, such as the folder of another job. This writes nothing.
    pub fn check(&self) -> Result<(), Error> {
        self.shard.iter().try_for_each(|shard| shard.check())?;
        self.folder.iter().try_for_each(|folder| Recorder::check(folder, &self.request))
    }

    /// Surveys the boards of `input`, until it ends, a limit is reached or `listen` breaks.
    ///
    /// The boards come in groups of any size. An input that must wait should give an empty group now and then, so that
    /// rows, limits and the stop flag do not wait with it.
    pub fn run(
        &self,
        input: impl IntoIterator<Item = Vec<Entry>>,
        control: &Control,
        mut listen: impl FnMut(SurveyEvent<'_>) -> ControlFlow<()>,
    ) -> Result<Totals, Error> {
        self.check()?;
        let open = |folder| Recorder::open(folder, &self.request, self.shard, control);
        let recorder = match limited(self.folder.as_deref().map(open).transpose())? {
            Ok(recorder) => recorder,
            Err(limit) => {
                let _ = listen(SurveyEvent::InputCut);
                return Ok(Totals { limit: Some(limit), ..Totals::new(&self.request) });
            }
        };
        let stored = recorder.as_ref().map(|recorder| recorder.stored_rows(control)).transpose()?;
        let mut feed = Feed::new(self.shard, stored, control);
        let mut rounds = Rounds {
            survey: self,
            control,
            listen: &mut listen,
            is_abandoned: false,
            recorder,
            spool: None,
            unfinished: 0,
            totals: Totals::new(&self.request),
        };
        rounds.cheap_tries(&mut feed, input.into_iter())?;
        let read_all = feed.cut.is_none() && !rounds.is_abandoned;
        let has_every_row = feed.has_met_every_row(read_all)?;
        if let Some(recorder) = rounds.recorder.as_mut() {
            recorder.save()?;
            recorder.update_plan(read_all.then_some(feed.read))?;
        }
        rounds.long_tries()?;
        if feed.cut.is_some() {
            rounds.tell(SurveyEvent::InputCut);
        }
        let interruption =
            control.check().err().filter(|&limit| limit == Limit::Interrupted && rounds.totals.unknown > 0);
        let totals = Totals { limit: interruption.or(feed.cut).or(rounds.totals.limit), ..rounds.totals.clone() };
        if let Some(recorder) = rounds.recorder.take()
            && recorder.close(has_every_row && !rounds.is_abandoned, totals.limit.is_none())?
        {
            rounds.tell(SurveyEvent::Listed);
        }
        Ok(totals)
    }
}

struct Rounds<'a> {
    survey: &'a Survey,
    control: &'a Control,
    listen: &'a mut dyn FnMut(SurveyEvent<'_>) -> ControlFlow<()>,
    /// Whether the listener has broken off.
    is_abandoned: bool,
    recorder: Option<Recorder>,
    spool: Option<Spool>,
    /// How many rows in the spool wait for another try.
    unfinished: u64,
    totals: Totals,
}

impl Rounds<'_> {
    fn cheap_tries(&mut self, feed: &mut Feed, input: impl Iterator<Item = Vec<Entry>>) -> Result<(), Error> {
        let lanes = Lanes::new(usize::MAX, self.control);
        let examiner =
            Examiner { request: &self.survey.request, control: &lanes.share, turn: Some(CHEAP_TRY), scratch: None };
        // Once the input is seen to be the wrong one, not even the rows before that place are saved.
        let (failure, mut tried) = (RefCell::new(None), 0);
        let batches = input.map_while(|group| {
            feed.batches(group, &examiner).unwrap_or_else(|error| failure.replace(Some(error)).and(None))
        });
        let work = |batch: Vec<Candidate>| batch.into_iter().map(|board| cheap_try(board, &examiner)).collect();
        lanes.in_order(AHEAD, batches.flatten(), work, |rows: Result<Vec<(Row, bool)>, Error>| {
            let failure = &mut *failure.borrow_mut();
            let mut accept = |rows: Vec<(Row, bool)>| {
                tried += rows.len() as u64;
                if let Some(recorder) = &mut self.recorder {
                    rows.iter().filter(|(_, is_new)| *is_new).try_for_each(|(row, _)| recorder.add(row))?;
                    recorder.save_if_due()?;
                }
                self.tell(SurveyEvent::Tried(tried));
                self.pass_on(rows.into_iter().map(|(row, _)| row).collect(), |_| true)
            };
            *failure = failure.take().or_else(|| rows.and_then(&mut accept).err());
            if failure.is_some() || self.is_abandoned { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// Empties the spool, in as many rounds as the boards get turns.
    fn long_tries(&mut self) -> Result<(), Error> {
        let (mut turns, mut is_first_round) = (Turns::default(), true);
        while let Some(spool) = self.spool.take() {
            let (total, mut done) = (mem::take(&mut self.unfinished), 0);
            let has_turns = turns.begin_round(total as usize, self.control);
            let may_wait = has_turns && self.control.time_left().is_some();
            for row in spool.into_rows()? {
                let mut row = row?;
                if self.is_abandoned {
                    return Ok(());
                }
                let is_due = row.limit().is_some_and(|limit| is_first_round || limit == Limit::Time);
                if is_due && has_turns && self.control.check().is_ok() {
                    self.tell(SurveyEvent::LongTry { done, total });
                    row = self.long_try(row, turns.next(1, self.control))?;
                    done += 1;
                } else if let (true, Ok(figures), Err(limit)) = (is_due, &mut row.figures, self.control.check()) {
                    figures.limit = Some(limit);
                }
                self.pass_on(vec![row], |limit| may_wait && limit == Limit::Time)?;
            }
            is_first_round = false;
        }
        Ok(())
    }

    fn long_try(&mut self, row: Row, turn: Control) -> Result<Row, Error> {
        let (whole, name) = (self.control.clone(), row.name.clone());
        let control = turn.with_progress(move |event| match event {
            Event::Problems { .. } => {}
            Event::Notice(notice) => whole.report(Event::Notice(&format!("{name}: {notice}"))),
            event => whole.report(event),
        });
        let scratch = self.recorder.as_ref().map(|recorder| recorder.scratch(row.number));
        let examiner =
            Examiner { request: &self.survey.request, control: &control, turn: None, scratch: scratch.as_deref() };
        let new = examiner.row(row.number, row.to_entry())?;
        let row = row.or_better(new);
        self.recorder.iter_mut().try_for_each(|recorder| recorder.save_long_try(&row))?;
        Ok(row)
    }

    /// Sends rows out, or to the spool from the first that has a limit for which it `waits`.
    fn pass_on(&mut self, mut rows: Vec<Row>, waits: impl Fn(Limit) -> bool) -> Result<(), Error> {
        let is_running = self.control.check().is_ok();
        let waits = |row: &Row| is_running && row.limit().is_some_and(&waits);
        let ready = if self.spool.is_some() { 0 } else { rows.iter().position(waits).unwrap_or(rows.len()) };
        for row in rows.drain(ready..) {
            let spool = match &mut self.spool {
                Some(spool) => spool,
                none => none.insert(Spool::new(self.survey.folder.as_deref())?),
            };
            spool.push(&row)?;
            self.unfinished += u64::from(waits(&row));
        }
        if !rows.is_empty() {
            rows.iter().for_each(|row| self.totals.add(row));
            self.recorder.iter_mut().try_for_each(|recorder| recorder.list(&rows))?;
            self.tell(SurveyEvent::Rows(&rows));
        }
        Ok(())
    }

    fn tell(&mut self, event: SurveyEvent<'_>) {
        self.is_abandoned = self.is_abandoned || (self.listen)(event).is_break();
    }
}

/// A board's row, and whether that is news to the folder. A board that had its cheap try in an earlier run gets no other.
fn cheap_try(Candidate { number, entry, stored }: Candidate, examiner: &Examiner) -> Result<(Row, bool), Error> {
    let row = match stored.as_ref().map(|row| &row.figures) {
        Some(Ok(figures)) if figures.fewest_pegs.is_some() => Row::new(number, entry, Ok(figures.clone())),
        _ => examiner.row(number, entry)?,
    };
    let is_new = stored.is_none_or(|stored| stored != row);
    Ok((row, is_new))
}
