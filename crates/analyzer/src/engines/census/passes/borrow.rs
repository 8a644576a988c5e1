//! Which rank builds each chunk of a layer, and how it gets copies of the sources that others have.
//!
//! Each rank takes a run of names with an equal share of the work. A run has the same first few high holes, and so has much
//! the same sources as the rank's runs in the layers before. Sources that it lacks are **borrowed**, and kept for later layers
//! while there is room. A run whose sources do not all fit is built in several **rounds**.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{Arc, Weak},
};

use super::schedule::{Pass, Tables};
use crate::{
    engines::census::{
        crew::deal,
        layout::ChunkId,
        storage::{Store, StoredChunk},
    },
    runtime::{Halt, Ranks, parallel::map_parallel},
};

/// Copies may take this share of what a rank's own chunks do, at least so many bytes, and one part in so many of its memory.
const SHARE_OF_OWN: f64 = 0.4;
const LEAST_ROOM: usize = 16 << 20;
const SHARE_OF_MEMORY: usize = 3;
/// The names of a round share their sources less than those of a whole run, so it gets only one part in so many of the room.
const SHARE_FOR_A_ROUND: usize = 2;
/// One transfer brings a rank about one part in so many of its room, since a sender holds all that it sends in memory.
const SHARE_FOR_A_TRANSFER: usize = 8;

/// A chunk's table, layer and name.
type Place = (usize, usize, u32);

/// The chunks of which this rank has copies, the oldest first.
#[derive(Default)]
pub(crate) struct Borrowed(VecDeque<(Place, Weak<StoredChunk>)>);

impl Borrowed {
    fn bytes(&self) -> usize {
        self.0.iter().filter_map(|(_, chunk)| chunk.upgrade()).map(|chunk| chunk.bytes).sum()
    }

    fn room(&self, store: &Store) -> usize {
        let own = store.bytes_in_use().saturating_sub(self.bytes());
        ((own as f64 * SHARE_OF_OWN) as usize).max(LEAST_ROOM).min(store.budget() / SHARE_OF_MEMORY).max(1)
    }
}

impl Tables<'_> {
    /// This rank's part of the `names` in a layer, in as many rounds as every other rank has.
    pub(super) fn rounds(&self, pass: &dyn Pass, layer: usize, names: Vec<u32>) -> Result<Vec<Vec<u32>>, Halt> {
        if self.crew.others().is_none() || names.is_empty() {
            return Ok(vec![names]);
        }
        let load =
            |&high: &u32| self.sources(pass, ChunkId { layer, high }).map(|(_, it)| it.bytes as u64).sum::<u64>() + 1;
        let loads = map_parallel(&names, load);
        let run = deal(&loads, self.crew.count()).swap_remove(self.crew.rank());
        let (names, loads) = (&names[run.clone()], &loads[run]);
        let bytes: usize = self.foreign_sources(pass, layer, names).values().map(|chunk| chunk.bytes).sum();
        let room = self.borrowed.room(&self.store);
        let needed = if bytes <= room { 1 } else { (bytes * SHARE_FOR_A_ROUND).div_ceil(room).min(names.len()) };
        let rounds = self.crew.share(needed)?.into_iter().max().unwrap_or(1);
        Ok(deal(loads, rounds).into_iter().map(|round| names[round].to_vec()).collect())
    }

    /// Gets copies of all that these chunks read, and sends the other ranks what they need in turn.
    pub(super) fn borrow(&mut self, pass: &dyn Pass, layer: usize, names: &[u32]) -> Result<(), Halt> {
        let Some(ranks) = self.crew.others() else { return Ok(()) };
        let (needed, room) = (self.foreign_sources(pass, layer, names), self.borrowed.room(&self.store));
        let mut missing: VecDeque<_> = needed.iter().filter(|(_, chunk)| !chunk.is_here()).collect();
        let mut bytes = self.borrowed.bytes() + missing.iter().map(|(_, chunk)| chunk.bytes).sum::<usize>();
        self.borrowed.0.retain(|(place, chunk)| {
            let Some(chunk) = chunk.upgrade() else { return false };
            let stays = bytes <= room || needed.contains_key(place);
            if !stays {
                bytes -= chunk.bytes;
                chunk.drop_copies();
            }
            stays
        });
        loop {
            let (mut wanted, mut bytes) = (Vec::new(), 0);
            while let Some((&place, chunk)) = missing.pop_front_if(|_| bytes <= room / SHARE_FOR_A_TRANSFER) {
                bytes += chunk.bytes;
                wanted.push(place);
            }
            let wanted = self.crew.share(wanted)?;
            if wanted.iter().all(Vec::is_empty) {
                return Ok(());
            }
            self.transfer(ranks, &wanted)?;
        }
    }

    /// Gives each rank the chunks that it `wanted`.
    fn transfer(&mut self, ranks: &dyn Ranks, wanted: &[Vec<Place>]) -> Result<(), Halt> {
        let chunk = |&(table, layer, high): &Place| {
            self.all[table].get(ChunkId { layer, high }).expect("the ranks have the same tables")
        };
        let (mut sends, mut receives) = (Vec::new(), Vec::new());
        for (rank, places) in wanted.iter().enumerate() {
            for stored in places.iter().map(chunk) {
                match stored.lender {
                    None => sends.push((rank, self.store.load(stored)?)),
                    Some(lender) if rank == ranks.rank() => receives.push((lender, self.store.allocate_copy(stored)?)),
                    Some(_) => {}
                }
            }
        }
        // A rank that has failed so far would leave the others waiting for its bytes.
        self.crew.share(())?;
        ranks.transfer(
            &Vec::from_iter(sends.iter().map(|(rank, blob)| (*rank, blob.bytes()))),
            &mut Vec::from_iter(receives.iter_mut().map(|(rank, blob)| (*rank, blob.bytes_mut()))),
        );
        for (place, (_, blob)) in wanted[ranks.rank()].iter().zip(receives) {
            self.store.keep(chunk(place), blob);
            self.borrowed.0.push_back((*place, Arc::downgrade(chunk(place))));
        }
        Ok(())
    }

    /// The chunks of other ranks that these ones read.
    fn foreign_sources(&self, pass: &dyn Pass, layer: usize, names: &[u32]) -> BTreeMap<Place, Arc<StoredChunk>> {
        let sources = names.iter().flat_map(|&high| self.sources(pass, ChunkId { layer, high }));
        let foreign = sources.filter(|(_, chunk)| chunk.lender.is_some());
        foreign.map(|((table, id), chunk)| ((table, id.layer, id.high), Arc::clone(chunk))).collect()
    }
}
