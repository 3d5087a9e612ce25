//! Values that are not compared: `[..]` in a golden transcript, and those of the lines that `any_value` names.

use std::collections::HashSet;

use super::line::{ANY, Kind, Line, Token, in_common};

/// Returns one line for each pattern that has words to know it by.
pub fn mark_in_reference(lines: &mut [&mut Line], any_value: &[String]) -> Vec<Line> {
    for text in any_value.iter().map(|text| text.to_lowercase()) {
        let mut named: Vec<_> = lines.iter_mut().filter(|line| line.text.to_lowercase().contains(&text)).collect();
        let common = |frame: Vec<String>, other: Vec<String>| {
            in_common(&frame, &other).into_iter().map(|(index, _)| frame[index].clone()).collect()
        };
        let frame = named.iter().map(|line| line.spelling()).reduce(common).unwrap_or_default();
        for line in &mut named {
            let framed: HashSet<usize> =
                in_common(&frame, &line.spelling()).into_iter().map(|(_, index)| index).collect();
            let spelled = line.tokens.iter_mut().filter(|token| token.kind != Kind::Symbol).enumerate();
            for (_, token) in spelled.filter(|(index, token)| token.kind == Kind::Number || !framed.contains(index)) {
                *token = Token { kind: Kind::Any, text: ANY.to_owned() };
            }
        }
    }
    let mut seen = HashSet::new();
    let is_pattern =
        |line: &Line| [Kind::Any, Kind::Word].iter().all(|&kind| line.tokens.iter().any(|token| token.kind == kind));
    lines.iter().filter(|line| is_pattern(line) && seen.insert(pattern(line))).map(|line| Line::clone(line)).collect()
}

/// `None` stands for one or more of anything.
fn pattern(line: &Line) -> Vec<Option<String>> {
    let tokens = line.tokens.iter().filter(|token| token.kind != Kind::Symbol);
    let mut items: Vec<_> = tokens.map(|token| (token.kind != Kind::Any).then(|| item(token))).collect();
    items.dedup_by(|a, b| a.is_none() && b.is_none());
    items
}

fn item(token: &Token) -> String {
    if token.kind == Kind::Number { "#".to_owned() } else { token.stem() }
}

/// Marks what stands for `[..]`, if the line is otherwise that of one of the `patterns`.
pub fn mark(line: &mut Line, patterns: &[Line]) {
    let mut tokens: Vec<&mut Token> = line.tokens.iter_mut().filter(|token| token.kind != Kind::Symbol).collect();
    let items: Vec<String> = tokens.iter().map(|token| item(token)).collect();
    if let Some(is_any) = patterns.iter().find_map(|known| matches(&pattern(known), &items)) {
        tokens.iter_mut().zip(is_any).filter(|(_, is_any)| *is_any).for_each(|(token, _)| token.kind = Kind::Any);
    }
}

/// For each item, whether a wildcard takes it.
fn matches(pattern: &[Option<String>], items: &[String]) -> Option<Vec<bool>> {
    let (mut is_any, mut next) = (vec![true; items.len()], 0);
    let pieces: Vec<_> = pattern.split(Option::is_none).collect();
    for (index, piece) in pieces.iter().enumerate() {
        let is_at = |start: &usize| piece.iter().flatten().eq(&items[*start..*start + piece.len()]);
        let last_start = items.len().checked_sub(piece.len())?;
        let start = match index {
            0 => Some(0).filter(is_at)?,
            _ if index + 1 == pieces.len() => Some(last_start).filter(|start| *start > next).filter(is_at)?,
            _ => (next + 1..=last_start).find(is_at)?,
        };
        next = start + piece.len();
        is_any[start..next].fill(false);
    }
    Some(is_any)
}
