//! How a stored file says that it holds more than version 1 of its format can.
//!
//! Version 2 is version 1 with a list of extensions. A file without any is written as version 1, so every release reads
//! it. A release that does not know all of a file's extensions refuses the file as newer, and so never discards it.

use pegsol_core::Board;
use serde::{Deserialize, Serialize};

use super::{measures::Measure, request_info::RequestInfo};

const BOUNDS: &str = "bounds";

/// The request's finish is `start`.
const COMPLEMENTS: &str = "complements";

/// The board lists its edges or its lines, and has names of its own for its holes.
const LISTED_JUMPS: &str = "listed-jumps";

/// The names of a file's extensions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Extensions(Vec<String>);

impl Extensions {
    /// The version that has extensions.
    pub const VERSION: u32 = 2;

    /// Those that it takes to store `request` and its results.
    pub fn of(request: &RequestInfo) -> Self {
        let measures = request.measures.iter().filter(|measure| !measure.is_basic()).map(|measure| measure.name());
        let has_complements = [request].into_iter().chain(&request.parts).any(RequestInfo::is_of_complements);
        Self(measures.chain(has_complements.then_some(COMPLEMENTS)).map(str::to_owned).collect())
    }

    /// These, and the one for bounds on the fewest moves if the file `has_bounds`.
    pub fn with_bounds(mut self, has_bounds: bool) -> Self {
        self.0.extend(has_bounds.then(|| BOUNDS.to_owned()));
        self
    }

    /// These, and the one for a board that is on no lattice if `board` is such.
    pub fn with_board(mut self, board: &Board) -> Self {
        self.0.extend((!board.grid().is_lattice()).then(|| LISTED_JUMPS.to_owned()));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The version to write.
    pub fn version(&self) -> u32 {
        if self.is_empty() { 1 } else { Self::VERSION }
    }

    /// Whether this release can read a file of `version` that lists these.
    pub fn are_known(&self, version: u64) -> bool {
        let is_known = |name: &String| {
            [BOUNDS, COMPLEMENTS, LISTED_JUMPS].contains(&&**name)
                || Measure::ALL.iter().any(|measure| measure.name() == name)
        };
        version <= self.version().into() && self.0.iter().all(is_known)
    }
}
