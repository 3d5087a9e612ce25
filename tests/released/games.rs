//! Tic-tac-toe, judged by its rules.

use crate::common::has;
use crate::course::{Course, changed};

const SOLO: &str = include_str!("programs/solo.py");
const CLASSIC: &str = include_str!("programs/classic.py");

const TAKES_ZERO: (&str, &str) = ("1 <= int(entry)", "0 <= int(entry)");
const CAPITAL: (&str, &str) = ("please enter", "Please enter");
const NO_RIGHT_COLUMN: (&str, &str) = (" (2, 5, 8),", "");
/// Python reports this error without quoting the line, and in the same words in every version.
const BROKEN: &str = "# coding: none\n";
const UNSURE: &str = "while True:\n    input('Your name? ')\n";

#[test]
fn a_solo_class() {
    if !has(&["python3"]) {
        return;
    }
    let rewording =
        [CAPITAL, ("invalid entry. please try again", "Nope!"), ("board = init", "print('Hi')\nboard = init")];
    let files = [
        ("class/right/game.py", SOLO),
        ("class/right/report.md", "The board is a list.\n"),
        ("class/faulty/game.py", &changed(SOLO, &[TAKES_ZERO, CAPITAL])),
        ("class/reworded/game.py", &changed(SOLO, &rewording)),
        ("class/broken/game.py", BROKEN),
        ("class/unsure/game.py", UNSURE),
        ("class/refused.zip", "not a zip"),
    ];
    let course = Course::new("solo", &files);
    course.pin("init", &(course.run("init hw --variant solo") + &course.read("hw/assignment.toml")));
    course.pin_class(&["Nope!", "invalid-accepted", "build-failed"]);
}

/// The faulty program has an item that passes, one that fails and one that is pending.
#[test]
fn solo_in_every_format() {
    if !has(&["python3"]) {
        return;
    }
    let faulty = changed(SOLO, &[TAKES_ZERO, CAPITAL]);
    let course = Course::new("solo", &[("faulty.py", &faulty), ("broken.py", BROKEN)]);
    course.pin_every_format("faulty", "check faulty.py --variant solo");
    course.pin_every_format("broken", "check broken.py --variant solo");
}

#[test]
fn verdicts_without_a_rubric() {
    if !has(&["python3"]) {
        return;
    }
    let course = Course::new("verdict", &[("right.py", SOLO), ("unsure.py", "print('Usage: game MODE')\n")]);
    course.pin("right", &course.run("check right.py"));
    course.pin_every_format("unsure", "check unsure.py");
}

#[test]
fn a_two_player_class() {
    if !has(&["python3"]) {
        return;
    }
    let faulty = changed(CLASSIC, &[NO_RIGHT_COLUMN, ("XOXOXOXOX", "OXOXOXOXO")]);
    let course = Course::new("classic", &[("class/right/game.py", CLASSIC), ("class/faulty/game.py", &faulty)]);
    course.pin("init", &(course.run("init hw --variant classic") + &course.read("hw/assignment.toml")));
    course.pin_class(&["missed-win"]);
}
