//! Plays the fixtures, and reduces the transcripts to their distinct differences from the golden ones.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Evidence;
use super::align::align;
use super::masking::{Mask, Masked, rejoin};
use crate::assignment::{Assignment, Case, Comparison};
use crate::files::digest;
use crate::judge::{Doubt, Kind};
use crate::run::{Pace, Runner, Stop, Transcript};
use crate::text::{printable, shorten};

/// More than this on one screen is one difference: the screen.
const MOST_ON_A_SCREEN: usize = 12;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The same for every student and fixture that has this difference.
    pub id: String,
    /// `None` where a line is extra, or missing.
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub whitespace_only: bool,
    /// All that have it; the first is the example.
    pub fixtures: Vec<String>,
    /// What had been typed in the example.
    pub input: Vec<String>,
    /// The golden transcript before the line, and after it to the end of that screen.
    pub context: [String; 2],
}

pub fn compare(assignment: &Assignment, runner: &mut Runner, evidence: &mut Evidence) -> Result<()> {
    if evidence.judgement.doubts.iter().any(|doubt| doubt.area.is_none()) {
        return Ok(());
    }
    let pace = if evidence.judgement.quick_pace_is_sound { Pace::Quick } else { Pace::Fresh };
    let mut found = play_all(assignment, runner, evidence, pace)?;
    if pace == Pace::Quick {
        for index in 0..assignment.cases.len() {
            let is_example = merge(assignment, &found)
                .iter()
                .any(|difference| difference.fixtures[0] == assignment.cases[index].fixture.name);
            if is_example && play_one(assignment, index, runner, evidence, Pace::Fresh)? != found[index] {
                found = play_all(assignment, runner, evidence, Pace::Fresh)?;
                break;
            }
        }
    }
    evidence.differences = merge(assignment, &found);
    evidence.compared = assignment
        .cases
        .iter()
        .zip(&found)
        .filter(|(_, found)| found.is_some())
        .map(|(case, _)| case.fixture.name.clone())
        .collect();
    Ok(())
}

/// For each case its differences, or `None` if none of it could be compared.
type Found = Vec<Option<Vec<Difference>>>;

fn play_all(assignment: &Assignment, runner: &mut Runner, evidence: &mut Evidence, pace: Pace) -> Result<Found> {
    (0..assignment.cases.len()).map(|index| play_one(assignment, index, runner, evidence, pace)).collect()
}

fn play_one(
    assignment: &Assignment,
    index: usize,
    runner: &mut Runner,
    evidence: &mut Evidence,
    pace: Pace,
) -> Result<Option<Vec<Difference>>> {
    let (case, settings) = (&assignment.cases[index], &assignment.settings);
    let sound = sound_lines(case, index, evidence);
    let lines = &case.fixture.lines[..sound.unwrap_or(usize::MAX).min(case.golden.screens.len() - 1)];
    let transcript = runner.play(pace, lines, settings.end_input && sound.is_none())?;
    if let Stop::Crashed { missing_package: Some(package), .. } = transcript.stop() {
        let reason = format!("It needs the package {package}, which is not installed here.");
        if evidence.judgement.doubts.iter().all(|doubt| doubt.reason != reason) {
            evidence.judgement.doubts.push(Doubt { reason, transcript: transcript.stop().label(), area: None });
        }
        return Ok(None);
    }
    if sound.is_some() && transcript.steps[0].stop != Stop::Waiting {
        return Ok(None);
    }
    let comparer = Comparer { case, comparison: settings.comparison, is_game: settings.variant.is_some() };
    Ok(Some(comparer.differences(&transcript, sound.is_none())))
}

/// How many lines can be typed before the judge's findings set in, so that a logic bug costs no wording points.
fn sound_lines(case: &Case, index: usize, evidence: &Evidence) -> Option<usize> {
    let judgement = &evidence.judgement;
    let first_move = case.fixture.names.len();
    let has = |kind: Kind| judgement.findings.iter().any(|finding| finding.kind == kind);
    match judgement.sound_actions.get(index) {
        _ if has(Kind::WrongInputScheme) => Some(first_move),
        Some(&actions) => case.fixture.actions.get(actions).map(|&(_, lines_before)| lines_before),
        None => judgement.findings.iter().any(|finding| !finding.advisory).then_some(first_move),
    }
}

/// The example of each is the shortest that students may see.
fn merge(assignment: &Assignment, found: &Found) -> Vec<Difference> {
    let mut all: Vec<(bool, &Difference)> = assignment
        .cases
        .iter()
        .zip(found)
        .flat_map(|(case, found)| found.iter().flatten().map(|difference| (case.is_hidden, difference)))
        .collect();
    all.sort_by_key(|(is_hidden, difference)| (*is_hidden, difference.input.len()));
    let mut merged: Vec<Difference> = Vec::new();
    for (_, difference) in all {
        match merged.iter_mut().find(|known| known.id == difference.id) {
            Some(known) if known.fixtures.contains(&difference.fixtures[0]) => {}
            Some(known) => known.fixtures.push(difference.fixtures[0].clone()),
            None => merged.push(difference.clone()),
        }
    }
    merged
}

struct Comparer<'a> {
    case: &'a Case,
    comparison: Comparison,
    is_game: bool,
}

impl Comparer<'_> {
    fn differences(&self, transcript: &Transcript, is_whole: bool) -> Vec<Difference> {
        let golden = &self.case.golden;
        let mut found = Vec::new();
        for (index, (expected, step)) in golden.screens.iter().zip(&transcript.steps).enumerate() {
            let is_last = index + 1 == golden.screens.len();
            let (wanted, label) = (if is_last { &*golden.ending } else { "[waiting for input]" }, step.stop.label());
            let broke_down = matches!(step.stop, Stop::Crashed { .. } | Stop::Limited(_));
            // How a game closes, with a pause or an exit code, is not wording.
            let ends_wrongly = label != wanted && (broke_down || !is_last || !self.is_game);
            if ends_wrongly && !is_whole {
                break;
            }
            if !ends_wrongly || (is_last && !broke_down) {
                let shown = printable(&step.text);
                let on_screen = self.on_screen(
                    index,
                    expected,
                    if is_last { shown.strip_suffix('\n').unwrap_or(&shown) } else { &shown },
                );
                found.extend(on_screen);
            }
            if ends_wrongly {
                let shown = transcript.passages().last().filter(|_| broke_down || !is_last).unwrap_or_default();
                let actual = format!("{}\n{label}", shorten(shown.trim_end(), 1000)).trim_start().to_owned();
                found.push(self.difference(index, &["ending", wanted, &label], Some(wanted), Some(&actual), ["", ""]));
                break;
            }
        }
        found
    }

    fn on_screen(&self, index: usize, expected: &str, actual: &str) -> Vec<Difference> {
        let fixture = &self.case.fixture;
        let given = if self.is_game { &fixture.names } else { &fixture.lines[..index] };
        let mask = Mask { comparison: self.comparison, is_game: self.is_game, given };
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        // Where a line is broken is whitespace too.
        if expected == actual
            || (self.comparison == Comparison::IgnoreWhitespace && squeezed(expected) == squeezed(actual))
        {
            return Vec::new();
        }
        let (mut old, mut new) = (mask.lines(expected), mask.lines(actual));
        if self.comparison == Comparison::IgnoreWhitespace {
            new = rejoin(&new, &old);
            old = rejoin(&old, &new);
        }
        let awaits_input = index + 1 < self.case.golden.screens.len();
        let ends_in_a_prompt = |screen: &str| screen.rsplit('\n').next().is_some_and(|last| !last.trim().is_empty());
        let shapes = |lines: &[Masked]| lines.iter().map(|line| line.shape.clone()).collect::<Vec<_>>();
        let (old_shapes, new_shapes) = (shapes(&old), shapes(&new));
        let pairs = align(
            &old_shapes.iter().map(String::as_str).collect::<Vec<_>>(),
            &new_shapes.iter().map(String::as_str).collect::<Vec<_>>(),
            awaits_input && ends_in_a_prompt(expected) && ends_in_a_prompt(actual),
        );
        let mut found = Vec::new();
        let mut next_old = 0;
        for &(i, j) in pairs.iter().flatten() {
            let (before, after) = (next_old, i.map_or(next_old, |i| i + 1));
            next_old = after;
            let (old_line, new_line) = (i.map(|i| &old[i]), j.map(|j| &new[j]));
            let Some(key) = self.key(old_line, new_line) else { continue };
            let texts = |lines: &[Masked]| lines.iter().map(|line| format!("{}\n", line.text)).collect::<String>();
            let key: Vec<&str> = key.iter().map(String::as_str).collect();
            found.push(self.difference(
                index,
                &key,
                old_line.map(|line| &*line.text),
                new_line.map(|line| &*line.text),
                [&texts(&old[..before]), &texts(&old[after..])],
            ));
        }
        if pairs.is_none() || found.len() > MOST_ON_A_SCREEN {
            let key = ["screen", &old_shapes.join("\n"), &new_shapes.join("\n")];
            return vec![self.difference(
                index,
                &key,
                Some(&shorten(expected, 4000)),
                Some(&shorten(actual, 4000)),
                ["", ""],
            )];
        }
        found
    }

    /// What makes two differences the same one; `None` if the lines agree.
    fn key(&self, expected: Option<&Masked>, actual: Option<&Masked>) -> Option<Vec<String>> {
        let shape = |line: Option<&Masked>| line.map_or("\n".to_owned(), |line| line.shape.clone());
        let (Some(old), Some(new)) = (expected, actual.filter(|_| shape(expected) == shape(actual))) else {
            return Some(vec!["line".into(), shape(expected), shape(actual)]);
        };
        // The same words with another value in them, such as a dash for an empty cell.
        let (wanted, shown) = old.values.iter().zip(&new.values).find(|(wanted, shown)| wanted != shown)?;
        let sort = |value: &String| match value.as_str() {
            "X" | "O" if self.is_game => "mark".to_owned(),
            "x" | "o" if self.is_game => "small mark".to_owned(),
            _ if self.case.fixture.names.contains(value) => "name".to_owned(),
            _ if self.is_game
                && !old.text.contains(char::is_lowercase)
                && value != "0"
                && value.parse::<u8>().is_ok() =>
            {
                "spot".to_owned()
            }
            _ => value.clone(),
        };
        Some(vec!["value".into(), old.shape.clone(), sort(wanted), sort(shown)])
    }

    fn difference(
        &self,
        index: usize,
        key: &[&str],
        expected: Option<&str>,
        actual: Option<&str>,
        context: [&str; 2],
    ) -> Difference {
        let input = self.case.fixture.lines[..index].to_vec();
        let screens = self.case.golden.screens.iter().zip(&input).skip(index.saturating_sub(1));
        let earlier: String = screens.map(|(screen, typed)| format!("{screen}{}\n", printable(typed))).collect();
        let bare = |line: Option<&str>| line.unwrap_or("").split_whitespace().collect::<String>();
        Difference {
            id: digest(key),
            whitespace_only: bare(expected) == bare(actual),
            expected: expected.map(str::to_owned),
            actual: actual.map(str::to_owned),
            fixtures: vec![self.case.fixture.name.clone()],
            input,
            context: [shorten(&(earlier + context[0]), 1500), shorten(context[1], 600)],
        }
    }
}
