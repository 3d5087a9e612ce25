//! A teacher's small program, built against a student's code in place of its own start.

use serde::Serialize;

use crate::base::syntax::is_same_name;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Driver {
    /// In the assignment's folder.
    pub path: String,
    pub text: String,
    /// Only hidden fixtures use it.
    pub is_hidden: bool,
}

impl Driver {
    /// Whether it is named after this function, as `area.c` and `area-large.c` are.
    pub fn tests(&self, function: &str) -> bool {
        let name = self.path.rsplit('/').next().unwrap_or(&self.path);
        name.split(['.', '-']).next().is_some_and(|stem| is_same_name(stem, function))
    }
}
