//! A table in the page.

use askama::Template;

use crate::model::table::Table;

#[derive(Template)]
#[template(path = "table.html")]
pub struct HtmlTable<'a> {
    table: &'a Table,
    /// Whether each row is an analysis. Its name then links to its article, and a long count may break at a comma.
    compares: bool,
}

impl<'a> HtmlTable<'a> {
    pub fn plain(table: &'a Table) -> Self {
        Self { table, compares: false }
    }

    pub fn comparing(table: &'a Table) -> Self {
        Self { table, compares: true }
    }
}
