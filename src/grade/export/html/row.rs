//! One student's row of the table.

use askama::Template;

use super::overview::bugs_of;
use crate::base::text::one_line;
use crate::model::{Grade, Row, Score, Status};

const MOST_SEARCH_KEYS: usize = 60;

/// It opens a `tbody`, which its user closes.
#[derive(Template)]
#[template(path = "row.html")]
pub struct RowView<'a> {
    index: usize,
    /// The name leads to the student's page, instead of opening a row beneath.
    is_link: bool,
    grade: &'a Grade,
    /// Empty if the id says as much.
    name: String,
    /// `None` if it is unscored.
    pub(super) score: Option<&'a Score>,
    status: Status,
    labels: Vec<String>,
    search_keys: String,
}

impl<'a> RowView<'a> {
    pub fn new(index: usize, Row { student, grade }: &'a Row, is_link: bool) -> RowView<'a> {
        let (keys, mut labels): (Vec<_>, Vec<_>) = bugs_of(grade).map(|(key, label, _)| (key, label)).unzip();
        labels.sort();
        labels.dedup();
        RowView {
            index,
            is_link,
            grade,
            name: if student.name == student.id { String::new() } else { one_line(&student.name) },
            score: grade.score.as_ref().filter(|score| score.status != Status::Unscored),
            status: grade.score.as_ref().map_or(Status::Unscored, |score| score.status),
            labels,
            search_keys: keys[..keys.len().min(MOST_SEARCH_KEYS)].join(" "),
        }
    }
}
