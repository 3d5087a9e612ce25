//! Autolab: the feedback, then a last line that holds a score for each problem.

use serde_json::Value;

use super::test_results::{self, TestResult};
use crate::model::Grade;

pub fn render(grade: &Grade) -> String {
    let is_our_fault = test_results::our_fault(grade).is_some();
    let mut cases = test_results::of(grade, test_results::BUDGET);
    // Naming a problem that a person scores would wipe their score at every regrade.
    let is_left_to_a_person = |case: &TestResult| case.by_person && case.pending_points > 0.0;
    if !cases.iter().all(is_left_to_a_person) {
        cases.retain(|case| !is_left_to_a_person(case));
    }
    // Autolab answers missing scores by storing zeros, whereas null leaves a problem unscored.
    let entry = |case: &TestResult| {
        let score = if is_our_fault || case.pending_points > 0.0 { Value::Null } else { case.score.into() };
        format!("{}: {score}", key(&case.name))
    };
    let entries: Vec<String> = cases.iter().map(entry).collect();
    format!(
        "{}\n\n{{\"scores\": {{{}}}}}\n",
        test_results::feedback(grade, test_results::BUDGET).trim_end(),
        entries.join(", ")
    )
}

/// Before parsing the line, Autolab puts quotes around any word that a colon follows, even inside a string.
fn key(name: &str) -> String {
    Value::from(name).to_string().replace(':', r"\u003a")
}
