//! What students must not see, and text that must stay text.

use crate::common::has;
use crate::course::{Course, GREETER, assert_has, assert_lacks};

#[test]
fn feedback_holds_no_hidden_fixture_and_no_other_student() {
    let course = Course::greeter();
    course.add_fixture("secret-case", "swordfish\n");
    course.set("hidden = []", "hidden = [\"secret-*\"]");
    course.hand_in_greeter("differs-always", "Hello", "Howdy");
    course.hand_in_greeter("differs-too", "Hello", "Howdy");
    course.hand_in_greeter("tells", "echo Bye", "echo Bye; [ $name = world ] || echo \"It was $name\"");
    course.hand_in_greeter("crashes", "echo Bye", "echo Bye; [ $name = world ] || kill -SEGV $$");
    course.grade();
    let students = ["differs-always", "differs-too", "tells", "crashes"];
    for student in students {
        let feedback = ["json", "txt"].map(|ending| course.read(&format!("hw5/results/{student}.{ending}"))).concat();
        let others = students.into_iter().filter(|&other| other != student);
        others.chain(["swordfish", "secret"]).for_each(|word| assert_lacks(&feedback, word));
    }
    assert_has(&course.read("hw5/results/tells.txt"), "differs in a hidden test");
    assert_has(&course.read("hw5/results/report.html"), "It was swordfish");
}

#[test]
fn names_and_output_stay_text() {
    if !has(&["cargo-insta"]) {
        return;
    }
    let course = Course::greeter();
    let names =
        ["=SUM(1,2)", "@x", "a\": {b} #'", "--- &a *b", "\x1b[2Jclear\x07", "two\nlines", "\u{202e}flip", "Zoë 🙂"];
    for name in names {
        course.hand_in_greeter(name, "echo Bye", r"printf '%s\n\033]0;title\007\377\000: {\n' ---");
    }
    course.write("class/+\x1b[31m.zip", "not a zip");
    let mut everything = course.grade();
    everything.extend(course.pairs().into_values().chain(course.files_in("hw5/results").into_values()));
    course.insta(&["accept"]);
    assert_has(&course.grade(), "8 graded, 0 pending, 1 unscored");
    everything += &course.read("hw5/decisions.toml");
    assert_eq!(everything.chars().find(|&c| (c.is_control() && c != '\n') || c == '\u{202e}'), None);

    for name in ["hw5/results/grades.csv", "hw5/points.csv"] {
        let rows: Vec<_> = csv::Reader::from_path(course.path(name)).unwrap().records().map(Result::unwrap).collect();
        assert_eq!(rows.len(), names.len() + 1);
        assert_eq!(rows.iter().flatten().find(|cell| cell.starts_with(['=', '+', '-', '@'])), None);
    }
    course.write("hw5/points.csv", "student,builds\n\"'=SUM(1,2)\",0.5\n");
    course.grade();
    assert_eq!(course.standing("'=SUM(1,2)"), "1.5 graded");
}

#[test]
fn a_student_named_like_a_result_file_replaces_none() {
    let course = Course::greeter();
    ["grades", "report", "gradebook"].iter().for_each(|student| course.hand_in_script(student, GREETER));
    course.write("book.txt", "Username,hw5\ngradebook,\n");
    course.run(&["class", "hw5", "class", "--gradebook", "book.txt"]);
    assert_has(&course.read("hw5/results/gradebook.txt"), "Score: 2 of 2");
    assert_eq!(course.read("hw5/results/gradebook.csv"), "Username,hw5\ngradebook,2\n");
    assert_eq!(course.standing("grades"), "2 graded");
}
