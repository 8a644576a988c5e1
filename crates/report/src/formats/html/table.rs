//! A table in the page.

use askama::Template;

use crate::model::table::TextTable;

#[derive(Template)]
#[template(path = "table.html")]
pub struct HtmlTable<'a> {
    table: &'a TextTable,
    /// Whether each row is an analysis. Its name then links to its article.
    compares: bool,
    /// Markup to put at the start of each row, if there is any.
    pictures: &'a [String],
}

impl<'a> HtmlTable<'a> {
    pub fn plain(table: &'a TextTable) -> Self {
        Self { table, compares: false, pictures: &[] }
    }

    pub fn comparing(table: &'a TextTable) -> Self {
        Self { table, compares: true, pictures: &[] }
    }

    pub fn pictured(table: &'a TextTable, pictures: &'a [String]) -> Self {
        Self { table, compares: false, pictures }
    }
}
