//! Where a board's holes lie in the plane. Every picture starts from this.

use pegsol_core::Board;

/// The least distance between two holes of a graph, in steps of a lattice. It leaves room for edges to pass.
pub const GRAPH_SPACING: f64 = 1.6;
/// The room that each character of the longest name needs, in the same steps.
const SPACING_PER_CHARACTER: f64 = 0.32;
/// The rounds that lower the stress, and the most that fold a long graph, or part holes that overlap.
const STRESS_ROUNDS: i32 = 20;
const MOST_ROUNDS: i32 = 60;
/// Holes are parted until they are nearly so many edges apart.
const CLEARANCE: f64 = 0.6;
/// A graph whose radius is more than this many times its least distance is folded, so that a page holds it legibly.
const MOST_RADIUS: f64 = 8.5;

pub type Point = (f64, f64);

/// Each hole as (x, y), with y downward, the least x and y at 0, and no two holes less than 1 apart.
pub fn points(board: &Board) -> Vec<Point> {
    let points = match board.grid().is_lattice() {
        true => board.holes().map(|hole| board.grid().point(board.cell(hole))).collect(),
        false => settle(board),
    };
    let (left, top) = points.iter().fold((f64::MAX, f64::MAX), |(left, top), (x, y)| (x.min(left), y.min(top)));
    points.into_iter().map(|(x, y)| (x - left, y - top)).collect()
}

/// The width that each hole needs, with its name, in steps of a lattice.
pub fn spacing(board: &Board) -> f64 {
    let longest = board.holes().map(|hole| board.hole_name(hole).chars().count()).max().unwrap_or(0);
    if board.grid().is_lattice() { 1.0 } else { GRAPH_SPACING.max(longest as f64 * SPACING_PER_CHARACTER) }
}

/// Two holes of a graph, and the number of edges on the way between them.
struct Spring {
    ends: [usize; 2],
    edges: f64,
}

/// Places every two holes about as far apart as the way between them is long, by stochastic gradient descent on the
/// stress, with a fixed seed. The force simulation of the crate fjadra is too slow for the pictures of a survey.
fn settle(board: &Board) -> Vec<Point> {
    let distances: Vec<_> = board.holes().map(|hole| board.distances(hole.into())).collect();
    let farthest = distances.iter().flatten().flatten().fold(1, |most, &distance| most.max(distance));
    // Separate parts stay near each other.
    let spring =
        |a: usize, b: usize| Spring { ends: [a, b], edges: distances[a][b].unwrap_or(farthest / 2 + 2).into() };
    let mut springs: Vec<_> = (0..distances.len()).flat_map(|b| (0..b).map(move |a| spring(a, b))).collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut points: Vec<_> = board.holes().map(|_| (random.f64(), random.f64())).collect();

    // The rate falls from one at which every spring relaxes wholly, to one at which an edge goes a tenth of the way.
    let (first_rate, mut closest) = (f64::from(farthest + 2).powi(2), 1.0);
    for round in 0..STRESS_ROUNDS {
        let rate = first_rate * (0.1 / first_rate).powf(f64::from(round) / f64::from(STRESS_ROUNDS - 1));
        random.shuffle(&mut springs);
        closest = relax(&mut points, &springs, |length, edges| (edges - length) * (rate / (edges * edges)).min(1.0));
    }
    // A long graph buckles as it is squeezed, since its edges keep their length and other holes keep their distance.
    for _ in 0..MOST_ROUNDS {
        let (x, y) = widest(&points, &springs);
        if x.hypot(y) / 2.0 <= MOST_RADIUS * closest.max(CLEARANCE) {
            break;
        }
        points.iter_mut().for_each(|(x, y)| (*x, *y) = (*x * 0.93, *y * 0.93));
        let fold = |length: f64, edges| if edges == 1.0 { (0.7 - length) / 2.0 } else { (0.9 - length).max(0.0) };
        closest = relax(&mut points, &springs, fold).min(relax(&mut points, &springs, fold));
    }
    for _ in 0..MOST_ROUNDS {
        if relax(&mut points, &springs, |length, _| (CLEARANCE - length).max(0.0)) > 0.93 * CLEARANCE {
            break;
        }
    }

    // The longest extent is turned to run across the page.
    let (across, closest) = (widest(&points, &springs), relax(&mut points, &springs, |_, _| 0.0));
    let (sin, cos) = across.1.atan2(across.0).sin_cos();
    points.iter().map(|(x, y)| ((x * cos + y * sin) / closest, (y * cos - x * sin) / closest)).collect()
}

/// Lengthens each spring in turn by `stretch(its length, its edges)`. Returns the least length that it met, up to 1.
fn relax(points: &mut [Point], springs: &[Spring], stretch: impl Fn(f64, f64) -> f64) -> f64 {
    let mut closest = 1.0f64;
    for &Spring { ends: [a, b], edges } in springs {
        let (x, y) = (points[a].0 - points[b].0, points[a].1 - points[b].1);
        let length = (x * x + y * y).sqrt().max(f64::EPSILON);
        let share = stretch(length, edges) / length / 2.0;
        points[a] = (points[a].0 + x * share, points[a].1 + y * share);
        points[b] = (points[b].0 - x * share, points[b].1 - y * share);
        closest = closest.min(length);
    }
    closest
}

/// The longest of the offsets between two holes.
fn widest(points: &[Point], springs: &[Spring]) -> Point {
    let offsets =
        springs.iter().map(|&Spring { ends: [a, b], .. }| (points[a].0 - points[b].0, points[a].1 - points[b].1));
    offsets.max_by(|a, b| (a.0 * a.0 + a.1 * a.1).total_cmp(&(b.0 * b.0 + b.1 * b.1))).unwrap_or_default()
}
