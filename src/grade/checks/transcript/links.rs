//! What the stages of a comparison hand one another.

use std::collections::{BTreeMap, BTreeSet};

use super::line::Line;
use super::screen::Screen;
use crate::model::{Case, Change};

/// What a program showed in place of one golden screen, or of several if it left out the prompts between them.
pub struct Segment<'a> {
    pub case: &'a Case,
    pub run: usize,
    pub first_screen: usize,
    pub screens: &'a [Screen],
    pub expected: Vec<&'a Line>,
    pub shown: Screen,
    /// It is the same whatever is typed later, so it holds no answer.
    pub is_constant_opening: bool,
    pub is_last: bool,
    pub is_regrouped: bool,
    /// The program asked for input after it.
    pub waits: bool,
}

pub struct Link {
    pub expected: usize,
    pub actual: usize,
    /// Where a value went, in a line that has several.
    pub place: String,
}

/// What is known of one segment's lines, by their indices on the two sides.
#[derive(Default)]
pub struct Links {
    pub pairs: Vec<Link>,
    /// Wrong, missing and uncalled-for answers.
    pub faults: Vec<(Option<usize>, Option<usize>)>,
    /// What may be wording or an answer, each with what else tells it from others like it.
    pub doubts: Vec<(Option<usize>, Option<usize>, String)>,
    /// Expected lines that have other telling words, with all the pairings of their family.
    pub pairings: BTreeMap<usize, String>,
    /// Expected lines whose number was rounded further.
    pub rounded: BTreeSet<usize>,
    /// Expected lines whose value, which may be no answer, was not found.
    pub lacking: BTreeSet<usize>,
}

impl Links {
    pub fn link(&mut self, expected: usize, actual: usize, place: &str) {
        self.pairs.push(Link { expected, actual, place: place.to_owned() });
    }

    pub fn fault(&mut self, expected: Option<usize>, actual: Option<usize>) {
        expected.zip(actual).into_iter().for_each(|(expected, actual)| self.link(expected, actual, ""));
        self.faults.push((expected, actual));
    }

    pub fn doubt(&mut self, expected: Option<usize>, actual: Option<usize>, detail: &str) {
        expected.zip(actual).into_iter().for_each(|(expected, actual)| self.link(expected, actual, ""));
        self.doubts.push((expected, actual, detail.to_owned()));
    }

    pub fn pairing(&mut self, expected: usize, actual: usize, all: &str) {
        self.link(expected, actual, "");
        self.pairings.insert(expected, all.to_owned());
    }
}

/// One way in which a segment differs.
#[derive(Debug, Clone)]
pub struct Note {
    pub segment: usize,
    /// Notes with one key are one question, for any student.
    pub key: Vec<String>,
    pub change: Change,
    /// It is a wrong answer.
    pub is_fault: bool,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// The first expected line that it is about.
    pub line: Option<usize>,
}

impl Note {
    pub fn new(segment: usize, key: &[&str], change: Change, expected: Option<String>, actual: Option<String>) -> Note {
        let key = key.iter().map(|part| part.to_string()).collect();
        Note { segment, key, change, is_fault: false, expected, actual, line: None }
    }

    pub fn fault(self) -> Note {
        Note { is_fault: true, change: Change::Unclear, ..self }
    }
}
