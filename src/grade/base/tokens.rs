//! Cuts a line of output into words, numbers and signs, and matches a pattern that has `[..]` in it.

use std::ops::Range;

use super::text::pattern;

/// In a golden transcript, stands for a value that is not compared.
pub const ANY: &str = "[..]";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    Sign,
    Any,
}

/// `Paid: -$3.50 at 9 a.m.` is `Paid`, `:`, `-$3.50`, `at`, `9`, `a.m` and `.`.
pub fn tokens(line: &str) -> Vec<(Kind, Range<usize>)> {
    let (mut found, mut start) = (Vec::new(), 0);
    while let Some(first) = line[start..].chars().next() {
        let rest = &line[start..];
        let (kind, length) = match number_length(rest, &line[..start]) {
            Some(length) => (Kind::Number, length),
            None if rest.starts_with(ANY) => (Kind::Any, ANY.len()),
            None if is_ideograph(first) => (Kind::Word, first.len_utf8()),
            None if is_letter(first) => (Kind::Word, word_length(rest)),
            None => (Kind::Sign, first.len_utf8()),
        };
        if !first.is_whitespace() {
            found.push((kind, start..start + length));
        }
        start += length;
    }
    found
}

/// Of the scripts that put no space between words.
pub fn is_ideograph(c: char) -> bool {
    ('\u{3040}'..='\u{9fff}').contains(&c)
}

/// Accents and vowel signs count, and so do bytes that are no UTF-8, which are letters in some code page.
fn is_letter(c: char) -> bool {
    !is_ideograph(c) && (c.is_alphabetic() || matches!(c, '\u{300}'..='\u{1fff}' | '\u{f780}'..='\u{f7ff}'))
}

/// `don't` and `a.m` are one word each.
fn word_length(rest: &str) -> usize {
    let letters = |text: &str| text.find(|c| !is_letter(c)).unwrap_or(text.len());
    let (mut end, mut last) = (letters(rest), letters(rest));
    while let Some(joint) = rest[end..].chars().next().filter(|c| "'’.".contains(*c)) {
        let next = letters(&rest[end + joint.len_utf8()..]);
        if next == 0 || (joint == '.' && (last, next) != (1, 1)) {
            break;
        }
        (end, last) = (end + joint.len_utf8() + next, next);
    }
    end
}

/// `before` is the line up to `rest`.
fn number_length(rest: &str, before: &str) -> Option<usize> {
    let is_money = |c: char| matches!(c, '$' | '¢'..='¥' | '₠'..='⃀');
    let first = rest.chars().next().filter(|&c| c.is_ascii_digit() || "-−.".contains(c) || is_money(c))?;
    // As in `1-9`, `--5` and `No.5`.
    if "-−.".contains(first) && before.ends_with(|c: char| c.is_alphanumeric() || c == first || c == ')') {
        return None;
    }
    let sign = pattern!(r"^([$¢-¥₠-⃀][-−]?|[-−][$¢-¥₠-⃀]?)").find(rest).map_or(0, |sign| sign.end());
    let digits = &rest[sign..];
    let plain = pattern!(r"^([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+][0-9]+|E[0-9]+\b)?").find(digits)?;
    // A list such as `1,200,3` has no groups of thousands.
    let grouped = pattern!(r"^([1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?)(?:$|[^0-9,]|,[^0-9]|,$)");
    let may_be_grouped = digits[plain.end()..].starts_with(',') && !before.ends_with(',');
    Some(sign + may_be_grouped.then(|| grouped.captures(digits)).flatten().map_or(plain.end(), |found| found[1].len()))
}

/// The items that each `None` of the pattern stands for, which are one or more. `None` if the items do not fit.
pub fn fit<T: PartialEq>(pattern: &[Option<T>], items: &[T]) -> Option<Vec<Range<usize>>> {
    let pieces: Vec<_> = pattern.split(Option::is_none).collect();
    let (mut gaps, mut next) = (Vec::new(), 0);
    for (index, piece) in pieces.iter().enumerate() {
        let is_at = |start: &usize| piece.iter().flatten().eq(&items[*start..*start + piece.len()]);
        let last_start = items.len().checked_sub(piece.len())?;
        let start = match index {
            0 => Some(0).filter(is_at)?,
            _ if index + 1 == pieces.len() => Some(last_start).filter(|start| *start > next).filter(is_at)?,
            _ => (next + 1..=last_start).find(is_at)?,
        };
        gaps.extend((index > 0).then_some(next..start));
        next = start + piece.len();
    }
    (next == items.len()).then_some(gaps)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_words_numbers_and_signs() {
        for (line, expected) in [
            ("Paid: -$3.50 at 9 a.m.", "Paid : -$3.50 at 9 a.m ."),
            ("[-3, 1,200, .5] -₹2 $-1 $", "[ -3 , 1,200 , .5 ] -₹2 $-1 $"),
            ("1,200,3 (1-9)", "1 , 200 , 3 ( 1 - 9 )"),
            ("Player1-->3.976e-19", "Player 1 - - > 3.976e-19"),
            ("Don't stop.Go [..] 勝ち", "Don't stop . Go [..] 勝 ち"),
        ] {
            let found: Vec<&str> = tokens(line).into_iter().map(|(_, range)| &line[range]).collect();
            assert_eq!(found.join(" "), expected);
        }
    }

    #[test]
    fn a_wildcard_takes_one_item_or_more() {
        let gaps = |pattern: &str, items: &str| {
            let pattern: Vec<_> = pattern.chars().map(|c| Some(c).filter(|&c| c != '_')).collect();
            fit(&pattern, &items.chars().collect::<Vec<_>>())
        };
        assert_eq!(gaps("a_c_", "abbcd"), Some(vec![1..3, 4..5]));
        assert_eq!([gaps("a_c", "ac"), gaps("a", "ab"), gaps("_b", "abc")], [None, None, None]);
    }
}
