//! The totals of a survey, for people.

use pegsol_analyzer::survey::{Totals, extreme_name};

use super::figures::figure;
use crate::terminal::{
    table::Columns,
    text::{counted, grouped, inert},
};

/// Such as `853 boards: 843 solvable, 820 freely solvable.`, with a newline.
pub fn sentence(totals: &Totals) -> String {
    let found = |count, maybe| format!("{}{}", if maybe > 0 { "at least " } else { "" }, grouped(count));
    let mut kinds = vec![
        format!("{} solvable", found(totals.solvable, totals.maybe_solvable)),
        format!("{} freely solvable", found(totals.freely_solvable, totals.maybe_freely_solvable)),
    ];
    let others = [(totals.unknown, "incomplete"), (totals.bad, "bad")].into_iter().filter(|&(count, _)| count > 0);
    kinds.extend(others.map(|(count, kind)| format!("{} {kind}", grouped(count))));
    format!("{}: {}.\n", counted(grouped(totals.boards), "board"), kinds.join(", "))
}

/// The totals where no rows go before them: the question, the [`sentence`], each measure's extreme, and a row for each size.
pub fn alone(totals: &Totals) -> String {
    let extremes = totals.request.fields().filter_map(|field| {
        let figure = figure(totals.extreme(field))?;
        Some(format!("Of any board, {}: {figure}\n", extreme_name(field).replace('_', " ")))
    });
    let question = format!("From each start with one hole empty: {}.\n", inert(&totals.request.to_string()));
    let row = |(&holes, it): (&u32, &Totals)| {
        [holes.into(), it.boards, it.solvable, it.freely_solvable, it.unknown].map(grouped).into()
    };
    let columns = ["holes", "boards", "solvable", "freely solvable", "incomplete"]
        .iter()
        .fold(Columns::default(), |all, it| all.right(it, 0));
    let sizes = (totals.by_holes.len() > 1)
        .then(|| format!("\n{}", columns.table(&Vec::from_iter(totals.by_holes.iter().map(row)))));
    [question, sentence(totals)].into_iter().chain(extremes).chain(sizes).collect()
}
