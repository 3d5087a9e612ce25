//! Whether a bad entry was refused. A message proves nothing: the board and the next mark do.

use super::{Assessment, TurnInGame, describe_breakdown};
use crate::base::text::count;
use crate::checks::tictactoe::finding::{Area, FaultKind};
use crate::checks::tictactoe::learn::Scheme;
use crate::checks::tictactoe::plan::{Action, Mistake};
use crate::checks::tictactoe::play::{BoardChange, Turn};
use crate::checks::tictactoe::position::{CELL_NAMES, Position, Rules};
use crate::checks::tictactoe::view::Line;
use crate::checks::tictactoe::words::QUIT;
use crate::model::Stop;

fn describe(mistake: Mistake, turn: &Turn) -> String {
    let typed = turn.typed.join(" ");
    match mistake {
        Mistake::Taken(cell) => format!("the {} cell ({typed}) was chosen again", CELL_NAMES[cell]),
        Mistake::TooLow(_) | Mistake::TooHigh(_) => format!("the out-of-range move {typed} was entered"),
        Mistake::Letter => "a letter was typed".to_owned(),
        Mistake::EndOfInput => "the input ended in the middle of a game".to_owned(),
    }
}

impl TurnInGame<'_> {
    /// Trouble with a letter, the end of input or a re-marked spot is advice, whatever form it takes.
    fn blame(&self, mistake: Mistake, kind: Option<FaultKind>, message: String) -> Assessment {
        let kind = match mistake {
            Mistake::Letter => Some(FaultKind::LetterTrouble),
            Mistake::EndOfInput => Some(FaultKind::EndOfInputTrouble),
            Mistake::Taken(_)
                if self.turn.before.rules == Rules::Solo
                    && !matches!(kind, Some(FaultKind::Crash | FaultKind::Hang)) =>
            {
                Some(FaultKind::RemarkAccepted)
            }
            _ => kind,
        };
        self.report(kind, Area::BadMoves, message)
    }

    fn read_breakdown(&self, mistake: Mistake, bad_turn: &Turn) -> Option<Assessment> {
        let (kind, what) = describe_breakdown(&self.turn.last_reply().stop)?;
        let remedy = if mistake == Mistake::EndOfInput { "stop" } else { "ask again" };
        Some(self.blame(
            mistake,
            kind,
            format!("The program {what} after {}; it should {remedy}.", describe(mistake, bad_turn)),
        ))
    }

    pub(super) fn read_mistake(&self, mistake: Mistake) -> Assessment {
        let what = describe(mistake, self.turn);
        if let Some(reading) = self.read_breakdown(mistake, self.turn) {
            return reading;
        }
        let is_waiting = self.turn.reply().is_waiting();
        match mistake {
            Mistake::EndOfInput if is_waiting => {
                self.blame(mistake, None, format!("The program kept asking after {what}; it should stop."))
            }
            Mistake::EndOfInput => Assessment::Done,
            _ if self.turn.change == BoardChange::Other => self.read_change(self.single_change(), mistake, self.turn),
            _ if is_waiting => Assessment::GoesOn,
            _ if self.took_an_offer() => Assessment::Done,
            _ => self.blame(
                mistake,
                Some(FaultKind::TurnLost),
                format!("The game ended after {what}; it should ask again."),
            ),
        }
    }

    fn took_an_offer(&self) -> bool {
        let mut so_far = self.record.turns[..=self.index].iter();
        so_far.any(|turn| matches!(turn.action, Action::Bad(_)) && !turn.typed.is_empty() && self.is_offered(turn))
    }

    /// Whether the program itself offers the entry, as in "0 to quit".
    fn is_offered(&self, bad_turn: &Turn) -> bool {
        let digits = bad_turn.typed[0].trim_start_matches('-');
        let is_low = matches!(bad_turn.action, Action::Bad(Mistake::TooLow(_)));
        let left_at_once = is_low && bad_turn.reply().stop == Stop::Exited(0) && !self.zero_is_a_mark();
        let steps = &self.record.transcript.steps[..bad_turn.lines_typed[0]];
        steps.iter().flat_map(|step| step.text.lines()).any(|text| {
            let line = Line::new(text);
            let names_it = line.numbers().any(|number| number == digits) && text.contains(&bad_turn.typed[0]);
            names_it && line.has_words() && (QUIT.is_in(&line.tokens) || left_at_once && line.tokens.len() > 3)
        })
    }

    fn zero_is_a_mark(&self) -> bool {
        self.record.marks.contains(&'0')
    }

    fn shows(&self, position: Position) -> bool {
        self.turn
            .last_reply()
            .boards
            .iter()
            .any(|board| self.assessor.dialect.shows(board, position, self.record.marks))
    }

    /// The cell of a mark that alone sets the board apart from how it was.
    fn single_change(&self) -> Option<usize> {
        let before = self.turn.before;
        (0..9).find(|&cell| {
            (0..2).map(|side| before.with(cell, side)).any(|changed| changed != before && self.shows(changed))
        })
    }

    /// Whether the good halves of what was typed since the last move add up to `cell`,
    /// as they may for a program that refuses one number at a time.
    fn could_be_made_up(&self, cell: usize) -> bool {
        let Scheme::Pair { .. } = self.assessor.dialect.scheme else { return false };
        let parts = |lines: &[String]| -> Vec<String> {
            lines.iter().flat_map(|line| line.split([' ', ','])).map(String::from).collect()
        };
        let earlier =
            self.record.turns[..self.index].iter().rev().take_while(|turn| matches!(turn.action, Action::Bad(_)));
        let typed: Vec<String> = earlier.chain([self.turn]).flat_map(|turn| parts(&turn.typed)).collect();
        parts(&self.assessor.dialect.lines_for(cell)).iter().all(|part| typed.contains(part)) && typed.len() > 2
    }

    /// `marked` is the cell that the bad entry itself is seen to have marked.
    fn read_change(&self, marked: Option<usize>, mistake: Mistake, bad_turn: &Turn) -> Assessment {
        let (before, what) = (self.turn.before, describe(mistake, bad_turn));
        match (marked, mistake) {
            (Some(cell), _) if before.owner(cell).is_none() && self.could_be_made_up(cell) => Assessment::Done,
            (Some(cell), Mistake::Taken(taken)) if cell == taken => self.blame(
                mistake,
                Some(FaultKind::OccupiedAccepted),
                format!("The mark was overwritten when {what}; the move should be refused."),
            ),
            (Some(cell), Mistake::TooLow(_) | Mistake::TooHigh(_) | Mistake::Letter) => {
                let message =
                    format!("The {} cell was marked after {what}; the entry should be refused.", CELL_NAMES[cell]);
                self.blame(mistake, Some(FaultKind::InvalidAccepted), message)
            }
            _ if self.took_an_offer() || self.single_change().is_some_and(|cell| self.could_be_made_up(cell)) => {
                Assessment::Done
            }
            _ => self.blame(mistake, None, format!("The board changed unexpectedly after {what}.")),
        }
    }

    pub(super) fn read_move_after_mistake(&self, cell: usize) -> Assessment {
        let Some((mistake, bad_turn)) = self.earlier_mistake() else { return Assessment::Done };
        let (before, what) = (self.turn.before, describe(mistake, bad_turn));
        let is_recovery = self.follows_a_mistake();
        if is_recovery && let Some(reading) = self.read_breakdown(mistake, bad_turn) {
            return reading;
        }
        let could_end = self.turn.after.outcome().is_some() || self.turn.after.is_dead() || self.fills_last_cell();
        // A move that is typed again may land in the next game.
        let board_is_wrong = self.turn.change == BoardChange::Other && (is_recovery || self.turn.replies.len() == 1);
        if !could_end && (self.has_ended() || !self.turn.last_reply().is_waiting()) && !board_is_wrong {
            let moves = count(
                if is_recovery && self.turn.change != BoardChange::Moved { before } else { self.turn.after }.marks(),
                "move",
            );
            let message = format!(
                "The game ended after only {moves}, because it used up a turn when {what}; a refused entry should not count."
            );
            return if describe_breakdown(&self.turn.last_reply().stop).is_some() {
                Assessment::Done
            } else {
                self.blame(mistake, Some(FaultKind::TurnLost), message)
            };
        }
        match self.turn.change {
            BoardChange::Moved if could_end => Assessment::Done,
            BoardChange::Moved => Assessment::GoesOn,
            BoardChange::Other if !is_recovery && self.shows(before.with(cell, 1 - before.to_move())) => {
                let message = format!("The players stopped taking turns after {what}.");
                self.blame(mistake, Some(FaultKind::TurnLost), message)
            }
            // Left-over numbers may have put the program out of step, which is our doing.
            _ if !is_recovery => Assessment::Done,
            BoardChange::Other => self.read_recovery_board(cell, mistake, bad_turn),
            _ if self.took_an_offer() => Assessment::Done,
            _ => self.blame(mistake, None, format!("The program took no more moves after {what}.")),
        }
    }

    fn fills_last_cell(&self) -> bool {
        let phrases = self.assessor.phrases;
        self.turn.after.filled().is_some() && phrases.fills_last_cell
    }

    fn read_recovery_board(&self, cell: usize, mistake: Mistake, bad_turn: &Turn) -> Assessment {
        let (before, what) = (self.turn.before, describe(mistake, bad_turn));
        let side = before.to_move();
        if self.shows(before.with(cell, 1 - side)) {
            let message =
                format!("{} lost the turn when {what}; the same player should be asked again.", self.mark(side));
            return self.blame(mistake, Some(FaultKind::TurnLost), message);
        }
        // The entry was taken without a new board, which only the next move brought out.
        let next_movers = if before.rules == Rules::Solo { [0, 0] } else { [1 - side, side] };
        let taken_in_silence = (0..9)
            .filter(|&other| other != cell && before.owner(other) != Some(side))
            .find(|&other| next_movers.into_iter().any(|mover| self.shows(before.with(other, side).with(cell, mover))));
        let overwritten = self.single_change().filter(|&other| mistake == Mistake::Taken(other));
        self.read_change(taken_in_silence.or(overwritten), mistake, bad_turn)
    }
}
