//! Parts a screen's text into lines of words and drawings.

use std::collections::BTreeSet;

use super::line::{Kind, Line};
use crate::base::text::pattern;
use crate::model::CLEARED;

const RULE_MARKS: &str = "-=_~*#+.─═━";

/// Rows that follow one another and have no words.
pub type Drawing = Vec<String>;

#[derive(Default)]
pub struct Screen {
    pub text: String,
    pub lines: Vec<Line>,
    pub drawings: Vec<Drawing>,
    /// Drawings that hold no answer, such as a rule under a title.
    pub decoration: Vec<Drawing>,
}

/// Letters that stand alone or repeat, and the usual marks on a board, are drawn rather than read.
fn is_drawn(word: &str) -> bool {
    let mut letters = word.chars();
    let first = letters.next();
    letters.all(|letter| Some(letter) == first) || word.chars().all(|letter| "XOxo".contains(letter))
}

#[derive(PartialEq)]
enum Row {
    Words,
    /// Nothing but single digits and punctuation.
    Digits,
    /// One letter, which may as well be an answer such as a grade.
    Letter,
    Marks,
}

fn row(line: &Line) -> Row {
    let count = |kind| line.tokens.iter().filter(|token| token.kind == kind).count();
    let (words, digits) = (count(Kind::Word), count(Kind::Number));
    let is_read = line.tokens.iter().any(|token| match token.kind {
        Kind::Word => !is_drawn(&token.text) || (token.text == "=" && digits > 0),
        Kind::Number => token.text.trim_start_matches('-').len() > 1,
        Kind::Symbol => {
            (words + digits > 0 && [":", "?", "="].contains(&&*token.text))
                || line.tokens.len() == 1 && ":?>".contains(&token.text)
        }
        _ => true,
    });
    match (words, digits) {
        _ if is_read => Row::Words,
        (0, 1..) => Row::Digits,
        (1, 0) if line.tokens.len() == 1 => Row::Letter,
        _ => Row::Marks,
    }
}

pub fn is_a_rule(drawing: &Drawing) -> bool {
    drawing.len() == 1 && drawing[0].chars().all(|mark| RULE_MARKS.contains(mark))
}

/// Whether some row mixes letters with other marks, as a board's does.
pub fn has_board(text: &str) -> bool {
    let rows: Vec<Line> = text.lines().map(|text| Line::new(text, 0, 0)).collect();
    let has_letters = |line: &Line| row(line) == Row::Marks && line.text.contains(char::is_alphabetic);
    rows.windows(2).any(|pair| pair.iter().all(|line| row(line) != Row::Words) && pair.iter().any(has_letters))
}

impl Screen {
    /// With `digits_are_cells`, rows of single digits are drawings too.
    pub fn new(text: &str, run: usize, screen: usize, digits_are_cells: bool) -> Screen {
        let shown = text.lines().filter(|line| !line.trim().is_empty() && *line != CLEARED);
        let lines: Vec<Line> = shown.map(|text| Line::new(text, run, screen)).collect();
        let rows: Vec<Row> = lines.iter().map(row).collect();
        let mut parted = Screen { text: text.to_owned(), ..Screen::default() };
        let mut is_drawing = false;
        for (index, line) in lines.into_iter().enumerate() {
            let beside_marks = rows[index.saturating_sub(1)..rows.len().min(index + 2)].contains(&Row::Marks);
            let is_row = match rows[index] {
                Row::Words => false,
                Row::Digits => digits_are_cells && line.tokens.len() > 1,
                Row::Letter => beside_marks,
                Row::Marks => true,
            };
            match parted.drawings.last_mut() {
                Some(drawing) if is_row && is_drawing => drawing.push(line.text.trim_end().to_owned()),
                _ if is_row => parted.drawings.push(vec![line.text.trim_end().to_owned()]),
                _ => parted.lines.push(line),
            }
            is_drawing = is_row;
        }
        if text.lines().any(|line| line == CLEARED) {
            parted.decoration.push(vec![CLEARED.to_owned()]);
        }
        parted
    }

    /// Where a drawing is due and none was seen, its rows may have labels, as in `Row 2: . X .`, or look like a word.
    pub fn find_drawing(&mut self, height: usize) {
        let parted = |line: &Line| {
            let start = pattern!(r"^\s*[\w ]+[:|] ?")
                .find(&line.text)
                .filter(|_| row(line) == Row::Words)
                .map_or(0, |label| label.end());
            let (label, rest) = line.text.split_at(start);
            let is_drawn = !rest.trim().is_empty() && matches!(row(&Line::new(rest, 0, 0)), Row::Marks | Row::Letter);
            is_drawn.then(|| (Line::new(label, line.run, line.screen), rest.trim_end().to_owned()))
        };
        let rows: Vec<_> = self.lines.iter().map(parted).collect();
        let start = rows.windows(height).position(|rows| rows.iter().all(Option::is_some));
        let Some(start) =
            start.filter(|_| self.drawings.iter().all(|drawing| drawing.len() < height || is_a_rule(drawing)))
        else {
            return;
        };
        let (labels, drawing): (Vec<Line>, Drawing) = rows.into_iter().skip(start).map_while(|row| row).unzip();
        self.lines.splice(start..start + drawing.len(), labels.into_iter().filter(|label| !label.tokens.is_empty()));
        self.drawings.push(drawing);
    }

    /// Takes a rule off the top or the bottom of a drawing that is a row or two too high, if no other row has its mark.
    pub fn peel_rules(&mut self, height: usize) {
        for drawing in &mut self.drawings {
            for at_top in [false, true] {
                let index = if at_top { 0 } else { drawing.len() - 1 };
                let marks: BTreeSet<char> = drawing[index].trim().chars().collect();
                let is_rule = marks.len() == 1 && marks.iter().all(|&mark| RULE_MARKS.contains(mark));
                let is_foreign = |row: &String| *row == drawing[index] || !row.contains(|mark| marks.contains(&mark));
                let is_all_of_it = drawing.iter().all(|row| *row == drawing[index]);
                if (height + 1..=height + 2).contains(&drawing.len())
                    && is_rule
                    && drawing.iter().all(is_foreign)
                    && !is_all_of_it
                {
                    self.decoration.push(vec![drawing.remove(index)]);
                }
            }
        }
    }

    /// Parts boards of this height that were drawn one right after another.
    pub fn part_drawings(&mut self, height: usize) {
        let parts = |drawing: Drawing| {
            let is_boards =
                drawing.len().is_multiple_of(height) && drawing[..height].iter().any(|row| *row != drawing[0]);
            if is_boards { drawing.chunks(height).map(<[String]>::to_vec).collect() } else { vec![drawing] }
        };
        self.drawings = self.drawings.drain(..).flat_map(parts).collect();
    }
}
