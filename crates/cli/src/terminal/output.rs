//! Writing to standard output and standard error, either of which may be a closed pipe.

use std::io::{self, Write};

use anyhow::{Context, Result};
use clap::ValueEnum;
use console::style;
use serde::Serialize;

use super::text::inert;

/// The forms that most results come in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
}

impl Format {
    /// Prints `result` as one line of JSON, or as `table` writes it.
    pub fn print<T: Serialize>(self, result: &T, table: impl FnOnce(&T) -> String) -> Result<Pipe> {
        print(&match self {
            Self::Table => table(result),
            Self::Json => json_line(result)?,
        })
    }
}

/// Makes `NO_COLOR` outrank `CLICOLOR_FORCE`.
pub fn respect_no_color() {
    if std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty()) {
        console::set_colors_enabled(false);
        console::set_colors_enabled_stderr(false);
    }
}

/// Whether anyone still reads standard output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pipe {
    Open,
    Closed,
}

/// Writes `text` to standard output. A closed pipe is not an error.
pub fn print(text: &str) -> Result<Pipe> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Pipe::Closed),
        other => other.map(|()| Pipe::Open).context("cannot write to standard output"),
    }
}

pub fn json_line(value: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(value)? + "\n")
}

/// Writes a message, which may quote users' text, to standard error.
pub fn note(message: &str) {
    write_stderr("", message);
}

/// The same, marked as an error.
pub fn error(message: &str) {
    write_stderr(&format!("{} ", style("error:").red().bold().for_stderr()), message);
}

fn write_stderr(prefix: &str, message: &str) {
    let lines: Vec<_> = message.lines().map(inert).collect();
    // If standard error is gone too, there is nobody to tell.
    let _ = io::stderr().write_all(format!("{prefix}{}\n", lines.join("\n")).as_bytes());
}
