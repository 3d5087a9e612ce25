//! Checks every value of every screen, wherever the student's program keeps it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::carriers::{Carrier, Carriers, Values};
use super::line::{Kind, Token};
use super::number::Agreement;
use super::reference::Reference;
use super::slots::{Need, Part, Slot};
use super::{Links, Segment};

/// A number that takes no more values than this may be a code, as 1 and 0 are for yes and no.
const MOST_CODES: usize = 2;

pub fn check(reference: &Reference, segments: &[Segment], links: &mut [Links]) {
    let carriers = Carriers::find(reference, segments);
    let mut carries = HashMap::<Slot, Vec<Slot>>::new();
    carriers
        .of
        .iter()
        .for_each(|(&slot, all)| all.iter().for_each(|carrier| carries.entry(carrier.slot).or_default().push(slot)));
    let codes = codes(reference, segments, &carriers);
    let mut latest = HashMap::<Slot, String>::new();
    for ((segment, [expected, actual]), links) in segments.iter().zip(&carriers.values).zip(links) {
        let mut check = Check { reference, segment, actual, links };
        // For each of the student's slots, what it should hold.
        let mut owed = BTreeMap::<Slot, Vec<Owed>>::new();
        let carrier_of = |slot: &Slot| carriers.of.get(slot)?.iter().find(|carrier| actual.contains_key(&carrier.slot));
        for (&slot, values) in expected {
            let has_parts = expected.contains_key(&Slot { part: Part::Nth(0), ..slot });
            let is_covered = match slot.part {
                Part::Nth(_) => carrier_of(&Slot { part: Part::Whole, ..slot }).is_some(),
                _ => has_parts && carrier_of(&slot).is_none(),
            };
            match carrier_of(&slot) {
                _ if is_covered => {}
                Some(&carrier) => owed
                    .entry(carrier.slot)
                    .or_default()
                    .extend(values.iter().map(|(line, value)| Owed { line: *line, value, slot, carrier })),
                None => values
                    .iter()
                    .for_each(|(line, value)| check.missing(slot, *line, codes.get(&(slot, value.text.clone())))),
            }
        }
        for (&slot, owed) in &mut owed {
            owed.sort_by_key(|owed| (owed.line, owed.slot));
            check.compare(slot, owed);
            latest.insert(slot, actual[&slot][actual[&slot].len() - 1].1.text.clone());
        }
        check.order(&owed);
        for (slot, values) in actual.iter().filter(|(slot, _)| !owed.keys().any(|used| used.overlaps(**slot))) {
            let mut meanings = carries.get(slot).into_iter().flatten();
            let Some(meant) = meanings.find(|meant| reference.slots.facts[meant].need == Need::Required) else {
                continue;
            };
            // An answer where the reference gives none, unless it only says the last one again.
            for (line, _) in
                values.iter().filter(|(_, value)| latest.get(slot) != Some(&value.text) && !segment.is_constant_opening)
            {
                match reference.messages[meant.template].is_answer
                    && !reference.messages[meant.template].words.is_empty()
                {
                    true => check.links.fault(None, Some(*line)),
                    false => check.links.doubt(None, Some(*line), ""),
                }
            }
        }
        if segment.is_last {
            latest.clear();
        }
    }
}

struct Owed<'a> {
    line: usize,
    value: &'a Token,
    slot: Slot,
    carrier: Carrier,
}

struct Check<'a> {
    reference: &'a Reference<'a>,
    segment: &'a Segment<'a>,
    actual: &'a Values,
    links: &'a mut Links,
}

impl Check<'_> {
    fn need(&self, slot: Slot) -> Need {
        if self.segment.is_constant_opening { Need::Wording } else { self.reference.slots.facts[&slot].need }
    }

    /// `code` is the template that stands for this value, if one does.
    fn missing(&mut self, slot: Slot, line: usize, code: Option<&usize>) {
        let stand_in = code.and_then(|&id| self.segment.shown.lines.iter().position(|line| line.id == id));
        match self.need(slot) {
            Need::Required if stand_in.is_some() => {
                self.links.doubt(Some(line), stand_in, &self.segment.expected[line].spelling().join(" "));
            }
            Need::Required => self.links.fault(Some(line), None),
            Need::Unclear => self.links.lacking.extend([line]),
            Need::Optional | Need::Wording => {}
        }
    }

    fn compare(&mut self, slot: Slot, owed: &[Owed]) {
        let shown = &self.actual[&slot];
        let lines = |lines: Vec<usize>| lines.chunk_by(|a, b| a == b).map(<[usize]>::len).collect::<Vec<_>>();
        let rows =
            [lines(owed.iter().map(|owed| owed.line).collect()), lines(shown.iter().map(|(line, _)| *line).collect())];
        let is_table = rows[0].len() > 1 && rows[0].iter().any(|&length| length > 1);
        let is_wording = owed.iter().all(|owed| self.need(owed.slot) == Need::Wording);
        if is_wording {
            let lines = |values: Vec<usize>| values.into_iter().collect::<std::collections::BTreeSet<_>>();
            let pairs = lines(owed.iter().map(|owed| owed.line).collect())
                .into_iter()
                .zip(lines(shown.iter().map(|(line, _)| *line).collect()));
            return pairs.for_each(|(old, new)| self.links.link(old, new, ""));
        }
        // An answer that is said twice is there once, and then an extra line.
        let is_repeated = rows[0].len() == 1
            && rows[1].iter().all(|&length| length == owed.len())
            && shown.iter().zip(shown.iter().cycle().skip(owed.len())).all(|((_, a), (_, b))| a.text == b.text);
        let is_repeated = is_repeated && !self.reference.messages[owed[0].slot.template].is_listed;
        for index in 0..if is_repeated { owed.len() } else { owed.len().max(shown.len()) } {
            let (Some(owed), Some((line, value))) = (owed.get(index), shown.get(index)) else {
                return self
                    .links
                    .fault(owed.get(index).map(|owed| owed.line), shown.get(index).map(|(line, _)| *line));
            };
            let is_spare = owed.slot.template != slot.template
                && (self.segment.shown.lines[*line].fields.len() > 1 || slot.part != Part::Whole);
            let place = if is_spare {
                format!("{:?}", (owed.slot.field, owed.slot.part, slot.field, slot.part))
            } else {
                String::new()
            };
            self.links.link(owed.line, *line, &place);
            match self.reference.agreement(owed.slot, owed.value, value) {
                Agreement::Different => self.links.fault(Some(owed.line), Some(*line)),
                _ if is_table && rows[0] != rows[1] => self.links.fault(Some(owed.line), Some(*line)),
                Agreement::Rounded => self.links.rounded.extend([owed.line]),
                Agreement::Equal if owed.carrier.is_doubtful => self.links.doubt(Some(owed.line), Some(*line), ""),
                Agreement::Equal => {}
            }
        }
    }

    /// Without words that name them, only their order tells what values mean.
    fn order(&mut self, owed: &BTreeMap<Slot, Vec<Owed>>) {
        let firsts = owed.iter().filter(|(_, owed)| self.need(owed[0].slot) == Need::Required);
        let mut firsts: Vec<_> =
            firsts.map(|(slot, owed)| (&owed[0], (self.actual[slot][0].0, slot.field, slot.part))).collect();
        firsts.sort_by_key(|(owed, _)| (owed.line, owed.slot));
        for pair in firsts
            .windows(2)
            .filter(|pair| pair[0].1 > pair[1].1 && !pair.iter().any(|(owed, _)| owed.carrier.is_labelled))
        {
            let is_bare = |line: usize| self.segment.shown.lines[line].words().next().is_none();
            let are_side_by_side = (pair[0].1.0, pair[0].1.1) == (pair[1].1.0, pair[1].1.1);
            for (owed, (line, ..)) in pair {
                match are_side_by_side || (is_bare(pair[0].1.0) && is_bare(pair[1].1.0)) {
                    true => self.links.fault(Some(owed.line), Some(*line)),
                    false => self.links.doubt(Some(owed.line), Some(*line), ""),
                }
            }
        }
    }
}

/// For numbers that nothing carries: by slot and value, the one template that is printed just where that value is due.
fn codes(reference: &Reference, segments: &[Segment], carriers: &Carriers) -> HashMap<(Slot, String), usize> {
    let mut due = HashMap::<Slot, HashMap<String, Vec<usize>>>::new();
    let mut shown = BTreeMap::<usize, Vec<usize>>::new();
    for (index, (segment, [expected, _])) in segments.iter().zip(&carriers.values).enumerate() {
        for (&slot, values) in expected.iter().filter(|(slot, _)| !carriers.of.contains_key(slot)) {
            let numbers = values.iter().filter(|(_, value)| value.kind == Kind::Number);
            numbers
                .for_each(|(_, value)| due.entry(slot).or_default().entry(value.text.clone()).or_default().push(index));
        }
        segment
            .shown
            .lines
            .iter()
            .filter(|line| line.id >= reference.messages.len())
            .for_each(|line| shown.entry(line.id).or_default().push(index));
    }
    let by_places: HashMap<&Vec<usize>, usize> = shown.iter().rev().map(|(&id, places)| (places, id)).collect();
    let mut codes = HashMap::new();
    for (slot, values) in due.into_iter().filter(|(_, values)| values.len() == MOST_CODES) {
        let found: Vec<_> = values
            .iter()
            .filter_map(|(value, places)| Some(((slot, value.clone()), *by_places.get(places)?)))
            .collect();
        let is_repeated = values.values().any(|places| places.len() > 1);
        if is_repeated && found.iter().map(|(_, id)| id).collect::<HashSet<_>>().len() == MOST_CODES {
            codes.extend(found);
        }
    }
    codes
}
