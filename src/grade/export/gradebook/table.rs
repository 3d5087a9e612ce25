//! Splits separated text into cells that remember where they lie, which the csv crate does not report.

use std::ops::Range;

pub struct Row {
    /// Where the row starts, counting from 1.
    pub line: usize,
    /// Never empty.
    pub cells: Vec<Cell>,
    /// A quotation mark opens a cell and does not close it at its end.
    pub badly_quoted: bool,
}

pub struct Cell {
    /// Unquoted and trimmed.
    pub text: String,
    span: Range<usize>,
    quoted: bool,
}

pub struct Edit {
    span: Range<usize>,
    text: String,
}

impl Row {
    pub fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    pub fn edit(&self, column: usize, value: &str, separator: char) -> Edit {
        let cell = &self.cells[column.min(self.cells.len() - 1)];
        let value = if cell.quoted || value.contains(separator) { format!("\"{value}\"") } else { value.to_owned() };
        // Spreadsheets leave out the empty cells at the end of a row.
        match (column + 1).saturating_sub(self.cells.len()) {
            0 => Edit { span: cell.span.clone(), text: value },
            missing => {
                Edit { span: cell.span.end..cell.span.end, text: separator.to_string().repeat(missing) + &value }
            }
        }
    }
}

pub fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|edit| edit.span.start);
    let mut edited = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in edits {
        edited.extend([&text[copied..edit.span.start], &edit.text]);
        copied = edit.span.end;
    }
    edited + &text[copied..]
}

pub fn rows(text: &str, separator: char) -> impl Iterator<Item = Row> {
    let (mut position, mut line) = (0, 1);
    std::iter::from_fn(move || {
        let start = position;
        if start == text.len() {
            return None;
        }
        let mut row = Row { line, cells: Vec::new(), badly_quoted: false };
        loop {
            let (cell, well_quoted) = cell(text, position, separator);
            position = cell.span.end;
            row.cells.push(cell);
            row.badly_quoted |= !well_quoted;
            if !text[position..].starts_with(separator) {
                break;
            }
            position += separator.len_utf8();
        }
        position +=
            ["\r\n", "\n", "\r"].iter().find(|end| text[position..].starts_with(**end)).map_or(0, |end| end.len());
        line += text[start..position].matches('\n').count().max(1);
        Some(row)
    })
}

fn cell(text: &str, start: usize, separator: char) -> (Cell, bool) {
    let end_after = |from: usize| text[from..].find([separator, '\r', '\n']).map_or(text.len(), |length| from + length);
    let Some(inside) = text[start..].trim_start_matches(' ').strip_prefix('"') else {
        let span = start..end_after(start);
        return (Cell { text: text[span.clone()].trim().to_owned(), span, quoted: false }, true);
    };
    let closing = closing_quote(inside);
    let after = closing.map_or(text.len(), |length| text.len() - inside.len() + length + 1);
    let span = start..end_after(after);
    let well_quoted = closing.is_some() && text[after..span.end].trim().is_empty();
    let text = inside[..closing.unwrap_or(0)].trim().replace("\"\"", "\"");
    (Cell { text, span, quoted: true }, well_quoted)
}

fn closing_quote(inside: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let quote = from + inside[from..].find('"')?;
        if !inside[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
