//! What goes in from the move file, and what comes out as text.

use crate::common::{folder_with, grader, has};
use crate::play::{c_main, play, transcript_in};

const SHOW_BYTES: [&str; 4] = ["--", "sh", "-c", "head -n 3 | od -An -tx1"];

#[test]
fn stdout_and_stderr_keep_their_order() {
    assert_eq!(play(&[("run.sh", "echo 1; echo 2 >&2; echo 3; echo 4 >&2")], ""), "1\n2\n3\n4\n[exit 0]\n");
}

#[test]
fn control_characters_become_readable() {
    let source = r"printf '\033[31mred\033[0m\r\nwait\rdone\nab\bc\na\0b\263\n\033]0;title\007\033[H\033[2Jnew\n'";
    assert_eq!(play(&[("run.sh", source)], ""), "red\ndone\nac\na␀b\\xB3\n[screen cleared]\nnew\n[exit 0]\n");
}

#[test]
fn no_byte_comes_out_as_a_control_character() {
    if has(&["gcc"]) {
        let source = c_main("for (int i = 0; i < 65536; i++) { putchar(i >> 8); putchar(i); }");
        let transcript = play(&[("game.c", &source)], "");
        assert!(transcript.ends_with("[exit 0]\n"));
        assert_eq!(transcript.chars().find(|&c| c.is_control() && c != '\n'), None);
    }
}

#[test]
fn trailing_spaces_are_kept() {
    assert_eq!(play(&[("run.sh", "echo 'X O '")], ""), "X O \n[exit 0]\n");
}

#[test]
fn only_the_encoding_and_line_ends_of_moves_are_normalised() {
    let utf16: Vec<u8> = "\u{feff} é\r\n\r\n#\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for moves in [" é\n\n#\n".into(), "\u{feff} é\r\n\r\n#".into(), utf16] {
        let transcript = transcript_in(folder_with(&[]).path(), &SHOW_BYTES, moves);
        assert_eq!(transcript, " é\n\n#\n 20 c3 a9 0a 0a 23 0a\n[exit 0]\n");
    }
}

#[test]
fn control_keys_in_a_move_are_only_text() {
    let transcript = transcript_in(folder_with(&[]).path(), &SHOW_BYTES, "\x04\na\x03\x7f\x15\x17\n\x16\x12\x13\n");
    assert_eq!(transcript, "␄\na␃␡␕␗\n␖␒␓\n 04 0a 61 03 7f 15 17 0a 16 12 13 0a\n[exit 0]\n");
}

#[test]
fn a_line_that_no_terminal_takes_is_refused() {
    let run = grader().args(["transcript", "--", "cat"]).write_stdin("x".repeat(5000)).assert();
    run.code(2).stderr(predicates::str::contains("line 1 is longer"));
}

#[test]
fn the_scratch_folders_name_never_shows() {
    let files = [("run.sh", "pwd; command -v cls")];
    assert_eq!(play(&files, ""), play(&files, ""));
}
