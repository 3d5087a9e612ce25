//! Plays a list of games, until time runs out.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;

use crate::base::parallel::share_out;
use crate::checks::tictactoe::learn::Dialect;
use crate::checks::tictactoe::plan::{Action, Mistake, Script, end_of, mistakes_of};
use crate::checks::tictactoe::play::{Record, play};
use crate::checks::tictactoe::position::Rules;
use crate::checks::tictactoe::{Options, Program};
use crate::model::{Limit, Pace, Stop};

/// Each hang costs the whole time limit, and one is enough to show it. Legal games get a second, for a shorter example.
const MOST_HANGS: usize = 2;

pub struct Batch<'a> {
    pub options: &'a Options<'a>,
    pub pace: Pace,
    pub dialect: &'a Dialect,
    pub planned: usize,
}

impl Batch<'_> {
    /// What `keep` makes of each game that was played, in the order of `scripts`.
    pub fn play<P: Program, T: Send>(
        &self,
        players: &mut [P],
        scripts: &[Script],
        keep: impl Fn(Record) -> T + Sync,
    ) -> Result<Vec<T>> {
        let hangs: [AtomicUsize; 7] = Default::default();
        let kept = share_out(players, scripts, |player, script| {
            if (self.options.out_of_time)() {
                return Ok(None);
            }
            let hangs = &hangs[family(self.dialect.rules, script)];
            let record = (hangs.load(Relaxed) < MOST_HANGS)
                .then(|| play(player, self.pace, self.dialect, script))
                .transpose()?;
            (self.options.on_game)(self.planned);
            // What is typed after the end is our own doing, and so is whatever comes of it.
            let last_view = record
                .as_ref()
                .and_then(|record| record.unchecked_ending.as_ref().or(Some(record.turns.last()?.last_reply())));
            if last_view.is_some_and(|view| matches!(view.stop, Stop::Limited(limit) if limit != Limit::Output)) {
                hangs.fetch_add(if mistakes_of(script).is_empty() { 1 } else { MOST_HANGS }, Relaxed);
            }
            Ok(record.map(&keep))
        })?;
        Ok(kept.into_iter().flatten().collect())
    }
}

/// Games that would hang for the same reason.
fn family(rules: Rules, script: &[Action]) -> usize {
    match mistakes_of(script)[..] {
        [Mistake::Taken(_)] => 0,
        [Mistake::TooHigh(_)] => 1,
        [_] => 2,
        [_, _, ..] => 3,
        [] if end_of(rules, script).is_dead() => 4,
        [] => 5 + usize::from(script.len() == 9),
    }
}
