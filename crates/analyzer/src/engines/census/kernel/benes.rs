//! Any permutation of a leaf's bits, as a Beneš network.

use super::leaf::Leaf;

impl<const N: usize> Leaf<N> {
    /// Exchanges patterns `i` and `i ^ 1 << BIT` wherever `mask` has both.
    #[inline(always)]
    fn exchange<const BIT: usize>(self, mask: &Self) -> Self {
        let mut words = self.0;
        for (i, word) in words.iter_mut().enumerate() {
            *word ^= if BIT < 6 {
                let differ = (*word ^ *word >> (1 << BIT)) & mask.0[i];
                differ | differ << (1 << BIT)
            } else {
                (*word ^ self.0[(i ^ (1 << BIT >> 6)) % N]) & mask.0[i]
            };
        }
        Self(words)
    }
}

/// Stages of masked exchanges along index bits 0, 1, … up to the top one, and down again.
pub(crate) struct BenesNetwork<const N: usize> {
    up: [Leaf<N>; 9],
    down: [Leaf<N>; 9],
    /// A bit for each stage on the way up that does anything. Symmetries leave several idle.
    busy: u32,
}

impl<const N: usize> BenesNetwork<N> {
    const BITS: usize = 6 + N.ilog2() as usize;

    /// The network that moves bit `i` to `image[i]`. Bits past the end of `image` stay.
    pub fn new(image: &[u16]) -> Self {
        let mut network = Self { up: [Leaf::EMPTY; 9], down: [Leaf::EMPTY; 9], busy: 0 };
        let mut target: Vec<usize> = (0..64 * N).map(|i| image.get(i).map_or(i, |&to| to.into())).collect();
        let (mut source, mut inner) = (target.clone(), target.clone());
        for bit in 0..Self::BITS {
            let step = 1 << bit;
            target.iter().enumerate().for_each(|(from, &to)| source[to] = from);
            // The inner stages keep `bit`. So two bits that enter side by side must take different
            // halves, and so must two that leave side by side: follow each cycle of these ties.
            let mut in_high_half = vec![None; 64 * N];
            for first in 0..64 * N {
                let mut from = first;
                while in_high_half[from].is_none() {
                    (in_high_half[from], in_high_half[from ^ step]) = (Some(false), Some(true));
                    from = source[target[from ^ step] ^ step];
                }
            }
            for (from, &to) in target.iter().enumerate() {
                let half = if in_high_half[from] == Some(true) { step } else { 0 };
                for (stage, at) in [(&mut network.up[bit], from), (&mut network.down[bit], to)] {
                    // Within a word, `exchange` wants only the lower bit of each pair.
                    let marked = at & step != half && (bit >= 6 || at & step == 0);
                    stage.0[at / 64] |= u64::from(marked) << (at % 64);
                }
                inner[from & !step | half] = to & !step | half;
            }
            target.copy_from_slice(&inner);
            network.busy |= u32::from(!network.up[bit].is_empty()) << bit;
        }
        network
    }

    #[inline(always)]
    pub fn apply(&self, mut leaf: Leaf<N>) -> Leaf<N> {
        macro_rules! stages {
            ($masks:ident, $busy:expr; $($bit:literal)*) => {$(
                if $bit < Self::BITS && $busy >> $bit & 1 == 1 {
                    leaf = leaf.exchange::<$bit>(&self.$masks[$bit]);
                }
            )*};
        }
        stages!(up, self.busy; 0 1 2 3 4 5 6 7 8);
        stages!(down, u32::MAX; 8 7 6 5 4 3 2 1 0);
        leaf
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn moves_every_bit<const N: usize>(bits: u16) {
        let mut image: Vec<u16> = (0..bits).collect();
        fastrand::Rng::with_seed(bits.into()).shuffle(&mut image);
        let network = BenesNetwork::<N>::new(&image);
        for (from, &to) in image.iter().enumerate() {
            assert_eq!(network.apply(Leaf::of([from])), Leaf::of([to.into()]));
            assert_eq!(
                Leaf::<N>::of([from]).complemented(bits.ilog2() as usize),
                Leaf::of([usize::from(bits) - 1 - from])
            );
        }
    }

    #[test]
    fn networks_and_complements_move_every_bit() {
        moves_every_bit::<1>(16);
        moves_every_bit::<1>(64);
        moves_every_bit::<8>(256);
        moves_every_bit::<8>(512);
    }
}
