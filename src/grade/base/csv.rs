//! Tables that spreadsheets read as they were meant.

use anyhow::Result;

use super::text::one_line;

/// A cell that no spreadsheet takes for a formula.
pub fn as_text(text: &str) -> String {
    let text = one_line(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{text}") } else { text }
}

/// Excel reads anything but ASCII rightly only after a byte-order mark.
pub fn table(rows: impl IntoIterator<Item = Vec<String>>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    let bytes = writer.into_inner()?;
    Ok(if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() })
}
