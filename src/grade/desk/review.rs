//! The open questions, with all the rewordings of one message together.

use std::collections::HashMap;
use std::time::Duration;

use askama::Template;
use similar::{ChangeTag, TextDiff};

use super::frame::Frame;
use super::session::{Change, Session};
use crate::base::text::{count, one_line, printable, shorten};
use crate::model::{Cause, Decision};
use crate::review::Question;

/// The rest follow as these are decided.
const MOST_SHOWN: usize = 300;
const MOST_NAMES: usize = 12;
const LONGEST_SIDE: usize = 100_000;
const CONTEXT_LINES: usize = 3;
const LONGEST_DIFFING: Duration = Duration::from_millis(100);

#[derive(Template)]
#[template(path = "review.html")]
pub struct Review<'a> {
    frame: Frame,
    groups: Vec<Group<'a>>,
    left_out: usize,
}

struct Group<'a> {
    /// Empty for a question that stands alone.
    message: &'a str,
    questions: Vec<QuestionView<'a>>,
}

struct QuestionView<'a> {
    question: &'a Question,
    students: usize,
    /// The first of them, each with their index.
    named: Vec<(usize, &'a str)>,
    diff: Vec<(ChangeTag, String)>,
    /// The student whose source goes beside it, and their names.
    source_of: Option<(usize, String)>,
}

impl QuestionView<'_> {
    fn alone(&self) -> &[Self] {
        std::slice::from_ref(self)
    }
}

/// The changes that decide all of `questions` one way, as JSON.
fn deciding(questions: &[QuestionView], decision: Decision) -> String {
    let change = |view: &QuestionView| Change::Decide {
        id: view.question.issue.id.clone(),
        before: None,
        after: Some(decision),
    };
    serde_json::json!(questions.iter().map(change).collect::<Vec<_>>()).to_string()
}

fn diff(question: &Question) -> Vec<(ChangeTag, String)> {
    let [expected, actual] = question.sides().map(|side| printable(&shorten(side.trim_end(), LONGEST_SIDE)) + "\n");
    // There is nothing to compare an unsure program with.
    if question.issue.cause == Cause::Unsure {
        return vec![(ChangeTag::Equal, actual)];
    }
    let expected = if expected.trim().is_empty() { String::new() } else { expected };
    let lines = TextDiff::configure().timeout(LONGEST_DIFFING).diff_lines(&expected, &actual);
    let hunks = lines.grouped_ops(CONTEXT_LINES).into_iter().map(|hunk| {
        let changes = hunk.iter().flat_map(|step| lines.iter_changes(step));
        changes.map(|change| (change.tag(), change.value().trim_end_matches('\n').to_owned())).collect::<Vec<_>>()
    });
    hunks.collect::<Vec<_>>().join(&(ChangeTag::Equal, "[...]".to_owned()))
}

impl<'a> Review<'a> {
    pub fn new(session: &'a Session) -> Review<'a> {
        let indices: HashMap<&str, usize> =
            session.rows.iter().enumerate().map(|(index, row)| (&*row.grade.submission, index)).collect();
        let mut groups: Vec<Group> = Vec::new();
        for (question, students) in session.queue.ranked().into_iter().take(MOST_SHOWN) {
            let named =
                students.iter().take(MOST_NAMES).filter_map(|id| Some((*indices.get(id.as_str())?, id.as_str())));
            let named: Vec<_> = named.collect();
            let is_about_a_program = question.issue.cause.holds_the_grade();
            let with_names =
                |&(index, id): &(usize, &str)| (index, format!("{id} {}", session.rows[index].student.name));
            let source_of = named.first().filter(|_| is_about_a_program).map(with_names);
            let view = QuestionView { question, students: students.len(), named, diff: diff(question), source_of };
            // What may be an answer rather than wording is never decided along with others.
            let reworded = question
                .issue
                .difference
                .as_ref()
                .filter(|_| [Cause::Wording, Cause::Unchecked].contains(&question.issue.cause));
            let message = reworded.map_or("", |difference| &difference.message);
            match groups.iter_mut().find(|group| !message.is_empty() && group.message == message) {
                Some(group) => group.questions.push(view),
                None => groups.push(Group { message, questions: vec![view] }),
            }
        }
        Review { frame: Frame::new(session, None), groups, left_out: session.queue.len().saturating_sub(MOST_SHOWN) }
    }
}
