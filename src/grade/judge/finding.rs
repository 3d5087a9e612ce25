//! What the judge can hold against a program.

use std::fmt;

use serde::{Deserialize, Serialize};

/// In the order in which a student should mend them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    BuildFailed,
    WrongBoard,
    LegalRefused,
    Crash,
    Hang,
    MissedWin,
    FalseWin,
    WrongWinner,
    FalseTie,
    MissedTie,
    WrongLength,
    OccupiedAccepted,
    InvalidAccepted,
    TurnLost,
    WrongInputScheme,
    WrongFirstPlayer,
    MarkerNotNamed,
    NoFinalBoard,
    RemarkAccepted,
    LetterTrouble,
    EndOfInputTrouble,
    ExitCode,
    WindowsOnly,
}

impl Kind {
    pub fn is_advisory(self) -> bool {
        self > Kind::TurnLost
    }

    pub fn costs_points(self) -> bool {
        self <= Kind::MarkerNotNamed
    }

    pub fn can_be_waived(self) -> bool {
        (Kind::OccupiedAccepted..=Kind::MarkerNotNamed).contains(&self)
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// A part of the game, for partial credit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Area {
    /// It draws three rows of three.
    Grid,
    /// The board starts out right.
    Start,
    /// Each mark goes where it was asked to.
    Board,
    Turns,
    Wins,
    Ties,
    BadMoves,
    /// It takes moves and names players as the handout says.
    Handout,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    pub advisory: bool,
    pub area: Area,
    /// The lines that show it, as this program takes them.
    pub input: Vec<String>,
    pub message: String,
    /// The three rows of the board as it should then be, with `.` for a free cell.
    pub board: Vec<String>,
    /// The last that the program showed, or the compiler's errors.
    pub screen: String,
}

impl Finding {
    /// One that no game is needed to show.
    pub fn plain(kind: Kind, area: Area, message: impl Into<String>, screen: impl Into<String>) -> Finding {
        let (message, screen) = (message.into(), screen.into());
        Finding { kind, advisory: kind.is_advisory(), area, input: Vec::new(), message, board: Vec::new(), screen }
    }
}
