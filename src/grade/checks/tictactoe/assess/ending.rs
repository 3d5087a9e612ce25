//! Whether a game ended when and how it should have.

use super::phrases::{has_tie_word, has_win_word};
use super::{Assessment, Fault, TurnInGame, winner};
use crate::base::text::count;
use crate::checks::tictactoe::finding::{Area, FaultKind};
use crate::checks::tictactoe::play::BoardChange;
use crate::checks::tictactoe::position::{LINES, Outcome, Position, Rules};

impl TurnInGame<'_> {
    /// `None` if the game neither ended here nor should have.
    pub(super) fn read_ending(&self) -> Option<Assessment> {
        let (phrases, view, position) = (self.assessor.phrases, self.turn.view(), self.turn.after);
        // A last move that was refused has ended nothing.
        let was_refused = self.turn.change != BoardChange::Moved
            && !phrases.news(view).any(|line| phrases.is_ending(line))
            && (phrases.is_refusal(view)
                || (phrases.asks_for_a_move(view) && !phrases.says_win(view) && !phrases.declares_tie(view)));
        if position.outcome().is_some() {
            return (!was_refused).then(|| self.read_due_ending(position));
        }
        if !self.has_ended() {
            return self.read_win_without_a_line();
        }
        // Filling the last cell unasked is right, and so is calling a dead game a tie.
        Some(match position.filled().filter(|_| phrases.fills_last_cell && !position.is_dead()) {
            Some(filled) => match self.read_due_ending(filled) {
                Assessment::Wrong(fault) => Assessment::Wrong(Fault { position: filled, ..fault }),
                assessment => assessment,
            },
            None if position.is_dead() && !self.names_a_winner() && phrases.complains(view) => Assessment::Done,
            None => self.read_early_ending(position),
        })
    }

    /// Two signs must agree: the words, and that the next move found no game to join.
    pub(super) fn has_ended(&self) -> bool {
        let (phrases, view) = (self.assessor.phrases, self.turn.view());
        let play_went_on = self.next_turn().is_some_and(|next| next.change == BoardChange::Moved);
        let was_tested = self.next_turn().is_some() || self.turn.change != BoardChange::Moved;
        let says_so = || {
            phrases
                .news(view)
                .any(|line| (phrases.is_ending(line) && line.has_words()) || has_win_word(line) || has_tie_word(line))
        };
        !view.is_waiting() || (was_tested && !play_went_on && says_so())
    }

    /// It announced a result and played on.
    fn read_win_without_a_line(&self) -> Option<Assessment> {
        let (phrases, view, position) = (self.assessor.phrases, self.turn.view(), self.turn.after);
        let is_win = phrases.statement(view).any(|line| phrases.is_ending(line) && has_win_word(line));
        let is_tie = phrases.declares_tie(view)
            && phrases.statement(view).any(|line| phrases.is_ending(line))
            && !position.is_dead();
        (position.rules == Rules::TwoPlayers && (is_win || is_tie)).then(|| self.read_early_ending(position))
    }

    fn read_early_ending(&self, position: Position) -> Assessment {
        let (phrases, view) = (self.assessor.phrases, self.turn.view());
        let when = format!("after {}", count(position.marks(), "move"));
        if position.rules == Rules::Solo {
            return self.fault(
                FaultKind::WrongLength,
                Area::Turns,
                format!("The program ended {when}, but should go on until all nine spots are marked."),
            );
        }
        let mark = self.mark(self.turn.before.to_move());
        if phrases.says_win(view) && !phrases.declares_tie(view) || self.names_a_winner() {
            self.fault(
                FaultKind::FalseWin,
                Area::Wins,
                format!(
                    "A win was announced {when}, but {mark} had no three in a row, so the game should have gone on."
                ),
            )
        } else if position.is_dead() {
            self.fault(
                FaultKind::MissedTie,
                Area::Ties,
                "Nobody could win any more, and the game ended without announcing a tie.".into(),
            )
        } else if phrases.declares_tie(view)
            || phrases.ends_like_a_tie(view)
            || phrases.statement(view).any(has_tie_word)
        {
            self.fault(
                FaultKind::FalseTie,
                Area::Ties,
                format!("A tie was announced {when}, but the game could still be won."),
            )
        } else {
            self.fault(
                FaultKind::WrongLength,
                Area::Turns,
                format!("The game ended {when}, but nobody had won and the board was not full."),
            )
        }
    }

    fn read_due_ending(&self, position: Position) -> Assessment {
        match position.outcome() {
            Some(Outcome::Won(side)) => self.read_win(position, side),
            _ if position.rules == Rules::TwoPlayers => self.read_tie(),
            _ if self.asks_again() => self.fault(
                FaultKind::WrongLength,
                Area::Turns,
                "All nine spots were marked, but the program was still waiting for input after the game was over."
                    .into(),
            ),
            _ => Assessment::Done,
        }
    }

    /// Whether it wants another move in this same game, rather than a key, an answer, or the first move of the next.
    fn asks_again(&self) -> bool {
        let (phrases, view, dialect) = (self.assessor.phrases, self.turn.view(), self.assessor.dialect);
        let Some(extra) = &self.record.afterwards else { return false };
        if extra.change == BoardChange::Moved && extra.before.marks() < 9 {
            return true;
        }
        let marks_on = |board: &[char; 9]| (0..9).filter(|&cell| !dialect.layout.is_free(board[cell], cell)).count();
        let has_restarted =
            extra.reply().boards.last().is_some_and(|board| marks_on(board) <= 3) && !dialect.layout.blanks_vary;
        // A bare `>` may serve for "play again?" too.
        let prompt_is_telling = view.prose.last().is_some_and(|line| !line.tokens.is_empty());
        let is_silent = !phrases.complains(view);
        let took_a_tenth_move = extra.change != BoardChange::Unchanged
            && extra.reply().boards.last().is_some_and(|board| marks_on(board) == 9);
        phrases.asks_for_a_move(view)
            && !has_restarted
            && ((is_silent || took_a_tenth_move) && prompt_is_telling
                || phrases.is_refusal(extra.reply())
                || prompt_is_telling && phrases.asks_for_a_move(extra.reply()))
    }

    fn read_win(&self, position: Position, side: usize) -> Assessment {
        let (phrases, view) = (self.assessor.phrases, self.turn.view());
        let lines: Vec<&str> = position.lines_of(side).map(|line| LINES[line].1).collect();
        let deed = format!("{} completed the {}", self.mark(side), lines.join(" and the "));
        if self.asks_again() {
            let still =
                if phrases.says_win(view) { "and the win was announced, but the game still" } else { "but the game" };
            return self.fault(FaultKind::MissedWin, Area::Wins, format!("{deed}, {still} asked for another move."));
        }
        if phrases.declares_tie(view) || phrases.ends_like_a_tie(view) {
            let how = if phrases.statement(view).any(has_win_word) {
                "announced a tie as well as the win"
            } else {
                "called it a tie"
            };
            return self.fault(FaultKind::FalseTie, Area::Wins, format!("{deed}, but the game {how}."));
        }
        if !phrases.complains(view) {
            let kind = self.says_no_more().then_some(FaultKind::MissedWin);
            return self.report(kind, Area::Wins, format!("{deed}, but the game stopped without announcing a winner."));
        }
        let is_particular = |line: &crate::checks::tictactoe::view::Line| {
            !phrases.is_shared_ending(line)
                || has_win_word(line)
                || !winner::labels(line, self.record).is_empty()
                || line.numbers().next().is_some()
        };
        if !phrases.news(view).any(is_particular) {
            return self.report(None, Area::Wins, format!("{deed}, and the game ended just as it does after a tie."));
        }
        match winner::check(phrases, self.record, view, side) {
            winner::Naming::Fair => Assessment::Done,
            winner::Naming::Loser => self.fault(
                FaultKind::WrongWinner,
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
        last.is_none_or(|last| !last.is_waiting() && !self.assessor.phrases.complains(last))
    }

    fn names_a_winner(&self) -> bool {
        let (phrases, view) = (self.assessor.phrases, self.turn.view());
        winner::is_named(phrases, self.record, view)
            || phrases.ends_like_a_win(view) && phrases.statement(view).all(|line| phrases.is_word_for_word_a_win(line))
    }

    fn read_tie(&self) -> Assessment {
        let (phrases, view) = (self.assessor.phrases, self.turn.view());
        let state = "The board was full and nobody had three in a row";
        if self.asks_again() {
            let what = if phrases.declares_tie(view) {
                "and the tie was announced, but the game still asked for another move"
            } else {
                "but the game asked for another move instead of ending in a tie"
            };
            return self.fault(FaultKind::MissedTie, Area::Ties, format!("{state}, {what}."));
        }
        if self.names_a_winner() {
            return self.fault(FaultKind::FalseWin, Area::Ties, format!("{state}, but the game announced a winner."));
        }
        let is_its_own =
            |line: &crate::checks::tictactoe::view::Line| !phrases.is_word_for_word_a_win(line) || has_tie_word(line);
        if phrases.news(view).any(is_its_own) {
            return Assessment::Done;
        }
        // With no more than its usual closing line, a person should say whether that will do.
        let is_clear = self.says_no_more() && (!phrases.complains(view) || self.assessor.tie_line_is_prescribed);
        self.report(
            is_clear.then_some(FaultKind::MissedTie),
            Area::Ties,
            format!("{state}, but the game ended without announcing a tie."),
        )
    }
}
