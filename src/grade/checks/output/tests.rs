use super::*;

/// `way` is the rest of an `[[expect]]` table.
fn assert_verdicts(way: &str, text: &str, right: &[&str], wrong: &[&str]) {
    let expected = Expectation { text: text.to_owned(), ..toml::from_str(&format!("match = {way}")).unwrap() };
    right.iter().for_each(|output| assert!(expected.is_met_by(output), "{way}: {output:?}"));
    wrong.iter().for_each(|output| assert!(!expected.is_met_by(output), "{way}: {output:?}"));
}

#[test]
fn text_is_matched_as_classroom_and_vpl_match_it() {
    assert_verdicts("'exact'", "a\nb\n", &["\n a\r\nb"], &["a \nb", "A\nb", "a\nb\nc"]);
    assert_verdicts("'included'", "Sum: 7", &["Give two: Sum: 70"], &["sum: 7", "Sum:  7"]);
    assert_verdicts("'regex'", "^7$", &["7\n"], &["1\n7"]);
    assert_verdicts("'exact'\nkeep_space = true", "a", &["a", "a\n"], &[" a", "a\n\n"]);
    assert_verdicts("'ending'\nkeep_space = true", "a\n", &["ba\n"], &["ba", "a\n\n"]);
    assert_verdicts("'last-words'", "is Even.", &["4 IS even!\n"], &["is even now", "even", "this uneven"]);
}

#[test]
fn tokens_are_matched_as_kattis_matches_them() {
    assert_verdicts("'tokens'\nignore_case = true", "Yes 1.0\n", &["YES\n\n 1.0"], &["yes 1", "yes 1.0 0", "yes"]);
    assert_verdicts("'tokens'\nkeep_space = true", "a b\n", &["a b\n"], &["a b", "a  b\n", "A b\n"]);
    assert_verdicts("'tokens'\nrelative_tolerance = 0.01", "x 200", &["x 2.01e2"], &["x 203", "x nan", "y 200"]);
    assert_verdicts("'tokens'\nrelative_tolerance = 0.1\nabsolute_tolerance = 0.1", "0", &["-0.05"], &["0.2"]);
}

#[test]
fn numbers_are_matched_as_vpl_matches_them() {
    assert_verdicts("'numbers'", "3 2.0", &["a=3, b=2", "3\n2.00001 ."], &["3.0 2", "3 2.001", "1: 3 2", "3 - 2"]);
    assert_verdicts("'last-numbers'", "7", &["3 and 4 make 7"], &["7 is 3+ 4", "none"]);
}

#[test]
fn the_exit_status_counts_unless_any_will_do() {
    let step = |stop| Step { text: "7".into(), stop, took_keys: false };
    let rule =
        |exit| Rule { expect: vec![Expectation { exit, ..Expectation::new(Way::Exact, "7") }], ..Rule::default() };
    let (_, message) = fault(&rule(Exit::Status(0)), &step(Stop::Exited(1))).unwrap();
    assert_eq!(message, "Wrong answer: it exits with status 1, where 0 is due.");
    assert_eq!(fault(&rule(Exit::Any), &step(Stop::Exited(1))), None);
    let crash = Stop::Crashed { cause: "SIGSEGV".into(), lacks: None };
    assert_eq!(fault(&rule(Exit::Any), &step(crash)).unwrap().0, Kind::CRASH);
}
