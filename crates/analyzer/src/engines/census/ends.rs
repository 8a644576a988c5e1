//! The positions at which a goal is met.

use pegsol_core::{Board, Goal, Position};

use super::{
    kernel::Kernel,
    key::Key,
    layout::Spot,
    set::Set,
    tally::{End, Tally},
};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Ends {
    /// These, which are all in the start's class.
    Listed(Vec<Position>),
    /// Every position with this many pegs.
    Pegs(u32),
}

impl Ends {
    pub fn of(board: &Board, start: Position, goal: Goal) -> Self {
        let class = board.classes().of(start);
        let possible = |end: &Position| end.len() < start.len() && board.classes().of(*end) == class;
        Self::Listed(match goal {
            _ if goal.is_met(start) => vec![start],
            Goal::Pattern(pattern) => Some(pattern).into_iter().filter(possible).collect(),
            _ if goal.pegs() == 1 => {
                let mut holes: Vec<_> = board.holes().collect();
                let centre = board.centre();
                holes.sort_by_key(|&hole| Some(hole) != centre);
                holes.into_iter().map(Position::from).filter(possible).collect()
            }
            _ => return Self::Pegs(goal.pegs()),
        })
    }

    /// All of `ends` with their images under the layout's symmetries. Only a lone one may be `Pegs`.
    pub fn union<'a, K: Key, const N: usize>(kernel: &Kernel<K, N>, ends: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Vec::new();
        for ends in ends {
            let Self::Listed(listed) = ends else { return ends.clone() };
            all.extend(listed.iter().flat_map(|&end| kernel.layout.symmetries.iter().map(move |s| s.position(end))));
        }
        all.sort_unstable();
        all.dedup();
        Self::Listed(all)
    }

    /// One end that stands for all of these that `total` has, if it has any. Its table is under `group`.
    pub fn reached<K: Key, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        group: &[usize],
        total: &Tally,
    ) -> Option<End> {
        let Self::Listed(listed) = self else { return total.ends.iter().cloned().reduce(End::join) };
        let found = |&position: &Position| {
            let stored = kernel.stored(group, position).0;
            let end = total.ends.iter().find(|end| end.position() == stored)?;
            Some(End { pegs: position.bits(), ..end.clone() })
        };
        listed.iter().filter_map(found).reduce(End::join)
    }
}

/// [`Ends`] as addresses in a table.
pub(super) enum Marks {
    Spots(Vec<Spot>),
    Pegs(u32),
}

impl Marks {
    /// `group` must map `ends` to itself.
    pub fn new<K: Key, const N: usize>(kernel: &Kernel<K, N>, group: &[usize], ends: &Ends) -> Self {
        match ends {
            Ends::Listed(listed) => {
                let spots = listed.iter().map(|&end| kernel.layout.spot(end));
                Self::Spots(spots.filter(|spot| kernel.canonical(group, spot.high).0 == spot.high).collect())
            }
            Ends::Pegs(pegs) => Self::Pegs(*pegs),
        }
    }

    /// The listed spots in a layer.
    pub fn spots(&self, layer: usize) -> impl Iterator<Item = &Spot> {
        let spots = if let Self::Spots(spots) = self { &spots[..] } else { &[] };
        spots.iter().filter(move |spot| spot.layer == layer)
    }

    /// The ends in a chunk. `value(entry, index, copies)` gives what was carried to so many copies of one.
    ///
    /// Listed ends come one by one. The others are joined, with the `copies` that the chunk stands for.
    pub fn collect<K: Key, const N: usize>(
        &self,
        kernel: &Kernel<K, N>,
        (layer, high): (usize, u32),
        set: Set<K, N>,
        copies: u64,
        value: impl Fn(usize, usize, u64) -> End,
    ) -> Vec<End> {
        let end = |entry: usize, index: usize, copies| {
            let key = set.keys[entry];
            let position = kernel.layout.interior(high, key) | kernel.layout.patterns(key.rim_class())[index];
            End { pegs: position.bits(), ..value(entry, index, copies) }
        };
        let Self::Pegs(pegs) = *self else {
            let here = self.spots(layer).filter(|spot| spot.high == high);
            return here.filter_map(|spot| Some(end(set.find(spot.key, spot.index)?, spot.index, 1))).collect();
        };
        let mut joined: Option<End> = None;
        for (entry, &key) in set.keys.iter().enumerate() {
            (set.leaf(entry) & kernel.with_pegs(high, key, pegs)).each(|index| {
                joined = joined.take().into_iter().chain([end(entry, index, copies)]).reduce(End::join);
            });
        }
        joined.into_iter().collect()
    }
}
