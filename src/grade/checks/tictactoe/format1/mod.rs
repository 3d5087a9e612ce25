//! How the first release read a game's screens, on which the ids of its decisions depend.

mod lockstep;

use std::collections::HashSet;

use super::Handout;
use crate::base::text::pattern;
use crate::checks::transcript::format1::{Masked, OldNotation, Screen, Shown};
use crate::model::Case;

const MARKS: [char; 4] = ['X', 'O', 'x', 'o'];

/// Not a part of a board, where letters stand alone or are marks.
fn has_words(line: &str) -> bool {
    let is_word = |word: &str| word.chars().count() > 1 && !word.chars().all(|c| MARKS.contains(&c));
    line.split(|c: char| !c.is_alphabetic()).any(is_word)
}

impl OldNotation for Handout {
    fn compares_endings(&self) -> bool {
        false
    }

    fn mask(&self, line: &str, case: &Case, _screen: usize) -> Masked {
        let words = |text: &str| {
            let names = self.names_in(&case.input);
            Masked::new(text, names, |rest, word, before| value_at(rest, word, before, has_words(text)))
        };
        if has_words(line) || line.matches('|').count() < 2 {
            return Masked { is_drawing: !has_words(line), ..words(line) };
        }
        // An empty cell is a space, so a full one becomes a space too.
        let fields = line.split('|').map(|field| match field.trim() {
            cell if cell.chars().count() <= 1 => (" ".repeat(field.chars().count()), vec![cell.to_owned()]),
            _ => (words(field).shape, words(field).values),
        });
        let (shapes, values): (Vec<_>, Vec<_>) = fields.unzip();
        Masked { text: line.to_owned(), shape: shapes.join("|"), values: values.concat(), is_drawing: true }
    }

    fn sort_of_value(&self, case: &Case, line: &Masked, wanted: &str, value: &str) -> String {
        let is_row = !line.text.contains(char::is_lowercase);
        let is_player =
            |value| ["X", "O"].contains(&value) || self.names_in(&case.input).iter().any(|name| name == value);
        String::from(match value {
            "X" | "O" => "mark",
            "x" | "o" => "small mark",
            _ if is_player(value) => "name",
            _ if is_row && value != "0" && value.parse::<u8>().is_ok() => "spot",
            _ if !is_row && is_player(wanted) && value.parse::<u8>().is_ok() => "player's number",
            _ => value,
        })
    }

    fn unify_shapes(&self, screens: &mut [Screen]) {
        let (expected, actual): (Vec<_>, Vec<_>) =
            screens.iter_mut().map(|screen| (&screen.expected, &mut screen.actual)).unzip();
        unmark(actual.into_iter().flatten(), &expected.into_iter().flatten().map(|line| &*line.shape).collect());
    }

    fn keep_in_step(&self, runs: Vec<(&Case, &mut Shown)>) {
        lockstep::keep(self, runs);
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
fn unmark<'a>(lines: impl Iterator<Item = &'a mut Masked>, expected_shapes: &HashSet<&str>) {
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
