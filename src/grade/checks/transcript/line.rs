//! A line as a message and its values.

use std::ops::Range;

use super::number;
use crate::base::text::is_invisible;

/// In a golden transcript, stands for a value that is not compared.
pub const ANY: &str = "[..]";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Symbol,
    Number,
    /// A piece of text that was typed, or made from what was typed.
    Text,
    Any,
}

#[derive(Debug, Clone)]
pub struct Token {
    pub kind: Kind,
    pub text: String,
}

impl Token {
    pub fn is_value(&self) -> bool {
        !matches!(self.kind, Kind::Word | Kind::Symbol)
    }

    /// A word as it is compared: in small letters and, so that `1 dime` and `2 dimes` are one message, without an s.
    pub fn stem(&self) -> String {
        let word = self.text.to_lowercase();
        word.strip_suffix('s').filter(|stem| stem.len() > 2).map_or(word.clone(), str::to_owned)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Line {
    pub text: String,
    pub tokens: Vec<Token>,
    /// The case, and the golden screen that it stands on or is compared with.
    pub run: usize,
    pub screen: usize,
    /// Its words, with a sign for each field. Case and punctuation are left out.
    pub template: String,
    /// Lines with one template have one id. The reference's messages come first.
    pub id: usize,
    /// Among the tokens: each run of values with nothing but punctuation between them.
    pub fields: Vec<Range<usize>>,
}

pub fn tokens(text: &str) -> Vec<Token> {
    let text = &text.replace(|c: char| is_invisible(c) && !c.is_whitespace(), "");
    let (mut tokens, mut start) = (Vec::<Token>::new(), 0);
    while let Some(first) = text[start..].chars().next() {
        let rest = &text[start..];
        let (kind, length) = match number::length_at(rest, &text[..start]) {
            Some(length) => (Kind::Number, length),
            None if rest.starts_with(ANY) => (Kind::Any, ANY.len()),
            None if first.is_alphabetic() => {
                (Kind::Word, rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()))
            }
            None => (Kind::Symbol, first.len_utf8()),
        };
        if !first.is_whitespace() {
            tokens.push(Token { kind, text: rest[..length].to_owned() });
        }
        start += length;
    }
    // Between two numbers these say something, as in `3 < 4`. A hyphen or a slash may only join a date.
    for index in 1..tokens.len().saturating_sub(1) {
        let is_operand = |token: &Token| token.kind == Kind::Number;
        if "<>=+*^%×÷".contains(&tokens[index].text) && is_operand(&tokens[index - 1]) && is_operand(&tokens[index + 1])
        {
            tokens[index].kind = Kind::Word;
        }
    }
    tokens
}

impl Line {
    /// Its template and fields are unset until `settle`.
    pub fn new(text: &str, run: usize, screen: usize) -> Line {
        Line { text: text.to_owned(), tokens: tokens(text), run, screen, ..Line::default() }
    }

    /// Call once the kinds of the tokens are final.
    pub fn settle(&mut self) {
        let (mut parts, mut fields, mut last_kind) = (Vec::new(), Vec::<Range<usize>>::new(), Kind::Word);
        for (index, token) in self.tokens.iter().enumerate().filter(|(_, token)| token.kind != Kind::Symbol) {
            match (token.kind, fields.last_mut()) {
                (Kind::Word, _) => parts.push(token.stem()),
                (kind, Some(field)) if kind == last_kind => field.end = index + 1,
                (kind, _) => {
                    fields.push(index..index + 1);
                    parts.push(String::from(if kind == Kind::Number {
                        "#"
                    } else if kind == Kind::Text {
                        "@"
                    } else {
                        "_"
                    }));
                }
            }
            last_kind = token.kind;
        }
        (self.template, self.fields) = (parts.join(" "), fields);
    }

    pub fn words(&self) -> impl Iterator<Item = String> {
        self.tokens.iter().filter(|token| token.kind == Kind::Word).map(Token::stem)
    }

    pub fn values(&self, field: usize) -> impl Iterator<Item = &Token> {
        self.tokens[self.fields[field].clone()].iter().filter(|token| token.is_value())
    }

    /// All but its punctuation, in small letters.
    pub fn spelling(&self) -> Vec<String> {
        self.tokens.iter().filter(|token| token.kind != Kind::Symbol).map(|token| token.text.to_lowercase()).collect()
    }
}

/// The places in `first` and in `second` of a longest run of items that both have in the same order.
pub fn in_common<T: PartialEq>(first: &[T], second: &[T]) -> Vec<(usize, usize)> {
    const MOST_CELLS: usize = 10_000;
    let head = first.iter().zip(second).take_while(|(a, b)| a == b).count();
    let tail = first[head..].iter().rev().zip(second[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&first[head..first.len() - tail], &second[head..second.len() - tail]);
    let mut pairs: Vec<_> = (0..head).map(|index| (index, index)).collect();
    if old.len() * new.len() <= MOST_CELLS {
        let mut longest = vec![vec![0; new.len() + 1]; old.len() + 1];
        for (i, j) in (0..old.len()).rev().flat_map(|i| (0..new.len()).rev().map(move |j| (i, j))) {
            longest[i][j] =
                if old[i] == new[j] { longest[i + 1][j + 1] + 1 } else { longest[i + 1][j].max(longest[i][j + 1]) };
        }
        let (mut i, mut j) = (0, 0);
        while i < old.len() && j < new.len() {
            match () {
                _ if old[i] == new[j] => {
                    pairs.push((head + i, head + j));
                    (i, j) = (i + 1, j + 1);
                }
                _ if longest[i + 1][j] >= longest[i][j + 1] => i += 1,
                _ => j += 1,
            }
        }
    }
    pairs.extend((0..tail).map(|index| (head + old.len() + index, head + new.len() + index)));
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_a_template_and_its_values() {
        for (text, template, values) in [
            ("Dimes: 2", "dime #", "2"),
            ("Sorted: [-3, 1,200, .5]", "sorted #", "-3 1,200 .5"),
            ("1,200,3 (1-9)", "#", "1 200 3 1 9"),
            ("Player1-->3 < 4", "player # < #", "1 3 4"),
            ("Ro\u{200b}lled [..] of 6.", "rolled _ of #", "[..] 6"),
        ] {
            let mut line = Line::new(text, 0, 0);
            line.settle();
            let found: Vec<_> =
                (0..line.fields.len()).flat_map(|field| line.values(field)).map(|token| &*token.text).collect();
            assert_eq!((&*line.template, &*found.join(" ")), (template, values));
        }
    }
}
