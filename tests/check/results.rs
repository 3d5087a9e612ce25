//! Verdicts, exit codes, and what a finding tells.

use std::fs;
use std::process::Command;

use predicates::prelude::*;
use predicates::str::contains;

use crate::common::{grader, has, search_path};
use crate::program::{C, PYTHON, kinds_in, result_of};

const NO_RIGHT_COLUMN: (&str, &str) = ("{2, 5, 8}", "{1, 4, 7}");

/// The longer games are judged in memory, beside the judge.
#[test]
fn our_own_solo_game_passes_every_move() {
    let options = ["check", "--exhaustive", "--format", "json", "--variant", "solo", "--"];
    let result = result_of(grader().args(options).args([env!("CARGO_BIN_EXE_ttt"), "--variant", "solo"]));
    assert_eq!(result["verdict"], "pass", "{result:#}");
    assert_eq!(result["findings"], serde_json::json!([]));
    assert!(result["games"].as_u64().unwrap() >= 630);
}

#[test]
fn the_exit_code_tells_the_verdict() {
    let missing_package = ("board = list", "import no_such_package\nboard = list");
    for (example, changes, code) in [(C, &[][..], 0), (C, &[NO_RIGHT_COLUMN], 1), (PYTHON, &[missing_package], 3)] {
        let Some(program) = example.changed(changes) else { continue };
        program.check().assert().code(code);
    }
    grader().args(["check", "no-such-file.c"]).assert().code(2).stderr(contains("does not exist"));
}

#[test]
fn a_finding_has_a_sentence_a_shortest_game_and_a_command_that_replays_it() {
    let Some(program) = C.changed(&[NO_RIGHT_COLUMN]) else { return };
    let result = program.result(&[]);
    assert_eq!(result["schema"], 1);
    assert_eq!(kinds_in(&result, false), ["missed-win"].into());
    let finding = &result["findings"][0];
    assert_eq!(finding["message"], "X completed the right column, but the game asked for another move.");
    assert_eq!(finding["input"].as_array().unwrap().len(), 5);

    let replay =
        Command::new("sh").args(["-c", finding["replay"].as_str().unwrap()]).env("PATH", search_path()).output();
    assert!(String::from_utf8(replay.unwrap().stdout).unwrap().ends_with(finding["screen"].as_str().unwrap()));
}

#[test]
fn the_text_is_coloured_only_where_colour_is_wanted() {
    let Some(program) = C.changed(&[NO_RIGHT_COLUMN]) else { return };
    if !has(&["script"]) {
        return;
    }
    program.check().assert().stdout(contains("1. missed-win: X completed").and(contains("\x1b").not()));
    let at_a_terminal = |no_colour: &str| {
        let line = format!("'{}' check '{}'", env!("CARGO_BIN_EXE_ttt-grade"), program.0.path().display());
        let mut script = Command::new("script");
        script.args(["-qc", &line, "/dev/null"]).env("TERM", "xterm").env("NO_COLOR", no_colour);
        String::from_utf8(script.output().unwrap().stdout).unwrap()
    };
    assert!(at_a_terminal("").contains("\x1b[31mFAIL"));
    assert!(at_a_terminal("1").contains(": FAIL"));
}

#[test]
fn the_result_does_not_depend_on_the_number_of_jobs() {
    let Some(program) = C.changed(&[("{2, 5, 8}", "{2, 5, 7}")]) else { return };
    assert_eq!(program.result(&["--jobs", "1"]), program.result(&["--jobs", "3"]));
}

#[test]
fn a_bug_in_three_positions_needs_the_exhaustive_plan() {
    let blind_spot = ("if (won(mark))", "if (won(mark) && memcmp(board, \"XOXOOOX8X\", 9))");
    C.expect(&[blind_spot], &[], &[]);
    C.expect(&[blind_spot], &["--exhaustive"], &["missed-win"]);
}

#[test]
fn a_missing_package_is_named_and_not_blamed() {
    let Some(program) = PYTHON.changed(&[("board = list", "import no_such_package\nboard = list")]) else { return };
    let result = program.result(&[]);
    assert_eq!(result["verdict"], "unsure");
    assert!(result["reason"].as_str().unwrap().contains("no_such_package"), "{result:#}");
}

#[test]
fn an_unfinished_plan_is_unsure_and_says_how_much_was_played() {
    // Late in the game, so that finding the way in takes none of the budget.
    let pause = ("moves++;", "if (++moves == 5) usleep(100000);");
    let Some(program) = C.changed(&[pause]) else { return };
    let result = program.result(&["--cold", "--jobs", "1", "--budget-seconds", "3"]);
    assert_eq!(result["verdict"], "unsure");
    let played = format!("only {} of", result["games"]);
    assert!(result["reason"].as_str().unwrap().contains(&played), "{result:#}");
}

#[test]
fn departures_from_a_handout_are_advice_and_the_rules_are_still_judged() {
    let departures = [("char mark = 'X'", "char mark = 'O'"), ("\"%c, choose a spot: \", mark", "\"Your move: \"")];
    let Some(program) = C.changed(&[departures[0], departures[1], NO_RIGHT_COLUMN]) else { return };
    let result = program.result(&["--variant", "classic"]);
    assert_eq!(kinds_in(&result, false), ["missed-win"].into());
    assert!(kinds_in(&result, true).is_superset(&["wrong-first-player", "marker-not-named"].into()), "{result:#}");
    assert!(kinds_in(&program.result(&["--variant", "rowcol"]), true).contains("wrong-input-scheme"));
}

#[test]
fn a_file_that_needs_its_neighbour_is_not_blamed_for_being_given_alone() {
    let Some(program) = C.changed(&[("#include <stdio.h>", "#include \"board.h\"")]) else { return };
    fs::write(program.0.path().join("board.h"), "#include <stdio.h>\n").unwrap();
    grader().arg("check").arg(program.0.path().join("game.c")).assert().stderr(contains("give its folder"));
    program.check().assert().success();
}
