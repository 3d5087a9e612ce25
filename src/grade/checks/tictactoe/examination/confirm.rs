//! Nobody is accused on the strength of one game: it is shortened, and played again in a fresh process.

use anyhow::Result;

use super::groups::Group;
use super::{Examination, FailedGame};
use crate::base::text::shorten;
use crate::checks::tictactoe::assess::{Fault, mark_name};
use crate::checks::tictactoe::finding::{Area, FaultKind};
use crate::checks::tictactoe::plan::{self, Action};
use crate::checks::tictactoe::play::{Record, Turn};
use crate::checks::tictactoe::position::{Outcome, Position};
use crate::checks::tictactoe::view::Line;
use crate::checks::tictactoe::{Doubt, Judgement, Program, unplayable};
use crate::model::{Finding, Pace, Stop, Transcript};

/// A bug may show only for the side that chance lets start.
const REPLAYS: usize = 6;

impl Examination<'_> {
    /// Drops moves for as long as the same thing goes wrong.
    pub(super) fn shrink(&self, player: &mut dyn Program, game: &mut FailedGame) -> Result<()> {
        if game.fault.area == Area::BadMoves || matches!(game.fault.kind, None | Some(FaultKind::Hang)) {
            return Ok(());
        }
        'shorter: while !(self.options.out_of_time)() {
            let cell = |action: &Action| if let Action::Move(cell) = action { Some(*cell) } else { None };
            let moves: Vec<usize> = game.script.iter().take(game.fault.turn + 1).filter_map(cell).collect();
            let last = moves.len().saturating_sub(1);
            let pairs = (0..last).flat_map(|first| (first + 1..last).map(move |second| [first, second]));
            for dropped in pairs.chain((0..last).map(|only| [only, only])) {
                let kept: Vec<usize> =
                    (0..moves.len()).filter(|index| !dropped.contains(index)).map(|index| moves[index]).collect();
                let is_alike = |end: &Position| {
                    end.outcome().map(|o| o == Outcome::Full)
                        == game.fault.position.outcome().map(|o| o == Outcome::Full)
                };
                let Some(end) = Position::reached_by(self.rules, &kept).filter(is_alike) else { continue };
                // One more move shows whether play goes on.
                let script = plan::script(&kept.iter().copied().chain(end.moves().take(1)).collect::<Vec<_>>());
                let found = self.failure_in(&self.play(player, self.pace, &script)?);
                if let Some(shorter) =
                    found.filter(|found| found.fault.kind == game.fault.kind && found.fault.turn < game.fault.turn)
                {
                    *game = shorter;
                    continue 'shorter;
                }
            }
            break;
        }
        Ok(())
    }

    /// A win, a tie and a game with a mistake, which stand for all the clean games.
    pub(super) fn samples<'r>(&self, clean: &[&'r Record]) -> Vec<&'r Record> {
        let ends_in_a_tie = |record: &Record| plan::end_of(self.rules, &record.script).is_dead();
        let family = |record: &Record| if record.has_mistakes() { 2 } else { usize::from(ends_in_a_tie(record)) };
        // The latest, as whatever carries over from game to game has by then had its chance.
        let shortest = |wanted| {
            let candidates = clean.iter().copied().rev().filter(|record| family(record) == wanted);
            candidates.min_by_key(|record| record.script.len().max(3))
        };
        (0..3).filter_map(shortest).collect()
    }

    pub(super) fn is_reproduced(&self, quick: &Record, fresh: &Record) -> bool {
        let same_turn = |(a, b): (&Turn, &Turn)| {
            a.change == b.change && a.view().stop == b.view().stop && gist(&a.view().prose) == gist(&b.view().prose)
        };
        quick.turns.len() == fresh.turns.len()
            && quick.turns.iter().zip(&fresh.turns).all(same_turn)
            && self.failure_in(fresh).is_none()
    }

    /// Returns false if a quick game found what a fresh one does not.
    pub(super) fn confirm(&self, player: &mut dyn Program, group: Group, judgement: &mut Judgement) -> Result<bool> {
        let FailedGame { script, fault } = &group.game;
        let mut transcript = String::new();
        for _ in 0..if self.pace == Pace::Quick { 1 } else { REPLAYS } {
            let record = self.play(player, Pace::Fresh, script)?;
            transcript = unplayable::excerpt(&record.transcript);
            let Some(again) = self.assessor.first_fault(&record).filter(|again| again.kind == fault.kind) else {
                continue;
            };
            match finding(&record, &again) {
                Some(finding) => {
                    judgement.findings.push(Finding { message: finding.message + &group.addition, ..finding })
                }
                None => {
                    let lacks_a_package = record.transcript.stop().missing_package().is_some();
                    let doubt = Doubt::new(Some(again.area.check()), again.message, transcript);
                    judgement.doubts.push(Doubt { lacks_a_package, ..doubt })
                }
            }
            return Ok(true);
        }
        if !fault.kind.is_some_and(FaultKind::is_advisory) {
            let reason = format!("This happened once, but not when the game was played again: {}", fault.message);
            judgement.doubts.push(Doubt::new(Some(fault.area.check()), reason, transcript));
        }
        Ok(self.pace == Pace::Fresh)
    }
}

fn gist(lines: &[Line]) -> Vec<&str> {
    lines.iter().filter(|line| line.has_words()).map(|line| &*line.shape).collect()
}

/// The text of a crash may differ, as a warm runtime has a stack of its own.
pub fn transcripts_agree(quick: &Transcript, fresh: &Transcript) -> bool {
    let prose = |text: &str| text.lines().map(Line::new).collect::<Vec<_>>();
    quick.steps.len() == fresh.steps.len()
        && quick.steps.iter().zip(&fresh.steps).all(|(a, b)| {
            a.stop == b.stop && (a.stop != Stop::Waiting || gist(&prose(&a.text)) == gist(&prose(&b.text)))
        })
}

/// `None` for a doubt.
pub fn finding(record: &Record, fault: &Fault) -> Option<Finding> {
    let mut shown = record.transcript.clone();
    shown.steps.truncate(fault.lines_typed + 1);
    shown.typed.truncate(fault.lines_typed);
    let input = shown.typed.clone();
    // From the last prompt on.
    let first = shown.typed.len().saturating_sub(1);
    shown.steps.drain(..first);
    shown.typed.drain(..first);
    if !shown.typed.is_empty() {
        shown.steps[0].text = shown.steps[0].text.rsplit('\n').next().unwrap_or("").to_owned();
    }
    let cell = |cell: usize| fault.position.owner(cell).map_or(".".to_owned(), |side| mark_name(record.marks, side));
    let rows = [0, 3, 6].map(|row| [row, row + 1, row + 2].map(cell).join(" "));
    let grid = if fault.position.marks() == 0 { Vec::new() } else { rows.to_vec() };
    Some(Finding { input, grid, ..fault.kind?.finding(fault.area, &*fault.message, shorten(&shown.render(), 1500)) })
}
