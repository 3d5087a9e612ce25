//! Finds, by vote over all runs, which of a student's slots carries each of the reference's.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::Segment;
use super::line::{Kind, Line, Token};
use super::number::{self, Agreement};
use super::reference::Reference;
use super::slots::{Need, Part, Shapes, Slot, echoes};

/// A student's field has parts if this share of its lines have the same length: a wrong run may lack one.
const USUAL: f64 = 0.6;
/// On a screen with more pairs of reworded slots than this, none is voted on.
const MOST_PAIRS: usize = 10_000;
/// Words that begin with this many letters alike are taken for one, as `max` and `maximum` are.
const LABEL_LETTERS: usize = 3;
/// Weights beside the share of screens on which two slots agree.
const LABEL: f64 = 0.5;
const COVERAGE: f64 = 0.3;
const SAME_PLACE: f64 = 0.1;
const ECHO: f64 = -2.0;

/// The values of one screen: by slot, each with the index of its line.
pub type Values = BTreeMap<Slot, Vec<(usize, Token)>>;

#[derive(Clone, Copy)]
pub struct Carrier {
    pub slot: Slot,
    /// A word beside it names it as the reference's does.
    pub is_labelled: bool,
    /// Its values may agree by chance.
    pub is_doubtful: bool,
}

pub struct Carriers {
    /// For each segment, the expected and the actual values.
    pub values: Vec<[Values; 2]>,
    pub of: HashMap<Slot, Vec<Carrier>>,
}

fn read<'a>(lines: impl Iterator<Item = &'a Line>, shapes: &Shapes) -> Values {
    let mut all = Values::new();
    for (index, line) in lines.enumerate() {
        for (slot, values) in shapes.read(line) {
            all.entry(slot).or_default().extend(values.into_iter().map(|value| (index, value)));
        }
    }
    all
}

impl Reference<'_> {
    pub fn agreement(&self, slot: Slot, expected: &Token, actual: &Token) -> Agreement {
        let facts = &self.slots.facts[&slot];
        match (expected.kind, actual.kind) {
            (Kind::Any, _) => Agreement::Equal,
            (Kind::Number, Kind::Number) => {
                number::compare(&expected.text, &actual.text, facts.precision, self.comparison.tolerance)
            }
            _ if expected.text == actual.text => Agreement::Equal,
            _ if !facts.case_matters && expected.text.to_lowercase() == actual.text.to_lowercase() => Agreement::Equal,
            _ => Agreement::Different,
        }
    }
}

/// For each field, the starts of the words that are nearest to it. A colon binds a word to what follows.
fn labels(line: &Line) -> Vec<BTreeSet<String>> {
    let mut labels = vec![BTreeSet::new(); line.fields.len() + 1];
    let width = |token: &Token| match &*token.text {
        ":" | "=" => -1,
        "," | ";" | "." | "|" | "and" => 3,
        _ => i32::from(token.kind == Kind::Word),
    };
    let offsets: Vec<i32> =
        line.tokens.iter().scan(0, |sum, token| Some(std::mem::replace(sum, *sum + width(token)))).collect();
    for (index, word) in line.tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word) {
        let next = line.fields.partition_point(|field| field.start < index);
        let to_next = line.fields.get(next).map(|field| offsets[field.start] - offsets[index] - 1);
        let to_last = next.checked_sub(1).map(|last| offsets[index] - offsets[line.fields[last].end - 1]);
        let nearest = [to_last, to_next].into_iter().flatten().min();
        let start: String = word.stem().chars().take(LABEL_LETTERS).collect();
        for (field, distance) in [(next.wrapping_sub(1), to_last), (next, to_next)] {
            if distance == nearest && field < labels.len() {
                labels[field].insert(start.clone());
            }
        }
    }
    labels
}

/// Whether two sorted lists have an item in common.
fn meet(first: &[usize], second: &[usize]) -> bool {
    let (short, long) = if first.len() < second.len() { (first, second) } else { (second, first) };
    short.iter().any(|item| long.binary_search(item).is_ok())
}

#[derive(Default)]
struct Vote {
    together: usize,
    agreeing: usize,
    same_place: bool,
}

impl Carriers {
    pub fn find(reference: &Reference, segments: &[Segment]) -> Carriers {
        let shown = || segments.iter().flat_map(|segment| &segment.shown.lines);
        let shapes = Shapes::of(shown(), USUAL).with_bars_of(&reference.slots.shapes);
        let both = |segment: &Segment| {
            [read(segment.expected.iter().copied(), &reference.slots.shapes), read(segment.shown.lines.iter(), &shapes)]
        };
        let values: Vec<[Values; 2]> = segments.iter().map(both).collect();
        let mut present = [HashMap::<Slot, Vec<usize>>::new(), HashMap::new()];
        for (index, sides) in values.iter().enumerate() {
            (0..2).for_each(|side| {
                sides[side].keys().for_each(|&slot| present[side].entry(slot).or_default().push(index))
            });
        }
        let examples: HashMap<usize, &Line> = reference.lines().chain(shown()).map(|line| (line.id, line)).collect();
        let labels: HashMap<usize, _> = examples.iter().map(|(&id, line)| (id, labels(line))).collect();
        let label_of = |slot: Slot| &labels[&slot.template][slot.field];
        let echoes = echoes(shown(), &shapes, &reference.given);
        let is_answer = |slot: &Slot| reference.slots.facts[slot].need > Need::Wording;

        let mut of = HashMap::<Slot, Vec<Carrier>>::new();
        let mut votes = BTreeMap::<(Slot, Slot), Vote>::new();
        // The words that tell a slot from the others on its screens.
        let mut own_labels = HashMap::<Slot, BTreeSet<String>>::new();
        for [expected, actual] in &values {
            let mut uses = HashMap::<&String, usize>::new();
            expected
                .keys()
                .filter(|slot| slot.part == Part::Whole)
                .flat_map(|&slot| label_of(slot))
                .for_each(|word| *uses.entry(word).or_default() += 1);
            for &slot in expected.keys() {
                own_labels
                    .entry(slot)
                    .or_insert_with(|| label_of(slot).clone())
                    .retain(|word| uses.get(word).is_none_or(|&count| count == 1));
                // A copy of the reference's message means what that does.
                if actual.contains_key(&slot) && !matches!(slot.part, Part::Nth(_)) {
                    of.insert(slot, vec![Carrier { slot, is_labelled: true, is_doubtful: false }]);
                }
            }
            let is_copied =
                |slot: &Slot| actual.contains_key(slot) || actual.contains_key(&Slot { part: Part::Whole, ..*slot });
            let wanted: Vec<_> = expected.iter().filter(|(slot, _)| is_answer(slot) && !is_copied(slot)).collect();
            let is_new = |slot: &Slot| {
                matches!(slot.part, Part::Bar(_))
                    || reference.messages.get(slot.template).is_none_or(|message| message.words.is_empty())
            };
            let offered: Vec<_> = actual.iter().filter(|(slot, _)| is_new(slot)).collect();
            if wanted.len() * offered.len() > MOST_PAIRS {
                continue;
            }
            for (&slot, old) in wanted {
                for &(&other, new) in offered.iter().filter(|(_, new)| new[0].1.kind == old[0].1.kind) {
                    let vote = votes.entry((slot, other)).or_default();
                    let agrees = |((_, a), (_, b)): (&(_, Token), &(_, Token))| {
                        reference.agreement(slot, a, b) != Agreement::Different
                    };
                    vote.together += 1;
                    vote.agreeing += usize::from(old.len() == new.len() && old.iter().zip(new).all(agrees));
                    let fields_left = |slot: Slot| examples[&slot.template].fields.len() - slot.field;
                    vote.same_place = fields_left(slot) == fields_left(other);
                }
            }
        }

        let says_more: HashSet<usize> =
            present[1].keys().filter(|slot| !echoes.contains(slot)).map(|slot| slot.template).collect();
        let mut ranked = Vec::new();
        for (&(slot, other), vote) in &votes {
            let is_labelled = !own_labels[&slot].is_disjoint(label_of(other));
            let (share, is_echo) = (vote.agreeing as f64 / vote.together as f64, echoes.contains(&other));
            let has_as_many = examples[&slot.template].fields.len() == examples[&other.template].fields.len();
            let may_carry = match reference.slots.facts[&slot].need {
                Need::Required if is_echo => share == 1.0 || is_labelled || says_more.contains(&other.template),
                Need::Required => true,
                _ => share > 0.5 || (is_labelled && has_as_many && other.part == Part::Whole),
            };
            let is_chance = is_echo && share < 1.0;
            let coverage = vote.agreeing as f64 / present[0][&slot].len() as f64;
            let bonuses =
                [(is_labelled, LABEL), (vote.same_place, SAME_PLACE), (is_chance, ECHO), (true, COVERAGE * coverage)];
            let score = share + bonuses.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum::<f64>();
            // In `the larger of 3 and 8 is 3`, an 8 that was typed is not the answer.
            let has_later_echo =
                is_echo && !vote.same_place && examples[&other.template].fields.len() > other.field + 1 && !has_as_many;
            let is_doubtful = reference.slots.facts[&slot].need == Need::Required
                && ((!is_labelled && share <= 0.5) || has_later_echo);
            // A field that disagrees as a whole may be right part by part.
            let is_split = vote.agreeing == 0
                && [(0, slot), (1, other)].iter().any(|&(side, slot)| {
                    slot.part == Part::Whole && present[side].contains_key(&Slot { part: Part::Nth(0), ..slot })
                });
            if may_carry && !is_split {
                ranked.push((score, slot, Carrier { slot: other, is_labelled, is_doubtful }));
            }
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut chosen: Vec<(Slot, Carrier)> = of.iter().map(|(&slot, carriers)| (slot, carriers[0])).collect();
        let copies = chosen.len();
        for (_, slot, carrier) in ranked.into_iter().take(MOST_PAIRS) {
            let is_text = values[present[0][&slot][0]][0][&slot][0].1.kind == Kind::Text
                && reference.slots.facts[&slot].need == Need::Required;
            let clashes = |&(other_slot, other): &(Slot, Carrier)| {
                // Text has no end but the message's, so a second wording may hide a word too many.
                (slot.overlaps(other_slot) && (is_text || meet(&present[1][&carrier.slot], &present[1][&other.slot])))
                    || (carrier.slot.overlaps(other.slot) && meet(&present[0][&slot], &present[0][&other_slot]))
            };
            if !chosen.iter().any(clashes) {
                chosen.push((slot, carrier));
            }
        }
        // Values that agree only under one another's names are swapped.
        let reworded = &chosen[copies..];
        let is_named_as = |carrier: &Carrier, slot: &Slot| {
            !carrier.is_labelled && !own_labels[slot].is_disjoint(label_of(carrier.slot))
        };
        for (slot, carrier) in reworded {
            let is_misnamed = |carrier: &Carrier| reworded.iter().any(|(slot, _)| is_named_as(carrier, slot));
            let is_swapped =
                reworded.iter().any(|(other_slot, other)| is_named_as(carrier, other_slot) && is_misnamed(other));
            if !is_swapped {
                of.entry(*slot).or_default().push(*carrier);
            }
        }
        Carriers { values, of }
    }
}
