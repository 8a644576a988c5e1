//! Rechecks what pegsol states without evidence: that a game is impossible, needs so many moves, or has so many solutions.
//!
//! It is meant to be read by a referee. It uses none of pegsol's engines, and from `pegsol-core` only a board's jumps,
//! symmetries and classes, and the checks in [`Pagoda::new`](pegsol_core::Pagoda::new) and
//! [`Regions`](pegsol_core::Regions). The engines may give [`Advice`], which is checked before it is used.
//!
//! | file | what it does |
//! | --- | --- |
//! | `claim` | what can be claimed, and the advice |
//! | `budget` | limits on time, memory and work |
//! | `carried` | the two values that are carried along jumps: a count modulo a prime, and the fewest moves |
//! | `sparse` | carries a value through a list of positions, a level at a time |
//! | `dense` | the same through every position of a class |
//! | `window` | a pagoda, made stronger by following a few holes exactly |
//! | `meet` | a search from both ends that drops what those refute |
//! | `case` | which of these methods settles which claims, and at what cost |
//!
//! ```
//! use pegsol_checker::{Claim, Limits, NoAdvice, Outcome, Prime, Statement, check};
//! use pegsol_core::{Board, Goal};
//!
//! let board = Board::named("triangle15")?;
//! let apex = board.holes_named("a1")?;
//! let statement = Statement::Solutions(Goal::Pattern(apex), "6816".to_owned());
//! let claims = [Claim { start: board.complement(apex), board, statement }];
//! let limits = Limits { memory: 1 << 30, may_go_on: &|| true, report: &|_, _| () };
//! assert_eq!(check(&claims, Prime::random(), &NoAdvice, &limits), [Outcome::Holds]);
//! # Ok::<(), pegsol_core::BoardError>(())
//! ```

mod budget;
mod carried;
mod case;
mod claim;
mod dense;
mod meet;
mod sparse;
mod window;

use std::collections::BTreeMap;

use self::case::Case;
pub use self::{
    budget::Limits,
    carried::Prime,
    claim::{Advice, Claim, NoAdvice, Outcome, Statement, Suggestion},
};

/// The positions that each claim may cost in the first round. Each later round allows four times as many.
const FIRST_ROUND: u64 = 1 << 12;

/// The outcome of each claim, found on the current rayon pool. The cheapest are settled first.
pub fn check(claims: &[Claim], prime: Prime, advice: &dyn Advice, limits: &Limits) -> Vec<Outcome> {
    // Images of one claim are checked once, and the claims about one start share a pass.
    let (mut cases, mut places) = (Vec::<Case>::new(), Vec::new());
    for of_one_board in claims.chunk_by(|a, b| a.board == b.board) {
        let mut numbers = BTreeMap::new();
        for claim in of_one_board {
            let (start, statement) = claim.least_image();
            let number = *numbers.entry(start).or_insert(cases.len());
            if number == cases.len() {
                cases.push(Case::new(&claim.board, start));
            }
            places.push((number, cases[number].add(statement)));
        }
    }
    let (total, mut settled) = (cases.iter().map(Case::open).sum::<usize>(), 0);
    let mut positions = FIRST_ROUND;
    while cases.iter().any(|case| case.open() > 0) && (limits.may_go_on)() {
        for case in &mut cases {
            let before = case.open();
            case.work(positions, prime, advice, limits);
            settled += before - case.open();
            (limits.report)(settled, total);
        }
        positions = positions.saturating_mul(4);
    }
    places.into_iter().map(|(case, number)| cases[case].outcome(number)).collect()
}
