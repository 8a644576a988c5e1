//! A run's hold on its folder: it saves the rows, and lists them in `survey.jsonl`.

use std::{
    fs,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    thread,
    time::Instant,
};

use super::{
    plan::{LISTING, SurveyPlan},
    records::{OpenRecord, StoredRows},
};
use crate::{
    runtime::{Control, Error, Event, Halt, OutputFile},
    schedule::Shard,
    store::{Access, BATCH, Folder, FolderKind, Lock, POLL},
    survey::{request::SurveyRequest, row::Row},
};

/// Shards share this lock. A run of the whole survey holds it alone, so it repeats no shard's work.
pub(super) const WHOLE: &str = "whole";

pub(in crate::survey) struct Recorder {
    folder: Folder,
    request: SurveyRequest,
    record: Option<OpenRecord>,
    has_unsaved: bool,
    began: Instant,
    saved: Instant,
    /// The next `survey.jsonl`. A shard writes none.
    listing: Option<BufWriter<OutputFile>>,
    _locks: Vec<Lock>,
}

impl Recorder {
    /// Refuses a folder that has another job, or files that a survey would replace. This writes nothing.
    pub fn check(root: &Path, request: &SurveyRequest) -> Result<(), Error> {
        let folder = Folder::new(root, FolderKind::Survey);
        folder.check()?;
        let theirs = [root.join(LISTING), folder.records.clone(), root.join("analysis.json"), root.join("job/board")];
        if let Some(path) = theirs.iter().find(|path| path.exists()).filter(|_| !folder.exists()) {
            return Err(Error::Folder(format!("{} is not a survey's; choose another folder", path.display())));
        }
        SurveyPlan::read_for(&folder, request).map(drop)
    }

    /// Creates the folder if need be, and waits until no other process is at the same boards, or a limit is reached.
    pub fn open(root: &Path, request: &SurveyRequest, shard: Option<Shard>, control: &Control) -> Result<Self, Halt> {
        let folder = Folder::new(root, FolderKind::Survey);
        folder.enter(control)?;
        let access = if shard.is_some() { Access::Shared } else { Access::Exclusive };
        let mut locks = vec![wait_for(&folder, WHOLE, access, control)?];
        if let Some(Shard { index, count }) = shard {
            locks.push(wait_for(&folder, &format!("shard-{index}-of-{count}"), Access::Exclusive, control)?);
        }
        let path = folder.root.join(LISTING);
        let listing = shard.is_none().then(|| OutputFile::create(&path).map(BufWriter::new)).transpose();
        let (listing, now, request) = (listing.map_err(Error::at(&path))?, Instant::now(), request.clone());
        let recorder =
            Self { folder, request, record: None, has_unsaved: false, began: now, saved: now, listing, _locks: locks };
        recorder.update_plan(None)?;
        Ok(recorder)
    }

    /// The rows that the folder has now.
    pub fn stored_rows<'a>(&self, control: &'a Control) -> Result<StoredRows<'a>, Error> {
        StoredRows::new(&self.folder, &self.request, Some(control))
    }

    /// Writes the plan, with the number of `boards` in the input if that is now known.
    pub fn update_plan(&self, boards: Option<u64>) -> Result<(), Error> {
        let _writing = self.folder.lock_for_writing()?;
        // Another process may have claimed the folder since it was checked.
        let old = SurveyPlan::read_for(&self.folder, &self.request)?;
        let plan =
            SurveyPlan { request: self.request.clone(), boards: boards.or(old.as_ref().and_then(|old| old.boards)) };
        if old.as_ref() == Some(&plan) { Ok(()) } else { plan.write(&self.folder) }
    }

    /// Adds a row, which the next save will write.
    pub fn add(&mut self, row: &Row) -> Result<(), Error> {
        if !self.record.as_ref().is_some_and(|record| record.has_room_for(row)) {
            self.save()?;
            self.record = None;
        }
        self.record.get_or_insert_with(|| OpenRecord::new(&self.folder, &self.request, row)).add(row);
        self.has_unsaved = true;
        Ok(())
    }

    /// Saves once a second, and more often at first, so that even runs that are killed at once get on.
    pub fn save_if_due(&mut self) -> Result<(), Error> {
        if self.saved.elapsed() >= BATCH.min(self.saved - self.began) { self.save() } else { Ok(()) }
    }

    pub fn save(&mut self) -> Result<(), Error> {
        if let Some(record) = self.record.as_ref().filter(|_| self.has_unsaved) {
            // A listing must not outlast the rows that it lists.
            let listing = self.folder.root.join(LISTING);
            match listing.canonicalize().and_then(fs::remove_file) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::at(listing)(cause))?,
                _ => record.write()?,
            }
            (self.has_unsaved, self.saved) = (false, Instant::now());
        }
        Ok(())
    }

    /// The folder for the work on a board's long try.
    pub fn scratch(&self, number: u64) -> PathBuf {
        self.folder.scratch.join(number.to_string())
    }

    /// Saves a row at once and, if it is complete, removes the work behind it.
    pub fn save_long_try(&mut self, row: &Row) -> Result<(), Error> {
        self.add(row)?;
        self.save()?;
        if row.limit().is_none() {
            self.folder.discard(&self.scratch(row.number));
        }
        Ok(())
    }

    /// Adds the next rows to the listing.
    pub fn list(&mut self, rows: &[Row]) -> Result<(), Error> {
        let Some(listing) = &mut self.listing else { return Ok(()) };
        let written = rows.iter().try_for_each(|row| writeln!(listing, "{}", row.to_json()));
        written.map_err(|cause| Error::at(self.folder.root.join(LISTING))(cause))
    }

    /// Unless this is a shard, puts the listing in its place if it `has_every_row` of the folder. No board's work is kept
    /// once the survey `is_complete`. Returns whether it wrote the listing.
    pub fn close(self, has_every_row: bool, is_complete: bool) -> Result<bool, Error> {
        let (listing, folder) = (self.listing.filter(|_| has_every_row), self.folder);
        let is_listed = listing.is_some();
        let finish = |listing: BufWriter<OutputFile>| listing.into_inner()?.finish();
        listing.into_iter().try_for_each(finish).map_err(Error::at(folder.root.join(LISTING)))?;
        folder.leave(|| Ok(Vec::from_iter((is_listed && is_complete).then(|| folder.scratch.clone()))))?;
        Ok(is_listed)
    }
}

fn wait_for(folder: &Folder, name: &str, access: Access, control: &Control) -> Result<Lock, Halt> {
    let mut attempts = 0;
    loop {
        if let Some(lock) = folder.try_lock(name, access)? {
            return Ok(lock);
        }
        control.check()?;
        attempts += 1;
        // The first attempt may have met only `status`, which takes a lock for a moment.
        if attempts == 2 {
            control.report(Event::Notice("waiting for another process, which is at work on the same boards"));
        }
        thread::sleep(POLL);
    }
}
