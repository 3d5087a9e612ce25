//! Joins a teacher's unit tests, a student's code and the real runner into one program.

mod java;
mod python;

use std::collections::BTreeMap;

use anyhow::Result;

use super::java::JAVA;
use super::python::PYTHON;
use super::workspace::Workspace;
use super::{Language, Launchable, provided};
use crate::base::encoding::decode;
use crate::base::text::pattern;
use crate::model::{Framework, Limits, Recipe, Submission, TestFile, UnitTest};
use crate::run::{Invocation, Runner};

/// The runner's own start does not count against a test.
const SECONDS_TO_START: f64 = 2.0;
/// The student's output is dropped, so this is all for reports.
const OUTPUT_KB: u64 = 16 << 10;

pub struct Joined {
    /// `None` if no test builds.
    pub runner: Option<Runner>,
    /// The compiler's errors, by the name of each test that does not build.
    pub unbuilt: BTreeMap<String, String>,
    /// A package that kept it from building.
    pub lacks: Option<String>,
}

/// What `doctor` lists: each runner that needs installing, and where it is.
pub fn runners() -> [(&'static str, Result<String>); 2] {
    [("pytest", python::pytest()), ("JUnit", java::jars().map(|jars| jars[0].clone()))]
}

pub fn language(framework: Framework) -> &'static Language {
    if framework == Framework::JUnit { &JAVA } else { &PYTHON }
}

/// The program holds the text of no tests but `tests`, since a student's code can read it.
pub fn join(submission: &Submission, recipe: &Recipe, file: &TestFile, tests: &[&UnitTest]) -> Result<Joined> {
    let cpu_seconds = recipe.limits.cpu_seconds + SECONDS_TO_START;
    let limits = Limits { cpu_seconds, output_kb: OUTPUT_KB, ..recipe.limits };
    let recipe = Recipe { limits, many_runs: false, ..recipe.clone() };
    let mut own = submission.clone();
    // What would change how a runner works, or stand where a file of ours goes.
    own.files
        .retain(|file| !pattern!(r"(^|/)conftest\.py$|^__init__\.py$|^\.?ttt-|\.(class|pyc)$").is_match(&file.path));
    let (whole, recipe) = provided::join(&own, &recipe)?;
    let code = without_own_tests(&whole);
    match file.framework {
        Framework::JUnit => java::join(code, &recipe, file, tests),
        _ => python::join(code, &recipe, file, tests),
    }
}

/// A student's own JUnit tests are no part of the program, and do not build without JUnit.
pub fn without_own_tests(submission: &Submission) -> Submission {
    let junit = pattern!(r"(?m)^\s*(import\s+(static\s+)?|package\s+)(org\.)?junit\b");
    let mut code = submission.clone();
    code.files.retain(|file| !(file.path.ends_with(".java") && junit.is_match(&decode(&file.bytes))));
    code
}

fn launch(workspace: Workspace, ordinary: Invocation) -> Result<Option<Runner>> {
    let launchable = Launchable { ordinary, warm: None, entry_points: Vec::new() };
    Ok(workspace.finish(Ok(launchable))?.ok().map(|built| built.runner))
}

/// Puts a file of the teacher's in place of whatever is in its way.
fn impose(code: &mut Submission, path: &str, bytes: impl Into<Vec<u8>>) {
    let holds = |outer: &str, inner: &str| std::path::Path::new(inner).starts_with(outer);
    code.files.retain(|file| !holds(&file.path, path) && !holds(path, &file.path));
    code.put(path, bytes);
}
