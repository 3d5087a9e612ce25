//! Sets all of a program's runs beside the golden transcripts, and notes each way in which they differ.

use std::collections::{BTreeMap, BTreeSet};

use super::habits::asks_in_another_order;
use super::line::{Kind, Line, tokens};
use super::play::{Run, last_line, prompt_of};
use super::reference::{Reference, number, split_off_files};
use super::screen::Screen;
use super::{Links, Note, Segment, drawings, messages, text_values, values, wildcards, wording};
use crate::base::text::printable;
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
    let mut parts: Vec<_> = run.parts.iter().map(|(screens, text)| (screens.clone(), &**text)).collect();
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

/// The golden text in place of `text`, wherever the two differ only in breaks and spaces that mean nothing.
fn as_golden(golden: &[Screen], text: &str, is_pasted: bool) -> String {
    let whole = golden.iter().map(|screen| &*screen.text).collect::<Vec<_>>().join("\n");
    let spelled = |text: &str| text.lines().flat_map(tokens).map(|token| token.text).collect::<Vec<_>>();
    let lines = || golden.iter().flat_map(|screen| &screen.lines);
    let is_table = lines().filter(|line| line.fields.iter().any(|field| field.len() > 1)).count() > 1;
    let is_drawn = golden.iter().any(|screen| !screen.drawings.is_empty());
    let is_plain = !text.contains(|c: char| crate::base::text::is_invisible(c) && !c.is_whitespace());
    if text == whole
        || (!is_table && !is_drawn && is_plain && spelled(text) == spelled(&whole))
        || (is_pasted && has_lost_spaces(&whole, text))
    {
        return whole;
    }
    const MOST_PASTED_LINES: usize = 200;
    let pasted: Vec<&Line> = lines().take(if is_pasted { MOST_PASTED_LINES } else { 0 }).collect();
    text.split('\n')
        .map(|line| pasted.iter().find(|old| has_lost_spaces(&old.text, line)).map_or(line, |old| &old.text))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Whether `pasted` is `text` with some of its spaces gone. Between two digits, none may have been gained.
fn has_lost_spaces(pasted: &str, text: &str) -> bool {
    let gaps = |text: &str| {
        let (mut squeezed, mut gaps) = (String::new(), BTreeSet::new());
        for word in text.split_whitespace() {
            let parts_digits = squeezed.ends_with(char::is_numeric) && word.starts_with(char::is_numeric);
            gaps.extend(parts_digits.then_some(squeezed.len()));
            squeezed += word;
        }
        (squeezed, gaps)
    };
    let (old, new) = (gaps(pasted), gaps(text));
    old.0 == new.0 && old.1.is_subset(&new.1)
}

/// Finds the values and the drawings among the student's lines, as was done for the reference's.
fn read_lines(reference: &Reference, segments: &mut [Segment]) {
    let mut screens: Vec<_> =
        segments.iter_mut().map(|segment| (segment.run, segment.is_constant_opening, &mut segment.shown)).collect();
    let heights: BTreeSet<usize> = reference.drawings.iter().map(Vec::len).collect();
    if let (1, Some(&height @ 2..)) = (heights.len(), heights.first()) {
        screens.iter_mut().for_each(|(.., screen)| screen.part_drawings(height));
    }
    if reference.drawings.is_empty() {
        screens.iter_mut().for_each(|(.., screen)| screen.decoration.append(&mut screen.drawings));
    } else {
        drawings::set_decoration_aside(&mut screens, reference.distinct_runs, &reference.drawings);
    }
    let mut lines: Vec<&mut Line> = segments.iter_mut().flat_map(|segment| &mut segment.shown.lines).collect();
    lines.iter_mut().for_each(|line| wildcards::mark(line, &reference.wildcards));
    text_values::mark(&mut lines, &reference.given, &reference.known);
    let mut ids = reference.ids.clone();
    for line in lines {
        if let Some(copied) = reference.spellings.get(&line.spelling()) {
            let is_whole_copy = copied.tokens.len() == line.tokens.len()
                && copied.tokens.iter().zip(&line.tokens).all(|(old, new)| old.text.eq_ignore_ascii_case(&new.text));
            let counts = |text: &str| is_whole_copy || text.contains(char::is_alphanumeric);
            let kinds = copied.tokens.iter().filter(|token| counts(&token.text)).map(|token| token.kind);
            line.tokens
                .iter_mut()
                .filter(|token| counts(&token.text))
                .zip(kinds)
                .filter(|(token, _)| token.kind != Kind::Any)
                .for_each(|(token, kind)| token.kind = kind);
        }
        number(line, &mut ids);
    }
    for (segment, line, token) in numbers_that_name(reference, segments) {
        let line = &mut segments[segment].shown.lines[line];
        line.tokens[token].kind = Kind::Word;
        number(line, &mut ids);
    }
}

/// Where lines such as `25c coins: 2` and `10c coins: 1` stand for several messages, the first number is part of the
/// wording. Each is given as a segment, a line and a token.
fn numbers_that_name(reference: &Reference, segments: &[Segment]) -> Vec<(usize, usize, usize)> {
    let mut lists = BTreeMap::<usize, BTreeMap<usize, Vec<usize>>>::new();
    for (index, segment) in segments.iter().enumerate() {
        let is_new = |(_, line): &(usize, &Line)| {
            line.id >= reference.messages.len() && line.tokens.iter().filter(|token| token.is_value()).count() > 1
        };
        if segment.expected.iter().all(|line| !reference.messages[line.id].is_listed) {
            segment
                .shown
                .lines
                .iter()
                .enumerate()
                .filter(is_new)
                .for_each(|(at, line)| lists.entry(line.id).or_default().entry(index).or_default().push(at));
        }
    }
    let first = |segment: usize, line: usize| segments[segment].shown.lines[line].fields[0].start;
    let names = |(&segment, lines): (&usize, &Vec<usize>)| -> BTreeSet<&str> {
        lines.iter().map(|&line| &*segments[segment].shown.lines[line].tokens[first(segment, line)].text).collect()
    };
    let is_named = |list: &&BTreeMap<usize, Vec<usize>>| {
        let all: BTreeSet<&str> = list.iter().flat_map(names).collect();
        all.len() > 1 && list.iter().any(|screen| names(screen) == all && screen.1.len() == all.len())
    };
    let named = lists.values().filter(is_named).flatten();
    named.flat_map(|(&segment, lines)| lines.iter().map(move |&line| (segment, line, first(segment, line)))).collect()
}
