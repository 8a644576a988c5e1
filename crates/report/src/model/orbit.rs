//! Groups of starts, or of pairs, that are rotations and reflections of each other.

use std::{collections::HashMap, hash::Hash};

use pegsol_core::{Position, Symmetry};

/// Where a start or pair stands among its images under the board's symmetries.
#[derive(Clone, Copy, Default)]
pub struct Orbit {
    /// The index of the image that stands for them all.
    pub representative: usize,
    /// On the representative, how many images the analysis lists, itself included. On the others, 0.
    pub size: usize,
}

impl Orbit {
    /// Whether this is the one image that counts as distinct.
    pub fn is_representative(self) -> bool {
        self.size > 0
    }
}

/// The same value for all images of `sets`, and for nothing else.
pub fn least_image<const N: usize>(symmetries: &[Symmetry], sets: [Position; N]) -> [Position; N] {
    symmetries.iter().map(|symmetry| sets.map(|set| symmetry.position(set))).fold(sets, Ord::min)
}

/// The orbit of each item, given a key that its images share and how much is known about it.
///
/// The representative is the first of the images about which most is known.
pub fn orbits<K: Hash + Eq>(items: impl Iterator<Item = (K, usize)>) -> Vec<Orbit> {
    let items: Vec<_> = items.collect();
    let mut groups: HashMap<&K, Orbit> = HashMap::new();
    for (index, (key, known)) in items.iter().enumerate() {
        let group = groups.entry(key).or_insert(Orbit { representative: index, size: 0 });
        group.size += 1;
        if *known > items[group.representative].1 {
            group.representative = index;
        }
    }
    let orbit = |(index, (key, _)): (usize, &(K, usize))| match groups[key] {
        group if group.representative == index => group,
        group => Orbit { size: 0, ..group },
    };
    items.iter().enumerate().map(orbit).collect()
}
