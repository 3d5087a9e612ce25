//! Size limits, on results far larger than a real program can cause. `tests/pipelines` covers the rest.

use super::{Format, junit};
use crate::assignment::Assignment;
use crate::examine::Evidence;
use crate::judge::{Area, Finding, Kind};
use crate::rubric::{self, Context, Decisions, Grade, ItemScore};

/// A build that fails with a megabyte of quotes, which grow when escaped, and costs this many items.
fn huge_grade(items: usize) -> Grade {
    let assignment = Assignment::built_in(ttt::Variant::Solo).unwrap();
    let mut evidence = Evidence::default();
    let log = format!("{}\n", "\"".repeat(999)).repeat(1000);
    evidence.judgement.findings.push(Finding::plain(Kind::BuildFailed, Area::Turns, "It does not build.", log));
    let context =
        Context { assignment: Some(&assignment), decisions: &Decisions::new(), given_points: None, target: "" };
    let mut grade = rubric::grade("student", &evidence, context);
    let score = grade.score.as_mut().unwrap();
    let lost = score.items[0].clone();
    assert!(!lost.causes.is_empty());
    score.items = (0..items).map(|number| ItemScore { name: format!("item {number}"), ..lost.clone() }).collect();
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
