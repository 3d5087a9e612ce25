//! Pairs, and what becomes of decisions.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::common::has;
use crate::course::{Course, GREETER, WRONG_SPOT, assert_has, assert_lacks, changed, wait_until};

/// Graded once. Its differences are Howdy (3 students), Ciao (2) and Salut (1).
fn class_with_three_differences() -> Course {
    let course = Course::greeter();
    course.hand_in_script("same", GREETER);
    course.hand_in_greeter("howdy-1", "Hello", "Howdy");
    course.hand_in_greeter("howdy-2", "Hello, ", "Howdy,   ");
    course.hand_in_greeter("ciao", "Bye", "Ciao");
    course.hand_in_script("both", &GREETER.replace("Hello", "Howdy").replace("Bye", "Ciao"));
    course.hand_in_greeter("salut", "Welcome", "Salut");
    assert_has(&course.grade(), "3 decisions to make");
    course
}

#[track_caller]
fn assert_accepted_rejected_and_skipped(course: &Course) {
    assert_has(&course.grade(), "1 decision to make");
    let standings = ["same", "howdy-1", "howdy-2", "ciao", "both", "salut"].map(|student| course.standing(student));
    assert_eq!(standings, ["2 graded", "2 graded", "2 graded", "1 graded", "1 graded", "1 pending"]);
}

#[test]
fn the_most_widespread_pair_comes_first_and_explains_itself() {
    let pairs: Vec<String> = class_with_three_differences().pairs().into_values().collect();
    for part in ["Howdy", "3 students: both, howdy-1, howdy-2", "transcript: plain (1 point)", "Accept: ", "Reject: "] {
        assert_has(&pairs[0], part);
    }
    assert_lacks(&pairs[0], "Ciao");
    assert_has(&pairs[1], "Ciao");
    assert_has(&pairs[2], "Salut");
}

#[test]
fn accept_gives_reject_withholds_and_skip_waits() {
    if !has(&["cargo-insta"]) {
        return;
    }
    let course = class_with_three_differences();
    let golden = course.files_in("hw5/snapshots");
    course.decide("accept", "Howdy");
    course.decide("reject", "Ciao");
    course.command(&["check", "class/howdy-1", "--assignment", "hw5"]).assert().code(0);
    course.command(&["check", "class/ciao", "--assignment", "hw5"]).assert().code(1);
    course.command(&["check", "class/salut", "--assignment", "hw5"]).assert().code(3);
    assert_accepted_rejected_and_skipped(&course);
    fs::remove_dir_all(course.path("hw5/results")).unwrap();
    assert_accepted_rejected_and_skipped(&course);
    assert_eq!(course.files_in("hw5/snapshots"), golden);
}

/// A tmux server of the test's own, which ends with it.
struct Tmux(PathBuf);

impl Tmux {
    fn run(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-f", "/dev/null", "-S"]).arg(&self.0).args(arguments).env_remove("INSTA_WORKSPACE_ROOT");
        String::from_utf8_lossy(&tmux.output().unwrap().stdout).into_owned()
    }
}

impl Drop for Tmux {
    fn drop(&mut self) {
        self.run(&["kill-server"]);
    }
}

#[test]
fn the_review_works_at_a_terminal() {
    if !has(&["cargo-insta", "tmux"]) {
        return;
    }
    let course = class_with_three_differences();
    let (tmux, folder) = (Tmux(course.path("tmux")), course.path("hw5"));
    let review = "cargo insta review; touch ../reviewed";
    tmux.run(&["new-session", "-d", "-x", "150", "-y", "60", "-c", folder.to_str().unwrap(), "sh", "-c", review]);
    for (who, key) in [("Who: 3 students", "a"), ("Who: 2 students", "r"), ("Who: 1 student", "s")] {
        wait_until(|| {
            let screen = tmux.run(&["capture-pane", "-p"]);
            screen.contains(who) && screen.contains("keep both for now")
        });
        tmux.run(&["send-keys", key]);
    }
    wait_until(|| course.path("reviewed").exists());
    assert_accepted_rejected_and_skipped(&course);
}

#[test]
fn a_copy_without_the_pending_files_rejects_nothing() {
    if !has(&["cargo-insta"]) {
        return;
    }
    let (original, copy) = (class_with_three_differences(), Course::empty());
    original.decide("accept", "Howdy");
    ["hw5", "class"].iter().for_each(|name| copy.copy_in(original.path(name), name));
    copy.pairs().keys().for_each(|name| fs::remove_file(copy.path("hw5/review").join(name)).unwrap());
    assert_has(&copy.grade(), "2 decisions to make");
    assert_eq!([copy.standing("howdy-1"), copy.standing("ciao")], ["2 graded", "1 pending"]);
}

#[test]
fn a_checkout_keeps_decisions_and_asks_the_rest_again() {
    if !has(&["cargo-insta", "git"]) {
        return;
    }
    let (original, checkout) = (class_with_three_differences(), Course::empty());
    original.decide("accept", "Howdy");
    original.decide("reject", "Ciao");
    original.grade();
    let prefix = format!("--prefix={}/", checkout.path("").display());
    for arguments in [&["init"][..], &["add", "hw5", "class"], &["checkout-index", "--all", &prefix]] {
        assert_cmd::Command::new("git").args(arguments).current_dir(original.path("")).assert().success();
    }
    assert!(!checkout.path("hw5/review").exists());
    assert_accepted_rejected_and_skipped(&checkout);
}

#[test]
fn decisions_can_be_edited_and_reach_late_submissions() {
    if !has(&["cargo-insta"]) {
        return;
    }
    let course = class_with_three_differences();
    course.insta(&["reject"]);
    course.grade();
    assert_eq!(course.standing("howdy-1"), "1 graded");

    course.edit("hw5/decisions.toml", "decision = \"reject\"", "decision = \"accept\" # on appeal");
    course.hand_in_greeter("late", "Hello", "Howdy ");
    assert_lacks(&course.grade(), "to make");
    assert_eq!([course.standing("both"), course.standing("late")], ["2 graded", "2 graded"]);

    let decisions = course.read("hw5/decisions.toml");
    let (kept, last) = decisions.rsplit_once("[[decided]]").unwrap();
    course.write("hw5/decisions.toml", kept);
    assert_has(&course.grade(), "1 decision to make");
    course.insta(&["accept"]);
    course.grade();
    assert!(course.read("hw5/decisions.toml").starts_with(kept));

    course.write("hw5/decisions.toml", format!("{decisions}[[decided]]{}", last.replace("accept", "reject")));
    assert_has(&course.refused(&["class", "hw5", "class"]), "decides this the other way");
    course.write("hw5/decisions.toml", changed(&decisions, "= \"accept\"", "= \"acept\""));
    assert_has(&course.refused(&["class", "hw5", "class"]), "line 7: unknown value `acept`; did you mean `accept`?");
}

#[test]
fn review_all_lets_a_person_overrule_the_judge() {
    if !has(&["cargo-insta", "gcc"]) {
        return;
    }
    let course = Course::of_variant("solo");
    course.hand_in_c("first", WRONG_SPOT);
    course.hand_in_c("second", &format!("// Another file.\n{WRONG_SPOT}"));
    assert_lacks(&course.grade(), "to make");
    assert_eq!(course.cells("first", &["verdict"]), "fail");
    assert_has(&course.run(&["class", "hw5", "class", "--review", "all"]), "4 decisions to make");
    // The three fixtures that markBoard's driver loses are the same fault, and go with it.
    course.decide("accept", "wrong-board");
    course.grade();
    assert_eq!(course.cells("second", &["verdict", "markBoard"]), "pass 7");
}

#[test]
fn what_the_judge_cannot_settle_is_queued() {
    if !has(&["cargo-insta", "python3"]) {
        return;
    }
    let course = Course::of_variant("solo");
    course.write("class/unusual/game.py", "import a_package_that_nobody_has\n");
    course.grade();
    assert_eq!(course.cells("unusual", &["verdict", "wording"]), "unsure pending");
    course.decide("accept", "Unsure");
    course.grade();
    assert_eq!(course.cells("unusual", &["wording"]), "1");
}
