//! Two bugs at once, and what each costs.

use std::collections::BTreeMap;

use super::simulated::Bug;
use super::style::Style;
use super::{failing_kinds, judge_within, plain_style};
use crate::checks::tictactoe::{FaultKind, Judgement};

const BUGS: [Bug; 13] = [
    Bug::DropsLine { side: 0, line: [2, 5, 8] },
    Bug::FalseLine { side: 1, cells: [0, 1, 5] },
    Bug::NeverTies,
    Bug::TieBeforeWin,
    Bug::TieGoesToLastMover,
    Bug::NamesTheLoser,
    Bug::Overwrites,
    Bug::TakenCostsTheTurn,
    Bug::RangeCostsTheTurn,
    Bug::WrapsRound,
    Bug::TakesMinusOne,
    Bug::Refuses(6),
    Bug::DrawsWrongly { cell: 8 },
];

/// One of each pair takes away the very occasion for the other, or changes what it looks like.
const EXCLUSIVE: [[Bug; 2]; 5] = [
    [Bug::NeverTies, Bug::TieBeforeWin],
    [Bug::NeverTies, Bug::TieGoesToLastMover],
    [Bug::TieBeforeWin, Bug::TieGoesToLastMover],
    [Bug::Overwrites, Bug::TakenCostsTheTurn],
    [Bug::RangeCostsTheTurn, Bug::WrapsRound],
];

/// No game can be followed past such a cell, so a bug that needs it cannot be found. The score must still not rise.
fn blocks_a_cell(bug: Bug) -> bool {
    matches!(bug, Bug::Refuses(_) | Bug::DrawsWrongly { .. })
}

fn judge(style: &Style, bugs: &[Bug]) -> Judgement {
    judge_within(style, bugs, usize::MAX)
}

/// For each check, the share of its trials that passed.
fn shares(judgement: &Judgement) -> BTreeMap<String, f64> {
    let mut counts: BTreeMap<String, [f64; 2]> = BTreeMap::new();
    for trial in judgement.trials.all() {
        counts.entry(trial.check.name().to_owned()).or_default()[usize::from(trial.failed_by.is_empty())] += 1.0;
    }
    counts.into_iter().map(|(check, [failed, passed])| (check, passed / (failed + passed))).collect()
}

#[test]
fn a_second_bug_neither_hides_the_first_nor_raises_the_score() {
    let score = |judgement: &Judgement| shares(judgement).values().sum::<f64>();
    let mut misses = Vec::new();
    for style in [plain_style(), Style { draws_last_board: false, has_tally: true, ..plain_style() }] {
        let alone = BUGS.map(|bug| judge(&style, &[bug]));
        for (first, second) in
            (0..BUGS.len()).flat_map(|first| (first + 1..BUGS.len()).map(move |second| (first, second)))
        {
            let pair = [BUGS[first], BUGS[second]];
            let both = judge(&style, &pair);
            for (one, other) in [(first, second), (second, first)] {
                let may_hide = EXCLUSIVE.contains(&pair) || blocks_a_cell(BUGS[other]);
                let is_hidden = !failing_kinds(&alone[one]).iter().all(|kind| failing_kinds(&both).contains(kind));
                if (is_hidden && !may_hide) || score(&both) > score(&alone[one]) + 1e-9 {
                    misses.push(format!("{:?} in {pair:?}: {:?} {:?}", BUGS[one], failing_kinds(&both), shares(&both)));
                }
            }
        }
    }
    assert!(misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn one_mistake_costs_once() {
    let lost =
        |bug| Vec::from_iter(shares(&judge(&plain_style(), &[bug])).into_iter().filter(|(_, share)| *share < 1.0));
    assert_eq!(lost(Bug::DropsLine { side: 0, line: [2, 5, 8] }), [("wins".to_owned(), 11.0 / 12.0)]);
    assert_eq!(lost(Bug::TieBeforeWin), [("wins".to_owned(), 11.0 / 12.0)]);
    assert_eq!(lost(Bug::Overwrites), [("bad-moves".to_owned(), 3.0 / 4.0)]);
    let misdrawn = shares(&judge(&plain_style(), &[Bug::DrawsWrongly { cell: 8 }]));
    assert!(misdrawn["board"] < 1.0);
    assert_eq!([misdrawn["turns"], misdrawn["wins"], misdrawn["ties"]], [1.0; 3]);
}

#[test]
fn a_program_that_sees_no_win_earns_no_ties() {
    let judgement = judge(&plain_style(), &[Bug::SeesNoLine]);
    assert_eq!(failing_kinds(&judgement), [FaultKind::MissedWin]);
    assert_eq!((shares(&judgement)["wins"], shares(&judgement).get("ties")), (0.0, None));
}
