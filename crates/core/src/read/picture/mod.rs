//! Reads pictures and tables: `split` cuts a file into levels, and `cells` turns the rows of each into a sheet.

mod cells;
mod decoration;
mod header;
mod labels;
mod line;
mod split;
pub mod tatham;

pub use cells::{from_lines, from_table};
pub use labels::RowWords;
pub use line::{TextLine, has_words, is_picture};
pub use split::Pictures;
