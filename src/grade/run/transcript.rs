//! What the screen showed, with each typed line in its place.

use std::io::BufRead;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};

use super::fold::fold;
use super::{Step, Stop};
use crate::text::printable;

/// A terminal holds 4,095 bytes of an unfinished line and silently drops the rest.
const LONGEST_LINE: usize = 4000;
const MOST_LINES: usize = 100_000;

/// The lines of a move file as written, whatever its encoding and line ends.
pub fn read_moves(source: impl BufRead) -> Result<Vec<String>> {
    let mut reader = ttt::Lines::new(source);
    let mut lines = Vec::new();
    while let Some(line) = reader.next_line()? {
        if line.len() > LONGEST_LINE {
            bail!("line {} is longer than the {LONGEST_LINE} bytes that a terminal takes; split it", lines.len() + 1);
        }
        if lines.len() == MOST_LINES {
            bail!("the input has more than {MOST_LINES} lines; give a shorter move file");
        }
        lines.push(line);
    }
    Ok(lines)
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Transcript {
    /// One more than there are typed lines: each line was typed after the step of the same index.
    pub steps: Vec<Step>,
    pub typed: Vec<String>,
}

impl Transcript {
    pub fn new(opening: Step) -> Transcript {
        Transcript { steps: vec![opening], typed: Vec::new() }
    }

    /// `None` is the end of input, which a terminal does not show.
    pub fn push(&mut self, typed: Option<&str>, step: Step) {
        match (typed, self.steps.last_mut()) {
            (None, Some(last)) => {
                last.text.push_str(&step.text);
                last.stop = step.stop;
            }
            _ => {
                self.typed.extend(typed.map(str::to_owned));
                self.steps.push(step);
            }
        }
    }

    pub fn stop(&self) -> &Stop {
        &self.steps[self.steps.len() - 1].stop
    }

    /// Each step's text, then the line typed there. Together they are the transcript without its last line.
    pub fn passages(&self) -> impl Iterator<Item = String> {
        self.steps.iter().enumerate().map(|(index, step)| match (self.typed.get(index), &step.stop) {
            (Some(typed), _) => printable(&format!("{}{typed}\n", step.text)),
            (None, Stop::Limited(_)) => printable(&fold(&step.text)),
            (None, Stop::Waiting) if step.text.len() > 20_000 => printable(&fold(&step.text)),
            (None, _) => printable(&step.text),
        })
    }

    pub fn render(&self) -> String {
        let text: String = self.passages().collect();
        let line_end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        format!("{text}{line_end}{}\n", self.stop().label())
    }
}

impl Stop {
    /// The last line of a transcript.
    pub fn label(&self) -> String {
        match self {
            Stop::Waiting => "[waiting for input]".to_owned(),
            Stop::Exited(code) => format!("[exit {code}]"),
            Stop::Crashed { cause, missing_package: None } => format!("[crashed: {cause}]"),
            Stop::Crashed { cause, missing_package: Some(package) } => {
                format!("[crashed: {cause}; missing package {package}]")
            }
            Stop::Limited(limit) => format!("[{}]", limit.label()),
        }
    }
}
