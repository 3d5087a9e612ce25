//! The last line says how the program ended, and what it showed until then is kept.

use crate::common::has;
use crate::play::{assert_ends, c_main, java_main, play};

#[test]
fn an_exit_status_is_given() {
    assert_eq!(play(&[("run.sh", "printf bye; exit 3")], ""), "bye\n[exit 3]\n");
}

#[test]
fn three_boards_survive_a_segfault() {
    if has(&["gcc"]) {
        let source = c_main(r#"for (int i = 0; i < 3; i++) printf("board %d\n", i); *(volatile int *)0 = 1;"#);
        assert_eq!(play(&[("game.c", &source)], ""), "board 0\nboard 1\nboard 2\n[crashed: SIGSEGV]\n");
    }
}

#[test]
fn an_uncaught_exception_is_named() {
    for (tool, name, source, cause) in [
        ("python3", "game.py", "int('x')", "ValueError"),
        ("javac", "Main.java", &java_main(r#"Integer.parseInt("x");"#), "java.lang.NumberFormatException"),
        ("g++", "game.cpp", "#include <string>\nint main() { std::stoi(\"x\"); }", "std::invalid_argument"),
        ("rustc", "game.rs", "fn main() { panic!(\"no\") }", "panic"),
        ("node", "game.js", "null.x", "TypeError"),
    ] {
        if has(&[tool]) {
            assert_ends(&play(&[(name, source)], ""), &format!("[crashed: {cause}]"));
        }
    }
}

#[test]
fn a_panic_gives_no_thread_number() {
    if has(&["rustc"]) {
        let transcript = play(&[("game.rs", "fn main() { panic!() }")], "");
        assert!(transcript.contains("thread 'main' panicked at"), "{transcript}");
    }
}

#[test]
fn a_missing_import_is_named_as_a_package() {
    if has(&["python3", "node"]) {
        let python = play(&[("game.py", "import no_such_colours")], "");
        assert_ends(&python, "[crashed: ModuleNotFoundError; missing package no_such_colours]");
        let node = play(&[("game.js", "require('no-such-prompt')")], "");
        assert_ends(&node, "[crashed: Error; missing package no-such-prompt]");
    }
}
