//! Positions by number of pegs: a table for each start and pair.

use std::collections::BTreeSet;

use pegsol_analyzer::{
    Count,
    analysis::{Level, Measured},
};

use super::{
    study::{Pair, Start, Study},
    table::{Cell, Table},
};

/// The levels of one distinct start, or of one distinct pair with those of its start.
pub struct View<'a> {
    /// See [`start_id`] and [`pair_id`].
    pub id: String,
    pub name: String,
    pub reachable: &'a Measured<Vec<Level>>,
    pub winning: &'a Measured<Vec<Level>>,
}

/// Names the view that a start shares with its images.
pub fn start_id(start: &Start<'_>) -> String {
    format!("s{}", start.orbit.leader)
}

/// Names the view that a pair shares with its images.
pub fn pair_id(pair: &Pair<'_>) -> String {
    format!("p{}", pair.orbit.leader)
}

pub fn rows(levels: &Measured<Vec<Level>>) -> &[Level] {
    levels.known().map_or(&[], Vec::as_slice)
}

impl<'a> View<'a> {
    /// Every view that has something to show, that of the featured pair first.
    pub fn all(study: &Study<'a>) -> Vec<Self> {
        let pairs = study.distinct_pairs().filter(|pair| !rows(&pair.data.levels).is_empty()).map(|pair| Self {
            id: pair_id(pair),
            name: study.pair_name(pair),
            reachable: &study.starts[pair.start].data.levels,
            winning: &pair.data.levels,
        });
        let starts = study.distinct_starts().filter(|start| !rows(&start.data.levels).is_empty()).map(|start| Self {
            id: start_id(start),
            name: format!("start {}", study.start_name(start)),
            reachable: &start.data.levels,
            winning: &Measured::Absent,
        });
        let mut views: Vec<_> = pairs.chain(starts).collect();
        let featured = pair_id(study.featured());
        views.sort_by_key(|view| view.id != featured);
        views
    }

    pub fn table(&self) -> Table {
        let pegs: BTreeSet<u32> =
            rows(self.reachable).iter().chain(rows(self.winning)).map(|level| level.pegs).collect();
        let row = |pegs: u32| {
            let cell = |levels, count: fn(&Level) -> &Count| {
                Cell::measured(levels, |levels: &Vec<Level>| {
                    Cell::count(levels.iter().find(|level| level.pegs == pegs).map_or(&Count::default(), count))
                })
            };
            let both = |levels| [cell(levels, |level| &level.positions), cell(levels, |level| &level.distinct)];
            [Cell::small(&pegs)].into_iter().chain(both(self.reachable)).chain(both(self.winning)).collect()
        };
        Table::new(
            format!("Positions by level for {}.", self.name),
            &["Pegs", "Reachable", "Distinct reachable", "Winning", "Distinct winning"],
            pegs.into_iter().rev().map(row).collect(),
        )
    }
}
