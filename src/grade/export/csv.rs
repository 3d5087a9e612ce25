//! `grades.csv`.

use anyhow::Result;

use crate::base::csv::{as_text, table};
use crate::model::{ItemScore, Row, Status};

pub fn render(rows: &[Row]) -> Result<Vec<u8>> {
    let items = rows.first().map_or(&[][..], |row| row.grade.items());
    let names = ["student", "score", "max_score", "status"].into_iter().chain(items.iter().map(|item| &*item.name));
    let headings = names.chain(["pending_points", "verdict", "name", "late", "note"]).map(as_text).collect();
    table([headings].into_iter().chain(rows.iter().filter_map(cells)))
}

fn cells(Row { student, grade }: &Row) -> Option<Vec<String>> {
    let score = grade.score.as_ref()?;
    let points = |points: f64| if score.status == Status::Unscored { String::new() } else { points.to_string() };
    let item = |item: &ItemScore| {
        if item.pending_points > 0.0 && score.status == Status::Pending {
            "pending".to_owned()
        } else {
            points(item.score)
        }
    };
    let mut cells =
        vec![as_text(&student.id), points(score.score), score.max_score.to_string(), score.status.to_string()];
    cells.extend(score.items.iter().map(item));
    cells.extend([points(score.pending_points), grade.verdict.to_string(), as_text(&student.name)]);
    cells.extend([if student.late { "late" } else { "" }.to_owned(), as_text(grade.reason.as_deref().unwrap_or(""))]);
    Some(cells)
}
