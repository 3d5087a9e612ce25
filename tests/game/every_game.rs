//! All 255,168 games, against a statement of the rules that shares nothing with the game's own.

use ttt::{Ending, Variant};

/// Three cells are in line exactly when their numbers in this magic square add up to 15.
const MAGIC_SQUARE: [u8; 9] = [2, 7, 6, 9, 5, 1, 4, 3, 8];

fn last_mover_has_won(moves: &[usize]) -> bool {
    let held: Vec<u8> = moves.iter().rev().step_by(2).map(|&cell| MAGIC_SQUARE[cell]).collect();
    held.iter().any(|a| held.iter().any(|b| held.iter().any(|c| a < b && b < c && a + b + c == 15)))
}

fn explore(moves: &mut Vec<usize>, tally: &mut [u32; 3]) {
    let result = match moves.len() {
        length if last_mover_has_won(moves) => (length + 1) % 2,
        9 => 2,
        _ => {
            for cell in 0..9 {
                if !moves.contains(&cell) {
                    moves.push(cell);
                    explore(moves, tally);
                    moves.pop();
                }
            }
            return;
        }
    };
    let mut cells: Vec<char> = ('1'..='9').collect();
    let mut typed = String::new();
    for (turn, &cell) in moves.iter().enumerate() {
        typed.extend([cells[cell], '\n']);
        cells[cell] = ['X', 'O'][turn % 2];
    }
    let rows: Vec<_> = cells.chunks(3).map(|row| format!("{}|{}|{}\n", row[0], row[1], row[2])).collect();
    let last_screen = rows.join("-----\n") + ["Player X wins!\n", "Player O wins!\n", "It's a draw!\n"][result];

    let (ending, screen) = super::play(Variant::Classic, typed.as_bytes());
    assert_eq!(ending, Ending::Finished, "{moves:?}");
    assert!(screen.ends_with(&last_screen), "{moves:?}\n{screen}");
    assert_eq!(screen.matches("choose a spot").count(), moves.len(), "{moves:?}");
    tally[result] += 1;
}

#[test]
fn every_game_ends_on_the_right_move_with_the_right_board_and_verdict() {
    let mut tally = [0; 3];
    explore(&mut Vec::new(), &mut tally);
    assert_eq!(tally, [131_184, 77_904, 46_080]);
}
