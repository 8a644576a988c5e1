//! A survey's rows for people. They are printed as they come, so the widths are fixed beforehand.

use std::path::PathBuf;

use console::{Alignment, measure_text_width, pad_str, style};
use pegsol_analyzer::{
    Kind,
    survey::{BoardFigures, Row, SurveyRequest, extreme_name},
};

use crate::{
    terminal::{table::Columns, text::inert},
    views::figures::figure,
};

/// The column of names is at least this wide, which fits `cross:3,2,3,2`, and grows up to the other width.
const NAME_WIDTHS: (usize, usize) = (13, 32);

pub struct RowTable<'a> {
    request: &'a SurveyRequest,
    name_width: usize,
    pub columns: Columns,
}

impl<'a> RowTable<'a> {
    /// Wide enough for the `inputs`, the `first` rows and those that may follow them in a pack.
    pub fn new(request: &'a SurveyRequest, inputs: &[PathBuf], first: &[Row]) -> Self {
        let files = inputs.iter().filter_map(|input| input.file_name()).map(|name| name.len());
        let names = first.iter().map(|row| measure_text_width(&row.name) + ":99".len());
        let name_width = files.chain(names).fold(NAME_WIDTHS.0, usize::max).min(NAME_WIDTHS.1);
        let mut headings = vec!["holes", "solvable starts"];
        headings.extend(request.counts_pairs().then_some("pairs"));
        headings.extend(request.counts_complements().then_some("complements"));
        headings.push("fewest pegs");
        let columns = Columns::default().left("board", name_width);
        let columns = headings.into_iter().fold(columns, |columns, heading| columns.right(heading, 0));
        let columns = request.fields().fold(columns, |columns, field| {
            columns.right(&extreme_name(field).replace('_', " "), if field.kind() == Kind::Count { 22 } else { 0 })
        });
        Self { request, name_width, columns: columns.left("", 0) }
    }

    pub fn line(&self, row: &Row) -> String {
        let name = inert(&row.name);
        match &row.figures {
            Ok(figures) => self.columns.row(&[vec![name.into_owned()], self.cells(figures)].concat()),
            Err(fault) => {
                let name = pad_str(&name, self.name_width, Alignment::Left, None);
                format!("{name}  {} {}\n", style("error:").red(), inert(fault))
            }
        }
    }

    fn cells(&self, figures: &BoardFigures) -> Vec<String> {
        // While a verdict is unknown, a count that is short of all it could be may yet grow.
        let found = |count: u32, most| format!("{count}{}", if figures.unknown > 0 && count < most { "+" } else { "" });
        let mut cells = vec![figures.holes.to_string(), found(figures.solvable_starts, figures.starts)];
        cells.extend(figures.solvable_pairs.map(|pairs| found(pairs, u32::MAX)));
        cells.extend(figures.solvable_complements.map(|complements| found(complements, figures.starts)));
        cells.push(match figures.fewest_pegs {
            Some(pegs) if figures.fewest_pegs_proved => pegs.to_string(),
            Some(pegs) => format!("{pegs} found"),
            None => "?".to_owned(),
        });
        let extreme = |field| figure(figures.extreme(field));
        cells.extend(self.request.fields().map(|field| extreme(field).unwrap_or_else(|| "-".to_owned())));
        cells.extend(figures.limit.map(|limit| match figures.unknown {
            0 => format!("incomplete ({})", limit.name()),
            unknown => format!("{unknown} unknown ({})", limit.name()),
        }));
        cells
    }
}
