//! One bug is one finding: groups the games that went wrong, and drops those that another group explains.

use std::collections::{BTreeMap, BTreeSet};

use super::Case;
use crate::judge::finding::{Area, Kind};
use crate::judge::plan::{Action, Mistake};
use crate::judge::play::Sight;
use crate::judge::position::{LINES, Position, Rules};

pub struct Charge {
    /// The shortest.
    pub case: Case,
    /// What the other games of the group add to its message.
    pub addition: String,
}

fn won_lines(position: Position) -> impl Iterator<Item = usize> {
    position.lines_of(0).chain(position.lines_of(1))
}

fn has_taken_cell(case: &Case) -> bool {
    case.script.iter().any(|action| matches!(action, Action::Bad(Mistake::Taken(_))))
}

fn mistakes_made(case: &Case) -> usize {
    case.script.iter().take(case.fault.turn + 1).filter(|action| matches!(action, Action::Bad(_))).count()
}

pub fn bring(mut cases: Vec<Case>, rules: Rules) -> Vec<Charge> {
    // Where one bad entry is enough to go wrong, it is unclear which of two did.
    let fails_alone = |case: &Case| {
        mistakes_made(case) == 1
            && case.fault.area == Area::BadMoves
            && case.fault.kind.is_some_and(|kind| !kind.is_advisory())
    };
    if cases.iter().any(fails_alone) {
        cases.retain(|case| mistakes_made(case) < 2 || matches!(case.fault.kind, Some(Kind::Crash | Kind::Hang)));
    }
    let kinds: BTreeSet<Kind> = cases.iter().filter_map(|case| case.fault.kind).collect();
    let legal_kinds: BTreeSet<Kind> =
        cases.iter().filter(|case| case.fault.area != Area::BadMoves).filter_map(|case| case.fault.kind).collect();
    let missed =
        cases.iter().filter(|case| case.fault.kind == Some(Kind::MissedWin) && case.fault.position.marks() < 9);
    let missed_lines: BTreeSet<usize> = missed.flat_map(|case| won_lines(case.fault.position)).collect();
    let any_of = |found: &BTreeSet<Kind>, wanted: &[Kind]| wanted.iter().any(|kind| found.contains(kind));
    let ends_early = cases.iter().any(|case| {
        case.fault.position.outcome().is_none()
            && case.fault.area != Area::BadMoves
            && matches!(case.fault.kind, Some(Kind::FalseWin | Kind::FalseTie | Kind::WrongLength))
    });
    let play_is_broken = any_of(&legal_kinds, &[Kind::WrongBoard, Kind::LegalRefused])
        || cases.iter().any(|case| case.fault.area == Area::Turns && case.fault.kind.is_some());

    cases.retain(|case| {
        let position = case.fault.position;
        let is_missed_line = position.marks() == 9
            && case.fault.area == Area::Wins
            && won_lines(position).all(|line| missed_lines.contains(&line));
        let accepted = if has_taken_cell(case) { Kind::OccupiedAccepted } else { Kind::InvalidAccepted };
        let shows_later = matches!(case.script.get(case.fault.turn), Some(Action::Move(_)));
        let shows_by_ending = shows_later && case.fault.game_has_ended;
        let last_cell_was_filled = position.marks() > case.fault.turn + 1;
        match case.fault.kind {
            // A line that is never seen looks like a tie when it fills the board.
            Some(Kind::FalseTie) | None if is_missed_line => false,
            // A false win at the eighth move comes before the program would have filled the last cell.
            Some(Kind::WrongWinner) | None if last_cell_was_filled && kinds.contains(&Kind::FalseWin) => false,
            Some(Kind::TurnLost | Kind::RemarkAccepted) if shows_by_ending && ends_early => false,
            Some(Kind::TurnLost | Kind::InvalidAccepted | Kind::OccupiedAccepted)
                if shows_later && legal_kinds.contains(&Kind::WrongBoard) =>
            {
                false
            }
            // A mark in the wrong cell makes or breaks lines.
            Some(Kind::MissedWin | Kind::FalseWin | Kind::FalseTie | Kind::WrongWinner)
                if case.fault.sight != Sight::Moved =>
            {
                !legal_kinds.contains(&Kind::WrongBoard)
            }
            Some(Kind::TurnLost) => !kinds.contains(&accepted),
            None if play_is_broken => false,
            None if case.fault.area == Area::BadMoves => {
                !any_of(&kinds, &[Kind::OccupiedAccepted, Kind::InvalidAccepted, Kind::TurnLost])
            }
            _ => true,
        }
    });

    let mut groups: BTreeMap<_, Vec<Case>> = BTreeMap::new();
    for case in cases {
        // One breakdown on bad entries and one in legal play are two bugs; other kinds say enough by themselves.
        let place = match case.fault.kind {
            None => Some(case.fault.area),
            Some(Kind::Crash | Kind::Hang) if case.fault.area == Area::BadMoves && !play_is_broken => {
                Some(Area::BadMoves)
            }
            _ => None,
        };
        groups.entry((case.fault.kind, place)).or_default().push(case);
    }
    groups.into_values().filter_map(|group| charge(group, rules)).collect()
}

fn charge(mut group: Vec<Case>, rules: Rules) -> Option<Charge> {
    group.sort_by_key(|case| (case.fault.area == Area::BadMoves, case.fault.lines_typed));
    let case = group.first()?;
    let single_lines =
        group.iter().map(|other| won_lines(other.fault.position).collect::<Vec<_>>()).filter(|lines| lines.len() == 1);
    let mut others: BTreeSet<usize> = single_lines.flatten().collect();
    others.retain(|&line| won_lines(case.fault.position).all(|own| own != line));
    let names: Vec<&str> = others.iter().map(|&line| LINES[line].1).collect();
    let addition = match names.len() {
        _ if case.fault.kind != Some(Kind::MissedWin) || rules == Rules::Solo => String::new(),
        0 => String::new(),
        7 => " The same happens with every other line.".to_owned(),
        1 => format!(" The same happens with the {}.", names[0]),
        many => format!(" The same happens with the {} and the {}.", names[..many - 1].join(", the "), names[many - 1]),
    };
    Some(Charge { case: group.swap_remove(0), addition })
}
