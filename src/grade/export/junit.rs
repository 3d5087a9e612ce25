//! JUnit XML: a suite for each submission. A fault of ours is an `error`, never a `failure`.

use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::test_results::{self, TestResult};
use crate::base::text::one_line;
use crate::model::{Grade, ItemStatus};

/// GitLab takes 30 MB in a file, and escaping can make text six times as long.
const CLASS_BUDGET: usize = 3 << 20;

pub fn render(grade: &Grade) -> Result<String> {
    render_class("ttt-grade", &[grade])
}

pub fn render_class(name: &str, grades: &[&Grade]) -> Result<String> {
    let budget = test_results::BUDGET.min(CLASS_BUDGET / grades.len().max(1));
    let mut report = Report::new(one_line(name));
    report.add_test_suites(grades.iter().map(|grade| suite(grade, budget)));
    Ok(report.to_string()?)
}

fn suite(grade: &Grade, budget: usize) -> TestSuite {
    let mut suite = TestSuite::new(&grade.submission);
    let fault = test_results::our_fault(grade);
    for case in test_results::of(grade, budget) {
        let mut test = TestCase::new(&case.name, fault.as_deref().map_or_else(|| status(&case), error));
        test.set_classname(&grade.submission);
        if fault.is_none() {
            let points =
                [("score", case.score), ("max_score", case.max_score), ("pending_points", case.pending_points)];
            for (name, points) in points {
                test.add_property((name, &*points.to_string()));
            }
        }
        suite.add_test_case(test);
    }
    suite.set_system_out(test_results::feedback(grade, budget));
    suite
}

fn error(message: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_message(message).set_description(message);
    status
}

fn status(case: &TestResult) -> TestCaseStatus {
    let mut status = match case.status {
        ItemStatus::Passed => return TestCaseStatus::success(),
        ItemStatus::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
        ItemStatus::Pending => TestCaseStatus::skipped(),
    };
    status.set_message(&case.summary).set_description(case.explanation());
    status
}
