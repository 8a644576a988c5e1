//! A figure as a `tikzpicture`. It needs no TikZ library, and its styles are at the top for authors to change.

use pegsol_core::Board;

use super::shape::{Disc, Drawing, Element, FONT_SIZE, OUTLINE_WIDTH, PAGE, PATH_WIDTH, TextRole};
use crate::plane::Point;

/// The text area of LaTeX's `article` class in points, less room for a caption. A larger figure shrinks to fit.
const TEXT_AREA: Point = (340.0, 500.0);
/// Points to a pixel where there is room, which sets text at about 8 points.
const FULL_SCALE: f64 = 0.66;
/// The size of `\footnotesize` in points, in a 10-point document.
const FOOTNOTE_SIZE: f64 = 8.0;
/// TeX's memory runs out on many paths, and its time grows with the square of a path's length.
const EDGES_IN_A_PATH: usize = 16;

/// The accented letters that LaTeX sets with no package are those from `À` to `ž`, but for these.
const LACKING_LETTERS: &str = "ÐðÞþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų";
/// The letters from `α` to `ω` in mathematics, then those from `Α` to `Ω`.
const GREEK: &str = r"\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi \rho
    \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega
    A B \Gamma \Delta E Z H \Theta I K \Lambda M N \Xi O \Pi P ? \Sigma T \Upsilon \Phi X \Psi \Omega";
const HOLE_NAME: &str = r"% A name that LaTeX's fonts lack is set as its hole's number. With fonts that have it, \newcommand\holename[2]{#2}.
\providecommand\holename[2]{#1}%
";

pub fn render(drawing: &Drawing, board: &Board) -> String {
    let heights = || drawing.rows.iter().map(|row| row.height);
    let page_height = heights().fold(heights().sum::<f64>().min(PAGE.1), f64::max);
    let scale = FULL_SCALE.min(TEXT_AREA.0 / drawing.width).min(TEXT_AREA.1 / page_height);
    let (mut pages, mut commands, mut top) = (Vec::new(), String::new(), 0.0);
    for row in &drawing.rows {
        if top + row.height > page_height {
            pages.push(picture(&std::mem::take(&mut commands), (drawing.width, top), scale));
            top = 0.0;
        }
        commands.extend(row.shapes.iter().map(|shape| command(shape, board, top, scale) + "\n"));
        top += row.height;
    }
    pages.push(picture(&commands, (drawing.width, top), scale));
    let pages = pages.join("\n% The next page. A float cannot hold it too.\n");
    let definition = if pages.contains(r"\holename{") { HOLE_NAME } else { "" };
    format!("% {}\n% Needs \\usepackage{{tikz}}.\n{definition}{pages}", drawing.title)
}

/// Its lengths are in points, since TeX refuses a number past 16,383 even if it is then scaled down.
fn picture(commands: &str, (width, height): Point, scale: f64) -> String {
    let [outline, path, width, height] = [OUTLINE_WIDTH, PATH_WIDTH, width, height].map(|length| length * scale);
    let text = FONT_SIZE * scale / FOOTNOTE_SIZE;
    format!(
        r"\begin{{tikzpicture}}[x=1pt, y=-1pt, line width={outline:.2}pt,
  hole/.style={{draw=black!60, fill=white}},
  peg/.style={{draw=black, fill=black}},
  idle peg/.style={{draw=black!60, fill=black!20}},
  peg path/.style={{line width={path:.2}pt, line join=round}},
  words/.style={{font=\sffamily\fontsize{{{FOOTNOTE_SIZE}}}{{10}}\selectfont, scale={text:.3}, inner sep=0pt}},
  axis label/.style={{words, anchor=mid, text=black!60, fill=white}},
  move number/.style={{words, text=white}},
  caption/.style={{words, anchor=mid west}}]
\useasboundingbox (0,0) rectangle ({width:.1},{height:.1});
{commands}\end{{tikzpicture}}
"
    )
}

/// The command for a shape of the row that begins at `top`.
fn command(shape: &Element, board: &Board, top: f64, scale: f64) -> String {
    let coordinate = |&(x, y): &Point| format!("({:.1},{:.1})", x * scale, (top + y) * scale);
    let joined = |points: &[Point], joint: &str| points.iter().map(coordinate).collect::<Vec<_>>().join(joint);
    match shape {
        Element::Discs(disc, centres) => {
            let style = match disc {
                Disc::Hole => "hole",
                Disc::Peg => "peg",
                Disc::IdlePeg => "idle peg",
            };
            let radius = disc.radius() * scale;
            format!(r"\foreach \p in {{{}}} \path[{style}] \p circle[radius={radius:.2}];", joined(centres, ","))
        }
        Element::Edges(edges) => {
            let edges = Vec::from_iter(edges.iter().map(|ends| joined(ends, " -- ")));
            let path = |edges: &[String]| format!(r"\draw[black!40] {};", edges.join(" "));
            Vec::from_iter(edges.chunks(EDGES_IN_A_PATH).map(path)).join("\n")
        }
        Element::Path(points) => format!(r"\draw[peg path] {};", joined(points, " -- ")),
        Element::Arrowhead(corners) => format!(r"\fill {} -- cycle;", joined(corners, " -- ")),
        Element::Text(label, at, text) => {
            let style = match label {
                TextRole::Axis => "axis label",
                TextRole::MoveNumber => "move number",
                TextRole::Caption => "caption",
            };
            format!(r"\node[{style}] at {} {{{}}};", coordinate(at), escaped(text, board))
        }
    }
}

/// Text that LaTeX sets as it is. A word with a character that its fonts lack goes into `\holename`.
fn escaped(text: &str, board: &Board) -> String {
    // No hole's name has one of these.
    let separators = [' ', '\u{a0}', '-', ',', '(', ')'];
    let escape = |piece: &str| {
        piece.chars().map(spelled).collect::<Option<String>>().unwrap_or_else(|| {
            let (word, separator) = piece.split_at(piece.trim_end_matches(separators).len());
            let number = board.hole(word).map_or("?".to_owned(), |hole| format!(r"\#{}", hole.index() + 1));
            let word: String = word.chars().map(|c| spelled(c).unwrap_or(c.into())).collect();
            format!(r"\holename{{{number}}}{{{word}}}{separator}")
        })
    };
    text.split_inclusive(separators).map(escape).collect()
}

/// A character as LaTeX sets it with no package, if it can.
fn spelled(c: char) -> Option<String> {
    let greek = ('α'..='ω').chain('Α'..='Ω').zip(GREEK.split_whitespace()).find(|(letter, _)| *letter == c);
    Some(match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{c}"),
        '\\' => r"\textbackslash{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '<' | '>' | '|' => format!("${c}$"),
        '\u{a0}' => "~".to_owned(),
        '₀'..='₉' => format!("$_{}$", c as u32 - '₀' as u32),
        ' '..='~' | 'À'..='ž' if !LACKING_LETTERS.contains(c) => c.to_string(),
        _ => format!("${}$", greek?.1),
    })
}
