//! The data behind the interactive boards of the HTML report.
//!
//! Only distinct pairs are stored: the script maps their evidence through a symmetry. Games are
//! not here, since the script reads them from the page. Exact numbers travel as text.

use pegsol_analyzer::{Field, Subject};
use pegsol_core::{Hole, Position, Symmetry};
use serde_json::{Map, Value, json};

use crate::{
    formats::maps::Geometry,
    model::{
        checked::CheckedAnalysis,
        colouring::Colourings,
        entry::{CheckedPair, CheckedStart},
        fields,
        scale::Scale,
        words,
    },
};

pub fn data(checked: &CheckedAnalysis<'_>) -> String {
    let board = &checked.board;
    let fields = fields::scalars_of(checked, Subject::Pair);
    let scales: Vec<_> = fields.iter().filter_map(|&field| Scale::of(checked, field)).collect();
    let distinct = checked.distinct_pairs().filter(|pair| !pair.fails_class_test());
    let permutation = |symmetry: &Symmetry| board.holes().map(|hole| symmetry.hole(hole).index()).collect::<Vec<_>>();
    let Colourings { stripes, shadings } = Colourings::of(board);
    let mut data = json!({
        "holes": board.hole_names(board.full()),
        "points": Geometry::of(board).points,
        "symmetries": board.symmetries().iter().map(permutation).collect::<Vec<_>>(),
        "stripes": stripes,
        "shadings": shadings,
        "facts": fields.iter().map(|&field| fields::column_title(field)).collect::<Vec<_>>(),
        "measures": scales.iter().map(legend).collect::<Vec<_>>(),
        "featured": {"start": checked.featured().start, "finish": checked.featured().hole.index()},
        "starts": checked.starts.iter().map(|each| start(checked, each)).collect::<Vec<_>>(),
        "pairs": distinct.map(|each| (each.id(), pair(each, &fields, &scales))).collect::<Map<_, _>>(),
    });
    if !board.grid().is_lattice() {
        // The script cannot tell the hole that is jumped from where the ends lie.
        let lines = board.jumps().iter().filter(|jump| jump.from < jump.to);
        data["lines"] = lines.map(|jump| json!([jump.from, jump.over, jump.to].map(Hole::index))).collect();
    }
    script_safe(&data)
}

/// JSON that cannot end the `<script>` element that holds it.
pub fn script_safe(data: &Value) -> String {
    data.to_string().replace('<', "\\u003c")
}

fn legend(scale: &Scale) -> Value {
    json!({
        "name": scale.field.name(),
        "title": fields::column_title(scale.field),
        "range": scale.ends(),
        "logarithmic": scale.is_logarithmic(),
    })
}

/// Which of the board's symmetries turns each set of holes `from` into its set of holes `to`.
fn symmetry<const N: usize>(checked: &CheckedAnalysis<'_>, from: [Position; N], to: [Position; N]) -> Option<usize> {
    checked.board.symmetries().iter().position(|symmetry| from.map(|holes| symmetry.position(holes)) == to)
}

fn start(checked: &CheckedAnalysis<'_>, start: &CheckedStart<'_>) -> Value {
    let indices = |holes: Position| holes.holes().map(Hole::index).collect::<Vec<_>>();
    let (refuted, rest): (Vec<_>, Vec<_>) = checked.pairs_of(start).iter().partition(|pair| pair.fails_class_test());
    let finish = |pair: &CheckedPair<'_>| {
        let holes = |pair: &CheckedPair<'_>| [checked.start_of(pair).vacant, pair.hole.into()];
        let representative = &checked.pairs[pair.orbit.representative];
        json!([pair.hole.index(), pair.id(), symmetry(checked, holes(representative), holes(pair))])
    };
    let measures = fields::scalars_of(checked, Subject::Start)
        .into_iter()
        .map(|field| (fields::column_title(field), start.quantity(field)));
    let facts = [("Fewest pegs".to_owned(), start.fewest_pegs())].into_iter().chain(measures);
    json!({
        "id": start.id(),
        "name": checked.start_name(start),
        "vacant": indices(start.vacant),
        "symmetry": symmetry(checked, [checked.starts[start.orbit.representative].vacant], [start.vacant]),
        "facts": facts.map(|(title, quantity)| [title, quantity.to_string()]).collect::<Vec<_>>(),
        "refuted": indices(refuted.iter().map(|pair| pair.hole).collect()),
        "finishes": rest.into_iter().map(finish).collect::<Vec<_>>(),
    })
}

fn pair(pair: &CheckedPair<'_>, fields: &[Field], scales: &[Scale]) -> Value {
    let mut value = json!({"verdict": words::verdict(pair.verdict.kind())});
    if let Some(reason) = pair.reason() {
        value["reason"] = words::reason(reason).into();
    } else {
        value["facts"] = fields.iter().map(|&field| pair.quantity(field).to_string()).collect();
        if pair.is_solvable() {
            value["marks"] = scales.iter().map(|scale| json!(scale.mark(&pair.quantity(scale.field)))).collect();
        } else {
            value["stopped"] = words::stopped(pair.limit).into();
        }
    }
    if let Some(pagoda) = pair.pagoda() {
        value["weights"] = pagoda.weights().iter().map(i64::to_string).collect();
    }
    value
}
