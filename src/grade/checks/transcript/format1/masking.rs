//! Sets aside what varies from run to run in a line, such as typed input.

use std::collections::HashSet;

use crate::checks::transcript::align::Masked;
use crate::model::Mode;

const PLACEHOLDER: char = '\u{fffc}';

impl Masked {
    /// Takes out each of `given`, and what `value_at` finds from the rest of the line, its next word and its start.
    pub fn new<'a>(
        text: &'a str,
        given: &'a [String],
        value_at: impl Fn(&'a str, &str, &str) -> Option<&'a str>,
    ) -> Masked {
        let (mut shape, mut values, mut rest) = (String::new(), Vec::new(), text);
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
            let given = given.iter().filter(is_whole).max_by_key(|given| given.len());
            let Some(piece) =
                given.map(String::as_str).or_else(|| value_at(rest, word, &text[..text.len() - rest.len()]))
            else {
                shape += word;
                rest = &rest[word.len()..];
                continue;
            };
            values.push(piece.to_owned());
            shape.push(PLACEHOLDER);
            rest = &rest[piece.len()..];
        }
        Masked { text: text.to_owned(), shape, values, is_drawing: false }
    }
}

pub fn mask_lines(screen: &str, mode: Mode, mask: impl Fn(&str) -> Masked) -> Vec<Masked> {
    let mut lines: Vec<Masked> = screen.split('\n').map(mask).collect();
    if mode != Mode::Exact {
        lines.retain(|line| !line.text.trim().is_empty());
        lines.iter_mut().for_each(|line| line.shape.retain(|c| !c.is_whitespace()));
    }
    lines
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
