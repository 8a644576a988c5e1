//! A goal's positions in a table.

use pegsol_core::Position;

use crate::{
    engines::census::{
        kernel::AnyChunk,
        layout::{Address, ChunkId, Group, Layout},
        storage::{Arrival, ChunkTally},
    },
    rules::Ends,
    runtime::slab::Blob,
};

impl Ends {
    /// All of `goals` with their images under the layout's symmetries. Only a lone one may be `Pegs`.
    pub fn union<'a>(layout: &Layout, goals: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut all = Vec::new();
        for positions in goals {
            let Self::Listed(listed) = positions else { return positions.clone() };
            all.extend(listed.iter().flat_map(|&end| layout.symmetries.iter().map(move |s| s.position(end))));
        }
        all.sort_unstable();
        all.dedup();
        Self::Listed(all)
    }

    /// One arrival that stands for all of these that a table under `group` has, given the table's `total`.
    pub fn arrival(&self, layout: &Layout, group: &Group, total: &ChunkTally) -> Option<Arrival> {
        let Self::Listed(listed) = self else { return total.arrivals.iter().cloned().reduce(Arrival::join) };
        let found = |&position: &Position| {
            let stored = layout.stored(group, position).0;
            let arrival = total.arrivals.iter().find(|arrival| arrival.position() == stored)?;
            Some(Arrival { pegs: position.bits(), ..arrival.clone() })
        };
        listed.iter().filter_map(found).reduce(Arrival::join)
    }
}

/// Some positions, as a table stores them.
pub(crate) enum Marks {
    Listed(Vec<Address>),
    /// Every position with this many pegs.
    Pegs(u32),
}

impl Marks {
    /// `group` must map `positions` to itself.
    pub fn new(layout: &Layout, group: &Group, positions: &Ends) -> Self {
        match positions {
            Ends::Listed(listed) => {
                let addresses = listed.iter().map(|&position| layout.address(position));
                Self::Listed(addresses.filter(|address| group.canonical(address.high).0 == address.high).collect())
            }
            Ends::Pegs(pegs) => Self::Pegs(*pegs),
        }
    }

    #[inline]
    pub fn listed(&self) -> &[Address] {
        if let Self::Listed(addresses) = self { addresses } else { &[] }
    }

    /// The marked positions in the chunk `id`. `value(entry, index, copies)` gives what was carried to so many
    /// copies of one.
    ///
    /// Listed ones come singly. The others are joined, with those of the `copies` that the chunk stands for.
    pub fn arrivals(
        &self,
        layout: &Layout,
        (id, blob): (ChunkId, &Blob),
        copies: u64,
        value: &dyn Fn(usize, usize, u64) -> Arrival,
    ) -> Vec<Arrival> {
        let chunk = AnyChunk::new(layout, id.high, blob);
        let arrival =
            |entry, index, copies| Arrival { pegs: chunk.position(entry, index).bits(), ..value(entry, index, copies) };
        let Self::Pegs(pegs) = *self else {
            let here = self.listed().iter().filter(|address| address.chunk() == id);
            return here.filter_map(|&address| Some(arrival(chunk.find(address)?, address.index, 1))).collect();
        };
        let mut joined: Option<Arrival> = None;
        for entry in 0..chunk.len() {
            let (key, rim_class) = chunk.key(entry);
            let on_rim = pegs.wrapping_sub(layout.interior_pegs(id.high, key));
            if on_rim <= layout.rim.holes.len() {
                let rim_pegs = layout.rim.pegs(rim_class);
                let marked = chunk.indices(entry).filter(|&index| u32::from(rim_pegs[index]) == on_rim);
                joined =
                    joined.into_iter().chain(marked.map(|index| arrival(entry, index, copies))).reduce(Arrival::join);
            }
        }
        joined.into_iter().collect()
    }
}
