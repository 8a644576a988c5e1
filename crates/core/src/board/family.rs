//! Families of boards, which a size completes: `triangle:8`, `cross:3,2,3,2`.

use super::error::{BoardError, excerpt};
use super::{Board, Grid};

/// Each family, and the sizes that it takes.
const FAMILIES: [(&str, &str); 7] = [
    ("triangle", "the holes along a side, from triangle:1 to triangle:15"),
    ("rhombus", "the holes along a side, from rhombus:1 to rhombus:11"),
    ("hexagon", "the holes along a side, from hexagon:1 to hexagon:7"),
    ("diamond", "the holes along a side, from diamond:1 to diamond:8"),
    ("cross", "the lengths of four arms, clockwise from the top, such as cross:3,2,3,2"),
    ("path", "the vertices, from path:1 to path:128"),
    ("cycle", "the vertices, from cycle:3 to cycle:128"),
];

/// `None` unless `name`, in lower case, is a family and a colon and more.
pub(super) fn member(name: &str) -> Option<Result<Board, BoardError>> {
    let (word, sizes) = name.split_once(':')?;
    let &(family, advice) = FAMILIES.iter().find(|family| family.0 == word)?;
    let sizes: Option<Vec<i32>> = sizes.split(',').map(|size| size.trim().parse::<u8>().ok().map(i32::from)).collect();
    let board = sizes.and_then(|sizes| {
        let name = &format!("{family}:{}", Vec::from_iter(sizes.iter().map(i32::to_string)).join(","));
        match (family, &sizes[..]) {
            ("path", &[count @ (1..)]) => Some(ring(name, count as usize, count as usize - 1)),
            ("cycle", &[count @ (3..)]) => Some(ring(name, count as usize, count as usize)),
            _ => cells(family, &sizes).map(|(grid, cells)| Board::new(name, grid, cells)),
        }
    });
    Some(board.unwrap_or_else(|| Err(BoardError::BadSize { name: excerpt(name), advice })))
}

/// So many vertices in a ring, with only its first `edges`.
fn ring(name: &str, vertices: usize, edges: usize) -> Result<Board, BoardError> {
    let holes = Vec::from_iter((0..vertices).map(|number| format!("v{number}")));
    Board::from_edges(name, &holes, &Vec::from_iter((0..edges).map(|at| [&holes[at], &holes[(at + 1) % vertices]])))
}

/// `None` if the family has no such sizes.
fn cells(family: &str, sizes: &[i32]) -> Option<(Grid, Vec<(i32, i32)>)> {
    let within = |reach: i32, has: &dyn Fn(i32, i32) -> bool| {
        let square = (-reach..=reach).flat_map(|r| (-reach..=reach).map(move |c| (r, c)));
        square.filter(|&(r, c)| has(r, c)).collect()
    };
    Some(match (family, sizes) {
        ("triangle", &[side @ (1..)]) => (Grid::Triangular, within(side - 1, &|r, c| (0..=r).contains(&c))),
        ("rhombus", &[side @ (1..)]) => (Grid::Triangular, within(side - 1, &|r, c| r.min(c) >= 0)),
        ("hexagon", &[side @ (1..)]) => (Grid::Triangular, within(side - 1, &|r, c| (r - c).abs() < side)),
        ("diamond", &[side @ (1..)]) => (Grid::Square, within(side - 1, &|r, c| r.abs() + c.abs() < side)),
        ("cross", &[top, right, bottom, left]) => {
            let in_bar = |across: i32, along, before: i32, after| {
                across.abs() <= 1 && (-1 - before..=1 + after).contains(&along)
            };
            let reach = 1 + top.max(right).max(bottom).max(left);
            (Grid::Square, within(reach, &|r, c| in_bar(c, r, top, bottom) || in_bar(r, c, left, right)))
        }
        _ => return None,
    })
}

/// The member that a name in lower case probably means, if it lacks its colon or gives the holes in place of the side.
pub(super) fn meant_by(name: &str) -> Option<String> {
    let (word, rest) = FAMILIES.iter().find_map(|&(word, _)| Some((word, name.strip_prefix(word)?)))?;
    let rest = rest.trim_start_matches(['-', '_', ' ', '=']);
    let holes = |name: &String| Some(member(name)?.ok()?.hole_count());
    let mut sides = (1..).map(|side| format!("{word}:{side}")).take_while(|name| holes(name).is_some());
    let digits = Vec::from_iter(rest.matches(|c: char| c.is_ascii_digit())).join(",");
    let as_sizes = format!("{word}:{}", if word == "cross" { &digits } else { rest });
    holes(&as_sizes).map(|_| as_sizes).or_else(|| sides.find(|name| holes(name) == rest.parse().ok()))
}
