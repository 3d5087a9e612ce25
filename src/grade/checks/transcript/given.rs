//! What a run was given: its arguments, its data files and the lines typed.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::line::{Kind, Token, tokens};
use super::number;
use crate::base::text::decode;
use crate::model::Case;

const MOST_BYTES_OF_A_FILE: usize = 64 << 10;
/// How far from the start or from the latest entry something is looked for.
pub const REACH: usize = 8;
/// Fewer letters than this can be found in most words.
const FEWEST_LETTERS: usize = 3;

#[derive(Default)]
pub struct Given {
    /// In small letters, each with the first screen on which it is known.
    words: HashMap<String, usize>,
    pub as_typed: HashSet<String>,
    /// The entries that have words, in small letters: all of them, their lengths, and each in its turn.
    pub entries: HashSet<Vec<String>>,
    pub lengths: BTreeSet<usize>,
    texts: Vec<(usize, Vec<String>)>,
    numbers: Vec<(usize, f64)>,
}

impl Given {
    pub fn new(case: &Case) -> Given {
        let files =
            case.setup.files.iter().map(|file| decode(&file.bytes[..file.bytes.len().min(MOST_BYTES_OF_A_FILE)]));
        let files: Vec<String> = files.collect();
        let at_the_start = case.setup.args.iter().map(|arg| &**arg).chain(files.iter().flat_map(|text| text.lines()));
        let typed = case.input.iter().enumerate().map(|(index, line)| (index + 1, &**line));
        let mut given = Given::default();
        for (screen, entry) in at_the_start.map(|entry| (0, entry)).chain(typed) {
            let tokens = tokens(entry);
            for token in &tokens {
                given.words.entry(token.text.to_lowercase()).or_insert(screen);
                given.as_typed.insert(token.text.clone());
                given.numbers.extend((token.kind == Kind::Number).then(|| (screen, number::value(&token.text))));
            }
            if tokens.iter().any(|token| token.text.starts_with(char::is_alphabetic)) {
                let entry: Vec<String> = tokens.iter().map(|token| token.text.to_lowercase()).collect();
                given.lengths.insert(entry.len());
                given.texts.push((screen, entry.clone()));
                given.entries.insert(entry);
            }
        }
        given
    }

    /// `word` is in small letters.
    pub fn has(&self, word: &str, screen: usize) -> bool {
        self.words.get(word).is_some_and(|&known| known <= screen)
    }

    fn texts(&self, screen: usize) -> &[(usize, Vec<String>)] {
        &self.texts[..self.texts.partition_point(|(known, _)| *known <= screen)]
    }

    /// Where `values` stand among what was given: each place counted from the start, or back from the latest.
    /// For text, any place will do.
    pub fn places_of(&self, values: &[&Token], screen: usize) -> BTreeSet<isize> {
        if values.iter().any(|token| token.kind != Kind::Number) {
            let entry: Vec<String> = values.iter().map(|token| token.text.clone()).collect();
            let is_as_typed = entry.iter().all(|word| self.as_typed.contains(word));
            let texts = self.texts(screen);
            let is_entry = |(_, text): &(usize, Vec<String>)| {
                text.iter().cloned().eq(entry.iter().map(|word| word.to_lowercase()))
            };
            let places = near_ends(texts.len(), 1).filter(|&(_, start)| is_as_typed && is_entry(&texts[start]));
            return places.map(|(place, _)| place).collect();
        }
        let known = &self.numbers[..self.numbers.partition_point(|(known, _)| *known <= screen)];
        let wanted: Vec<f64> = values.iter().map(|token| number::value(&token.text)).collect();
        let is_there = |&(_, start): &(isize, usize)| known[start..].iter().zip(&wanted).all(|((_, a), b)| a == b);
        near_ends(known.len(), wanted.len()).filter(is_there).map(|(place, _)| place).collect()
    }

    /// Whether `words`, in small letters, were given, or made from an entry by moving, dropping or shifting letters.
    /// Unless they `may_be_few`, they must be much of one entry.
    pub fn is_source_of(&self, words: &[String], screen: usize, may_be_few: bool) -> bool {
        let letters = |words: &[String]| words.concat().chars().filter(|c| c.is_alphabetic()).collect::<Vec<char>>();
        let made = letters(words);
        let texts = self.texts(screen);
        let latest = || texts.iter().rev().take(REACH).flat_map(|(_, entry)| letters(entry)).collect();
        words.iter().all(|word| self.has(word, screen))
            || (may_be_few && is_made_from(&made, latest(), true))
            || near_ends(texts.len(), 1).any(|(_, index)| is_made_from(&made, letters(&texts[index].1), may_be_few))
    }
}

/// The starts of runs of `length` near either end of a list, each with a name that holds however long the list is.
fn near_ends(count: usize, length: usize) -> impl Iterator<Item = (isize, usize)> {
    let starts = (count + 1).saturating_sub(length);
    (0..starts.min(REACH))
        .flat_map(move |offset| [(offset as isize, offset), (-1 - offset as isize, starts - 1 - offset)])
}

fn is_made_from(made: &[char], mut source: Vec<char>, may_be_few: bool) -> bool {
    let shifts: HashSet<i32> = made.iter().zip(&source).map(|(&a, &b)| (a as i32 - b as i32).rem_euclid(26)).collect();
    let is_shifted = made.len() == source.len() && made.len() >= FEWEST_LETTERS && shifts.len() == 1;
    let is_much_of_it =
        made.len() == source.len() || (made.len() >= FEWEST_LETTERS && made.len() * 5 >= source.len() * 2);
    source.sort();
    let mut sorted = made.to_vec();
    sorted.sort();
    let mut left = source.iter();
    is_shifted || ((is_much_of_it || may_be_few) && sorted.iter().all(|letter| left.any(|other| other == letter)))
}
