//! The search on disk: its levels, and the pagodas of its bounds. Their tables are built again.

use pegsol_core::{Pagoda, Position};
use serde::{Deserialize, Serialize};

use super::side::{Level, LevelSide};
use crate::{
    engines::{
        run_folder::RunFolder,
        runs::{Run, RunFile},
    },
    model::{BoardInfo, Limit},
    runtime::{Control, Halt, record::Format},
};

pub(super) const FORMAT: Format = Format { kind: "windows", version: 1 };

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Checkpoint {
    problem: String,
    sides: [SavedSide; 2],
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedSide {
    levels: Vec<Vec<Run>>,
    /// The holes of a window, and a weight for each hole of the board.
    bounds: Vec<(u128, Vec<i64>)>,
}

/// All that the levels depend on.
pub(super) fn problem_of(sides: &[LevelSide; 2]) -> String {
    let first_levels = sides.each_ref().map(|side| Vec::from_iter(side.as_goals().into_iter().map(Position::bits)));
    let text = format!("{} {first_levels:?}", BoardInfo::identity(sides[0].board));
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()))
}

/// Gives `sides` the levels and the bounds that were saved, if any were. Their last levels may have `most` so many positions.
pub(super) fn restore(
    folder: &RunFolder,
    problem: &str,
    sides: &mut [LevelSide; 2],
    most: usize,
    file: &RunFile,
    control: &Control,
) -> Result<(), Halt> {
    let is_whole = |saved: &Checkpoint| saved.problem == problem && saved.sides.iter().all(|it| !it.levels.is_empty());
    let Some(saved) = folder.read(is_whole)? else { return Ok(()) };
    if saved.sides.iter().flat_map(|side| side.levels.last()).flatten().map(|run| run.len()).sum::<usize>() > most {
        return Err(Limit::Memory.into());
    }
    for (side, saved) in sides.iter_mut().zip(&saved.sides) {
        side.levels = saved.levels.iter().map(|runs| Level { positions: Vec::new(), runs: runs.clone() }).collect();
        let Level { positions, runs } = &mut side.levels[saved.levels.len() - 1];
        positions.reserve_exact(runs.iter().map(|run| run.len()).sum());
        runs.iter().try_for_each(|&run| file.read(run, positions))?;
    }
    for (number, saved) in saved.sides.into_iter().enumerate() {
        let (goals, side) = (sides[1 - number].as_goals(), &mut sides[number]);
        for (holes, weights) in saved.bounds {
            control.check()?;
            if let Some(pagoda) = Pagoda::new(side.board, weights) {
                side.learner.adopt(Position::from_bits(holes), pagoda, &goals);
            }
        }
    }
    Ok(())
}

pub(super) fn save(
    folder: &mut RunFolder,
    problem: &str,
    sides: &mut [LevelSide; 2],
    file: &RunFile,
) -> Result<(), Halt> {
    let mut checkpoint = Checkpoint { problem: problem.to_owned(), sides: Default::default() };
    for (side, saved) in sides.iter_mut().zip(&mut checkpoint.sides) {
        side.spill(file)?;
        saved.levels = side.levels.iter().map(|level| level.runs.clone()).collect();
        let bounds = side.learner.bounds.iter();
        saved.bounds = bounds.map(|bound| (bound.window.holes.bits(), bound.pagoda.weights().to_vec())).collect();
    }
    Ok(folder.write(&checkpoint, file)?)
}
