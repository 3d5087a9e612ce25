//! Exit codes, stderr and options.

use std::io::{Seek, Write};
use std::process::{Command, Stdio};

use assert_cmd::assert::{Assert, OutputAssertExt};
use assert_cmd::cargo::cargo_bin_cmd;
use predicates::prelude::*;
use predicates::str::{contains, is_empty, is_match, starts_with};

const X_WINS: &str = "1\n4\n2\n5\n3\n";

fn run(arguments: &[&str], input: impl Into<Vec<u8>>) -> Assert {
    cargo_bin_cmd!("ttt").env_remove("TTT_VARIANT").args(arguments).write_stdin(input).assert()
}

fn plain_command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ttt"));
    command.env_remove("TTT_VARIANT").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn one_line_with(text: &str) -> impl Predicate<str> {
    is_match(r"\Attt: [^\n]*\n\z").unwrap().and(contains(text))
}

#[test]
fn help_and_version() {
    run(&["--help"], "").success().stdout(contains("Usage: ttt [--variant classic|solo|rowcol|named]"));
    run(&["--version"], "").success().stdout(format!("ttt {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_wrong_call_exits_2_and_names_the_remedy() {
    run(&["--variant", "chess"], "").code(2).stdout("").stderr(one_line_with("classic, solo, rowcol or named"));
    run(&["game.txt"], "").code(2).stderr(one_line_with("ttt < \"game.txt\""));
    run(&["--colour"], "").code(2).stderr(one_line_with("--help"));
    cargo_bin_cmd!("ttt").env("TTT_VARIANT", "chess").assert().code(2).stderr(one_line_with("TTT_VARIANT"));
}

#[test]
fn the_flag_overrides_the_environment() {
    cargo_bin_cmd!("ttt").env("TTT_VARIANT", "solo").assert().stdout(starts_with(" 1  2  3"));
    cargo_bin_cmd!("ttt").env("TTT_VARIANT", "chess").arg("--variant=classic").assert().stdout(starts_with("1|2|3"));
}

#[test]
fn echo_can_be_turned_off() {
    run(&[], X_WINS).success().stdout(contains("(1-9): 1\nX|2|3")).stderr(is_empty());
    run(&["--no-echo"], X_WINS).success().stdout(contains("(1-9): X|2|3"));
}

#[test]
fn ending_early_names_the_likely_cause() {
    for (variant, input, cause) in [
        ("classic", "", "add the remaining moves"),
        ("classic", "1\n1 5\n2\n", "add the remaining moves"),
        ("classic", "0 0\n1 0\n0 1\n", "--variant rowcol"),
        ("solo", "Ann\nBob\n0 0\n1 0\n", "--variant named"),
        ("rowcol", X_WINS, "--variant classic"),
        ("named", X_WINS, "--variant classic"),
        ("named", "0 0\n1 0\n0 1\n1 1\n0 2\n", "taken as names"),
        ("rowcol", "1 1\n3 3\n1 3\n", "count from 1"),
        ("classic", "1 4 2 5 3\n", "own line"),
        ("classic", "14253\n", "own line"),
        ("rowcol", "0,0;1,0;0,1;1,1;0,2\n", "own line"),
    ] {
        run(&["--variant", variant], input).code(1).stderr(one_line_with(cause));
    }
}

#[test]
fn moves_left_in_a_file_get_a_warning_but_comments_do_not() {
    let far_away = format!("{}9\n", "\n".repeat(100_000));
    for (rest, warnings) in [("9\n", 1), (&far_away, 1), ("\n# the end\n", 0)] {
        let mut file = tempfile::tempfile().unwrap();
        write!(file, "{X_WINS}{rest}").unwrap();
        file.rewind().unwrap();
        plain_command().stdin(file).assert().success().stderr(contains("left over").count(warnings));
    }
}

#[test]
fn it_does_not_wait_for_an_open_pipe_after_the_end() {
    let mut game = plain_command().spawn().unwrap();
    let mut still_open = game.stdin.take().unwrap();
    still_open.write_all(X_WINS.as_bytes()).unwrap();
    game.wait_with_output().unwrap().assert().success().stderr(is_empty());
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    plain_command()
        .stdin(Stdio::null())
        .stdout(writer)
        .assert()
        .stderr(contains("panicked").not())
        .code(predicate::lt(2));
}

#[test]
fn a_line_over_64_kib_is_refused_without_reading_on() {
    run(&[], "x".repeat(64 * 1024)).code(1);
    let mut game = plain_command().spawn().unwrap();
    let mut never_closed = game.stdin.take().unwrap();
    never_closed.write_all(&[b'1'; 64 * 1024 + 1]).unwrap();
    game.wait_with_output().unwrap().assert().code(2).stderr(one_line_with("line 1 is longer than 64 KiB"));
}

#[test]
fn unreadable_input_exits_2() {
    run(&[], *b"PK\x03\x04\x14\x00").code(2).stderr(one_line_with("not text"));
    #[cfg(unix)]
    plain_command().stdin(std::fs::File::open("/").unwrap()).assert().code(2).stderr(one_line_with("cannot read"));
}
