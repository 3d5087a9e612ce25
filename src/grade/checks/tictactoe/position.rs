//! The judge's own statement of the rules. Cells are 0 to 8 in reading order; side 0 moves first.

pub const CENTRE: usize = 4;
pub const LINES: [(u16, &str); 8] = [
    (0o007, "top row"),
    (0o070, "middle row"),
    (0o700, "bottom row"),
    (0o111, "left column"),
    (0o222, "middle column"),
    (0o444, "right column"),
    (0o421, "diagonal from the top left"),
    (0o124, "diagonal from the top right"),
];
pub const CELL_NAMES: [&str; 9] = [
    "top left",
    "top middle",
    "top right",
    "middle left",
    "centre",
    "middle right",
    "bottom left",
    "bottom middle",
    "bottom right",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Rules {
    TwoPlayers,
    /// One side fills the board, and lines do not count.
    Solo,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Won(usize),
    Full,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub rules: Rules,
    /// One bit for each cell that a side holds.
    pub held: [u16; 2],
}

impl Position {
    pub fn start(rules: Rules) -> Position {
        Position { rules, held: [0, 0] }
    }

    /// `None` if a move is illegal, or comes after the end.
    pub fn reached_by(rules: Rules, moves: &[usize]) -> Option<Position> {
        let step =
            |position: Position, &cell: &usize| position.moves().any(|free| free == cell).then(|| position.after(cell));
        moves.iter().try_fold(Position::start(rules), step)
    }

    pub fn marks(self) -> usize {
        (self.held[0] | self.held[1]).count_ones() as usize
    }

    pub fn to_move(self) -> usize {
        if self.rules == Rules::Solo { 0 } else { self.marks() % 2 }
    }

    pub fn owner(self, cell: usize) -> Option<usize> {
        self.held.iter().position(|held| held >> cell & 1 == 1)
    }

    pub fn free_cells(self) -> impl Iterator<Item = usize> {
        (0..9).filter(move |&cell| self.owner(cell).is_none())
    }

    pub fn moves(self) -> impl Iterator<Item = usize> {
        self.free_cells().take(if self.outcome().is_some() { 0 } else { 9 })
    }

    pub fn after(self, cell: usize) -> Position {
        self.with(cell, self.to_move())
    }

    pub fn with(mut self, cell: usize, side: usize) -> Position {
        self.held[1 - side] &= !(1 << cell);
        self.held[side] |= 1 << cell;
        self
    }

    /// Indices into `LINES`.
    pub fn lines_of(self, side: usize) -> impl Iterator<Item = usize> {
        (0..8).filter(move |&line| self.rules == Rules::TwoPlayers && self.held[side] & LINES[line].0 == LINES[line].0)
    }

    pub fn outcome(self) -> Option<Outcome> {
        let winner = (0..2).find(|&side| self.lines_of(side).next().is_some());
        winner.map(Outcome::Won).or((self.marks() == 9).then_some(Outcome::Full))
    }

    /// Whether every way of playing on ends in a tie.
    pub fn is_dead(self) -> bool {
        match self.outcome() {
            Some(outcome) => outcome == Outcome::Full,
            None => self.rules == Rules::TwoPlayers && self.moves().all(|cell| self.after(cell).is_dead()),
        }
    }

    /// The position once the only free cell is filled.
    pub fn filled(self) -> Option<Position> {
        self.moves().next().filter(|_| self.marks() == 8).map(|cell| self.after(cell))
    }

    /// Moves that end the game as late as possible, in a win if that can be.
    pub fn longest_ending(self) -> Vec<usize> {
        let mut best = Vec::new();
        for cell in self.moves() {
            let rest = [vec![cell], self.after(cell).longest_ending()].concat();
            let end = rest.iter().fold(self, |position, &cell| position.after(cell));
            let is_ideal = end.marks() == 9 && (self.rules == Rules::Solo || end.outcome() != Some(Outcome::Full));
            if is_ideal {
                return rest;
            }
            if rest.len() > best.len() {
                best = rest;
            }
        }
        best
    }
}
