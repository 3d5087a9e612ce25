//! What the grader must know of a language, and the table of languages.

use std::path::PathBuf;

use regex_lite::Regex;

use super::{Launchable, Outcome, Source, Workspace, java, javascript, native, python, rust};
use crate::base::syntax::Grammar;
use crate::base::text::one_line;
use crate::model::{Lack, Limit, Stop, SubmittedFile};

pub const LANGUAGES: [&Language; 6] =
    [&native::C, &native::CPP, &java::JAVA, &python::PYTHON, &rust::RUST, &javascript::JAVASCRIPT];

pub struct Language {
    pub name: &'static str,
    /// In lower case.
    pub extensions: &'static [&'static str],
    /// Matches a shell command that uses its tools.
    pub tools: fn() -> &'static Regex,
    /// The name of its compiler or interpreter, and how to install that.
    pub toolchain: [&'static str; 2],
    /// Finds that program, and the folders of installed packages.
    pub(super) locate: fn() -> Option<(PathBuf, Vec<PathBuf>)>,
    /// The variable that lists those folders.
    pub package_path: &'static str,
    /// Set for every program, since a script may start any language.
    pub environment: &'static [(&'static str, &'static str)],
    pub grammar: Grammar,
    pub is_entry_point: fn(&Source) -> bool,
    /// Whether a source must be built as it was saved, rather than as UTF-8.
    pub keeps_encoding: fn(&SubmittedFile) -> bool,
    pub(super) build: fn(&mut Workspace, &[Source]) -> Outcome<Launchable>,
    /// Finds its runtime's report of a crash in the last that a program printed.
    pub read_crash: fn(&str) -> Option<Stop>,
}

impl PartialEq for Language {
    fn eq(&self, other: &Language) -> bool {
        self.name == other.name
    }
}

impl Language {
    pub fn of_file(path: &str) -> Option<&'static Language> {
        let extension = path.rsplit_once('.')?.1.to_ascii_lowercase();
        LANGUAGES.into_iter().find(|language| language.extensions.contains(&&*extension))
    }
}

/// A command or a script may have started any language.
pub fn read_crash(text: &str) -> Option<Stop> {
    LANGUAGES.iter().find_map(|language| (language.read_crash)(text))
}

/// `report` is the runtime's account of the exception `name`, without what the program printed before it.
pub fn uncaught(name: &str, report: &str, lacks: Option<Lack>) -> Stop {
    match name {
        _ if name.ends_with("MemoryError") || name == "std::bad_alloc" => Stop::Limited(Limit::Memory),
        _ if report.contains("File too large") => Stop::Limited(Limit::Files),
        _ => Stop::Crashed { cause: one_line(name), lacks },
    }
}
