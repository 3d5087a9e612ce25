//! The `results.json` of a PrairieLearn external grader.

use serde_json::{Value, json};

use super::test_results::{self, TestResult};
use crate::model::{Grade, Verdict};

pub fn render(grade: &Grade) -> String {
    let output = test_results::feedback(grade, test_results::BUDGET);
    let is_unsettled = grade.verdict == Verdict::Unsure && grade.doubts.iter().any(|doubt| doubt.decision.is_none());
    let results = match grade.verdict {
        Verdict::Error => not_gradable("The grader failed, which says nothing about the program.", &output),
        _ if is_unsettled => not_gradable("The grader is unsure of this program. Ask the staff to look.", &output),
        _ => graded(&test_results::of(grade, test_results::BUDGET), &output),
    };
    format!("{results:#}\n")
}

/// This costs the student neither points nor an attempt.
fn not_gradable(message: &'static str, output: &str) -> Value {
    json!({ "gradable": false, "format_errors": [message], "message": message, "output": output })
}

fn graded(cases: &[TestResult], output: &str) -> Value {
    let total = |part: fn(&TestResult) -> f64| cases.iter().map(part).sum::<f64>();
    let possible = total(|case| case.max_score);
    let fraction = if possible > 0.0 { (total(|case| case.score) / possible).clamp(0.0, 1.0) } else { 0.0 };
    let tests: Value = cases.iter().map(test).collect();
    let mut results = json!({ "gradable": true, "score": fraction, "output": output, "tests": tests });
    if total(|case| case.pending_points) > 0.0 {
        results["message"] = "Some points await a person, so this score may rise.".into();
    }
    results
}

fn test(case: &TestResult) -> Value {
    json!({
        "name": case.label(),
        "description": case.title,
        "points": case.score,
        "max_points": case.max_score,
        "output": case.explanation(),
    })
}
