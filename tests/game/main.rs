//! The game, apart from its golden transcripts.

mod command_line;
mod every_game;
mod move_files;

use ttt::{Ending, Lines, Variant};

fn play(variant: Variant, moves: &[u8]) -> (Ending, String) {
    let mut screen = Vec::new();
    let ending = ttt::play(variant, &mut Lines::new(moves), &mut screen, true).unwrap();
    (ending, String::from_utf8(screen).unwrap())
}
