//! The rubric, the evidence and people's decisions make one result record. Nothing is run here.

mod grade;
mod items;
mod question;

use std::collections::BTreeMap;

pub use grade::{Grade, GradedFinding, ItemScore, ItemStatus, Score, ShownDifference, Status, Verdict};
pub use items::item_names;
pub use question::{Decision, Decisions, Question, Topic, visible_whitespace};

use crate::assignment::{Assignment, Differences};
use crate::examine::Evidence;
use crate::judge::Finding;
use crate::text::{one_line, printable, shell_word};

/// What people have added to the evidence.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub assignment: Option<&'a Assignment>,
    pub decisions: &'a Decisions,
    /// By item.
    pub given_points: Option<&'a BTreeMap<String, f64>>,
    /// The shell words that name the program to `ttt-grade transcript`.
    pub target: &'a str,
}

pub fn grade(submission: &str, evidence: &Evidence, context: Context) -> Grade {
    let settings = context.assignment.map(|assignment| &assignment.settings);
    let decided = |id: &str| context.decisions.get(id).copied();
    let findings: Vec<GradedFinding> =
        evidence.judgement.findings.iter().map(|finding| graded(finding, evidence, context)).collect();
    let doubts = evidence.judgement.doubts.iter().map(|doubt| {
        let id = question::doubt_id(doubt, evidence);
        grade::GradedDoubt {
            decision: decided(&id),
            id,
            reason: one_line(&doubt.reason),
            transcript: doubt.transcript.clone(),
            area: doubt.area,
        }
    });
    let by_default =
        settings.is_some_and(|settings| settings.differences == Differences::Reject).then_some(Decision::Reject);
    let differences = evidence.differences.iter().map(|difference| {
        let mut cases = context.assignment.iter().flat_map(|assignment| &assignment.cases);
        let hidden = cases.any(|case| case.is_hidden && case.fixture.name == difference.fixtures[0]);
        ShownDifference::new(difference, hidden, decided(&difference.id).or(by_default))
    });
    let mut grade = Grade {
        schema: grade::SCHEMA,
        submission: one_line(submission),
        variant: settings.and_then(|settings| settings.variant).map(|variant| variant.to_string()),
        verdict: Verdict::Pass,
        reason: None,
        games: evidence.judgement.games,
        findings,
        doubts: doubts.collect(),
        differences: differences.collect(),
        report: evidence.report.clone(),
        score: None,
    };
    (grade.verdict, grade.reason) = match () {
        _ if evidence.error.is_some() => (Verdict::Error, evidence.error.clone()),
        _ if grade.findings.iter().any(|found| !found.finding.advisory) => (Verdict::Fail, evidence.refusal.clone()),
        _ if !grade.doubts.is_empty() => (Verdict::Unsure, Some(grade.doubts[0].reason.clone())),
        _ => (Verdict::Pass, None),
    };
    grade.score = context.assignment.map(|assignment| items::score(assignment, evidence, &grade, context.given_points));
    grade
}

fn graded(finding: &Finding, evidence: &Evidence, context: Context) -> GradedFinding {
    let id = question::finding_id(finding, evidence);
    let decision = context.decisions.get(&id).copied();
    let waived = decision == Some(Decision::Accept)
        || context.assignment.is_some_and(|assignment| assignment.settings.waived.contains(&finding.kind));
    let words: Vec<String> = finding.input.iter().map(|line| shell_word(line)).collect();
    let end = if finding.kind == crate::judge::Kind::EndOfInputTrouble { " --eof" } else { "" };
    let replay = match words.is_empty() {
        true => format!("ttt-grade transcript{end} < /dev/null {}", context.target),
        false => format!("printf '%s\\n' {} | ttt-grade transcript{end} {}", words.join(" "), context.target),
    };
    let finding =
        Finding { advisory: finding.advisory || waived, message: one_line(&finding.message), ..finding.clone() };
    GradedFinding { finding, replay: printable(&replay), waived, id, decision }
}
