//! How transcripts are compared, and what is kept of a run that loses its fixture.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Comparison {
    pub mode: Mode,
    /// Numbers this close are equal.
    pub tolerance: f64,
    /// The values of the reference's lines that hold one of these are not compared.
    pub any_value: Vec<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// It does not say whether wording counts.
    #[default]
    IgnoreWhitespace,
    /// Wording counts.
    Wording,
    /// So does whitespace.
    Exact,
    /// Any wording will do.
    Answers,
}

/// The fixture that a finding loses.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Mismatch {
    pub fixture: String,
    pub is_hidden: bool,
    /// It takes more than its lines to play it again.
    pub has_setup: bool,
    /// Its golden transcript.
    pub expected: String,
    /// What to ask if most of the class loses the fixture at the same due line. Runs that show the same share its id.
    pub dispute: Option<Box<super::Issue>>,
}
