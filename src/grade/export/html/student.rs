//! One student's row of the table, and what opens beneath it.

use askama::Template;

use super::allowance::Allowance;
use super::overview::bugs_of;
use crate::base::text::{decode, name_invisible, one_line, visible_whitespace};
use crate::model::{
    Decision, Grade, GradedFinding, Row, Score, ShownDifference, Status, Submission, SubmittedFile, is_dependency,
    is_source,
};

const MOST_SEARCH_KEYS: usize = 60;
const ADVICE_TONE: &str = "plain";

#[derive(Template)]
#[template(path = "student.html")]
pub struct StudentView<'a> {
    index: usize,
    grade: &'a Grade,
    /// Empty if the id says as much.
    name: String,
    is_late: bool,
    /// `None` if it is unscored.
    score: Option<&'a Score>,
    status: Status,
    labels: Vec<String>,
    search_keys: String,
    cards: Vec<Card>,
    cards_left_out: usize,
    files: Vec<File>,
    files_left_out: usize,
}

/// A finding, a doubt or a difference.
#[derive(Default)]
struct Card {
    tone: &'static str,
    heading: String,
    standing: &'static str,
    message: String,
    typed: String,
    board: Vec<Vec<char>>,
    screen: String,
    diff: Vec<(Line, String)>,
    replay: String,
}

enum Line {
    Same,
    Expected,
    Printed,
}

struct File {
    path: String,
    /// `None` if it is not text.
    text: Option<String>,
}

impl<'a> StudentView<'a> {
    pub fn new(index: usize, row: &'a Row, submission: Option<&Submission>, allowance: Allowance) -> StudentView<'a> {
        let Row { student, grade } = row;
        let (keys, mut labels): (Vec<_>, Vec<_>) = bugs_of(grade).map(|(key, label, _)| (key, label)).unzip();
        labels.sort();
        labels.dedup();
        let cards = cards(grade, allowance);
        let files = submission.map(|submission| files(submission, allowance)).unwrap_or_default();
        StudentView {
            index,
            grade,
            name: if student.name == student.id { String::new() } else { one_line(&student.name) },
            is_late: grade.additions.is_late,
            score: grade.score.as_ref().filter(|score| score.status != Status::Unscored),
            status: grade.score.as_ref().map_or(Status::Unscored, |score| score.status),
            labels,
            search_keys: keys[..keys.len().min(MOST_SEARCH_KEYS)].join(" "),
            cards_left_out: grade.findings.len() + grade.doubts.len() + grade.differences.len() - cards.len(),
            cards,
            files_left_out: submission.map_or(0, |submission| submission.files.len()) - files.len(),
            files,
        }
    }
}

fn cards(grade: &Grade, mut room: Allowance) -> Vec<Card> {
    let mut cards: Vec<Card> = grade.findings.iter().map(|found| finding(found, &mut room)).collect();
    cards.extend(grade.doubts.iter().map(|doubt| Card {
        heading: "Unsure".to_owned(),
        message: room.take(&doubt.reason),
        screen: room.take(&doubt.transcript),
        ..decided(doubt.decision)
    }));
    cards.extend(grade.differences.iter().map_while(|shown| (!room.is_spent()).then(|| difference(shown, &mut room))));
    cards.sort_by_key(|card| card.tone == ADVICE_TONE);
    cards
}

fn decided(decision: Option<Decision>) -> Card {
    let (tone, standing) = match decision {
        None => ("open", "awaits review"),
        Some(Decision::Accept) => ("good", "accepted"),
        Some(Decision::Reject) => ("bad", "rejected"),
    };
    Card { tone, standing, ..Card::default() }
}

fn finding(found: &GradedFinding, room: &mut Allowance) -> Card {
    let found = &found.revealed();
    let (tone, standing) = match () {
        _ if found.waived => ("good", "waived"),
        _ if found.costs_points => ("bad", "costs points"),
        _ => (ADVICE_TONE, "advice"),
    };
    let cells = |row: &String| row.chars().filter(|c| !matches!(c, ' ' | '|')).collect();
    Card {
        tone,
        standing,
        heading: found.kind.clone(),
        message: found.message.clone(),
        typed: room.take(&typed(&found.input)),
        board: found.board.iter().map(cells).collect(),
        screen: if found.expected.is_some() { String::new() } else { room.take(&found.screen) },
        replay: if found.input.is_empty() { String::new() } else { found.replay.clone() },
        diff: found
            .expected
            .iter()
            .flat_map(|expected| {
                [(Line::Expected, room.take(expected.trim_end())), (Line::Printed, room.take(found.screen.trim_end()))]
            })
            .collect(),
    }
}

fn difference(shown: &ShownDifference, room: &mut Allowance) -> Card {
    let whole = &shown.whole;
    let side = |line: &String| if whole.whitespace_only { visible_whitespace(line) } else { name_invisible(line) };
    let context = |text: &str| (!text.is_empty()).then(|| text.trim_end_matches('\n').to_owned());
    let lines = [
        (Line::Same, context(&whole.context[0])),
        (Line::Expected, whole.expected.as_ref().map(side)),
        (Line::Printed, whole.actual.as_ref().map(side)),
        (Line::Same, context(&whole.context[1])),
    ];
    let hidden = if shown.hidden { " Students do not see this." } else { "" };
    Card {
        heading: if whole.whitespace_only { "Whitespace-only difference" } else { "Difference" }.to_owned(),
        message: room.take(&format!(
            "In {}.{hidden}",
            whole.occurrences.iter().map(|place| &*place.fixture).collect::<Vec<_>>().join(", ")
        )),
        typed: room.take(&typed(&whole.input)),
        diff: lines.into_iter().filter_map(|(line, text)| Some((line, room.take(&text?)))).collect(),
        ..decided(shown.decision)
    }
}

fn typed(lines: &[String]) -> String {
    let lines: Vec<&str> = lines.iter().map(|line| if line.is_empty() { "Enter" } else { line }).collect();
    one_line(&lines.join(" / "))
}

/// Sources come first, so that they are the last to be cut.
fn files(submission: &Submission, mut room: Allowance) -> Vec<File> {
    let is_source = |file: &SubmittedFile| is_source(&file.path);
    let mut own: Vec<&SubmittedFile> = submission.files.iter().collect();
    own.retain(|file| !is_dependency(&file.path));
    own.sort_by_key(|file| (!is_source(file), file.bytes.len()));
    let show = |file: &SubmittedFile| {
        let is_text = is_source(file) || !(file.bytes.contains(&0) || file.bytes.starts_with(b"%PDF"));
        (!room.is_spent()).then(|| File {
            path: room.take(&one_line(&file.path)),
            text: is_text.then(|| room.take(&decode(&file.bytes))),
        })
    };
    own.into_iter().map_while(show).collect()
}
