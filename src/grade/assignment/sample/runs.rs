//! Finds where one run ends and the next begins, in a sample that does not say.
//!
//! A run can begin only where the opening comes again. But a loop shows its opening again too, so the text before it must
//! also look like an ending.

use std::collections::HashSet;
use std::ops::Range;

use super::prompts::is_menu_item;
use super::{Passage, quoted, squeezed};
use crate::base::text::{count, pattern};

/// From one showing of the opening to the next.
struct Round<'a> {
    start: usize,
    prompts: usize,
    last_typed: &'a str,
    /// The words of each line after the last that was typed.
    closing: Vec<Vec<String>>,
}

/// The lines of each run, and a doubt about them if there is one.
pub fn split(passage: &Passage, typed_from: &[Option<usize>]) -> (Vec<Range<usize>>, Option<String>) {
    let lines = &passage.lines;
    let shown = |index: usize| squeezed(&lines[index][..typed_from[index].unwrap_or(lines[index].len())]);
    let filled: Vec<usize> = (0..lines.len()).filter(|&index| !lines[index].is_empty()).collect();
    let texts: Vec<String> = filled.iter().map(|&index| shown(index)).collect();
    let first_prompt = filled.iter().position(|&index| typed_from[index].is_some());
    let Some(first_prompt) = first_prompt.filter(|_| !passage.is_one_run) else {
        return (std::iter::once(0..lines.len()).collect(), None);
    };
    let opening = &texts[..=first_prompt];
    let starts = texts.windows(opening.len()).zip(&filled).filter(|(texts, _)| *texts == opening);
    let bounds: Vec<usize> = starts.map(|(_, &index)| index).chain([lines.len()]).collect();
    // A rule that the last run does not end with is the handout's, if it stands between two runs.
    let is_rule = |index: usize| pattern!(r"^\s*([-=_~]\s?){3,}$").is_match(&lines[index]);
    let without_a_rule = |range: Range<usize>| match range.clone().rfind(|&index| !lines[index].is_empty()) {
        Some(last) if is_rule(last) && !is_rule(lines.len() - 1) => range.start..last,
        _ => range,
    };
    let rounds: Vec<Round> =
        bounds.windows(2).map(|pair| Round::of(lines, typed_from, without_a_rule(pair[0]..pair[1]))).collect();
    let (last, earlier) = rounds.split_last().expect("the opening is a round");
    let has_menu = lines[..filled[first_prompt]].iter().any(|line| is_menu_item(line));
    let has_banner = !has_menu && opening.iter().filter(|text| !text.is_empty()).count() > 1;
    let ends_a_run = |round: &Round| match () {
        // One way out, taken twice.
        _ if last.closing.is_empty() || (has_menu && last.prompts == 1) => {
            round.last_typed == last.last_typed && round.closing == last.closing
        }
        _ if round.closing.is_empty() => false,
        _ => (has_banner && (round.prompts > 1 || last.prompts == 1)) || round.closes_like(last),
    };
    let later = earlier.iter().zip(&rounds[1..]).filter(|(round, _)| ends_a_run(round)).map(|(_, next)| next.start);
    let bounds: Vec<usize> = [0].into_iter().chain(later).chain([lines.len()]).collect();
    let is_unclear = !has_banner && !has_menu && earlier.iter().any(|round| !round.closing.is_empty());
    let doubt = is_unclear.then(|| {
        format!(
            "{} comes again, in a loop or in a new run; the sample was taken for {}. \
             If that is wrong, put a line such as `Sample run 1` above each run",
            quoted(&lines[0][..typed_from[0].unwrap_or(lines[0].len())]),
            count(bounds.len() - 1, "run")
        )
    });
    (bounds.windows(2).map(|pair| without_a_rule(pair[0]..pair[1])).collect(), doubt)
}

impl<'a> Round<'a> {
    fn of(lines: &'a [String], typed_from: &[Option<usize>], range: Range<usize>) -> Round<'a> {
        let typed: Vec<(usize, usize)> = range.clone().filter_map(|index| Some((index, typed_from[index]?))).collect();
        let last_typed = typed.last().map_or("", |&(index, from)| &lines[index][from..]);
        let closing = &lines[typed.last().map_or(range.start, |(index, _)| index + 1)..range.end];
        let words = |line: &String| {
            let words = line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
            words.map(str::to_lowercase).collect()
        };
        let closing = closing.iter().filter(|line| !line.is_empty()).map(words).collect();
        Round { start: range.start, prompts: typed.len(), last_typed, closing }
    }

    /// The last lines have the same words but one, or most of their words in common.
    fn closes_like(&self, other: &Round) -> bool {
        let (Some(ours), Some(theirs)) = (self.closing.last(), other.closing.last()) else { return false };
        let changed = ours.iter().zip(theirs).filter(|(ours, theirs)| ours != theirs).count();
        let (our_set, their_set): (HashSet<_>, HashSet<_>) = (ours.iter().collect(), theirs.iter().collect());
        (ours.len() == theirs.len() && changed <= usize::from(ours.len() > 1))
            || our_set.intersection(&their_set).count() * 2 > our_set.union(&their_set).count()
    }
}
