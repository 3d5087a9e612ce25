//! Size limits, on results far larger than a real program can cause. `tests/pipelines` covers the rest.

use super::{Format, junit};
use crate::model::{Check, Decisions, Evidence, Finding, Grade, Item, Kind, Rubric};
use crate::score::{self, Context};

/// A build that fails with a megabyte of quotes, which grow when escaped, and costs this many items.
fn huge_grade(items: usize) -> Grade {
    let log = format!("{}\n", "\"".repeat(999)).repeat(1000);
    let findings = vec![Finding::plain(Kind::BUILD_FAILED, "It does not build.", log)];
    let item = |number| Item { name: format!("item {number}"), checks: vec![Check::Builds], ..Item::default() };
    let rubric = Rubric { items: (0..items).map(item).collect(), ..Rubric::default() };
    let context = Context {
        rubric: Some(&rubric),
        decisions: &Decisions::new(),
        disputes: &Default::default(),
        given_points: None,
        target: "",
    };
    let grade = score::grade("student", &Evidence { findings, ..Evidence::default() }, context);
    assert!(!grade.items()[0].causes.is_empty());
    grade
}

#[test]
fn a_result_fits_the_smallest_limit_of_any_platform() {
    const AUTOLAB_LIMIT: usize = 1000 << 10;
    for items in [1, 16, 300] {
        let grade = huge_grade(items);
        for format in [Format::Tap, Format::Gradescope, Format::Autolab, Format::Prairielearn] {
            let result = format.render(&grade).unwrap();
            assert!(result.contains("bytes left out") && result.len() < AUTOLAB_LIMIT, "{format:?}: {}", result.len());
        }
    }
}

#[test]
fn a_class_fits_gitlabs_limit() {
    let grade = huge_grade(6);
    let report = junit::render_class("hw5", &[&grade; 100]).unwrap();
    assert_eq!(report.matches("<testcase ").count(), 600);
    assert!(report.len() < 30_000_000, "{}", report.len());
}
