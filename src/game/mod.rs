//! One game, from the greeting to the verdict.

mod console;
mod dialogue;
mod entry;
mod error;
mod hint;
mod lines;
mod rules;
mod variant;

use std::io::{BufRead, Write};

use console::{Console, Stop};
use dialogue::Dialogue;
pub use error::Error;
pub use lines::Lines;
use rules::{Board, Refusal};
pub use variant::Variant;

/// How a game came to its end.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// Somebody won, or the board is full.
    Finished,
    /// The input ended first.
    #[non_exhaustive]
    OutOfInput {
        /// One line for the player, with the likely cause when there is one.
        message: String,
    },
}

/// Plays one game. With `echo`, each entry is written out as it is consumed, as a terminal would show it.
///
/// `output` is flushed before any read that could block, so it may be buffered.
pub fn play<R: BufRead, W: Write>(
    variant: Variant,
    input: &mut Lines<R>,
    output: &mut W,
    echo: bool,
) -> Result<Ending, Error> {
    let mut console = Console::new(input, output, echo);
    let mut board = Board::new(variant.players());
    let ending = match converse(variant, &mut console, &mut board) {
        Ok(()) => Ok(Ending::Finished),
        Err(Stop::OutOfInput) => Ok(Ending::OutOfInput { message: console.clues.explain(variant, board.moves_made()) }),
        Err(Stop::Failed(error)) => Err(error),
    };
    let closed = console.close();
    ending.and_then(|ending| closed.map(|()| ending))
}

fn converse<R: BufRead, W: Write>(
    variant: Variant,
    console: &mut Console<R, W>,
    board: &mut Board,
) -> Result<(), Stop> {
    let dialogue = variant.dialogue();
    console.say(dialogue.greeting)?;
    let mut names = ["X".to_owned(), "O".to_owned()];
    for (name, question) in names.iter_mut().zip(dialogue.name_questions) {
        console.say(question)?;
        *name = console.read_name()?;
    }
    loop {
        console.say(&(dialogue.draw)(board))?;
        if let Some(outcome) = board.outcome() {
            return console.say(&(dialogue.verdict)(outcome, &names));
        }
        let name = &names[board.to_move() as usize];
        take_turn(dialogue, console, board, name)?;
    }
}

fn take_turn<R: BufRead, W: Write>(
    dialogue: &Dialogue,
    console: &mut Console<R, W>,
    board: &mut Board,
    name: &str,
) -> Result<(), Stop> {
    loop {
        console.say(&(dialogue.prompt)(name))?;
        let entry = console.read_move(dialogue.notation)?;
        let cell = entry.cell(dialogue.notation).ok_or(Refusal::NoSuchCell);
        let Err(refusal) = cell.and_then(|cell| board.place(cell)) else {
            return Ok(());
        };
        console.say(match refusal {
            Refusal::NoSuchCell => dialogue.no_such_cell,
            Refusal::Taken => dialogue.taken,
        })?;
        if dialogue.redraws_after_refusal {
            console.say(&(dialogue.draw)(board))?;
        }
    }
}
