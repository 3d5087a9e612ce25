//! How long a grader waits at the desk in a class of 3,000, in real Chromium.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;

use crate::browser::Browser;
use crate::measure::{grader, run, seconds};

const STUDENTS: usize = 3000;
const LIST_ROUNDS: usize = 5;
const STUDENT_ROUNDS: usize = 21;
const GAME: &str = include_str!("../../examples/classic/game.cpp");

/// From the key to the frame that shows its result.
fn median_milliseconds(browser: &mut Browser, rounds: usize, key: &str, between: &[&str]) -> f64 {
    let script = format!(
        "new Promise((done) => {{
            const start = performance.now();
            const drawn = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
            new MutationObserver((_, watcher) => document.body.ariaBusy === 'false' && (watcher.disconnect(), drawn()))
                .observe(document.body, {{ attributes: true }});
            document.body.dispatchEvent(new KeyboardEvent('keydown', {{ key: {key:?}, bubbles: true }}));
        }})"
    );
    let round = |_| {
        browser.press(between);
        browser.evaluate(&script).as_f64().unwrap()
    };
    let mut times: Vec<f64> = (0..rounds).map(round).collect();
    times.sort_by(f64::total_cmp);
    times[rounds / 2]
}

pub fn desk(scratch: &Path) {
    // All hand in the same files, so one program is run and the cache serves the rest.
    let mut book = "Username,hw5\n".to_owned();
    for number in 0..STUDENTS {
        let own = scratch.join(format!("class/s{number:04}"));
        fs::create_dir_all(&own).unwrap();
        fs::write(own.join("game.cpp"), GAME).unwrap();
        fs::write(
            own.join("report.md"),
            "## Design\n\nOne function draws the board, and one reads a move.\n\n".repeat(30),
        )
        .unwrap();
        book += &format!("s{number:04},\n");
    }
    fs::write(scratch.join("book.csv"), book).unwrap();
    run(grader().args(["init", "hw5", "--variant", "classic"]).current_dir(scratch));
    let arguments = ["desk", "hw5", "class", "--gradebook", "book.csv", "--no-open"];
    let mut desk = grader().args(arguments).current_dir(scratch).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(desk.stdout.take().unwrap()).lines().map(Result::unwrap);
    let link = lines.find_map(|line| Some(line[line.find("http://")?..].to_owned())).unwrap();

    let mut browser = Browser::start();
    let first = seconds(|| {
        browser.open(&link);
        assert_eq!(browser.text("#shown"), format!("{STUDENTS} of {STUDENTS} shown"));
    });
    let rows_in_view = "document.querySelectorAll('tbody:not([hidden])').length";
    let at_first = browser.evaluate(rows_in_view).as_u64();
    browser.evaluate("document.querySelector('#list').scrollTop = 1e6");
    let deadline = std::time::Instant::now() + std::time::Duration::from_secs(60);
    while browser.evaluate(rows_in_view).as_u64() <= at_first {
        assert!(std::time::Instant::now() < deadline, "scrolling shows no more of the list");
    }
    let figures = [
        ("the list, in a browser that has just started", first * 1000.0),
        ("the list, from a student", median_milliseconds(&mut browser, LIST_ROUNDS, "l", &["n"])),
        ("the next student", median_milliseconds(&mut browser, STUDENT_ROUNDS, "n", &[])),
        ("saving points, then the next student", median_milliseconds(&mut browser, STUDENT_ROUNDS, "Enter", &[])),
    ];
    let progress = browser.text(".progress");
    desk.kill().and_then(|()| desk.wait()).unwrap();
    assert_eq!(progress.trim(), format!("{STUDENT_ROUNDS} of {STUDENTS} scored"));
    for (work, milliseconds) in figures {
        println!("desk of 3,000: {work:<46} {milliseconds:>6.0} ms");
    }
}
