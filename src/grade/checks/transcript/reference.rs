//! What the golden transcripts tell when read together: the reference's messages, and which of them are answers.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::given::Given;
use super::line::{Kind, Line};
use super::screen::{Drawing, Screen, has_board};
use super::slots::Slots;
use super::text_values::{self, Known};
use super::{Notation, drawings, wildcards};
use crate::model::{Case, Comparison, output_heading};

/// Messages that share this much of their words are one message with a word that varies.
const ALIKE: f64 = 0.5;
/// Beyond this many, messages are not searched for others like them.
const MOST_FAMILIES: usize = 200;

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

#[derive(Default)]
pub struct Message {
    pub words: BTreeSet<String>,
    /// Each time that it is printed, as a run and a screen.
    pub places: Vec<(usize, usize)>,
    pub is_prompt: bool,
    pub is_in_every_run: bool,
    /// Whether it is printed, or how often, depends on what was typed.
    pub is_answer: bool,
    /// Some screen has it more than once.
    pub is_listed: bool,
    /// How many screens lack it, of those that follow the same prompts.
    pub absences: usize,
    /// Another answer with as many values takes its place at times.
    pub has_rival: bool,
    pub family: Option<usize>,
    /// Those of its words that not all of its family have.
    pub value_words: BTreeSet<String>,
}

/// Messages that differ in a word or two, such as `X wins` and `O wins`.
#[derive(Default)]
pub struct Family {
    pub members: Vec<usize>,
    pub value_words: BTreeSet<String>,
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
        reference.find_answers();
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

    fn find_answers(&mut self) {
        let mut messages: Vec<Message> = self.ids.iter().map(|_| Message::default()).collect();
        // Screens are of one sort if they follow the same prompt, and all or none of them end their run.
        let mut sorts = HashMap::<_, Vec<(Vec<usize>, Option<usize>)>>::new();
        for (run, screens) in self.screens.iter().enumerate() {
            for (index, screen) in screens.iter().enumerate() {
                let prompt = self.prompt(run, index).map(|line| line.id);
                let mut ids: Vec<usize> = screen.lines.iter().map(|line| line.id).collect();
                ids.truncate(ids.len() - usize::from(prompt.is_some()));
                let after = index.checked_sub(1).map(|before| self.prompt(run, before).map(|line| line.id));
                let past_the_end = (index + 1).checked_sub(self.cases[run].golden.screens.len());
                sorts.entry((after, past_the_end)).or_default().push((ids, prompt));
                for line in &screen.lines {
                    let message = &mut messages[line.id];
                    message.words.extend(line.words());
                    message.places.push((run, index));
                    message.is_prompt |= Some(line.id) == prompt;
                }
            }
        }
        let mut sorts_of = vec![Vec::new(); messages.len()];
        for (sort, screens) in sorts.values().enumerate() {
            let (mut counts, mut prompts) =
                (HashMap::<usize, (usize, usize)>::new(), HashMap::<_, BTreeSet<usize>>::new());
            for (ids, prompt) in screens {
                ids.iter().for_each(|&id| counts.entry(id).or_default().0 += 1);
                ids.iter().collect::<HashSet<_>>().into_iter().for_each(|&id| counts.entry(id).or_default().1 += 1);
                prompts.entry(ids).or_default().extend(prompt);
            }
            for (id, (times, in_screens)) in counts {
                messages[id].is_listed |= times > in_screens;
                messages[id].absences += screens.len() - in_screens;
                messages[id].is_answer |= !messages[id].is_prompt && (in_screens < screens.len() || times > in_screens);
                sorts_of[id].push(sort);
            }
            // A prompt is an answer only where nothing else on the screen tells which one comes.
            prompts.into_values().filter(|ids| ids.len() > 1).flatten().for_each(|id| messages[id].is_answer = true);
        }
        let runs = self.cases.len();
        let mut varies = Vec::new();
        for message in &mut messages {
            let in_runs: HashSet<usize> = message.places.iter().map(|&(run, _)| run).collect();
            message.is_in_every_run = in_runs.len() == runs;
            let is_once_a_run = message.is_in_every_run && message.places.len() == runs;
            let opens = self.has_constant_opening && message.places.iter().any(|&(_, screen)| screen == 0);
            varies.push(!is_once_a_run && (!opens || message.is_prompt));
            message.is_answer &= varies[varies.len() - 1];
        }
        let examples: HashMap<usize, &Line> = self.lines().map(|line| (line.id, line)).collect();
        let mut answers = HashMap::<_, HashSet<&[(usize, usize)]>>::new();
        let rivalries =
            |id: usize| sorts_of[id].iter().map(|&sort| (sort, examples[&id].fields.len())).collect::<Vec<_>>();
        for (id, message) in messages.iter().enumerate().filter(|(_, message)| message.is_answer) {
            rivalries(id).into_iter().for_each(|key| answers.entry(key).or_default().extend([&message.places[..]]));
        }
        let has_rival: Vec<bool> = (0..messages.len())
            .map(|id| rivalries(id).iter().any(|key| answers.get(key).is_some_and(|all| all.len() > 1)))
            .collect();
        messages.iter_mut().zip(has_rival).for_each(|(message, has_rival)| message.has_rival = has_rival);
        self.families = families(&mut messages, &varies);
        self.messages = messages;
    }
}

/// Settles the line, and gives it the id of its template.
pub fn number(line: &mut Line, ids: &mut HashMap<String, usize>) {
    line.settle();
    let next = ids.len();
    line.id = *ids.entry(line.template.clone()).or_insert(next);
}

pub fn likeness(first: &BTreeSet<String>, second: &BTreeSet<String>) -> f64 {
    2.0 * first.intersection(second).count() as f64 / (first.len() + second.len()).max(1) as f64
}

fn families(messages: &mut [Message], varies: &[bool]) -> Vec<Family> {
    let mut families: Vec<Family> = Vec::new();
    for (id, message) in messages.iter().enumerate().filter(|&(id, message)| varies[id] && !message.words.is_empty()) {
        let is_kin = |family: &&mut Family| {
            let first = &messages[family.members[0]];
            let are_bare_answers = [first, message].iter().all(|message| message.is_answer && message.words.len() == 1);
            let always_together = first.places == message.places;
            first.is_prompt == message.is_prompt
                && !always_together
                && (are_bare_answers || likeness(&first.words, &message.words) >= ALIKE)
        };
        match families.iter_mut().take(MOST_FAMILIES).find(is_kin) {
            Some(family) => family.members.push(id),
            None => families.push(Family { members: vec![id], ..Family::default() }),
        }
    }
    families.retain(|family| family.members.len() > 1);
    for (index, family) in families.iter_mut().enumerate() {
        let members = || family.members.iter().map(|&id| &messages[id]);
        let shared =
            members().map(|message| message.words.clone()).reduce(|all, words| &all & &words).unwrap_or_default();
        // Prompts that take turns within a run say whose turn it is.
        let comes_again = |message: &Message| message.places.windows(2).any(|pair| pair[0].0 == pair[1].0);
        let take_turns = members().all(|message| message.is_prompt && comes_again(message));
        let is_answer = take_turns || members().any(|message| message.is_answer);
        for &id in &family.members {
            let message = &mut messages[id];
            (message.family, message.is_answer, message.value_words) =
                (Some(index), is_answer, &message.words - &shared);
            family.value_words.extend(message.value_words.iter().cloned());
        }
    }
    families
}
