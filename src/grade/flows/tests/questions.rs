//! One question for each distinct difference, whatever else a student has changed.

use crate::assignment::Assignment;
use crate::checks::tictactoe::{GameNotation, Handout};
use crate::checks::transcript::{AnyProgram, Comparer};
use crate::model::scripted::{Console, Scripted};
use crate::model::{Evidence, Pace, Program};

/// Each of the ten bits of a student's number is one change to their program.
fn assert_a_question_for_each_change<P: Program>(comparer: Comparer, program: impl Fn(usize) -> P) {
    // An odd multiplier makes all 300 combinations distinct.
    let class: Vec<usize> = (0..300).map(|student| student * 389 % 1024).collect();
    let mut sharing = std::collections::BTreeMap::<String, Vec<usize>>::new();
    for &student in &class {
        let mut evidence = Evidence::default();
        comparer.compare(&mut program(student), Pace::Fresh, &mut evidence).unwrap();
        let ids: std::collections::BTreeSet<String> = evidence.issues.into_iter().map(|found| found.id).collect();
        ids.into_iter().for_each(|id| sharing.entry(id).or_default().push(student));
    }
    assert_eq!(sharing.len(), 10);
    for bit in 0..10 {
        let changed: Vec<usize> = class.iter().copied().filter(|student| student >> bit & 1 == 1).collect();
        assert!(sharing.values().any(|students| *students == changed), "change {bit}");
    }
}

#[test]
fn three_hundred_programs_with_ten_differences_give_ten_questions() {
    const NAMES: [&str; 10] = ["Red", "Green", "Blue", "Pink", "Grey", "Black", "White", "Brown", "Gold", "Teal"];
    let program = |changes: usize| {
        Scripted::new(move |console: &mut Console| {
            let name = console("")?;
            Some((0..10).map(|n| format!("{} {} for {name}\n", NAMES[n], ["is", "reads"][changes >> n & 1])).collect())
        })
    };
    let cases = &[program(0).case("plain", "world"), program(0).case("other", "moon")];
    assert_a_question_for_each_change(
        Comparer { cases, comparison: &Default::default(), notation: &AnyProgram },
        program,
    );
}

fn solo(changes: usize, console: &mut Console) -> Option<String> {
    let pick = |bit: usize, old: &str, new: &str| [old, new][changes >> bit & 1].to_owned();
    let draw = |cells: &[i64]| {
        let rows = cells
            .chunks(3)
            .map(|row| format!(" {}{gap}{}{gap}{}\n", row[0], row[1], row[2], gap = pick(0, "  ", " | ")));
        pick(1, "", "The board:\n") + &rows.collect::<Vec<_>>().join(&pick(2, "", "--+--+--\n"))
    };
    let mut cells: Vec<i64> = (1..=9).collect();
    let mut screen = pick(3, "", "Welcome\n") + &draw(&cells);
    for turn in 5..14 {
        screen += &pick(4, "", &format!("Turn {turn}\n"));
        let spot = loop {
            let prompt = pick(5, "", "Please enter a free one\n") + &pick(6, "please enter spot: ", "Your move\n");
            match console(&(screen + &prompt))?.parse().unwrap() {
                spot @ 1..=9 => break spot,
                spot => screen = pick(7, "invalid entry. please try again\n", &format!("{spot} is no good\n")),
            }
        };
        cells[spot as usize - 1] = 0;
        screen = pick(8, "", &format!("You chose {spot}\n")) + &draw(&cells);
    }
    Some(screen + &pick(9, "", "Game over\n"))
}

#[test]
fn three_hundred_games_with_ten_differences_give_ten_questions() {
    let handout = Handout::named("solo").unwrap();
    let spec = Assignment::built_in(handout).unwrap().spec;
    let notation = &GameNotation { handout, judgement: &Default::default() };
    let comparer = Comparer { cases: &spec.cases, comparison: &spec.comparison, notation };
    assert_a_question_for_each_change(comparer, |changes| {
        Scripted::new(move |console: &mut Console| solo(changes, console))
    });
}
