//! What the golden transcripts tell when read together.

use std::collections::{HashMap, HashSet};

use super::answers::{self, Family, Message};
use super::given::Given;
use super::line::{Kind, Line};
use super::screen::{Drawing, Screen, has_board};
use super::slots::Slots;
use super::text_values::{self, Known};
use super::{Notation, drawings, wildcards};
use crate::model::{Case, Comparison, output_heading};

pub struct Reference<'a> {
    pub cases: &'a [Case],
    pub comparison: &'a Comparison,
    pub given: Vec<Given>,
    /// For each case its screens, then one for each file that it writes.
    pub screens: Vec<Vec<Screen>>,
    pub messages: Vec<Message>,
    pub families: Vec<Family>,
    pub ids: HashMap<String, usize>,
    pub slots: Slots,
    pub known: Known,
    /// Each line by its spelling, so that a student's copy of it is read alike.
    pub spellings: HashMap<Vec<String>, Line>,
    pub wildcards: Vec<Line>,
    pub drawings: HashSet<Drawing>,
    pub digits_are_cells: bool,
    /// How many cases differ in what they are given.
    pub distinct_runs: usize,
    /// Every run starts with the same screen, and goes on after it.
    pub has_constant_opening: bool,
}

/// Cuts the last screen where the contents of each output file begin. A file that is not there has no text.
pub fn split_off_files<'t>(text: &'t str, case: &Case) -> (&'t str, Vec<Option<&'t str>>) {
    let (mut rest, mut files) = (text, Vec::new());
    for path in case.setup.outputs.iter().rev() {
        let (heading, missing) = (output_heading(path), crate::model::missing_output(path));
        let start = [rest.rfind(&heading), rest.rfind(&missing)].into_iter().max().flatten();
        files.insert(0, start.and_then(|start| rest[start..].strip_prefix(&heading)));
        rest = &rest[..start.unwrap_or(rest.len())];
    }
    (rest, files)
}

impl<'a> Reference<'a> {
    pub fn new(cases: &'a [Case], comparison: &'a Comparison, notation: &dyn Notation) -> Reference<'a> {
        let texts = || cases.iter().flat_map(|case| &case.golden.screens);
        let digits_are_cells = notation.draws_a_board() || texts().any(|text| has_board(text));
        let read = |(run, case): (usize, &Case)| {
            let (last, earlier) = case.golden.screens.split_last().expect("a transcript has a screen");
            let (last, files) = split_off_files(last, case);
            // What a runtime says of a crash is no answer.
            let last = if case.golden.is_breakdown() { "" } else { last };
            let texts = earlier
                .iter()
                .map(|text| &**text)
                .chain([last])
                .chain(files.into_iter().map(Option::unwrap_or_default));
            texts.enumerate().map(|(screen, text)| Screen::new(text, run, screen, digits_are_cells)).collect()
        };
        let mut screens: Vec<Vec<Screen>> = cases.iter().enumerate().map(read).collect();
        let given: Vec<Given> = cases.iter().map(Given::new).collect();
        let what_is_given = |case: &'a Case| (&case.input, serde_json::json!(case.setup).to_string());
        let distinct_runs = cases.iter().map(what_is_given).collect::<HashSet<_>>().len();
        let has_constant_opening = cases
            .iter()
            .all(|case| case.golden.screens.len() > 1 && case.golden.screens[0] == cases[0].golden.screens[0]);

        let mut placed = Vec::new();
        for (run, screens) in screens.iter_mut().enumerate() {
            placed.extend(
                screens.iter_mut().enumerate().map(|(index, screen)| (run, index == 0 && has_constant_opening, screen)),
            );
        }
        drawings::set_decoration_aside(&mut placed, distinct_runs, &HashSet::new());
        let drawings = screens.iter().flatten().flat_map(|screen| screen.drawings.clone()).collect();

        let mut lines: Vec<&mut Line> = screens.iter_mut().flatten().flat_map(|screen| &mut screen.lines).collect();
        let wildcards = wildcards::mark_in_reference(&mut lines, &comparison.any_value);
        let vocabulary = text_values::mark(&mut lines, &given, &Known::default());
        let mut known = Known { vocabulary, values: vec![HashSet::new(); cases.len()] };
        let (mut ids, mut spellings) = (HashMap::new(), HashMap::new());
        for line in lines {
            number(line, &mut ids);
            let is_text = |field: &usize| line.values(*field).any(|token| token.kind == Kind::Text);
            let texts = (0..line.fields.len())
                .filter(is_text)
                .map(|field| line.values(field).map(|token| token.text.to_lowercase()).collect());
            known.values[line.run].extend(texts);
            spellings.entry(line.spelling()).or_insert_with(|| line.clone());
        }
        let (messages, families, slots) = Default::default();
        let mut reference = Reference {
            cases,
            comparison,
            given,
            screens,
            messages,
            families,
            ids,
            slots,
            known,
            spellings,
            wildcards,
            drawings,
            digits_are_cells,
            distinct_runs,
            has_constant_opening,
        };
        (reference.messages, reference.families) = answers::find(&reference);
        reference.slots = Slots::of(&reference);
        reference
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.screens.iter().flatten().flat_map(|screen| &screen.lines)
    }

    /// The last line of a screen after which something is typed. A program that starts in silence has no prompts.
    pub fn prompt(&self, run: usize, screen: usize) -> Option<&Line> {
        let (shown, asks) = (&self.screens[run][screen], !self.screens[run][0].lines.is_empty());
        let is_last_shown = |line: &&Line| shown.text.trim_end().ends_with(line.text.trim_end());
        let waits = screen + 1 < self.cases[run].golden.screens.len();
        shown.lines.last().filter(is_last_shown).filter(|_| waits && (asks || !shown.text.ends_with('\n')))
    }

    pub fn has_answers(&self) -> bool {
        self.messages.iter().any(|message| message.is_answer) || self.slots.any_required() || !self.drawings.is_empty()
    }
}

/// Settles the line, and gives it the id of its template.
pub fn number(line: &mut Line, ids: &mut HashMap<String, usize>) {
    line.settle();
    let next = ids.len();
    line.id = *ids.entry(line.template.clone()).or_insert(next);
}
