//! Finds the words of a line that are values: what was typed, and what a program made of it.
//!
//! Typed words may be a message's own words too, so the part of a line that changes from run to run decides.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;

use super::given::Given;
use super::line::{Kind, Line, Token, in_common};

/// Lines that begin with more words in common than this are not told apart further.
const LONGEST_START: usize = 30;
/// Fewer words than this in one place may be a choice, such as yes or no.
const FEWEST_VARIED: usize = 4;

/// What the reference showed, when a student's lines are read.
#[derive(Default)]
pub struct Known {
    /// Words that it prints unprompted.
    pub vocabulary: HashSet<String>,
    /// For each run, its text values in small letters.
    pub values: Vec<HashSet<Vec<String>>>,
}

/// Lines that are spelled alike, but for their numbers.
struct Spelling {
    items: Vec<String>,
    words: Vec<String>,
    lines: Vec<usize>,
}

struct Marker<'a, 'l> {
    lines: &'a mut [&'l mut Line],
    given: &'a [Given],
    known: &'a Known,
    /// For each run, the words of the reference's text values.
    known_words: Vec<HashSet<&'a String>>,
    vocabulary: HashSet<String>,
}

fn lower(token: &Token) -> String {
    token.text.to_lowercase()
}

/// Turns words into `Kind::Text`. Returns the program's own vocabulary.
pub fn mark(lines: &mut [&mut Line], given: &[Given], known: &Known) -> HashSet<String> {
    let mut vocabulary = known.vocabulary.clone();
    for line in lines.iter() {
        let words = line.tokens.iter().filter(|token| token.kind == Kind::Word).map(lower);
        vocabulary.extend(words.filter(|word| !given[line.run].has(word, line.screen)));
    }
    let known_words = known.values.iter().map(|values| values.iter().flatten().collect()).collect();
    let mut marker = Marker { lines, given, known, known_words, vocabulary };
    for index in 0..marker.lines.len() {
        let entries = &given[marker.lines[index].run];
        marker.mark_runs(index, entries.lengths.iter().rev().copied(), &entries.entries, false);
    }
    let spellings = marker.spellings();
    let mut lone = Vec::new();
    marker.split(spellings.iter().collect(), 0, &mut lone);
    for group in group_by(lone, |spelling| spelling.words.last()).into_values() {
        if !marker.mark_group(&group) {
            group.into_iter().for_each(|spelling| marker.mark_alone(spelling));
        }
    }
    marker.vocabulary
}

type Group<'s> = Vec<&'s Spelling>;

fn group_by<'s>(
    group: Group<'s>,
    key: impl Fn(&'s Spelling) -> Option<&'s String>,
) -> BTreeMap<Option<&'s String>, Group<'s>> {
    let mut groups = BTreeMap::<_, Group>::new();
    group.into_iter().for_each(|spelling| groups.entry(key(spelling)).or_default().push(spelling));
    groups
}

impl Marker<'_, '_> {
    /// Marks each run of tokens that is one of `wanted`. A lone word of the vocabulary is one only as a `last_resort`.
    fn mark_runs(
        &mut self,
        index: usize,
        lengths: impl Iterator<Item = usize>,
        wanted: &HashSet<Vec<String>>,
        last_resort: bool,
    ) {
        let line = &mut *self.lines[index];
        let items: Vec<String> = line.tokens.iter().map(lower).collect();
        for length in lengths.take_while(|&length| length > 0) {
            for start in (0..(items.len() + 1).saturating_sub(length)).rev() {
                let (run, tokens) = (&items[start..start + length], &mut line.tokens[start..start + length]);
                let is_own_word = length == 1 && self.vocabulary.contains(&run[0]) && !last_resort;
                let is_known = last_resort || self.given[line.run].has(&run[0], line.screen);
                if is_known
                    && !is_own_word
                    && wanted.contains(run)
                    && tokens.iter().all(|token| token.kind != Kind::Text)
                {
                    tokens.iter_mut().for_each(|token| token.kind = Kind::Text);
                    if last_resort {
                        return;
                    }
                }
            }
        }
    }

    fn spellings(&self) -> Vec<Spelling> {
        let mut lines = BTreeMap::<Vec<String>, Vec<usize>>::new();
        for (index, line) in self.lines.iter().enumerate() {
            let item = |token: &Token| match token.kind {
                Kind::Number => "##".to_owned(),
                Kind::Text => String::new(),
                _ => lower(token),
            };
            lines.entry(line.tokens.iter().map(item).collect()).or_default().push(index);
        }
        let words =
            |items: &[String]| items.iter().filter(|item| item.starts_with(char::is_alphabetic)).cloned().collect();
        lines.into_iter().map(|(items, lines)| Spelling { words: words(&items), items, lines }).collect()
    }

    /// `group` shares its first `depth` words. Those that end up like no other go to `lone`.
    fn split<'s>(&mut self, group: Group<'s>, depth: usize, lone: &mut Group<'s>) {
        for (word, group) in group_by(group, |spelling| spelling.words.get(depth)) {
            if group.len() == 1 || word.is_none() || depth == LONGEST_START {
                lone.extend(group);
            } else if !self.mark_group(&group) {
                self.split(group, depth + 1, lone);
            }
        }
    }

    /// Marks what the lines do not have in common, if most of them made that from their input or it always differs.
    fn mark_group(&mut self, group: &[&Spelling]) -> bool {
        let narrow = |frame: Vec<String>, spelling: &&Spelling| {
            in_common(&frame, &spelling.items).into_iter().map(|(index, _)| frame[index].clone()).collect()
        };
        let start = group[0].items.iter().filter(|item| !item.is_empty()).cloned().collect();
        let frame: Vec<String> = group.iter().fold(start, narrow);
        // For each place between the frame's words, the lines that have words there.
        let mut gaps = BTreeMap::<usize, Vec<(&Spelling, Range<usize>)>>::new();
        for &spelling in group {
            let framed: Vec<usize> = in_common(&frame, &spelling.items).into_iter().map(|(_, index)| index).collect();
            let starts = [0].into_iter().chain(framed.iter().map(|index| index + 1));
            let ranges =
                starts.zip(framed.iter().copied().chain([spelling.items.len()])).map(|(start, end)| start..end);
            for (place, gap) in ranges.enumerate() {
                if spelling.items[gap.clone()].iter().any(|item| item.starts_with(char::is_alphabetic)) {
                    gaps.entry(place).or_default().push((spelling, gap));
                }
            }
        }
        let mut has_text = false;
        for members in gaps.into_values() {
            let runs: HashSet<usize> =
                members.iter().flat_map(|(spelling, _)| &spelling.lines).map(|&index| self.lines[index].run).collect();
            let values: HashSet<_> = members.iter().map(|(spelling, gap)| &spelling.items[gap.clone()]).collect();
            let is_varied = values.len() >= FEWEST_VARIED && values.len() * 3 >= runs.len() * 2;
            let is_made: Vec<bool> = members
                .iter()
                .map(|(spelling, gap)| self.is_made_from_input(spelling, gap.clone(), is_varied))
                .collect();
            // Whole phrases that are never the same twice are worked out, however that is done.
            let is_phrase = |(spelling, gap): &(&Spelling, Range<usize>)| {
                spelling.items[gap.clone()].iter().filter(|item| item.starts_with(char::is_alphabetic)).count() > 1
            };
            let is_open = self.known.values.is_empty()
                && is_varied
                && frame.iter().any(|item| item.starts_with(char::is_alphabetic))
                && members.iter().all(|(spelling, _)| spelling.lines.len() == 1)
                && runs.len() == self.given.len()
                && members.iter().any(is_phrase);
            let made = is_made.iter().filter(|&&is_made| is_made).count();
            if !is_open && (made * 2 < members.len() || (made * 2 == members.len() && self.known.values.is_empty())) {
                continue;
            }
            has_text = true;
            for ((spelling, gap), is_made) in members.into_iter().zip(is_made) {
                for &index in &spelling.lines {
                    // Where the reference gives text, whatever stands in its place is the student's answer.
                    if is_made
                        || (is_varied && self.known.values.is_empty())
                        || self.known_words.get(self.lines[index].run).is_some_and(|words| !words.is_empty())
                    {
                        self.mark_tokens(index, gap.clone());
                    }
                }
            }
        }
        has_text
    }

    /// A word that `is_varied` from run to run, such as initials, need only have letters that were given.
    fn is_made_from_input(&self, spelling: &Spelling, gap: Range<usize>, is_varied: bool) -> bool {
        spelling.lines.iter().map(|&index| &*self.lines[index]).all(|line| {
            let words = line.tokens[gap.clone()].iter().filter(|token| token.text.starts_with(char::is_alphabetic));
            let words: Vec<String> = words.map(lower).collect();
            let is_known =
                self.known_words.get(line.run).is_some_and(|known| words.iter().all(|word| known.contains(word)));
            !words.is_empty()
                && (is_known || self.given[line.run].is_source_of(&words, line.screen, is_varied && words.len() == 1))
        })
    }

    /// Punctuation is part of a value only if it was typed.
    fn mark_tokens(&mut self, index: usize, gap: Range<usize>) {
        let line = &mut *self.lines[index];
        for token in &mut line.tokens[gap] {
            if token.kind != Kind::Any
                && (token.kind != Kind::Symbol || self.given[line.run].has(&token.text, line.screen))
            {
                token.kind = Kind::Text;
            }
        }
    }

    /// With nothing to set it beside, a line's value is what follows its colon, or all of it, or its typed words.
    fn mark_alone(&mut self, spelling: &Spelling) {
        let start = spelling.items.iter().position(|item| item == ":").map_or(0, |colon| colon + 1);
        let rest = start..spelling.items.len();
        let is_plain = !spelling.items[rest.clone()].iter().any(|item| item.is_empty() || item == "##");
        let is_value = is_plain && self.is_made_from_input(spelling, rest.clone(), false);
        let known = self.known;
        let is_everywhere = |word: &String| {
            spelling
                .lines
                .iter()
                .all(|&index| self.known_words.get(self.lines[index].run).is_some_and(|words| words.contains(word)))
        };
        let holds_a_value = !is_value && spelling.words.iter().any(is_everywhere);
        for &index in &spelling.lines {
            if is_value {
                self.mark_tokens(index, rest.clone());
            } else if holds_a_value {
                let values = &known.values[self.lines[index].run];
                let lengths: std::collections::BTreeSet<usize> =
                    values.iter().take(LONGEST_START).map(Vec::len).collect();
                self.mark_runs(index, lengths.into_iter().rev(), values, true);
            }
            let line = &mut *self.lines[index];
            for token in line.tokens.iter_mut().filter(|token| token.kind == Kind::Word) {
                if token.text.starts_with(char::is_alphabetic) && !self.vocabulary.contains(&lower(token)) {
                    token.kind = Kind::Text;
                }
            }
        }
    }
}
