//! The order in which engines are tried, and their budgets. This is the only place that looks at [`Engine`].
//!
//! Budgets count positions, never seconds, so that an answer does not depend on the machine. They were tuned on the
//! classic boards, from the English to the triangle of 55 holes.

use pegsol_core::{Board, Hole, Position};

use self::Step::*;
use crate::{
    engines::{game_graph, sweeps::Thoroughness},
    runtime::Engine,
};

/// On boards of up to this many holes the census decides anything within seconds.
const SMALL_BOARD: usize = 37;

/// The games of a start with up to this many pegs can usually be enumerated, whatever the board.
const FEW_PEGS: u32 = 18;

/// Beam widths that solve most solvable pairs, in less time than one linear program takes.
const NARROW: &[usize] = &[16, 64];
/// On a small board, a wider beam than this costs more than the census.
const MEDIUM: &[usize] = &[256];
/// Beam widths that solve all the rest on the classic boards.
const WIDE: &[usize] = &[256, 1024, 4096];
/// Beam widths that take seconds, which is still far less than a census of a large board.
const WIDEST: &[usize] = &[16_384, 65_536];

/// Enumerating this many positions costs less than the wide beams.
const SMALL_GAME: usize = 20_000;
/// On a large board, enumerating this many positions costs less than one linear program.
const CHEAPER_THAN_A_PAGODA: usize = 200_000;
/// Enumerating this many positions takes tens of milliseconds, and at most about 60 MB.
pub(super) const LARGE_GAME: usize = 1 << 20;

/// Positions for probes, which is about what a census costs to set up.
const SHORT_SEARCH: u64 = 40_000;
/// Positions for probes when no beam search has gone before.
const LONG_PROBING: u64 = 4_000_000;
/// Positions for a search of a few seconds, before a census that may take hours.
const LONG_SEARCH: u64 = 8_000_000;

/// Widths for the search with windows. The first takes under a second, and settles nine in ten of the pairs that an arm
/// makes hard. The next two take a few seconds. The last takes up to half a minute, which is still far less than a large census.
const WINDOWS_NARROW: usize = 400;
const WINDOWS_WIDE: usize = 4096;
const WINDOWS_WIDER: usize = 65_536;
const WINDOWS_WIDEST: usize = 1 << 19;
/// On boards of up to this many holes, the widest windows usually give a proof sooner than the widest beams give up.
const WINDOWS_FIRST: usize = 42;
/// A board has arms if so many holes have a neighbour on either side and no other. The beam search copes with fewer.
const ARM_HOLES: usize = 3;

/// On boards of up to this many holes, a census takes a second or so. So the fewest pegs are always proved.
pub(super) const CHEAP_CENSUS: usize = 33;
/// Beam widths for the fewest pegs, before an enumeration and after it.
pub(super) const FEWEST_PEGS_WIDTHS: [[usize; 2]; 2] = [[16, 64], [512, 2048]];

/// One try at a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// Beam searches of these widths.
    Beam(&'static [usize]),
    /// A linear program for a pagoda that refutes the problem.
    Pagoda,
    /// An enumeration of up to this many positions.
    Enumerate(usize),
    /// Short depth-first searches on one thread, of this many positions in all.
    Probe(u64),
    /// A depth-first search on all threads, of up to this many positions.
    Search(u64),
    /// A search with windows, of levels and beams up to this wide.
    Windows(usize),
    Census,
}

/// The steps for one problem, in four stages. The class test comes before them all.
pub(super) struct Strategy {
    /// Milliseconds on one thread, or up to a second on a large board, so many problems can have these at once.
    pub cheap: &'static [Step],
    /// Seconds at most.
    pub bounded: &'static [Step],
    /// Under a minute. A problem that resumes from a checkpoint of this stage or the next skips the stages before.
    pub long: &'static [Step],
    /// Work of unknown length that ends in a proof. A later step is for when an earlier one does not fit in memory.
    pub to_proof: &'static [Step],
    /// Whether `to_proof` is worth running even for an answer that is only preferred.
    pub proves_freely: bool,
    /// Whether one enumeration may stand in for all stages, at the price of a pagoda that a reader could check.
    pub may_enumerate: bool,
}

impl Strategy {
    pub fn new(engine: Engine, board: &Board, has_arms: bool, start: Position) -> Self {
        const UNBOUNDED: Step = Search(u64::MAX);
        let (small_board, few_pegs) = (board.hole_count() <= SMALL_BOARD, start.len() <= FEW_PEGS);
        let (cheap, bounded, to_proof): (&[Step], &[Step], &[Step]) = match engine {
            Engine::Auto if has_arms && !few_pegs => (
                &[Beam(NARROW), Pagoda, Enumerate(SMALL_GAME), Beam(MEDIUM), Windows(WINDOWS_NARROW)],
                &[
                    Probe(SHORT_SEARCH),
                    Windows(WINDOWS_WIDE),
                    Beam(WIDE),
                    Windows(WINDOWS_WIDER),
                    Search(LONG_SEARCH),
                    Beam(WIDEST),
                ],
                &[Census, UNBOUNDED],
            ),
            Engine::Auto if small_board => (
                &[Beam(NARROW), Pagoda, Enumerate(SMALL_GAME), Beam(MEDIUM)],
                &[Probe(SHORT_SEARCH)],
                &[Census, UNBOUNDED],
            ),
            Engine::Auto => (
                match few_pegs {
                    true => &[Enumerate(CHEAPER_THAN_A_PAGODA), Beam(NARROW), Pagoda, Beam(WIDE)],
                    false => &[Beam(NARROW), Pagoda, Enumerate(SMALL_GAME), Beam(WIDE)],
                },
                &[Probe(SHORT_SEARCH), Search(LONG_SEARCH), Windows(WINDOWS_WIDE), Beam(WIDEST)],
                &[Census, UNBOUNDED],
            ),
            Engine::Search => (&[Pagoda], &[Probe(LONG_PROBING)], &[UNBOUNDED]),
            Engine::Census => (&[], &[], &[Census]),
        };
        let (proves_freely, may_enumerate) =
            (small_board || counts_everything(engine), engine == Engine::Auto && few_pegs);
        let (bounded, long): (&[Step], &[Step]) = match bounded {
            [sooner @ .., Beam(WIDEST)] if board.hole_count() <= WINDOWS_FIRST => {
                (sooner, &[Windows(WINDOWS_WIDEST), Beam(WIDEST)])
            }
            [.., Beam(WIDEST)] => (bounded, &[Windows(WINDOWS_WIDEST)]),
            _ => (bounded, &[]),
        };
        Self { cheap, bounded, long, to_proof, proves_freely, may_enumerate }
    }
}

/// Whether the board has parts that are one hole wide, and is too large for a census to settle it at once.
pub(super) fn has_arms(board: &Board) -> bool {
    let is_thin =
        |&hole: &Hole| board.neighbours(hole).len() == 2 && board.jumps().iter().any(|jump| jump.over == hole);
    board.hole_count() > CHEAP_CENSUS && board.holes().filter(is_thin).count() >= ARM_HOLES
}

/// Whether every verdict comes from a census, so that a job can ask one census for all the finishes of a start.
pub(crate) fn counts_everything(engine: Engine) -> bool {
    engine == Engine::Census
}

/// Whether a survey gives its tiny boards to the engine that plays them out, and not to the steps above.
pub(crate) fn plays_out_tiny_boards(engine: Engine) -> bool {
    engine == Engine::Auto
}

/// Up to this many positions, listing a game costs less than its census. A larger game wastes about as much again.
const GAME_GRAPH: usize = 400_000;

/// The positions that the counts of `start` may try to list before a census, within `memory` bytes.
pub(super) fn game_graph_budget(engine: Engine, start: Position, memory: u64) -> Option<usize> {
    let is_likely_small = !counts_everything(engine) && start.len() <= FEW_PEGS;
    is_likely_small.then(|| GAME_GRAPH.min((memory / 2 / game_graph::BYTES_PER_POSITION) as usize))
}

/// Positions for a first look at a game around a sweep. Scattered pegs are mostly stuck well within this.
pub(super) const GLANCE: usize = 4000;

/// Whether to seek sweeps without a census first. Where that is cheap, it is the quicker way.
pub(super) fn searches_for_sweeps(engine: Engine, board: &Board, start: Position) -> bool {
    !counts_everything(engine) && board.hole_count() > CHEAP_CENSUS && start.len() > FEW_PEGS
}

/// The units of work for one goal's search, if a census for all the `goals` would take `census_work`.
pub(super) fn sweep_search_budget(census_work: f64, goals: usize) -> f64 {
    /// A search that fails adds at most this share to the census.
    const SHARE: f64 = 0.25;
    /// About a minute. The search cannot be saved, and each jump less multiplies its cost, so more seldom helps.
    const MOST: f64 = 60e9;
    (census_work * SHARE / goals as f64).min(MOST)
}

/// The typical units of work of one try in that search.
pub(super) fn sweep_search_cost(thoroughness: Thoroughness) -> f64 {
    match thoroughness {
        Thoroughness::Glance => 20e3,
        Thoroughness::Cheap => 3e6,
        Thoroughness::Thorough => 3e9,
    }
}
