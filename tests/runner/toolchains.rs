//! A program does the same under every compiler. `.ci/newer` runs these again with newer ones.

use crate::common::has;
use crate::play::{GREETING, c_main, greeter, play};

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

#[test]
fn a_lock_file_or_an_edition_that_cargo_does_not_know() {
    if has(&["cargo"]) {
        let manifest = "[package]\nname = \"game\"\nversion = \"0.1.0\"\nedition = \"2099\"\n";
        let files = [("Cargo.toml", manifest), ("Cargo.lock", "version = 99\n"), ("src/main.rs", greeter::RUST)];
        assert_eq!(play(&files, "Ann\n"), GREETING);
    }
}
