use std::io::Write;

use anyhow::Result;

use crate::class::Row;
use crate::intake::Submission;

pub fn write(
    page: &mut impl Write,
    title: &str,
    rows: &[Row],
    load: &dyn Fn(usize) -> Option<Submission>,
) -> Result<()> {
    let _ = load;
    Ok(writeln!(page, "{} {}", title.len(), rows.len())?)
}
