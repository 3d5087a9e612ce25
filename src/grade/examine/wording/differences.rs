//! Reduces what the fixtures showed to its distinct differences from the golden transcripts.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Shown, WrongEnding};
use crate::assignment::{Assignment, Case, Comparison};
use crate::examine::align::{Close, Pair, Screen, align};
use crate::examine::masking::{Mask, Masked, rejoin, unmark};
use crate::files::digest;
use crate::text::{printable, shorten};

/// More distinct differences than this on one screen are one: the screen.
const MOST_ON_A_SCREEN: usize = 12;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Difference {
    /// The same for every student and fixture that has this difference.
    pub id: String,
    /// `None` where a line is extra, or missing.
    pub expected: Option<String>,
    pub actual: Option<String>,
    pub whitespace_only: bool,
    /// All that have it; the first is the example.
    pub fixtures: Vec<String>,
    /// What had been typed in the example.
    pub input: Vec<String>,
    /// The golden transcript before the line, and after it to the end of that screen.
    pub context: [String; 2],
}

/// `played` holds what each of the assignment's cases showed.
pub(super) fn of(assignment: &Assignment, played: &[Option<Shown>]) -> Vec<Difference> {
    let (comparison, is_game) = (assignment.settings.comparison, assignment.settings.variant.is_some());
    let (mut changed, mut screens, mut endings) = (Vec::new(), Vec::new(), Vec::new());
    for (case, shown) in assignment.cases.iter().zip(played).filter_map(|(case, shown)| Some((case, shown.as_ref()?))) {
        let at = |index| Place { case, index, comparison, is_game };
        for (index, text) in shown.screens.iter().enumerate() {
            if let Some(screen) = at(index).changed_screen(text) {
                changed.push((at(index), text));
                screens.push(screen);
            }
        }
        if let Some(WrongEnding { screen, wanted, label, actual }) = &shown.wrong_ending {
            let key = ["ending", wanted, label];
            endings.push((case.is_hidden, at(*screen).difference(&key, Some(wanted), Some(actual), ["", ""])));
        }
    }
    if is_game {
        let (expected, actual): (Vec<_>, Vec<_>) =
            screens.iter_mut().map(|screen| (&screen.expected, &mut screen.actual)).unzip();
        let shapes = expected.into_iter().flatten().map(|line| &*line.shape).collect();
        unmark(actual.into_iter().flatten(), &shapes);
    }
    let mut found = Vec::new();
    for (((place, text), screen), pairs) in changed.iter().zip(&screens).zip(align(&screens)) {
        let differences = pairs.and_then(|pairs| place.line_by_line(screen, &pairs));
        let differences = differences.unwrap_or_else(|| vec![place.whole_screen(screen, text)]);
        found.extend(differences.into_iter().map(|difference| (place.case.is_hidden, difference)));
    }
    found.extend(endings);
    merge(found)
}

/// Each comes with whether its fixture is hidden. The example that stays is the shortest that students may see.
fn merge(mut all: Vec<(bool, Difference)>) -> Vec<Difference> {
    all.sort_by_key(|(is_hidden, difference)| (*is_hidden, difference.input.len()));
    let mut merged: Vec<Difference> = Vec::new();
    for (_, difference) in all {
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
    is_game: bool,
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
        let fixture = &self.case.fixture;
        let given = if self.is_game { &fixture.names } else { &fixture.lines[..self.index] };
        let mask = Mask { comparison: self.comparison, is_game: self.is_game, given };
        let (mut expected, mut actual) = (mask.lines(self.golden()), mask.lines(text));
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
        let is_row = !old.text.contains(char::is_lowercase);
        let is_player = |value: &String| ["X", "O"].contains(&&**value) || self.case.fixture.names.contains(value);
        let sort = |value: &String| match value.as_str() {
            _ if !self.is_game => value.clone(),
            "X" | "O" => "mark".to_owned(),
            "x" | "o" => "small mark".to_owned(),
            _ if is_player(value) => "name".to_owned(),
            _ if is_row && value != "0" && value.parse::<u8>().is_ok() => "spot".to_owned(),
            _ if !is_row && is_player(wanted) && value.parse::<u8>().is_ok() => "player's number".to_owned(),
            _ => value.clone(),
        };
        Some(vec!["value".into(), old.shape.clone(), sort(wanted), sort(shown)])
    }

    fn difference(&self, key: &[&str], expected: Option<&str>, actual: Option<&str>, context: [&str; 2]) -> Difference {
        let input = self.case.fixture.lines[..self.index].to_vec();
        let screens = self.case.golden.screens.iter().zip(&input).skip(self.index.saturating_sub(1));
        let earlier: String = screens.map(|(screen, typed)| format!("{screen}{}\n", printable(typed))).collect();
        Difference {
            id: digest(key),
            whitespace_only: squeezed(expected.unwrap_or("")) == squeezed(actual.unwrap_or("")),
            expected: expected.map(str::to_owned),
            actual: actual.map(str::to_owned),
            fixtures: vec![self.case.fixture.name.clone()],
            input,
            context: [shorten(&(earlier + context[0]), 1500), shorten(context[1], 600)],
        }
    }
}
