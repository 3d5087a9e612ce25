//! One pair for each distinct difference, whatever else a student has changed.

use crate::common::has;
use crate::course::{Course, ROWCOL, SOLO, assert_has, changed};

#[test]
fn changes_on_one_screen_of_a_game_do_not_multiply_pairs() {
    if !has(&["gcc"]) {
        return;
    }
    let course = Course::of_variant("solo");
    let changes = [
        ("please enter spot", "Go"),
        (" %d  %d  %d", " %d, %d, %d"),
        ("    initBoard();", "    puts(\"Welcome\"); initBoard();"),
        ("    int spot = 0;", "    int spot = 0; puts(\"Pick a spot\");"),
        // Only whitespace, so no difference.
        ("entry. please", "entry.\\nplease"),
    ];
    for combination in 0..1 << changes.len() {
        let chosen = changes.iter().enumerate().filter(|(bit, _)| combination >> bit & 1 == 1);
        let source = chosen.fold(SOLO.to_owned(), |source, (_, (old, new))| changed(&source, old, new));
        course.hand_in_c(&format!("s{combination}"), &source);
    }
    assert_has(&course.grade(), "32 pass");
    let pairs = course.pairs();
    assert_eq!(pairs.len(), 4, "{pairs:#?}");
    pairs.values().for_each(|pair| assert_has(pair, "Who: 16 students"));
}

#[test]
fn one_change_is_one_pair_whatever_follows_from_it() {
    if !has(&["python3"]) {
        return;
    }
    let course = Course::of_variant("rowcol");
    let changes = [
        ("brackets", "{} | {} | {}", "[{}][{}][{}]"),
        ("underscores", "{} | {} | {}", "_{}_|_{}_|_{}_"),
        ("numbered", "Player {mark}-->", "Player {turn % 2 + 1}-->"),
        ("no-rules", "\\n----------\\n", "\\n"),
        ("one-line-only", "len(words) == 1", "False"),
        ("pauses-first", "cells = [", "input('Press Enter to start')\ncells = ["),
        ("pauses-always", "    mark = \"XO\"", "    turn and input('Next?')\n    mark = \"XO\""),
    ];
    course.write("class/same.py", ROWCOL);
    for (student, old, new) in changes {
        course.write(&format!("class/{student}.py"), changed(ROWCOL, old, new));
    }
    assert_has(&course.grade(), "8 pass");
    let pairs = course.pairs();
    for (student, ..) in changes {
        let own = pairs.values().filter(|pair| pair.contains(&format!("Who: 1 student: {student}\\n")));
        assert_eq!(own.count(), 1, "{student}: {pairs:#?}");
    }
    assert_eq!(pairs.len(), changes.len());
}
