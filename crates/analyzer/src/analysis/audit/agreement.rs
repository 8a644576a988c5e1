//! The checks that mirror images, and games played backwards, agree.

use rustc_hash::FxHashMap;

use super::{Auditor, Listed};
use crate::{
    analysis::entries::{Finish, Start},
    model::{Field, Measured, Pair, Subject, Value, VerdictKind, canonical_start},
};

impl Auditor<'_> {
    pub(super) fn agreement(&mut self, listing: &[Listed]) {
        let board = self.board;
        let (mut starts, mut pairs) = (FxHashMap::default(), FxHashMap::<Pair, (Pair, &Finish)>::default());
        for listed in listing {
            let first = *starts.entry(canonical_start(board, listed.vacant)).or_insert(listed);
            if let Some(field) = start_difference(first.start, listed.start) {
                let image = self.start_subject(first.vacant);
                self.fault(
                    &self.start_subject(listed.vacant),
                    format!("{field} differs from that of its image, {image}"),
                );
            }
            for &(pair, finish) in &listed.finishes {
                let (image, first) = *pairs.entry(pair.canonical(board).0).or_insert((pair, finish));
                if let Some(field) = finish_difference(first, finish, |field| first.get(field)) {
                    self.fault(
                        &pair.name(board),
                        format!("{field} differs from that of its image, {}", image.name(board)),
                    );
                }
            }
        }
        for &(pair, finish) in listing.iter().flat_map(|listed| &listed.finishes) {
            let reversal = pair.reversed().and_then(|reversed| pairs.get(&reversed.canonical(board).0));
            let Some(&(reversed, other)) = reversal else { continue };
            let implied = |field: Field| match field.is_reversible() {
                true => other.get(field).map(|value| value.reversed(board)),
                false => Measured::Absent,
            };
            if let Some(field) = finish_difference(other, finish, implied) {
                self.fault(
                    &pair.name(board),
                    format!("{field} differs from that of its reversal, {}", reversed.name(board)),
                );
            }
        }
    }
}

/// Whether both are known and cannot both be right.
fn differ(a: Measured<Value>, b: Measured<Value>) -> bool {
    a.known().zip(b.known()).is_some_and(|(a, b)| !a.agrees_with(b))
}

/// The name of a field in which two starts differ.
fn start_difference(a: &Start, b: &Start) -> Option<&'static str> {
    if (a.fewest_pegs, a.fewest_pegs_proved) != (b.fewest_pegs, b.fewest_pegs_proved) {
        return Some("fewest_pegs");
    }
    Field::of(Subject::Start).find(|&field| differ(a.get(field), b.get(field))).map(Field::name)
}

/// The name of a field in which `finish` differs from what is `implied` by `other`.
fn finish_difference(
    other: &Finish,
    finish: &Finish,
    implied: impl Fn(Field) -> Measured<Value>,
) -> Option<&'static str> {
    if other.verdict != finish.verdict && ![other.verdict, finish.verdict].contains(&VerdictKind::Unknown) {
        return Some("verdict");
    }
    Field::of(Subject::Pair).find(|&field| differ(implied(field), finish.get(field))).map(Field::name)
}
