//! The player's screen and keyboard.

use std::io::{BufRead, Write};

use super::entry::{self, Entry, Notation};
use super::hint::Clues;
use super::{Error, Lines};

pub enum Stop {
    OutOfInput,
    Failed(Error),
}

pub struct Console<'a, R, W> {
    input: &'a mut Lines<R>,
    output: &'a mut W,
    echo: bool,
    mid_line: bool,
    pub clues: Clues,
}

impl<'a, R: BufRead, W: Write> Console<'a, R, W> {
    pub fn new(input: &'a mut Lines<R>, output: &'a mut W, echo: bool) -> Self {
        Console { input, output, echo, mid_line: false, clues: Clues::default() }
    }

    pub fn say(&mut self, text: &str) -> Result<(), Stop> {
        if !text.is_empty() {
            self.mid_line = !text.ends_with('\n');
        }
        self.output.write_all(text.as_bytes()).map_err(|error| Stop::Failed(Error::Write(error)))
    }

    pub fn read_name(&mut self) -> Result<String, Stop> {
        let name = self.read_line()?;
        self.clues.note_name(&Entry::parse(&name));
        self.show_typed(&name)?;
        Ok(name)
    }

    pub fn read_move(&mut self, notation: Notation) -> Result<Entry, Stop> {
        let mut entry = self.read_entry()?;
        if notation == Notation::RowAndColumn && entry.is_one_number() {
            entry.words.extend(self.read_entry()?.words);
        }
        self.clues.note_move(entry.cell(notation).is_some());
        Ok(entry)
    }

    /// Ends an unanswered prompt's line, so that whatever follows starts on its own.
    pub fn close(&mut self) -> Result<(), Error> {
        let rest: &[u8] = if self.mid_line { b"\n" } else { b"" };
        self.output.write_all(rest).and_then(|()| self.output.flush()).map_err(Error::Write)
    }

    fn read_entry(&mut self) -> Result<Entry, Stop> {
        let entry = Entry::parse(&self.read_line()?);
        self.clues.note_line(&entry);
        self.show_typed(&entry.words.join(" "))?;
        Ok(entry)
    }

    fn read_line(&mut self) -> Result<String, Stop> {
        loop {
            let mut flush = || self.output.flush().map_err(Error::Write);
            let line = self.input.next_line_with(&mut flush).map_err(Stop::Failed)?;
            if let Some(text) = entry::content(&line.ok_or(Stop::OutOfInput)?) {
                return Ok(text.chars().map(harmless).collect());
            }
        }
    }

    fn show_typed(&mut self, text: &str) -> Result<(), Stop> {
        if self.echo { self.say(&format!("{text}\n")) } else { Ok(()) }
    }
}

/// What is typed is printed again, and must not command the terminal then.
fn harmless(c: char) -> char {
    match c {
        _ if c.is_whitespace() && (c.is_control() || c == '\u{a0}') => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}
