//! An assignment that is no game, graded by a reference's transcripts.

use std::fs;

use crate::common::has;
use crate::course::{Course, changed};

const LAB: &str = include_str!("programs/lab.py");

const TOTAL: (&str, &str) = ("Sum:", "Total:");
/// Only the hidden fixture shows it.
const IGNORES_SIGNS: (&str, &str) = ("max(first, second)", "max(first, second, key=abs)");

fn lab(submissions: &[(&str, &str)]) -> Course {
    let files = [
        ("hw/solution.py", LAB),
        ("hw/fixtures/rising.txt", "3\n4\n"),
        ("hw/fixtures/falling.txt", "20\n10\n"),
        ("hw/fixtures/secret-negative.txt", "-50\n8\n"),
    ];
    let course = Course::new("lab", &[&files, submissions].concat());
    course.run("init hw --reference hw/solution.py");
    let settings = changed(&course.read("hw/assignment.toml"), &[("hidden = []", "hidden = [\"secret-*\"]")]);
    fs::write(course.path("hw/assignment.toml"), settings).unwrap();
    course
}

#[test]
fn a_class() {
    if !has(&["python3"]) {
        return;
    }
    let course = lab(&[
        ("class/right.py", LAB),
        ("class/reworded.py", &changed(LAB, &[TOTAL, ("First number", "Number")])),
        ("class/multiplies.py", &changed(LAB, &[("first + second", "first * second")])),
        ("class/ignores-signs.py", &changed(LAB, &[TOTAL, IGNORES_SIGNS])),
        ("class/gives-up.py", &changed(LAB, &[("print(\"Larger", "raise SystemExit(1)\nprint(\"Larger")])),
    ]);
    course.pin("init", &(course.read("hw/assignment.toml") + &course.show("hw/snapshots", &[".snap"])));
    course.pin_class(&["multiplies", "May any of these", "Larger: -50"]);
}

#[test]
fn a_hidden_fixture_in_every_format() {
    if !has(&["python3"]) {
        return;
    }
    let course = lab(&[("student.py", &changed(LAB, &[IGNORES_SIGNS]))]);
    course.pin_every_format("hidden", "check student.py --assignment hw");
}
