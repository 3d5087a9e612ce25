//! Tables that spreadsheets read as they were meant.

use anyhow::Result;

use super::text::one_line;

/// A cell of one line that no spreadsheet takes for a formula.
pub fn as_text(text: &str) -> String {
    as_lines(&one_line(text))
}

pub fn as_lines(text: &str) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text.to_owned() }
}

pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    table_with(&csv::WriterBuilder::new(), rows)
}

/// Excel reads anything but ASCII rightly only after a byte-order mark.
pub fn table_with(manner: &csv::WriterBuilder, rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let mut writer = manner.from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    let bytes = writer.into_inner()?;
    Ok(if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() })
}
