//! Everything that the game prints, handout by handout.

use super::entry::Notation;
use super::rules::{Board, Mark, Outcome};

pub struct Dialogue {
    pub greeting: &'static str,
    /// Players who are not asked go by their marks.
    pub name_questions: &'static [&'static str],
    pub notation: Notation,
    pub draw: fn(&Board) -> String,
    pub prompt: fn(&str) -> String,
    pub no_such_cell: &'static str,
    pub taken: &'static str,
    pub redraws_after_refusal: bool,
    pub verdict: fn(Outcome, &[String; 2]) -> String,
}

pub const CLASSIC: Dialogue = Dialogue {
    greeting: "",
    name_questions: &[],
    notation: Notation::Spot,
    draw: |board| {
        let rows = rows(board, |spot, mark| mark.map_or(spot, Mark::letter));
        rows.map(|[a, b, c]| format!("{a}|{b}|{c}\n")).join("-----\n")
    },
    prompt: |name| format!("Player {name}, choose a spot (1-9): "),
    no_such_cell: "That is not a spot. Enter one number from 1 to 9.\n",
    taken: "That spot is taken. Choose a free one.\n",
    redraws_after_refusal: false,
    verdict: |outcome, names| match outcome {
        Outcome::Won(mark) => format!("Player {} wins!\n", names[mark as usize]),
        Outcome::Full => "It's a draw!\n".to_owned(),
    },
};

pub const SOLO: Dialogue = Dialogue {
    greeting: "",
    name_questions: &[],
    notation: Notation::Spot,
    draw: |board| {
        let rows = rows(board, |spot, mark| mark.map_or(spot, |_| '0'));
        rows.map(|[a, b, c]| format!(" {a}  {b}  {c}\n")).concat()
    },
    prompt: |_| "please enter spot: ".to_owned(),
    no_such_cell: "invalid entry. please try again\n",
    taken: "invalid entry. please try again\n",
    redraws_after_refusal: false,
    verdict: |_, _| String::new(),
};

pub const ROWCOL: Dialogue = Dialogue {
    greeting: "Instructions: Fill in a complete row, column or\n\
               diagonal with either X's or O's to win\n\
               Recall that array indices start at 0!\n",
    name_questions: &[],
    notation: Notation::RowAndColumn,
    draw: |board| {
        let rows = rows(board, |_, mark| mark.map_or(' ', Mark::letter));
        rows.map(|[a, b, c]| format!("{a} | {b} | {c}\n")).join("----------\n")
    },
    prompt: |name| format!("Player {name}--> Enter a row and column: "),
    no_such_cell: "",
    taken: "",
    redraws_after_refusal: false,
    verdict: |outcome, names| match outcome {
        Outcome::Won(mark) => {
            format!("Game over!\nCongratulations player {}, you won!!!\n", names[mark as usize])
        }
        Outcome::Full => "Game over!\nThere was a tie\n".to_owned(),
    },
};

pub const NAMED: Dialogue = Dialogue {
    greeting: "",
    name_questions: &["Player #1, enter your name.\n", "Player #2, enter your name.\n"],
    notation: Notation::RowAndColumn,
    draw: |board| {
        let rows = rows(board, |_, mark| mark.map_or('_', Mark::letter));
        // The handout's program prints a space after every cell, the last one too.
        let numbered = (0..).zip(rows).map(|(row, [a, b, c])| format!("{row} {a} {b} {c} \n"));
        format!("  0 1 2\n{}", numbered.collect::<String>())
    },
    prompt: |name| format!("{name}, Enter the row(0-2) and column(0-2) of your move.\n"),
    no_such_cell: "Sorry, those are invalid entries.\n",
    taken: "Sorry, that square is taken.\n",
    redraws_after_refusal: true,
    verdict: |outcome, names| match outcome {
        Outcome::Won(mark) => {
            format!("Congratulations, {}, you have won the game.\n", names[mark as usize])
        }
        Outcome::Full => "Both of you played to a tie.\n".to_owned(),
    },
};

/// `show` gets each cell's spot number and its mark.
fn rows(board: &Board, show: fn(char, Option<Mark>) -> char) -> [[char; 3]; 3] {
    let cells = board.cells();
    [0, 3, 6].map(|start| [0, 1, 2].map(|i| show(char::from(b'1' + start + i), cells[usize::from(start + i)])))
}
