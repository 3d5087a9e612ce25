//! Each limit stops a program and is named. Every runaway here has a bound of its own, in case a limit fails.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use predicates::str::contains;
use rustix::process::{Pid, Signal, kill_process};

use crate::common::{grader, has};
use crate::play::{GREETING, assert_ends, c_main, greeter, java_main, play, play_with};

#[track_caller]
fn assert_stopped(body: &str, flags: &[&str], ending: &str) {
    if has(&["gcc"]) {
        let source = c_main(&format!(r#"puts("board"); {body}"#));
        assert_eq!(play_with(&[("game.c", &source)], flags, ""), format!("board\n{ending}\n"));
        assert_eq!(play(&[("game.c", greeter::C)], "Ann\n"), GREETING);
    }
}

#[test]
fn a_spin() {
    assert_stopped("while (clock() < 20 * CLOCKS_PER_SEC);", &["--cpu-seconds", "0.3"], "[time limit]");
}

#[test]
fn a_sleeper() {
    assert_stopped("sleep(30);", &["--wall-seconds", "0.3"], "[time limit: asleep]");
}

#[test]
fn time_for_which_the_grader_is_suspended_is_not_counted() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ttt-grade"));
    command.args("transcript --cpu-seconds 0.05 --wall-seconds 2 -- sleep 4.321".split(' '));
    let mut grader = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
    let is_program = |process: fs::DirEntry| {
        let words = fs::read_to_string(process.path().join("cmdline")).unwrap_or_default();
        words.split_once('\0').is_some_and(|(name, rest)| name.ends_with("sleep") && rest == "4.321\0")
    };
    while !fs::read_dir("/proc").unwrap().flatten().any(is_program) && grader.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(20));
    }
    kill_process(Pid::from_child(&grader), Signal::STOP).unwrap();
    thread::sleep(Duration::from_millis(3800));
    kill_process(Pid::from_child(&grader), Signal::CONT).unwrap();
    assert_eq!(grader.wait_with_output().unwrap().stdout, b"[exit 0]\n");
}

#[test]
fn a_memory_hog() {
    let body = "for (int i = 0; i < 400; i++) memset(malloc(1 << 20), 1, 1 << 20); sleep(5);";
    assert_stopped(body, &["--memory-mb", "50"], "[memory limit]");
}

#[test]
fn a_memory_hog_in_a_runtime() {
    let java =
        java_main("var all = new ArrayList<byte[]>(); for (int i = 0; i < 400; i++) all.add(new byte[1 << 20]);");
    let node =
        "const all = []; for (let i = 0; i < 400; i++) all.push(Buffer.alloc(1 << 20, 1)); setTimeout(Date, 5000)";
    let python = "import time\nall = [b'x' * (1 << 20) for _ in range(400)]\ntime.sleep(5)";
    for (tool, name, source) in [("javac", "Main.java", &*java), ("node", "a.js", node), ("python3", "a.py", python)] {
        if has(&[tool]) {
            assert_ends(&play_with(&[(name, source)], &["--memory-mb", "100"], ""), "[memory limit]");
        }
    }
}

#[test]
fn processes_without_end() {
    let body = "for (int i = 0; i < 8; i++) fork(); sleep(5);";
    assert_stopped(body, &["--processes", "20"], "[memory limit: too many processes]");
}

#[test]
fn one_big_file() {
    let body = r#"FILE *file = fopen("big", "w"); for (int i = 0; i < 8 << 20; i++) fputc(0, file);"#;
    assert_stopped(body, &["--file-mb", "1"], "[output limit: file size]");
}

#[test]
fn files_that_grow_a_little_with_each_move() {
    let source = "while read move; do head -c 100000 /dev/zero > $move; sleep 0.01; done";
    let moves: String = (0..200).map(|number| format!("{number}\n")).collect();
    assert_ends(&play_with(&[("run.sh", source)], &["--file-mb", "1"], &moves), "[output limit: file size]");
}

#[test]
fn a_flood_is_folded_and_its_start_is_kept() {
    if has(&["gcc"]) {
        let source = c_main(
            r#"int move; printf("Move? "); for (int i = 0; i < 1e6 && scanf("%d", &move) != 1; i++) puts("Try again");"#,
        );
        let transcript = play_with(&[("game.c", &source)], &["--output-kb", "1"], "x\n");
        let start = "Move? x\nTry again\nTry again\nTry again\n";
        assert_eq!(transcript, format!("{start}[the last line repeats 98 more times]\n[output limit]\n"));
    }
}

#[test]
fn a_flood_on_one_line_is_folded() {
    let transcript = play(&[("run.sh", "yes no | head -n 1000000 | tr '\\n' ' '")], "");
    assert!(transcript.starts_with("no no no ") && transcript.len() < 100, "{transcript:.200}");
    assert_ends(&transcript, "[output limit]");
}

#[test]
fn cursor_movement_cannot_blow_up_a_transcript() {
    let staircase = r"printf %20000s x; for step in $(seq 1000); do printf '\033[Bx'; done";
    let transcript = play(&[("run.sh", staircase)], "");
    assert!(transcript.len() < 2_000_000, "{} bytes", transcript.len());
    assert_ends(&transcript, "[exit 0]");

    let redrawing = r"seq 200; while read move; do printf '\033[1;1Hx\033[60;1H'; done";
    let transcript = play_with(&[("run.sh", redrawing)], &["--output-kb", "4"], &"\n".repeat(200));
    assert_ends(&transcript, "[output limit]");
}

#[test]
fn a_limit_out_of_range_is_refused() {
    for flag in ["--cpu-seconds", "--wall-seconds", "--memory-mb", "--processes", "--file-mb", "--output-kb"] {
        grader().args(["transcript", flag, "0", "--", "true"]).assert().code(2).stderr(contains(flag));
    }
}
