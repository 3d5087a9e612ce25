//! The judge against in-memory programs: generated bugs crossed with generated styles.

mod own_game;
mod simulated;
mod style;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use simulated::{Bug, LINES, Simulated};
use style::Style;

use super::finding::KINDS;
use super::{FaultKind, Judgement, Options, judge};
use crate::model::Pace;

fn judge_within(style: &Style, bug: Bug, most_games: usize) -> Judgement {
    let played = AtomicUsize::new(0);
    let options = Options {
        handout: None,
        exhaustive: false,
        pace: Pace::Quick,
        cases: &[],
        out_of_time: &|| played.load(Relaxed) >= most_games,
        on_game: &|_| {
            played.fetch_add(1, Relaxed);
        },
    };
    judge(&mut [Simulated::new(style.clone(), bug)], &options).unwrap()
}

fn failing_kinds(judgement: &Judgement) -> Vec<FaultKind> {
    let failures = judgement.findings.iter().filter(|finding| finding.is_failure());
    failures.map(|finding| KINDS.iter().find(|(_, kind, _)| *kind == finding.kind).unwrap().0).collect()
}

/// Judges each bug in `styles` different styles, and wants exactly one finding, of one of the kinds given.
fn check(
    cases: impl IntoIterator<Item = (Bug, &'static [FaultKind])>,
    styles: usize,
    suits: impl Fn(&Style, Bug) -> bool,
) {
    let mut seeds = 0..;
    let mut misses = Vec::new();
    for (bug, kinds) in cases {
        for seed in seeds.by_ref().filter(|&seed| suits(&Style::generate(seed), bug)).take(styles) {
            let style = Style::generate(seed);
            let judgement = judge_within(&style, bug, usize::MAX);
            let is_right = match failing_kinds(&judgement)[..] {
                [] => kinds.is_empty() && judgement.doubts.is_empty(),
                [kind] => kinds.contains(&kind),
                _ => false,
            };
            if !is_right {
                let findings = judgement
                    .findings
                    .iter()
                    .filter(|found| found.is_failure())
                    .map(|found| (&found.message, &found.screen));
                let said: Vec<_> =
                    findings.chain(judgement.doubts.iter().map(|doubt| (&doubt.reason, &doubt.transcript))).collect();
                misses.push(format!("{bug:?}, seed {seed}: {said:?}\n{style:?}"));
            }
        }
    }
    assert!(misses.is_empty(), "{} misjudged:\n\n{}", misses.len(), misses[..misses.len().min(5)].join("\n\n"));
}

fn triples() -> impl Iterator<Item = [usize; 3]> {
    (0..9).flat_map(|a| (a + 1..9).flat_map(move |b| (b + 1..9).map(move |c| [a, b, c])))
}

#[test]
fn every_correct_program_passes() {
    check([(Bug::None, &[][..])], 600, |_, _| true);
}

#[test]
fn each_dropped_line_is_caught_for_each_player() {
    let whole = (0..2).flat_map(|side| LINES.map(|line| Bug::DropsLine { side, line }));
    check(whole.map(|bug| (bug, &[FaultKind::MissedWin][..])), 8, |_, _| true);
    let at_a_cell = (0..2).flat_map(|side| {
        LINES.into_iter().flat_map(move |line| line.map(|cell| Bug::DropsLineAt { side, line, cell }))
    });
    check(at_a_cell.map(|bug| (bug, &[FaultKind::MissedWin][..])), 2, |_, _| true);
}

#[test]
fn each_false_line_is_caught_for_each_player() {
    let bugs = triples()
        .filter(|cells| !LINES.contains(cells))
        .flat_map(|cells| [0, 1].map(|side| Bug::FalseLine { side, cells }));
    check(bugs.map(|bug| (bug, &[FaultKind::FalseWin][..])), 2, |_, _| true);
}

#[test]
fn wrong_endings_are_caught() {
    let cases: [(Bug, &[FaultKind]); 6] = [
        (Bug::NeverTies, &[FaultKind::MissedTie]),
        (Bug::TiesInSilence, &[FaultKind::MissedTie]),
        (Bug::TieBeforeWin, &[FaultKind::FalseTie]),
        (Bug::TiesAfterEight, &[FaultKind::FalseTie]),
        (Bug::TieGoesToLastMover, &[FaultKind::FalseWin]),
        (Bug::NamesTheLoser, &[FaultKind::WrongWinner]),
    ];
    check(cases, 30, |style, bug| match bug {
        // A number or a name is evidence only where the prompts use it too.
        Bug::NamesTheLoser => {
            style.language.shows_a_wrong_winner
                && !style.takes_turns_to_start
                && [style.prompt_label, style::Label::Mark, style::Label::TitledMark].contains(&style.winner_label)
        }
        Bug::TieGoesToLastMover => style.language.shows_a_wrong_winner,
        _ => true,
    });
}

#[test]
fn mishandled_moves_are_caught() {
    let cases: [(Bug, &[FaultKind]); 8] = [
        (Bug::Overwrites, &[FaultKind::OccupiedAccepted]),
        (Bug::ChecksOnlyOnce, &[FaultKind::OccupiedAccepted]),
        (Bug::TakenCostsTheTurn, &[FaultKind::TurnLost]),
        (Bug::RangeCostsTheTurn, &[FaultKind::TurnLost]),
        (Bug::RefusalCountsAsMove, &[FaultKind::TurnLost]),
        (Bug::WrapsRound, &[FaultKind::InvalidAccepted]),
        (Bug::CrashesOutOfRange, &[FaultKind::Crash]),
        (Bug::SpinsOnTaken, &[FaultKind::Hang]),
    ];
    // The second of two bad entries never reaches a program that swallows a line.
    check(cases, 25, |style, bug| bug != Bug::ChecksOnlyOnce || !style.swallows_after_refusal);
    check((0..9).map(|cell| (Bug::Refuses(cell), &[FaultKind::LegalRefused][..])), 6, |_, _| true);
    check((0..9).map(|cell| (Bug::DrawsWrongly { cell }, &[FaultKind::WrongBoard][..])), 6, |_, _| true);
}

#[test]
fn what_only_a_quick_game_shows_is_not_held_against_the_program() {
    check([(Bug::OnlyWhenQuick, &[][..])], 10, |_, _| true);
}

#[test]
fn a_finding_comes_with_a_shortest_game() {
    let is_plain = |style: &Style| {
        style.questions.is_empty()
            && style.scheme == super::learn::Scheme::Spot { first: 1 }
            && !style.is_numpad
            && style.marks[0] == "X"
            && !style.takes_turns_to_start
    };
    let style = (0..).map(Style::generate).find(is_plain).unwrap();
    let judgement = judge_within(&style, Bug::DropsLine { side: 0, line: [2, 5, 8] }, usize::MAX);
    assert_eq!(judgement.findings[0].message, "X completed the right column, but the game asked for another move.");
    assert_eq!(judgement.findings[0].input.len(), 5);
    let judgement = judge_within(&style, Bug::FalseLine { side: 1, cells: [0, 1, 5] }, usize::MAX);
    assert_eq!(judgement.findings[0].input.len(), 6);
}

#[test]
fn an_unfinished_plan_is_unsure_and_says_how_far_it_got() {
    for (seed, games) in (0..200).zip([1, 3, 8, 20].into_iter().cycle()) {
        let judgement = judge_within(&Style::generate(seed), Bug::None, games);
        assert_eq!(failing_kinds(&judgement), [], "seed {seed}");
        assert!(judgement.ran_out_of_time);
        assert!(judgement.doubts.iter().any(|doubt| doubt.reason.contains(&format!("only {games} of"))), "seed {seed}");
    }
}
