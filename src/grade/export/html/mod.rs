//! `report.html`: one page for the staff, written student by student so that only one submission is in memory.

mod allowance;
mod overview;
mod student;

use std::io::Write;

use anyhow::Result;
use askama::Template;

use self::allowance::Allowance;
use self::overview::Overview;
use self::student::StudentView;
use crate::model::{Row, Submission};

/// `load` gives the files of `rows[index]`.
pub fn write(
    page: &mut impl Write,
    title: &str,
    rows: &[Row],
    load: &dyn Fn(usize) -> Option<Submission>,
) -> Result<()> {
    Overview::new(title, rows).write_into(page)?;
    for (index, row) in rows.iter().enumerate() {
        StudentView::new(index, row, load(index).as_ref(), Allowance::in_class_of(rows.len())).write_into(page)?;
    }
    Ok(write!(page, "</table>\n</main>\n<script>\n{}</script>\n</body>\n</html>\n", include_str!("page.js"))?)
}
