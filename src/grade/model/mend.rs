//! A change that lets a program be graded, and the questions that partial credit raises.

use serde::{Deserialize, Serialize};

use super::{Decision, Evidence};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mend {
    /// A sentence for each.
    pub slips: Vec<String>,
    /// In unified form.
    pub diff: String,
    /// A grader made it, so it needs no accepting.
    pub by_person: bool,
    /// Other mends build too, and none that was tried does better.
    pub has_rivals: bool,
    /// Of the mended program.
    pub evidence: Evidence,
}

#[derive(Debug, Clone, Serialize)]
pub struct GradedMend {
    pub slips: Vec<String>,
    pub diff: String,
    pub by_person: bool,
    pub decision: Option<Decision>,
    /// The points are the mended program's, less `cost`.
    pub applied: bool,
    pub cost: f64,
}

/// A question that is about no doubt and no difference.
#[derive(Debug, Clone, Serialize)]
pub struct Query {
    pub id: String,
    pub kind: QueryKind,
    /// One line.
    pub summary: String,
    pub decision: Option<Decision>,
    /// The two sides of the diff, for staff only.
    #[serde(skip)]
    pub sides: [String; 2],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum QueryKind {
    Mend,
    /// It does not build, and no mend was found.
    NoMend,
    NameCase,
    /// The game works, but a function fails its driver.
    FailsAlone,
}
