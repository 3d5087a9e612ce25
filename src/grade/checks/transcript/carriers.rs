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
/// The share of its screens on which a slot must agree for that to be more than chance.
const MOST: f64 = 0.5;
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
    /// On how many screens both slots stand, and on how many they agree.
    together: usize,
    agreeing: usize,
}

const EXPECTED: usize = 0;
const ACTUAL: usize = 1;

struct Election<'a> {
    reference: &'a Reference<'a>,
    values: &'a [[Values; 2]],
    /// For each side, the segments that have each slot.
    present: [HashMap<Slot, Vec<usize>>; 2],
    words: HashMap<usize, BTreeSet<String>>,
    /// By template and field.
    labels: HashMap<usize, Vec<BTreeSet<String>>>,
    /// Those of an expected slot's labels that no other slot on its screens has.
    own_labels: HashMap<Slot, BTreeSet<String>>,
    echoes: HashSet<Slot>,
    /// The student's templates that have a value besides echoes.
    say_more: HashSet<usize>,
}

impl Carriers {
    pub fn find(reference: &Reference, segments: &[Segment]) -> Carriers {
        let shown = || segments.iter().flat_map(|segment| &segment.shown.lines);
        let shapes = Shapes::of(shown(), USUAL, &reference.slots.shapes);
        let both = |segment: &Segment| {
            [read(segment.expected.iter().copied(), &reference.slots.shapes), read(segment.shown.lines.iter(), &shapes)]
        };
        let values: Vec<[Values; 2]> = segments.iter().map(both).collect();
        let examples: HashMap<usize, &Line> = reference.lines().chain(shown()).map(|line| (line.id, line)).collect();

        let of = Election::new(reference, &values, &examples, echoes(shown(), &shapes, &reference.given)).result();
        Carriers { values, of }
    }
}

impl<'a> Election<'a> {
    fn new(
        reference: &'a Reference,
        values: &'a [[Values; 2]],
        examples: &HashMap<usize, &Line>,
        echoes: HashSet<Slot>,
    ) -> Self {
        let labels: HashMap<usize, _> = examples.iter().map(|(&id, line)| (id, labels(line))).collect();
        let words = examples.iter().map(|(&id, line)| (id, line.words().collect())).collect();
        let (mut present, mut own_labels) = ([HashMap::<Slot, Vec<usize>>::new(), HashMap::new()], HashMap::new());
        let label_of = |slot: &Slot| &labels[&slot.template][slot.field];
        for (index, sides) in values.iter().enumerate() {
            for side in [EXPECTED, ACTUAL] {
                sides[side].keys().for_each(|&slot| present[side].entry(slot).or_default().push(index));
            }
            let mut uses = HashMap::<&String, usize>::new();
            let words = sides[EXPECTED].keys().filter(|slot| slot.part == Part::Whole).flat_map(label_of);
            words.for_each(|word| *uses.entry(word).or_default() += 1);
            for slot in sides[EXPECTED].keys() {
                let own: &mut BTreeSet<String> = own_labels.entry(*slot).or_insert_with(|| label_of(slot).clone());
                own.retain(|word| uses.get(word).is_none_or(|&count| count == 1));
            }
        }
        let say_more = present[ACTUAL].keys().filter(|slot| !echoes.contains(slot)).map(|slot| slot.template).collect();
        Election { reference, values, present, words, labels, own_labels, echoes, say_more }
    }

    fn need(&self, slot: Slot) -> Need {
        self.reference.slots.facts[&slot].need
    }

    fn fields(&self, slot: Slot) -> usize {
        self.labels[&slot.template].len() - 1
    }

    fn is_named_as(&self, actual: Slot, expected: Slot) -> bool {
        !self.own_labels[&expected].is_disjoint(&self.labels[&actual.template][actual.field])
    }

    /// By expected and actual slot, wherever the student has no copy of the reference's message.
    fn votes(&self) -> BTreeMap<(Slot, Slot), Vote> {
        let mut votes = BTreeMap::<_, Vote>::new();
        for [expected, actual] in self.values {
            let is_copied =
                |slot: &Slot| actual.contains_key(slot) || actual.contains_key(&Slot { part: Part::Whole, ..*slot });
            let wanted: Vec<_> =
                expected.iter().filter(|(slot, _)| self.need(**slot) > Need::Wording && !is_copied(slot)).collect();
            let offered: Vec<_> = actual.iter().filter(|(slot, _)| !expected.contains_key(slot)).collect();
            for &(&slot, old) in wanted.iter().filter(|_| wanted.len() * offered.len() <= MOST_PAIRS) {
                // One of the reference's other messages means what that does.
                let is_free = |other: Slot| {
                    matches!(other.part, Part::Bar(_))
                        || self.reference.messages.get(other.template).is_none_or(|message| {
                            message.words.is_empty()
                                || message.says_the_same_as(&self.reference.messages[slot.template])
                        })
                };
                for &(&other, new) in
                    offered.iter().filter(|(other, new)| new[0].1.kind == old[0].1.kind && is_free(**other))
                {
                    let agrees = |((_, a), (_, b)): (&(_, Token), &(_, Token))| {
                        self.reference.agreement(slot, a, b) != Agreement::Different
                    };
                    let vote = votes.entry((slot, other)).or_default();
                    vote.together += 1;
                    vote.agreeing += usize::from(old.len() == new.len() && old.iter().zip(new).all(agrees));
                }
            }
        }
        votes
    }

    /// How well `other` would carry `slot`; `None` if it cannot.
    fn weigh(&self, slot: Slot, other: Slot, vote: &Vote) -> Option<(f64, Slot, Carrier)> {
        let (share, is_echo) = (vote.agreeing as f64 / vote.together as f64, self.echoes.contains(&other));
        let (is_labelled, is_required) = (self.is_named_as(other, slot), self.need(slot) == Need::Required);
        let has_as_many = self.fields(slot) == self.fields(other);
        let same_place = self.fields(slot) - slot.field == self.fields(other) - other.field;
        // A program that always answers with its second input is right at times.
        let stands_in = || {
            let is_due = |segment| self.present[EXPECTED][&slot].binary_search(segment).is_ok();
            has_as_many && vote.agreeing > 0 && self.present[ACTUAL][&other].iter().all(is_due)
        };
        let may_carry = match is_required {
            true => !is_echo || share == 1.0 || is_labelled || self.say_more.contains(&other.template) || stands_in(),
            false => share > MOST || (is_labelled && has_as_many && other.part == Part::Whole),
        };
        // A field that disagrees as a whole may be right part by part.
        let has_parts = |side: usize, slot: Slot| {
            slot.part == Part::Whole && self.present[side].contains_key(&Slot { part: Part::Nth(0), ..slot })
        };
        // A right count beside a bar says nothing of the bar.
        let is_a_bar = |slot: Slot| matches!(slot.part, Part::Bar(_));
        if !may_carry
            || (is_a_bar(slot) && !is_a_bar(other))
            || (vote.agreeing == 0 && (has_parts(EXPECTED, slot) || has_parts(ACTUAL, other)))
        {
            return None;
        }
        let coverage = vote.agreeing as f64 / self.present[EXPECTED][&slot].len() as f64;
        // In `the larger of 3 and 8 is 3`, an 8 that was typed is not the answer.
        let is_before_the_answer = is_echo && !same_place && !has_as_many && other.field + 1 < self.fields(other);
        let bonuses =
            [(is_labelled, LABEL), (same_place, SAME_PLACE), (is_echo && (share < 1.0 || is_before_the_answer), ECHO)];
        let score = share
            + COVERAGE * coverage
            + bonuses.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum::<f64>();
        let is_doubtful = is_required && ((!is_labelled && share <= MOST) || is_before_the_answer);
        Some((score, slot, Carrier { slot: other, is_labelled, is_doubtful }))
    }

    /// Whether two choices would put two carriers of one slot, or two slots of one carrier, on one screen.
    fn clash(&self, (slot, carrier): (Slot, Carrier), (other_slot, other): (Slot, Carrier)) -> bool {
        let [expected, actual] = &self.present;
        // Text has no end but the message's, so a wording that is seen once and only adds words may hide a word too many.
        let is_one_off = || {
            actual[&carrier.slot].len() == 1
                && self.words[&other.slot.template].is_subset(&self.words[&carrier.slot.template])
        };
        let is_text = || {
            self.need(slot) == Need::Required
                && self.values[expected[&slot][0]][EXPECTED][&slot][0].1.kind == Kind::Text
        };
        // A program that elsewhere works the answer out has not given it by repeating its input.
        let is_by_chance = self.echoes.contains(&carrier.slot)
            && !self.echoes.contains(&other.slot)
            && (carrier.is_doubtful
                || (self.fields(carrier.slot) < self.fields(other.slot)
                    && self.words[&carrier.slot.template].is_subset(&self.words[&other.slot.template])));
        (slot.overlaps(other_slot)
            && (is_by_chance || (is_text() && is_one_off()) || meet(&actual[&carrier.slot], &actual[&other.slot])))
            || (carrier.slot.overlaps(other.slot) && meet(&expected[&slot], &expected[&other_slot]))
    }

    fn result(&self) -> HashMap<Slot, Vec<Carrier>> {
        let mut ranked: Vec<_> =
            self.votes().iter().filter_map(|(&(slot, other), vote)| self.weigh(slot, other, vote)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        // A copy of the reference's message means what that does.
        let is_copied = |slot: &&Slot| {
            let is_shown =
                self.present[ACTUAL].get(slot).is_some_and(|shown| meet(shown, &self.present[EXPECTED][slot]));
            is_shown && !matches!(slot.part, Part::Nth(_))
        };
        let copy = |&slot: &Slot| (slot, Carrier { slot, is_labelled: true, is_doubtful: false });
        let mut chosen: Vec<(Slot, Carrier)> = self.present[EXPECTED].keys().filter(is_copied).map(copy).collect();
        let copies = chosen.len();
        for (_, slot, carrier) in ranked.into_iter().take(MOST_PAIRS) {
            if !chosen.iter().any(|&other| self.clash((slot, carrier), other)) {
                chosen.push((slot, carrier));
            }
        }
        // Values that agree only under one another's names are swapped.
        let reworded = &chosen[copies..];
        let passes_for = |carrier: &Carrier, slot: Slot| !carrier.is_labelled && self.is_named_as(carrier.slot, slot);
        let is_misnamed = |carrier: &Carrier| reworded.iter().any(|&(slot, _)| passes_for(carrier, slot));
        let is_swapped =
            |carrier: &Carrier| reworded.iter().any(|(slot, other)| passes_for(carrier, *slot) && is_misnamed(other));
        let mut carriers = HashMap::<Slot, Vec<Carrier>>::new();
        chosen
            .iter()
            .filter(|(_, carrier)| !is_swapped(carrier))
            .for_each(|&(slot, carrier)| carriers.entry(slot).or_default().push(carrier));
        carriers
    }
}
