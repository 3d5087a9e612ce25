//! What a result leaves for a person to decide.

use crate::base::text::{name_invisible, one_line, shorten, visible_whitespace};
use crate::model::{Change, Difference, Grade, GradedFinding};

/// Of the one question on style. An unclear one shows all that it covers.
const MOST_EXAMPLES: usize = 40;
const TYPED_BYTES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    Wording,
    Whitespace,
    Style,
    Order,
    Unclear,
    Unsure,
    Finding,
    /// A fixture that was lost.
    Lost,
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
    /// The reference's message that a difference is about, as a template; or empty.
    pub message: String,
    /// Of a difference: where each was seen, and its two sides.
    pub examples: Vec<(String, [String; 2])>,
    /// The items that hang on it, with their points.
    pub stakes: Vec<(String, f64)>,
    /// For each student: the points that are within reach if it is accepted, and if it is rejected.
    pub outcomes: Vec<[f64; 2]>,
}

impl Grade {
    /// Those that are still open. With `findings_too`, the judge's own are offered for overruling.
    pub fn questions(&self, findings_too: bool) -> Vec<Question> {
        let mut questions: Vec<Question> = self
            .differences
            .iter()
            .filter(|shown| {
                shown.decision.is_none()
                    && self.items().iter().any(|item| item.pending_points > 0.0 && item.causes.contains(&shown.id))
            })
            .map(|shown| of_difference(&shown.whole))
            .collect();
        let is_a_game = self.variant.is_some() || self.games > 0;
        let right = if is_a_game { "A game that follows the rules." } else { "A program that does what is asked." };
        for doubt in self.doubts.iter().filter(|doubt| doubt.decision.is_none()) {
            let actual = format!("The grader is unsure. {}\n\n{}\n{}", doubt.reason, doubt.transcript, self.source);
            questions.push(ask(&doubt.id, Topic::Unsure, doubt.reason.clone(), right.into(), actual));
        }
        for found in self.findings.iter().filter(|found| findings_too && found.decision.is_none() && found.costs_points)
        {
            let GradedFinding { kind, message, input, screen, fixture, expected, .. } = found.revealed();
            if let (Some(fixture), Some(expected)) = (fixture, expected) {
                let side = |transcript| format!("[{fixture}]\n{transcript}");
                questions.push(ask(&found.id, Topic::Lost, message, side(expected), side(screen)));
                continue;
            }
            let actual = format!("{message}\nTyped: {}\n\n{screen}", input.join(" / "));
            questions.push(ask(&found.id, Topic::Finding, format!("{kind}: {message}"), right.into(), actual));
        }
        questions.extend(super::query::open(self));
        for question in &mut questions {
            let items = self.items().iter().filter(|item| item.causes.contains(&question.id));
            question.stakes = items.map(|item| (item.name.clone(), item.max_score - item.score)).collect();
            question.outcomes.extend(self.outcomes.get(&question.id));
        }
        questions
    }
}

pub(super) fn ask(id: &str, topic: Topic, summary: String, expected: String, actual: String) -> Question {
    Question {
        id: id.to_owned(),
        topic,
        summary,
        expected,
        actual,
        message: String::new(),
        examples: Vec::new(),
        stakes: Vec::new(),
        outcomes: Vec::new(),
    }
}

/// Both sides are the golden transcript, so that these lines are all that differs.
fn of_difference(difference: &Difference) -> Question {
    let show = if difference.whitespace_only { visible_whitespace } else { name_invisible };
    let lines = [&difference.expected, &difference.actual]
        .map(|line| line.as_deref().map_or(String::new(), |line| show(line) + "\n"));
    let [before, after] = &difference.context;
    let [expected, actual] =
        lines.each_ref().map(|line| format!("[{}]\n{before}{line}{after}[...]", difference.fixture));
    let topic = match difference.change {
        Change::Style if difference.whitespace_only => Topic::Whitespace,
        Change::Style => Topic::Style,
        Change::Wording | Change::Unchecked => Topic::Wording,
        Change::Order => Topic::Order,
        Change::Unclear => Topic::Unclear,
    };
    let typed = one_line(&shorten(&difference.input.join(" / "), TYPED_BYTES));
    let heading = if typed.is_empty() {
        format!("[{}]", difference.fixture)
    } else {
        format!("[{}, after {typed}]", difference.fixture)
    };
    let question = ask(&difference.id, topic, difference.summary(), expected, actual);
    Question { message: difference.message.clone(), examples: vec![(heading, lines)], ..question }
}

impl Question {
    /// On the items that the grader scores, if the student's other questions go their way.
    pub fn describe_outcomes(&self) -> Option<String> {
        let range = |answer: usize| {
            let points = || self.outcomes.iter().map(|both| both[answer]);
            let (least, most) = (points().reduce(f64::min)?, points().reduce(f64::max)?);
            Some(if least == most { most.to_string() } else { format!("{least} to {most}") })
        };
        Some(format!("Points within reach: {} if accepted, {} if rejected", range(0)?, range(1)?))
    }

    /// Takes in the same question about another student or another line.
    pub fn merge(&mut self, mut other: Question) {
        self.outcomes.append(&mut other.outcomes);
        let look = |lines: &[String; 2]| lines.each_ref().map(|line| line.replace(char::is_numeric, ""));
        let shows_all = matches!(self.topic, Topic::Style | Topic::Whitespace | Topic::Unclear);
        if !shows_all && other.expected.len() < self.expected.len() {
            *self = Question { outcomes: std::mem::take(&mut self.outcomes), ..other };
            return;
        }
        if (self.topic, other.topic) == (Topic::Whitespace, Topic::Style) {
            self.topic = Topic::Style;
        }
        for (heading, lines) in other.examples.into_iter().filter(|_| shows_all) {
            let has_room = self.topic == Topic::Unclear || self.examples.len() < MOST_EXAMPLES;
            if has_room && self.examples.iter().all(|(_, known)| look(known) != look(&lines)) {
                self.expected += &format!("\n{heading}\n{}[...]", lines[0]);
                self.actual += &format!("\n{heading}\n{}[...]", lines[1]);
                self.examples.push((heading, lines));
            }
        }
    }
}
