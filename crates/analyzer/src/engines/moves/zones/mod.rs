//! A bound on moves from **zones**: disjoint parts of the board, each of which is played exactly by itself.
//!
//! Let every move pay [`PRICE`], a part at the hole where it begins and the rest where it ends. The parts may depend on
//! the peg's colour, since that does not change. A zone collects what is paid in its holes.
//!
//! Look at a game through a **window** that holds the zone, and let every other hole be whatever a jump needs it to be.
//! The game is then one of the ways from its first pattern of pegs there to its last, so the zone collects at least what
//! the cheapest such way pays. No payment goes to two zones. So **a game has at least as many moves as the zones'
//! cheapest ways pay in all, divided by the price**.
//!
//! This holds for any zones and any parts. If moves pay only where they begin, it counts the Merson regions within the
//! zones. A part for the end also counts the pegs that must be brought in, to be jumped over later.
//!
//! | part | job |
//! | --- | --- |
//! | `window` | the cheapest ways of one zone |
//! | `division` | zones that share out a board, their bound, and random changes to them |
//! | `learner` | the divisions that refute the most positions of a search |

mod division;
mod learner;
mod window;

#[cfg(test)]
pub(super) use division::{Divider, ZoneBound};
pub(super) use learner::{Sample, ZoneLearner};

/// What a move pays. Parts of 3 and 1 refuted more than 1 and 1, and on the whole no fewer than 7 and 1.
const PRICE: u8 = 4;
