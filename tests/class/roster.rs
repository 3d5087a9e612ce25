//! Students who come, leave, share a name or hand in nothing.

use std::fs;

use crate::course::{Course, GREETER, assert_has, assert_lacks};

#[test]
fn an_empty_attempt_leaves_the_earlier_work_for_a_person_to_confirm() {
    let course = Course::greeter();
    course.write("class/HW_ann_attempt_2026-03-01-09-00-00_main.sh", GREETER);
    course.write("class/HW_ann_attempt_2026-03-02-09-00-00.txt", "Name: Ann (ann)\n");
    assert_has(&course.grade(), "an empty attempt followed the one that was graded: ann\n");
    assert_eq!(course.standing("ann"), "2 pending");
    course.write("hw5/points.csv", "student,adjust\nann,0\n");
    assert_lacks(&course.grade(), "empty attempt");
    assert_eq!(course.standing("ann"), "2 graded");
}

#[test]
fn a_namesake_takes_neither_the_id_nor_the_points() {
    let course = Course::greeter_with_style();
    ["ann", "bob"].iter().for_each(|student| course.hand_in_script(student, GREETER));
    course.write("hw5/points.csv", "student,style\nann,3\n");
    course.grade();
    course.hand_in_script("Ann", GREETER);
    course.grade();
    let grades = course.read("hw5/results/grades.csv");
    let namesake = grades.lines().nth(1).unwrap().split(',').next().unwrap();
    assert_has(namesake, "Ann-");
    assert_eq!(["ann", namesake].map(|id| course.standing(id)), ["5 graded", "2 pending"]);
    fs::remove_dir_all(course.path("class/ann")).unwrap();
    course.grade();
    assert_eq!(course.standing(namesake), "2 pending");
}

#[test]
fn the_feedback_of_one_who_has_left_is_set_aside_until_they_return() {
    let course = Course::greeter();
    ["ann", "bob"].iter().for_each(|student| course.hand_in_script(student, GREETER));
    course.grade();
    ["notes.txt", "notes.json"].iter().for_each(|name| course.write(&format!("hw5/results/{name}"), "{}"));
    let feedback = course.read("hw5/results/bob.txt");
    fs::remove_dir_all(course.path("class/bob")).unwrap();
    assert_has(&course.grade(), "now in hw5/results/not-in-class: bob\n");
    let names = |folder| course.files_in(folder).into_keys().collect::<Vec<_>>().join(" ");
    assert_eq!(names("hw5/results"), ".lock ann.json ann.txt grades.csv notes.json notes.txt report.html");
    assert_eq!(course.read("hw5/results/not-in-class/bob.txt"), feedback);
    course.hand_in_script("bob", GREETER);
    assert_lacks(&course.grade(), "not-in-class");
    assert_eq!((course.read("hw5/results/bob.txt"), names("hw5/results/not-in-class")), (feedback, String::new()));
}
