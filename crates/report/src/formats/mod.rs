//! A module for each format, and the pictures that they share.

mod chart;
pub mod csv;
mod explorer;
pub mod html;
mod maps;
pub mod markdown;
pub mod svg;
