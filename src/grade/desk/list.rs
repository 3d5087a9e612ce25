//! The class: the report's overview and table, with what the grader must be told.

use askama::Template;

use super::frame::Frame;
use super::session::Session;
use crate::base::text::printable;
use crate::export::html::{Overview, RowView};

#[derive(Template)]
#[template(path = "list.html")]
pub struct List<'a> {
    frame: Frame,
    notices: Vec<String>,
    gradebook: &'a [String],
    results: String,
    overview: Overview,
    rows: Vec<RowView<'a>>,
}

impl<'a> List<'a> {
    pub fn new(session: &'a Session) -> List<'a> {
        List {
            frame: Frame::new(session, None),
            notices: session.notices(),
            gradebook: &session.gradebook,
            results: session.folder.join("results").display().to_string(),
            overview: Overview::new(&session.rows),
            rows: session.rows.iter().enumerate().map(|(index, row)| RowView::new(index, row, true)).collect(),
        }
    }
}
