//! The symmetries of a board that has no geometry, by a backtracking search.
//!
//! Job folders store one of each set of images, so a change to what this finds is a change to their format.

use crate::game::{Hole, Jump};

/// The most symmetries that are listed. The engines pay for each one, and a complete graph has a factorial of them.
const MOST_SYMMETRIES: usize = 128;
/// The search gives up after placing this many holes, which takes a fraction of a second.
const MOST_STEPS: usize = 200_000;

/// What a symmetry must keep of an ordered pair of holes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Relation {
    distance: Option<u32>,
    /// The jumps from the first over the second, from the second over the first, and from the first to the second.
    jumps: [u8; 3],
}

struct ImageSearch<'a> {
    /// The jumps that a permutation could break though it keeps every relation.
    jumps: &'a [Jump],
    relations: Vec<Vec<Relation>>,
    /// The holes in the order that they are placed, each with those that it could be mapped to.
    order: Vec<(usize, Vec<usize>)>,
    image: Vec<usize>,
    found: Vec<Vec<Hole>>,
    steps: usize,
}

/// Every permutation of the holes that keeps the sorted `jumps` and the `distances`, the identity first. `None` if there
/// are too many to list.
pub(super) fn all(jumps: &[Jump], distances: Vec<Vec<Option<u32>>>, is_graph: bool) -> Option<Vec<Vec<Hole>>> {
    let holes = 0..distances.len();
    let relation = |distance| Relation { distance, ..Relation::default() };
    let mut relations: Vec<Vec<_>> = distances.into_iter().map(|row| row.into_iter().map(relation).collect()).collect();
    for jump in jumps {
        let [from, over, to] = [jump.from, jump.over, jump.to].map(Hole::index);
        for (kind, (a, b)) in [(from, over), (over, from), (from, to)].into_iter().enumerate() {
            relations[a][b].jumps[kind] += 1;
        }
    }
    let mut profiles = relations.clone();
    profiles.iter_mut().for_each(|profile| profile.sort_unstable());
    let alike = |hole: usize| holes.clone().filter(|&other| profiles[other] == profiles[hole]).collect();
    let order = holes.clone().map(|hole| (hole, alike(hole))).collect();
    // What keeps a graph's distances keeps its edges, and so its jumps.
    let jumps = if is_graph { &[] } else { jumps };
    let mut search = ImageSearch { jumps, relations, order, image: holes.collect(), found: Vec::new(), steps: 0 };
    // Holes that are placed near each other show a bad choice soonest.
    search.order.sort_by_key(|&(hole, _)| search.relations[0][hole].distance);
    search.place(0)?;
    search.found.sort_unstable();
    Some(search.found)
}

impl ImageSearch<'_> {
    /// Tries every image of the holes from number `placed` of the order on.
    fn place(&mut self, placed: usize) -> Option<()> {
        self.steps += 1;
        let Some((hole, candidates)) = self.order.get(placed).cloned() else {
            let image = |hole: Hole| Hole::new(self.image[hole.index()]);
            let mapped = |jump: &Jump| Jump { from: image(jump.from), over: image(jump.over), to: image(jump.to) };
            if self.jumps.iter().all(|jump| self.jumps.binary_search(&mapped(jump)).is_ok()) {
                self.found.push(self.image.iter().copied().map(Hole::new).collect());
            }
            return (self.found.len() <= MOST_SYMMETRIES).then_some(());
        };
        for candidate in candidates {
            // Only a hole itself is at distance 0, so this also rejects a candidate that is taken.
            let keeps =
                |&(other, _): &(usize, _)| self.relations[hole][other] == self.relations[candidate][self.image[other]];
            if self.order[..placed].iter().all(keeps) {
                self.image[hole] = candidate;
                self.place(placed + 1).filter(|()| self.steps <= MOST_STEPS)?;
            }
        }
        Some(())
    }
}
