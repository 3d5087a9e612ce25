//! The example game in each language, changed for one test.

use std::collections::BTreeSet;

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{folder_with, grader, has};

#[derive(Clone, Copy)]
pub struct Example {
    file: &'static str,
    source: &'static str,
    tool: &'static str,
}

pub const C: Example = Example { file: "game.c", source: include_str!("../../examples/classic/game.c"), tool: "gcc" };
pub const CPP: Example =
    Example { file: "game.cpp", source: include_str!("../../examples/classic/game.cpp"), tool: "g++" };
pub const JAVA: Example =
    Example { file: "Game.java", source: include_str!("../../examples/classic/Game.java"), tool: "javac" };
/// For when every game starts a JVM: its plan is far shorter.
pub const SOLO_JAVA: Example = Example { file: "Solo.java", source: include_str!("Solo.java"), tool: "javac" };
pub const PYTHON: Example =
    Example { file: "game.py", source: include_str!("../../examples/classic/game.py"), tool: "python3" };

pub const JAVASCRIPT: Example =
    Example { file: "game.js", source: include_str!("../../examples/classic/game.js"), tool: "node" };

pub struct Program(pub TempDir);

impl Example {
    pub fn named(self, file: &'static str) -> Example {
        Example { file, ..self }
    }

    /// `None` if the test must be skipped.
    pub fn changed(self, changes: &[(&str, &str)]) -> Option<Program> {
        let source = changes.iter().fold(self.source.to_owned(), |source, (old, new)| {
            assert!(source.contains(old), "{} has no {old:?}", self.file);
            source.replace(old, new)
        });
        has(&[self.tool]).then(|| Program(folder_with(&[(self.file, &source)])))
    }

    /// Wants just these failing kinds; with none, a pass.
    pub fn expect(self, changes: &[(&str, &str)], options: &[&str], kinds: &[&str]) {
        let Some(program) = self.changed(changes) else { return };
        let result = program.result(options);
        assert_eq!(result["verdict"], if kinds.is_empty() { "pass" } else { "fail" }, "{result:#}");
        assert_eq!(kinds_in(&result, false), kinds.iter().copied().collect(), "{result:#}");
    }
}

impl Program {
    pub fn check(&self) -> assert_cmd::Command {
        let mut command = grader();
        command.arg("check").arg(self.0.path());
        command
    }

    pub fn result(&self, options: &[&str]) -> Value {
        result_of(self.check().args(["--format", "json"]).args(options))
    }
}

pub fn result_of(command: &mut assert_cmd::Command) -> Value {
    let output = command.output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{output:?}"))
}

pub fn kinds_in(result: &Value, advisory: bool) -> BTreeSet<&str> {
    let findings = result["findings"].as_array().unwrap().iter().filter(|found| found["advisory"] == advisory);
    findings.map(|found| found["kind"].as_str().unwrap()).collect()
}
