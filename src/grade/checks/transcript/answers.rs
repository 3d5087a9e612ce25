//! The reference's messages, and which of them are answers.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::reference::Reference;

/// Messages that share this much of their words are one message with a word that varies.
const ALIKE: f64 = 0.5;
/// Beyond this many, messages are not searched for others like them.
const MOST_FAMILIES: usize = 200;

#[derive(Default)]
pub struct Message {
    pub template: String,
    pub words: BTreeSet<String>,
    /// Each time that it is printed, as a run and a screen.
    pub places: Vec<(usize, usize)>,
    /// Messages that always come together have the same.
    pub company: usize,
    has_values: bool,
    /// The sorts of screen that it stands on.
    sorts: BTreeSet<usize>,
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

impl Message {
    /// As `Balance:` does for `New balance:`. Where the two take each other's place, the extra word is an answer.
    pub fn says_the_same_as(&self, other: &Message) -> bool {
        let are_nested = self.words.is_subset(&other.words) || other.words.is_subset(&self.words);
        are_nested && self.has_values && other.has_values && self.sorts.is_disjoint(&other.sorts)
    }
}

/// Messages that differ in a word or two, such as `X wins` and `O wins`.
#[derive(Default)]
pub struct Family {
    pub members: Vec<usize>,
    pub value_words: BTreeSet<String>,
}

/// The ids of a screen's lines before its prompt, and of the prompt.
type Outline = (Vec<usize>, Option<usize>);

pub fn find(reference: &Reference) -> (Vec<Message>, Vec<Family>) {
    let mut messages: Vec<Message> = reference.ids.iter().map(|_| Message::default()).collect();
    let mut fields = vec![0; messages.len()];
    for line in reference.lines() {
        let message = &mut messages[line.id];
        message.template.clone_from(&line.template);
        message.words.extend(line.words());
        message.places.push((line.run, line.screen));
        message.is_prompt |= reference.prompt(line.run, line.screen).is_some_and(|prompt| prompt.id == line.id);
        (fields[line.id], message.has_values) = (line.fields.len(), !line.fields.is_empty());
    }
    let sorts: Vec<Vec<usize>> =
        sorts_of_screen(reference).iter().map(|screens| compare(screens, &mut messages)).collect();
    let (mut varies, mut companies) = (Vec::new(), HashMap::new());
    for (id, message) in messages.iter_mut().enumerate() {
        message.company = *companies.entry(message.places.clone()).or_insert(id);
        message.is_in_every_run = message.places.chunk_by(|a, b| a.0 == b.0).count() == reference.cases.len();
        let is_once_a_run = message.is_in_every_run && message.places.len() == reference.cases.len();
        let opens = reference.has_constant_opening && message.places.iter().any(|&(_, screen)| screen == 0);
        varies.push(!is_once_a_run && (!opens || message.is_prompt));
        message.is_answer &= varies[id];
    }
    for (sort, ids) in sorts.into_iter().enumerate() {
        ids.iter().for_each(|&id| messages[id].sorts.extend([sort]));
        let mut rivals = HashMap::<usize, HashSet<usize>>::new();
        ids.iter()
            .filter(|&&id| messages[id].is_answer)
            .for_each(|&id| rivals.entry(fields[id]).or_default().extend([messages[id].company]));
        ids.into_iter()
            .for_each(|id| messages[id].has_rival |= rivals.get(&fields[id]).is_some_and(|all| all.len() > 1));
    }
    let families = families(&mut messages, &varies);
    (messages, families)
}

/// Screens are of one sort if they follow the same prompt, and all or none of them end their run.
fn sorts_of_screen(reference: &Reference) -> Vec<Vec<Outline>> {
    let mut sorts = HashMap::<_, Vec<Outline>>::new();
    for (run, screens) in reference.screens.iter().enumerate() {
        for (index, screen) in screens.iter().enumerate() {
            let prompt = |index: usize| reference.prompt(run, index).map(|line| line.id);
            let mut ids: Vec<usize> = screen.lines.iter().map(|line| line.id).collect();
            ids.truncate(ids.len() - usize::from(prompt(index).is_some()));
            let past_the_end = (index + 1).checked_sub(reference.cases[run].golden.screens.len());
            sorts.entry((index.checked_sub(1).map(prompt), past_the_end)).or_default().push((ids, prompt(index)));
        }
    }
    sorts.into_values().collect()
}

/// What differs between screens of one sort is an answer. Returns the messages that they have.
fn compare(screens: &[Outline], messages: &mut [Message]) -> Vec<usize> {
    let (mut counts, mut prompts) = (HashMap::<usize, (usize, usize)>::new(), HashMap::<_, BTreeSet<usize>>::new());
    for (ids, prompt) in screens {
        ids.iter().for_each(|&id| counts.entry(id).or_default().0 += 1);
        ids.iter().collect::<HashSet<_>>().into_iter().for_each(|&id| counts.entry(id).or_default().1 += 1);
        prompts.entry(ids).or_default().extend(prompt);
    }
    for (&id, &(times, in_screens)) in &counts {
        let message = &mut messages[id];
        message.is_listed |= times > in_screens;
        message.absences += screens.len() - in_screens;
        message.is_answer |= !message.is_prompt && (in_screens < screens.len() || times > in_screens);
    }
    // A prompt is an answer only where nothing else on the screen tells which one comes.
    prompts.into_values().filter(|ids| ids.len() > 1).flatten().for_each(|id| messages[id].is_answer = true);
    counts.into_keys().collect()
}

pub fn likeness(first: &BTreeSet<String>, second: &BTreeSet<String>) -> f64 {
    2.0 * first.intersection(second).count() as f64 / (first.len() + second.len()).max(1) as f64
}

fn families(messages: &mut [Message], varies: &[bool]) -> Vec<Family> {
    let mut families: Vec<Family> = Vec::new();
    for (id, message) in messages.iter().enumerate().filter(|&(id, message)| varies[id] && !message.words.is_empty()) {
        let is_kin = |family: &&mut Family| {
            let first = &messages[family.members[0]];
            let are_bare_answers = [first, message]
                .iter()
                .all(|message| message.is_answer && !message.is_prompt && message.words.len() == 1);
            let always_together = first.company == message.company;
            first.is_prompt == message.is_prompt
                && !always_together
                && (message.is_prompt || !first.says_the_same_as(message))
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
