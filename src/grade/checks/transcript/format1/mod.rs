//! The ids under which the first release stored decisions on wording. They must come out as they did then.

mod ids;
mod masking;

pub use super::align::{Masked, Screen};
use super::play::Run;
use crate::base::text::{printable, shorten};
use crate::model::{Case, Mode, Stop, Transcript};

/// Each word of a screen is looked for in all that was typed, so a longer fixture would take too long.
const MOST_LINES: usize = 3000;

pub struct OldDifference {
    pub id: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
}

/// What the first release knew of one kind of program's screens. The methods given here suit any program.
pub trait OldNotation {
    fn compares_endings(&self) -> bool {
        true
    }

    fn mask(&self, line: &str, case: &Case, screen: usize) -> Masked {
        Masked::new(line, &case.input[..screen], |_, _, _| None)
    }

    /// Values of one sort make one difference. `wanted` is the value that `line` has in this place.
    fn sort_of_value(&self, _case: &Case, _line: &Masked, _wanted: &str, value: &str) -> String {
        value.to_owned()
    }

    /// Gives one shape to lines that differ only in their values, where that takes all screens to see.
    fn unify_shapes(&self, _screens: &mut [Screen]) {}

    /// Cuts runs short where they no longer take the lines for what they are.
    fn keep_in_step(&self, _runs: Vec<(&Case, &mut Shown)>) {}
}

/// What one case showed.
#[derive(Clone, Default, PartialEq)]
pub struct Shown {
    /// Each is compared with the golden screen of the same number.
    pub screens: Vec<String>,
    pub wrong_ending: Option<WrongEnding>,
}

#[derive(Clone, PartialEq)]
pub struct WrongEnding {
    pub wanted: String,
    /// What tells this ending from others.
    pub label: String,
    pub actual: String,
}

/// For each case, from `runs` that typed just its lines.
pub fn differences(
    cases: &[Case],
    mode: Mode,
    notation: &dyn OldNotation,
    runs: &[Option<Run>],
) -> Vec<Vec<OldDifference>> {
    let shown = |(case, run): (&Case, &Option<Run>)| {
        run.as_ref()
            .filter(|_| case.input.len() <= MOST_LINES)
            .map(|run| cut(case, &run.transcript, run.is_whole, notation))
    };
    let mut played: Vec<Option<Shown>> = cases.iter().zip(runs).map(shown).collect();
    notation.keep_in_step(
        cases.iter().zip(&mut played).filter_map(|(case, shown)| Some((case, shown.as_mut()?))).collect(),
    );
    ids::of(cases, mode, notation, &played)
}

fn cut(case: &Case, transcript: &Transcript, is_whole: bool, notation: &dyn OldNotation) -> Shown {
    let mut shown = Shown::default();
    for (screen, step) in transcript.steps.iter().enumerate().take(case.golden.screens.len()) {
        let (is_last, broke_down) = (screen + 1 == case.golden.screens.len(), step.stop.is_breakdown());
        let ends_wrongly = match is_last {
            true => !case.golden.ends_with(&step.stop) && (broke_down || notation.compares_endings()),
            false => step.stop != Stop::Waiting,
        };
        if ends_wrongly && !is_whole {
            break;
        }
        if !ends_wrongly || (is_last && !broke_down) {
            let text = printable(&step.text);
            shown.screens.push(text.strip_suffix('\n').filter(|_| is_last).unwrap_or(&text).to_owned());
        }
        if ends_wrongly {
            let wanted = if is_last { case.golden.ending.clone() } else { Stop::Waiting.label() };
            let (label, last_words) = (step.stop.label(), transcript.passages().last());
            let last_words = last_words.filter(|_| broke_down || !is_last).unwrap_or_default();
            let actual = format!("{}\n{label}", shorten(last_words.trim_end(), 1000)).trim_start().to_owned();
            shown.wrong_ending = Some(WrongEnding { wanted, label, actual });
            break;
        }
    }
    shown
}
