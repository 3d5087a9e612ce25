//! What a result leaves for a person to decide.

use crate::base::text::visible_whitespace;
use crate::model::{Difference, Grade, GradedFinding};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Wording,
    Whitespace,
    Unsure,
    Finding,
    Query(crate::model::QueryKind),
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
        for found in self.findings.iter().filter(|found| findings_too && found.decision.is_none() && found.costs_points)
        {
            let GradedFinding { kind, message, input, screen, .. } = found;
            let actual = format!("{message}\nTyped: {}\n\n{screen}", input.join(" / "));
            questions.push(ask(
                &found.id,
                Topic::Finding,
                format!("{kind}: {message}"),
                "A game that follows the rules.".into(),
                actual,
            ));
        }
        questions.extend(super::query::open(self));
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
