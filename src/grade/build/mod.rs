//! Turns a submission into a program that can be run, in a scratch copy and inside the sandbox.

mod command;
mod java;
mod javascript;
mod kit;
mod language;
mod luggage;
mod native;
mod python;
mod rust;
mod site;
mod source;
pub mod toolchain;

use anyhow::Result;
pub use command::from_command;
pub use language::Language;
use serde::{Deserialize, Serialize};
use site::Site;
pub use source::{Source, sources};

use crate::intake::Submission;
use crate::run::{Invocation, Limits, Runner, Shortcut};

/// How a submission is to be built and run.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Recipe {
    /// Shell commands that replace what would be worked out.
    pub build: Option<String>,
    pub run: Option<String>,
    pub limits: Limits,
    /// Whether a warm runtime is worth preparing.
    #[serde(skip)]
    pub many_games: bool,
}

pub struct Built {
    pub runner: Runner,
    /// The file that was taken for the program, then any others that could have been.
    pub entry_points: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Failure {
    /// The compiler's own first errors.
    Errors(String),
    MissingPackage {
        package: String,
        log: String,
    },
    /// There are files, but none that we know how to run.
    NoProgram,
}

impl Failure {
    pub fn transcript(&self) -> String {
        match self {
            Failure::Errors(log) => format!("{log}\n[build failed]\n"),
            Failure::MissingPackage { package, log } => format!("{log}\n[build failed: missing package {package}]\n"),
            Failure::NoProgram => format!("{NO_PROGRAM}\n[build failed: no program found]\n"),
        }
    }
}

pub const NO_PROGRAM: &str = "No C, C++, Java, Python, Rust or JavaScript source and no Linux executable was found.";

/// What a language's builder hands back.
struct Launchable {
    ordinary: Invocation,
    shortcut: Option<Shortcut>,
    entry_points: Vec<String>,
}

/// The outer error is ours, and the inner one the submission's.
type Outcome<T> = Result<Result<T, Failure>>;

pub fn build(submission: &Submission, recipe: &Recipe) -> Outcome<Built> {
    let sources = sources(submission);
    let Some(language) = language::choose(&sources).filter(|_| recipe.run.is_none()) else {
        return command::build(submission, recipe);
    };
    let mut site = Site::new(submission, &[language], recipe)?;
    let launchable = match language {
        Language::C | Language::Cpp => native::build(&mut site, &sources, language),
        Language::Java => java::build(&mut site, &sources),
        Language::Python => python::build(&mut site, &sources),
        Language::Rust => rust::build(&mut site, &sources),
        Language::JavaScript => javascript::build(&mut site, &sources),
    };
    site.finish(launchable?)
}
