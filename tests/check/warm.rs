//! Warm runtimes change no verdict, and carry nothing from game to game.
//!
//! Most programs here pause for a second as they start, and quit if they find a trace of an earlier game. Fresh
//! processes cannot play the plan within the budget, so a pass shows that quick games were used and were clean.

use crate::program::{C, CPP, Example, JAVA, PYTHON};

const WITHIN_BUDGET: &[&str] = &["--jobs", "1", "--budget-seconds", "130"];

fn leaves_no_trace(example: Example, changes: &[(&str, &str)]) {
    example.expect(changes, WITHIN_BUDGET, &[]);
}

#[test]
fn c_globals_files_and_environment_start_afresh() {
    let start = r#"sleep(1); static int games; if (games++ || getenv("SEEN") || fopen("seen", "r")) return 9;
        putenv("SEEN=1"); fopen("seen", "w"); system("cls");"#;
    let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>";
    leaves_no_trace(C, &[("#include <stdio.h>", headers), ("printf(\"Welcome\\n\");", start)]);
}

#[test]
fn cpp_constructors_run_for_every_game() {
    let global =
        "#include <thread>\nstruct Pause { Pause() { std::this_thread::sleep_for(std::chrono::seconds(1)); } } pause_;";
    leaves_no_trace(CPP, &[("#include <string>", global)]);
}

#[test]
fn python_globals_modules_threads_and_files_start_afresh() {
    let start = r#"
import json, os, sys, threading, time
time.sleep(1)
if hasattr(json, "seen") or "seen" in globals() or os.path.exists("seen") or threading.active_count() > 1:
    sys.exit(9)
json.seen = seen = True
threading.Thread(target=threading.Event().wait, daemon=True).start()
os.system("echo >seen")
os.system("cls")"#;
    leaves_no_trace(PYTHON, &[("print(\"Welcome\")", start), ("        break", "        sys.exit()")]);
}

#[test]
fn java_static_fields_start_afresh_after_system_exit() {
    let changes = [
        ("static void show", "static int games;\n static void show"),
        ("String[] args)", "String[] args) throws Exception"),
        ("System.out.println(\"Welcome\");", "Thread.sleep(1000); if (games++ > 0) return;"),
        ("                return;", "System.exit(0);"),
    ];
    leaves_no_trace(JAVA, &changes);
}

#[test]
fn java_threads_and_properties_start_afresh() {
    let start = r#"Thread.sleep(1000);
        if (System.setProperty("seen", "yes") != null) return;
        new java.util.Timer(true);"#;
    let changes = [("String[] args)", "String[] args) throws Exception"), ("System.out.println(\"Welcome\");", start)];
    leaves_no_trace(JAVA, &changes);
}

#[test]
fn each_game_draws_its_own_random_numbers() {
    // With one seed for all games, half of the runs would never meet the bug.
    let python = ("    if won(mark):", "    if won(mark) and not unlucky:");
    let draw = ("moves = 0", "import random\nmoves, unlucky = 0, random.random() < 0.5");
    let Some(program) = PYTHON.changed(&[python, draw]) else { return };
    for _ in 0..4 {
        assert_ne!(program.result(&["--budget-seconds", "20"])["verdict"], "pass");
    }
}

#[test]
fn a_program_that_behaves_differently_when_warm_is_judged_cold() {
    let peek = "import sys\nif sys.stdout is not sys.__stdout__:\n    lines.pop()";
    PYTHON.expect(&[("print(\"Welcome\")", peek)], &[], &[]);
}

#[test]
fn warm_and_cold_find_the_same() {
    for example in [C, CPP, JAVA, PYTHON] {
        let Some(program) = example.changed(&[("2, 5, 8", "2, 5, 7"), ("moves < 9", "moves < 10")]) else { continue };
        let warm = program.result(&[]);
        assert_eq!(warm["verdict"], "fail");
        assert_eq!(warm, program.result(&["--cold"]));
    }
    let Some(advised) = C.changed(&[("return 0;\n        }", "return 7;\n        }")]) else { return };
    assert_eq!(advised.result(&[]), advised.result(&["--cold"]));
}
