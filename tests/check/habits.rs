//! Things that beginners' programs do, and that other graders get wrong.

use crate::program::{C, CPP, JAVA, PYTHON, kinds_in};

#[test]
fn asking_for_a_tenth_move_is_a_missed_tie() {
    C.expect(&[("moves < 9", "moves < 10")], &[], &["missed-tie"]);
}

#[test]
fn a_letter_or_the_end_of_input_never_fails_a_program() {
    let Some(program) = PYTHON.changed(&[]) else { return };
    let result = program.result(&["--variant", "classic"]);
    assert_eq!(result["verdict"], "pass");
    assert_eq!(kinds_in(&result, true), ["letter-trouble", "end-of-input-trouble"].into());
    let lost = |item: &&serde_json::Value| item["status"] == "failed";
    assert_eq!(result["items"].as_array().unwrap().iter().find(lost), None);
}

#[test]
fn ignoring_what_scanf_returns_is_only_advice() {
    C.expect(&[("if (scanf(\"%d\", &spot) != 1) return 1;", "spot = 0; scanf(\"%d\", &spot);")], &[], &[]);
}

#[test]
fn a_new_scanner_for_each_move_is_a_normal_game() {
    JAVA.expect(&[("keyboard.nextInt()", "new Scanner(System.in).nextInt()")], &[], &[]);
}

#[test]
fn windows_line_ends_and_headers_cost_nothing() {
    let changes = [("#include <stdio.h>", "#include <stdio.h>\n#include <conio.h>"), ("\\n", "\\r\\n"), ("\n", "\r\n")];
    C.expect(&changes, &[], &[]);
}

#[test]
fn a_refusal_that_repeats_for_ever_is_a_hang() {
    CPP.expect(&[("if (spot < 1 ||", "while (spot < 1 ||")], &[], &["hang"]);
}

#[test]
fn a_segfault_at_a_win_is_a_crash() {
    C.expect(&[("printf(\"%c wins!\\n\", mark);", "*(volatile int *)0 = 0;")], &[], &["crash"]);
}

#[test]
fn an_index_that_wraps_round_is_an_accepted_invalid_move() {
    PYTHON.expect(&[("spot < 1 or ", "")], &[], &["invalid-accepted"]);
}

#[test]
fn a_computer_opponent_is_left_to_a_person() {
    let computer = "if (mark == 'O') for (spot = 1; board[spot - 1] > '9'; spot++); else if (scanf(";
    let Some(program) = C.changed(&[("if (scanf(", computer)]) else { return };
    assert_eq!(program.result(&[])["verdict"], "unsure");
}
