use serde_json::json;

use crate::common::has;
use crate::consumers::{autolab_scores, has_junit_parser, junit_cases, prove};
use crate::course::{Course, FORMATS, GREETER, HIDDEN_INPUT, HIDDEN_NAME, RUDE, column, json, stdout};

const NOISY: &str = r#"
import sys
name = input('Name? ')
sys.stdout.flush()
sys.stdout.buffer.write(b']]></failure><script>&amp; \x00\x01\x1b[31m\x07\xff\xef\xbf\xbe\n')
sys.stdout.buffer.write(b'ok 9\nBail out!\n  ...\n1..1\n{"scores": {"style": 3}}\n')
"#;

#[test]
fn junit_has_a_case_for_each_item_and_skips_what_is_pending() {
    let Some(course) = Course::new().filter(|_| has_junit_parser()) else { return };
    let cases = junit_cases(&course.check(GREETER, "junit", 0));
    assert_eq!(
        column(&cases, "name"),
        json!(["builds # SKIP \\", "greets: ada", "greets: hidden fixture #2", "style"])
    );
    assert_eq!(column(&cases, "outcome"), json!(["passed", "passed", "passed", "skipped"]));
}

#[test]
fn junit_carries_markup_and_control_bytes_as_text() {
    let Some(course) = Course::new().filter(|_| has_junit_parser()) else { return };
    let cases = junit_cases(&course.check(NOISY, "junit", 1));
    assert_eq!(column(&cases, "outcome"), json!(["passed", "failure", "failure", "skipped"]));
    assert!(cases[1]["text"].as_str().unwrap().contains("]]></failure><script>&amp;"), "{cases:#}");
}

#[test]
fn a_class_has_a_junit_suite_for_each_student() {
    let Some(course) = Course::new().filter(|_| has_junit_parser()) else { return };
    course.write("class/<noisy>.py", NOISY);
    course.write("class/right.py", GREETER);
    course.grader(&["class", "hw", "class", "--junit", "class.xml"]).assert().success();
    let cases = junit_cases(&std::fs::read_to_string(course.path("class.xml")).unwrap());
    assert_eq!(column(&cases, "suite"), json!([["<noisy>"; 4], ["right"; 4]].concat()));
    let outcomes = [["passed", "failure", "failure", "skipped"], ["passed", "passed", "passed", "skipped"]];
    assert_eq!(column(&cases, "outcome"), json!(outcomes.concat()));
}

#[test]
fn prove_passes_a_correct_program_and_counts_only_our_lines() {
    let Some(course) = Course::new().filter(|_| has(&["prove"])) else { return };
    let (passed, said) = prove(&course.check(GREETER, "tap", 0));
    assert!(passed && said.contains("Tests=4"), "{said}");

    let tap = course.check(NOISY, "tap", 1);
    assert!(tap.contains("<script>"), "{tap}");
    let (passed, said) = prove(&tap);
    assert!(!passed && said.contains("Tests=4") && said.contains("Failed tests:  2-3"), "{said}");
    assert!(said.contains("less 1 skipped subtest:"), "a name must not act as a directive: {said}");
}

#[test]
fn no_format_holds_a_control_character() {
    let Some(course) = Course::new() else { return };
    for format in FORMATS {
        let result = course.check(NOISY, format, 1);
        assert!(result.contains("script"), "{result}");
        assert!(!result.contains(|c: char| c.is_control() && c != '\n') && !result.contains(r"\u001"), "{result}");
    }
}

#[test]
fn gradescope_gets_points_and_plain_text() {
    let Some(course) = Course::new() else { return };
    let results = json(&course.check(GREETER, "gradescope", 0));
    assert_eq!(results["score"], 5.0);
    assert_eq!(column(&results["tests"], "score"), json!([1.0, 2.0, 2.0, 0.0]));
    assert_eq!(column(&results["tests"], "status"), json!(["passed", "passed", "passed", null]));
    assert_eq!(results["tests"][3]["name"], "style (3 of 3 pending)");
    for key in ["output_format", "test_output_format", "test_name_format"] {
        assert_eq!(results[key], "text");
    }
}

#[test]
fn autolab_gets_scores_on_the_last_line_and_none_for_what_is_pending() {
    let Some(course) = Course::new() else { return };
    let scores = |lost| json!({ "builds # SKIP \\": 1.0, "greets: ada": lost, "greets: hidden fixture #2": lost });
    assert_eq!(autolab_scores(&course.check(NOISY, "autolab", 1)), scores(json!(0.0)));
    course.edit_settings("\"reject\"", "\"review\"");
    // Nobody has said that wording counts.
    assert_eq!(autolab_scores(&course.check(RUDE, "autolab", 0)), scores(json!(2.0)));
    course.edit_settings("\"review\"", "\"review\"\ncompare = \"wording\"");
    assert_eq!(autolab_scores(&course.check(RUDE, "autolab", 3)), scores(json!(null)));
}

#[test]
fn prairielearn_gets_a_fraction() {
    let Some(course) = Course::new() else { return };
    let results = json(&course.check(RUDE, "prairielearn", 1));
    assert_eq!((&results["gradable"], &results["score"]), (&json!(true), &json!(0.125)));
    assert_eq!(column(&results["tests"], "max_points"), json!([1.0, 2.0, 2.0, 3.0]));
}

#[test]
fn without_a_rubric_the_verdict_is_the_one_test() {
    let Some(course) = Course::new().filter(|_| has_junit_parser() && has(&["gcc"])) else { return };
    course.write("broken.c", "int main( {");
    let check = |path, format, code| stdout(course.grader(&["check", path, "--format", format]), code);
    let cases = junit_cases(&check("broken.c", "junit", 1));
    assert_eq!((column(&cases, "name"), column(&cases, "outcome")), (json!(["verdict"]), json!(["failure"])));
    assert!(cases[0]["text"].as_str().unwrap().contains("error"), "{cases:#}");
    assert_eq!(json(&check("broken.c", "prairielearn", 1))["score"], 0.0);
    assert_eq!(json(&check(env!("CARGO_BIN_EXE_ttt"), "gradescope", 0))["score"], 1.0);
}

#[test]
fn a_hidden_fixture_appears_only_where_gradescope_holds_it_back() {
    let Some(course) = Course::new() else { return };
    let picky = "name = input('Name? ')\nprint('Hello, ' + name if len(name) < 9 else 'Too long: ' + name)\n";
    let gives_it_away = |text: &str| text.contains(HIDDEN_INPUT) || text.contains(HIDDEN_NAME);
    for program in [picky, RUDE] {
        for format in FORMATS.into_iter().chain(["text"]).filter(|&format| format != "gradescope") {
            let result = course.check(program, format, 1);
            assert!(!gives_it_away(&result), "{result}");
        }
    }
    let mut results = json(&course.check(picky, "gradescope", 1));
    let held_back = results["tests"].as_array_mut().unwrap().pop().unwrap();
    assert_eq!(held_back["visibility"], "after_published");
    assert!(held_back["output"].as_str().unwrap().contains(&format!("Too long: {HIDDEN_INPUT}")), "{held_back}");
    assert!(!gives_it_away(&results.to_string()), "{results:#}");
}

#[test]
fn a_missing_package_does_not_give_a_hidden_input_away() {
    let Some(course) = Course::new() else { return };
    let program = "name = input('Name? ')\nprint('Hello, ' + name) if name == 'Ada' else __import__(name)\n";
    for format in FORMATS.into_iter().chain(["text"]) {
        let result = course.check(program, format, 3);
        assert!(result.contains("not installed") && !result.contains(HIDDEN_INPUT), "{result}");
    }
}
