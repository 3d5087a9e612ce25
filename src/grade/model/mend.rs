//! A change that lets a program be graded.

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
