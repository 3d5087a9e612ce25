//! Plays each case, and compares what the program shows with the golden transcript.

mod align;
mod differences;
mod masking;

pub use align::Screen;
use anyhow::Result;
pub use masking::Masked;

use crate::base::text::{printable, shorten};
use crate::model::{Case, Check, Comparison, Difference, Doubt, Evidence, Pace, Program, Stop, Transcript, Trial};

/// What is known of one kind of program's screens. The methods given here suit any program.
pub trait Notation {
    /// How many of the lines of the case with this index can fairly be typed, if not all.
    fn sound_lines(&self, _index: usize, _case: &Case) -> Option<usize> {
        None
    }

    /// Whether a closing pause or an exit status is a difference.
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

pub struct AnyProgram;

impl Notation for AnyProgram {}

pub struct Comparer<'a> {
    pub cases: &'a [Case],
    pub comparison: Comparison,
    pub notation: &'a dyn Notation,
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
    pub screen: usize,
    pub wanted: String,
    /// What tells this ending from others.
    pub label: String,
    pub actual: String,
}

impl Comparer<'_> {
    /// A difference that a quick pace finds is confirmed at a fresh one.
    pub fn compare(&self, program: &mut dyn Program, pace: Pace, evidence: &mut Evidence) -> Result<()> {
        let mut play = |index| self.play(index, program, pace, evidence);
        let shown: Vec<_> = (0..self.cases.len()).map(&mut play).collect::<Result<_>>()?;
        let found = self.differences(shown.clone());
        for (index, case) in self.cases.iter().enumerate().filter(|_| pace == Pace::Quick) {
            let is_example = found.iter().any(|difference| difference.fixtures[0] == case.name);
            if is_example && self.play(index, program, Pace::Fresh, evidence)? != shown[index] {
                return self.compare(program, Pace::Fresh, evidence);
            }
        }
        evidence.differences = found;
        let compared = self.cases.iter().zip(&shown).filter(|(_, shown)| shown.is_some());
        evidence.trials.extend(compared.map(|(case, _)| Trial::passed(Check::Wording, &case.name)));
        Ok(())
    }

    fn differences(&self, mut played: Vec<Option<Shown>>) -> Vec<Difference> {
        let runs = self.cases.iter().zip(&mut played).filter_map(|(case, shown)| Some((case, shown.as_mut()?)));
        self.notation.keep_in_step(runs.collect());
        differences::of(self, &played)
    }

    /// `None` if none of it can be compared.
    fn play(
        &self,
        index: usize,
        program: &mut dyn Program,
        pace: Pace,
        evidence: &mut Evidence,
    ) -> Result<Option<Shown>> {
        let case = &self.cases[index];
        let sound = self.notation.sound_lines(index, case);
        let lines = &case.input[..sound.unwrap_or(usize::MAX).min(case.golden.screens.len() - 1)];
        program.set_up(&case.setup)?;
        let transcript = program.play(pace, lines, case.end_input && sound.is_none())?;
        if let Some(package) = transcript.stop().missing_package() {
            // The name comes from the program, which could make it out of a hidden fixture's input.
            let doubt = match case.is_hidden {
                true => Doubt::missing_package(None, String::new()),
                false => Doubt::missing_package(Some(package), transcript.stop().label()),
            };
            if evidence.doubts.iter().all(|known| known.reason != doubt.reason) {
                evidence.doubts.push(doubt);
            }
            return Ok(None);
        }
        let never_started = sound.is_some() && transcript.steps[0].stop != Stop::Waiting;
        Ok((!never_started).then(|| self.cut(case, &transcript, sound.is_none())))
    }

    fn cut(&self, case: &Case, transcript: &Transcript, is_whole: bool) -> Shown {
        let mut shown = Shown::default();
        for (screen, step) in transcript.steps.iter().enumerate().take(case.golden.screens.len()) {
            let (is_last, broke_down) = (screen + 1 == case.golden.screens.len(), step.stop.is_breakdown());
            let ends_wrongly = match is_last {
                true => !case.golden.ends_with(&step.stop) && (broke_down || self.notation.compares_endings()),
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
                shown.wrong_ending = Some(WrongEnding { screen, wanted, label, actual });
                break;
            }
        }
        shown
    }
}
