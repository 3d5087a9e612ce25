//! Whether a game ended when and how it should have.

use super::voice::{has_tie_word, has_win_word};
use super::{Fault, Reading, Scene, winner};
use crate::judge::finding::{Area, Kind};
use crate::judge::play::Sight;
use crate::judge::position::{LINES, Outcome, Position, Rules};
use crate::text::count;

impl Scene<'_> {
    /// `None` if the game neither ended here nor should have.
    pub(super) fn read_ending(&self) -> Option<Reading> {
        let (voice, view, position) = (self.assessor.voice, self.turn.view(), self.turn.after);
        // A last move that was refused has ended nothing.
        let was_refused = self.turn.sight != Sight::Moved
            && !voice.news(view).any(|line| voice.is_ending(line))
            && (voice.is_refusal(view)
                || (voice.asks_for_a_move(view) && !voice.says_win(view) && !voice.declares_tie(view)));
        if position.outcome().is_some() {
            return (!was_refused).then(|| self.read_due_ending(position));
        }
        if !self.has_ended() {
            return self.read_empty_boast();
        }
        // Filling the last cell unasked is right, and so is calling a dead game a tie.
        Some(match position.filled().filter(|_| voice.fills_last_cell && !position.is_dead()) {
            Some(filled) => match self.read_due_ending(filled) {
                Reading::Wrong(fault) => Reading::Wrong(Fault { position: filled, ..fault }),
                reading => reading,
            },
            None if position.is_dead() && !self.names_a_winner() && voice.complains(view) => Reading::Done,
            None => self.read_early_ending(position),
        })
    }

    /// Two signs must agree: the words, and that the next move found no game to join.
    pub(super) fn has_ended(&self) -> bool {
        let (voice, view) = (self.assessor.voice, self.turn.view());
        let play_went_on = self.next_turn().is_some_and(|next| next.sight == Sight::Moved);
        let was_tested = self.next_turn().is_some() || self.turn.sight != Sight::Moved;
        let says_so = || {
            voice
                .news(view)
                .any(|line| (voice.is_ending(line) && line.has_words()) || has_win_word(line) || has_tie_word(line))
        };
        !view.is_waiting() || (was_tested && !play_went_on && says_so())
    }

    /// It announced a result and played on.
    fn read_empty_boast(&self) -> Option<Reading> {
        let (voice, view, position) = (self.assessor.voice, self.turn.view(), self.turn.after);
        let is_win = voice.statement(view).any(|line| voice.is_ending(line) && has_win_word(line));
        let is_tie =
            voice.declares_tie(view) && voice.statement(view).any(|line| voice.is_ending(line)) && !position.is_dead();
        (position.rules == Rules::TwoPlayers && (is_win || is_tie)).then(|| self.read_early_ending(position))
    }

    fn read_early_ending(&self, position: Position) -> Reading {
        let (voice, view) = (self.assessor.voice, self.turn.view());
        let when = format!("after {}", count(position.marks(), "move"));
        if position.rules == Rules::Solo {
            return self.fault(
                Kind::WrongLength,
                Area::Turns,
                format!("The program ended {when}, but should go on until all nine spots are marked."),
            );
        }
        let mark = self.mark(self.turn.before.to_move());
        if voice.says_win(view) && !voice.declares_tie(view) || self.names_a_winner() {
            self.fault(
                Kind::FalseWin,
                Area::Wins,
                format!(
                    "A win was announced {when}, but {mark} had no three in a row, so the game should have gone on."
                ),
            )
        } else if position.is_dead() {
            self.fault(
                Kind::MissedTie,
                Area::Ties,
                "Nobody could win any more, and the game ended without announcing a tie.".into(),
            )
        } else if voice.declares_tie(view) || voice.ends_like_a_tie(view) || voice.statement(view).any(has_tie_word) {
            self.fault(
                Kind::FalseTie,
                Area::Ties,
                format!("A tie was announced {when}, but the game could still be won."),
            )
        } else {
            self.fault(
                Kind::WrongLength,
                Area::Turns,
                format!("The game ended {when}, but nobody had won and the board was not full."),
            )
        }
    }

    fn read_due_ending(&self, position: Position) -> Reading {
        match position.outcome() {
            Some(Outcome::Won(side)) => self.read_win(position, side),
            _ if position.rules == Rules::TwoPlayers => self.read_tie(),
            _ if self.asks_again() => self.fault(
                Kind::WrongLength,
                Area::Turns,
                "All nine spots were marked, but the program was still waiting for input after the game was over."
                    .into(),
            ),
            _ => Reading::Done,
        }
    }

    /// Whether it wants another move in this same game, rather than a key, an answer, or the first move of the next.
    fn asks_again(&self) -> bool {
        let (voice, view, dialect) = (self.assessor.voice, self.turn.view(), self.assessor.dialect);
        let Some(extra) = &self.record.afterwards else { return false };
        if extra.sight == Sight::Moved && extra.before.marks() < 9 {
            return true;
        }
        let marks_on = |board: &[char; 9]| (0..9).filter(|&cell| !dialect.layout.is_free(board[cell], cell)).count();
        let has_restarted =
            extra.reply().boards.last().is_some_and(|board| marks_on(board) <= 3) && !dialect.layout.blanks_vary;
        // A bare `>` may serve for "play again?" too.
        let prompt_is_telling = view.prose.last().is_some_and(|line| !line.tokens.is_empty());
        let is_silent = !voice.complains(view);
        let took_a_tenth_move =
            extra.sight != Sight::Unchanged && extra.reply().boards.last().is_some_and(|board| marks_on(board) == 9);
        voice.asks_for_a_move(view)
            && !has_restarted
            && ((is_silent || took_a_tenth_move) && prompt_is_telling
                || voice.is_refusal(extra.reply())
                || prompt_is_telling && voice.asks_for_a_move(extra.reply()))
    }

    fn read_win(&self, position: Position, side: usize) -> Reading {
        let (voice, view) = (self.assessor.voice, self.turn.view());
        let lines: Vec<&str> = position.lines_of(side).map(|line| LINES[line].1).collect();
        let deed = format!("{} completed the {}", self.mark(side), lines.join(" and the "));
        if self.asks_again() {
            let still =
                if voice.says_win(view) { "and the win was announced, but the game still" } else { "but the game" };
            return self.fault(Kind::MissedWin, Area::Wins, format!("{deed}, {still} asked for another move."));
        }
        if voice.declares_tie(view) || voice.ends_like_a_tie(view) {
            let how = if voice.statement(view).any(has_win_word) {
                "announced a tie as well as the win"
            } else {
                "called it a tie"
            };
            return self.fault(Kind::FalseTie, Area::Wins, format!("{deed}, but the game {how}."));
        }
        if !voice.complains(view) {
            let kind = self.says_no_more().then_some(Kind::MissedWin);
            return self.report(kind, Area::Wins, format!("{deed}, but the game stopped without announcing a winner."));
        }
        let is_particular = |line: &crate::judge::view::Line| {
            !voice.is_shared_ending(line)
                || has_win_word(line)
                || !winner::labels(line, self.record).is_empty()
                || line.numbers().next().is_some()
        };
        if !voice.news(view).any(is_particular) {
            return self.report(None, Area::Wins, format!("{deed}, and the game ended just as it does after a tie."));
        }
        match winner::check(voice, self.record, view, side) {
            winner::Naming::Fair => Reading::Done,
            winner::Naming::Loser => self.fault(
                Kind::WrongWinner,
                Area::Wins,
                format!("{deed}, but the game named the other player as the winner."),
            ),
            winner::Naming::Unclear => {
                self.report(None, Area::Wins, format!("{deed}, and the game seems to name the other player."))
            }
        }
    }

    /// Whether it has ended, or ends without another word once it is given a key.
    fn says_no_more(&self) -> bool {
        let last = self.record.afterwards.as_ref().map(|extra| extra.reply());
        last.is_none_or(|last| !last.is_waiting() && !self.assessor.voice.complains(last))
    }

    fn names_a_winner(&self) -> bool {
        let (voice, view) = (self.assessor.voice, self.turn.view());
        winner::is_named(voice, self.record, view)
            || voice.ends_like_a_win(view) && voice.statement(view).all(|line| voice.is_word_for_word_a_win(line))
    }

    fn read_tie(&self) -> Reading {
        let (voice, view) = (self.assessor.voice, self.turn.view());
        let state = "The board was full and nobody had three in a row";
        if self.asks_again() {
            let what = if voice.declares_tie(view) {
                "and the tie was announced, but the game still asked for another move"
            } else {
                "but the game asked for another move instead of ending in a tie"
            };
            return self.fault(Kind::MissedTie, Area::Ties, format!("{state}, {what}."));
        }
        if self.names_a_winner() {
            return self.fault(Kind::FalseWin, Area::Ties, format!("{state}, but the game announced a winner."));
        }
        let is_its_own = |line: &crate::judge::view::Line| !voice.is_word_for_word_a_win(line) || has_tie_word(line);
        if voice.news(view).any(is_its_own) {
            return Reading::Done;
        }
        // With no more than its usual closing line, a person should say whether that will do.
        let is_clear = self.says_no_more() && (!voice.complains(view) || self.assessor.wording_is_fixed);
        self.report(
            is_clear.then_some(Kind::MissedTie),
            Area::Ties,
            format!("{state}, but the game ended without announcing a tie."),
        )
    }
}
