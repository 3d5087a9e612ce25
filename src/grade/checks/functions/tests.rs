use super::*;
use crate::base::syntax::Syntax;

fn found(entry: &str, grammar: Grammar, text: &str) -> Option<Definition> {
    let functions = &Syntax::parse(grammar, text).unwrap().functions();
    find(&[prescribe(entry).unwrap()], &[Code { grammar, text, functions, unread: None }]).into_values().next()
}

#[test]
fn a_name_in_another_case_is_noted_unless_it_is_the_languages_custom() {
    let other_case = |grammar, text| found("markBoard", grammar, text).map(|found| found.other_case);
    assert_eq!(other_case(Grammar::C, "void markboard() { f(); }"), Some(Some("markboard".into())));
    assert_eq!(other_case(Grammar::C, "void markboard() { f(); } void markBoard() { f(); }"), Some(None));
    assert_eq!(other_case(Grammar::Python, "def mark_board(): f()"), Some(None));
    assert_eq!(other_case(Grammar::C, "void mark() { f(); }"), None);
}

#[test]
fn a_signature_binds_only_its_own_language_and_any_overload_may_meet_it() {
    const WANTED: &str = "public static boolean isTie(char[][] board)";
    let other = |grammar, text: &str| found(WANTED, grammar, text).unwrap().other_signature;
    let wrong = "class A { static int isTie() { return f(); } }";
    assert_eq!(other(Grammar::Java, wrong), Some(["static int isTie()".into(), WANTED.into()]));
    assert_eq!(other(Grammar::Java, &wrong.replace("A {", "A { boolean isTie(char b[][]) { return f(); }")), None);
    assert_eq!(other(Grammar::Python, "def is_tie(): return f()"), None);
}

#[test]
fn an_entry_is_a_name_or_a_signature() {
    for entry in ["area", "double area(double r);", "def area(r):", "fn area(r: f64) -> f64"] {
        assert_eq!(prescribe(entry).unwrap().name, "area");
    }
    assert_eq!(prescribe("double area(double r"), None);
}

#[test]
fn a_name_in_code_that_was_not_understood_is_not_called_missing() {
    let code = Code { grammar: Grammar::C, text: "", functions: &[], unread: Some("DEFINE(mark_board) { }") };
    let found = find(&["markBoard", "mark"].map(|name| prescribe(name).unwrap()), &[code]);
    assert_eq!(Vec::from_iter(found), [("markBoard".into(), Definition { is_unread: true, ..Definition::default() })]);
}
