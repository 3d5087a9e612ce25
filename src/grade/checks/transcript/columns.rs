//! Where the rows of a table start in different columns, as a calendar's do, the column is an answer.

use std::ops::Range;

use super::line::{Kind, Line};
use super::{Links, Segment};

/// A row of a table: the index of its line, and the column of its first number.
type Start = (usize, usize);

pub fn check(segments: &[Segment], links: &mut [Links]) {
    for (segment, links) in segments.iter().zip(links).filter(|(segment, _)| !segment.case.golden.is_pasted) {
        let Some(expected) = starts(segment.expected.iter().copied()) else { continue };
        let Some(actual) = starts(segment.shown.lines.iter()) else { continue };
        if expected.len() == actual.len() && expected.iter().any(|&(_, column)| column > 0) {
            let misplaced = expected.iter().zip(&actual).filter(|(old, new)| old.1 != new.1);
            misplaced.for_each(|(old, new)| links.fault(Some(old.0), Some(new.0)));
        }
    }
}

/// `None` unless the rows without words have their numbers under those of the fullest.
fn starts<'a>(lines: impl Iterator<Item = &'a Line>) -> Option<Vec<Start>> {
    let rows = lines.enumerate().filter(|(_, line)| line.words().next().is_none());
    let rows: Vec<_> = rows.map(|(index, line)| (index, spans(line))).filter(|(_, spans)| !spans.is_empty()).collect();
    let (_, fullest) = rows.iter().max_by_key(|(_, spans)| spans.len())?;
    let is_under = |(above, span): (&Range<usize>, &Range<usize>)| above.start < span.end && span.start < above.end;
    let start = |(index, spans): &(usize, Vec<Range<usize>>)| {
        let column = fullest.partition_point(|above| above.end <= spans[0].start);
        fullest.get(column..column + spans.len())?.iter().zip(spans).all(is_under).then_some((*index, column))
    };
    rows.iter().map(start).collect()
}

/// The places on the screen that its numbers take.
fn spans(line: &Line) -> Vec<Range<usize>> {
    let (mut rest, mut at, mut spans) = (&*line.text, 0, Vec::new());
    for number in line.tokens.iter().filter(|token| token.kind == Kind::Number) {
        let Some((before, after)) = rest.split_once(&number.text) else { break };
        let start = at + before.chars().count();
        (rest, at) = (after, start + number.text.chars().count());
        spans.push(start..at);
    }
    spans
}
