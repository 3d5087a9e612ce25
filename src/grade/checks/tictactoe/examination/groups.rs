//! One bug is one finding: groups the games that went wrong, and drops those that another group explains.

use std::collections::{BTreeMap, BTreeSet};

use super::FailedGame;
use crate::checks::tictactoe::finding::{Area, FaultKind};
use crate::checks::tictactoe::plan::{Action, Mistake};
use crate::checks::tictactoe::play::BoardChange;
use crate::checks::tictactoe::position::{LINES, Position, Rules};

pub struct Group {
    /// The shortest.
    pub game: FailedGame,
    /// What the other games of the group add to its message.
    pub addition: String,
}

fn won_lines(position: Position) -> impl Iterator<Item = usize> {
    position.lines_of(0).chain(position.lines_of(1))
}

fn has_taken_cell(game: &FailedGame) -> bool {
    game.script.iter().any(|action| matches!(action, Action::Bad(Mistake::Taken(_))))
}

fn mistakes_made(game: &FailedGame) -> usize {
    game.script.iter().take(game.fault.turn + 1).filter(|action| matches!(action, Action::Bad(_))).count()
}

pub fn of(mut games: Vec<FailedGame>, rules: Rules) -> Vec<Group> {
    // Where one bad entry is enough to go wrong, it is unclear which of two did.
    let fails_alone = |game: &FailedGame| {
        mistakes_made(game) == 1
            && game.fault.area == Area::BadMoves
            && game.fault.kind.is_some_and(|kind| !kind.is_advisory())
    };
    if games.iter().any(fails_alone) {
        games.retain(|game| {
            mistakes_made(game) < 2 || matches!(game.fault.kind, Some(FaultKind::Crash | FaultKind::Hang))
        });
    }
    let kinds: BTreeSet<FaultKind> = games.iter().filter_map(|game| game.fault.kind).collect();
    let legal_kinds: BTreeSet<FaultKind> =
        games.iter().filter(|game| game.fault.area != Area::BadMoves).filter_map(|game| game.fault.kind).collect();
    let missed =
        games.iter().filter(|game| game.fault.kind == Some(FaultKind::MissedWin) && game.fault.position.marks() < 9);
    let missed_lines: BTreeSet<usize> = missed.flat_map(|game| won_lines(game.fault.position)).collect();
    let any_of = |found: &BTreeSet<FaultKind>, wanted: &[FaultKind]| wanted.iter().any(|kind| found.contains(kind));
    let ends_early = games.iter().any(|game| {
        game.fault.position.outcome().is_none()
            && game.fault.area != Area::BadMoves
            && matches!(game.fault.kind, Some(FaultKind::FalseWin | FaultKind::FalseTie | FaultKind::WrongLength))
    });
    let play_is_broken = any_of(&legal_kinds, &[FaultKind::WrongBoard, FaultKind::LegalRefused])
        || games.iter().any(|game| game.fault.area == Area::Turns && game.fault.kind.is_some());

    games.retain(|game| {
        let position = game.fault.position;
        let is_missed_line = position.marks() == 9
            && game.fault.area == Area::Wins
            && won_lines(position).all(|line| missed_lines.contains(&line));
        let accepted = if has_taken_cell(game) { FaultKind::OccupiedAccepted } else { FaultKind::InvalidAccepted };
        let shows_later = matches!(game.script.get(game.fault.turn), Some(Action::Move(_)));
        let shows_by_ending = shows_later && game.fault.game_has_ended;
        let last_cell_was_filled = position.marks() > game.fault.turn + 1;
        match game.fault.kind {
            // A line that is never seen looks like a tie when it fills the board.
            Some(FaultKind::FalseTie) | None if is_missed_line => false,
            // A false win at the eighth move comes before the program would have filled the last cell.
            Some(FaultKind::WrongWinner) | None if last_cell_was_filled && kinds.contains(&FaultKind::FalseWin) => {
                false
            }
            Some(FaultKind::TurnLost | FaultKind::RemarkAccepted) if shows_by_ending && ends_early => false,
            Some(FaultKind::TurnLost | FaultKind::InvalidAccepted | FaultKind::OccupiedAccepted)
                if shows_later && legal_kinds.contains(&FaultKind::WrongBoard) =>
            {
                false
            }
            // A mark in the wrong cell makes or breaks lines.
            Some(FaultKind::MissedWin | FaultKind::FalseWin | FaultKind::FalseTie | FaultKind::WrongWinner)
                if game.fault.change != BoardChange::Moved =>
            {
                !legal_kinds.contains(&FaultKind::WrongBoard)
            }
            Some(FaultKind::TurnLost) => !kinds.contains(&accepted),
            None if play_is_broken => false,
            None if game.fault.area == Area::BadMoves => {
                !any_of(&kinds, &[FaultKind::OccupiedAccepted, FaultKind::InvalidAccepted, FaultKind::TurnLost])
            }
            _ => true,
        }
    });

    let mut groups: BTreeMap<_, Vec<FailedGame>> = BTreeMap::new();
    for game in games {
        // One breakdown on bad entries and one in legal play are two bugs; other kinds say enough by themselves.
        let place = match game.fault.kind {
            None => Some(game.fault.area),
            Some(FaultKind::Crash | FaultKind::Hang) if game.fault.area == Area::BadMoves && !play_is_broken => {
                Some(Area::BadMoves)
            }
            _ => None,
        };
        groups.entry((game.fault.kind, place)).or_default().push(game);
    }
    groups.into_values().filter_map(|group| summarise(group, rules)).collect()
}

fn summarise(mut group: Vec<FailedGame>, rules: Rules) -> Option<Group> {
    group.sort_by_key(|game| (game.fault.area == Area::BadMoves, game.fault.lines_typed));
    let game = group.first()?;
    let single_lines =
        group.iter().map(|other| won_lines(other.fault.position).collect::<Vec<_>>()).filter(|lines| lines.len() == 1);
    let mut others: BTreeSet<usize> = single_lines.flatten().collect();
    others.retain(|&line| won_lines(game.fault.position).all(|own| own != line));
    let names: Vec<&str> = others.iter().map(|&line| LINES[line].1).collect();
    let addition = match names.len() {
        _ if game.fault.kind != Some(FaultKind::MissedWin) || rules == Rules::Solo => String::new(),
        0 => String::new(),
        7 => " The same happens with every other line.".to_owned(),
        1 => format!(" The same happens with the {}.", names[0]),
        many => format!(" The same happens with the {} and the {}.", names[..many - 1].join(", the "), names[many - 1]),
    };
    Some(Group { game: group.swap_remove(0), addition })
}
