//! Judges a tic-tac-toe program by the rules, whatever its wording. No process, file or clock is used here.
//!
//! `learn` finds out how the program talks, `play` records the games of `plan`, `assess` reads the records,
//! and `trial` turns what it finds into confirmed findings. `docs/judge.md` gives the reasons.

mod assess;
mod finding;
mod handout;
mod learn;
mod plan;
mod play;
mod position;
#[cfg(test)]
mod tests;
mod trial;
mod unplayable;
mod view;
mod words;

use std::collections::BTreeSet;

use anyhow::Result;
pub use finding::{Area, Finding, Kind};
pub use plan::{Action, Mistake};
use serde::{Deserialize, Serialize};
use ttt::Variant;

use crate::run::{Pace, Step};

/// A program that can be played. An error is a fault of the grader's, never of the program's.
pub trait Player: Send {
    /// Abandons any game in hand and begins a new one.
    fn start(&mut self, pace: Pace) -> Result<Step>;
    fn type_line(&mut self, line: &str) -> Result<Step>;
    fn end_input(&mut self) -> Result<Step>;
}

pub struct Options<'a> {
    pub variant: Option<Variant>,
    pub exhaustive: bool,
    /// The pace to try first. Whatever a quick pace finds is confirmed at a fresh one.
    pub pace: Pace,
    /// Games for which `Judgement::sound_actions` is wanted.
    pub examples: &'a [Vec<Action>],
    pub out_of_time: &'a (dyn Fn() -> bool + Sync),
    /// Told of each game played, with the number that are planned.
    pub on_game: &'a (dyn Fn(usize) + Sync),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub games: usize,
    /// The gravest first.
    pub findings: Vec<Finding>,
    /// What kept the judge from being sure.
    pub doubts: Vec<Doubt>,
    /// The parts of the game that were seen to work at least once.
    pub shown: BTreeSet<Area>,
    pub ran_out_of_time: bool,
    /// Quick games were seen to go as fresh ones do.
    pub quick_pace_is_sound: bool,
    /// For each example, how many of its actions were played rightly. Empty if nothing failed.
    pub sound_actions: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Doubt {
    pub reason: String,
    pub transcript: String,
    /// `None` if the whole program is in doubt.
    pub area: Option<Area>,
}

impl Doubt {
    /// Installing the package may settle it.
    pub fn is_about_a_package(&self) -> bool {
        self.reason.contains(NOT_INSTALLED)
    }
}

const NOT_INSTALLED: &str = "which is not installed here";

pub fn missing(package: &str) -> String {
    format!("the package {package}, {NOT_INSTALLED}")
}

/// Games are shared out among `players`, which must all be the same program.
pub fn judge<P: Player>(players: &mut [P], options: &Options) -> Result<Judgement> {
    if options.pace == Pace::Quick
        && let Some(judgement) = trial::hold(players, options, Pace::Quick)?
    {
        return Ok(judgement);
    }
    Ok(trial::hold(players, options, Pace::Fresh)?.unwrap_or_default())
}
