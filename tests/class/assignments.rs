//! `init`, `record`, and the assignment folder's formats.

use crate::common::has;
use crate::course::{Course, GREETER, SOLO, assert_has, assert_lacks, changed};

#[test]
fn every_variants_own_game_earns_its_wording() {
    for variant in ["classic", "solo", "rowcol", "named"] {
        let course = Course::of_variant(variant);
        let game = env!("CARGO_BIN_EXE_ttt");
        let result =
            course.run(&["check", "--assignment", "hw5", "--format", "json", "--", game, "--variant", variant]);
        let result: serde_json::Value = serde_json::from_str(&result).unwrap();
        assert_eq!(result["differences"], serde_json::json!([]), "{variant}");
        let items = result["items"].as_array().unwrap();
        assert!(items.iter().all(|item| item["status"] == "passed" || item["by_person"] == true), "{result:#}");
    }
}

#[test]
fn init_never_overwrites() {
    let course = Course::empty();
    let own =
        [("hw5/fixtures/sample-run.txt", "5\n"), ("hw5/.gitignore", "mine\n"), ("hw5/snapshots/refuses-0.snap", "x")];
    own.iter().for_each(|(name, text)| course.write(name, text));
    course.run(&["init", "hw5", "--variant", "solo"]);
    own.iter().for_each(|(name, text)| assert_eq!(course.read(name), *text));
    let before = course.files_in("hw5");
    assert_has(&course.refused(&["init", "hw5", "--variant", "rowcol"]), "never overwrites");
    assert_eq!(course.files_in("hw5"), before);
}

#[test]
fn a_file_is_no_assignment() {
    let course = Course::of_variant("solo");
    course.write("submissions.zip", "");
    for file in ["submissions.zip", "hw5/assignment.toml"] {
        assert_has(&course.refused(&["class", file, "hw5"]), "is a file; give the assignment's folder");
        assert_has(&course.refused(&["init", file]), "is a file; name a folder");
    }
}

#[test]
fn a_mistake_in_the_settings_gets_its_line_and_a_suggestion() {
    let course = Course::of_variant("solo");
    let original = course.read("hw5/assignment.toml");
    for (old, new, advice) in [
        ("cpu_seconds = 5", "cpu_second = 5", "did you mean `cpu_seconds`?"),
        ("cpu_seconds = 5", "cpu_seconds = 0", "above 0"),
        ("variant = \"solo\"", "variant = \"sollo\"", "did you mean `solo`?"),
        ("variant = \"solo\"", "variant = “solo”", "straight quotes"),
        ("compare = \"ignore-whitespace\"", "compare = \"exakt\"", "did you mean `exact`?"),
        ("checks = [\"grid\"]", "checks = [\"gird\"]", "did you mean `grid`?"),
        ("checks = [\"grid\"]", "checks = [\"wins\"]", "no such rule"),
        ("points = 7", "points = \"7\"", "without quotes"),
        ("points = 7", "points =\u{a0}7", "non-breaking spaces"),
        ("points = 7", "points = -7", "from 0"),
        ("points = 7", "pionts = 7", "did you mean `points`?"),
        ("name = \"style\"", "name = \"score\"", "choose another"),
        ("hidden = []", "hidden = [\"sampel-run\"]", "did you mean `sample-run`?"),
        ("waive = []", "waive = [\"crash\"]", "cannot be waived"),
        ("format = 1", "format = 2", "upgrade ttt-grade"),
    ] {
        course.write("hw5/assignment.toml", changed(&original, old, new));
        let line = original.lines().position(|line| line == old).unwrap() + 1;
        let complaint = course.refused(&["class", "hw5", "class"]);
        [&format!("assignment.toml, line {line}: "), advice, new].iter().for_each(|part| assert_has(&complaint, part));
    }
}

#[test]
fn a_reference_assignment_records_any_program_for_review() {
    if !has(&["cargo-insta", "python3"]) {
        return;
    }
    let adder = "import sys\nprint('Sum:', sum(int(line) for line in sys.stdin))\n";
    let course = Course::empty();
    course.write("sum.py", adder);
    course.run(&["init", "hw5", "--reference", "sum.py", "--eof"]);
    assert_has(&course.refused(&["record", "hw5"]), "holds no fixture");
    course.write("hw5/fixtures/two.txt", "3\n4\n");
    course.write("hw5/fixtures/twos.txt", "2\n2\n");
    course.write("class/right.py", adder);
    course.write("class/product.py", "import math\n".to_owned() + &changed(adder, "sum(", "math.prod("));
    assert_has(&course.run(&["record", "hw5"]), "2 transcripts to review");
    assert_has(&course.refused(&["class", "hw5", "class"]), "has no golden transcript");
    course.insta(&["accept"]);
    assert_has(&course.run(&["record", "hw5"]), "up to date");
    course.grade();
    assert_eq!(course.standing("right"), "3 graded");
    assert_eq!(course.cells("product", &["transcript: two", "transcript: twos"]), "0 1");

    let golden = course.read("hw5/snapshots/two.snap");
    course.write("hw5/fixtures/two.txt", "3\n5\n");
    assert_has(&course.refused(&["class", "hw5", "class"]), "does not fit fixtures/two.txt");
    assert_has(&course.run(&["record", "hw5"]), "1 transcript to review");
    assert_has(&course.read("hw5/snapshots/two.snap.new"), "Sum: 8");
    assert_eq!(course.read("hw5/snapshots/two.snap"), golden);
}

#[test]
fn a_wrong_answer_that_equals_the_input_loses_its_fixture() {
    let course = Course::of_script("read a\necho \"Larger: $((a > 7 ? a : 7))\"\n");
    course.add_fixture("small", "3\n");
    course.hand_in_script("echoes", "read a\necho \"Larger: $a\"\n");
    course.grade();
    assert_eq!(course.cells("echoes", &["transcript: small", "verdict"]), "0 fail");
}

#[test]
fn a_teachers_build_command_is_used() {
    let course = Course::greeter();
    course.set("# build = \"gcc -std=c99 -o game *.c\"", "build = \"cp draft.sh main.sh\"");
    course.write("class/builds/draft.sh", GREETER);
    course.write("class/fails/other.sh", GREETER);
    course.grade();
    assert_eq!([course.standing("builds"), course.standing("fails")], ["2 graded", "0 pending"]);
}

/// Teachers keep such folders from year to year. Never edit `format-1` to make this pass.
#[test]
fn a_format_1_folder_still_opens_with_its_decisions() {
    if !has(&["gcc"]) {
        return;
    }
    let course = Course::empty();
    course.copy_in("tests/class/format-1", "hw5");
    course.hand_in_c("accepted", &changed(SOLO, "please enter", "Please enter"));
    course.hand_in_c("rejected", &changed(SOLO, "invalid entry. please try again", "Nope!"));
    course.hand_in_c("extra-line", &changed(SOLO, "    initBoard();", "    puts(\"Welcome\"); initBoard();"));
    course.write("class/no-program/notes.md", "I ran out of time.\n");
    assert_lacks(&course.grade(), "to make");
    let standings = ["accepted", "rejected", "extra-line", "no-program"].map(|student| course.standing(student));
    assert_eq!(standings, ["20 graded", "18.5 graded", "19 graded", "0 graded"]);
}

#[test]
fn a_fixture_in_a_windows_code_page_reads_as_sources_do_unless_it_was_recorded_otherwise() {
    let course = Course::greeter();
    course.hand_in_script("right", GREETER);
    // The first release took byte 0x92 for U+0092.
    course.add_fixture("old", "O\u{92}Neil\n");
    course.write("hw5/fixtures/old.txt", b"O\x92Neil\r\n");
    course.grade();
    assert_eq!(course.standing("right"), "3 graded");

    course.write("hw5/fixtures/new.txt", b"O\x92Neil\r\n");
    course.run(&["record", "hw5"]);
    assert_has(&course.read("hw5/snapshots/new.snap.new"), "Hello, O’Neil");
}
