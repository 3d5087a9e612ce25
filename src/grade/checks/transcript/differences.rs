//! Reduces what the fixtures showed to its distinct differences from the golden transcripts.

use std::collections::HashSet;

use super::align::{Close, Pair, Screen, align};
use super::masking::{Masked, mask_lines, rejoin};
use super::{Comparer, Notation, Shown, WrongEnding};
use crate::base::files::digest;
use crate::base::text::{printable, shorten};
use crate::model::{Case, Comparison, Difference};

/// More distinct differences than this on one screen are one: the screen.
const MOST_ON_A_SCREEN: usize = 12;

pub(super) fn of(&Comparer { cases, comparison, notation }: &Comparer, played: &[Option<Shown>]) -> Vec<Difference> {
    let (mut changed, mut screens, mut endings) = (Vec::new(), Vec::new(), Vec::new());
    for (case, shown) in cases.iter().zip(played).filter_map(|(case, shown)| Some((case, shown.as_ref()?))) {
        let at = |index| Place { case, index, comparison, notation };
        for (index, text) in shown.screens.iter().enumerate() {
            if let Some(screen) = at(index).changed_screen(text) {
                changed.push((at(index), text));
                screens.push(screen);
            }
        }
        if let Some(WrongEnding { screen, wanted, label, actual }) = &shown.wrong_ending {
            let key = ["ending", wanted, label];
            endings.push(at(*screen).difference(&key, Some(wanted), Some(actual), ["", ""]));
        }
    }
    notation.unify_shapes(&mut screens);
    let mut found = Vec::new();
    for (((place, text), screen), pairs) in changed.iter().zip(&screens).zip(align(&screens)) {
        let differences = pairs.and_then(|pairs| place.line_by_line(screen, &pairs));
        let differences = differences.unwrap_or_else(|| vec![place.whole_screen(screen, text)]);
        found.extend(differences);
    }
    found.extend(endings);
    merge(found)
}

/// The example that stays is the shortest that students may see.
fn merge(mut all: Vec<Difference>) -> Vec<Difference> {
    all.sort_by_key(|difference| (difference.is_hidden, difference.input.len()));
    let mut merged: Vec<Difference> = Vec::new();
    for difference in all {
        match merged.iter_mut().find(|known| known.id == difference.id) {
            Some(known) if known.fixtures.contains(&difference.fixtures[0]) => {}
            Some(known) => known.fixtures.extend(difference.fixtures),
            None => merged.push(difference),
        }
    }
    merged
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// One screen of one case.
struct Place<'a> {
    case: &'a Case,
    index: usize,
    comparison: Comparison,
    notation: &'a dyn Notation,
}

impl Place<'_> {
    fn golden(&self) -> &str {
        &self.case.golden.screens[self.index]
    }

    /// Where a line is broken is whitespace too.
    fn are_equal(&self, expected: &str, actual: &str) -> bool {
        expected == actual
            || (self.comparison == Comparison::IgnoreWhitespace && squeezed(expected) == squeezed(actual))
    }

    fn changed_screen(&self, text: &str) -> Option<Screen> {
        if self.are_equal(self.golden(), text) {
            return None;
        }
        let lines = |text| mask_lines(text, self.comparison, |line| self.notation.mask(line, self.case, self.index));
        let (mut expected, mut actual) = (lines(self.golden()), lines(text));
        if self.comparison == Comparison::IgnoreWhitespace {
            actual = rejoin(&actual, &expected);
            expected = rejoin(&expected, &actual);
        }
        let ends_in_a_prompt = |screen: &str| screen.rsplit('\n').next().is_some_and(|last| !last.trim().is_empty());
        let close = match () {
            _ if self.index + 1 == self.case.golden.screens.len() => Close::Finished,
            _ if ends_in_a_prompt(self.golden()) && ends_in_a_prompt(text) => Close::Prompts,
            _ => Close::Waiting,
        };
        Some(Screen { expected, actual, close })
    }

    /// `None` if there are too many.
    fn line_by_line(&self, Screen { expected, actual, .. }: &Screen, pairs: &[Pair]) -> Option<Vec<Difference>> {
        let texts = |lines: &[Masked]| lines.iter().map(|line| format!("{}\n", line.text)).collect::<String>();
        let (mut found, mut next) = (Vec::new(), 0);
        for &(i, j) in pairs {
            let before = next;
            next = i.map_or(next, |i| i + 1);
            let (old, new) = (i.map(|i| &expected[i]), j.map(|j| &actual[j]));
            let Some(key) = self.key(old, new) else { continue };
            found.push(self.difference(
                &key.iter().map(String::as_str).collect::<Vec<_>>(),
                old.map(|line| &*line.text),
                new.map(|line| &*line.text),
                [&texts(&expected[..before]), &texts(&expected[next..])],
            ));
        }
        let distinct = found.iter().map(|difference| &difference.id).collect::<HashSet<_>>().len();
        (distinct <= MOST_ON_A_SCREEN).then_some(found)
    }

    fn whole_screen(&self, screen: &Screen, text: &str) -> Difference {
        let shapes = |lines: &[Masked]| lines.iter().map(|line| &*line.shape).collect::<Vec<_>>().join("\n");
        let key = ["screen", &shapes(&screen.expected), &shapes(&screen.actual)];
        self.difference(&key, Some(&shorten(self.golden(), 4000)), Some(&shorten(text, 4000)), ["", ""])
    }

    /// What makes two differences the same one; `None` if the lines agree.
    fn key(&self, expected: Option<&Masked>, actual: Option<&Masked>) -> Option<Vec<String>> {
        let shape = |line: Option<&Masked>| line.map_or("\n".to_owned(), |line| line.shape.clone());
        match (expected, actual) {
            (Some(old), Some(new)) if self.are_equal(&old.text, &new.text) => None,
            (Some(old), Some(new)) if old.shape == new.shape => self.key_of_values(old, new),
            _ => Some(vec!["line".into(), shape(expected), shape(actual)]),
        }
    }

    /// For the same words with another value in them, such as a dash for an empty cell or a number for a player.
    fn key_of_values(&self, old: &Masked, new: &Masked) -> Option<Vec<String>> {
        let (wanted, shown) = old.values.iter().zip(&new.values).find(|(wanted, shown)| wanted != shown)?;
        let sort = |value| self.notation.sort_of_value(self.case, old, wanted, value);
        Some(vec!["value".into(), old.shape.clone(), sort(wanted), sort(shown)])
    }

    fn difference(&self, key: &[&str], expected: Option<&str>, actual: Option<&str>, context: [&str; 2]) -> Difference {
        let input = self.case.input[..self.index].to_vec();
        let screens = self.case.golden.screens.iter().zip(&input).skip(self.index.saturating_sub(1));
        let earlier: String = screens.map(|(screen, typed)| format!("{screen}{}\n", printable(typed))).collect();
        Difference {
            id: digest(key),
            whitespace_only: squeezed(expected.unwrap_or("")) == squeezed(actual.unwrap_or("")),
            expected: expected.map(str::to_owned),
            actual: actual.map(str::to_owned),
            fixtures: vec![self.case.name.clone()],
            is_hidden: self.case.is_hidden,
            input,
            context: [shorten(&(earlier + context[0]), 1500), shorten(context[1], 600)],
        }
    }
}
