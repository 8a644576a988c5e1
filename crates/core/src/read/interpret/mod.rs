//! Settles what a sheet of cells means: first its symbols, in `roles`, and then its `grid`.

mod conventions;
pub mod grid;
mod keys;
mod legend;
mod reading;
mod roles;
pub mod shape;
mod sheet;
mod symbol;

pub use conventions::{is_cell, role_of_word};
pub use keys::{End, JoinsKey, KeyRole, is_goal, joins_key, key, mentions_goal, move_part, other_rules};
pub use legend::Legend;
pub use reading::{Interpreter, Options, Reading};
pub use sheet::{Place, Sheet, SheetCell, SheetForm, SheetRow, commonest};
pub use symbol::{Role, Symbol, is_listed, whole_number};
