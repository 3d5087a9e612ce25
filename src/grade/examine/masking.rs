//! Sets aside what varies from game to game in a line: typed input, cell contents, marks and names.

use std::collections::HashSet;

use crate::assignment::Comparison;
use crate::text::pattern;

pub struct Masked {
    pub text: String,
    /// What is left, as it is compared.
    pub shape: String,
    pub values: Vec<String>,
}

pub struct Mask<'a> {
    pub comparison: Comparison,
    /// Marks and numbers are a game's values. In any other program they are its answers, and must be right.
    pub is_game: bool,
    /// Names, or for other programs whatever has been typed.
    pub given: &'a [String],
}

const PLACEHOLDER: char = '\u{fffc}';

impl Mask<'_> {
    pub fn lines(&self, screen: &str) -> Vec<Masked> {
        let counts = |line: &&str| self.comparison == Comparison::Exact || !line.trim().is_empty();
        screen.split('\n').filter(counts).map(|line| self.line(line)).collect()
    }

    fn line(&self, text: &str) -> Masked {
        let mut values = Vec::new();
        let is_row = self.is_game && text.matches('|').count() >= 2 && !pattern!(r"[A-Za-z]{2}").is_match(text);
        let mut shape = if is_row { mask_cells(text, &mut values) } else { self.mask_words(text, &mut values) };
        if self.comparison == Comparison::IgnoreWhitespace {
            shape.retain(|c| !c.is_whitespace());
        }
        Masked { text: text.to_owned(), shape, values }
    }

    fn mask_words(&self, text: &str, values: &mut Vec<String>) -> String {
        let mut shape = String::new();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            // Digits and letters part ways, so that `Player1` and `Player 1` differ only in whitespace.
            let goes_on =
                |c: char| first.is_alphanumeric() && c.is_alphanumeric() && c.is_numeric() == first.is_numeric();
            let word = &rest[..rest.find(|c| !goes_on(c)).unwrap_or(rest.len()).max(first.len_utf8())];
            let is_whole = |given: &&String| {
                !given.trim().is_empty()
                    && given.len() >= word.len()
                    && rest.strip_prefix(given.as_str()).is_some_and(|after| !after.starts_with(goes_on))
            };
            let is_value = self.is_game && (["X", "O", "x", "o", "_"].contains(&word) || first.is_ascii_digit());
            let piece = match self.given.iter().filter(is_whole).max_by_key(|given| given.len()) {
                Some(given) => given.as_str(),
                None if is_value => &word[..1],
                None => {
                    shape += word;
                    rest = &rest[word.len()..];
                    continue;
                }
            };
            values.push(piece.to_owned());
            shape.push(PLACEHOLDER);
            rest = &rest[piece.len()..];
        }
        shape
    }
}

/// Joins the lines that together make one of `others`, for when line breaks do not count.
pub fn rejoin(lines: &[Masked], others: &[Masked]) -> Vec<Masked> {
    const MOST_PIECES: usize = 6;
    let wanted: HashSet<&str> = others.iter().map(|line| &*line.shape).collect();
    let shape = |pieces: &[Masked]| pieces.iter().map(|line| &*line.shape).collect::<String>();
    let (mut joined, mut rest) = (Vec::new(), lines);
    while !rest.is_empty() {
        let length = (1..=rest.len().min(MOST_PIECES)).find(|&length| wanted.contains(&*shape(&rest[..length])));
        let (pieces, after) = rest.split_at(length.unwrap_or(1));
        joined.push(Masked {
            text: pieces.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n"),
            shape: shape(pieces),
            values: pieces.iter().flat_map(|line| line.values.clone()).collect(),
        });
        rest = after;
    }
    joined
}

/// An empty cell is a space, so a full one becomes a space too.
fn mask_cells(row: &str, values: &mut Vec<String>) -> String {
    let fields = row.split('|').map(|field| match field.trim() {
        cell if cell.chars().count() <= 1 => {
            values.push(cell.to_owned());
            " ".repeat(field.chars().count())
        }
        _ => field.to_owned(),
    });
    fields.collect::<Vec<_>>().join("|")
}
