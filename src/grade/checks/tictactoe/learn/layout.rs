//! A program's picture of the board, as a pattern that finds the board on any screen.
//!
//! A row is its frame with cells in between, in their order. So a cell may change its width when it is marked.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::base::text::pattern;

/// What each cell shows.
pub type Board = [char; 9];

/// Stands for whatever differs from run to run.
pub const VARYING: char = '\u{fffd}';
const FIRST_STAND_IN: char = '\u{f0000}';
/// No board lies further down a screen, or further to the right.
pub const REACH: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    AsPrinted,
    /// No spaces, and one character for each word: for marks like `-1`, and tables that are padded to fit.
    Squeezed,
}

impl Spacing {
    pub fn characters(self, line: &str) -> Vec<char> {
        let stand_in = |found: &regex_lite::Captures| {
            let mut hasher = DefaultHasher::new();
            found[0].hash(&mut hasher);
            char::from_u32(FIRST_STAND_IN as u32 + (hasher.finish() % 0xfff0) as u32).unwrap_or('?').to_string()
        };
        let is_squeezed = self == Spacing::Squeezed;
        let line =
            if is_squeezed { pattern!(r"-\d+|[[:alnum:]]{2,}").replace_all(line, stand_in) } else { line.into() };
        line.chars().filter(|&c| c != '\u{fe0f}' && !(is_squeezed && c.is_whitespace())).take(REACH).collect()
    }
}

/// Unlike the frame of a board.
pub fn is_text(c: char) -> bool {
    c.is_alphanumeric() || c >= FIRST_STAND_IN
}

/// Tells the rule between two rows from a row's padding, however wide they are.
pub fn first_sign(line: &[char]) -> Option<char> {
    line.iter().find(|c| !c.is_whitespace()).map(|&c| if is_text(c) { 'a' } else { c })
}

#[derive(Debug, Clone)]
pub enum Piece {
    Frame(char),
    /// Text by the board may count turns, or tell whose turn it is.
    Any,
    /// It shows `blank`, or a mark with so many characters before and after it.
    Cell {
        blank: Vec<char>,
        before: usize,
        after: usize,
    },
}

#[derive(Debug, Clone)]
pub enum Part {
    /// `rest` is the number of characters that follow the pieces.
    Row {
        pieces: Vec<Piece>,
        first_cell: usize,
        rest: usize,
    },
    Rule(Option<char>),
}

#[derive(Debug, Clone)]
pub struct Layout {
    pub spacing: Spacing,
    /// One for each line, from the top row to the bottom row.
    pub parts: Vec<Part>,
    pub blanks: Board,
    /// Free cells show whatever was left in memory.
    pub blanks_vary: bool,
    /// The program may draw a line without its trailing spaces.
    pub trims_lines: bool,
    pub marks: [char; 2],
}

impl Layout {
    /// A program may change a mark's case to point out the last move or the winning line.
    pub fn is_mark(&self, shown: char, mark: char) -> bool {
        shown == mark || (shown.eq_ignore_ascii_case(&mark) && !self.marks[0].eq_ignore_ascii_case(&self.marks[1]))
    }

    pub fn is_free(&self, shown: char, cell: usize) -> bool {
        shown == self.blanks[cell] || self.blanks[cell] == VARYING || !self.is_either_mark(shown)
    }

    fn is_either_mark(&self, shown: char) -> bool {
        self.marks.iter().any(|&mark| self.is_mark(shown, mark))
    }

    pub fn rows(&self) -> usize {
        self.parts.iter().filter(|part| matches!(part, Part::Row { .. })).count()
    }

    /// The boards among `lines`, and what is left of each line without them.
    pub fn read<'a>(&self, lines: &[&'a str]) -> (Vec<Board>, Vec<Cow<'a, str>>) {
        let characters: Vec<Vec<char>> = lines.iter().map(|line| self.spacing.characters(line)).collect();
        let mut rest: Vec<Cow<str>> = lines.iter().copied().map(Cow::from).collect();
        let (mut boards, mut top) = (Vec::new(), 0);
        while let Some(window) = characters.get(top..top + self.parts.len()) {
            let Some((board, spans)) = self.board_in(window) else {
                top += 1;
                continue;
            };
            boards.push(board);
            for (line, (start, end)) in window.iter().zip(spans) {
                let outside = line.iter().take(start).chain(line.iter().skip(end));
                if !outside.clone().any(|&c| is_text(c) && !c.is_numeric()) {
                    rest[top] = Cow::from("");
                } else if self.spacing == Spacing::AsPrinted {
                    rest[top] = outside.copied().collect();
                }
                top += 1;
            }
        }
        (boards, rest)
    }

    /// Also gives where the row starts and ends in each line.
    fn board_in(&self, window: &[Vec<char>]) -> Option<(Board, Vec<(usize, usize)>)> {
        let (mut board, mut spans) = (self.blanks, Vec::new());
        for (index, (part, line)) in self.parts.iter().zip(window).enumerate().rev() {
            spans.push(match part {
                Part::Rule(sign) => (first_sign(line) == *sign).then_some((0, 0))?,
                Part::Row { pieces, first_cell, rest } => {
                    // A message without a line end pushes the first row to the right.
                    let last_start = if index == 0 && !self.blanks_vary { line.len() } else { 0 };
                    let is_bare = !pieces.iter().any(|piece| matches!(piece, Piece::Frame(c) if !c.is_whitespace()));
                    (0..=last_start).find_map(|start| {
                        let end = self.read_row(pieces, line, start, *first_cell, &mut board)?;
                        let may_go_on = start == 0 && !(is_bare && self.blanks_vary);
                        (may_go_on || end + rest == line.len()).then_some((start, end))
                    })?
                }
            });
        }
        spans.reverse();
        let strangers = (0..9).filter(|&cell| board[cell] != self.blanks[cell] && !self.is_either_mark(board[cell]));
        (self.blanks_vary || strangers.count() <= 1).then_some((board, spans))
    }

    /// Fills `board` from `cell` on, and returns where the pieces end.
    fn read_row(&self, pieces: &[Piece], line: &[char], at: usize, cell: usize, board: &mut Board) -> Option<usize> {
        let Some((piece, pieces)) = pieces.split_first() else { return Some(at) };
        let shown = |at: usize| line.get(at).copied().or(self.trims_lines.then_some(' '));
        match piece {
            Piece::Frame(c) if shown(at).unwrap_or(' ') != *c => None,
            Piece::Frame(_) | Piece::Any => self.read_row(pieces, line, at + 1, cell, board),
            Piece::Cell { blank, before, after } => {
                let marked = line.get(at + before).map(|&c| (c, before + 1 + after));
                let is_blank = blank.iter().enumerate().all(|(offset, &c)| shown(at + offset) == Some(c));
                let free = is_blank.then_some((self.blanks[cell], blank.len()));
                let readings = [marked.filter(|&(c, _)| self.is_either_mark(c)), free, marked];
                readings.into_iter().flatten().find_map(|(content, width)| {
                    board[cell] = content;
                    self.read_row(pieces, line, at + width, cell + 1, board)
                })
            }
        }
    }
}
