//! A program's picture of the board, as a template that finds the board on any screen.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};

/// What each cell shows.
pub type Board = [char; 9];

/// The blank of a cell that shows something else in each run.
pub const VARYING: char = '\u{fffd}';

/// How a line is laid out in columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spacing {
    AsPrinted,
    /// With tabs as spaces, for boards whose free cells are nothing between two tabs.
    TabStops,
    /// One column for each word or sign, for boards whose cells change width: `[1, 'X', None]` or `|| X ||`.
    Squeezed,
}

impl Spacing {
    pub fn columns(self, line: &str) -> Vec<char> {
        match self {
            Spacing::AsPrinted => {
                let mut columns = Vec::with_capacity(line.len());
                columns.extend(line.chars());
                columns
            }
            Spacing::TabStops => line.chars().fold(Vec::new(), |mut columns, c| {
                let (shown, width) = if c == '\t' { (' ', 8 - columns.len() % 8) } else { (c, 1) };
                columns.extend(std::iter::repeat_n(shown, width));
                columns
            }),
            Spacing::Squeezed => squeezed(line),
        }
    }
}

fn squeezed(line: &str) -> Vec<char> {
    let is_border = |c: char| "|│║[](),:".contains(c);
    let mut columns = vec!['|'];
    let mut rest = line;
    while let Some(c) = rest.chars().next() {
        let sign = usize::from(c == '-' && rest[1..].starts_with(|c: char| c.is_ascii_digit()));
        let word = rest[sign..].find(|c: char| !c.is_ascii_alphanumeric()).map_or(rest.len(), |end| end + sign);
        let (piece, after) = rest.split_at(word.max(c.len_utf8()));
        rest = after;
        if c.is_whitespace() || "'\"\u{fe0f}␀\0".contains(c) {
            continue;
        }
        if is_border(c) && columns.last().is_some_and(|&last| is_border(last)) {
            columns.push(' ');
        }
        columns.push(if piece.len() > c.len_utf8() { stand_in(piece) } else { c });
    }
    columns.extend(columns.last().is_some_and(|&last| is_border(last)).then_some(' '));
    columns
}

/// A private-use character for a whole word.
fn stand_in(word: &str) -> char {
    let mut hasher = DefaultHasher::new();
    word.hash(&mut hasher);
    char::from_u32(0xf_0000 + (hasher.finish() % 0xfff0) as u32).unwrap_or('?')
}

#[derive(Debug, Clone)]
pub struct Layout {
    pub spacing: Spacing,
    /// From the top row to the bottom row; `None` stands for any character.
    pub template: Vec<Vec<Option<char>>>,
    /// Each as (line of the template, column).
    pub cells: [(usize, usize); 9],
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

    /// The boards among `lines`, and what is left of each line without them.
    pub fn read<'a>(&self, lines: &[&'a str]) -> (Vec<Board>, Vec<Cow<'a, str>>) {
        let columns: Vec<Vec<char>> = lines.iter().map(|line| self.spacing.columns(line)).collect();
        let mut boards = Vec::new();
        let mut rest: Vec<Cow<str>> = lines.iter().copied().map(Cow::from).collect();
        let mut top = 0;
        while top + self.template.len() <= columns.len() {
            let window = &columns[top..top + self.template.len()];
            // A message without a line end pushes the first row to the right.
            let pushed = window[0].len().saturating_sub(window[window.len() - 1].len());
            let Some((board, shift)) =
                [0, pushed].into_iter().find_map(|shift| Some((self.board_at(window, shift)?, shift)))
            else {
                top += 1;
                continue;
            };
            boards.push(board);
            for (offset, (line, pattern)) in window.iter().zip(&self.template).enumerate() {
                let start = if offset == 0 { shift } else { 0 };
                let outside = line.iter().take(start).chain(line.iter().skip(start + pattern.len()));
                let has_more = outside.clone().any(|&c| c.is_alphabetic() || c >= '\u{f0000}');
                if !has_more {
                    rest[top + offset] = Cow::from("");
                } else if self.spacing != Spacing::Squeezed {
                    rest[top + offset] = outside.copied().collect();
                }
            }
            top += self.template.len();
        }
        (boards, rest)
    }

    fn board_at(&self, window: &[Vec<char>], shift: usize) -> Option<Board> {
        let at = |line: usize, column: usize| window[line].get(column + if line == 0 { shift } else { 0 }).copied();
        for (line, pattern) in self.template.iter().enumerate() {
            let fits =
                |(column, wanted): (usize, &Option<char>)| wanted.is_none_or(|c| at(line, column).unwrap_or(' ') == c);
            if !pattern.iter().enumerate().all(fits) {
                return None;
            }
        }
        let mut board = [' '; 9];
        for (cell, &(line, column)) in self.cells.iter().enumerate() {
            board[cell] = at(line, column).or(self.trims_lines.then_some(' '))?;
        }
        let strangers =
            (0..9).filter(|&cell| board[cell] != self.blanks[cell] && !self.is_either_mark(board[cell])).count();
        let is_bare = self.template.iter().flatten().all(Option::is_none);
        let is_row_wide = |&(line, _): &(usize, usize)| window[line].len() <= self.template[line].len() + 1;
        (if self.blanks_vary { shift == 0 && (!is_bare || self.cells.iter().all(is_row_wide)) } else { strangers <= 1 })
            .then_some(board)
    }
}
