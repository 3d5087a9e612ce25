//! The Test Anything Protocol. Version 13, because `prove` fails a stream that declares 14.

use super::test_results::{self, TestResult};
use crate::base::text::indent;
use crate::model::{Grade, ItemStatus};

pub fn render(grade: &Grade) -> String {
    let cases = test_results::of(grade, test_results::BUDGET);
    let body: String = match test_results::our_fault(grade) {
        Some(fault) => format!("Bail out! {fault}\n"),
        None => cases.iter().zip(1..).map(|(case, number)| test_point(case, number)).collect(),
    };
    format!("TAP version 13\n1..{}\n{body}", cases.len())
}

fn test_point(case: &TestResult, number: usize) -> String {
    let name = case.name.replace('\\', r"\\").replace('#', r"\#");
    let line = match case.status {
        ItemStatus::Passed => format!("ok {number} - {name}"),
        ItemStatus::Failed => format!("not ok {number} - {name}"),
        ItemStatus::Pending => format!("ok {number} - {name} # SKIP awaits a person"),
    };
    let TestResult { score, max_score, pending_points, .. } = case;
    // A program's text goes in comments, where no consumer can take it for a result or for YAML.
    format!(
        "{line}\n  ---\n  score: {score}\n  max_score: {max_score}\n  pending_points: {pending_points}\n  ...\n{}",
        indent(&case.explanation(), "# ")
    )
}
