//! What a report says, as plain text and numbers. Each format lays that out and escapes it in its own way.

pub mod chapter;
pub mod colouring;
pub mod findings;
pub mod gauge;
pub mod levels;
pub mod reproduce;
pub mod study;
pub mod table;
pub mod tables;
pub mod words;
