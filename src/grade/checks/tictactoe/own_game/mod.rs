//! A teacher's own game: how it takes moves and who starts, in place of a built-in handout's.

mod from_reference;
mod from_sample;
#[cfg(test)]
mod tests;

pub use from_reference::{Learned, learn_from_reference};
pub use from_sample::learn_from_sample;
use serde::{Deserialize, Serialize};

use super::plan::{Action, Mistake};
use super::position::Rules;
use crate::base::text::pattern;

/// As `game.toml` holds it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OwnGame {
    format: i64,
    /// How each cell is typed, row by row, with `\n` between the lines of one move. Empty if any way will do.
    moves: Vec<Vec<String>>,
    /// The mark that starts every game.
    pub(super) first: Option<char>,
    /// The answers, such as names, that come before the first move.
    pub(super) opening_lines: usize,
    /// It waits for Enter somewhere, so a fixture's blank lines are typed.
    pub(super) has_pauses: bool,
    one_player: bool,
}

/// The numbers and words of an entry, whatever parts them.
fn parts(entry: &str) -> Vec<String> {
    let parts = pattern!(r"(?:^|[\s,])(-\d+)|(\d+|[^\s\d[:punct:]]+)").captures_iter(entry);
    parts.filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str().to_lowercase())).collect()
}

impl OwnGame {
    pub const FORMAT: i64 = 1;
    pub(super) const ANY: OwnGame = OwnGame {
        format: OwnGame::FORMAT,
        moves: Vec::new(),
        first: None,
        opening_lines: 0,
        has_pauses: false,
        one_player: false,
    };

    fn with_moves(cells: &[String]) -> OwnGame {
        OwnGame { moves: cells.chunks(3).map(<[_]>::to_vec).collect(), ..OwnGame::ANY }
    }

    pub(super) fn rules(&self) -> Rules {
        if self.one_player { Rules::Solo } else { Rules::TwoPlayers }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> {
        self.moves.iter().flatten().map(String::as_str)
    }

    /// The setting that is wrong, and why.
    pub fn mistake(&self) -> Option<(&'static str, &'static str)> {
        let cells: std::collections::HashSet<_> = self.cells().map(parts).filter(|parts| !parts.is_empty()).collect();
        let is_a_board = cells.len() == 9 && self.moves.len() == 3 && self.moves.iter().all(|row| row.len() == 3);
        (!self.moves.is_empty() && !is_a_board).then_some(("moves", "give three rows of three moves, all different"))
    }

    pub fn render(&self) -> String {
        let rows: String = self.moves.iter().map(|row| format!("    {},\n", serde_json::json!(row))).collect();
        let first =
            self.first.map_or("# first = \"X\"".to_owned(), |mark| format!("first = {}", serde_json::json!(mark)));
        format!(
            "# Your game, as it was learned. Edit it, or delete it to have `ttt-grade record` learn it again.\n\
             format = {}\n\n\
             # How each cell is typed. \\n parts the lines of one move. With none, any way will do.\n\
             moves = [\n{rows}]\n\n\
             # The mark that starts every game.\n{first}\n\n\
             # How many answers, such as names, come before the first move.\nopening_lines = {}\n\n\
             # Whether it waits for Enter, so that a fixture's blank lines are typed.\nhas_pauses = {}\n\n\
             one_player = {}\n",
            OwnGame::FORMAT,
            self.opening_lines,
            self.has_pauses,
            self.one_player
        )
    }

    /// For the teacher to check.
    pub fn summary(&self) -> String {
        let shown = |row: &Vec<String>| {
            row.iter().map(|entry| format!("`{}`", entry.replace('\n', "` then `"))).collect::<Vec<_>>()
        };
        let rows: String = self.moves.iter().map(|row| format!("\n    {}", shown(row).join("  "))).collect();
        let first = self.first.map_or("either side may start".to_owned(), |mark| format!("{mark} starts"));
        format!("in your game {first}, and the cells are typed as{rows}")
    }

    /// Each entry after the opening, with the number of lines before it. `None` for one that is no move at all.
    pub(super) fn entries(&self, lines: &[String]) -> Vec<(Option<Action>, usize)> {
        let cells: Vec<Vec<String>> = self.cells().map(parts).collect();
        let wanted = cells.first().map_or(1, Vec::len);
        let (mut entries, mut taken, mut next) = (Vec::new(), [false; 9], self.opening_lines);
        while next < lines.len() {
            let (start, mut typed) = (next, parts(&lines[next]));
            next += 1;
            if typed.is_empty() && self.has_pauses {
                continue;
            }
            let rest = lines.get(next).map(|line| parts(line)).filter(|rest| typed.len() + rest.len() == wanted);
            if let Some(rest) = rest.filter(|_| typed.len() < wanted) {
                typed.extend(rest);
                next += 1;
            }
            let action = match cells.iter().position(|cell| *cell == typed) {
                Some(cell) if std::mem::replace(&mut taken[cell], true) => {
                    (!self.one_player).then_some(Action::Bad(Mistake::Taken(cell)))
                }
                Some(cell) => Some(Action::Move(cell)),
                None => off_the_board(&typed, &cells).map(Action::Bad),
            };
            entries.push((action, start));
        }
        entries
    }
}

/// A number or a letter where the game takes one, but not one of the game's.
fn off_the_board(typed: &[String], cells: &[Vec<String>]) -> Option<Mistake> {
    let rank = |part: &str| match part.parse::<i16>() {
        Ok(number) => Some((true, number)),
        Err(_) => (part.len() == 1).then(|| (false, part.as_bytes()[0].into())),
    };
    let is_known = |part: usize| cells.iter().any(|cell| cell.get(part) == typed.get(part));
    let part =
        (0..typed.len()).find(|&part| !is_known(part)).filter(|_| cells.first().map(Vec::len) == Some(typed.len()))?;
    let (ours, theirs) = (rank(&cells[0][part])?, rank(&typed[part])?);
    (ours.0 == theirs.0).then(|| if theirs < ours { Mistake::TooLow(part) } else { Mistake::TooHigh(part) })
}
