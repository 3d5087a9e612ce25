//! What can still be said of a program whose game could not be entered.

use anyhow::Result;

use super::assess::describe_breakdown;
use super::finding::{Area, FaultKind};
use super::learn::{Keyboard, Pauses};
use super::position::Rules;
use super::view::Line;
use super::{Doubt, Handout, Judgement, Program};
use crate::base::text::{pattern, shorten};
use crate::model::{Finding, Lack, Pace, Stop, Transcript};

/// No more first moves than this may all have been in the wrong scheme.
const FEW_ATTEMPTS: usize = 10;

pub fn replay(player: &mut dyn Program, typed: &[String]) -> Result<Transcript> {
    Ok(Keyboard::open(player, Pace::Fresh, typed, Pauses::default())?.0.transcript)
}

pub fn excerpt(transcript: &Transcript) -> String {
    shorten(&transcript.render(), 4000)
}

/// `opening` is a fresh run up to the first request for input, and `attempts` tried a first move.
pub fn judge(
    player: &mut dyn Program,
    handout: Option<&Handout>,
    opening: Transcript,
    attempts: &[Transcript],
) -> Result<Judgement> {
    let mut judgement = Judgement::default();
    let mut example = opening.clone();
    let mut finding = breakdown(&opening, "before it asked for a move");
    if *opening.stop() == Stop::Waiting {
        let centre = handout.and_then(|handout| handout.entry(super::position::CENTRE)).unwrap_or(vec!["5".to_owned()]);
        example = replay(player, &[opening.typed.clone(), centre].concat())?;
        // Whatever scheme it has, one of ours fits; unless all that fails is the reading of what we typed.
        let all_broke = attempts.len() > FEW_ATTEMPTS
            && attempts.iter().all(|attempt| describe_breakdown(attempt.stop()).is_some());
        let is_a_misreading =
            pattern!(r"ValueError|InputMismatch|NumberFormat|KeyError|Parse|IndexError|StringIndex|OutOfBounds");
        let is_ours = matches!(example.stop(), Stop::Crashed { cause, .. } if is_a_misreading.is_match(cause))
            || matches!(example.stop(), Stop::Limited(_)) && handout.is_none();
        finding = breakdown(&example, "at the first move, however it was typed").filter(|_| all_broke && !is_ours);
    }
    if handout.is_some_and(|handout| handout.rules == Rules::Solo) {
        finding = judge_solo_boards(&opening, &example, &mut judgement).or(finding);
    }
    match finding {
        Some(finding) => judgement.findings.push(finding),
        None => judgement.doubts.push(doubt(opening.stop(), excerpt(&example))),
    }
    Ok(judgement)
}

fn breakdown(transcript: &Transcript, occasion: &str) -> Option<Finding> {
    let (kind, what) = describe_breakdown(transcript.stop())
        .filter(|_| !matches!(transcript.stop(), Stop::Crashed { lacks: Some(_), .. }))?;
    // Asleep from the start, it may be waiting for a window, or for a key in a way that we cannot see.
    let kind = kind.filter(|_| *transcript.stop() != Stop::Limited(crate::model::Limit::Wall))?;
    let finding = kind.finding(Area::Turns, format!("The program {what} {occasion}."), excerpt(transcript));
    Some(Finding { input: transcript.typed.clone(), ..finding })
}

fn doubt(opening: &Stop, transcript: String) -> Doubt {
    let reason = match opening {
        Stop::Crashed { lacks: Some(Lack::Package(name)), .. } => {
            return Doubt::missing_package(Some(name), transcript);
        }
        Stop::Crashed { lacks: Some(Lack::Facility), .. } => {
            "It needs a window, a file or a system feature that the sandbox does not have.".to_owned()
        }
        Stop::Waiting => {
            "No way was found to make two moves that leave two marks on a 3x3 board. It may take moves in an \
                          unusual way, play against the computer, or not draw its moves."
                .to_owned()
        }
        stop => format!("It never asked for a move: {}.", stop.label()),
    };
    Doubt::new(None, reason, transcript)
}

/// The solo handout fixes the board, so nine numbers that are not the right ones are wrong however they are drawn.
fn judge_solo_boards(opening: &Transcript, after_five: &Transcript, judgement: &mut Judgement) -> Option<Finding> {
    let rows = |transcript: &Transcript| -> Vec<Vec<String>> {
        let lines = transcript.steps[transcript.typed.len()].text.lines().take(100).map(Line::new);
        lines.filter(|line| !line.has_words() && !line.tokens.is_empty()).map(|line| line.tokens.clone()).collect()
    };
    let shows = |transcript, digits: &str| rows(transcript).concat().concat().contains(digits);
    if rows(opening).windows(3).any(|three| three.iter().all(|row| row.len() == 3)) {
        judgement.shown.insert(Area::Grid);
    }
    let (area, example, message) = if shows(opening, "123456789") {
        judgement.shown.insert(Area::Start);
        let is_wrong =
            rows(after_five).concat().len() >= 9 && !shows(after_five, "123406789") && after_five.typed.len() == 1;
        is_wrong.then_some((
            Area::Board,
            after_five,
            "Spot 5 was entered, so the board should show 1 2 3, 4 0 6 and 7 8 9.",
        ))?
    } else {
        (rows(opening).concat().len() >= 6).then_some((Area::Start, opening, SOLO_START))?
    };
    Some(Finding { input: example.typed.clone(), ..FaultKind::WrongBoard.finding(area, message, excerpt(example)) })
}

pub const SOLO_START: &str = "The board should start as 1 2 3, 4 5 6 and 7 8 9.";
