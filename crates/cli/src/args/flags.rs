//! Flags that several commands share.

use std::{fs, path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use bytesize::ByteSize;
use clap::{Args, ValueEnum, ValueHint};
use pegsol_analyzer::{Control, Engine, Ranks};
use pegsol_core::Notation;

use super::{input::label, units};
use crate::{signals, terminal::progress::Progress};

/// The program, its threads and the smallest tables take this much, whatever the problem.
const LEAST_MEMORY: u64 = 16 << 20;

/// How any work may run. Every command accepts these, so a script can always pass them.
#[derive(Args)]
#[command(next_help_heading = "Running")]
pub struct Limits {
    /// Worker threads [default: every core]
    #[arg(long, global = true, value_name = "N", value_parser = units::parse_threads, allow_hyphen_values = true)]
    pub threads: Option<usize>,
    /// The most memory to use, such as 8GiB [default: 3/4 of what is free]
    #[arg(long, global = true, value_name = "SIZE", value_parser = units::parse_memory, allow_hyphen_values = true)]
    memory: Option<u64>,
    /// Stop after this long, such as 20s or 8h; what is left is unknown
    #[arg(long, global = true, value_name = "DURATION", value_parser = units::parse_duration, allow_hyphen_values = true)]
    time_limit: Option<Duration>,
    /// Where tables go that do not fit in memory, such as a node's own disk
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    scratch: Option<PathBuf>,
    /// Show no progress or notices
    #[arg(long, short, global = true)]
    quiet: bool,
    /// Under MPI: the ranks, and how many others are on this machine.
    #[arg(skip)]
    pub ranks: Option<Arc<dyn Ranks>>,
    #[arg(skip)]
    pub neighbours: usize,
}

/// Work that has begun: the clock runs, signals stop it, and progress shows until this is dropped.
pub struct Work {
    pub control: Control,
    pub progress: Progress,
}

impl Work {
    /// With checkpoints at this interval, if one is given.
    pub fn saving_every(self, interval: Option<Duration>) -> Self {
        Self { control: interval.into_iter().fold(self.control, Control::with_save_every), ..self }
    }
}

impl Limits {
    /// Call once, after the input has been read.
    pub fn begin(&self, engine: EngineFlag) -> Result<Work> {
        let progress = Progress::start(self.quiet);
        let control = self.control(engine)?.with_stop(signals::begin_work()).with_progress(progress.sink());
        Ok(Work { control, progress })
    }

    pub fn control(&self, engine: EngineFlag) -> Result<Control> {
        let mut control = Control::default().with_engine(engine.into());
        if self.neighbours > 0 {
            let share = control.memory() / (self.neighbours as u64 + 1);
            control = control.with_memory(share);
        }
        if let Some(folder) = &self.scratch {
            fs::create_dir_all(folder)
                .with_context(|| format!("--scratch {} cannot be made a folder", label(folder)))?;
            control = control.with_scratch(folder);
        }
        if let Some(bytes) = self.memory {
            let [given, least] = [bytes, LEAST_MEMORY].map(|bytes| ByteSize(bytes).display().iec());
            ensure!(
                bytes >= LEAST_MEMORY,
                "--memory is {given}, and the least that can be kept is {least}; a number without a unit is bytes, so write one, such as 16GiB"
            );
            control = control.with_memory(bytes);
        }
        if let Some(limit) = self.time_limit {
            control = control.with_time_limit(limit);
        }
        Ok(self.ranks.iter().cloned().fold(control, Control::with_ranks))
    }

    pub fn is_quiet(&self) -> bool {
        self.quiet
    }
}

/// `auto` takes the cheapest proof first; the others force one method.
#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum EngineFlag {
    #[default]
    Auto,
    Search,
    Census,
}

impl From<EngineFlag> for Engine {
    fn from(flag: EngineFlag) -> Self {
        match flag {
            EngineFlag::Auto => Self::Auto,
            EngineFlag::Search => Self::Search,
            EngineFlag::Census => Self::Census,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum NotationFlag {
    #[default]
    Standard,
    Numbers,
    Coords,
}

impl From<NotationFlag> for Notation {
    fn from(flag: NotationFlag) -> Self {
        match flag {
            NotationFlag::Standard => Self::Standard,
            NotationFlag::Numbers => Self::Numbers,
            NotationFlag::Coords => Self::Coords,
        }
    }
}
