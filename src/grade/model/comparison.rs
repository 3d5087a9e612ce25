//! How transcripts are compared, and how they may differ.

use serde::{Deserialize, Serialize};

use crate::base::text::{name_invisible, shorten};

const QUOTE_BYTES: usize = 160;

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
    #[default]
    IgnoreWhitespace,
    Exact,
    /// Any wording will do.
    Answers,
}

/// What sort of difference it is. Those after `Wording` are asked about even under `Mode::Answers`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Change {
    /// Case, punctuation, spacing or the format of a number.
    Style,
    Wording,
    /// Wording, as far as can be told from fixtures that are too few to show which words vary.
    Unchecked,
    /// It asks its questions in another order.
    Order,
    /// It may be wording, or another answer.
    Unclear,
}

/// A departure from the golden transcripts in runs whose answers are right. Several may share an id, as its examples.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The same for every student and fixture that has this difference.
    pub id: String,
    pub change: Change,
    /// The reference's message that it is about, as a template; empty if there is none.
    pub message: String,
    /// `None` where a line is extra, or missing.
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub whitespace_only: bool,
    /// The example's fixture, which is hidden only if all that have it are, and what had been typed there.
    pub fixture: String,
    pub is_hidden: bool,
    pub input: Vec<String>,
    /// The golden transcript before the line, and after it to the end of that screen.
    pub context: [String; 2],
    pub occurrences: Vec<Occurrence>,
}

/// A fixture that has a difference.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Occurrence {
    pub fixture: String,
    /// What the first release called the same change in this fixture.
    pub earlier_ids: Vec<String>,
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
}

impl Difference {
    /// In one line.
    pub fn summary(&self) -> String {
        let quoted = |line: &String| format!("{:?}", name_invisible(&shorten(line, QUOTE_BYTES)));
        match (&self.expected, &self.actual) {
            (Some(expected), Some(actual)) => format!("{} in place of {}", quoted(actual), quoted(expected)),
            (Some(expected), None) => format!("{} is missing", quoted(expected)),
            (None, actual) => format!("{} is extra", actual.as_ref().map(quoted).unwrap_or_default()),
        }
    }

    pub fn is_in(&self, fixture: &str) -> bool {
        self.occurrences.iter().any(|place| place.fixture == fixture)
    }
}
