//! What a result leaves for a person to decide.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Grade;
use crate::examine::{Difference, Evidence};
use crate::files::digest;
use crate::judge::{Doubt, Finding, Kind};
use crate::text::shorten;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    /// Give the points.
    Accept,
    Reject,
}

/// By question id.
pub type Decisions = BTreeMap<String, Decision>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Wording,
    Whitespace,
    Unsure,
    Finding,
}

#[derive(Debug, Clone)]
pub struct Question {
    pub id: String,
    pub topic: Topic,
    /// One line.
    pub summary: String,
    /// The two sides of the diff.
    pub expected: String,
    pub actual: String,
    /// The items that hang on it, with their points.
    pub stakes: Vec<(String, f64)>,
}

/// Two programs that look alike at first may not be, so each is decided by itself.
pub(super) fn doubt_id(doubt: &Doubt, evidence: &Evidence) -> String {
    digest(&["unsure", &evidence.digest, &doubt.area.map_or(String::new(), |area| serde_json::json!(area).to_string())])
}

pub(super) fn finding_id(finding: &Finding, evidence: &Evidence) -> String {
    let evidence = if finding.kind == Kind::BuildFailed { &evidence.digest } else { &finding.message };
    digest(&["finding", &finding.kind.to_string(), &finding.input.join("\n"), evidence])
}

pub fn visible_whitespace(line: &str) -> String {
    line.split('\n').map(|line| line.replace(' ', "·").replace('\u{a0}', "⍽") + "¶").collect::<Vec<_>>().join("\n")
}

impl Grade {
    /// Those that are still open. With `findings_too`, the judge's own are offered for overruling.
    pub fn questions(&self, findings_too: bool) -> Vec<Question> {
        let mut questions: Vec<Question> = self
            .differences
            .iter()
            .filter(|shown| shown.decision.is_none())
            .map(|shown| of_difference(&shown.whole))
            .collect();
        for doubt in self.doubts.iter().filter(|doubt| doubt.decision.is_none()) {
            let actual = format!("The grader is unsure. {}\n\n{}", doubt.reason, doubt.transcript);
            questions.push(ask(
                &doubt.id,
                Topic::Unsure,
                doubt.reason.clone(),
                "A game that follows the rules.".into(),
                actual,
            ));
        }
        let is_open = |found: &&super::GradedFinding| {
            findings_too && found.decision.is_none() && !found.waived && found.finding.kind.costs_points()
        };
        for found in self.findings.iter().filter(is_open) {
            let Finding { kind, message, input, screen, .. } = &found.finding;
            let actual = format!("{message}\nTyped: {}\n\n{screen}", input.join(" / "));
            questions.push(ask(
                &found.id,
                Topic::Finding,
                format!("{kind}: {message}"),
                "A game that follows the rules.".into(),
                actual,
            ));
        }
        for question in &mut questions {
            let items = self.items().iter().filter(|item| item.causes.contains(&question.id));
            question.stakes = items.map(|item| (item.name.clone(), item.max_score - item.score)).collect();
        }
        questions
    }
}

fn ask(id: &str, topic: Topic, summary: String, expected: String, actual: String) -> Question {
    Question { id: id.to_owned(), topic, summary, expected, actual, stakes: Vec::new() }
}

impl Difference {
    /// In one line.
    pub fn summary(&self) -> String {
        let quoted = |line: &String| format!("{:?}", shorten(line, 160));
        match (&self.expected, &self.actual) {
            (Some(expected), Some(actual)) => format!("{} in place of {}", quoted(actual), quoted(expected)),
            (Some(expected), None) => format!("{} is missing", quoted(expected)),
            (None, actual) => format!("{} is extra", actual.as_ref().map(quoted).unwrap_or_default()),
        }
    }
}

/// Both sides are the golden transcript, so that this one line is all that differs.
fn of_difference(difference: &Difference) -> Question {
    let side = |line: &Option<String>| {
        let shown = line
            .as_ref()
            .map(|line| if difference.whitespace_only { visible_whitespace(line) } else { line.clone() } + "\n");
        format!(
            "[{}]\n{}{}{}[...]",
            difference.fixtures[0],
            difference.context[0],
            shown.unwrap_or_default(),
            difference.context[1]
        )
    };
    let topic = if difference.whitespace_only { Topic::Whitespace } else { Topic::Wording };
    ask(&difference.id, topic, difference.summary(), side(&difference.expected), side(&difference.actual))
}
