//! Nothing is lost or stale, whoever else works on the folder.

use serde_json::json;

use super::{Desk, ann_and_bob, style};
use crate::course::{GREETER, assert_has, assert_lacks, wait_until};

#[test]
fn another_tab_a_spreadsheet_and_a_class_run_overwrite_nothing() {
    let course = ann_and_bob();
    course.write("book.csv", "Username,hw5\nann,\nbob,\n");
    let desk = Desk::start(&course, &["class", "--gradebook", "book.csv"]);
    let in_the_spreadsheet = course.read("hw5/points.csv");
    desk.change(style(0, "", "1,5"));
    assert_eq!(course.read("hw5/results/gradebook.csv"), "Username,hw5\nann,3.5\nbob,\n");

    assert_has(&desk.try_change(style(0, "", "3")).body, "changed elsewhere");
    assert_has(&desk.try_change(style(0, "1.5", "4")).body, "not a number from 0 to 3");
    assert_eq!(course.standing("ann"), "3.5 graded");

    course.write("hw5/points.csv", in_the_spreadsheet.replace("bob,bob,", "bob,bob,2"));
    assert_has(&desk.get("list").body, "style was put back to");
    assert_eq!(course.read("hw5/results/gradebook.csv"), "Username,hw5\nann,3.5\nbob,4\n");

    // Emptying a cell of the present file is meant.
    course.edit("hw5/points.csv", "ann,ann,1.5", "ann,ann,");
    course.grade();
    desk.change(style(1, "2", "3"));
    assert_eq!(course.read("hw5/results/gradebook.csv"), "Username,hw5\nann,\nbob,5\n");
    wait_until(|| course.path("hw5/results/report.html").exists());
    assert_has(&course.read("hw5/results/report.html"), "<b>5</b>");

    course.edit("hw5/points.csv", "ann,ann,", "ann,ann,many");
    assert_has(&desk.get("student/0").body, "Nothing can be saved");
    assert_has(&desk.try_change(style(1, "3", "1")).body, "line 2: `many` is not a number");
    course.edit("hw5/points.csv", "many", "");
    course.set("points = 3", "points = 4");
    assert_lacks(&desk.get("student/0").body, "Nothing can be saved");
    assert_eq!(course.cells("bob", &["score", "max_score"]), "5 6");

    course.hand_in_script("cy", GREETER);
    course.grade();
    assert_has(&desk.try_change(style(0, "", "1")).body, "other submissions have been graded");
    assert_eq!(course.standing("cy"), "2 pending");
}

#[test]
fn changes_from_many_tabs_at_once_all_outlast_a_kill() {
    let course = ann_and_bob();
    (0..6).for_each(|number| course.hand_in_script(&format!("s{number}"), GREETER));
    let desk = Desk::start(&course, &["class"]);
    std::thread::scope(|scope| {
        scope.spawn(|| course.grade());
        for student in 0..8 {
            let desk = &desk;
            scope.spawn(move || desk.change(style(student, "", "2")));
        }
    });
    drop(desk);
    assert_has(&course.grade(), "8 graded");
}

#[test]
fn what_was_given_before_a_resubmission_can_be_kept_dropped_and_brought_back() {
    let course = ann_and_bob();
    course.write("hw5/points.csv", "student,style,adjust\nann,1,-1\n");
    course.grade();
    course.hand_in_script("ann", &format!("# Tidier.\n{GREETER}"));
    let desk = Desk::start(&course, &["class"]);
    assert_has(&desk.get("student/0").body, "Handed in again");
    let settle = |keep| json!([{"step": "settle", "student": 0, "keep": keep}]);
    for (steps, standing) in
        [(settle(true), "2 graded"), (settle(false), "2 pending"), (style(0, "", "1"), "3 pending")]
    {
        let undo = desk.change(steps);
        assert_eq!(course.standing("ann"), standing);
        desk.change(undo);
        assert_eq!(course.standing("ann"), "2 pending");
        assert_has(&desk.get("student/0").body, "adjust -1; style 1.");
    }
}
