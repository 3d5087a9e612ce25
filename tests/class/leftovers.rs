//! What a killed run leaves is gone once the next has run.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::course::{Course, GREETER, wait_until};

#[test]
fn the_next_run_removes_drafts() {
    let course = Course::greeter();
    course.hand_in_script("ann", GREETER);
    let drafts = ["hw5/.tmp-ttt-grade-a1B2c3", "hw5/fixtures/.tmp-ttt-grade-a1B2c3", "hw5/results/.cache/.tmpa1B2c3"];
    drafts.iter().for_each(|draft| course.write(draft, "half a file"));
    course.grade();
    assert_eq!(drafts.map(|draft| course.path(draft).exists()), [false; 3]);
}

#[test]
fn the_next_run_removes_the_scratch_folder_of_a_killed_cleaner_but_not_one_in_use() {
    let course = Course::greeter();
    course.hand_in_script("ann", GREETER);
    course.write("tmp/ttt-grade-notes/mine.txt", "");
    fs::set_permissions(course.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    let folders = || fs::read_dir(course.path("tmp")).unwrap().count();
    let next_run = || drop(course.command(&["doctor"]).env("TMPDIR", course.path("tmp")).assert().success());

    // This run waits for the assignment, with its scratch folder made.
    course.write("hw5/results/.lock", "");
    let lock = fs::File::open(course.path("hw5/results/.lock")).unwrap();
    lock.lock().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_ttt-grade"));
    command.args(["class", "hw5", "class"]).current_dir(course.path("")).env("TMPDIR", course.path("tmp"));
    let mut run =
        command.stderr(fs::File::create(course.path("notes")).unwrap()).stdout(Stdio::null()).spawn().unwrap();
    wait_until(|| course.read("notes").contains("waiting"));
    next_run();
    assert_eq!(folders(), 2);

    let children = fs::read_to_string(format!("/proc/{0}/task/{0}/children", run.id())).unwrap();
    for child in children.split_whitespace() {
        kill_process(Pid::from_raw(child.parse().unwrap()).unwrap(), Signal::KILL).unwrap();
        wait_until(|| {
            fs::read_to_string(format!("/proc/{child}/status")).map_or(true, |status| status.contains("zombie"))
        });
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    assert_eq!(folders(), 2);
    next_run();
    assert_eq!((folders(), course.path("tmp/ttt-grade-notes/mine.txt").exists()), (1, true));
}
