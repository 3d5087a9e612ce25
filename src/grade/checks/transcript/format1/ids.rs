//! Pairs the lines of the two sides, and names each pair that differs.

use std::collections::HashSet;

use super::masking::{mask_lines, rejoin};
use super::{OldDifference, OldNotation, Shown, WrongEnding};
use crate::base::files::digest;
use crate::checks::transcript::align::{Close, Masked, Pair, Screen, align};
use crate::model::{Case, Mode};

/// More distinct differences than this on one screen are one: the screen.
const MOST_ON_A_SCREEN: usize = 12;

pub fn of(cases: &[Case], mode: Mode, notation: &dyn OldNotation, played: &[Option<Shown>]) -> Vec<Vec<OldDifference>> {
    let mut found: Vec<Vec<OldDifference>> = cases.iter().map(|_| Vec::new()).collect();
    let (mut changed, mut screens) = (Vec::new(), Vec::new());
    for (run, (case, shown)) in cases.iter().zip(played).enumerate() {
        let Some(shown) = shown else { continue };
        for (index, text) in shown.screens.iter().enumerate() {
            let place = Place { case, index, mode, notation };
            if let Some(screen) = place.changed_screen(text) {
                changed.push((run, place, text));
                screens.push(screen);
            }
        }
        if let Some(WrongEnding { wanted, label, actual }) = &shown.wrong_ending {
            found[run].push(difference(&["ending", wanted, label], Some(wanted), Some(actual)));
        }
    }
    notation.unify_shapes(&mut screens);
    for (((run, place, text), screen), pairs) in changed.iter().zip(&screens).zip(align(&screens)) {
        let differences = pairs.and_then(|pairs| place.line_by_line(screen, &pairs));
        found[*run].extend(differences.unwrap_or_else(|| vec![place.whole_screen(screen, text)]));
    }
    for differences in &mut found {
        let mut seen = HashSet::new();
        differences.retain(|difference| seen.insert(difference.id.clone()));
    }
    found
}

fn difference(key: &[&str], expected: Option<&str>, actual: Option<&str>) -> OldDifference {
    OldDifference { id: digest(key), expected: expected.map(str::to_owned), actual: actual.map(str::to_owned) }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

/// One screen of one case.
struct Place<'a> {
    case: &'a Case,
    index: usize,
    mode: Mode,
    notation: &'a dyn OldNotation,
}

impl Place<'_> {
    fn golden(&self) -> &str {
        &self.case.golden.screens[self.index]
    }

    /// Where a line is broken is whitespace too.
    fn are_equal(&self, expected: &str, actual: &str) -> bool {
        expected == actual || (self.mode != Mode::Exact && squeezed(expected) == squeezed(actual))
    }

    fn changed_screen(&self, text: &str) -> Option<Screen> {
        if self.are_equal(self.golden(), text) {
            return None;
        }
        let lines = |text| mask_lines(text, self.mode, |line| self.notation.mask(line, self.case, self.index));
        let (mut expected, mut actual) = (lines(self.golden()), lines(text));
        if self.mode != Mode::Exact {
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
    fn line_by_line(&self, Screen { expected, actual, .. }: &Screen, pairs: &[Pair]) -> Option<Vec<OldDifference>> {
        let mut found = Vec::new();
        for &(i, j) in pairs {
            let (old, new) = (i.map(|i| &expected[i]), j.map(|j| &actual[j]));
            let Some(key) = self.key(old, new) else { continue };
            let key: Vec<&str> = key.iter().map(String::as_str).collect();
            found.push(difference(&key, old.map(|line| &*line.text), new.map(|line| &*line.text)));
        }
        let distinct = found.iter().map(|difference| &difference.id).collect::<HashSet<_>>().len();
        (distinct <= MOST_ON_A_SCREEN).then_some(found)
    }

    fn whole_screen(&self, screen: &Screen, text: &str) -> OldDifference {
        let shapes = |lines: &[Masked]| lines.iter().map(|line| &*line.shape).collect::<Vec<_>>().join("\n");
        let key = ["screen", &shapes(&screen.expected), &shapes(&screen.actual)];
        difference(&key, Some(self.golden()), Some(text))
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
}
