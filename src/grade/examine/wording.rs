//! Plays the fixtures, each as far as its wording can fairly be compared.

mod differences;
mod lockstep;

use anyhow::Result;
pub use differences::Difference;

use super::Evidence;
use crate::assignment::{Assignment, Case};
use crate::judge::{Action, Area, Doubt, Kind};
use crate::run::{Pace, Runner, Stop, Transcript};
use crate::text::{printable, shorten};

/// What one fixture showed.
#[derive(Clone, Default, PartialEq)]
struct Shown {
    /// Each is compared with the golden screen of the same number.
    screens: Vec<String>,
    wrong_ending: Option<WrongEnding>,
}

#[derive(Clone, PartialEq)]
struct WrongEnding {
    screen: usize,
    wanted: String,
    /// What tells this ending from others.
    label: String,
    actual: String,
}

pub fn compare(assignment: &Assignment, runner: &mut Runner, evidence: &mut Evidence) -> Result<()> {
    if evidence.judgement.doubts.iter().any(|doubt| doubt.area.is_none()) {
        return Ok(());
    }
    let pace = if evidence.judgement.quick_pace_is_sound { Pace::Quick } else { Pace::Fresh };
    let mut shown = play_all(assignment, runner, evidence, pace)?;
    let mut found = differences_in(assignment, shown.clone());
    if pace == Pace::Quick {
        for (index, case) in assignment.cases.iter().enumerate() {
            let is_example = found.iter().any(|difference| difference.fixtures[0] == case.fixture.name);
            if is_example && play_one(assignment, index, runner, evidence, Pace::Fresh)? != shown[index] {
                shown = play_all(assignment, runner, evidence, Pace::Fresh)?;
                found = differences_in(assignment, shown.clone());
                break;
            }
        }
    }
    evidence.differences = found;
    let compared = assignment.cases.iter().zip(&shown).filter(|(_, shown)| shown.is_some());
    evidence.compared = compared.map(|(case, _)| case.fixture.name.clone()).collect();
    Ok(())
}

/// For each case what it showed, or `None` if none of it can be compared.
type Played = Vec<Option<Shown>>;

fn differences_in(assignment: &Assignment, mut played: Played) -> Vec<Difference> {
    lockstep::keep(assignment, &mut played);
    differences::of(assignment, &played)
}

fn play_all(assignment: &Assignment, runner: &mut Runner, evidence: &mut Evidence, pace: Pace) -> Result<Played> {
    (0..assignment.cases.len()).map(|index| play_one(assignment, index, runner, evidence, pace)).collect()
}

fn play_one(
    assignment: &Assignment,
    index: usize,
    runner: &mut Runner,
    evidence: &mut Evidence,
    pace: Pace,
) -> Result<Option<Shown>> {
    let (case, settings) = (&assignment.cases[index], &assignment.settings);
    let sound = sound_lines(case, index, evidence);
    let lines = &case.fixture.lines[..sound.unwrap_or(usize::MAX).min(case.golden.screens.len() - 1)];
    let transcript = runner.play(pace, lines, settings.end_input && sound.is_none())?;
    if let Stop::Crashed { missing_package: Some(package), .. } = transcript.stop() {
        // The name comes from the program, which could make it out of a hidden fixture's input.
        let (package, label) = match case.is_hidden {
            true => ("a package".to_owned(), String::new()),
            false => (format!("the package {package}"), transcript.stop().label()),
        };
        let reason = format!("It needs {package}, which is not installed here.");
        if evidence.judgement.doubts.iter().all(|doubt| doubt.reason != reason) {
            evidence.judgement.doubts.push(Doubt { reason, transcript: label, area: None });
        }
        return Ok(None);
    }
    if sound.is_some() && transcript.steps[0].stop != Stop::Waiting {
        return Ok(None);
    }
    Ok(Some(cut(case, &transcript, settings.variant.is_some(), sound.is_none())))
}

/// How many lines can be typed before the judge's findings set in, so that a logic bug costs no wording points.
fn sound_lines(case: &Case, index: usize, evidence: &Evidence) -> Option<usize> {
    let judgement = &evidence.judgement;
    let first_move = case.fixture.names.len();
    let has = |kind: Kind| judgement.findings.iter().any(|finding| finding.kind == kind);
    let actions = &case.fixture.actions;
    // Once a bad move is refused the judge reads no further, so it cannot say where a bug of ordinary play sets in.
    let play_is_faulty = judgement.findings.iter().any(|finding| !finding.advisory && finding.area != Area::BadMoves);
    let resumes = |pair: &[(Action, usize)]| matches!(pair, [(Action::Bad(_), _), (Action::Move(_), _)]);
    let unvouched = actions.windows(2).position(resumes).filter(|_| play_is_faulty).map_or(usize::MAX, |bad| bad + 1);
    match judgement.sound_actions.get(index) {
        _ if has(Kind::WrongInputScheme) => Some(first_move),
        Some(&sound) => actions.get(sound.min(unvouched)).map(|&(_, lines_before)| lines_before),
        None => judgement.findings.iter().any(|finding| !finding.advisory).then_some(first_move),
    }
}

fn cut(case: &Case, transcript: &Transcript, is_game: bool, is_whole: bool) -> Shown {
    let mut shown = Shown::default();
    for (screen, step) in transcript.steps.iter().enumerate().take(case.golden.screens.len()) {
        let is_last = screen + 1 == case.golden.screens.len();
        let (wanted, label) = (if is_last { &*case.golden.ending } else { "[waiting for input]" }, step.stop.label());
        let broke_down = matches!(step.stop, Stop::Crashed { .. } | Stop::Limited(_));
        // How a game closes, with a pause or an exit code, is not wording.
        let ends_wrongly = label != wanted && (broke_down || !is_last || !is_game);
        if ends_wrongly && !is_whole {
            break;
        }
        if !ends_wrongly || (is_last && !broke_down) {
            let text = printable(&step.text);
            shown.screens.push(text.strip_suffix('\n').filter(|_| is_last).unwrap_or(&text).to_owned());
        }
        if ends_wrongly {
            let last_words = transcript.passages().last().filter(|_| broke_down || !is_last).unwrap_or_default();
            let actual = format!("{}\n{label}", shorten(last_words.trim_end(), 1000)).trim_start().to_owned();
            shown.wrong_ending = Some(WrongEnding { screen, wanted: wanted.to_owned(), label, actual });
            break;
        }
    }
    shown
}
