//! Sets aside what varies from game to game in a line: typed input, cell contents, marks and names.

use std::collections::HashSet;

use crate::assignment::Comparison;
use crate::text::pattern;

pub struct Masked {
    pub text: String,
    /// What is left, as it is compared.
    pub shape: String,
    pub values: Vec<String>,
    /// In a game, a line without words.
    pub is_drawing: bool,
}

impl Masked {
    pub fn agrees_with(&self, other: &Masked) -> bool {
        self.shape == other.shape && self.values == other.values
    }
}

pub struct Mask<'a> {
    pub comparison: Comparison,
    /// Marks and numbers are a game's values. In any other program they are its answers, and must be right.
    pub is_game: bool,
    /// Names, or for other programs whatever has been typed.
    pub given: &'a [String],
}

const PLACEHOLDER: char = '\u{fffc}';
pub const MARKS: [char; 4] = ['X', 'O', 'x', 'o'];

/// Not a part of a board, where letters stand alone or are marks.
pub fn has_words(line: &str) -> bool {
    let is_word = |word: &str| word.chars().count() > 1 && !word.chars().all(|c| MARKS.contains(&c));
    line.split(|c: char| !c.is_alphabetic()).any(is_word)
}

impl Mask<'_> {
    pub fn lines(&self, screen: &str) -> Vec<Masked> {
        let counts = |line: &&str| self.comparison == Comparison::Exact || !line.trim().is_empty();
        screen.split('\n').filter(counts).map(|line| self.line(line)).collect()
    }

    fn line(&self, text: &str) -> Masked {
        let mut values = Vec::new();
        let is_drawing = self.is_game && !has_words(text);
        let is_row = is_drawing && text.matches('|').count() >= 2;
        let mut shape = if is_row { self.mask_cells(text, &mut values) } else { self.mask_words(text, &mut values) };
        if self.comparison == Comparison::IgnoreWhitespace {
            shape.retain(|c| !c.is_whitespace());
        }
        Masked { text: text.to_owned(), shape, values, is_drawing }
    }

    fn mask_words(&self, text: &str, values: &mut Vec<String>) -> String {
        let mut shape = String::new();
        let (mut rest, is_prose) = (text, has_words(text));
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
            let given = self.given.iter().filter(is_whole).max_by_key(|given| given.len());
            let value = || value_at(rest, word, &text[..text.len() - rest.len()], is_prose).filter(|_| self.is_game);
            let Some(piece) = given.map(String::as_str).or_else(value) else {
                shape += word;
                rest = &rest[word.len()..];
                continue;
            };
            values.push(piece.to_owned());
            shape.push(PLACEHOLDER);
            rest = &rest[piece.len()..];
        }
        shape
    }

    /// An empty cell is a space, so a full one becomes a space too.
    fn mask_cells(&self, row: &str, values: &mut Vec<String>) -> String {
        let fields = row.split('|').map(|field| match field.trim() {
            cell if cell.chars().count() <= 1 => {
                values.push(cell.to_owned());
                " ".repeat(field.chars().count())
            }
            _ => self.mask_words(field, values),
        });
        fields.collect::<Vec<_>>().join("|")
    }
}

/// The mark or number that `rest` starts with. On a board each digit is a cell; in a sentence `-10` is one number.
fn value_at<'a>(rest: &'a str, word: &str, before: &str, is_prose: bool) -> Option<&'a str> {
    if !is_prose {
        return word.chars().all(|c| c.is_ascii_digit() || c == '_' || MARKS.contains(&c)).then(|| &rest[..1]);
    }
    if ["X", "O", "x", "o", "_"].contains(&word) {
        return Some(&rest[..1]);
    }
    let is_dash = word == "-" && before.trim_end().ends_with(|c: char| c.is_ascii_digit() || c == '-');
    pattern!(r"^-?[0-9]+").find(rest).filter(|_| !is_dash).map(|number| number.as_str())
}

/// Gives each row of a board that is drawn in a way of its own the shape of that row when empty, whatever
/// stands for an empty cell. Otherwise `[X][ ][ ]` and `[ ][X][O]` would be two differences.
pub fn unmark<'a>(lines: impl Iterator<Item = &'a mut Masked>, expected_shapes: &HashSet<&str>) {
    const MOST_EMPTY_ROWS: usize = 50;
    let mut empty_rows: Vec<(String, String)> = Vec::new();
    for line in lines.filter(|line| line.is_drawing && !line.text.is_empty()) {
        if !line.text.contains(MARKS) {
            if empty_rows.len() < MOST_EMPTY_ROWS && empty_rows.iter().all(|(text, _)| *text != line.text) {
                empty_rows.push((line.text.clone(), line.shape.clone()));
            }
            continue;
        }
        let is_beneath = |(empty, _): &&(String, String)| {
            let mut beneath = empty.chars().chain(std::iter::repeat(' '));
            empty.trim_end().chars().count() <= line.text.chars().count()
                && line.text.chars().all(|c| beneath.next() == Some(c) || MARKS.contains(&c))
        };
        let shapes: Vec<&String> = empty_rows.iter().filter(is_beneath).map(|(_, shape)| shape).collect();
        if let Some(shape) = shapes.first().filter(|_| shapes.iter().all(|shape| !expected_shapes.contains(&***shape)))
        {
            line.shape.clone_from(shape);
        }
    }
}

/// Joins the lines that together make one of `others`, for when line breaks do not count.
pub fn rejoin(lines: &[Masked], others: &[Masked]) -> Vec<Masked> {
    const MOST_PIECES: usize = 6;
    let wanted: HashSet<&str> = others.iter().map(|line| &*line.shape).collect();
    let (mut joined, mut rest) = (Vec::new(), lines);
    let join = |pieces: &[Masked]| Masked {
        text: pieces.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n"),
        shape: pieces.iter().map(|line| &*line.shape).collect(),
        values: pieces.iter().flat_map(|line| line.values.clone()).collect(),
        is_drawing: pieces.iter().all(|line| line.is_drawing),
    };
    // Any few cells have the shape of a row, so those must be the very cells of a row that is lacking.
    let is_lacking = |row: &Masked| {
        others.iter().any(|other| other.agrees_with(row)) && !lines.iter().any(|line| line.agrees_with(row))
    };
    let is_wanted = |line: &Masked, length: usize| {
        wanted.contains(&*line.shape) && (length == 1 || !line.is_drawing || is_lacking(line))
    };
    while !rest.is_empty() {
        let length = (1..=rest.len().min(MOST_PIECES)).find(|&length| is_wanted(&join(&rest[..length]), length));
        let (pieces, after) = rest.split_at(length.unwrap_or(1));
        joined.push(join(pieces));
        rest = after;
    }
    joined
}
