//! Shares games out among the players.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;

use anyhow::Result;

use crate::judge::learn::Dialect;
use crate::judge::plan::{Action, Script};
use crate::judge::play::{Record, play};
use crate::judge::position::Rules;
use crate::judge::{Options, Player};
use crate::run::{Limit, Pace, Stop};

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
    pub fn play<P: Player, T: Send>(
        &self,
        players: &mut [P],
        scripts: &[Script],
        keep: impl Fn(Record) -> T + Sync,
    ) -> Result<Vec<T>> {
        let next = AtomicUsize::new(0);
        let hangs: [AtomicUsize; 5] = Default::default();
        let work = |player: &mut P| -> Result<Vec<(usize, T)>> {
            let mut kept = Vec::new();
            while !(self.options.out_of_time)() {
                let index = next.fetch_add(1, Relaxed);
                let Some(script) = scripts.get(index) else { break };
                let hangs = &hangs[family(self.rules, script)];
                if hangs.load(Relaxed) < MOST_HANGS {
                    let record = play(player, self.pace, self.dialect, self.rules, script)?;
                    // What is typed after the end is our own doing, and so is whatever comes of it.
                    let is_hang = |stop: &Stop| matches!(stop, Stop::Limited(limit) if *limit != Limit::Output);
                    hangs.fetch_add(
                        usize::from(record.turns.last().is_some_and(|turn| is_hang(&turn.last_reply().stop))),
                        Relaxed,
                    );
                    kept.push((index, keep(record)));
                }
                (self.options.on_game)(self.planned);
            }
            Ok(kept)
        };
        let (first, others) = players.split_first_mut().expect("there is a player");
        let mut all = thread::scope(|scope| -> Result<_> {
            let workers: Vec<_> = others.iter_mut().map(|player| scope.spawn(|| work(player))).collect();
            let mut all = work(first)?;
            for worker in workers {
                all.extend(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?);
            }
            Ok(all)
        })?;
        all.sort_by_key(|(index, _)| *index);
        Ok(all.into_iter().map(|(_, kept)| kept).collect())
    }
}

/// Games that would hang for the same reason.
fn family(rules: Rules, script: &[Action]) -> usize {
    use crate::judge::plan::Mistake::Taken;
    match script.iter().find(|action| matches!(action, Action::Bad(_))) {
        Some(Action::Bad(Taken(_))) => 0,
        Some(_) => 1,
        None if crate::judge::plan::end_of(rules, script).is_dead() => 2,
        None => 3 + usize::from(script.len() == 9),
    }
}
