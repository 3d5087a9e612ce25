//! Runs every `sh` block of the README in order, in a copy of the files that a fresh clone has.

use std::path::Path;
use std::time::Duration;

use assert_cmd::Command;

use crate::common::{folder_with, has, search_path};
use crate::course::stdout;

const README: &str = include_str!("../../README.md");

/// A test cannot run itself or sit at a terminal. `.ci/run` runs the two commands that are only echoed here.
const CARGO: &str = r#"
cargo() {
    case "$*" in
    run) ttt ;;
    test | 'install --locked --path .') echo "left to CI: cargo $*" ;;
    'insta review') cargo-insta accept ;;
    *) echo "the README's test does not know: cargo $*" >&2; return 1 ;;
    esac
}
"#;

fn commands() -> impl Iterator<Item = &'static str> {
    README.split("```sh\n").skip(1).flat_map(|rest| rest.split_once("```").unwrap().0.lines())
}

#[test]
fn its_commands_work() {
    if !has(&["bash", "gcc", "python3", "cargo-insta"]) {
        return;
    }
    let clone = folder_with(&[]);
    let mut copy = Command::new("cp");
    copy.current_dir(env!("CARGO_MANIFEST_DIR")).args(["-R", "fixtures", "examples"]).arg(clone.path());
    copy.assert().success();
    let checked = |line: &str| match line.split_once("# exits ") {
        Some((command, code)) => format!("status=0; {command} || status=$?; [[ $status == {code} ]]\n"),
        None => format!("{line}\n"),
    };
    let script: String = commands().map(checked).collect();
    let mut shell = Command::new("bash");
    shell.args(["-euxc", &format!("{CARGO}{script}")]).current_dir(&clone).timeout(Duration::from_secs(600));
    shell.env("PATH", search_path()).env_remove("TTT_VARIANT");
    let printed = stdout(shell, 0);
    for words in ["left to CI: cargo test", "correct: PASS", "wrong-spot: FAIL", "[exit 0]", "grades.csv"] {
        assert!(printed.contains(words), "{words} is not in:\n{printed}");
    }
    assert!(clone.path().join("hw5/decisions.toml").exists() && clone.path().join("autograder.zip").exists());
}

#[test]
fn the_pages_that_it_lists_exist() {
    let pages: Vec<&str> = README.split("](docs/").skip(1).filter_map(|rest| rest.split([')', '#']).next()).collect();
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let missing: Vec<_> = pages.iter().filter(|page| !docs.join(page).exists()).collect();
    assert!(!pages.is_empty() && missing.is_empty(), "{missing:?}");
}
