//! The functions that a rubric asks for, and what the sources have of each.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Prescribed {
    pub name: String,
    /// As the teacher wrote it.
    pub signature: Option<String>,
}

/// A function that has the prescribed name, in some letter case.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    /// Its name, if that differs in more than the language's custom.
    pub other_case: Option<String>,
    /// Its heading and the prescribed one, if they differ in their types.
    pub other_signature: Option<[String; 2]>,
    pub is_empty: bool,
    /// Its name is in code that the parser could not read, so nothing more is known.
    pub is_unread: bool,
}
