//! Checks that a program gives each of the reference's answers in words where it is due, and nowhere else.
//!
//! A student's line stands for a message if it has that message's telling words, or else if it turns up just where the
//! message is due.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::answers::likeness;
use super::line::{Kind, Line, in_common};
use super::reference::Reference;
use super::slots::Need;
use super::{Links, Segment};

/// On a screen with more pairs of unexplained lines than this, none is voted on.
const MOST_PAIRS: usize = 10_000;
/// A shorter word is too common to show that two lines mean the same.
const SHORTEST_TELLING_WORD: usize = 4;
/// A family of this many, none of which comes twice, is no choice among set words.
const FEWEST_OPEN: usize = 4;

/// A template, and for one such as `Prime: 1` the value that it has to have.
type Form = (usize, Option<String>);

#[derive(Default)]
struct Seen {
    words: BTreeSet<String>,
    template: String,
    /// The segments that have it, once for each line.
    segments: Vec<usize>,
    /// The messages that it stands for, each with whether that is sure.
    meanings: Vec<(usize, bool)>,
}

struct Matcher<'a> {
    reference: &'a Reference<'a>,
    forms: BTreeMap<Form, Seen>,
    /// The words of the lines that only some runs show.
    vocabulary: BTreeSet<String>,
    /// For each message that must be told, the segments in which it is due.
    due: BTreeMap<usize, Vec<usize>>,
}

fn forms(line: &Line) -> impl Iterator<Item = Form> {
    let mut values = line.tokens.iter().filter(|token| token.is_value());
    let only = values
        .next()
        .filter(|value| value.kind == Kind::Number || line.words().next().is_some())
        .filter(|_| values.next().is_none());
    [(line.id, None)].into_iter().chain(only.map(|value| (line.id, Some(value.text.clone()))))
}

pub fn check(reference: &Reference, segments: &[Segment], links: &mut [Links]) {
    let mut matcher = Matcher { reference, forms: BTreeMap::new(), vocabulary: BTreeSet::new(), due: BTreeMap::new() };
    // One that has values of its own is checked by those, unless its words vary too.
    let must_be_told = |line: &Line| {
        let message = &reference.messages[line.id];
        let has_values = reference.slots.need_of(line) == Need::Required || message.words.is_empty();
        message.is_answer
            && if message.is_prompt { message.family.is_some() } else { message.family.is_some() || !has_values }
    };
    matcher.due.extend(reference.lines().filter(|line| must_be_told(line)).map(|line| (line.id, Vec::new())));
    for (index, segment) in segments.iter().enumerate() {
        segment
            .expected
            .iter()
            .for_each(|line| matcher.due.get_mut(&line.id).into_iter().for_each(|due| due.push(index)));
        for line in &segment.shown.lines {
            for form in forms(line) {
                let template = format!("{} {}", line.template, form.1.as_deref().unwrap_or(""));
                let new = || Seen { words: line.words().collect(), template, ..Seen::default() };
                matcher.forms.entry(form).or_insert_with(new).segments.push(index);
            }
        }
    }
    let runs = |places: &mut dyn Iterator<Item = usize>| {
        places.map(|index| segments[index].run).collect::<BTreeSet<_>>().len()
    };
    let all_runs = runs(&mut (0..segments.len()));
    let at_times = matcher
        .forms
        .iter()
        .filter(|(form, seen)| form.1.is_none() && runs(&mut seen.segments.iter().copied()) < all_runs);
    matcher.vocabulary = at_times.flat_map(|(_, seen)| seen.words.clone()).collect();
    matcher.match_by_words();
    matcher.match_by_place(segments, links);
    let pairings = matcher.pairings();
    segments.iter().zip(links).for_each(|(segment, links)| matcher.check(segment, &pairings, links));
}

impl Matcher<'_> {
    fn match_by_words(&mut self) {
        let messages = &self.reference.messages;
        let alone = self.due.keys().filter(|&&id| messages[id].family.is_none()).map(|&id| vec![id]);
        let families = self.reference.families.iter().map(|family| family.members.clone());
        let groups: Vec<Vec<usize>> =
            families.filter(|members| self.due.contains_key(&members[0])).chain(alone).collect();
        let all_value_words: BTreeSet<String> =
            self.reference.families.iter().flat_map(|family| family.value_words.clone()).collect();
        let new_forms: Vec<Form> =
            self.forms.keys().filter(|(id, value)| *id >= messages.len() && value.is_none()).cloned().collect();
        let is_affordable = new_forms.len() * self.due.len() <= MOST_PAIRS * 100;
        for members in groups {
            let due: BTreeSet<usize> = members.iter().flat_map(|id| self.due.get(id)).flatten().copied().collect();
            let mut claims = BTreeMap::<usize, Vec<Form>>::new();
            members
                .iter()
                .filter(|&&id| self.forms.contains_key(&(id, None)))
                .for_each(|&id| drop(claims.insert(id, vec![(id, None)])));
            let is_near = |form: &&Form| {
                let segments = &self.forms[form].segments;
                is_affordable && segments.iter().filter(|segment| due.contains(segment)).count() * 2 >= segments.len()
            };
            let near: Vec<&Form> = new_forms.iter().filter(is_near).collect();
            for &form in &near {
                let claimed = self.claimed(&self.forms[form].words, &members, &near);
                claimed.into_iter().for_each(|id| claims.entry(id).or_default().push(form.clone()));
            }
            // A line that is printed with every one of them, such as `Pass mark: 50`, tells none.
            let is_routine = |form: &Form| {
                members.len() > 1
                    && form.0 >= messages.len()
                    && due.iter().all(|segment| self.forms[form].segments.binary_search(segment).is_ok())
            };
            let has_others = claims.values().flatten().any(|form| !is_routine(form));
            claims.values_mut().for_each(|forms| forms.retain(|form| !has_others || !is_routine(form)));
            for (id, forms) in claims {
                // Of `even` and `not even`, only the nearer is `even`.
                let rest = |form: &Form| &self.forms[form].words - &all_value_words;
                let nearness = |form: &Form| {
                    (form.0 == id, (likeness(&self.forms[form].words, &messages[id].words) * 1000.0) as u32)
                };
                let Some(best) = forms.iter().max_by_key(|form| nearness(form)).map(rest) else { continue };
                let kept: Vec<Form> = forms.iter().filter(|form| rest(form) == best).cloned().collect();
                kept.iter().for_each(|form| self.forms.get_mut(form).expect("it was seen").meanings.push((id, true)));
            }
        }
    }

    /// The one of `members` whose telling words these are.
    fn claimed(&self, words: &BTreeSet<String>, members: &[usize], near: &[&Form]) -> Option<usize> {
        let messages = &self.reference.messages;
        let Some(family) = messages[members[0]].family else {
            return messages[members[0]].words.is_subset(words).then_some(members[0]);
        };
        let telling = words & &self.reference.families[family].value_words;
        let named_by = |telling: &BTreeSet<String>| {
            let is_it = |&&id: &&usize| {
                messages[id].value_words == *telling && (!telling.is_empty() || messages[id].words.is_subset(words))
            };
            members.iter().find(is_it).copied()
        };
        // In `You got a B`, the `a` is the student's own.
        let is_own = |word: &&String| near.iter().filter(|form| self.forms[**form].words.contains(*word)).count() > 1;
        named_by(&telling).or_else(|| {
            named_by(&(&telling - &telling.iter().filter(is_own).cloned().collect())).filter(|_| telling.len() > 1)
        })
    }

    fn meanings<'s>(&'s self, line: &Line) -> impl Iterator<Item = (usize, bool)> + 's {
        forms(line).collect::<Vec<_>>().into_iter().flat_map(|form| self.forms[&form].meanings.iter().copied())
    }

    fn match_by_place(&mut self, segments: &[Segment], links: &[Links]) {
        let messages = &self.reference.messages;
        let mut told = BTreeSet::<(usize, usize)>::new();
        let mut candidates = BTreeSet::<(usize, Form)>::new();
        for (index, segment) in segments.iter().enumerate() {
            told.extend(segment.shown.lines.iter().flat_map(|line| self.meanings(line)).map(|(id, _)| (id, index)));
            let untold = segment
                .expected
                .iter()
                .filter(|line| self.due.contains_key(&line.id) && !told.contains(&(line.id, index)));
            let untold: BTreeSet<usize> = untold.map(|line| line.id).collect();
            // A value that stands for one of the reference's does not stand for a message too.
            let carriers: BTreeSet<usize> = links[index].pairs.iter().map(|pair| pair.actual).collect();
            let is_new = |(_, line): &(usize, &Line)| messages.get(line.id).is_none_or(|known| known.words.is_empty());
            let new = segment.shown.lines.iter().enumerate().filter(is_new);
            let new: BTreeSet<Form> =
                new.flat_map(|(at, line)| forms(line).take(if carriers.contains(&at) { 1 } else { 2 })).collect();
            if untold.len() * new.len() <= MOST_PAIRS {
                candidates.extend(untold.into_iter().flat_map(|id| new.iter().map(move |form| (id, form.clone()))));
            }
        }
        let mut ranked = Vec::new();
        for (id, form) in candidates {
            let (seen, due, message) = (&self.forms[&form], &self.due[&id], &messages[id]);
            let hits = seen.segments.iter().filter(|segment| due.binary_search(segment).is_ok()).count();
            let misses = seen.segments.len() - hits;
            if misses == 0 || (hits + usize::from(message.family.is_none()) > misses && misses < message.absences) {
                let overlap = hits as f64 / (due.len() + misses) as f64;
                ranked.push((overlap + likeness(&seen.words, &message.words) / 2.0, hits, id, form));
            }
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.3.1.is_some().cmp(&b.3.1.is_some())));
        let mut first_forms = HashMap::<usize, Form>::new();
        self.forms.iter().for_each(|(form, seen)| {
            seen.meanings.iter().for_each(|&(id, _)| drop(first_forms.insert(id, form.clone())))
        });
        let by_words = first_forms.clone();
        // With only one of them reworded, none can have been swapped.
        let reworded_rivals =
            self.due.keys().filter(|&id| messages[*id].has_rival && !by_words.contains_key(id)).count();
        for (_, hits, id, form) in ranked {
            let (seen, message) = (&self.forms[&form], &messages[id]);
            let is_taken = seen.meanings.iter().chain(&self.forms[&(form.0, None)].meanings).any(|&(other, _)| {
                if message.family.is_some() && messages[other].family.is_some() {
                    message.family == messages[other].family
                } else {
                    self.due[&other] != self.due[&id]
                }
            });
            let is_told = seen.segments.iter().any(|&segment| told.contains(&(id, segment)));
            // A program that uses the reference's words for the others, and once another word for this, has it wrong.
            let kin = message.family.iter().flat_map(|&family| &self.reference.families[family].members);
            let shares_frame = |other: &usize| {
                by_words.get(other).is_some_and(|known| {
                    (&self.forms[known].words - &messages[*other].value_words).is_subset(&seen.words)
                })
            };
            // So has one that changes a word of which the reference has another in every run, unless it only shortens it.
            let is_open =
                kin.clone().count() >= FEWEST_OPEN && kin.clone().all(|&other| messages[other].places.len() == 1);
            let is_shortened = seen
                .words
                .iter()
                .any(|word| message.value_words.iter().any(|whole| whole.starts_with(word) && word.len() > 1));
            let is_slip = message.family.is_some()
                && !message.is_prompt
                && (first_forms.contains_key(&id)
                    || (hits == 1 && (is_open || kin.clone().any(shares_frame)) && !is_shortened));
            // With its own values, a line says nothing by having a certain one.
            let is_by_chance = form.1.is_some()
                && self.reference.slots.facts.keys().any(|slot| slot.template == id)
                && message.family.is_none();
            if is_taken || is_told || is_slip || is_by_chance {
                continue;
            }
            let is_telling = |word: &String| {
                word.len() >= SHORTEST_TELLING_WORD
                    && self.due.keys().all(|&other| other == id || !messages[other].words.contains(word))
            };
            // Under a label that other runs have too, what is seen once may be a value.
            let label = |words: &str| words.split(' ').next().map(str::to_owned);
            let may_be_a_value = message.places.len() == 1
                && label(&seen.template) == label(&message.template)
                && self.due.keys().any(|&other| {
                    messages[other].company != message.company
                        && label(&messages[other].template) == label(&message.template)
                });
            let is_sure = message.family.is_none()
                && !may_be_a_value
                && form.1.is_none()
                && !first_forms.contains_key(&id)
                && hits * 2 > seen.segments.len()
                && (!message.has_rival
                    || reworded_rivals == 1
                    || seen.words.intersection(&message.words).any(is_telling));
            told.extend(seen.segments.iter().map(|&segment| (id, segment)));
            first_forms.entry(id).or_insert(form.clone());
            self.forms.get_mut(&form).expect("it was seen").meanings.push((id, is_sure));
        }
    }

    /// For each family, all that stands for its members unsurely. It is one question.
    fn pairings(&self) -> HashMap<usize, String> {
        let mut pairings = HashMap::<usize, BTreeSet<_>>::new();
        for seen in self.forms.values() {
            for &(id, _) in seen.meanings.iter().filter(|(_, is_sure)| !is_sure) {
                let message = &self.reference.messages[id];
                if let Some(family) = message.family {
                    pairings.entry(family).or_default().insert((&message.words, &seen.template));
                }
            }
        }
        pairings.into_iter().map(|(family, pairs)| (family, format!("{pairs:?}"))).collect()
    }

    fn check(&self, segment: &Segment, pairings: &HashMap<usize, String>, links: &mut Links) {
        let messages = &self.reference.messages;
        let mut said = BTreeMap::<usize, Vec<(usize, bool)>>::new();
        for (index, line) in segment.shown.lines.iter().enumerate().rev() {
            self.meanings(line).for_each(|(id, is_sure)| said.entry(id).or_default().push((index, is_sure)));
        }
        let mut untold = Vec::new();
        for (index, line) in segment.expected.iter().enumerate().filter(|(_, line)| self.due.contains_key(&line.id)) {
            match (said.get_mut(&line.id).and_then(Vec::pop), messages[line.id].family) {
                (Some((shown, true)), _) => links.link(index, shown, ""),
                (Some((shown, false)), Some(family)) => links.pairing(index, shown, &pairings[&family]),
                (Some((shown, false)), None) => {
                    links.doubt(Some(index), Some(shown), &segment.shown.lines[shown].spelling().join(" "))
                }
                (None, _) => untold.push(index),
            }
        }
        let mut spare: Vec<(usize, usize)> =
            said.into_iter().flat_map(|(id, lines)| lines.into_iter().map(move |(line, _)| (id, line))).collect();
        // Saying an answer twice is only an extra line.
        spare.retain(|&(id, _)| messages[id].is_listed || segment.expected.iter().all(|line| line.id != id));
        // A program may give its usual prompt again after it has said what was wrong.
        spare.retain(|&(id, _)| {
            !messages[id].is_prompt
                || untold.iter().any(|&index| messages[segment.expected[index].id].family == messages[id].family)
        });
        let linked: BTreeSet<usize> = links.pairs.iter().map(|pair| pair.actual).collect();
        for index in untold {
            let message = &messages[segment.expected[index].id];
            let free = || segment.shown.lines.iter().enumerate().filter(|(shown, _)| !linked.contains(shown));
            let value_words = message.family.map(|family| &self.reference.families[family].value_words);
            let telling: BTreeSet<String> = free()
                .flat_map(|(_, line)| line.words())
                .filter(|word| value_words.is_some_and(|words| words.contains(word)))
                .collect();
            let is_never_told = || {
                self.forms.values().all(|seen| seen.meanings.iter().all(|&(id, _)| id != segment.expected[index].id))
            };
            let has_companion = || {
                links.pairs.iter().any(|pair| messages[segment.expected[pair.expected].id].company == message.company)
            };
            if let Some((_, shown)) = spare.pop() {
                links.fault(Some(index), Some(shown));
            } else if telling.len() > 1 && telling == message.value_words {
                // Its words are spread over several lines.
                free()
                    .filter(|(_, line)| line.words().any(|word| telling.contains(&word)))
                    .for_each(|(shown, _)| links.link(index, shown, ""));
            } else if message.is_prompt || (message.family.is_none() && has_companion() && is_never_told()) {
                links.doubt(Some(index), None, "");
            } else {
                return links.fault(Some(index), None);
            }
        }
        spare
            .into_iter()
            .filter(|_| !segment.is_constant_opening)
            .for_each(|(_, shown)| links.fault(None, Some(shown)));
        self.check_order(segment, links);
        self.check_telling_words(segment, links);
    }

    /// A message with several words that vary may be spread over lines. A word that the program uses elsewhere must then
    /// not give way to another of its family.
    fn check_telling_words(&self, segment: &Segment, links: &mut Links) {
        let wanted: BTreeSet<String> = segment.expected.iter().flat_map(|line| line.words()).collect();
        let shown: BTreeSet<String> = segment.shown.lines.iter().flat_map(Line::words).collect();
        let is_telling = |word: &&String| word.len() >= SHORTEST_TELLING_WORD;
        for (index, line) in segment.expected.iter().enumerate() {
            let message = &self.reference.messages[line.id];
            let Some(family) = message.family.filter(|_| message.value_words.len() > 1 && !message.is_prompt) else {
                continue;
            };
            let mut missing = message.value_words.difference(&shown).filter(is_telling);
            if !missing.any(|word| self.vocabulary.contains(word)) {
                continue;
            }
            let others = &self.reference.families[family].value_words - &wanted;
            let has_another = |line: &Line| line.words().any(|word| is_telling(&&word) && others.contains(&word));
            segment
                .shown
                .lines
                .iter()
                .position(has_another)
                .into_iter()
                .for_each(|at| links.fault(Some(index), Some(at)));
        }
    }

    /// Where answers repeat on a screen, as in a list, their order is an answer too.
    fn check_order(&self, segment: &Segment, links: &mut Links) {
        let is_answer = |index: usize| {
            self.reference.messages[segment.expected[index].id].is_answer
                && !self.reference.messages[segment.expected[index].id].is_prompt
        };
        let mut pairs: Vec<(usize, usize)> = links
            .pairs
            .iter()
            .map(|pair| (pair.expected, pair.actual))
            .filter(|&(index, _)| is_answer(index))
            .collect();
        pairs.sort();
        pairs.dedup_by_key(|(index, _)| *index);
        let ids: Vec<usize> = pairs.iter().map(|&(index, _)| segment.expected[index].id).collect();
        let is_a_list = ids.iter().collect::<BTreeSet<_>>().len() < ids.len();
        let mut by_actual = pairs.clone();
        by_actual.sort_by_key(|&(index, shown)| (shown, index));
        let shown: Vec<usize> = by_actual.iter().map(|&(index, _)| segment.expected[index].id).collect();
        if is_a_list && ids != shown {
            let first = in_common(&ids, &shown)
                .iter()
                .enumerate()
                .take_while(|(index, pair)| **pair == (*index, *index))
                .count();
            links.fault(Some(pairs[first].0), Some(by_actual[first].1));
        }
    }
}
