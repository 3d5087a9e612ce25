//! The places in a program's lines that hold values, and what each of the reference's is owed.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::given::Given;
use super::line::{Kind, Line, Token};
use super::number;
use super::reference::Reference;

/// A field of up to this many values may be several answers side by side, as in `1 23`.
const MOST_PARTS: usize = 8;
/// A mark that some line repeats this often may be a bar, whose length is a value.
const SHORTEST_LONG_BAR: usize = 3;

/// A place in all lines of one template.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Slot {
    pub template: usize,
    pub field: usize,
    pub part: Part,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Part {
    Whole,
    Nth(usize),
    /// How often the line has this mark.
    Bar(char),
}

impl Slot {
    pub fn overlaps(self, other: Slot) -> bool {
        (self.template, self.field) == (other.template, other.field)
            && (self.part == other.part || self.part == Part::Whole || other.part == Part::Whole)
    }
}

/// Which slots one program's templates have.
#[derive(Default, Clone)]
pub struct Shapes {
    /// By template and field, the usual number of values, where that is a few.
    lengths: HashMap<(usize, usize), usize>,
    bars: BTreeSet<(usize, char)>,
    /// The marks that count between two numbers too, as in `6 ***** (5)`.
    bar_marks: BTreeSet<char>,
}

fn marks(line: &Line, bar_marks: &BTreeSet<char>) -> BTreeMap<char, usize> {
    let mut counts = BTreeMap::new();
    let is_outside = |index: &usize| {
        line.fields
            .binary_search_by(
                |field| if field.contains(index) { std::cmp::Ordering::Equal } else { field.start.cmp(index) },
            )
            .is_err()
    };
    for (_, token) in line.tokens.iter().enumerate().filter(|(index, token)| {
        token.kind == Kind::Symbol && (is_outside(index) || token.text.contains(|mark| bar_marks.contains(&mark)))
    }) {
        token.text.chars().for_each(|mark| *counts.entry(mark).or_default() += 1);
    }
    counts
}

impl Shapes {
    /// A field has parts if at least `share` of its lines have the same few values.
    pub fn of<'a>(lines: impl Iterator<Item = &'a Line>, share: f64, reference: &Shapes) -> Shapes {
        let bar_marks = reference.bars.iter().map(|&(_, mark)| mark).collect();
        let (mut lengths, mut times) = (HashMap::<_, BTreeMap<usize, usize>>::new(), HashMap::<usize, usize>::new());
        let mut bars = HashMap::<_, Vec<usize>>::new();
        for line in lines {
            *times.entry(line.id).or_default() += 1;
            (0..line.fields.len()).for_each(|field| {
                *lengths.entry((line.id, field)).or_default().entry(line.values(field).count()).or_default() += 1
            });
            marks(line, &bar_marks)
                .into_iter()
                .for_each(|(mark, count)| bars.entry((line.id, mark)).or_default().push(count));
        }
        let usual = |(key, counts): ((usize, usize), BTreeMap<usize, usize>)| {
            let (length, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
            ((2..=MOST_PARTS).contains(&length) && count as f64 >= share * times[&key.0] as f64)
                .then_some((key, length))
        };
        bars.retain(|(id, _), counts| {
            let varies = counts.len() < times[id] || counts.iter().any(|count| *count != counts[0]);
            varies && counts.iter().any(|&count| count >= SHORTEST_LONG_BAR)
        });
        // A student's copy of a message has the reference's bars if it has none of its own.
        let has_own: HashSet<usize> = bars.keys().map(|&(template, _)| template).collect();
        let copied = reference.bars.iter().copied().filter(|(template, _)| !has_own.contains(template));
        let bars = bars.into_keys().chain(copied).collect();
        Shapes { lengths: lengths.into_iter().filter_map(usual).collect(), bars, bar_marks }
    }

    pub fn has_a_bar(&self, template: usize) -> bool {
        self.bars.iter().any(|&(own, _)| own == template)
    }

    /// Each slot of the line with its values: a field's parts follow the whole.
    pub fn read(&self, line: &Line) -> Vec<(Slot, Vec<Token>)> {
        let (mut slots, template) = (Vec::new(), line.id);
        for field in 0..line.fields.len() {
            let values: Vec<Token> = line.values(field).cloned().collect();
            slots.push((Slot { template, field, part: Part::Whole }, values.clone()));
            if self.lengths.get(&(template, field)) == Some(&values.len()) && values[0].kind == Kind::Number {
                slots.extend(
                    values
                        .into_iter()
                        .enumerate()
                        .map(|(nth, value)| (Slot { template, field, part: Part::Nth(nth) }, vec![value])),
                );
            }
        }
        for &(_, mark) in self.bars.range((template, '\0')..=(template, char::MAX)) {
            let text = marks(line, &self.bar_marks).get(&mark).unwrap_or(&0).to_string();
            slots.push((
                Slot { template, field: line.fields.len(), part: Part::Bar(mark) },
                vec![Token { kind: Kind::Number, text }],
            ));
        }
        slots
    }
}

/// The slots that only ever repeat what was given, each time from the same place.
pub fn echoes<'a>(lines: impl Iterator<Item = &'a Line>, shapes: &Shapes, given: &[Given]) -> HashSet<Slot> {
    let mut places = HashMap::<Slot, BTreeSet<isize>>::new();
    for line in lines {
        for (slot, values) in shapes.read(line).into_iter().filter(|(slot, _)| !matches!(slot.part, Part::Bar(_))) {
            let here = given[line.run].places_of(&values.iter().collect::<Vec<_>>(), line.screen);
            places.entry(slot).and_modify(|known| *known = &*known & &here).or_insert(here);
        }
    }
    places.into_iter().filter(|(_, places)| !places.is_empty()).map(|(slot, _)| slot).collect()
}

/// What follows when a program leaves a value out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// It is part of the wording, or is not compared at all.
    Wording,
    /// It repeats the input or numbers a list, beside an answer, so it need only be right if it is there.
    Optional,
    /// It never changes, or only repeats the input, so a person must say whether it is an answer.
    Unclear,
    Required,
}

pub struct Facts {
    pub need: Need,
    /// The most decimals that it is printed with.
    pub precision: i32,
    /// Its text is not just as typed, so that capitals may be the point.
    pub case_matters: bool,
}

#[derive(Default)]
pub struct Slots {
    pub shapes: Shapes,
    pub facts: HashMap<Slot, Facts>,
}

impl Slots {
    pub fn of(reference: &Reference) -> Slots {
        let shapes = Shapes::of(reference.lines(), 1.0, &Shapes::default());
        let echoes = echoes(reference.lines(), &shapes, &reference.given);
        let mut seen = BTreeMap::<Slot, Vec<(&Line, Vec<Token>)>>::new();
        reference.lines().for_each(|line| {
            shapes.read(line).into_iter().for_each(|(slot, values)| seen.entry(slot).or_default().push((line, values)))
        });
        let mut facts = HashMap::new();
        for (slot, seen) in &seen {
            let values = || seen.iter().flat_map(|(line, values)| values.iter().map(move |value| (line, value)));
            let precision = values()
                .filter(|(_, value)| value.kind == Kind::Number)
                .map(|(_, value)| number::decimals(&value.text))
                .max();
            let case_matters = values().any(|(line, value)| !reference.given[line.run].as_typed.contains(&value.text));
            let need = need(reference, *slot, seen, echoes.contains(slot));
            facts.insert(*slot, Facts { need, precision: precision.unwrap_or(0), case_matters });
        }
        let beside_an_answer: HashSet<usize> =
            facts.iter().filter(|(_, facts)| facts.need == Need::Required).map(|(slot, _)| slot.template).collect();
        let has_answers = !beside_an_answer.is_empty() || reference.has_answers();
        for (slot, facts) in facts.iter_mut().filter(|(_, facts)| facts.need == Need::Unclear) {
            let is_echo = echoes.contains(slot);
            let message = &reference.messages[slot.template];
            facts.need = match () {
                _ if is_echo && (beside_an_answer.contains(&slot.template) || message.is_answer) => Need::Optional,
                _ if is_echo && (!has_answers || reference.distinct_runs == 1) => Need::Required,
                _ => Need::Unclear,
            };
        }
        Slots { shapes, facts }
    }

    pub fn any_required(&self) -> bool {
        self.facts.values().any(|facts| facts.need == Need::Required)
    }

    /// The most that any value of this line needs.
    pub fn need_of(&self, line: &Line) -> Need {
        let need = |field| self.facts[&Slot { template: line.id, field, part: Part::Whole }].need;
        (0..line.fields.len()).map(need).max().unwrap_or(Need::Wording)
    }
}

fn need(reference: &Reference, slot: Slot, seen: &[(&Line, Vec<Token>)], is_echo: bool) -> Need {
    let texts = |values: &[Token]| values.iter().map(|value| value.text.clone()).collect::<Vec<_>>();
    let is_constant = seen.iter().all(|(_, values)| texts(values) == texts(&seen[0].1));
    let opens = reference.has_constant_opening && seen.iter().any(|(line, _)| line.screen == 0);
    // As in `Number 2:`, which goes up by one or stays.
    let counts = seen.windows(2).filter(|pair| pair[0].0.run == pair[1].0.run).all(|pair| {
        let step = number::value(&pair[1].1[0].text) - number::value(&pair[0].1[0].text);
        step == 0.0 || step == 1.0
    });
    let starts_low = seen.chunk_by(|a, b| a.0.run == b.0.run).all(|run| ["0", "1"].contains(&&*run[0].1[0].text));
    let is_prompt = reference.messages[slot.template].is_prompt;
    let ends_a_run = |(line, _): &(&Line, _)| line.screen + 2 >= reference.cases[line.run].golden.screens.len();
    let runs: HashSet<usize> = seen.iter().map(|(line, _)| line.run).collect();
    // As in `2. bread`, on each screen from 1.
    let screens = || seen.chunk_by(|a, b| (a.0.run, a.0.screen) == (b.0.run, b.0.screen));
    let numbers_a_list = slot.field == 0
        && seen[0].0.fields.len() > 1
        && screens().any(|rows| rows.len() > 1)
        && screens().all(|rows| rows.iter().zip(1..).all(|((_, values), place)| texts(values) == [place.to_string()]));
    match () {
        _ if seen[0].1[0].kind == Kind::Any => Need::Wording,
        _ if is_constant && (opens || is_prompt) => Need::Wording,
        _ if is_prompt && counts && starts_low => Need::Wording,
        _ if numbers_a_list || (is_prompt && is_echo) => Need::Optional,
        _ if is_echo => Need::Unclear,
        _ if is_constant && (runs.len() > 1 || !seen.iter().any(ends_a_run)) => Need::Unclear,
        _ => Need::Required,
    }
}
