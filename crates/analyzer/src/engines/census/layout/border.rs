//! Which holes can be the rim: the edges of the board, whose holes are only ever jumped over along them.

use std::cmp::Reverse;

use pegsol_core::{Board, Class, Hole, Jump, Position, Symmetry};

/// A wide leaf has 2^9 bits, which is one cache line.
pub(super) const WIDE_LEAF: usize = 9;
/// A narrow leaf has 2^6 bits, which is one word.
pub(super) const NARROW_LEAF: usize = 6;
/// The most rim holes that the rim's class may determine. Each doubles the masks that a jump needs.
pub(super) const MAX_RIM_RANK: usize = 6;
/// The most free holes by which whole edges may exceed a leaf. Two sides of the 36-hole triangle have four too many.
const MAX_OVERHANG: usize = 4;
/// The most tied holes. Two sides of a triangle tie two, and the jumps between more would cost more than the rim saves.
const MAX_TIED: usize = 2;

/// The rim that needs the fewest leaves, and its overhang, for a start that `group` fixes.
pub(super) fn choose_rim(board: &Board, group: &[&Symmetry]) -> (Position, Position) {
    let bits = |rim| free_holes(board, rim).len();
    let rim = best_rim(board, group, WIDE_LEAF, 0);
    if bits(rim) >= WIDE_LEAF - 1 {
        return (rim, Position::EMPTY);
    }
    // A wide leaf would be three quarters unused, or more.
    let narrow = if bits(rim) > NARROW_LEAF { best_rim(board, group, NARROW_LEAF, 0) } else { rim };
    let edges = best_rim(board, group, WIDE_LEAF, MAX_OVERHANG);
    let wide = trimmed(board, group, edges);
    // Jumps along an edge cost more than others, so a longer rim must save more than half of the leaves.
    if bits(wide) >= WIDE_LEAF - 1
        && gain(board, group, edges, bits(wide)) > 2 * gain(board, group, narrow, bits(narrow))
    {
        (wide, edges ^ wide)
    } else {
        (narrow, Position::EMPTY)
    }
}

/// Whether a leaf of so many bits has room for `rim`.
pub(super) fn fits(board: &Board, rim: Position, max_bits: usize) -> bool {
    let bits = free_holes(board, rim).len();
    bits <= max_bits && rim.len() as usize - bits <= MAX_RIM_RANK
}

/// The positions that one stored leaf of so many bits stands for.
fn gain(board: &Board, group: &[&Symmetry], rim: Position, bits: usize) -> usize {
    group.iter().filter(|symmetry| symmetry.fixes(rim)).count() << bits.min(free_holes(board, rim).len())
}

/// As much of `edges` as a wide leaf has room for. The holes that the fewest jumps along them touch are left out.
fn trimmed(board: &Board, group: &[&Symmetry], edges: Position) -> Position {
    let group: Vec<_> = group.iter().copied().filter(|symmetry| symmetry.fixes(edges)).collect();
    let along: Vec<_> = board.jumps().iter().map(|jump| jump.mask()).filter(|&holes| holes & edges == holes).collect();
    let mut rim = edges;
    while free_holes(board, rim).len() > WIDE_LEAF {
        let loss = |&smaller: &Position| {
            let broken = along.iter().filter(|&&holes| holes & smaller != holes).count();
            (WIDE_LEAF.saturating_sub(free_holes(board, smaller).len()), broken)
        };
        rim = rim.holes().map(|hole| rim ^ orbit(hole.into(), &group)).min_by_key(loss).unwrap_or_default();
    }
    rim
}

/// The rim holes that index a leaf's bits. Given the rim's class, they determine the others.
pub(super) fn free_holes(board: &Board, rim: Position) -> Vec<Hole> {
    let mut basis: Vec<Class> = Vec::new();
    let is_free = |&hole: &Hole| {
        let rest = basis.iter().fold(board.classes().of(hole.into()), |rest, &vector| rest.min(rest ^ vector));
        basis.extend(Some(rest).filter(|rest| rest.bits() != 0));
        rest.bits() == 0
    };
    rim.holes().filter(is_free).collect()
}

/// The least weights, zero just on the rim, whose total falls with every jump that touches the interior, but for the
/// [tied](is_tied) ones, which keep it. Being least, they share the rim's symmetries. `None` if there are none.
pub(super) fn weights(board: &Board, rim: Position) -> Option<Vec<usize>> {
    let mut weights = vec![0; board.hole_count()];
    let inward = inward_jumps(board, rim);
    let drops: Vec<_> = inward.iter().map(|&jump| (jump, usize::from(!is_tied(jump, &inward)))).collect();
    while let Some((jump, drop)) =
        drops.iter().find(|(jump, drop)| weights[jump.over.index()] < weights[jump.to.index()] + drop)
    {
        weights[jump.over.index()] = weights[jump.to.index()] + drop;
        if rim.contains(jump.over) || weights[jump.over.index()] > inward.len() {
            return None;
        }
    }
    let across = || board.jumps().iter().filter(|jump| jump.mask() & rim != jump.mask());
    if across().any(|jump| rim.contains(jump.over)) {
        return None;
    }
    loop {
        board.complement(rim).holes().for_each(|hole| weights[hole.index()] += 1);
        let falls = |jump: &Jump| weights[jump.from.index()] + weights[jump.over.index()] > weights[jump.to.index()];
        if across().all(|jump| rim.contains(jump.from) && !rim.contains(jump.to) || falls(jump)) {
            return Some(weights);
        }
    }
}

fn inward_jumps(board: &Board, rim: Position) -> Vec<Jump> {
    board.jumps().iter().copied().filter(|jump| rim.contains(jump.from) && !rim.contains(jump.to)).collect()
}

/// Whether another of the `inward` jumps puts the interior back as it was, as in a row of four holes with both ends on
/// the rim. No weights can fall with both.
fn is_tied(jump: Jump, inward: &[Jump]) -> bool {
    inward.iter().any(|other| (other.over, other.to) == (jump.to, jump.over))
}

/// The interior holes of the [tied](is_tied) jumps.
pub(super) fn tied_holes(board: &Board, rim: Position) -> Position {
    let inward = inward_jumps(board, rim);
    inward.iter().filter(|&&jump| is_tied(jump, &inward)).map(|jump| jump.over).collect()
}

/// Grows a rim greedily under each subgroup of `group`, and keeps the one that needs fewest leaves.
/// With `spare_bits` its last edge may pass `max_bits` by so many, and it may have tied holes.
fn best_rim(board: &Board, group: &[&Symmetry], max_bits: usize, spare_bits: usize) -> Position {
    let in_play = board.jumps().iter().fold(Position::EMPTY, |holes, jump| holes | jump.mask());
    let mut edges: Vec<_> = in_play.holes().map(|hole| edge_of(board, hole)).collect();
    edges.retain(|edge| edge.len() as usize <= max_bits + spare_bits + MAX_RIM_RANK);
    edges.sort_unstable_by_key(|&edge| (Reverse(edge.len()), edge));
    edges.dedup();
    let grow = |generators: &[&Symmetry]| {
        edges.iter().fold(Position::EMPTY, |rim, &edge| {
            let larger = rim | orbit(edge, generators);
            let room = larger != rim && free_holes(board, rim).len() < max_bits;
            let has_few_tied = || tied_holes(board, larger).len() as usize <= spare_bits.min(MAX_TIED);
            if room && fits(board, larger, max_bits + spare_bits) && has_few_tied() && weights(board, larger).is_some()
            {
                larger
            } else {
                rim
            }
        })
    };
    let gain = |rim| gain(board, group, rim, max_bits);
    let mut best = grow(group);
    // Every subgroup of a dihedral group has two generators.
    for (count, &first) in group.iter().enumerate() {
        for &second in &group[..=count] {
            if gain(best) < group.len() << max_bits {
                let rim = grow(&[first, second]);
                best = if gain(rim) > gain(best) { rim } else { best };
            }
        }
    }
    best
}

/// The least set with `hole` in which a hole is only ever jumped over within the set.
fn edge_of(board: &Board, hole: Hole) -> Position {
    closure(hole.into(), |edge| {
        board.jumps().iter().filter(|jump| edge.contains(jump.over)).fold(edge, |edge, jump| edge | jump.mask())
    })
}

pub(super) fn orbit(holes: Position, generators: &[&Symmetry]) -> Position {
    closure(holes, |holes| generators.iter().fold(holes, |holes, symmetry| holes | symmetry.position(holes)))
}

fn closure(mut holes: Position, grow: impl Fn(Position) -> Position) -> Position {
    loop {
        match grow(holes) {
            larger if larger == holes => return holes,
            larger => holes = larger,
        }
    }
}
