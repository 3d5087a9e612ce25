//! In every labelled lab: change or drop one token that varies, accept all wording, and the run must not get its point.

use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::assignment::Assignment;
use crate::base::tokens::{Kind, tokens};
use crate::checks::transcript::{AnyProgram, Comparer};
use crate::model::scripted::{Console, Scripted};
use crate::model::{Case, Evidence, Pace};

const MUTATIONS_OF_A_LAB: u32 = 60;

/// A case, one of its screens, and a token's bytes there.
type Spot = (usize, usize, std::ops::Range<usize>);

/// The tokens of replies that some other fixture's transcript lacks. A label may be reworded.
fn varying(cases: &[Case]) -> Vec<Spot> {
    let texts = |text: &str| tokens(text).into_iter().map(|(_, token)| text[token].to_owned()).collect::<Vec<_>>();
    let shown: Vec<Vec<String>> = cases.iter().map(|case| texts(&case.golden.screens.join("\n"))).collect();
    let mut spots = Vec::new();
    for (index, case) in cases.iter().enumerate() {
        for (screen, text) in case.golden.screens.iter().enumerate() {
            let end = if screen + 1 < case.golden.screens.len() { text.rfind('\n').unwrap_or(0) } else { text.len() };
            for (kind, token) in tokens(&text[..end]) {
                let (word, rest) =
                    (text[token.clone()].to_owned(), text[token.end..].lines().next().unwrap_or_default());
                let is_a_label = kind != Kind::Number && rest.contains(|c: char| c.is_ascii_digit() || c == ':');
                let varies = shown.iter().any(|other| !other.contains(&word));
                if varies && !is_a_label && !".,:!".contains(&word) {
                    spots.push((index, screen, token));
                }
            }
        }
    }
    spots
}

fn changed(token: &str) -> String {
    match token.chars().find(char::is_ascii_digit) {
        Some(digit) => token.replacen(digit, if digit == '7' { "3" } else { "7" }, 1),
        None if token.starts_with(char::is_alphabetic) => "Quux".to_owned(),
        None => "~".to_owned(),
    }
}

/// Whether the mutated run gets its point from a program that is otherwise right, and with `is_reworded` in its own words.
fn gets_its_point(assignment: &Assignment, (case, screen, token): &Spot, drops: bool, is_reworded: bool) -> bool {
    let cases = &assignment.spec.cases;
    let mut screens: Vec<Vec<String>> = cases.iter().map(|case| case.golden.screens.clone()).collect();
    let text = &mut screens[*case][*screen];
    text.replace_range(token.clone(), &if drops { String::new() } else { changed(&text[token.clone()]) });
    for screens in screens.iter_mut().filter(|_| is_reworded) {
        screens.iter_mut().for_each(|text| *text = text.replace(": ", " then: "));
        screens[0].insert_str(0, "Welcome to my program\n");
    }
    // Fixtures may start alike, so they are told apart by the order in which they are played.
    let played = std::sync::atomic::AtomicUsize::new(0);
    let mut program = Scripted::new(|console: &mut Console| {
        let first = console("");
        let run = played.fetch_add(usize::from(first.is_none()), std::sync::atomic::Ordering::Relaxed)
            - usize::from(first.is_some());
        let (last, earlier) = screens[run % cases.len()].split_last()?;
        if first.is_none() {
            return console(&earlier[0]);
        }
        earlier[1..].iter().try_for_each(|text| console(text).map(drop)).map(|()| format!("{last}\n"))
    });
    let mut evidence = Evidence::default();
    let comparer = Comparer { cases, comparison: &assignment.spec.comparison, notation: &AnyProgram };
    comparer.compare(&mut program, Pace::Fresh, &mut evidence).unwrap();
    let name = &cases[*case].name;
    let lost: Vec<&String> =
        evidence.findings.iter().flat_map(|found| &found.mismatch).map(|lost| &lost.fixture).collect();
    assert!(lost.iter().all(|fixture| *fixture == name), "a right run is lost: {:?}", evidence.findings);
    lost.is_empty() && !evidence.issues.iter().any(|issue| !issue.cause.is_harmless() && issue.is_in(name))
}

#[test]
fn no_token_that_varies_is_wording() {
    for lab in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/labs/data")).unwrap() {
        let assignment = Assignment::open(&lab.unwrap().path()).unwrap();
        let mutations = (prop::sample::select(varying(&assignment.spec.cases)), any::<bool>(), any::<bool>());
        let config = Config { cases: MUTATIONS_OF_A_LAB, failure_persistence: None, ..Config::default() };
        let outcome = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha)).run(
            &mutations,
            |(spot, drops, is_reworded)| {
                let text = &assignment.spec.cases[spot.0].golden.screens[spot.1];
                prop_assert!(
                    !gets_its_point(&assignment, &spot, drops, is_reworded),
                    "{:?} in {text:?}",
                    &text[spot.2.clone()]
                );
                Ok(())
            },
        );
        assert!(outcome.is_ok(), "{}: {outcome:?}", assignment.name);
    }
}
