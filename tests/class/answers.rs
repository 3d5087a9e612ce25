//! Wrong answers, and decisions that last, through the whole program. The rules of comparison are tested in memory.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use crate::course::{Course, assert_has, assert_lacks, changed};

const SQUARE: &str = "printf 'Side? '\nread side\necho \"Area: $((side * side))\"\n";

fn squares() -> Course {
    let course = Course::of_script_with(SQUARE, "five", "5\n");
    course.add_fixture("two", "2\n");
    course
}

fn result(course: &Course, student: &str) -> Value {
    serde_json::from_str(&course.read(&format!("hw5/results/{student}.json"))).unwrap()
}

#[test]
fn a_wrong_answer_or_a_crash_loses_its_fixture_unasked_but_can_be_overruled() {
    let course = squares();
    course.hand_in_script("doubles", &changed(SQUARE, "side * side", "side + side"));
    course.hand_in_script("crashes", "kill -SEGV $$\n");
    assert_has(&course.grade(), "0 pass, 2 fail");
    assert!(course.pairs().is_empty());
    assert_eq!([course.standing("doubles"), course.standing("crashes")], ["2 graded", "1 graded"]);
    let feedback = course.read("hw5/results/doubles.txt");
    ["Wrong answer", "| Side? 5\n   | Area: 25", "| Side? 5\n   | Area: 10"]
        .iter()
        .for_each(|part| assert_has(&feedback, part));

    let id = result(&course, "doubles")["findings"][0]["id"].clone();
    course.run(&["class", "hw5", "class", "--review", "all"]);
    assert_eq!(course.pairs().keys().filter(|name| name.contains(id.as_str().unwrap())).count(), 1);
    course.write("hw5/decisions.toml", format!("format = 1\n[[decided]]\ndecision = \"accept\"\nid = {id}\n"));
    course.grade();
    assert_eq!(course.cells("doubles", &["score", "verdict"]), "3 pass");
}

#[test]
fn a_question_on_which_no_points_hang_is_not_asked() {
    let course = squares();
    course.hand_in_script("twice", &changed(SQUARE, "Side", "Length").replace("Area", "Surface"));
    course.grade();
    let id = result(&course, "twice")["differences"][0]["id"].clone();
    assert_eq!(course.pairs().len(), 2);
    course.write("hw5/decisions.toml", format!("format = 1\n[[decided]]\ndecision = \"reject\"\nid = {id}\n"));
    assert_lacks(&course.grade(), "to make");
    assert_eq!(course.standing("twice"), "1 graded");
}

#[test]
fn the_first_releases_decisions_hold_for_right_runs_only() {
    let course = Course::of_script_with("read a\nread b\necho \"Larger: $((a > b ? a : b))\"\n", "up", "3\n8\n");
    course.add_fixture("down", "70\n20\n");
    course.hand_in_script("right", "read a\nread b\necho \"Top: $((a > b ? a : b))\"\n");
    course.hand_in_script("second", "read a\nread b\necho \"Top: $b\"\n");
    for (decision, standings) in [("accept", ["3 graded", "2 graded"]), ("reject", ["1 graded", "1 graded"])] {
        // As the first release named `Top: <typed>` in place of `Larger: <typed>`.
        course.write(
            "hw5/decisions.toml",
            format!("format = 1\n[[decided]]\ndecision = \"{decision}\"\nid = \"9d53aaa990bf30fb\"\n"),
        );
        course.grade();
        assert_eq!([course.standing("right"), course.standing("second")], standings);
    }
}

#[test]
fn a_chmod_loses_no_decision() {
    let course = squares();
    course.hand_in_script("reworded", &changed(SQUARE, "Area", "Surface"));
    course.grade();
    for entry in fs::read_dir(course.path("hw5/review")).unwrap() {
        let path = entry.unwrap().path();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o660)).unwrap();
        if path.extension().unwrap() == "new" {
            fs::remove_file(path).unwrap();
        }
    }
    course.grade();
    assert_eq!(course.standing("reworded"), "1 graded");
}

#[test]
fn a_tab_in_a_fixture_is_typed_and_found_again() {
    let counter = "printf 'Words? '\nread first second\necho \"$second\"\n";
    let course = Course::of_script_with(counter, "tab", "one\ttwo\n");
    course.hand_in_script("same", counter);
    course.grade();
    assert_eq!(course.standing("same"), "2 graded");
}

#[test]
fn a_slip_in_the_settings_of_comparison_is_refused() {
    let course = squares();
    course.hand_in_script("same", SQUARE);
    course.set("# any_value = [\"Steps taken\"]", "any_value = [\"Volume\"]");
    assert_has(&course.refused(&["class", "hw5", "class"]), "no golden transcript holds this text");
    course.set("# tolerance = 0.001", "tolerance = -1");
    assert_has(&course.refused(&["class", "hw5", "class"]), "the tolerance must be a number from 0 up");
}
