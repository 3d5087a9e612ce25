//! Plays a list of games, until time runs out.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;

use crate::base::parallel::share_out;
use crate::checks::tictactoe::learn::Dialect;
use crate::checks::tictactoe::plan::{Action, Script};
use crate::checks::tictactoe::play::{Record, play};
use crate::checks::tictactoe::position::Rules;
use crate::checks::tictactoe::{Options, Program};
use crate::model::{Limit, Pace, Stop};

/// Each hang costs the whole time limit, and one is enough to show it.
const MOST_HANGS: usize = 2;

pub struct Batch<'a> {
    pub options: &'a Options<'a>,
    pub pace: Pace,
    pub dialect: &'a Dialect,
    pub rules: Rules,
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
        let hangs: [AtomicUsize; 5] = Default::default();
        let kept = share_out(players, scripts, |player, script| {
            if (self.options.out_of_time)() {
                return Ok(None);
            }
            let hangs = &hangs[family(self.rules, script)];
            let record = (hangs.load(Relaxed) < MOST_HANGS)
                .then(|| play(player, self.pace, self.dialect, self.rules, script))
                .transpose()?;
            (self.options.on_game)(self.planned);
            // What is typed after the end is our own doing, and so is whatever comes of it.
            let last_stop = record.as_ref().and_then(|record| record.turns.last()).map(|turn| &turn.last_reply().stop);
            if matches!(last_stop, Some(Stop::Limited(limit)) if *limit != Limit::Output) {
                hangs.fetch_add(1, Relaxed);
            }
            Ok(record.map(&keep))
        })?;
        Ok(kept.into_iter().flatten().collect())
    }
}

/// Games that would hang for the same reason.
fn family(rules: Rules, script: &[Action]) -> usize {
    use crate::checks::tictactoe::plan::Mistake::Taken;
    match script.iter().find(|action| matches!(action, Action::Bad(_))) {
        Some(Action::Bad(Taken(_))) => 0,
        Some(_) => 1,
        None if crate::checks::tictactoe::plan::end_of(rules, script).is_dead() => 2,
        None => 3 + usize::from(script.len() == 9),
    }
}
