//! `pegsol completions`: a completion script for a shell.

use anyhow::Result;
use clap_complete::Shell;

use crate::terminal::output;

/// Print a completion script for a shell
#[derive(clap::Args, Debug)]
#[command(after_help = "Examples:
  pegsol completions bash > ~/.local/share/bash-completion/completions/pegsol
  pegsol completions fish > ~/.config/fish/completions/pegsol.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(args: Args, mut command: clap::Command) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "pegsol", &mut script);
    output::print(&String::from_utf8_lossy(&script))?;
    Ok(())
}
