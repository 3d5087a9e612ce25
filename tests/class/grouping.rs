//! One pair for each distinct difference, whatever else a student has changed.

use crate::common::has;
use crate::course::{Course, ROWCOL, SOLO, assert_has, changed};

#[test]
fn three_hundred_submissions_with_ten_differences_give_ten_pairs() {
    let script = |differences: usize| {
        let line = |n: usize| {
            let verb = if differences >> n & 1 == 1 { "reads" } else { "is" };
            format!("echo \"Line {n} {verb} for $name\"\n")
        };
        format!("read name\n{}", (0..10).map(line).collect::<String>())
    };
    let course = Course::of_script(&script(0));
    course.add_fixture("other", "moon\n");
    // An odd multiplier makes all 300 combinations distinct.
    (0..300).for_each(|student| course.hand_in_script(&format!("s{student}"), &script(student * 389 % 1024)));
    assert_has(&course.grade(), "300 submissions");
    assert_eq!(course.pairs().len(), 10);
}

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
fn three_hundred_games_with_ten_differences_give_ten_pairs() {
    if !has(&["gcc"]) {
        return;
    }
    let changes = [
        ("please enter spot: ", "Your move\\n"),
        ("invalid entry. please try again\\n\"", "%d is no good\\n\", spot"),
        (" %d  %d  %d", " %d | %d | %d"),
        ("    initBoard();", "    puts(\"Welcome\"); initBoard();"),
        ("    return 0;", "    puts(\"Game over\"); return 0;"),
        ("    for (int row", "    puts(\"The board:\"); for (int row"),
        ("board[row][2])", "board[row][2]), row < 2 && puts(\"--+--+--\")"),
        ("for (;;) {", "for (;;) { puts(\"Please enter a free one\");"),
        ("        markBoard();", "        printf(\"Turn %d\\n\", turn + 5); markBoard();"),
        ("% 3] = 0;", "% 3] = 0; printf(\"You chose %d\\n\", spot);"),
    ];
    let course = Course::of_variant("solo");
    let combinations: Vec<usize> = (0..300).map(|student| student * 389 % 1024).collect();
    for combination in &combinations {
        let chosen = changes.iter().enumerate().filter(|(bit, _)| combination >> bit & 1 == 1);
        let source = chosen.fold(SOLO.to_owned(), |source, (_, (old, new))| changed(&source, old, new));
        course.hand_in_c(&format!("s{combination}"), &source);
    }
    assert_has(&course.grade(), "300 pass");
    let pairs = course.pairs();
    let mut sharing: Vec<usize> = pairs.keys().map(|name| name.split('-').nth(1).unwrap().parse().unwrap()).collect();
    let mut wanted: Vec<usize> =
        (0..changes.len()).map(|bit| combinations.iter().filter(|&&chosen| chosen >> bit & 1 == 1).count()).collect();
    sharing.sort();
    wanted.sort();
    assert_eq!(sharing, wanted, "{pairs:#?}");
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
