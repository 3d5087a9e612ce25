//! Sample runs as they are pasted from a handout, with the typed input among the output.
//!
//! `passages` takes away what is no part of a run. With a reference, `follow` plays it along the sample to see what was
//! typed. Without one, `marks` reads that off the sample or `prompts` infers it, and `runs` where each run begins.

mod follow;
mod marks;
mod passages;
mod prompts;
mod runs;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use follow::Disagreement;
use passages::Passage;

use super::fixture::check_line;
use crate::base::text::{decode, one_line, shell_word, shorten};
use crate::base::typography::as_typed;
use crate::model::{Program, Setup, Step, Stop, Transcript};

const MOST_BYTES: u64 = 1 << 20;
const MOST_LINES: usize = 5000;
/// Of the doubts or disagreements of one run.
const MOST_REMARKS: usize = 8;

pub struct Sample {
    passages: Vec<Passage>,
    /// The first line of each stretch of text that belongs to no run.
    pub left_out: Vec<String>,
}

pub struct Run {
    pub args: Vec<String>,
    /// Its last stop means nothing.
    pub transcript: Transcript,
    /// What the teacher should look at before accepting it.
    pub doubts: Vec<String>,
    disagreements: Vec<Disagreement>,
}

impl Sample {
    pub fn open(path: &Path) -> Result<Sample> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes))
            .context("cannot read it")?;
        ensure!(bytes.len() as u64 <= MOST_BYTES, "it has more than {} MB; paste only the runs", MOST_BYTES >> 20);
        Sample::parse(&decode(&bytes))
    }

    fn parse(text: &str) -> Result<Sample> {
        ensure!(
            !text.contains('\0') && !text.starts_with("%PDF") && !text.starts_with(r"{\rtf"),
            "it is not plain text; copy the sample run into a text editor, and save that"
        );
        let lines: Vec<String> =
            as_typed(text).lines().map(|line| marks::without_the_enter_key(line.trim_end()).to_owned()).collect();
        ensure!(lines.len() <= MOST_LINES, "it has more than {MOST_LINES} lines; paste only the runs");
        lines.iter().zip(1..).try_for_each(|(line, number)| check_line(line, number))?;
        let (passages, left_out) = passages::find(&lines)?;
        ensure!(!passages.is_empty(), "it holds no run; paste what the screen showed, typed input and all");
        Ok(Sample { passages: marks::read(passages), left_out })
    }

    pub fn has_prompt(&self, prompt: &str) -> bool {
        self.passages.iter().flat_map(|passage| &passage.lines).any(|line| prompts::after(prompt, line).is_some())
    }

    /// If `prompts` are given, they are the only ones.
    pub fn infer(&self, prompts: &[String]) -> Vec<Run> {
        let reading = prompts::read(&self.passages, prompts);
        let mut found = Vec::new();
        for (passage, typed_from) in self.passages.iter().zip(&reading.typed_from) {
            let (ranges, doubt) = runs::split(passage, typed_from);
            for range in ranges {
                let lines = &passage.lines[range.clone()];
                let typed_from = &typed_from[range];
                let doubts = [reading.remark(lines), reading.remark_on_silence(lines, typed_from), doubt.clone()];
                let (transcript, doubts) = (transcript(lines, typed_from), doubts.into_iter().flatten().collect());
                found.push(Run { args: passage.args.clone(), transcript, doubts, disagreements: Vec::new() });
            }
        }
        found
    }

    /// Each run's transcript is the reference's.
    pub fn follow(
        &self,
        reference: &mut dyn Program,
        setup: &Setup,
        prompts: &[String],
        end_input: bool,
    ) -> Result<Vec<Run>> {
        let reading = prompts::read(&self.passages, prompts);
        let mut found = Vec::new();
        for (passage, guessed) in self.passages.iter().zip(&reading.typed_from) {
            reference.set_up(&Setup { args: passage.args.clone(), ..setup.clone() })?;
            found.extend(follow::runs(passage, guessed, reference, end_input)?);
        }
        Ok(found)
    }
}

impl Run {
    /// Where the handout and the reference differ, but for the values that `golden` leaves open.
    pub fn disagreements(&self, golden: &str) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        let told = self.disagreements.iter().filter_map(|disagreement| disagreement.told(golden));
        told.filter(|told| seen.insert(told.clone())).take(MOST_REMARKS).collect()
    }

    /// Each typed line after its prompt, for the review.
    pub fn typed_input(&self) -> String {
        let entries = self
            .transcript
            .steps
            .iter()
            .zip(&self.transcript.typed)
            .map(|(step, typed)| format!("\n  {}«{typed}»", step.text.rsplit('\n').next().unwrap_or_default()));
        match self.transcript.typed.len() {
            0 => "Nothing was taken for typed input.".to_owned(),
            _ => format!("Taken for typed input:{}", shorten(&entries.collect::<String>(), 3000)),
        }
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}

fn quoted(line: &str) -> String {
    format!("`{}`", one_line(&shorten(line.trim(), 120)))
}

fn prompt_option(prompt: &str) -> String {
    format!("--prompt {}", shell_word(prompt.trim()))
}

/// `typed_from` gives for each line the byte at which typed input begins, if any does.
fn transcript(lines: &[String], typed_from: &[Option<usize>]) -> Transcript {
    let step = |text| Step { text, stop: Stop::Waiting, took_keys: false };
    let (mut transcript, mut screen) = (Transcript { steps: Vec::new(), typed: Vec::new() }, String::new());
    for (line, from) in lines.iter().zip(typed_from) {
        let Some((prompt, typed)) = from.map(|from| line.split_at(from)) else {
            screen.extend([line, "\n"]);
            continue;
        };
        transcript.steps.push(step(std::mem::take(&mut screen) + prompt));
        transcript.typed.push(typed.trim_start().to_owned());
    }
    transcript.steps.push(step(screen.trim_end().to_owned()));
    transcript
}
