//! `ttt-grade transcript -- COMMAND` copies the code that the command needs, and no more.

use std::os::unix::fs::symlink;
use std::process::Command;

use predicates::str::contains;

use crate::common::{folder_with, grader, has};
use crate::play::{GREETING, greeter, transcript_in};

/// `{}` in a word stands for the absolute path of the folder, in which the command also starts.
#[track_caller]
fn run(files: &[(&str, &str)], command: &[&str]) -> String {
    let folder = folder_with(files);
    let words: Vec<_> = command.iter().map(|word| word.replace("{}", folder.path().to_str().unwrap())).collect();
    let arguments: Vec<&str> = ["--"].into_iter().chain(words.iter().map(String::as_str)).collect();
    transcript_in(folder.path(), &arguments, "Ann\n")
}

#[test]
fn python_brings_its_modules_and_packages() {
    if has(&["python3"]) {
        let files = [
            ("game.py", "import start"),
            ("start.py", "from talk.inner import words"),
            ("talk/__init__.py", ""),
            ("talk/inner/words.py", greeter::PYTHON),
        ];
        for command in [&["python3", "{}/game.py"][..], &["python3", "-m", "game"], &["sh", "-c", "python3 {}/game.py"]]
        {
            assert_eq!(run(&files, command), GREETING, "{command:?}");
        }
    }
}

#[test]
fn node_brings_its_modules() {
    if has(&["node"]) {
        let files = [
            ("a/game.js", "require('./lib')"),
            ("a/lib/index.js", "require('../words.cjs')"),
            ("a/words.cjs", greeter::NODE),
        ];
        assert_eq!(run(&files, &["node", "{}/a/game.js"]), GREETING);
    }
}

#[test]
fn java_brings_its_class_path() {
    if has(&["javac"]) {
        let folder = folder_with(&[("Main.java", greeter::JAVA)]);
        assert!(
            Command::new("javac").args(["-d", "out", "Main.java"]).current_dir(&folder).status().unwrap().success()
        );
        let classes = folder.path().join("out");
        for path in ["out", classes.to_str().unwrap()] {
            assert_eq!(transcript_in(folder.path(), &["--", "java", "-cp", path, "Main"], "Ann\n"), GREETING);
        }
        assert_eq!(transcript_in(&classes, &["--", "java", "Main"], "Ann\n"), GREETING);
    }
}

#[test]
fn build_tools_bring_their_project() {
    if has(&["gcc", "make", "cargo"]) {
        let makefile = "run:\n\t@gcc game.c -o game && ./game\n";
        let files = [("Makefile", makefile), ("game.c", "#include \"all.h\""), ("all.h", greeter::C)];
        assert_eq!(run(&files, &["make", "run"]), GREETING);
        assert_eq!(run(&files, &["sh", "-c", "gcc game.c -o game && ./game"]), GREETING);
        let manifest = "[package]\nname = \"game\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
        assert_eq!(run(&[("Cargo.toml", manifest), ("src/main.rs", greeter::RUST)], &["cargo", "run", "-q"]), GREETING);
    }
}

#[test]
fn a_wrapper_brings_what_lies_beside_it() {
    let files = [("my game/run.sh", "cd \"$(dirname \"$0\")\" && sh game.sh"), ("my game/game.sh", greeter::SHELL)];
    assert_eq!(run(&files, &["sh", "{}/my game/run.sh"]), GREETING);
    assert_eq!(run(&files, &["sh", "-c", "sh '{}/my game/game.sh'"]), GREETING);
}

#[test]
fn a_students_script_cannot_send_for_other_code() {
    let script = "cat bob/game.py ann/../bob/game.py ann/link.py; cd bob && cat game.py";
    let class = folder_with(&[("ann/run.sh", script), ("bob/game.py", "bob's work")]);
    symlink("../bob/game.py", class.path().join("ann/link.py")).unwrap();
    let unconfined = Command::new("sh").arg("ann/run.sh").current_dir(&class).output().unwrap();
    assert_eq!(unconfined.stdout, "bob's work".repeat(4).as_bytes());
    let transcript = transcript_in(class.path(), &["--", "sh", "ann/run.sh"], "");
    assert!(transcript.contains("No such file") && !transcript.contains("bob's work"), "{transcript}");
}

#[test]
fn data_is_readable_only_when_allowed() {
    let folder = folder_with(&[("words.txt", "hello\n")]);
    let words = folder.path().join("words.txt");
    let words = words.to_str().unwrap();
    assert!(transcript_in(folder.path(), &["--", "cat", words], "").ends_with("[exit 1]\n"));
    assert_eq!(transcript_in(folder.path(), &["--allow-read", words, "--", "cat", words], ""), "hello\n[exit 0]\n");
}

#[test]
fn what_does_not_exist_is_a_wrong_call() {
    grader().args(["transcript", "--", "no-such-command"]).assert().code(2).stderr(contains("no-such-command"));
    grader().args(["transcript", "no-such-file.c"]).assert().code(2).stderr(contains("no-such-file.c"));
}
