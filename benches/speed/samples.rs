//! One beginner's game in five languages, and the way to build and start each with no grader.

use std::fs;
use std::path::Path;
use std::process::Command;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    C,
    Cpp,
    Java,
    JavaScript,
    Python,
}

impl Language {
    pub fn file_and_source(self) -> (&'static str, &'static str) {
        match self {
            Language::C => ("game.c", include_str!("../../examples/classic/game.c")),
            Language::Cpp => ("game.cpp", include_str!("../../examples/classic/game.cpp")),
            Language::Java => ("Game.java", include_str!("../../examples/classic/Game.java")),
            Language::JavaScript => ("game.js", include_str!("../../examples/classic/game.js")),
            Language::Python => ("game.py", include_str!("../../examples/classic/game.py")),
        }
    }

    pub fn write(self, folder: &Path, change: impl FnOnce(&str) -> String) {
        let (file, source) = self.file_and_source();
        fs::create_dir_all(folder).unwrap();
        fs::write(folder.join(file), change(source)).unwrap();
    }

    pub fn compiler(self, source: &Path, output: &Path) -> Option<Command> {
        let (name, option, product) = match self {
            Language::C => ("gcc", "-o", output.join("game")),
            Language::Cpp => ("g++", "-o", output.join("game")),
            Language::Java => ("javac", "-d", output.to_owned()),
            Language::JavaScript | Language::Python => return None,
        };
        let mut command = Command::new(name);
        command.arg(source.join(self.file_and_source().0)).arg(option).arg(product);
        Some(command)
    }

    pub fn command(self, source: &Path, output: &Path) -> Vec<String> {
        let text = |path: &Path| path.to_string_lossy().into_owned();
        match self {
            Language::C | Language::Cpp => vec![text(&output.join("game"))],
            Language::Java => vec!["java".into(), "-cp".into(), text(output), "Game".into()],
            Language::JavaScript => vec![real_path("node", "-p", "process.execPath"), text(&source.join("game.js"))],
            Language::Python => {
                vec![real_path("python3", "-c", "import sys; print(sys.executable)"), text(&source.join("game.py"))]
            }
        }
    }
}

/// A version manager's shim would slow the bare loop down, and flatter us.
fn real_path(name: &str, option: &str, script: &str) -> String {
    let output = Command::new(name).args([option, script]).output().unwrap();
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
