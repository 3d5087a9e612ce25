//! Says how a program's lines are worded differently, so that one rewording has one key whatever values it carries.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::line::{Kind, Line, Token};
use super::pairing::{self, Group};
use super::reference::Reference;
use super::slots::{Need, Part, Slot};
use super::{Links, Note, Segment, number};
use crate::base::text::{is_invisible, pattern};
use crate::model::{Change, Mode};

pub fn describe(reference: &Reference, segments: &[Segment], links: &mut [Links], notes: &mut Vec<Note>) {
    pairing::link_all(reference, segments, links);
    let mut wordings = HashMap::<usize, BTreeSet<usize>>::new();
    for (segment, links) in segments.iter().zip(links.iter()) {
        for pair in &links.pairs {
            wordings.entry(segment.expected[pair.expected].id).or_default().insert(segment.shown.lines[pair.actual].id);
        }
    }
    let places = pairing::places(segments);
    let mut spellings = Spellings::new();
    segments
        .iter()
        .flat_map(|segment| &segment.shown.lines)
        .for_each(|line| spellings.entry(line.id).or_default().extend([line.spelling()]));
    let drawn: BTreeSet<usize> = notes.iter().map(|note| note.segment).collect();
    for (index, (segment, links)) in segments.iter().zip(links.iter()).enumerate() {
        let describer = Describer::new(reference, segment, index, links, &wordings, &spellings);
        let mut found: Vec<Note> = pairing::groups(reference, segment, links, &places)
            .iter()
            .filter_map(|group| describer.group(group))
            .collect();
        found.extend(describer.order().into_iter().chain(describer.decoration()));
        let is_exact = reference.comparison.mode == Mode::Exact && !segment.case.golden.is_pasted;
        if found.is_empty() && is_exact && !drawn.contains(&index) {
            found.extend(describer.spacing());
        }
        notes.extend(found);
    }
}

/// For each of the student's templates, the ways in which it is filled in.
type Spellings = HashMap<usize, BTreeSet<Vec<String>>>;

/// A line of one side: 0 for the expected, 1 for the actual.
type Node = (usize, usize);

struct Describer<'a> {
    reference: &'a Reference<'a>,
    segment: &'a Segment<'a>,
    index: usize,
    links: &'a Links,
    /// For each message, the templates that stand for it anywhere.
    wordings: &'a HashMap<usize, BTreeSet<usize>>,
    spellings: &'a Spellings,
    faults: BTreeSet<Node>,
    doubts: BTreeMap<Node, &'a str>,
}

fn nodes(expected: Option<usize>, actual: Option<usize>) -> impl Iterator<Item = Node> {
    [expected.map(|index| (0, index)), actual.map(|index| (1, index))].into_iter().flatten()
}

impl<'a> Describer<'a> {
    fn new(
        reference: &'a Reference,
        segment: &'a Segment,
        index: usize,
        links: &'a Links,
        wordings: &'a HashMap<usize, BTreeSet<usize>>,
        spellings: &'a Spellings,
    ) -> Self {
        let faults = links.faults.iter().flat_map(|&(old, new)| nodes(old, new)).collect();
        let doubts = links
            .doubts
            .iter()
            .flat_map(|(old, new, detail)| nodes(*old, *new).map(move |node| (node, &**detail)))
            .collect();
        Describer { reference, segment, index, links, wordings, spellings, faults, doubts }
    }

    /// `None` if its lines are the same.
    fn group(&self, group: &Group) -> Option<Note> {
        let old: Vec<&Line> = group.expected.iter().map(|&index| self.segment.expected[index]).collect();
        let new: Vec<&Line> = group.actual.iter().map(|&index| &self.segment.shown.lines[index]).collect();
        let text = |lines: &[&Line]| {
            (!lines.is_empty()).then(|| lines.iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n"))
        };
        let note = |key: &[&str], change| Note {
            line: group.expected.first().copied(),
            ..Note::new(self.index, key, change, text(&old), text(&new))
        };
        let members =
            || group.expected.iter().map(|&index| (0, index)).chain(group.actual.iter().map(|&index| (1, index)));
        let [from, to] = self.templates(&old, &new);
        let places = Vec::from_iter(group.places.iter().map(|place| &**place)).join(" ");
        let lacks_a_value = group.expected.iter().any(|index| self.links.lacking.contains(index));
        if members().any(|node| self.faults.contains(&node)) || self.is_another_answer(&old, &new, lacks_a_value) {
            return Some(note(&["answer", &from, &to], Change::Unclear).fault());
        }
        if let Some(pairing) = group.expected.iter().find_map(|index| self.links.pairings.get(index)) {
            return Some(note(&["pairing", pairing], Change::Unclear));
        }
        let doubts: BTreeSet<&str> = members().filter_map(|node| self.doubts.get(&node).copied()).collect();
        if !doubts.is_empty() || lacks_a_value {
            return Some(note(&["unclear", &from, &to, &places, &Vec::from_iter(doubts).join(" ")], Change::Unclear));
        }
        let is_rounded = group.expected.iter().any(|index| self.links.rounded.contains(index));
        let is_wildcard = |line: &&Line| line.tokens.iter().all(|token| matches!(token.kind, Kind::Any | Kind::Symbol));
        let shifts = self.shifts(&old, &new);
        match () {
            _ if spelled(&old) == spelled(&new) && is_rounded => Some(note(&["rounded"], Change::Unclear)),
            _ if is_rounded => Some(note(&["rounded", &from, &to, &places], Change::Unclear)),
            _ if !new.is_empty() && !old.is_empty() && old.iter().all(is_wildcard) => None,
            _ if spelled(&old) != spelled(&new) || !shifts.is_empty() || old.is_empty() != new.is_empty() => {
                Some(note(&["wording", &from, &to, &places, &shifts], self.sort_of_change(&old, &new)))
            }
            _ if self.are_same(&old, &new) => None,
            _ => Some(note(&["style"], Change::Style)),
        }
    }

    /// Without what varies: the telling words that both sides have, and the words of a date.
    fn templates(&self, old: &[&Line], new: &[&Line]) -> [String; 2] {
        let shown: BTreeSet<String> = new.iter().flat_map(|line| line.words()).collect();
        let kept: BTreeSet<String> =
            old.iter().flat_map(|line| &self.reference.messages[line.id].value_words & &shown).collect();
        // Where the reference has no value, a whole number that never changes is part of the new wording.
        let constants = |line: &Line| {
            let is_wording = !old.is_empty()
                && old.iter().all(|line| line.fields.is_empty())
                && self.spellings.get(&line.id).is_some_and(|all| all.len() == 1);
            line.tokens
                .iter()
                .filter(|token| is_wording && token.text.bytes().all(|byte| byte.is_ascii_digit()))
                .map(|token| token.text.clone())
                .collect::<Vec<_>>()
        };
        let calendar = pattern!(
            r"^((mon|tue|wed|thu|fri|sat|sun)|\w+day|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*|am|pm|st|nd|rd|th|utc|gmt)$"
        );
        let template = |line: &&Line| {
            let is_dated = pattern!(r"\d:\d\d|\b(19|20)\d\d\b").is_match(&line.text);
            let is_value = |word: &str| kept.contains(word) || (is_dated && (word == "#" || calendar.is_match(word)));
            let words = line.template.split(' ').filter(|word| !is_value(word)).map(str::to_owned);
            words.chain(constants(line).into_iter().filter(|_| !is_dated)).collect::<Vec<_>>().join(" ")
        };
        [old, new].map(|lines| {
            lines.iter().map(template).collect::<BTreeSet<_>>().into_iter().map(|line| line + "\n").collect()
        })
    }

    /// Whether the line is one that the reference prints in other runs, or has another number where that has a fixed one.
    fn is_another_answer(&self, old: &[&Line], new: &[&Line], lacks_a_value: bool) -> bool {
        let ([old], [new]) = (old, new) else { return false };
        let is_conditional = |line: &Line| {
            self.reference.messages.get(line.id).is_some_and(|message| !message.is_prompt && !message.is_in_every_run)
        };
        let numbers = |line: &Line| line.tokens.iter().filter(|token| token.kind == Kind::Number).count();
        let is_particular = is_conditional(old) || self.reference.distinct_runs == 1;
        (old.id != new.id
            && is_conditional(old)
            && is_conditional(new)
            && !self.reference.messages[old.id].says_the_same_as(&self.reference.messages[new.id]))
            || (lacks_a_value
                && (old.words().eq(new.words()) || (is_particular && numbers(old) > 0 && numbers(old) == numbers(new))))
    }

    /// How far the numbers that belong to the wording are off, as when prompts count from 0.
    fn shifts(&self, old: &[&Line], new: &[&Line]) -> String {
        let ([old], [new]) = (old, new) else { return String::new() };
        let is_wording = |&field: &usize| {
            let slot = Slot { template: old.id, field, part: Part::Whole };
            old.id == new.id
                && (self.segment.is_constant_opening || self.reference.slots.facts[&slot].need == Need::Wording)
        };
        let pairs = (0..old.fields.len()).filter(is_wording).flat_map(|field| old.values(field).zip(new.values(field)));
        let shifts = pairs
            .filter(|(old, _)| old.kind == Kind::Number)
            .map(|(old, new)| number::value(&new.text) - number::value(&old.text));
        shifts.filter(|shift| *shift != 0.0).map(|shift| format!("{shift:+}")).collect()
    }

    /// Apart from whitespace, and from what need not be equal.
    fn are_same(&self, old: &[&Line], new: &[&Line]) -> bool {
        let has_wildcard = old.iter().flat_map(|line| &line.tokens).any(|token| token.kind == Kind::Any);
        let tokens = |lines: &[&Line]| -> Vec<Token> {
            let counts = |token: &&Token| !has_wildcard || !matches!(token.kind, Kind::Any | Kind::Symbol);
            lines.iter().flat_map(|line| &line.tokens).filter(counts).cloned().collect()
        };
        let invisible = |lines: &[&Line]| {
            lines.iter().flat_map(|line| line.text.chars()).filter(|&c| is_invisible(c) && !c.is_whitespace()).count()
        };
        let is_same = |(old, new): (&Token, &Token)| {
            let gap = (number::value(&old.text) - number::value(&new.text)).abs();
            old.text == new.text
                || (old.kind == Kind::Number && gap > 0.0 && gap <= self.reference.comparison.tolerance)
        };
        let (ours, theirs) = (tokens(old), tokens(new));
        let capitals =
            |lines: &[&Line]| lines.iter().map(|line| line.text.matches(char::is_uppercase).count()).sum::<usize>();
        (has_wildcard || capitals(old) == capitals(new))
            && ours.len() == theirs.len()
            && ours.iter().zip(&theirs).all(is_same)
            && invisible(old) >= invisible(new)
    }

    fn sort_of_change(&self, old: &[&Line], new: &[&Line]) -> Change {
        let Reference { messages, distinct_runs, .. } = self.reference;
        let replies = || old.iter().filter(|line| !messages[line.id].is_prompt && !self.segment.is_constant_opening);
        let is_misplaced = |line: &&Line| {
            let is_telling = messages
                .get(line.id)
                .is_some_and(|message| !message.words.is_empty() && (!old.is_empty() || !message.is_in_every_run));
            is_telling && old.iter().all(|own| own.id != line.id) && old.len() <= 1 && new.len() == 1
        };
        let may_be_an_answer = |line: &&Line| {
            !messages[line.id].is_in_every_run || line.tokens.iter().any(|token| token.kind == Kind::Any)
        };
        // The student's line changes from run to run, where the reference's does not.
        let varies = |line: &&Line| {
            line.fields.is_empty()
                && !messages[line.id].is_answer
                && old.len() == 1
                && self.wordings.get(&line.id).is_some_and(|all| all.len() > 1)
        };
        match () {
            _ if new.iter().any(is_misplaced)
                || (new.is_empty() && replies().any(may_be_an_answer))
                || replies().any(varies) =>
            {
                Change::Unclear
            }
            _ if replies().any(|line| self.reference.slots.need_of(line) < Need::Required)
                && (*distinct_runs == 1 || !self.reference.has_answers()) =>
            {
                Change::Unchecked
            }
            _ => Change::Wording,
        }
    }

    /// The first two lines that have changed places.
    fn order(&self) -> Option<Note> {
        let mut pairs: Vec<(usize, usize)> = self.links.pairs.iter().map(|pair| (pair.expected, pair.actual)).collect();
        pairs.sort();
        pairs.dedup_by_key(|(index, _)| *index);
        let swapped = pairs.windows(2).find(|pair| pair[0].1 > pair[1].1 && !self.segment.is_regrouped)?;
        let old = [swapped[0].0, swapped[1].0].map(|index| self.segment.expected[index]);
        let new = [swapped[1].1, swapped[0].1].map(|index| &self.segment.shown.lines[index]);
        let [key, _] = self.templates(&old, &old);
        let text = |lines: [&Line; 2]| Some(format!("{}\n{}", lines[0].text, lines[1].text));
        Some(Note {
            line: Some(swapped[0].0),
            ..Note::new(self.index, &["order", &key], Change::Wording, text(old), text(new))
        })
    }

    /// A rule is punctuation, and a picture is wording.
    fn decoration(&self) -> Option<Note> {
        let old: Vec<String> =
            self.segment.screens.iter().flat_map(|screen| &screen.decoration).map(|rows| rows.join("\n")).collect();
        let new: Vec<String> = self.segment.shown.decoration.iter().map(|rows| rows.join("\n")).collect();
        let squeezed = |drawings: &[String]| drawings.concat().split_whitespace().collect::<String>();
        let text = |drawings: &[String]| (!drawings.is_empty()).then(|| drawings.join("\n"));
        let pictures =
            |drawings: &[String]| drawings.iter().filter(|rows| rows.contains('\n')).cloned().collect::<Vec<_>>();
        let (from, to) = (pictures(&old), pictures(&new));
        let is_loose = self.segment.case.golden.is_pasted || self.segment.is_constant_opening;
        match () {
            _ if from != to && !(is_loose && squeezed(&from) == squeezed(&to)) => {
                let change =
                    if self.segment.is_constant_opening || from.is_empty() { Change::Wording } else { Change::Unclear };
                Some(Note::new(self.index, &["picture", &from.concat(), &to.concat()], change, text(&old), text(&new)))
            }
            _ => (squeezed(&old) != squeezed(&new))
                .then(|| Note::new(self.index, &["style"], Change::Style, text(&old), text(&new))),
        }
    }

    /// The first line that differs in its whitespace alone.
    fn spacing(&self) -> Option<Note> {
        let golden: String = self.segment.screens.iter().map(|screen| &*screen.text).collect();
        let (mut old, mut new) = (golden.split('\n'), self.segment.shown.text.split('\n'));
        let words = |line: Option<&str>| line.unwrap_or("").split_whitespace().collect::<String>();
        let mut pairs = std::iter::from_fn(|| Some((old.next(), new.next())).filter(|pair| *pair != (None, None)));
        let has_wildcard =
            self.segment.expected.iter().flat_map(|line| &line.tokens).any(|token| token.kind == Kind::Any);
        let may_differ = has_wildcard || self.reference.comparison.tolerance > 0.0;
        let (old, new) = pairs.find(|&(old, new)| old != new && (!may_differ || words(old) == words(new)))?;
        Some(Note::new(self.index, &["style"], Change::Style, old.map(str::to_owned), new.map(str::to_owned)))
    }
}

/// The words in small letters, and a blank for each value.
fn spelled(lines: &[&Line]) -> Vec<String> {
    let tokens = lines.iter().flat_map(|line| &line.tokens).filter(|token| token.kind != Kind::Symbol);
    let mut items: Vec<_> = tokens
        .map(|token| {
            (token.kind == Kind::Any, if token.is_value() { String::new() } else { token.text.to_lowercase() })
        })
        .collect();
    items.dedup_by(|a, b| a.0 && b.0);
    items.into_iter().map(|(_, item)| item).collect()
}
