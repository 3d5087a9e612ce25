//! Which entry ought to mark which cell.

use std::collections::BTreeSet;

use super::Scheme;
use super::grid::Grid;
use crate::checks::tictactoe::words::{COLUMN, ROW, tokens};

const READING_ORDER: [usize; 9] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const BY_COLUMNS: [usize; 9] = [0, 3, 6, 1, 4, 7, 2, 5, 8];

pub struct Mapping {
    /// For each cell, the number of its entry.
    pub entries: [usize; 9],
    /// Every entry marked a cell of its own, so no other scheme could do better.
    pub is_certain: bool,
    pub agreement: usize,
}

/// What the program says of its cells comes first. Failing that, any turn or mirror image of the reading order
/// is a fair way to number them. `prompts` is what it shows before each line of a move.
pub fn choose(grid: &Grid, scheme: &Scheme, opening_screen: &str, prompts: &[&str]) -> Option<Mapping> {
    let agreement = |entries: &[usize; 9]| (0..9).filter(|&cell| grid.marked_by[cell] == Some(entries[cell])).count();
    let is_certain = grid.entries_seen() == 9;
    let own_labels: Vec<String> = grid.layout.blanks.iter().map(char::to_string).collect();
    let stated = by_labels(&own_labels, scheme);
    let is_numbered =
        own_labels.iter().collect::<BTreeSet<_>>().len() == 9 && grid.layout.blanks.iter().all(char::is_ascii_digit);
    if stated.is_none() && is_numbered && matches!(scheme, Scheme::Spot { .. }) {
        return None;
    }
    let fairest = symmetries().into_iter().rev().max_by_key(agreement)?;
    let fairest_is_exact = agreement(&fairest) == 9;
    let legend = || legends(opening_screen).iter().filter_map(|labels| by_labels(labels, scheme)).max_by_key(agreement);
    let entries = match stated.or_else(|| legend().filter(|_| is_certain)) {
        Some(entries) => entries,
        None if fairest == BY_COLUMNS && scheme.has_two_parts() && asks_for_the_row_first(prompts) => READING_ORDER,
        None if agreement(&fairest) >= 6 => {
            return Some(Mapping { entries: fairest, is_certain: fairest_is_exact, agreement: agreement(&fairest) });
        }
        None => return None,
    };
    Some(Mapping { entries, is_certain, agreement: grid.reach() })
}

fn by_labels(labels: &[String], scheme: &Scheme) -> Option<[usize; 9]> {
    let entries: Vec<usize> =
        labels.iter().filter_map(|label| (0..9).find(|&entry| scheme.entry(entry) == [label.clone()])).collect();
    entries.clone().try_into().ok().filter(|_| entries.iter().collect::<BTreeSet<_>>().len() == 9)
}

fn symmetries() -> Vec<[usize; 9]> {
    let flips = [(false, false), (true, false), (false, true), (true, true)];
    let flipped = |order: [usize; 9], (rows, columns): (bool, bool)| {
        let flip = |index: usize, wanted: bool| if wanted { 2 - index } else { index };
        std::array::from_fn(|cell| order[flip(cell / 3, rows) * 3 + flip(cell % 3, columns)])
    };
    [READING_ORDER, BY_COLUMNS].into_iter().flat_map(|order| flips.map(|flip| flipped(order, flip))).collect()
}

fn asks_for_the_row_first(prompts: &[&str]) -> bool {
    let words: Vec<String> = prompts.iter().flat_map(|prompt| tokens(prompt)).collect();
    let axes: Vec<bool> =
        words.iter().filter(|word| ROW.matches(word) || COLUMN.matches(word)).map(|word| ROW.matches(word)).collect();
    axes == [true, false]
}

/// Three nearby lines of three short labels each, all nine different.
pub fn legends(screen: &str) -> Vec<Vec<String>> {
    let labels = |line: &str| {
        let words: Vec<&str> =
            line.split(|c: char| !c.is_alphanumeric() && c != '-').map(|word| word.trim_matches('-')).collect();
        let words: Vec<String> = words.into_iter().filter(|word| !word.is_empty()).map(String::from).collect();
        (words.len() == 3 && words.iter().all(|word| word.len() <= 12)).then_some(words)
    };
    let rows: Vec<Vec<String>> = screen.lines().take(200).filter_map(labels).collect();
    let is_legend = |labels: &Vec<String>| {
        labels.iter().collect::<BTreeSet<_>>().len() == 9
            && labels.iter().all(|label| label.len() == labels[0].len() || label.contains('-'))
    };
    rows.windows(3).map(|rows| rows.concat()).filter(is_legend).collect()
}
