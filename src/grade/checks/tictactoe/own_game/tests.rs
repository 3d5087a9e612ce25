use super::super::position::Position;
use super::*;
use crate::model::scripted::{Console, Scripted};
use crate::model::{Pace, Program};

const CHESS: [&str; 9] = ["a3", "b3", "c3", "a2", "b2", "c2", "a1", "b1", "c1"];
const COMMAS: [&str; 9] = ["1,1", "1,2", "1,3", "2,1", "2,2", "2,3", "3,1", "3,2", "3,3"];
const KEYPAD: [&str; 9] = ["7", "8", "9", "4", "5", "6", "1", "2", "3"];

/// A game that takes any spelling of its cells, and shows one in its prompt.
fn game(cells: [&'static str; 9], marks: [char; 2], names: usize) -> impl Program {
    Scripted::new(move |console: &mut Console| {
        (0..names).try_for_each(|_| console("Your name: ").map(drop))?;
        let (mut position, mut complaint) = (Position::start(Rules::TwoPlayers), "");
        loop {
            let mark = |cell: usize| position.owner(cell).map_or(' ', |side| marks[side]);
            let board = [0, 3, 6]
                .map(|at| format!(" {} | {} | {}\n", mark(at), mark(at + 1), mark(at + 2)))
                .join("-----------\n");
            if position.outcome().is_some() {
                return Some(format!("{board}Over: {:?}\n", position.outcome()));
            }
            let typed =
                console(&format!("{complaint}{board}{} to move, as in {}: ", marks[position.to_move()], cells[0]))?;
            let cell = position.moves().find(|&cell| parts(cells[cell]) == parts(&typed));
            (position, complaint) = cell.map_or((position, "Not there.\n"), |cell| (position.after(cell), ""));
        }
    })
}

fn expected(cells: [&str; 9], first: char, opening_lines: usize) -> OwnGame {
    OwnGame { first: Some(first), opening_lines, ..OwnGame::with_moves(&cells.map(String::from)) }
}

#[test]
fn a_reference_gives_its_moves_as_its_prompt_spells_them_and_fixtures_in_them() {
    for (cells, marks, names, too_high) in [(CHESS, ['O', 'X'], 0, "d2"), (COMMAS, ['X', 'O'], 2, "4,2")] {
        let learned = learn_from_reference(&mut game(cells, marks, names), &[]).unwrap().unwrap();
        assert_eq!(learned.game, expected(cells, marks[0], names));
        assert_eq!((learned.fixtures.len(), learned.notes.len()), (9, 0));
        let (name, lines) = &learned.fixtures[7];
        assert_eq!((&**name, &*lines[names + 1]), ("refuses-too-high", too_high));
        let actions: Vec<_> = learned.game.entries(lines).into_iter().take(3).collect();
        let due = [Action::Move(0), Action::Bad(Mistake::TooHigh(0)), Action::Move(3)];
        assert_eq!(actions, due.map(Some).into_iter().zip(names..).collect::<Vec<_>>());
    }
}

#[test]
fn a_sample_gives_its_moves_though_its_spaces_are_lost() {
    for (cells, marks, names) in [(CHESS, ['O', 'X'], 0), (COMMAS, ['X', 'O'], 2), (KEYPAD, ['X', 'O'], 1)] {
        let moves = [0, 0, 5, 1, 4, 2].map(|cell| cells[cell]);
        let lines: Vec<String> = ["Ann", "Bob"][..names].iter().chain(&moves).map(|line| line.to_string()).collect();
        let mut run = game(cells, marks, names).play(Pace::Fresh, &lines, false).unwrap();
        run.steps
            .iter_mut()
            .for_each(|step| step.text = pattern!(r"(?m)^ +| +( )").replace_all(&step.text, "$1").into_owned());
        assert_eq!(learn_from_sample(&[&run]), Some(expected(cells, marks[0], names)));
        run.steps[names + 4].text = run.steps[names + 1].text.clone();
        assert_eq!(learn_from_sample(&[&run]), None);
    }
}

#[test]
fn its_file_reads_back() {
    let game = expected(COMMAS.map(|cell| if cell == "1,1" { "1\n1" } else { cell }), 'O', 2);
    assert_eq!(toml::from_str::<OwnGame>(&game.render()).unwrap(), game);
}
