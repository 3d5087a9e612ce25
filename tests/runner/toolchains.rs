//! A program does the same under every compiler. `.ci/newer` runs these again with newer ones.

use std::process::Command;

use crate::common::{folder_with, has, search_path};
use crate::play::{GREETING, c_main, greeter, play, transcript_in};

#[test]
fn what_only_some_compilers_check_at_run_time_is_not_checked() {
    let source = "#include <array>\n#include <cstdio>\nstd::array<std::array<int, 3>, 3> board;\n\
        int show() { std::printf(\"%d\\n\", board[0][4]); }\nint main() { show(); }";
    if has(&["g++"]) {
        assert_eq!(play(&[("game.cpp", source)], ""), "0\n[exit 0]\n");
    }
}

#[test]
fn the_newest_standards_are_tried() {
    if has(&["gcc", "g++"]) {
        let cpp = "#include <string>\nint main() { return std::string(\"xo\").contains('o') ? 7 : 0; }";
        assert_eq!(play(&[("game.cpp", cpp)], ""), "[exit 7]\n");
        assert_eq!(play(&[("game.c", "int main() { bool won = true; return won; }")], ""), "[exit 1]\n");
    }
}

#[test]
fn a_makefiles_sanitizer_is_left_out() {
    if has(&["gcc", "make"]) {
        let makefile = "game: game.c\n\tgcc -fsanitize=address,undefined -DWORD='\"made\"' -o game game.c\n";
        assert_eq!(play(&[("game.c", &c_main("puts(WORD);")), ("Makefile", makefile)], ""), "made\n[exit 0]\n");
    }
}

#[test]
fn a_runtimes_warnings_are_not_shown() {
    for (tool, name, source) in [
        ("python3", "game.py", format!("pattern = '\\d'\nx = 1 is 1\n{}", greeter::PYTHON)),
        ("node", "game.js", format!("new Buffer(1);\n{}", greeter::NODE)),
    ] {
        if has(&[tool]) {
            assert_eq!(play(&[(name, &source)], "Ann\n"), GREETING);
        }
    }
}

/// Runs where the toolchain is at least `major`, and says what to install where it is not.
#[track_caller]
fn assert_greets_or_asks_for(tool: &str, major: u32, files: &[(&str, &str)], wanted: &str) {
    if !has(&[tool]) {
        return;
    }
    let said = Command::new(tool).arg("--version").env("PATH", search_path()).output().unwrap().stdout;
    let said = String::from_utf8(said).unwrap();
    let version = said.lines().next().unwrap().rsplit(' ').next().unwrap().trim_start_matches("3.");
    let transcript = play(files, "Ann\n");
    if version.split('.').next().unwrap().parse::<u32>().unwrap() >= major {
        assert_eq!(transcript, GREETING);
    } else {
        let ending = format!("Install {wanted} or later and grade again.\n[build failed: needs a newer toolchain]\n");
        assert!(transcript.ends_with(&ending), "{transcript}");
    }
}

#[test]
fn new_code_runs_or_says_what_to_install() {
    let python = r#"print(f"Hi {input("Name? ")}")"#;
    assert_greets_or_asks_for("python3", 12, &[("game.py", python)], "Python 3.12");
    let cpp =
        greeter::CPP.replace("<iostream>", "<iostream>\n#include <format>").replace("\"Hi \"", "std::format(\"Hi \")");
    assert_greets_or_asks_for("g++", 13, &[("game.cpp", &cpp)], "GCC 13");
    let compact = r#"public record Guest(String name) { void main(int other) {} }
        void main() { IO.println("Hi " + new Guest(IO.readln("Name? ")).name()); }"#;
    assert_greets_or_asks_for("javac", 25, &[("1st game.java", compact)], "JDK 25");
    let instance = greeter::JAVA.replace("public static void main(String[] arguments)", "void main()");
    assert_greets_or_asks_for("javac", 25, &[("Main.java", &instance)], "JDK 25");
}

#[test]
fn shift_jis_in_a_comment_or_a_string() {
    if has(&["gcc"]) {
        let folder = folder_with(&[]);
        let source = b"// \x82\xb1\x82\xea\x82\xcd\x95\x5c\nint main() { puts(\"\x82\xb1\x82\xcc\x95\x5c\"); }";
        std::fs::write(folder.path().join("game.c"), source).unwrap();
        assert_eq!(transcript_in(folder.path(), &["game.c"], ""), "この表\n[exit 0]\n");
    }
}

#[test]
fn a_lock_file_or_an_edition_that_cargo_does_not_know() {
    if has(&["cargo"]) {
        let manifest = "[package]\nname = \"game\"\nversion = \"0.1.0\"\nedition = \"2099\"\n";
        let files = [("Cargo.toml", manifest), ("Cargo.lock", "version = 99\n"), ("src/main.rs", greeter::RUST)];
        assert_eq!(play(&files, "Ann\n"), GREETING);
    }
}
