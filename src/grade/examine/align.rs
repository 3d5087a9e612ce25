//! Pairs each changed line with the line that it most likely stands for.

use std::collections::BTreeSet;

/// Indices into the expected and the actual lines; a line that is missing or extra has only one.
pub type Pair = (Option<usize>, Option<usize>);

/// `None` if too much has changed to be told line by line. Two prompts are a pair, however unlike their words.
pub fn align(expected: &[&str], actual: &[&str], both_end_in_a_prompt: bool) -> Option<Vec<Pair>> {
    if let (true, [old @ .., _], [new @ .., _]) = (both_end_in_a_prompt, expected, actual) {
        let mut pairs = align(old, new, false)?;
        pairs.push((Some(old.len()), Some(new.len())));
        return Some(pairs);
    }
    const MOST_CHANGED_LINES: usize = 60;
    let head = expected.iter().zip(actual).take_while(|(a, b)| a == b).count();
    let tail = expected[head..].iter().rev().zip(actual[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&expected[head..expected.len() - tail], &actual[head..actual.len() - tail]);
    if old.len().max(new.len()) > MOST_CHANGED_LINES || old.iter().chain(new).any(|line| line.len() > 2000) {
        return None;
    }
    // Dropping a line and adding one costs 2, so any two lines are cheaper as a pair, and similar ones more so.
    let change = |i: usize, j: usize| if old[i] == new[j] { 0.0 } else { 1.9 - likeness(old[i], new[j]) };
    let mut best = vec![vec![(0.0, (0, 0)); new.len() + 1]; old.len() + 1];
    for i in (0..=old.len()).rev() {
        for j in (0..=new.len()).rev() {
            let steps = [(1, 1), (1, 0), (0, 1)]
                .into_iter()
                .filter(|(down, across)| i + down <= old.len() && j + across <= new.len());
            let priced = steps.map(|step @ (down, across)| {
                (best[i + down][j + across].0 + if down == across { change(i, j) } else { 1.0 }, step)
            });
            best[i][j] = priced.min_by(|a, b| f64::total_cmp(&a.0, &b.0)).unwrap_or((0.0, (0, 0)));
        }
    }
    let mut pairs: Vec<Pair> = (0..head).map(|index| (Some(index), Some(index))).collect();
    let (mut i, mut j) = (0, 0);
    while (i, j) != (old.len(), new.len()) {
        let (down, across) = best[i][j].1;
        pairs.push(((down == 1).then_some(head + i), (across == 1).then_some(head + j)));
        (i, j) = (i + down, j + across);
    }
    pairs.extend((0..tail).map(|index| (Some(head + i + index), Some(head + j + index))));
    Some(pairs)
}

/// From 0 to 1. Single characters count as well as pairs of them, since `1, 2, 3` shares no pair with `1 2 3`.
fn likeness(first: &str, second: &str) -> f64 {
    let (first, second) = (first.to_lowercase(), second.to_lowercase());
    let (ours, theirs): (BTreeSet<char>, BTreeSet<char>) = (first.chars().collect(), second.chars().collect());
    let shared = ours.intersection(&theirs).count() as f64 / ours.union(&theirs).count().max(1) as f64;
    (shared + strsim::sorensen_dice(&first, &second)) / 2.0
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_extra_line_does_not_take_a_changed_lines_place() {
        let pairs = super::align(&["board", "enter spot:"], &["board", "Good luck", "Enter spot"], false).unwrap();
        assert_eq!(pairs, [(Some(0), Some(0)), (None, Some(1)), (Some(1), Some(2))]);
    }
}
