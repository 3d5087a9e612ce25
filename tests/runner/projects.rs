//! What runs in a beginner's IDE runs here.

use crate::common::has;
use crate::play::{c_main, play};

const SHOWN: &str = "found\n[exit 0]\n";

#[test]
fn a_python_package_with_absolute_or_relative_imports() {
    if !has(&["python3"]) {
        return;
    }
    let words = "import types\nWORD = types.SimpleNamespace(word='found').word\n";
    for (main, module, import) in [
        ("game/main.py", "game/words.py", "game.words"),
        ("game/game.py", "game/words.py", "game.words"),
        ("src/game/main.py", "src/game/types.py", ".types"),
        ("main.py", "words.py", ".words"),
        ("src/main.py", "words.py", "words"),
    ] {
        let script = format!("from {import} import WORD\nprint(WORD)\n");
        assert_eq!(play(&[(main, &script), (module, words)], ""), SHOWN, "{main}: {import}");
    }
}

#[test]
fn data_is_found_from_the_projects_root_or_from_beside_the_source() {
    let python = |path| format!("print(open('{path}').read())");
    let c = c_main(r#"char word[9]; fscanf(fopen("word.txt", "r"), "%8s", word); puts(word);"#);
    for (tool, files) in [
        ("python3", [("src/game.py", &*python("word.txt")), ("word.txt", "found")]),
        ("python3", [("src/game.py", &*python("src/word.txt")), ("src/word.txt", "found")]),
        ("node", [("src/a.js", "console.log(require('fs').readFileSync('data/w', 'utf8'))"), ("data/w", "found")]),
    ] {
        if has(&[tool]) {
            assert_eq!(play(&files, ""), SHOWN, "{files:?}");
        }
    }
    if has(&["gcc"]) {
        assert_eq!(play(&[("hw/src/game.c", &c), ("hw/word.txt", "found"), ("report.md", "r")], ""), SHOWN);
    }
}
