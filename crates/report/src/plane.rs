//! Where a board's holes lie in the plane. Every picture starts from this.

use pegsol_core::{Board, Hole};

/// The least distance between two holes of a graph, in steps of a lattice. It leaves room for edges to pass.
const SPACING: f64 = 1.6;
/// The room that each character of the longest name needs, in the same steps.
const SPACING_PER_CHARACTER: f64 = 0.32;
/// The rounds of the layout. Its authors find that 15 come near the least stress.
const ROUNDS: i32 = 20;
/// Then so many rounds part the holes that lie nearer each other than `CLEARANCE` edges.
const PARTING_ROUNDS: i32 = 12;
const CLEARANCE: f64 = 0.6;

/// Each hole as (x, y), with y downward, and neighbours on a lattice 1 apart. A lattice keeps its own
/// [points](pegsol_core::Grid::point); any other board has its least x and y at 0.
pub fn points(board: &Board) -> Vec<(f64, f64)> {
    if board.grid().is_lattice() {
        return board.holes().map(|hole| board.grid().point(board.cell(hole))).collect();
    }
    let points = settle(board);
    let offsets = || pairs(points.len()).map(|(a, b)| (points[b][0] - points[a][0], points[b][1] - points[a][1]));
    let length = |(x, y): &(f64, f64)| (x * x + y * y).sqrt();
    // The longest extent is turned to run across the page.
    let widest = offsets().max_by(|a, b| length(a).total_cmp(&length(b))).unwrap_or((1.0, 0.0));
    let (sin, cos) = widest.1.atan2(widest.0).sin_cos();
    let closest = offsets().map(|offset| length(&offset)).fold(1.0, f64::min);
    let scale = spacing(board) / closest.max(CLEARANCE / 4.0);
    let turned = || points.iter().map(|[x, y]| ((x * cos + y * sin) * scale, (y * cos - x * sin) * scale));
    let (left, top) = turned().fold((f64::INFINITY, f64::INFINITY), |(left, top), (x, y)| (x.min(left), y.min(top)));
    turned().map(|(x, y)| (x - left, y - top)).collect()
}

/// The width that each hole has to itself.
pub fn spacing(board: &Board) -> f64 {
    let longest = board.holes().map(|hole| board.hole_name(hole).chars().count()).max().unwrap_or(0);
    if board.grid().is_lattice() { 1.0 } else { SPACING.max(longest as f64 * SPACING_PER_CHARACTER) }
}

/// The pairs of holes that a picture joins: the edges of a graph, or else each step of a jump.
pub fn steps(board: &Board) -> Vec<[Hole; 2]> {
    let is_step =
        |&[a, b]: &[Hole; 2]| board.jumps().iter().any(|jump| [[a, b], [b, a]].contains(&[jump.from, jump.over]));
    board.edges().filter(|edge| !board.grid().is_lattice() || is_step(edge)).collect()
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..count).flat_map(|b| (0..b).map(move |a| (a, b)))
}

/// Places every two holes about as many units apart as the way between them has edges. This is the stress layout of Zheng,
/// Pawar and Goodman, "Graph drawing by stochastic gradient descent", with a fixed seed.
///
/// It is written out because the force simulation of the crate fjadra took 0.2 s for a graph of 128 vertices.
fn settle(board: &Board) -> Vec<[f64; 2]> {
    let distances: Vec<_> = board.holes().map(|hole| board.distances(hole.into())).collect();
    let farthest = distances.iter().flatten().flatten().fold(1, |most, &distance| most.max(distance));
    // Separate parts stay near each other.
    let distance = |a: usize, b: usize| f64::from(distances[a][b].unwrap_or(farthest / 2 + 2));
    let mut random = fastrand::Rng::with_seed(1);
    let mut points: Vec<_> = board.holes().map(|_| [random.f64(), random.f64()]).collect();
    let mut pairs: Vec<_> = pairs(points.len()).collect();
    for round in 0..ROUNDS + PARTING_ROUNDS {
        // The rate falls from one at which every pair moves all the way, to one at which neighbours move a tenth of it.
        let first_rate = f64::from(farthest + 2).powi(2);
        let rate = first_rate * (0.1 / first_rate).powf(f64::from(round) / f64::from(ROUNDS - 1));
        random.shuffle(&mut pairs);
        for &(a, b) in &pairs {
            let (x, y) = (points[a][0] - points[b][0], points[a][1] - points[b][1]);
            let (length, wanted) = ((x * x + y * y).sqrt().max(f64::EPSILON), distance(a, b));
            let stretch = match round < ROUNDS {
                true => (wanted - length) * (rate / (wanted * wanted)).min(1.0),
                false => (CLEARANCE - length).max(0.0),
            };
            let share = stretch / length / 2.0;
            points[a] = [points[a][0] + x * share, points[a][1] + y * share];
            points[b] = [points[b][0] - x * share, points[b][1] - y * share];
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_holes_of_a_graph_overlap() {
        // One vertex, five without edges, a star, a path, a complete graph and Petersen's.
        for line in ["@", "D??", "KsaCCA?_C?O?", "GhCGGC", "G~~~~{", "IheA@GUAo"] {
            let points = points(&Board::from_graph6(line).unwrap());
            assert!(points.iter().all(|&(x, y)| (0.0..20.0).contains(&x) && (0.0..20.0).contains(&y)), "{line}");
            let distance = |(a, b): (usize, usize)| (points[a].0 - points[b].0).hypot(points[a].1 - points[b].1);
            assert!(pairs(points.len()).map(distance).all(|distance| distance > SPACING - 1e-9), "{line}");
        }
    }
}
