//! However a move file was saved, it reads like a clean one.

use std::io::BufReader;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use ttt::{Lines, Variant};

use super::play;

fn encode(text: &str, encoding: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    match encoding {
        "utf-8" => text.into(),
        "utf-8 with mark" => marked.into(),
        "utf-16le" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "utf-16be" => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
    }
}

const UNICODE: &[&str] = &["utf-8", "utf-8 with mark", "utf-16le", "utf-16be"];
const LINE_ENDS: &[&str] = &["\n", "\r\n", "\r"];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(9),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_untidy_file_gives_the_clean_transcript(
        variant in select(Variant::ALL),
        entries in vec((vec(-1..11, 1..3), "[ \t\u{a0}]{0,2}", "( |,|, |\t)", "(| |# note)", any::<bool>()), 0..30),
        encoding in select([UNICODE, &["latin-1"]].concat()),
        line_end in select(LINE_ENDS),
        final_line_end in any::<bool>(),
    ) {
        let mut clean = if variant == Variant::Named { vec!["Zoë".to_owned(), "Al B".to_owned()] } else { vec![] };
        let mut untidy = clean.clone();
        for (numbers, padding, separator, filler, has_filler) in entries {
            let words: Vec<_> = numbers.iter().map(i32::to_string).collect();
            clean.push(words.join(" "));
            untidy.extend(has_filler.then_some(filler));
            untidy.push(format!("{padding}{}{padding}", words.join(&separator)));
        }
        let untidy = untidy.join(line_end) + if final_line_end { line_end } else { "" };
        prop_assert_eq!(play(variant, &encode(&untidy, encoding)), play(variant, clean.join("\n").as_bytes()));
    }

    #[test]
    fn lines_come_back_as_written_however_the_bytes_arrive(
        lines in vec("[^\r\n\0\u{feff}]{0,8}", 0..8),
        encoding in select(UNICODE),
        line_end in select(LINE_ENDS),
        chunk in 1..9usize,
    ) {
        let bytes = encode(&lines.iter().map(|line| format!("{line}{line_end}")).collect::<String>(), encoding);
        let mut reader = Lines::new(BufReader::with_capacity(chunk, &bytes[..]));
        prop_assert_eq!(std::iter::from_fn(|| reader.next_line().unwrap()).collect::<Vec<_>>(), lines);
    }

    #[test]
    fn no_bytes_put_a_control_character_on_the_screen(variant in select(Variant::ALL), bytes in vec(any::<u8>(), 0..99)) {
        let mut screen = Vec::new();
        let _ = ttt::play(variant, &mut Lines::new(&bytes[..]), &mut screen, true);
        prop_assert!(!String::from_utf8(screen).unwrap().contains(|c: char| c.is_control() && c != '\n'));
    }
}

#[test]
fn each_bad_line_is_one_refusal_and_keeps_the_turn() {
    let forty_digits = "1234567890".repeat(4);
    for entry in ["10", "-1 -1", "1 5", "0", "abc", "1.5", ",", &forty_digits] {
        let (_, screen) = play(Variant::Classic, format!("{entry}\n5\n").as_bytes());
        assert_eq!(screen.matches("not a spot").count(), 1, "{entry}");
        assert!(screen.contains("4|X|6"), "{entry}");
    }
    for entry in ["-1 -1", "1 5", "abc", "1 x", "1 1 1", "1\nx", "3\n0", "0\n0 0"] {
        let (_, screen) = play(Variant::Named, format!("Ann\nBob\n{entry}\n1 1\n").as_bytes());
        assert_eq!(screen.matches("invalid entries").count(), 1, "{entry}");
        assert!(screen.contains("1 _ X _"), "{entry}");
    }
}
