//! Reads the record of one game, and names the first thing that went wrong in it.

mod ending;
mod mistakes;
mod phrases;
mod winner;

pub use phrases::Phrases;

use super::finding::{Area, FaultKind};
use super::learn::Dialect;
use super::plan::{Action, Mistake};
use super::play::{BoardChange, Record, Turn};
use super::position::{CELL_NAMES, Outcome, Position, Rules};
use crate::model::{Lack, Limit, Stop};

#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    /// `None` when the evidence allows an innocent reading too.
    pub kind: Option<FaultKind>,
    pub area: Area,
    pub message: String,
    /// The turn at which the game went wrong, and how many typed lines it takes to show it.
    pub turn: usize,
    pub lines_typed: usize,
    pub position: Position,
    pub game_has_ended: bool,
    pub change: BoardChange,
}

pub struct Assessor<'a> {
    pub dialect: &'a Dialect,
    pub phrases: &'a Phrases,
    pub tie_line_is_prescribed: bool,
}

struct TurnInGame<'a> {
    assessor: &'a Assessor<'a>,
    record: &'a Record,
    index: usize,
    turn: &'a Turn,
}

enum Assessment {
    GoesOn,
    /// The game is rightly over, or nothing more can be learned from it.
    Done,
    Wrong(Fault),
}

impl Assessor<'_> {
    pub fn first_fault(&self, record: &Record) -> Option<Fault> {
        for (index, turn) in record.turns.iter().enumerate() {
            let at = TurnInGame { assessor: self, record, index, turn };
            let assessment = match turn.action {
                // Part of this entry may be what the last refusal swallows.
                Action::Bad(_) if self.phrases.swallows_after_refusal && at.follows_a_mistake() => Assessment::Done,
                Action::Bad(mistake) => at.read_mistake(mistake),
                Action::Move(cell) if at.earlier_mistake().is_some() => at.read_move_after_mistake(cell),
                Action::Move(cell) => at.read_move(cell),
            };
            match assessment {
                Assessment::GoesOn => {}
                Assessment::Done => return None,
                Assessment::Wrong(fault) => return Some(fault),
            }
        }
        // It played before, so a start that goes wrong now is chance: a clock, or a random choice.
        let position = Position::start(Rules::TwoPlayers);
        let message = format!("The program did not always reach its first move: {}", record.opening.stop.label());
        (!record.opening.is_waiting()).then_some(Fault {
            kind: None,
            area: Area::Turns,
            message,
            turn: 0,
            lines_typed: 0,
            position,
            game_has_ended: true,
            change: BoardChange::Nothing,
        })
    }
}

impl TurnInGame<'_> {
    fn fault(&self, kind: FaultKind, area: Area, message: String) -> Assessment {
        self.report(Some(kind), area, message)
    }

    fn report(&self, kind: Option<FaultKind>, area: Area, message: String) -> Assessment {
        let all_replies_count = self.turn.change == BoardChange::Moved || self.earlier_mistake().is_some();
        let lines_typed = self.turn.lines_typed[usize::from(all_replies_count)];
        let (turn, position, game_has_ended) = (self.index, self.turn.after, self.has_ended());
        Assessment::Wrong(Fault {
            kind,
            area,
            message,
            turn,
            lines_typed,
            position,
            game_has_ended,
            change: self.turn.change,
        })
    }

    fn mark(&self, side: usize) -> String {
        mark_name(self.record.marks, side)
    }

    fn next_turn(&self) -> Option<&Turn> {
        self.record.turns.get(self.index + 1)
    }

    fn follows_a_mistake(&self) -> bool {
        self.record.turns[..self.index].last().is_some_and(|turn| matches!(turn.action, Action::Bad(_)))
    }

    /// The last mistake before this turn.
    fn earlier_mistake(&self) -> Option<(Mistake, &Turn)> {
        self.record.turns[..self.index].iter().rev().find_map(|turn| match turn.action {
            Action::Bad(mistake) => Some((mistake, turn)),
            Action::Move(_) => None,
        })
    }

    fn breakdown(&self, stop: &Stop, area: Area, occasion: &str) -> Option<Assessment> {
        let (kind, what) = describe_breakdown(stop)?;
        Some(self.report(kind, area, format!("The program {what} {occasion}.")))
    }

    fn read_move(&self, cell: usize) -> Assessment {
        let Turn { before, after, change, .. } = *self.turn;
        let (view, mover) = (self.turn.view(), self.mark(before.to_move()));
        let chooser = if after.rules == Rules::Solo { "You" } else { &mover };
        let area = match after.outcome() {
            Some(Outcome::Won(_)) => Area::Wins,
            _ if after.is_dead() && after.rules == Rules::TwoPlayers => Area::Ties,
            _ => Area::Turns,
        };
        let occasion = || match area {
            Area::Wins => format!("when {mover} won, instead of announcing the winner and ending"),
            Area::Ties => "at a tie, instead of announcing it and ending".to_owned(),
            _ => format!("when the {} cell, which was free, was chosen", CELL_NAMES[cell]),
        };
        if !view.is_waiting()
            && let Some(reading) = self.breakdown(&view.stop, area, &occasion())
        {
            return reading;
        }
        if let Some(reading) = self.read_ending() {
            return reading;
        }
        let unread_rows = view.prose.iter().filter(|line| !line.has_words() && !line.tokens.is_empty()).count();
        let place = format!("{chooser} chose the {} cell", CELL_NAMES[cell]);
        let first_sight_is_wrong = self.turn.replies.len() == 1;
        match change {
            BoardChange::Moved => Assessment::GoesOn,
            BoardChange::Other if first_sight_is_wrong => self.read_wrong_board(&place),
            _ if view.boards.is_empty() && unread_rows > 0 => {
                self.report(None, Area::Board, format!("{place}, and the board that followed could not be read."))
            }
            _ if self.prompt_passed_on() => {
                let message = format!("{place} and play went on, but the board does not show the mark.");
                self.fault(
                    if view.boards.is_empty() || self.assessor.phrases.complains(view) {
                        FaultKind::LegalRefused
                    } else {
                        FaultKind::WrongBoard
                    },
                    Area::Board,
                    message,
                )
            }
            _ => self.fault(
                FaultKind::LegalRefused,
                Area::Turns,
                format!("{place}, which was free, but the move was refused."),
            ),
        }
    }

    /// Whether the prompt now addresses someone else than before this turn.
    fn prompt_passed_on(&self) -> bool {
        let earlier = self.index.checked_sub(1).map_or(&self.record.opening, |index| self.record.turns[index].view());
        let prompts = [earlier, self.turn.view()].map(|view| view.prose.iter().rfind(|line| !line.tokens.is_empty()));
        matches!(prompts, [Some(old), Some(new)] if old.shape == new.shape && old.tokens != new.tokens)
    }

    fn read_wrong_board(&self, place: &str) -> Assessment {
        let (dialect, marks, after) = (self.assessor.dialect, self.record.marks, self.turn.after);
        let boards = &self.turn.view().boards;
        if after.moves().any(|cell| boards.iter().any(|board| dialect.shows(board, after.after(cell), marks)))
            && marks[0] != marks[1]
        {
            return self.report(
                None,
                Area::Board,
                format!("{place}, and the program seems to have made the next move itself."),
            );
        }
        let board = boards.iter().rfind(|board| !dialect.shows(board, Position::start(after.rules), marks));
        let describe = |cell: usize| {
            let shown = board?[cell];
            let (is_right, wanted) = match after.owner(cell) {
                Some(side) => (dialect.layout.is_mark(shown, marks[side]), format!("show {}", self.mark(side))),
                None => (dialect.layout.is_free(shown, cell), "be free".to_owned()),
            };
            (!is_right).then(|| format!("the {} cell should {wanted}", CELL_NAMES[cell]))
        };
        let details: Vec<String> = (0..9).filter_map(describe).take(2).collect();
        self.fault(
            FaultKind::WrongBoard,
            Area::Board,
            format!("{place}, but the board is drawn wrongly: {}.", details.join(" and ")),
        )
    }
}

pub fn mark_name(marks: [char; 2], side: usize) -> String {
    let is_nameable =
        !marks[side].is_control() && !('\u{e000}'..='\u{f8ff}').contains(&marks[side]) && marks[side] < '\u{f0000}';
    if is_nameable { marks[side].to_string() } else { ["X", "O"][side].to_owned() }
}

/// The kind, and the words for it. A missing package is not the student's fault.
pub fn describe_breakdown(stop: &Stop) -> Option<(Option<FaultKind>, String)> {
    Some(match stop {
        Stop::Waiting | Stop::Exited(_) => return None,
        Stop::Crashed { lacks: Some(Lack::Package(name)), .. } => {
            (None, format!("needed the package {name}, which is not installed here,"))
        }
        Stop::Crashed { cause, .. } => (Some(FaultKind::Crash), format!("crashed ({cause})")),
        Stop::Limited(Limit::Output) => (Some(FaultKind::Hang), "printed without end".to_owned()),
        Stop::Limited(Limit::Cpu) => (Some(FaultKind::Hang), "ran on without asking for input".to_owned()),
        Stop::Limited(Limit::Wall) => (Some(FaultKind::Hang), "stopped responding".to_owned()),
        Stop::Limited(limit) => (Some(FaultKind::Crash), format!("had to be stopped ({})", limit.label())),
    })
}
