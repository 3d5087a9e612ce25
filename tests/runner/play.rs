//! Short ways to get a transcript.

use std::env;
use std::path::Path;

use crate::common::{folder_with, grader};

/// What every `greeter` shows when `Ann` is typed.
pub const GREETING: &str = "Name? Ann\nHi Ann\n[exit 0]\n";

pub mod greeter {
    pub const C: &str = r#"#include <stdio.h>
int main(void) { char name[20]; printf("Name? "); scanf("%19s", name); printf("Hi %s\n", name); }
"#;
    pub const CPP: &str = r#"#include <iostream>
int main() { std::string name; std::cout << "Name? "; std::cin >> name; std::cout << "Hi " << name << "\n"; }
"#;
    pub const JAVA: &str = r#"public class Main { public static void main(String[] arguments) {
    System.out.print("Name? "); System.out.println("Hi " + new java.util.Scanner(System.in).next());
} }
"#;
    pub const PYTHON: &str = "print('Hi', input('Name? '))\n";
    pub const RUST: &str = r#"use std::io::*;
fn main() { print!("Name? "); stdout().flush().unwrap(); println!("Hi {}", stdin().lines().next().unwrap().unwrap()); }
"#;
    pub const NODE: &str = "const lines = require('readline').createInterface(process.stdin, process.stdout);
lines.question('Name? ', name => { console.log('Hi ' + name); lines.close(); });
";
    pub const SHELL: &str = "#!/bin/sh\nprintf 'Name? '; read name; echo Hi $name\n";
}

/// With PATH as it is, so that version managers are tried too.
pub fn grader_with_users_tools() -> assert_cmd::Command {
    let mut grader = grader();
    if env::var_os("TTT_TEST_TOOLCHAINS").is_none() {
        grader.env("PATH", env::var_os("PATH").unwrap());
    }
    grader
}

/// Runs `ttt-grade transcript` in `folder`, which must succeed.
#[track_caller]
pub fn transcript_in(folder: &Path, arguments: &[&str], moves: impl Into<Vec<u8>>) -> String {
    transcript_by(grader_with_users_tools(), folder, arguments, moves.into())
}

#[track_caller]
fn transcript_by(mut grader: assert_cmd::Command, folder: &Path, arguments: &[&str], moves: Vec<u8>) -> String {
    let run = grader.current_dir(folder).arg("transcript").args(arguments).write_stdin(moves).assert().success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

#[track_caller]
pub fn play_with(files: &[(&str, &str)], flags: &[&str], moves: &str) -> String {
    transcript_by(grader(), folder_with(files).path(), &[flags, &["."]].concat(), moves.into())
}

#[track_caller]
pub fn play(files: &[(&str, &str)], moves: &str) -> String {
    play_with(files, &[], moves)
}

/// A C program whose `main` has this body.
pub fn c_main(body: &str) -> String {
    let includes = ["stdio", "stdlib", "string", "time", "unistd"].map(|name| format!("#include <{name}.h>\n"));
    format!("{}int main(void) {{ {body} }}\n", includes.concat())
}

pub fn java_main(body: &str) -> String {
    format!("import java.util.*; class Main {{ public static void main(String[] a) throws Exception {{ {body} }} }}")
}

#[track_caller]
pub fn assert_ends(transcript: &str, ending: &str) {
    assert_eq!(transcript.lines().last(), Some(ending), "{transcript:.2000}");
}
