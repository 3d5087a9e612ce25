//! Why the input may have ended before the game did.

use super::Variant;
use super::entry::{Entry, Notation};

/// Counts of the shapes that the move lines had.
#[derive(Default)]
pub struct Clues {
    lines: usize,
    spots: usize,
    pairs: usize,
    pairs_from_one: usize,
    opening_words: usize,
    whole_game_on_a_line: bool,
    names_like_moves: usize,
    off_the_board: usize,
}

impl Clues {
    pub fn note_name(&mut self, entry: &Entry) {
        self.whole_game_on_a_line |= is_whole_game(entry);
        self.names_like_moves += usize::from(entry.numbers().is_some());
    }

    pub fn note_line(&mut self, entry: &Entry) {
        self.whole_game_on_a_line |= is_whole_game(entry);
        self.spots += usize::from(entry.cell(Notation::Spot).is_some());
        self.pairs += usize::from(entry.cell(Notation::RowAndColumn).is_some());
        self.pairs_from_one += usize::from(matches!(entry.numbers().as_deref(), Some([1..=3, 1..=3])));
        if self.lines == self.opening_words && entry.numbers().is_none() {
            self.opening_words += 1;
        }
        self.lines += 1;
    }

    pub fn note_move(&mut self, names_a_cell: bool) {
        self.off_the_board += usize::from(!names_a_cell);
    }

    pub fn explain(&self, variant: Variant, moves: usize) -> String {
        let plural = if moves == 1 { "" } else { "s" };
        let cause = self.likely_cause(variant).unwrap_or("add the remaining moves, one on each line");
        format!("the input ended after {moves} move{plural}, before the game was over; {cause}")
    }

    fn likely_cause(&self, variant: Variant) -> Option<&'static str> {
        let mostly = |count: usize| self.off_the_board > 0 && count * 2 > self.lines - self.opening_words;
        let takes_spots = variant.dialogue().notation == Notation::Spot;
        Some(if self.whole_game_on_a_line {
            "one line seems to hold a whole game: put each move on its own line"
        } else if variant != Variant::Named && self.opening_words == 2 && mostly(self.pairs) {
            "the entries look like two names, then rows and columns: try --variant named"
        } else if takes_spots && mostly(self.pairs.max(self.pairs_from_one)) {
            "the entries look like rows and columns: try --variant rowcol"
        } else if !takes_spots && mostly(self.spots) {
            "the entries look like spots from 1 to 9: try --variant classic or --variant solo"
        } else if self.names_like_moves == 2 {
            "the first two lines were taken as names: add two names, or try --variant rowcol"
        } else if !takes_spots && mostly(self.pairs_from_one) {
            "the entries seem to count from 1: rows and columns go from 0 to 2"
        } else {
            return None;
        })
    }
}

/// The shortest game has five moves. `1 4 2 5 3` and `14253` are both one.
fn is_whole_game(entry: &Entry) -> bool {
    let text = entry.words.concat();
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    (5..=40).contains(&digits) && (entry.words.len() > 2 || digits <= 18) && !text.contains(char::is_alphabetic)
}
