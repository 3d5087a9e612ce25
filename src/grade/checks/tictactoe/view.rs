//! One screenful, sorted into boards and prose.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Deref;
use std::sync::Arc;

use super::learn::{Board, Layout};
use super::words::{is_number, is_word, name_index, player_number, tokens};
use crate::model::{CLEARED, Step, Stop};

#[derive(Debug, Clone)]
pub struct View {
    pub boards: Vec<Board>,
    pub prose: Vec<Line>,
    pub stop: Stop,
}

/// Shared, because a program prints the same few lines in thousands of games.
#[derive(Debug, Clone)]
pub struct Line(Arc<Words>);

#[derive(Debug)]
pub struct Words {
    pub tokens: Vec<String>,
    /// The line without what changes from turn to turn: numbers, marks and names.
    pub shape: String,
}

/// A flood says nothing new after this many lines.
const MOST_LINES: usize = 400;

impl Line {
    pub fn new(text: &str) -> Line {
        const MOST_REMEMBERED: usize = 1000;
        thread_local!(static SEEN: RefCell<HashMap<String, Line>> = RefCell::default());
        SEEN.with_borrow_mut(|seen| {
            if let Some(line) = seen.get(text) {
                return line.clone();
            }
            if seen.len() == MOST_REMEMBERED {
                seen.clear();
            }
            let line = Line(Arc::new(Words::new(text)));
            seen.extend((text.len() < 500).then(|| (text.to_owned(), line.clone())));
            line
        })
    }
}

impl Deref for Line {
    type Target = Words;

    fn deref(&self) -> &Words {
        &self.0
    }
}

impl Words {
    fn new(text: &str) -> Words {
        let tokens = tokens(text);
        let mut shape = String::new();
        for token in &tokens {
            if is_word(token) && name_index(token).is_none() && player_number(token).is_none() {
                shape.extend([token, " "]);
            } else if !shape.ends_with("# ") {
                shape += "# ";
            }
        }
        if tokens.is_empty() {
            shape = text.trim().to_owned();
        }
        Words { tokens, shape }
    }

    pub fn has_words(&self) -> bool {
        self.tokens.iter().any(|token| is_word(token))
    }

    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().map(String::as_str).filter(|token| is_number(token))
    }
}

impl View {
    pub fn new(step: &Step, layout: &Layout) -> View {
        let lines: Vec<&str> = step.text.split('\n').take(MOST_LINES).collect();
        let (boards, rest) = layout.read(&lines);
        let texts = rest.iter().map(|text| &**text);
        let prose = texts.filter(|text| !text.trim().is_empty() && *text != CLEARED).map(Line::new).collect();
        View { boards, prose, stop: step.stop.clone() }
    }

    pub fn is_waiting(&self) -> bool {
        self.stop == Stop::Waiting
    }

    /// The shape of the last line, or nothing for a program that asks in silence.
    pub fn prompt(&self) -> &str {
        self.prose.last().map_or("", |line| &line.shape)
    }
}

pub fn last_line(text: &str) -> &str {
    text.trim_end().rsplit('\n').next().unwrap_or("")
}
