//! Pairs each changed line with the line that it most likely stands for.
//!
//! One screen cannot tell a reworded line from an extra one beside it. All of a program's screens can: a rewording
//! turns up just where the expected line went missing. So a student's other changes do not alter the pairs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

const MOST_CHANGED_LINES: usize = 60;
const LONGEST_LINE: usize = 2000;
/// Any two sentences are about this alike by chance.
const ALIKE_BY_CHANCE: f64 = 0.4;
const PLAINLY_ALIKE: f64 = 0.7;
/// Dearer than one missing line and one extra.
const NO_PAIR: f64 = 3.0;

/// Indices into the expected and the actual lines; a line that is missing or extra has only one.
pub type Pair = (Option<usize>, Option<usize>);

/// A line with its values taken out.
pub struct Masked {
    pub text: String,
    /// What is left, as it is compared.
    pub shape: String,
    pub values: Vec<String>,
    /// A part of a picture, not a message.
    pub is_drawing: bool,
}

impl Masked {
    pub fn agrees_with(&self, other: &Masked) -> bool {
        self.shape == other.shape && self.values == other.values
    }
}

pub struct Screen {
    pub expected: Vec<Masked>,
    pub actual: Vec<Masked>,
    pub close: Close,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Close {
    /// Both sides wait at the end of a line of text. Two prompts are a pair, however unlike their words.
    Prompts,
    /// Input comes next, so the last lines are probably prompts.
    Waiting,
    Finished,
}

/// The pairs of each screen, or `None` for one on which too much has changed to be told line by line.
pub fn align(screens: &[Screen]) -> Vec<Option<Vec<Pair>>> {
    let mut aligner = Aligner::default();
    for (number, screen) in screens.iter().enumerate() {
        note_excess(&mut aligner.lost, number, &screen.expected, &screen.actual);
        note_excess(&mut aligner.gained, number, &screen.actual, &screen.expected);
    }
    // A first pass finds the lines that stand alone somewhere.
    let mut alone = (Places::new(), Places::new());
    for (number, screen) in screens.iter().enumerate() {
        for pair in aligner.pairs(screen).into_iter().flatten() {
            match pair {
                (Some(i), None) => alone.0.entry(&screen.expected[i].shape).or_default().insert(number, 1),
                (None, Some(j)) => alone.1.entry(&screen.actual[j].shape).or_default().insert(number, 1),
                _ => None,
            };
        }
    }
    let mut aligner = Aligner { missing: alone.0, extra: alone.1, prices: HashMap::new(), ..aligner };
    screens.iter().map(|screen| aligner.pairs(screen)).collect()
}

/// For each shape of line, how many there are on each screen that has any.
type Places<'a> = HashMap<&'a str, BTreeMap<usize, usize>>;

fn note_excess<'a>(places: &mut Places<'a>, screen: usize, lines: &'a [Masked], others: &[Masked]) {
    let mut unmatched: HashMap<&str, usize> = HashMap::new();
    others.iter().for_each(|line| *unmatched.entry(&line.shape).or_default() += 1);
    for line in lines {
        match unmatched.get_mut(&*line.shape).filter(|left| **left > 0) {
            Some(left) => *left -= 1,
            None => *places.entry(&line.shape).or_default().entry(screen).or_default() += 1,
        }
    }
}

#[derive(Default)]
struct Aligner<'a> {
    /// Expected lines that a screen lacks, and actual lines that it should not have.
    lost: Places<'a>,
    gained: Places<'a>,
    /// Those that found no partner.
    missing: Places<'a>,
    extra: Places<'a>,
    prices: HashMap<(&'a str, &'a str), f64>,
}

impl<'a> Aligner<'a> {
    fn pairs(&mut self, Screen { expected, actual, close }: &'a Screen) -> Option<Vec<Pair>> {
        let (Close::Prompts, [old @ .., _], [new @ .., _]) = (close, &expected[..], &actual[..]) else {
            return self.cheapest(expected, actual, *close == Close::Waiting);
        };
        let mut pairs = self.cheapest(old, new, false)?;
        pairs.push((Some(old.len()), Some(new.len())));
        Some(pairs)
    }

    /// A line that is missing or extra costs 1.
    fn cheapest(&mut self, expected: &'a [Masked], actual: &'a [Masked], ends_alike: bool) -> Option<Vec<Pair>> {
        let agree = |(old, new): &(&Masked, &Masked)| old.agrees_with(new);
        let head = expected.iter().zip(actual).take_while(agree).count();
        let tail = expected[head..].iter().rev().zip(actual[head..].iter().rev()).take_while(agree).count();
        let (old, new) = (&expected[head..expected.len() - tail], &actual[head..actual.len() - tail]);
        let is_too_long = |line: &Masked| line.shape.len() > LONGEST_LINE;
        if old.len().max(new.len()) > MOST_CHANGED_LINES || old.iter().chain(new).any(is_too_long) {
            return None;
        }
        let mut best = vec![vec![(0, (0, 0)); new.len() + 1]; old.len() + 1];
        for i in (0..=old.len()).rev() {
            for j in (0..=new.len()).rev() {
                let are_last = ends_alike && tail == 0 && (i + 1, j + 1) == (old.len(), new.len());
                let steps = [(1, 1), (1, 0), (0, 1)]
                    .into_iter()
                    .filter(|(down, across)| i + down <= old.len() && j + across <= new.len());
                let priced = steps.map(|step @ (down, across)| {
                    let price = if down == across { self.price(&old[i], &new[j], are_last) } else { 1.0 };
                    // In whole thousandths, so that a tie is one, and goes to the earliest pair.
                    (best[i + down][j + across].0 + (price * 1000.0) as u32, step)
                });
                best[i][j] = priced.min_by_key(|(total, _)| *total).unwrap_or((0, (0, 0)));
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

    /// Under 2 if the lines may be a pair, and the lower the likelier.
    fn price(&mut self, old: &'a Masked, new: &'a Masked, are_last: bool) -> f64 {
        if old.shape == new.shape {
            return if old.agrees_with(new) { 0.0 } else { 0.2 };
        }
        if old.is_drawing != new.is_drawing {
            return NO_PAIR;
        }
        let shapes = (&*old.shape, &*new.shape);
        let price = self.prices.get(&shapes).copied().unwrap_or_else(|| self.price_of_change(shapes.0, shapes.1));
        self.prices.insert(shapes, price);
        price - if are_last { 0.5 } else { 0.0 }
    }

    fn price_of_change(&self, old: &str, new: &str) -> f64 {
        let nowhere = BTreeMap::new();
        let [lost, gained, missing, extra] =
            [(&self.lost, old), (&self.gained, new), (&self.missing, old), (&self.extra, new)]
                .map(|(places, shape)| places.get(shape).unwrap_or(&nowhere));
        let likeness = Some(likeness(old, new)).filter(|&likeness| likeness > ALIKE_BY_CHANCE).unwrap_or(0.0);
        let is_seen_apart = missing.keys().any(|screen| !gained.contains_key(screen))
            || extra.keys().any(|screen| !lost.contains_key(screen));
        if is_seen_apart && likeness < PLAINLY_ALIKE {
            return NO_PAIR;
        }
        let together: usize = lost.iter().map(|(screen, &count)| count.min(*gained.get(screen).unwrap_or(&0))).sum();
        let in_all = lost.values().chain(gained.values()).sum::<usize>() - together;
        1.9 - together as f64 / in_all.max(1) as f64 - likeness / 2.0
    }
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
    use super::*;

    fn lines(text: &str) -> Vec<Masked> {
        text.lines().map(|line| Masked::new(line, &[], |_, _, _| None)).collect()
    }

    /// The pairs of the last screen.
    fn last_pairs(screens: &[(&str, &str)]) -> Vec<Pair> {
        let screen = |&(expected, actual): &(&str, &str)| Screen {
            expected: lines(expected),
            actual: lines(actual),
            close: Close::Finished,
        };
        align(&screens.iter().map(screen).collect::<Vec<_>>()).pop().unwrap().unwrap()
    }

    #[test]
    fn an_extra_line_does_not_take_a_changed_lines_place() {
        let pairs = last_pairs(&[("board\nenter spot:", "board\nGood luck\nEnter spot")]);
        assert_eq!(pairs, [(Some(0), Some(0)), (None, Some(1)), (Some(1), Some(2))]);
    }

    #[test]
    fn a_line_that_is_extra_elsewhere_replaces_nothing() {
        let elsewhere = ("board", "board\nTry your luck");
        assert_eq!(last_pairs(&[elsewhere, ("try again", "Try your luck\nNo")]), [(None, Some(0)), (Some(0), Some(1))]);
        assert_eq!(last_pairs(&[elsewhere, ("try again", "Try your luck")]), [(Some(0), None), (None, Some(0))]);
    }
}
