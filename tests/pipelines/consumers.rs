//! Other people's readers of our formats.

use std::process;

use assert_cmd::Command;
use serde_json::Value;

use crate::common::{folder_with, has};
use crate::course::{json, stdout};

/// Debian's own Python, which is the one that sees python3-junitparser.
const PYTHON: &str = "/usr/bin/python3";

pub fn has_junit_parser() -> bool {
    let import = process::Command::new(PYTHON).args(["-c", "import junitparser"]).output();
    // No program has this name, so `has` reports it as missing.
    import.is_ok_and(|import| import.status.success()) || has(&["python3-junitparser"])
}

/// The `suite`, `name`, `outcome` and `text` of each test case.
#[track_caller]
pub fn junit_cases(xml: &str) -> Value {
    let mut parser = Command::new(PYTHON);
    parser.args(["-c", include_str!("read_junit.py")]).write_stdin(xml);
    json(&stdout(parser, 0))
}

/// Whether `prove` passes the stream, and what it says.
#[track_caller]
pub fn prove(tap: &str) -> (bool, String) {
    let folder = folder_with(&[("result.tap", tap)]);
    let output = Command::new("prove").args(["--exec", "cat", "result.tap"]).current_dir(&folder).output().unwrap();
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    // A stream that bails out is short of its plan by design.
    let is_short_by_design = said.contains("Bailout called") && said.contains("Parse errors: Bad plan.");
    assert!(is_short_by_design || !said.contains("Parse errors"), "{said}\n{tap}");
    (output.status.success(), said)
}

#[track_caller]
pub fn autolab_scores(output: &str) -> Value {
    let line = output.lines().last().unwrap();
    let is_rewritten = |pair: &[u8]| pair[0].is_ascii_alphanumeric() && pair[1] == b':';
    assert!(!line.as_bytes().windows(2).any(is_rewritten), "Autolab would put quotes into {line}");
    json(line)["scores"].clone()
}
