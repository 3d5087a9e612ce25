//! The sources of a submission that could each be the program.

use super::Source;
use super::javascript::{self, JAVASCRIPT};
use super::python::{self, PYTHON};
use super::source::ranked;

/// The likeliest first.
pub fn entry_points(sources: &[Source]) -> Vec<&Source> {
    ranked(sources.iter().filter(|source| source.can_start()))
}

impl Source {
    /// Whether it imports or includes `other`, or names its class.
    pub fn uses(&self, other: &Source) -> bool {
        let names_it =
            |path: &str| path.rsplit('/').next().and_then(|name| name.split('.').next()) == Some(other.stem());
        match self.language {
            _ if self.path == other.path => false,
            language if language == &PYTHON => python::imports(&self.code).any(|name| name == other.stem()),
            language if language == &JAVASCRIPT => javascript::imported_paths(&self.text).any(names_it),
            language if language == &super::java::JAVA => {
                other.stem() != self.stem()
                    && self.code.split(|c: char| !c.is_alphanumeric()).any(|word| word == other.stem())
            }
            _ => super::native::quoted_includes(&self.text).any(names_it),
        }
    }
}
