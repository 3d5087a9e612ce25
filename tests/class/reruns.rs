//! The cache, killed runs and runs at once.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use crate::common::has;
use crate::course::{Course, GREETER, SOLO, assert_has, wait_until};

/// Killed when dropped, so that a failing test leaves nothing running.
struct Run(Child);

impl Run {
    fn start(course: &Course) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ttt-grade"));
        command.args(["class", "hw5", "class", "--jobs", "1"]).current_dir(course.path(""));
        Run(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap())
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn hand_in_twenty(course: &Course) {
    for student in 0..20 {
        course.hand_in_greeter(&format!("s{student}"), "Bye", &format!("Bye{} # {student}", student % 3));
    }
}

#[test]
fn a_second_run_redoes_only_what_changed() {
    let course = Course::greeter();
    course.hand_in_script("first", GREETER);
    course.hand_in_greeter("second", "Bye", "Ciao");
    assert_has(&course.grade(), "0 unchanged");
    assert_has(&course.grade(), "2 unchanged");

    course.set("points = 1", "points = 5");
    course.set("differences = \"review\"", "differences = \"reject\"");
    assert_has(&course.grade(), "2 unchanged");
    assert_eq!([course.standing("first"), course.standing("second")], ["10 graded", "5 graded"]);

    course.hand_in_greeter("second", "Bye", "Bye # mended");
    assert_has(&course.grade(), "1 unchanged");
    assert_eq!(course.standing("second"), "10 graded");

    course.set("cpu_seconds = 5", "cpu_seconds = 4");
    assert_has(&course.grade(), "0 unchanged");
    course.add_fixture("other", "moon\n");
    assert_has(&course.grade(), "0 unchanged");
    course
        .files_in("hw5/results/.cache")
        .keys()
        .for_each(|name| course.write(&format!("hw5/results/.cache/{name}"), "{"));
    assert_has(&course.grade(), "0 unchanged");
}

#[test]
fn identical_submissions_are_not_called_unchanged_in_a_first_run() {
    let course = Course::greeter();
    ["first", "second", "third"].iter().for_each(|student| course.hand_in_script(student, GREETER));
    assert_has(&course.run(&["class", "hw5", "class", "--jobs", "1"]), "0 unchanged");
    assert_has(&course.grade(), "3 unchanged");
}

#[test]
fn a_cached_submission_is_not_run() {
    let course = Course::greeter();
    course.hand_in_greeter("random", "Bye", "$(od -An -N8 -tx8 /dev/urandom)");
    course.grade();
    let first = course.read("hw5/results/random.json");
    course.set("title = \"It builds\"", "title = \"It builds\" # edited");
    course.grade();
    assert_eq!(course.read("hw5/results/random.json"), first);
    fs::remove_dir_all(course.path("hw5/results/.cache")).unwrap();
    course.grade();
    assert_ne!(course.read("hw5/results/random.json"), first);
}

#[test]
fn a_result_names_its_toolchain_and_another_one_grades_again() {
    if !has(&["python3"]) {
        return;
    }
    let course = Course::greeter();
    course.hand_in_script("ann", GREETER);
    course.write("class/ann/helper.py", "print()\n");
    course.grade();
    assert_has(&course.read("hw5/results/ann.json"), r#""Python": "Python 3."#);
    assert_has(&course.grade(), "1 unchanged");
    for name in course.files_in("hw5/results/.cache").keys() {
        let path = format!("hw5/results/.cache/{name}");
        course.write(&path, course.read(&path).replace("Python 3.", "Python 2."));
    }
    assert_has(&course.grade(), "0 unchanged");
}

#[test]
fn an_unfinished_plan_is_not_cached() {
    if !has(&["gcc"]) {
        return;
    }
    let course = Course::of_variant("solo");
    course.set("# build =", "build =");
    course.set("# run = \"./game\"", "run = \"sleep 0.07; ./game\"");
    course.hand_in_c("slow", SOLO);
    for _ in 0..2 {
        let summary = course.run(&["class", "hw5", "class", "--cold", "--jobs", "1", "--budget-seconds", "1"]);
        assert_has(&summary, "0 unchanged");
        assert_eq!(course.cells("slow", &["verdict", "status"]), "unsure pending");
    }
}

#[test]
fn a_killed_run_resumes_with_every_decision() {
    if !has(&["cargo-insta", "mkfifo"]) {
        return;
    }
    let [undisturbed, killed] = [(); 2].map(|()| {
        let course = Course::greeter();
        course.hand_in_greeter("early-0", "Bye", "Bye0");
        course.hand_in_greeter("early-1", "Bye", "Bye1");
        course.grade();
        course.decide("accept", "Bye0");
        course.decide("reject", "Bye1");
        hand_in_twenty(&course);
        course
    });
    undisturbed.grade();

    // Opening this pipe blocks, so no run can finish before it is killed.
    let trap = killed.path("hw5/results/grades.csv");
    fs::remove_file(&trap).unwrap();
    assert!(Command::new("mkfifo").arg(&trap).status().unwrap().success());
    let while_examining = || fs::read_dir(killed.path("hw5/results/.cache")).unwrap().count() > 4;
    let while_writing = || killed.path("hw5/results/s0.json").exists();
    for moment in [&(|| true) as &dyn Fn() -> bool, &while_examining, &while_writing] {
        let mut run = Run::start(&killed);
        wait_until(moment);
        run.0.kill().unwrap();
        assert_eq!(run.0.wait().unwrap().signal(), Some(libc::SIGKILL));
    }
    fs::remove_file(trap).unwrap();

    assert_has(&killed.grade(), "22 unchanged");
    for name in ["hw5/results/grades.csv", "hw5/decisions.toml"] {
        assert_eq!(killed.read(name), undisturbed.read(name));
    }
    assert_eq!(["s0", "s1", "s2"].map(|student| killed.standing(student)), ["2 graded", "1 graded", "1 pending"]);
}

#[test]
fn two_runs_at_once_take_turns() {
    let [alone, shared] = [(); 2].map(|()| Course::greeter());
    [&alone, &shared].into_iter().for_each(hand_in_twenty);
    alone.grade();

    shared.write("hw5/results/.lock", "");
    let lock = File::open(shared.path("hw5/results/.lock")).unwrap();
    lock.lock().unwrap();
    let mut runs = [(); 2].map(|()| Run::start(&shared));
    for run in &mut runs {
        let mut notes = BufReader::new(run.0.stderr.as_mut().unwrap()).lines();
        assert!(notes.any(|note| note.unwrap().contains("another run is using this assignment")));
    }
    lock.unlock().unwrap();
    assert!(runs.iter_mut().all(|run| run.0.wait().unwrap().success()));
    assert_eq!(shared.files_in("hw5/results"), alone.files_in("hw5/results"));
    assert_eq!(shared.pairs(), alone.pairs());
    assert!(!shared.path("hw5/decisions.toml").exists());
}
