//! What works on a student's own computer works here: file names, locales, code pages and prompt libraries.

use std::fs;

use crate::common::{folder_with, has, has_locales};
use crate::play::{c_main, java_main, play, transcript_in};

#[test]
fn a_file_is_found_in_any_letter_case_and_with_backslashes() {
    const PATH: &str = r#"".\\Data\\Scores.TXT""#;
    let c = c_main(&format!(
        r#"char line[9]; if (!access({PATH}, R_OK)) printf("%s", fgets(line, 9, fopen({PATH}, "r")));"#
    ));
    let cpp = format!(
        "#include <fstream>\n#include <iostream>\nint main() {{ std::cout << std::ifstream({PATH}).rdbuf(); }}"
    );
    let java = java_main(&format!(
        "var file = new java.io.File({PATH}); if (file.exists()) System.out.println(new Scanner(file).next());"
    ));
    let python = format!("import os\nif os.path.isfile({PATH}): print(open({PATH}).read(), end='')");
    let node = format!("const fs = require('fs'); fs.statSync({PATH}); process.stdout.write(fs.readFileSync({PATH}))");
    let rust = format!(r#"fn main() {{ print!("{{}}", std::fs::read_to_string({PATH}).unwrap()) }}"#);
    for (tool, name, source) in [
        ("gcc", "a.c", c),
        ("g++", "a.cpp", cpp),
        ("javac", "Main.java", java),
        ("python3", "a.py", python),
        ("node", "a.js", node),
        ("rustc", "a.rs", rust),
    ] {
        if has(&["gcc", tool]) {
            assert_eq!(play(&[(name, &source), ("data/scores.txt", "42\n")], ""), "42\n[exit 0]\n", "{name}");
        }
    }
}

#[test]
fn names_that_differ_only_in_case_stay_apart_and_a_missing_file_stays_missing() {
    if has(&["gcc", "python3"]) {
        let source = "import os\nopen('A.txt', 'w').write('new')\nopen('B.TXT', 'a').write('+')\n\
                      print(open('a.txt').read(), open('A.txt').read(), open('b.txt').read(), os.path.exists('c.txt'))";
        assert_eq!(play(&[("a.py", source), ("a.txt", "old"), ("b.txt", "b")], ""), "old new b+ False\n[exit 0]\n");
    }
}

#[test]
fn money_is_in_dollars_unless_the_program_names_a_locale() {
    if has(&["gcc", "g++", "python3", "javac"]) && has_locales() {
        let java = java_main("System.out.println(java.text.NumberFormat.getCurrencyInstance().format(1234.5));");
        let python = |name| {
            format!(
                "import locale\nlocale.setlocale(locale.LC_ALL, '{name}')\nprint(locale.currency(1234.5, grouping=True))"
            )
        };
        let cpp = "#include <iostream>\n#include <locale>\n\
                   int main() { std::cout.imbue(std::locale(\"English\")); std::cout << 1234.5 << '\\n'; }";
        for (name, source, shown) in [
            ("Main.java", java, "$1,234.50"),
            ("a.py", python(""), "$1,234.50"),
            ("a.py", python("us"), "$1,234.50"),
            ("a.py", python("pt_BR.UTF-8"), "R$ 1.234,50"),
            ("a.cpp", cpp.to_owned(), "1,234.5"),
        ] {
            assert_eq!(play(&[(name, &source)], ""), format!("{shown}\n[exit 0]\n"), "{source}");
        }
    }
}

#[test]
fn c_in_a_code_page_prints_its_letters_and_a_character_stays_one_char() {
    if has(&["gcc"]) {
        let strings = c_main(r#"puts("Introduce un número pequeño"); putchar(0xb3);"#);
        let characters =
            c_main(r#"printf("¿Qué letra, señor? "); if ((char) getchar() == 'ñ') printf("Sí, %c\n", 'ñ');"#);
        for (source, shown) in
            [(strings, "Introduce un número pequeño\n\\xB3\n"), (characters, "¿Qué letra, señor? ñ\nSí, ñ\n")]
        {
            let folder = folder_with(&[]);
            fs::write(folder.path().join("a.c"), source.chars().map(|c| c as u8).collect::<Vec<_>>()).unwrap();
            assert_eq!(transcript_in(folder.path(), &["a.c"], "ñ\n"), format!("{shown}[exit 0]\n"));
        }
    }
}

#[test]
fn a_prompt_of_several_lines_that_is_drawn_again_at_each_key_gets_its_enter() {
    if has(&["node"]) {
        let source = r#"const fs = require("fs");
            function ask(question) {
                const tty = fs.openSync("/dev/tty", "rs"), key = Buffer.alloc(1);
                let typed = "";
                process.stdin.setRawMode(true);
                process.stdout.write(question);
                while (fs.readSync(tty, key) && key[0] != 13) process.stdout.write("\x1b[2K\x1b[0G" + question + (typed += key));
                process.stdout.write("\n");
                process.stdin.setRawMode(false);
                return Number(typed);
            }
            console.log(String(ask("Adder\nFirst: ") + ask("\nSecond: ")));"#;
        assert_eq!(play(&[("a.js", source)], "12\n30\n"), "Adder\nFirst: 12\n\nSecond: 30\n42\n[exit 0]\n");
    }
}
