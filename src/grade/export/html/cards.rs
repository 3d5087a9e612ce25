//! A card for each finding, doubt and difference.

use askama::Template;

use super::allowance::Allowance;
use crate::base::text::one_line;
use crate::model::{Decision, Difference, Grade, GradedFinding, GradedMend};

const ADVICE_TONE: &str = "plain";

#[derive(Template)]
#[template(path = "cards.html")]
pub struct Cards<'a> {
    reason: Option<&'a str>,
    cards: Vec<Card>,
    left_out: usize,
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
    /// The diff is of the source, and not of the output.
    is_of_source: bool,
    replay: String,
}

enum Line {
    Same,
    Expected,
    Printed,
}

impl Cards<'_> {
    pub fn new(grade: &Grade, room: Allowance) -> Cards<'_> {
        let cards = cards(grade, room);
        let left_out = (grade.findings.len()
            + grade.doubts.len()
            + grade.issues.iter().flat_map(|issue| &issue.difference).count()
            + grade.mend.iter().len())
        .saturating_sub(cards.len());
        Cards { reason: grade.reason.as_deref(), cards, left_out }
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
    let differences = grade.issues.iter().filter_map(|issue| Some((issue.difference.as_ref()?, issue.decision)));
    cards.extend(
        differences.map_while(|(found, decision)| (!room.is_spent()).then(|| difference(found, decision, &mut room))),
    );
    cards.splice(..0, grade.mend.iter().map(|graded| mend(graded, &mut room)));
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
        is_of_source: false,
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

fn difference(found: &Difference, decision: Option<Decision>, room: &mut Allowance) -> Card {
    let ([before, after], [expected, printed]) = (&found.context, &found.visible_lines());
    let lines = [(Line::Same, before), (Line::Expected, expected), (Line::Printed, printed), (Line::Same, after)];
    let lines = lines.into_iter().filter(|(_, text)| !text.is_empty());
    let hidden = if found.is_hidden { " Students do not see this." } else { "" };
    Card {
        heading: if found.is_whitespace_only() { "Whitespace-only difference" } else { "Difference" }.to_owned(),
        message: room.take(&format!("In {}.{hidden}", found.fixtures.join(", "))),
        typed: room.take(&typed(&found.input)),
        diff: lines.map(|(line, text)| (line, room.take(text.trim_end_matches('\n')))).collect(),
        ..decided(decision)
    }
}

fn mend(mend: &GradedMend, room: &mut Allowance) -> Card {
    let line = |line: &str| match line.split_at_checked(1) {
        Some(("-", code)) => (Line::Expected, code.to_owned()),
        Some(("+", code)) => (Line::Printed, code.to_owned()),
        Some((" ", code)) => (Line::Same, code.to_owned()),
        _ => (Line::Same, line.to_owned()),
    };
    let effect = match mend.decision {
        _ if mend.applied => format!(" The points are the mended program's, less {}.", mend.cost),
        Some(Decision::Accept) => " It would earn no more, so it is not used.".to_owned(),
        _ => String::new(),
    };
    Card {
        heading: "Mend".to_owned(),
        message: room.take(&(mend.slips.join(" ") + &effect)),
        diff: room.take(&mend.diff).lines().map(line).collect(),
        is_of_source: true,
        ..decided(mend.decision)
    }
}

fn typed(lines: &[String]) -> String {
    let lines: Vec<&str> = lines.iter().map(|line| if line.is_empty() { "Enter" } else { line }).collect();
    one_line(&lines.join(" / "))
}
