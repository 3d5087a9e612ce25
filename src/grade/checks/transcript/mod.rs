//! Compares what a program shows with the golden transcripts. Machines check answers, and people decide only wording.
//!
//! `reference` learns from all golden transcripts which words and numbers are answers. `play` and `habits` type each
//! case to the program. `reading` sets the runs beside the golden ones: `drawings`, `values` and `messages` check the
//! answers and link lines that mean the same, `wording` names how linked lines differ, and `report` makes the evidence.
//! `docs/comparing.md` gives the rules.

mod align;
mod answers;
mod carriers;
mod columns;
mod drawings;
pub mod format1;
mod given;
mod habits;
mod layout;
mod line;
mod links;
mod messages;
mod number;
mod pairing;
mod pasted;
mod play;
mod reading;
mod reference;
mod report;
mod screen;
mod shown;
mod slots;
#[cfg(test)]
mod tests;
mod text_values;
mod values;
mod wildcards;
mod wording;

use std::collections::BTreeSet;

use anyhow::Result;
use format1::OldNotation;
use links::{Links, Note, Segment};
use play::{Habit, Run};
use reading::Reading;
use reference::Reference;

use crate::model::{Case, Change, Check, Comparison, Doubt, Evidence, Mode, Pace, Program, Stop, Trial};

/// How many of the habits that keep in step on one case are tried on all.
const MOST_HABITS: usize = 4;

/// What is known of one kind of program. The methods given here suit any program.
pub trait Notation {
    /// How many of the lines of the case with this index can fairly be typed, if not all.
    fn sound_lines(&self, _index: usize, _case: &Case) -> Option<usize> {
        None
    }

    /// Another check has held its answers to the rules, which may allow more than the reference does. So a
    /// different answer is left to a person, and how it closes does not count.
    fn is_judged(&self) -> bool {
        false
    }

    /// Rows of single digits are cells, not lists.
    fn draws_a_board(&self) -> bool {
        false
    }

    fn first_release(&self) -> &dyn OldNotation {
        &AnyProgram
    }
}

pub struct AnyProgram;

impl Notation for AnyProgram {}

impl OldNotation for AnyProgram {}

pub struct Comparer<'a> {
    pub cases: &'a [Case],
    pub comparison: &'a Comparison,
    pub notation: &'a dyn Notation,
}

/// For each case; `None` if none of it can be compared.
type Runs = Vec<Option<Run>>;

impl Comparer<'_> {
    /// What a quick pace finds is confirmed at a fresh one.
    pub fn compare(&self, program: &mut dyn Program, pace: Pace, evidence: &mut Evidence) -> Result<()> {
        let reference = Reference::new(self.cases, self.comparison, self.notation);
        let plain = self.play_all(program, pace, &Habit::default())?;
        let (habit, runs) = self.get_in_step(&reference, program, pace, &plain)?;
        let reading = self.read(&reference, &runs);
        let mut seen = BTreeSet::new();
        let examples = reading.notes.iter().filter(|note| seen.insert(&note.key) || note.is_fault);
        for index in examples.map(|note| reading.segments[note.segment].run).collect::<BTreeSet<_>>() {
            let transcript = |run: &Option<Run>| run.as_ref().map(|run| run.transcript.render());
            if pace == Pace::Quick
                && transcript(&self.play(index, program, Pace::Fresh, &habit)?) != transcript(&runs[index])
            {
                return self.compare(program, Pace::Fresh, evidence);
            }
        }
        let mut right = Vec::new();
        for (index, (case, run)) in self.cases.iter().zip(&runs).enumerate() {
            let Some(run) = run else { continue };
            let stop = run.transcript.stop();
            if let Some(package) = stop.missing_package() {
                // The name comes from the program, which could make it out of a hidden fixture's input.
                let doubt = match case.is_hidden {
                    true => Doubt::missing_package(None, String::new()),
                    false => Doubt::missing_package(Some(package), stop.label()),
                };
                if evidence.doubts.iter().all(|known| known.reason != doubt.reason) {
                    evidence.doubts.push(doubt);
                }
                continue;
            }
            let notes = || reading.notes.iter().filter(|note| reading.segments[note.segment].run == index);
            let mut trial = Trial::passed(Check::Wording, &case.name);
            let loses = !self.notation.is_judged() || (run.is_whole && stop.is_breakdown());
            if let Some(fault) =
                notes().filter(|note| note.is_fault && loses).min_by_key(|note| note.expected == note.actual)
            {
                let is_reordered = !habit.goes_by_prompt && habits::asks_in_another_order(case, run);
                let finding = report::finding(case, run, fault, is_reordered);
                trial.failed_by.push(finding.kind.name.to_string());
                evidence.findings.push(finding);
            } else {
                let is_asked = |note: &Note| self.comparison.mode != Mode::Answers || note.change > Change::Wording;
                let is_checked = |note: &Note| self.notation.is_judged() && note.change == Change::Unchecked;
                let sorted = notes().map(|note| Note {
                    change: if is_checked(note) { Change::Wording } else { note.change },
                    ..note.clone()
                });
                right.extend(sorted.filter(is_asked));
            }
            evidence.trials.push(trial);
        }
        if !right.is_empty() {
            let old = format1::differences(self.cases, self.comparison.mode, self.notation.first_release(), &plain);
            evidence.differences.extend(report::differences(&reading, right, &old));
        }
        Ok(())
    }

    fn read<'a>(&self, reference: &'a Reference, runs: &Runs) -> Reading<'a> {
        Reading::of(reference, runs, !self.notation.is_judged())
    }

    /// The habit that leaves the fewest runs wrong, and the runs under it.
    fn get_in_step(
        &self,
        reference: &Reference,
        program: &mut dyn Program,
        pace: Pace,
        plain: &Runs,
    ) -> Result<(Habit, Runs)> {
        let mut best = (Habit::default(), plain.clone());
        let mut wrong = self.read(reference, plain).wrong_runs();
        let distance =
            |runs: &Runs, index: usize| runs[index].as_ref().map_or(0, |run| habits::distance(&self.cases[index], run));
        let is_out_of_step = |&index: &usize| distance(plain, index) > usize::from(!wrong.contains(&index));
        let probe = (0..self.cases.len())
            .filter(is_out_of_step)
            .min_by_key(|&index| (!wrong.contains(&index), self.cases[index].input.len()));
        if let Some((index, Some(run))) = probe.map(|index| (index, &plain[index])) {
            let sound = self.notation.sound_lines(index, &self.cases[index]);
            let case = &self.cases[index];
            let mut candidates = habits::candidates(case, run, |habit| play::play(program, pace, case, sound, habit))?;
            candidates.sort_by_cached_key(|(_, run)| {
                let alone = (0..self.cases.len()).map(|other| (other == index).then(|| run.clone())).collect();
                (
                    self.read(reference, &alone).notes.iter().filter(|note| note.is_fault).count(),
                    habits::distance(case, run),
                )
            });
            for (habit, _) in candidates.into_iter().take(MOST_HABITS) {
                let runs = self.play_all(program, pace, &habit)?;
                // A question that comes only at times answers something that was typed.
                let is_always_asked = habit.extra.is_empty()
                    || runs.iter().flatten().all(|run| !run.extra_prompts.is_empty() || !run.is_whole);
                let now_wrong = self.read(reference, &runs).wrong_runs();
                let is_in_step = (0..runs.len()).all(|index| distance(&runs, index) == 0)
                    && distance(plain, index) > 1
                    && (!habit.extra.is_empty() || wrong.is_empty());
                if is_always_asked
                    && (now_wrong.len() < wrong.len()
                        || (now_wrong.len() == wrong.len() && is_in_step && best.0 == Habit::default()))
                {
                    (best, wrong) = ((habit, runs), now_wrong);
                    if wrong.is_empty() {
                        break;
                    }
                }
            }
        }
        if !wrong.is_empty() && reading::answers_at_other_times(reference, &best.1) {
            let regrouped: Runs = best.1.iter().map(|run| run.as_ref().map(Run::regrouped)).collect();
            if self.read(reference, &regrouped).wrong_runs().len() < wrong.len() {
                best.1 = regrouped;
            }
        }
        Ok(best)
    }

    fn play_all(&self, program: &mut dyn Program, pace: Pace, habit: &Habit) -> Result<Runs> {
        (0..self.cases.len()).map(|index| self.play(index, program, pace, habit)).collect()
    }

    fn play(&self, index: usize, program: &mut dyn Program, pace: Pace, habit: &Habit) -> Result<Option<Run>> {
        let case = &self.cases[index];
        let run = play::play(program, pace, case, self.notation.sound_lines(index, case), habit)?;
        let has_started = run.is_whole || run.transcript.steps[0].stop == Stop::Waiting;
        Ok(has_started.then_some(run))
    }
}
