//! `pegsol schema`: the JSON Schema of an analysis.

use anyhow::Result;

use crate::terminal::output;

/// Print the JSON Schema of analysis.json
#[derive(clap::Args, Debug)]
#[command(after_help = "Example:
  pegsol schema > analysis.schema.json")]
pub struct Args {}

pub fn run(Args {}: Args) -> Result<()> {
    output::print(include_str!("../../analysis.schema.json"))?;
    Ok(())
}
