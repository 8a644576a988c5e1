//! What a report says, as plain text and numbers. Each format lays that out and escapes it in its own way.
//!
//! An analysis first becomes a [`checked::CheckedAnalysis`], and all else is made from that. Tables, terms and findings
//! loop over the analyzer's table of measures, through `fields` and `quantity`.

pub mod by_pegs;
pub mod checked;
pub mod colouring;
pub mod entry;
pub mod evidence;
pub mod fields;
pub mod findings;
pub mod names;
mod orbit;
pub mod quantity;
mod ranges;
pub mod reproduce;
pub mod scale;
pub mod survey;
pub mod table;
pub mod tables;
pub mod terms;
pub mod usual_game;
pub mod words;
