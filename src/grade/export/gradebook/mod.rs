//! Fills one column in a copy of the gradebook downloaded from a course system.
//!
//! Scores are spliced into the original text, so every other byte stays as the course system wrote it.

mod book;
mod column;
mod encoding;
mod matching;
mod roles;
mod table;
#[cfg(test)]
mod tests;
mod titles;

use crate::base::text::one_line;
use crate::model::Student;
use book::Book;
use encoding::Decoded;

pub struct FinalScore<'a> {
    pub student: &'a Student,
    /// `None` while pending or unscored: the cell is left as it was.
    pub score: Option<f64>,
}

#[derive(Debug, Default)]
pub struct Filled {
    pub bytes: Vec<u8>,
    /// The title of the column that was filled.
    pub column: String,
    /// How many cells were written.
    pub filled: usize,
    /// Ids of students who have a row but no score yet.
    pub left_pending: Vec<String>,
    /// Ids of students who match no row for certain.
    pub not_in_gradebook: Vec<String>,
    /// Names of rows that match no submission.
    pub without_submission: Vec<String>,
    pub warnings: Vec<String>,
}

pub fn fill(
    original: &[u8],
    assignment_name: &str,
    column: Option<&str>,
    max_score: f64,
    grades: &[FinalScore],
) -> anyhow::Result<Filled> {
    let decoded = Decoded::new(original)?;
    let book = Book::read(&decoded.text)?;
    let column = column::choose(&book, assignment_name, column)?;
    let mut filled = Filled {
        column: one_line(&book.header[column.index]),
        warnings: column.warnings(assignment_name, max_score),
        ..Filled::default()
    };
    let decimal_comma = book.uses_decimal_comma(column.index);
    let mut edits = Vec::new();
    let mut replaced = 0;
    for (entry, grade) in matching::pair(&book.entries, grades, &mut filled) {
        let before = entry.row.text(column.index);
        let Some(score) = grade.score.filter(|score| score.is_finite()) else {
            filled.left_pending.push(grade.student.id.clone());
            continue;
        };
        if ["ex", "excused", "exempt"].contains(&before.to_lowercase().as_str()) {
            filled.warnings.push(format!("{} is excused, so that cell was left as it was", entry.label));
            continue;
        }
        // Adding zero turns a negative zero into a plain one.
        let score = (score * 10_000.0).round() / 10_000.0 + 0.0;
        replaced += usize::from(number(before).is_some_and(|old| old != score));
        let written = score.to_string().replace('.', if decimal_comma { "," } else { "." });
        edits.push(entry.row.edit(column.index, &written, book.separator));
    }
    if replaced > 0 {
        filled.warnings.push(format!("{replaced} of the filled cells already held a different score"));
    }
    filled.left_pending.sort();
    filled.left_pending.dedup();
    filled.filled = edits.len();
    filled.bytes = decoded.encode(&table::apply(&decoded.text, edits));
    Ok(filled)
}

/// Reads a number with either decimal mark.
fn number(text: &str) -> Option<f64> {
    text.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite())
}
