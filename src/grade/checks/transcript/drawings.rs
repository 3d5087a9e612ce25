//! Compares drawings mark by mark. A program may frame, space and letter them in its own way, if it keeps to that way.

use std::collections::{HashMap, HashSet};

use super::layout::Translation;
use super::screen::{Drawing, Screen, is_a_rule};
use super::{Note, Segment};
use crate::model::Change;

/// Moves what holds no answer from each screen's drawings to its decoration. Screens come with their run and whether
/// they open it; `runs` is how many runs differ in their input. What is `wanted` stays.
pub fn set_decoration_aside(screens: &mut [(usize, bool, &mut Screen)], runs: usize, wanted: &HashSet<Drawing>) {
    let mut seen = HashMap::<Drawing, (HashSet<usize>, bool)>::new();
    for (run, is_opening, screen) in screens.iter() {
        for drawing in &screen.drawings {
            let (in_runs, opens) = seen.entry(drawing.clone()).or_default();
            in_runs.insert(*run);
            *opens |= *is_opening;
        }
    }
    let all_runs = screens.iter().map(|(run, ..)| run).collect::<HashSet<_>>().len();
    let is_constant = |drawing: &Drawing| seen[drawing].0.len() == all_runs && (runs > 1 || seen[drawing].1);
    // Drawings of one sort have one height, or if they are one row, one first mark.
    let sort = |drawing: &Drawing| (drawing.len(), drawing[0].trim().chars().next().filter(|_| drawing.len() == 1));
    let mut varying = HashMap::<_, usize>::new();
    seen.keys()
        .filter(|drawing| !is_constant(drawing))
        .for_each(|drawing| *varying.entry(sort(drawing)).or_default() += 1);
    // A box that is one row high looks like a rule.
    let figures: Vec<&Drawing> = seen.keys().filter(|drawing| drawing.len() > 1 && !is_constant(drawing)).collect();
    let vary_in_height = figures.iter().any(|figure| figure.len() != figures[0].len());
    let ink: HashSet<char> = figures
        .iter()
        .filter(|_| vary_in_height)
        .flat_map(|figure| figure.iter().flat_map(|row| row.chars()))
        .collect();
    let holds_an_answer = |drawing: &Drawing| {
        let others = varying.get(&sort(drawing)).copied().unwrap_or(0);
        let is_rule = is_a_rule(drawing);
        // With one run to go by, only a row of stars or the like may be a bar.
        let may_be_a_bar = runs == 1 && drawing[0].contains(['*', '#']) && !is_constant(drawing);
        match is_constant(drawing) {
            true => others > 0 && (!is_rule || !seen[drawing].1),
            false => !is_rule || others > 1 || may_be_a_bar || drawing[0].chars().all(|mark| ink.contains(&mark)),
        }
    };
    for (.., screen) in screens {
        let (answers, decoration) =
            screen.drawings.drain(..).partition(|drawing| wanted.contains(drawing) || holds_an_answer(drawing));
        screen.drawings = answers;
        screen.decoration.extend::<Vec<_>>(decoration);
    }
}

/// A drawing that is shown twice running counts once.
fn distinct<'a>(drawings: impl Iterator<Item = &'a Drawing>) -> Vec<&'a Drawing> {
    let mut drawings: Vec<_> = drawings.collect();
    drawings.dedup();
    drawings
}

pub fn compare(segments: &[Segment], notes: &mut Vec<Note>) {
    let sides: Vec<[Vec<&Drawing>; 2]> = (segments.iter())
        .map(|segment| {
            [
                distinct(segment.screens.iter().flat_map(|screen| &screen.drawings)),
                distinct(segment.shown.drawings.iter()),
            ]
        })
        .collect();
    let even = sides.iter().filter(|[old, new]| old.len() == new.len());
    let pairs: Vec<_> = even.flat_map(|[old, new]| old.iter().copied().zip(new.iter().copied())).collect();
    let translation = Translation::learn(&pairs);
    let changes = translation.as_ref().map(Translation::changes).unwrap_or_default();
    let squeezed =
        |drawing: &Drawing| drawing.iter().map(|row| row.split_whitespace().collect()).collect::<Vec<String>>();
    let mut latest: Option<&Drawing> = None;
    for (index, (segment, [expected, actual])) in segments.iter().zip(&sides).enumerate() {
        let note = |key: &str, change, old: Option<&Drawing>, new: Option<&Drawing>| {
            Note::new(
                index,
                &["drawing", key],
                change,
                old.map(|rows| rows.join("\n")),
                new.map(|rows| rows.join("\n")),
            )
        };
        let is_pasted = segment.case.golden.is_pasted;
        let is_same = |old: &Drawing, new: &Drawing| old == new || (is_pasted && squeezed(old) == squeezed(new));
        let agrees = |old: &Drawing, new: &Drawing| {
            is_same(old, new) || translation.as_ref().is_some_and(|translation| translation.agrees(old, new))
        };
        // Nothing has been typed yet, or the golden transcript's columns cannot be trusted.
        let unsure = |note: Note| {
            let key = [note.key.join(" "), note.actual.clone().unwrap_or_default()];
            if segment.is_constant_opening {
                Note { key: key.into(), ..note }
            } else if is_pasted && translation.is_some() {
                Note { change: Change::Unclear, ..note }
            } else {
                note.fault()
            }
        };
        let mut next = 0;
        for (position, &old) in expected.iter().enumerate() {
            let spare = (actual.len() - next).saturating_sub(expected.len() - position);
            match actual[next..].iter().take(spare + 1).position(|new| agrees(old, new)) {
                Some(skipped) => {
                    let new = actual[next + skipped];
                    notes.extend(
                        actual[next..next + skipped]
                            .iter()
                            .map(|extra| note("extra", Change::Wording, None, Some(extra))),
                    );
                    let restyled = changes.iter().filter(|_| !is_same(old, new));
                    notes.extend(restyled.map(|(key, change)| note(key, *change, Some(old), Some(new))));
                    next += skipped + 1;
                }
                None if actual.len() - next >= expected.len() - position => {
                    notes.push(unsure(note("other", Change::Wording, Some(old), Some(actual[next]))));
                    next += 1;
                }
                // The reference only shows again what it showed before.
                None if latest == Some(old) => notes.push(note("not repeated", Change::Wording, Some(old), None)),
                None => notes.push(unsure(note("missing", Change::Wording, Some(old), None))),
            }
            latest = Some(old);
        }
        for &extra in &actual[next..] {
            let is_repeat = segment.is_constant_opening || latest.is_none_or(|old| agrees(old, extra));
            notes.push(if is_repeat {
                note("extra", Change::Wording, None, Some(extra))
            } else {
                note("changed", Change::Unclear, None, Some(extra))
            });
        }
        latest = latest.filter(|_| !segment.is_last);
    }
}
