//! What runs in a beginner's IDE runs here.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::common::{folder_with, has};
use crate::play::{c_main, grader_with_users_tools, java_main, play, transcript_in};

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

#[test]
fn an_es_module_finds_an_installed_package() {
    if !has(&["node"]) {
        return;
    }
    let installed = folder_with(&[("word/index.js", "module.exports = 'found';")]);
    fs::set_permissions(installed.path(), fs::Permissions::from_mode(0o755)).unwrap();
    let folder = folder_with(&[("game.mjs", "import word from 'word';\nconsole.log(word);")]);
    let mut command = grader_with_users_tools();
    command.env("NODE_PATH", installed.path()).arg("transcript").arg(folder.path()).assert().stdout(SHOWN);
}

#[test]
fn a_java_project_may_bring_a_library() {
    if !has(&["javac", "jar"]) {
        return;
    }
    let library =
        folder_with(&[("Word.java", "package lib; public class Word { public static String FOUND = \"found\"; }")]);
    let main = java_main("System.out.println(Word.FOUND);");
    let project = folder_with(&[("Main.java", &format!("import lib.Word;\n{main}"))]);
    let mut pack = Command::new("sh");
    pack.args(["-c", "javac -d . Word.java && jar cf \"$0\"/word.jar lib"]).arg(project.path());
    assert!(pack.current_dir(library.path()).status().unwrap().success());
    assert_eq!(transcript_in(project.path(), &["."], ""), SHOWN);
}

#[test]
fn java_may_use_any_module_of_the_jdk() {
    if !has(&["javac"]) {
        return;
    }
    for class in ["java.util.logging.Logger", "java.awt.Point", "java.lang.management.MemoryType"] {
        let main = java_main(&format!("{class} unused; System.out.println(\"found\");"));
        assert_eq!(play(&[("Main.java", &main)], ""), SHOWN, "{class}");
    }
}
