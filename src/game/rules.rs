//! The rules, which all four dialogues share.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    X,
    O,
}

impl Mark {
    pub fn letter(self) -> char {
        match self {
            Mark::X => 'X',
            Mark::O => 'O',
        }
    }
}

/// A place on the board, 0 to 8 in reading order.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cell(usize);

impl Cell {
    pub fn from_spot(spot: i64) -> Option<Cell> {
        (1..=9).contains(&spot).then(|| Cell(spot as usize - 1))
    }

    pub fn from_row_and_column(row: i64, column: i64) -> Option<Cell> {
        let inside = (0..3).contains(&row) && (0..3).contains(&column);
        inside.then(|| Cell((row * 3 + column) as usize))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Players {
    /// One player fills the board, and lines do not count.
    One,
    Two,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Won(Mark),
    Full,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    NoSuchCell,
    Taken,
}

const LINES: [[usize; 3]; 8] = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];

pub struct Board {
    cells: [Option<Mark>; 9],
    players: Players,
}

impl Board {
    pub fn new(players: Players) -> Board {
        Board { cells: [None; 9], players }
    }

    pub fn cells(&self) -> [Option<Mark>; 9] {
        self.cells
    }

    pub fn moves_made(&self) -> usize {
        self.cells.iter().flatten().count()
    }

    pub fn to_move(&self) -> Mark {
        if self.players == Players::Two && self.moves_made() % 2 == 1 { Mark::O } else { Mark::X }
    }

    pub fn place(&mut self, Cell(index): Cell) -> Result<(), Refusal> {
        if self.cells[index].is_some() {
            return Err(Refusal::Taken);
        }
        self.cells[index] = Some(self.to_move());
        Ok(())
    }

    pub fn outcome(&self) -> Option<Outcome> {
        let winner = LINES.iter().find_map(|line| {
            let [first, second, third] = line.map(|index| self.cells[index]);
            first.filter(|_| first == second && second == third)
        });
        match winner {
            Some(mark) if self.players == Players::Two => Some(Outcome::Won(mark)),
            _ => (self.moves_made() == 9).then_some(Outcome::Full),
        }
    }
}
