//! Sets all of a program's runs beside the golden transcripts, and notes each way in which they differ.

use std::collections::BTreeSet;

use super::habits::asks_in_another_order;

use super::play::{Run, last_line, prompt_of};
use super::reference::{Reference, split_off_files};
use super::screen::Screen;
use super::shown::{as_golden, read_lines};
use super::{Links, Note, Segment, columns, drawings, messages, values, wording};
use crate::base::text::printable;
use crate::base::typography::as_typed;
use crate::model::{Case, Change, Stop, missing_output, output_heading};

/// What was found in all the runs of one program. Notes name their segments.
pub struct Reading<'a> {
    pub segments: Vec<Segment<'a>>,
    pub notes: Vec<Note>,
}

impl<'a> Reading<'a> {
    pub fn of(reference: &'a Reference, runs: &[Option<Run>], compares_endings: bool) -> Reading<'a> {
        let (mut segments, mut notes) = (Vec::new(), Vec::new());
        let played = || runs.iter().enumerate().filter_map(|(index, run)| Some((index, run.as_ref()?)));
        let asks_again = |index: usize, run: &Run| {
            let (case, prompt) =
                (&reference.cases[index], prompt_of(&run.transcript.steps[run.transcript.typed.len()].text));
            *run.transcript.stop() == Stop::Waiting
                && case.golden.is_exit()
                && !prompt.is_empty()
                && run.parts.iter().rev().skip(1).any(|(_, text)| prompt_of(text) == prompt)
        };
        let never_stops = played().all(|(index, run)| asks_again(index, run));
        let statuses: BTreeSet<&String> = reference.cases.iter().map(|case| &case.golden.ending).collect();
        for (index, run) in played().filter(|(_, run)| !run.parts.is_empty()) {
            let first = segments.len();
            add_segments(reference, index, run, &mut segments, &mut notes);
            let (case, stop, last) = (&reference.cases[index], run.transcript.stop(), first + run.parts.len() - 1);
            let asked: BTreeSet<String> = run.extra_prompts.iter().map(|line| prompt_of(line)).collect();
            if !asked.is_empty() {
                let mut seen = BTreeSet::new();
                let lines: Vec<&str> =
                    run.extra_prompts.iter().map(|line| &**line).filter(|line| seen.insert(prompt_of(line))).collect();
                let key = Vec::from_iter(asked).join("\n");
                notes.push(Note::new(
                    first,
                    &["asks", &key],
                    Change::Wording,
                    None,
                    Some(format!("{}\n[waits for an answer]", lines.join("\n")).trim_start().to_owned()),
                ));
            }
            notes.extend(run.is_regrouped.then(|| order_note(first, case, run)));
            if let Some(sides) = &run.retyped {
                let [apart, joined] =
                    sides.each_ref().map(|lines| Some(format!("[takes this input]\n{}", printable(lines))));
                notes.push(Note::new(first, &["joins lines"], Change::Wording, apart, joined));
            }
            let ending = |key: &str, change| {
                Note::new(last, &["ending", key], change, Some(case.golden.ending.clone()), Some(stop.label()))
            };
            let unread = run.unread.iter().any(|line| !line.trim().is_empty());
            let is_silent = last_line(&run.parts[run.parts.len() - 1].1).is_empty()
                || run.parts[run.parts.len() - 1].1.ends_with('\n');
            notes.extend(match stop {
                _ if !run.is_whole || (case.golden.ends_with(stop) && !unread) => None,
                _ if stop.is_breakdown() => Some(ending("breaks down", Change::Unclear).fault()),
                _ if case.golden.is_pasted && !unread => None,
                _ if unread => Some(Note {
                    actual: Some(format!("{} before it has read all input", stop.label())),
                    ..ending("early", Change::Unclear)
                }),
                _ if asks_again(index, run) && !never_stops => Some(ending("goes on", Change::Unclear).fault()),
                _ if asks_again(index, run) => Some(ending("never stops", Change::Unclear)),
                // A closing prompt is told as an extra line.
                Stop::Waiting if case.golden.is_exit() => {
                    (compares_endings && is_silent).then(|| ending("waits", Change::Wording))
                }
                _ if !compares_endings => None,
                _ => Some(ending(
                    &format!("{} {}", case.golden.ending, stop.label()),
                    if statuses.len() > 1 { Change::Unclear } else { Change::Wording },
                )),
            });
        }
        read_lines(reference, &mut segments);
        let mut links: Vec<Links> = segments.iter().map(|_| Links::default()).collect();
        drawings::compare(&segments, &mut notes);
        values::check(reference, &segments, &mut links);
        messages::check(reference, &segments, &mut links);
        columns::check(&segments, &mut links);
        wording::describe(reference, &segments, &mut links, &mut notes);
        notes.sort_by_key(|note| note.segment);
        Reading { segments, notes }
    }

    pub fn wrong_runs(&self) -> BTreeSet<usize> {
        self.notes.iter().filter(|note| note.is_fault).map(|note| self.segments[note.segment].run).collect()
    }
}

/// For a run that was read as a whole: it asked in another order, or answered at other times.
fn order_note(segment: usize, case: &Case, run: &Run) -> Note {
    let distinct = |screens: Vec<&str>| {
        let mut seen = BTreeSet::new();
        screens
            .into_iter()
            .map(last_line)
            .filter(|line| seen.insert(prompt_of(line)))
            .map(printable)
            .collect::<Vec<_>>()
    };
    let wanted =
        distinct(case.golden.screens[..case.golden.screens.len() - 1].iter().map(|screen| &**screen).collect());
    let asked = distinct(run.transcript.steps[..run.transcript.typed.len()].iter().map(|step| &*step.text).collect());
    if !asks_in_another_order(case, run) {
        let [expected, actual] = [
            case.golden.screens.iter().map(|screen| &**screen).collect::<Vec<_>>(),
            run.transcript.steps.iter().map(|step| &*step.text).collect(),
        ];
        let text = |screens: Vec<&str>| Some(printable(screens.join("[a line is typed]\n").trim_end()));
        return Note::new(segment, &["timing"], Change::Wording, text(expected), text(actual));
    }
    let key: Vec<String> = asked.iter().map(|line| prompt_of(line)).collect();
    // Where the same lines come in either order, only the prompts have changed places.
    let (name, change) = if run.transcript.typed.ends_with(&case.input) {
        ("prompts", Change::Wording)
    } else {
        ("questions", Change::Order)
    };
    Note::new(segment, &[name, &key.join("\n")], change, Some(wanted.join("\n")), Some(asked.join("\n")))
}

/// Whether one side says nothing between its prompts, where the other does.
pub fn answers_at_other_times(reference: &Reference, runs: &[Option<Run>]) -> bool {
    let is_bare =
        |text: &str, asks: bool| text.lines().filter(|line| !line.trim().is_empty()).count() <= usize::from(asks);
    let holds_back = |screens: Vec<&str>| {
        let asks = screens.first().is_some_and(|opening| !opening.trim().is_empty());
        screens.iter().take(screens.len().saturating_sub(1)).skip(1).all(|text| is_bare(text, asks))
    };
    let theirs = runs.iter().flatten().all(|run| holds_back(run.parts.iter().map(|(_, text)| &**text).collect()));
    theirs != reference.cases.iter().all(|case| holds_back(case.golden.screens.iter().map(|text| &**text).collect()))
}

fn add_segments<'a>(
    reference: &'a Reference,
    index: usize,
    run: &Run,
    segments: &mut Vec<Segment<'a>>,
    notes: &mut Vec<Note>,
) {
    let (case, stop) = (&reference.cases[index], run.transcript.stop());
    // A pasted sample has lost its curly quotes and long dashes, also those that the program does print.
    let as_compared = |text: &String| if case.golden.is_pasted { as_typed(text) } else { text.clone() };
    let texts: Vec<String> = run.parts.iter().map(|(_, text)| as_compared(text)).collect();
    let mut parts: Vec<_> =
        run.parts.iter().zip(&texts).map(|((screens, _), text)| (screens.clone(), &**text)).collect();
    let (last, screens) = (parts.len() - 1, case.golden.screens.len());
    let mut missing = Vec::new();
    if run.is_whole {
        let (text, files) = split_off_files(parts[last].1, case);
        let wanted = split_off_files(&case.golden.screens[screens - 1], case).1;
        parts[last].1 = match parts[last].0.len() {
            // What a runtime says of a crash is no wording.
            1 if case.golden.is_breakdown() => "",
            1 if case.golden.is_pasted => super::pasted::up_to_its_end(&case.golden, text, *stop == Stop::Waiting),
            _ => text,
        };
        for (number, ((file, wanted), path)) in files.into_iter().zip(wanted).zip(&case.setup.outputs).enumerate() {
            let label =
                |file: Option<&str>| Some(if file.is_some() { output_heading(path) } else { missing_output(path) });
            missing.extend((file.is_some() != wanted.is_some()).then(|| {
                Note::new(segments.len() + parts.len(), &["file"], Change::Unclear, label(wanted), label(file)).fault()
            }));
            parts.push((screens + number..screens + number + 1, file.unwrap_or("")));
        }
    }
    notes.extend(missing);
    let count = parts.len();
    for (number, (range, text)) in parts.into_iter().enumerate() {
        let golden = &reference.screens[index][range.clone()];
        let mut shown = Screen::new(
            &as_golden(golden, text, case.golden.is_pasted),
            index,
            range.end - 1,
            reference.digits_are_cells,
        );
        shown.text = text.to_owned();
        segments.push(Segment {
            case,
            run: index,
            first_screen: range.start,
            screens: golden,
            expected: golden.iter().flat_map(|screen| &screen.lines).collect(),
            shown,
            is_constant_opening: reference.has_constant_opening && range == (0..1),
            is_last: number + 1 == count,
            is_regrouped: run.is_regrouped,
            waits: number < last || (number == last && *stop == Stop::Waiting),
        });
    }
}
