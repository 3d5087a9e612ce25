//! A small assignment that only compares transcripts, and what reads its results.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{folder_with, grader, has};

pub const FORMATS: [&str; 6] = ["json", "junit", "tap", "gradescope", "autolab", "prairielearn"];
pub const GREETER: &str = "print('Hello, ' + input('Name? '))\n";
pub const RUDE: &str = "print('Go away, ' + input('Name? '))\n";
pub const HIDDEN_INPUT: &str = "Rumpelstiltskin";
pub const HIDDEN_NAME: &str = "secret-guest";

const SETTINGS: &str = r#"format = 1
reference = "solution.py"
differences = "reject"
hidden = ["secret-*"]

[[item]]
name = "builds # SKIP \\"
points = 1
checks = ["builds"]

[[item]]
name = "greets"
points = 2
checks = ["wording"]
each_fixture = true

[[item]]
name = "style"
points = 3
checks = ["person"]
"#;

/// A folder that holds the assignment `hw`, with the fixtures `ada` and a hidden one.
pub struct Course(TempDir);

impl Course {
    /// `None` if the test must be skipped.
    pub fn new() -> Option<Course> {
        if !has(&["python3"]) {
            return None;
        }
        let course = Course(folder_with(&[("hw/solution.py", GREETER), ("hw/fixtures/ada.txt", "Ada\n")]));
        course.write(&format!("hw/fixtures/{HIDDEN_NAME}.txt"), HIDDEN_INPUT);
        course.grader(&["init", "hw", "--reference", "hw/solution.py"]).assert().success();
        course.write("hw/assignment.toml", SETTINGS);
        Some(course)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) -> PathBuf {
        write(&self.path(name), text);
        self.path(name)
    }

    pub fn edit_settings(&self, old: &str, new: &str) {
        let settings = fs::read_to_string(self.path("hw/assignment.toml")).unwrap();
        assert!(settings.contains(old), "{settings}");
        self.write("hw/assignment.toml", &settings.replace(old, new));
    }

    pub fn grader(&self, arguments: &[&str]) -> assert_cmd::Command {
        let mut command = grader();
        command.current_dir(&self.0).args(arguments);
        command
    }

    /// The result for a Python program.
    #[track_caller]
    pub fn check(&self, program: &str, format: &str, exit_code: i32) -> String {
        self.write("student/main.py", program);
        stdout(self.grader(&["check", "student", "--assignment", "hw", "--format", format]), exit_code)
    }
}

pub fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

#[track_caller]
pub fn stdout(mut command: assert_cmd::Command, exit_code: i32) -> String {
    String::from_utf8(command.assert().code(exit_code).get_output().stdout.clone()).unwrap()
}

#[track_caller]
pub fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{error}: {text}"))
}

/// One member of each object in an array.
pub fn column(objects: &Value, key: &str) -> Value {
    objects.as_array().unwrap().iter().map(|object| object[key].clone()).collect()
}
