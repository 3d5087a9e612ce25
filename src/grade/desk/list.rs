//! The class: the report's overview and table, with what the grader must be told.

use askama::Template;

use super::frame::Frame;
use super::session::Session;
use crate::base::text::{count, printable};
use crate::export::html::{Overview, RowView};

#[derive(Template)]
#[template(path = "list.html")]
pub struct List<'a> {
    frame: Frame,
    notices: Vec<Notice>,
    gradebook: Vec<Notice>,
    /// How many notices go when names are hidden.
    withheld: usize,
    results: String,
    overview: Overview,
    rows: Vec<RowView<'a>>,
}

struct Notice {
    text: String,
    names_a_student: bool,
}

impl<'a> List<'a> {
    pub fn new(session: &'a Session) -> List<'a> {
        let notice = |text: &String| {
            let mut names = session.rows.iter().flat_map(|row| [&row.student.id, &row.student.name]);
            Notice { names_a_student: names.any(|name| !name.is_empty() && text.contains(name)), text: printable(text) }
        };
        let notices: Vec<_> = session.notices_of_class().iter().map(notice).collect();
        let gradebook: Vec<_> = session.gradebook.iter().map(notice).collect();
        List {
            withheld: notices.iter().chain(gradebook.iter().skip(1)).filter(|notice| notice.names_a_student).count(),
            frame: Frame::new(session, None),
            notices,
            gradebook,
            results: session.folder.join("results").display().to_string(),
            overview: Overview::new(&session.rows),
            rows: session.rows.iter().enumerate().map(|(index, row)| RowView::new(index, row, true)).collect(),
        }
    }
}
