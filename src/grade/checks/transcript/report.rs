//! Turns notes into evidence: a finding for each wrong run, and the distinct differences of the others.

use std::collections::{BTreeMap, HashMap};

use super::Note;
use super::format1::OldDifference;
use super::play::Run;
use super::reading::Reading;
use crate::base::files::digest;
use crate::base::text::{one_line, printable, shorten};
use crate::model::{Case, Change, Check, Difference, Finding, Kind, Mismatch, Occurrence, Setup, Stop};

const TRANSCRIPT_BYTES: usize = 12_000;
const SIDE_BYTES: usize = 4000;
const QUOTE_BYTES: usize = 160;
const CONTEXT_BYTES: [usize; 2] = [1500, 600];
/// More distinct differences than this in one run are one: all of them.
const MOST_IN_A_RUN: usize = 24;
/// How many examples of one difference are kept. Each pairing of an unclear one is kept however many there are.
const MOST_EXAMPLES: usize = 12;

fn golden_transcript(case: &Case) -> String {
    let typed = case.input.iter().map(Some).chain([None]).take(case.golden.screens.len() - 1).chain([None]);
    let text: String = case
        .golden
        .screens
        .iter()
        .zip(typed)
        .map(|(screen, line)| format!("{screen}{}\n", line.map_or("", |line| line)))
        .collect();
    printable(&format!("{}\n{}\n", text.trim_end(), case.golden.ending)).trim_start_matches('\n').to_owned()
}

/// `note` is the first fault of the run.
pub fn finding(case: &Case, run: &Run, note: &Note, is_reordered: bool) -> Finding {
    let quoted = |text: &String| format!("\"{}\"", one_line(&shorten(&text.trim().replace('\n', " / "), QUOTE_BYTES)));
    let (kind, mut message) = match (run.transcript.stop(), &note.expected, &note.actual) {
        (stop, ..) if case.golden.ends_with(stop) || !stop.is_breakdown() => {
            let message = match (&note.expected, &note.actual) {
                _ if note.key[0] == "ending" => "it asks for more input where it should have ended.".to_owned(),
                (Some(expected), Some(actual)) if expected == actual => {
                    format!("{} is not where it is due.", quoted(actual))
                }
                (Some(expected), Some(actual)) => {
                    format!("it shows {} where {} is due.", quoted(actual), quoted(expected))
                }
                (Some(expected), None) => format!("the answer {} is missing.", quoted(expected)),
                (None, actual) => {
                    format!("it shows {}, which is not due there.", actual.as_ref().map(quoted).unwrap_or_default())
                }
            };
            (Kind::WRONG_ANSWER, format!("Wrong answer: {message}"))
        }
        (Stop::Crashed { cause, .. }, ..) => (Kind::CRASH, format!("The program crashed ({cause}).")),
        (stop, ..) => {
            (Kind::HANG, format!("The program had to be stopped ({}).", stop.label().trim_matches(['[', ']'])))
        }
    };
    if is_reordered {
        message +=
            " It asks its questions in another order than expected, so it was given other values than were meant.";
    }
    if !case.setup.args.is_empty() {
        message += &format!(" Its arguments were: {}", case.setup.command_line());
    }
    let mismatch = Mismatch {
        fixture: case.name.clone(),
        is_hidden: case.is_hidden,
        has_setup: case.setup != Setup::default(),
        expected: shorten(&golden_transcript(case), TRANSCRIPT_BYTES),
    };
    // A run that stopped early is shown with all that was to be typed.
    let input = run.transcript.typed.iter().chain(&run.unread).cloned().collect();
    let screen = shorten(&run.transcript.render(), TRANSCRIPT_BYTES);
    Finding {
        check: Some(Check::Wording),
        input,
        end_input: case.end_input,
        mismatch: Some(mismatch),
        ..Finding::plain(kind, message, screen)
    }
}

/// `notes` are those of the right runs, and `old` what the first release made of each run.
pub fn differences(reading: &Reading, mut notes: Vec<Note>, old: &[Vec<OldDifference>]) -> Vec<Difference> {
    let segment = |note: &Note| &reading.segments[note.segment];
    // The example that stays is the shortest that students may see.
    notes.sort_by_key(|note| (segment(note).case.is_hidden, segment(note).first_screen, segment(note).run));
    let mut by_run = BTreeMap::<usize, BTreeMap<Vec<String>, Change>>::new();
    notes
        .iter()
        .for_each(|note| by_run.entry(segment(note).run).or_default().extend([(note.key.clone(), note.change)]));
    if by_run.values().any(|keys| keys.len() > MOST_IN_A_RUN) {
        let all: BTreeMap<_, _> = by_run.values().flatten().collect();
        let (key, change) =
            (vec![format!("{:?}", all.keys())], all.values().copied().copied().max().unwrap_or(Change::Wording));
        notes.iter_mut().for_each(|note| (note.key, note.change) = (key.clone(), change.max(Change::Unclear)));
    }
    let mut found: Vec<Difference> = Vec::new();
    let mut examples = HashMap::<String, HashMap<String, usize>>::new();
    let mut places = HashMap::<String, BTreeMap<usize, BTreeMap<&str, bool>>>::new();
    for note in &notes {
        let id = digest(&note.key.iter().map(|part| &**part).collect::<Vec<_>>());
        let run = segment(note).run;
        let has = |side: &Option<String>, line: &Option<String>| {
            side.iter()
                .zip(line)
                .any(|(side, line)| side.lines().any(|own| line.lines().any(|other| other.trim() == own.trim())))
        };
        let earlier = places.entry(id.clone()).or_default().entry(run).or_default();
        for difference in &old[run] {
            *earlier.entry(&difference.id).or_default() |=
                has(&note.expected, &difference.expected) || has(&note.actual, &difference.actual);
        }
        let shown = examples.entry(id.clone()).or_default();
        let look = match note.change {
            Change::Wording | Change::Unchecked | Change::Order => String::new(),
            _ if note.key[0] == "drawing" => String::new(),
            _ => format!("{:?}", [&note.expected, &note.actual])
                .split(char::is_numeric)
                .filter(|part| !part.is_empty())
                .collect(),
        };
        if !shown.contains_key(&look) && (shown.len() < MOST_EXAMPLES || note.change == Change::Unclear) {
            shown.insert(look, found.len());
            found.push(example(reading, note, id));
        }
    }
    // A decision of the first release that fits none of a run's differences bears on all of them.
    let fitted: std::collections::HashSet<(usize, &str)> = places
        .values()
        .flatten()
        .flat_map(|(&run, old)| old.iter().filter(|(_, fits)| **fits).map(move |(&id, _)| (run, id)))
        .collect();
    let cases: HashMap<usize, &Case> = reading.segments.iter().map(|segment| (segment.run, segment.case)).collect();
    for difference in &mut found {
        for (run, old) in &places[&difference.id] {
            let fits_none = !old.values().any(|fits| *fits);
            let earlier = old.iter().filter(|&(id, &fits)| fits || fits_none || !fitted.contains(&(*run, id)));
            let place = Occurrence {
                fixture: cases[run].name.clone(),
                earlier_ids: earlier.map(|(id, _)| id.to_string()).collect(),
            };
            difference.occurrences.push(place);
        }
    }
    found
}

fn example(reading: &Reading, note: &Note, id: String) -> Difference {
    let segment = &reading.segments[note.segment];
    let case = segment.case;
    let line = note.line.map(|index| segment.expected[index]);
    let screen = line.map_or(segment.first_screen, |line| line.screen);
    let input = case.input[..screen.min(case.golden.screens.len() - 1).min(case.input.len())].to_vec();
    let earlier = case.golden.screens.iter().zip(&input).skip(input.len().saturating_sub(CONTEXT_BYTES[0]));
    let mut before: String = earlier.map(|(screen, typed)| printable(&format!("{screen}{typed}\n"))).collect();
    let text = &segment.screens[screen - segment.first_screen].text;
    let first_line = note.expected.as_deref().and_then(|expected| expected.lines().next());
    let (above, below) = match note
        .expected
        .as_deref()
        .and_then(|expected| text.split_once(expected))
        .or(first_line.and_then(|line| text.split_once(line)))
    {
        Some((above, below)) => (above.to_owned(), below.trim_start_matches([' ', '\n']).to_owned()),
        None if note.expected.is_some() || segment.is_last => (format!("{text}\n"), String::new()),
        None => (String::new(), text.clone()),
    };
    before += &above;
    let start = (before.len().saturating_sub(CONTEXT_BYTES[0])..)
        .find(|&index| index == 0 || before.as_bytes().get(index - 1).is_none_or(|&byte| byte == b'\n'));
    let ended = |text: &str| if text.trim().is_empty() { String::new() } else { format!("{}\n", text.trim_end()) };
    let side = |text: &Option<String>| text.as_deref().map(|text| shorten(text, SIDE_BYTES));
    let squeezed = |text: &Option<String>| text.iter().flat_map(|text| text.split_whitespace()).collect::<String>();
    Difference {
        id,
        change: note.change,
        message: line.map_or(String::new(), |line| line.template.clone()),
        expected: side(&note.expected),
        actual: side(&note.actual),
        whitespace_only: note.change == Change::Style && squeezed(&note.expected) == squeezed(&note.actual),
        fixture: case.name.clone(),
        is_hidden: case.is_hidden,
        occurrences: Vec::new(),
        input,
        context: [ended(before.get(start.unwrap_or(0)..).unwrap_or("")), ended(&shorten(&below, CONTEXT_BYTES[1]))],
    }
}
