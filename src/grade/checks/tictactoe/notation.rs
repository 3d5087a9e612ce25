//! What the comparison of transcripts must know of a game: its values are marks, numbers and names.

use std::collections::HashSet;

use super::plan::Action;
use super::{Area, FaultKind, Handout, Judgement, lockstep};
use crate::base::text::pattern;
use crate::checks::transcript::{Masked, Notation, Screen, Shown};
use crate::model::{Case, Finding};

pub const MARKS: [char; 4] = ['X', 'O', 'x', 'o'];

/// Not a part of a board, where letters stand alone or are marks.
pub fn has_words(line: &str) -> bool {
    let is_word = |word: &str| word.chars().count() > 1 && !word.chars().all(|c| MARKS.contains(&c));
    line.split(|c: char| !c.is_alphabetic()).any(is_word)
}

pub struct GameNotation<'a> {
    pub handout: &'a Handout,
    pub judgement: &'a Judgement,
}

impl Notation for GameNotation<'_> {
    /// Up to where the judge's findings set in, so that a logic bug costs no wording points.
    fn sound_lines(&self, index: usize, case: &Case) -> Option<usize> {
        let Judgement { findings, sound_actions, .. } = self.judgement;
        let (first_move, actions) = (self.handout.names_in(&case.input).len(), self.handout.actions(&case.input)?);
        // Once a bad move is refused the judge reads no further, so it cannot say where a bug of ordinary play sets in.
        let play_is_faulty =
            findings.iter().any(|found| found.is_failure() && found.check != Some(Area::BadMoves.check()));
        let resumes = |pair: &[(Action, usize)]| matches!(pair, [(Action::Bad(_), _), (Action::Move(_), _)]);
        let unchecked =
            actions.windows(2).position(resumes).filter(|_| play_is_faulty).map_or(usize::MAX, |bad| bad + 1);
        match sound_actions.get(index) {
            _ if findings.iter().any(|found| found.kind == FaultKind::WrongInputScheme.kind()) => Some(first_move),
            Some(&sound) => actions.get(sound.min(unchecked)).map(|&(_, lines_before)| lines_before),
            None => findings.iter().any(Finding::is_failure).then_some(first_move),
        }
    }

    fn compares_endings(&self) -> bool {
        false
    }

    fn mask(&self, line: &str, case: &Case, _screen: usize) -> Masked {
        let words = |text: &str| {
            let names = self.handout.names_in(&case.input);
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
            |value| ["X", "O"].contains(&value) || self.handout.names_in(&case.input).iter().any(|name| name == value);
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
        lockstep::keep(self.handout, runs);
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
