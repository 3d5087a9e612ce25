//! What a typed line means as a move.

use super::rules::Cell;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    Spot,
    RowAndColumn,
}

/// The words of one attempted move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub words: Vec<String>,
}

impl Entry {
    pub fn parse(line: &str) -> Entry {
        let words = line.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
        Entry { words: words.map(str::to_owned).collect() }
    }

    /// `None` if any word is not a whole number.
    pub fn numbers(&self) -> Option<Vec<i64>> {
        self.words.iter().map(|word| number(word)).collect()
    }

    pub fn is_one_number(&self) -> bool {
        matches!(&self.words[..], [word] if number(word).is_some())
    }

    pub fn cell(&self, notation: Notation) -> Option<Cell> {
        match (notation, &self.numbers()?[..]) {
            (Notation::Spot, &[spot]) => Cell::from_spot(spot),
            (Notation::RowAndColumn, &[row, column]) => Cell::from_row_and_column(row, column),
            _ => None,
        }
    }
}

/// A number too long for `i64` is still a number, and still off the board.
fn number(word: &str) -> Option<i64> {
    let digits = word.strip_prefix(['+', '-']).unwrap_or(word);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| word.parse().unwrap_or(i64::MAX))
}

/// A line without its padding, or `None` for a blank line or a comment.
pub fn content(line: &str) -> Option<&str> {
    // Joined files carry byte-order marks inside, web pages zero-width spaces, and DOS a closing Ctrl-Z.
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
    let text = line.trim_matches(is_padding);
    (!text.is_empty() && !text.starts_with('#')).then_some(text)
}
