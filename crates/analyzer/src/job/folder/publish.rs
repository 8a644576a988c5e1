//! Replacing `analysis.json` without losing anything that the old one had.

use std::{fs, io, path::Path};

use pegsol_core::Board;
use rustc_hash::FxHashMap;

use super::layout::Folder;
use crate::{
    analysis::{Analysis, AnalysisError, Finish, Start},
    model::{Field, Subject, VerdictKind},
    runtime::{
        Control, Error, Event,
        record::{replace_file, sync_folder},
    },
};

/// The `analysis.json` that a folder has now.
pub(in crate::job) enum Previous {
    Missing,
    Unreadable,
    Readable(Box<Analysis>),
}

/// Reads the folder's analysis, and refuses one of another board or a newer format.
pub(in crate::job) fn previous(folder: &Folder, board: &Board) -> Result<Previous, Error> {
    let previous = read(folder)?;
    if let Previous::Readable(analysis) = &previous
        && let Ok(found) = analysis.board.to_board()
    {
        same_board(&folder.analysis(), &found, board)?;
    }
    Ok(previous)
}

/// Reads the folder's analysis, and refuses one of a newer format.
pub(in crate::job) fn read(folder: &Folder) -> Result<Previous, Error> {
    let path = folder.analysis();
    let bytes = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Previous::Missing),
        other => other.map_err(Error::at(&path))?,
    };
    match Analysis::from_json(&bytes) {
        Ok(analysis) => Ok(Previous::Readable(analysis.into())),
        Err(error @ AnalysisError::Newer(_)) => {
            Err(Error::Folder(format!("{}: {error} or choose another folder", path.display())))
        }
        Err(_) => Ok(Previous::Unreadable),
    }
}

/// Writes `analysis.json`. The caller holds the writing lock, and has held it since it read `previous`.
pub(in crate::job) fn publish(
    folder: &Folder,
    analysis: &Analysis,
    previous: &Previous,
    control: &Control,
) -> Result<(), Error> {
    let (path, staged) = (folder.analysis(), folder.staged_analysis());
    replace_file(&staged, &[analysis.to_json().as_bytes(), b"\n"]).map_err(Error::at(&staged))?;
    let worth_keeping = match previous {
        Previous::Unreadable => Some("is damaged or is not an analysis"),
        Previous::Readable(old) if loses_results(old, analysis) => Some("has results that the job folder lacks"),
        _ => None,
    };
    if let Some(why) = worth_keeping {
        let mut backups = (1u64..).map(|number| folder.path().join(format!("analysis.{number}.json")));
        let backup = backups.find(|backup| backup.symlink_metadata().is_err()).expect("some number is free");
        fs::rename(&path, &backup).map_err(Error::at(&backup))?;
        control.report(Event::Notice(&format!("{} {why}; it is kept as {}", path.display(), backup.display())));
    }
    fs::rename(&staged, &path).map_err(Error::at(&path))?;
    sync_folder(folder.path()).map(drop)
}

/// Whether `old` knows something that `new` does not.
fn loses_results(old: &Analysis, new: &Analysis) -> bool {
    let starts: FxHashMap<_, _> = new.starts.iter().map(|start| (&start.vacant, start)).collect();
    old.starts.iter().any(|old| {
        let new = starts.get(&old.vacant).copied();
        let finish = |hole: &str| new?.finishes.iter().find(|finish| finish.hole == hole);
        loses(known_of_start(old), new.map(known_of_start))
            || old.finishes.iter().any(|old| {
                let new = finish(&old.hole);
                loses(known_of_finish(old), new.map(known_of_finish)) || new.is_some_and(|new| loosens_bounds(old, new))
            })
    })
}

fn loosens_bounds(old: &Finish, new: &Finish) -> bool {
    let passes = |a: Option<u32>, b: Option<u32>| a.zip(b).is_some_and(|(a, b)| a > b);
    passes(old.shortest_at_least, new.shortest_at_least) || passes(new.shortest_at_most, old.shortest_at_most)
}

fn loses(old: Vec<bool>, new: Option<Vec<bool>>) -> bool {
    old.into_iter().enumerate().any(|(index, known)| known && new.as_ref().is_none_or(|new| !new[index]))
}

fn known_of_start(start: &Start) -> Vec<bool> {
    let fields = Field::of(Subject::Start).map(|field| start.get(field).known().is_some());
    fields.chain([start.fewest_pegs_proved]).collect()
}

fn known_of_finish(finish: &Finish) -> Vec<bool> {
    let fields = Field::of(Subject::Pair).map(|field| finish.get(field).known().is_some());
    fields.chain([finish.verdict != VerdictKind::Unknown]).collect()
}

/// Refuses the folder unless the board `found` in the file at `path` is the one `wanted`.
pub(super) fn same_board(path: &Path, found: &Board, wanted: &Board) -> Result<(), Error> {
    if found == wanted {
        return Ok(());
    }
    let describe = |board: &Board| format!("{:?} ({} holes, {} grid)", board.name(), board.hole_count(), board.grid());
    Err(Error::Folder(format!(
        "{} belongs to another board: it has {}, not {}; choose another folder",
        path.display(),
        describe(found),
        describe(wanted)
    )))
}
