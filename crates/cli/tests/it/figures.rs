//! `solve` and `show` with `--format svg` and `--format tikz`.

use pegsol_core::{Board, Solution};
use pegsol_report::Figure;
use serde_json::json;

use crate::{
    report::assert_committed,
    support::{run, run_on},
};

/// Ernest Bergholt's solution of the English central game, in the fewest moves.
const BERGHOLT: &str = "d6-d4, f5-d5, e7-e5, e4-e6, e2-e4, g3-e3, d3-f3, g5-g3-e3, c5-e5, a5-c5, b3-d3-f3-f5-d5-b5, \
                        c7-e7-e5-e3, c1-c3, c4-c2, e1-c1-c3, a3-a5-c5, c6-c4-c2-e2-e4-c4, b4-d4";

/// What stands between each `open` and the next `close`.
fn between<'a>(text: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    text.split(open).skip(1).map(|rest| rest.split_once(close).unwrap().0).collect()
}

/// How many discs of a class each board has.
fn discs(svg: &str, class: &str) -> Vec<usize> {
    let groups = between(svg, &format!("<g class=\"{class}\""), "</g>");
    groups.iter().map(|group| group.matches("<circle").count()).collect()
}

#[test]
fn the_figure_in_the_readme_is_current() {
    let board = Board::named("english").unwrap();
    let (start, game) =
        (board.complement(board.holes_named("d4").unwrap()), Solution::from_standard(&board, BERGHOLT).unwrap());
    assert_committed("docs/solution.svg", &Figure::solution(&board, start, &game).unwrap().to_svg());
    assert!(Figure::solution(&board, board.full(), &game).is_err());
}

#[test]
fn a_position_has_its_pegs_and_holes() {
    let svg = run("show cross --format svg").exits(0).stdout;
    assert_eq!((discs(&svg, "pegs"), discs(&svg, "holes")), (vec![6], vec![27]));
    run("show triangle15 --format tikz").exits(0).says(r"\begin{tikzpicture}").says(r"\end{tikzpicture}");
}

#[test]
fn a_figure_has_every_move_of_the_solution_on_every_grid() {
    for problem in ["english --goal d4", "triangle15 --shortest", "4x4 --grid diagonal --vacant a2"] {
        let [svg, tikz] =
            ["svg", "tikz"].map(|format| run(&format!("solve {problem} --format {format}")).exits(0).stdout);
        let summary = between(&svg, ": ", " moves</title>")[0];
        let (jumps, moves) = summary.split_once(" jumps in ").unwrap();
        let (jumps, moves): (usize, usize) = (jumps.parse().unwrap(), moves.parse().unwrap());
        assert_eq!([svg.matches("<polyline").count(), svg.matches("<polygon").count()], [moves, jumps]);
        assert_eq!([tikz.matches(r"\draw[peg path]").count(), tikz.matches(r"\fill ").count()], [moves, jumps]);

        // Each move has a black peg, and so has the last board. Some boards have several moves.
        let black = discs(&svg, "pegs");
        assert!(black.iter().sum::<usize>() == moves + 1 && black.len() <= moves, "{black:?}");

        // The captions are a game that wins.
        let captions: String = between(&tikz, r"\node[caption]", "};")
            .iter()
            .map(|node| node.split_once('{').unwrap().1)
            .map(|line| line.split_once(". ").map_or(line.to_owned(), |(_, path)| format!(",{path}")))
            .collect();
        let game = captions[1..].split_once(&format!("{jumps} jumps")).unwrap().0;
        run(&format!("verify {} --moves {game}", problem.replace(" --shortest", ""))).exits(0);
    }
}

#[test]
fn captions_and_axes_follow_the_notation() {
    for (flags, words) in [
        ("--notation standard", "1 a b c 1. a1-c1"),
        ("--notation numbers", "1 1. 1-3"),
        ("--notation numbers --count-from 0", "0 1. 0-2"),
        ("--notation coords --count-from 1", "1 1 2 3 1. 1 1 1 3"),
    ] {
        let tikz = run(&format!("solve 3x1 --vacant c1 {flags} --format tikz")).exits(0).stdout;
        let nodes = between(&tikz, r"\node[", "};").into_iter().filter(|node| !node.starts_with("move number"));
        let texts: Vec<_> = nodes.map(|node| node.split_once('{').unwrap().1).collect();
        assert!(texts.join(" ").starts_with(words), "{flags}: {texts:?}");
    }
}

#[test]
fn only_a_proved_length_is_called_the_fewest() {
    run("solve cross --shortest --format svg").says("fewest");
    assert!(!run("solve cross --format svg").stdout.contains("fewest"));
}

#[test]
fn a_problem_with_no_solution_is_drawn_with_its_verdict() {
    let svg = run("solve triangle15 --goal a2 --format svg").exits(1).says("Impossible").stdout;
    assert_eq!(discs(&svg, "pegs"), [14]);
}

#[test]
fn a_figure_shows_one_level_of_a_pack() {
    for command in ["solve", "show"] {
        run_on(&format!("{command} - --format svg"), "oo.\n\n.oo\n").refuses("--level N");
        run_on(&format!("{command} - --format svg --level 2"), "oo.\n\n.oo\n").exits(0).says("</svg>");
    }
}

#[test]
fn a_name_stays_text() {
    let board = Board::named("3x1").unwrap().renamed("<b>&\n\\input{x}");
    let figure = Figure::position(&board, board.full());
    assert!(figure.to_svg().contains(r"<title>&#60;b&#62;&#38;\n\input{x}: 3 pegs</title>"));
    assert_eq!(figure.to_tikz().lines().next(), Some(r"% <b>&\n\input{x}: 3 pegs"));
}

/// A graph as `solve` reads it, with the first of its holes empty.
fn graph(names: &[String], edges: impl Iterator<Item = [usize; 2]>) -> String {
    let edges: Vec<_> = edges.map(|edge| edge.map(|end| &names[end])).collect();
    json!({"holes": names, "edges": edges, "vacant": [names[0]]}).to_string()
}

fn cycle(names: &[String]) -> String {
    graph(names, (0..names.len()).map(|at| [at, (at + 1) % names.len()]))
}

fn numbered(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|number| format!("{prefix}{number}")).collect()
}

#[test]
fn the_holes_of_any_graph_are_apart_and_its_text_is_legible() {
    let mut rng = fastrand::Rng::with_seed(3);
    for round in 0..40 {
        let (count, reach, extra) =
            (if round < 8 { 128 } else { rng.usize(1..=128) }, [1, 2, 6, 128][round % 4], round % 3);
        // Paths, long trees and bushy ones, some with more edges and some in several parts.
        let mut edges: Vec<_> = (1..count).map(|b| [rng.usize(b.saturating_sub(reach)..b), b]).collect();
        edges.extend((1..count * extra / 2).map(|_| [rng.usize(..count), rng.usize(..count)]).filter(|[a, b]| a != b));
        edges.retain(|_| round % 5 != 4 || rng.bool());
        let board = graph(&numbered(["v", "a_vertex_with_a_long_name_"][round % 7 / 6], count), edges.into_iter());

        let svg = run_on("show - --format svg", &board).exits(0).stdout;
        let lengths = |key| between(&svg, key, "\"").into_iter().map(|text| text.parse::<f64>().unwrap());
        let centres: Vec<_> = lengths(" cx=\"").zip(lengths(" cy=\"")).collect();
        let is_apart = |b: usize| centres[..b].iter().all(|(x, y)| (x - centres[b].0).hypot(y - centres[b].1) > 35.0);
        assert!(centres.len() == count && (0..count).all(is_apart), "{board}");
        let tikz = run_on("show - --format tikz", &board).exits(0).stdout;
        assert!(between(&tikz, "scale=", ",")[0].parse::<f64>().unwrap() * 8.0 >= 4.99, "{board}");
    }
}

#[test]
fn a_game_on_a_graph_that_passes_a_page_is_written_under_its_start() {
    let board = cycle(&numbered("v", 60));
    let svg = run_on("solve - --format svg", &board).exits(0).stdout;
    assert_eq!(discs(&svg, "pegs"), [59]);
    let text = Vec::from_iter(between(&svg, "<text", "</text>").iter().map(|text| text.split_once('>').unwrap().1));
    let game = text.concat().split_once("moves:").unwrap().1.replace(' ', "");
    run_on(&format!("verify - --moves {game}"), &board).exits(0);
}

#[test]
fn names_are_set_as_far_as_latex_can() {
    let names = ["α", "Ω₁", "é", "центр", r"\input{x}", "5%^^M"].map(String::from);
    run_on("show - --format tikz", cycle(&names))
        .says(r"{$\alpha$}")
        .says(r"{$\Omega$$_1$}")
        .says("{é}")
        .says(r"{\holename{\#4}{центр}}")
        .says(r"{\textbackslash{}input\{x\}}")
        .says(r"{5\%\textasciicircum{}\textasciicircum{}M}");
}
