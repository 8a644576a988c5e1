//! A figure as SVG. It has no style sheet, which some editors and converters ignore.

use askama::filters::{Html, escape};

use super::shape::{Disc, Drawing, Element, FONT_SIZE, OUTLINE_WIDTH, PATH_WIDTH, TextRole, rounded};
use crate::plane::Point;

/// How far a line's baseline is below the middle of its digits.
const BASELINE: f64 = 0.35 * FONT_SIZE;

pub fn render(drawing: &Drawing) -> String {
    let (mut shapes, mut top) = (String::new(), 0.0);
    for row in &drawing.rows {
        let elements: String = row.shapes.iter().map(|shape| element(shape) + "\n").collect();
        shapes += &format!("<g transform=\"translate(0 {})\">\n{elements}</g>\n", rounded(top));
        top += row.height;
    }
    let (width, height) = (drawing.width.ceil(), top.ceil());
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}">
<title>{}</title>
<rect width="{width}" height="{height}" fill="#fff"/>
{shapes}</svg>
"##,
        escaped(&drawing.title)
    )
}

fn element(shape: &Element) -> String {
    match shape {
        Element::Discs(disc, centres) => {
            let (class, fill, stroke) = match disc {
                Disc::Hole => ("holes", "#fff", "#666"),
                Disc::Peg => ("pegs", "#000", "#000"),
                Disc::IdlePeg => ("idle-pegs", "#ccc", "#666"),
            };
            let circle =
                |&(x, y): &Point| format!(r#"<circle cx="{}" cy="{}" r="{}"/>"#, rounded(x), rounded(y), disc.radius());
            let circles: String = centres.iter().map(circle).collect();
            format!(
                r#"<g class="{class}" fill="{fill}" stroke="{stroke}" stroke-width="{OUTLINE_WIDTH}">{circles}</g>"#
            )
        }
        Element::Edges(edges) => {
            let path: String = edges.iter().map(|ends| format!("M{}", listed(ends))).collect();
            format!(r##"<path class="edges" d="{path}" fill="none" stroke="#999" stroke-width="{OUTLINE_WIDTH}"/>"##)
        }
        Element::Path(points) => format!(
            r##"<polyline points="{}" fill="none" stroke="#000" stroke-width="{PATH_WIDTH}" stroke-linejoin="round"/>"##,
            listed(points)
        ),
        Element::Arrowhead(corners) => format!(r#"<polygon points="{}"/>"#, listed(corners)),
        Element::Text(label, (x, y), text) => {
            let look = match label {
                TextRole::Axis => r##" text-anchor="middle" fill="#666""##,
                TextRole::MoveNumber => r##" text-anchor="middle" fill="#fff" font-size="11" font-weight="bold""##,
                TextRole::Caption => "",
            };
            format!(r#"<text x="{}" y="{}"{look}>{}</text>"#, rounded(*x), rounded(y + BASELINE), escaped(text))
        }
    }
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|&(x, y)| format!("{},{}", rounded(x), rounded(y))).collect::<Vec<_>>().join(" ")
}

fn escaped(text: &str) -> String {
    let Ok(escaped) = escape(text, Html);
    escaped.to_string()
}
