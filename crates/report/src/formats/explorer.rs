//! The data behind the interactive boards of the HTML report.
//!
//! Only distinct pairs are stored: the script maps their evidence through a symmetry. Solutions
//! are not here, since the script reads them from the page. Exact numbers travel as text.

use pegsol_core::{Hole, Position, Symmetry};
use serde_json::{Map, Value, json};

use super::maps::Layout;
use crate::model::{
    colouring::Colourings,
    gauge::{Gauge, abbreviated, heat},
    levels::{pair_id, start_id},
    study::{Pair, Start, Study},
    table::{Cell, Kind},
    tables::fewest_pegs,
    words,
};

/// JSON that is safe inside a `<script>` element.
pub fn data(study: &Study<'_>) -> String {
    let board = &study.board;
    let scales: Vec<_> = Gauge::ALL.into_iter().filter_map(|gauge| Scale::of(study, gauge)).collect();
    let distinct = study.distinct_pairs().filter(|pair| !pair.fails_class_test());
    let permutation = |symmetry: &Symmetry| board.holes().map(|hole| symmetry.hole(hole).index()).collect::<Vec<_>>();
    let Colourings { stripes, shadings } = Colourings::of(board);
    let data = json!({
        "holes": board.hole_names(board.full()),
        "points": Layout::of(board).points,
        "symmetries": board.symmetries().iter().map(permutation).collect::<Vec<_>>(),
        "stripes": stripes,
        "shadings": shadings,
        "measures": scales.iter().map(Scale::legend).collect::<Vec<_>>(),
        "featured": {"start": study.featured().start, "hole": study.featured().hole.index()},
        "starts": study.starts.iter().map(|each| start(study, each)).collect::<Vec<_>>(),
        "pairs": distinct.map(|each| (pair_id(each), pair(each, &scales))).collect::<Map<_, _>>(),
    });
    data.to_string().replace('<', "\\u003c")
}

fn start(study: &Study<'_>, start: &Start<'_>) -> Value {
    let indices = |holes: Position| holes.holes().map(Hole::index).collect::<Vec<_>>();
    let (refuted, rest): (Vec<_>, Vec<_>) = study.pairs_of(start).iter().partition(|pair| pair.fails_class_test());
    let finish = |pair: &Pair<'_>| {
        let leader = &study.pairs[pair.orbit.leader];
        let maps_leader_here = |symmetry: &Symmetry| {
            symmetry.hole(leader.hole) == pair.hole
                && symmetry.position(study.starts[leader.start].vacant) == start.vacant
        };
        json!([pair.hole.index(), pair_id(pair), study.board.symmetries().iter().position(maps_leader_here)])
    };
    let reachable = Cell::measured(&start.data.reachable, Cell::count);
    let facts = [("Fewest pegs", fewest_pegs(start)), ("Reachable", reachable)];
    let facts =
        facts.iter().filter(|fact| fact.1.kind != Kind::NotMeasured).map(|(term, cell)| json!([term, cell.text]));
    json!({
        "id": start_id(start),
        "name": study.start_name(start),
        "vacant": indices(start.vacant),
        "facts": facts.collect::<Vec<_>>(),
        "refuted": indices(refuted.iter().map(|pair| pair.hole).collect()),
        "finishes": rest.into_iter().map(finish).collect::<Vec<_>>(),
    })
}

fn pair(pair: &Pair<'_>, scales: &[Scale]) -> Value {
    let mut value = json!({"verdict": words::verdict(pair.data.verdict)});
    if let Some(reason) = pair.reason() {
        value["reason"] = words::reason(reason).into();
    } else if pair.is_solvable() {
        value["values"] = scales.iter().map(|scale| scale.reading(pair)).collect();
    } else {
        value["stopped"] = words::stopped(pair.data.limit).into();
    }
    if let Some(pagoda) = &pair.pagoda {
        value["weights"] = pagoda.weights().iter().map(i64::to_string).collect();
    }
    value
}

/// One colour scale for a measure over the whole board, so that starts can be compared.
struct Scale {
    gauge: Gauge,
    least: f64,
    most: f64,
}

impl Scale {
    /// `None` if the measure was asked of no solvable pair.
    fn of(study: &Study<'_>, gauge: Gauge) -> Option<Self> {
        let values = || study.distinct_solvable().filter_map(|pair| gauge.value(pair.data));
        let asked = study.distinct_solvable().any(|pair| gauge.cell(pair.data).kind != Kind::NotMeasured);
        asked.then(|| Self { gauge, least: values().fold(f64::INFINITY, f64::min), most: values().fold(0.0, f64::max) })
    }

    fn legend(&self) -> Value {
        let range = (self.least < self.most).then(|| [abbreviated(self.least), abbreviated(self.most)]);
        json!({"title": self.gauge.title(), "range": range, "logarithmic": self.gauge != Gauge::Shortest})
    }

    fn reading(&self, pair: &Pair<'_>) -> Value {
        let Self { gauge, least, most } = *self;
        let (class, brief) = match gauge.value(pair.data) {
            Some(value) => (heat(gauge.axis(value), gauge.axis(least), gauge.axis(most)), abbreviated(value)),
            None => ("unmeasured", "✓".to_owned()),
        };
        json!({"text": gauge.cell(pair.data).text, "brief": brief, "class": class})
    }
}
