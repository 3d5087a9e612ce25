//! Runs the commands in `docs/autograders.md`, in folders laid out as each platform lays them out.

use std::fs;
use std::time::Duration;

use assert_cmd::Command;
use serde_json::json;

use crate::common::{has, search_path};
use crate::consumers::{autolab_scores, has_junit_parser, junit_cases};
use crate::course::{Course, GREETER, RUDE, column, json, stdout};
use crate::gradescope::refuse;

/// The first block of this language under the heading.
fn block(heading: &str, language: &str) -> &'static str {
    let section = include_str!("../../docs/autograders.md").split_once(&format!("\n## {heading}\n")).unwrap().1;
    section.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0
}

#[track_caller]
fn shell(course: &Course, script: &str, exit_code: i32) -> String {
    let mut shell = Command::new("sh");
    shell.args(["-ec", script]).current_dir(course.path("")).timeout(Duration::from_secs(600));
    shell.env("PATH", search_path()).env_remove("MAKELEVEL");
    stdout(shell, exit_code)
}

#[test]
fn the_ci_jobs_fail_only_a_faulty_program() {
    let Some(course) = Course::new().filter(|_| has_junit_parser()) else { return };
    shell(&course, "cp -R hw hw5", 0);
    for (heading, key) in [("GitHub Actions", "run: "), ("GitLab CI", "script: ")] {
        let command = block(heading, "yaml").split_once(key).unwrap().1.lines().next().unwrap();
        for (program, exit_code, outcome) in [(GREETER, 0, "passed"), (RUDE, 1, "failure")] {
            course.write("src/main.py", program);
            shell(&course, command, exit_code);
            let cases = junit_cases(&fs::read_to_string(course.path("report.xml")).unwrap());
            assert_eq!(column(&cases, "outcome"), json!(["passed", outcome, outcome, "skipped"]), "{heading}");
        }
    }
}

#[test]
fn autolabs_makefile_ends_with_the_scores() {
    let Some(course) = Course::new().filter(|_| has(&["make", "tar", "zip"])) else { return };
    // As in the plain Docker container that Autolab starts.
    refuse(&[libc::SYS_unshare]);
    course.write("job/Makefile", block("Autolab", "make"));
    course.write("main.py", RUDE);
    shell(&course, "mv hw hw5; tar cf job/autograde.tar hw5; zip job/handin.zip main.py", 0);
    let scores = autolab_scores(&shell(&course, "cd job; make 2>&1", 0));
    assert_eq!(scores, json!({ "builds # SKIP \\": 1.0, "greets: ada": 0.0, "greets: hidden fixture #2": 0.0 }));
}

#[test]
fn prairielearns_script_writes_the_results() {
    let Some(course) = Course::new() else { return };
    let script = block("PrairieLearn", "sh").replace(" /grade", " ./grade");
    course.write("grade/tests/grade.sh", &script);
    course.write("grade/student/main.py", RUDE);
    shell(&course, "mv hw grade/tests/hw5; sh grade/tests/grade.sh", 0);
    assert_eq!(json(&fs::read_to_string(course.path("grade/results/results.json")).unwrap())["score"], 0.125);
}
