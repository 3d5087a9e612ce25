//! Tells a line editor's echo of a key from a program's answer to it.

use std::collections::BTreeSet;

use super::screen::Screen;
use crate::base::text::pattern;

/// In lines.
const TALLEST_PROMPT: usize = 20;

/// `output` followed the last key of `typed`, and `prompt` is what the screen showed before the first.
///
/// A prompt library erases its line and draws the whole prompt again, as in `ESC[2K` `\nAge: 4`. That shows nothing
/// new but the keys, or stars for them. A menu that is printed again after a wrong key erases nothing, or starts
/// from the top of the screen.
pub fn is_only_echo(output: &[u8], prompt: &str, typed: &str) -> bool {
    if !output.contains(&b'\n') {
        return true;
    }
    let mut screen = Screen::default();
    screen.write(output);
    let old_lines: BTreeSet<&str> = prompt.lines().map(str::trim).collect();
    // A hint at the end of the prompt may vanish once there is an entry.
    let was_shown = |line: &str| old_lines.range(line..).next().is_some_and(|old| old.starts_with(line));
    let is_old = |line: &str| {
        let without_keys = line.strip_suffix(typed.trim()).unwrap_or_else(|| line.trim_end_matches(['*', '•']));
        was_shown(line) || was_shown(without_keys.trim_end())
    };
    draws_over_its_line(&String::from_utf8_lossy(output)) && screen.new_text().lines().map(str::trim).all(is_old)
}

/// How many bytes at the start of what followed Enter only end the line, or show the prompt and the entry once more,
/// as in `ESC[2K` `✔ Age … 42\n`.
pub fn of_enter(output: &[u8], prompt: &str, typed: &str) -> usize {
    let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
    let (prompt, typed) = (letters(prompt), letters(typed));
    let is_echo = |&end: &usize| {
        let (mut screen, text) = (Screen::default(), String::from_utf8_lossy(&output[..end]));
        screen.write(&output[..end]);
        let shown = letters(&screen.new_text());
        let repeats = shown.strip_suffix(&typed).is_some_and(|old| !old.is_empty() && prompt.contains(old));
        pattern!(r"\A(?:\r|\x1b\[\?\d+[hl])*\n\z").is_match(&text) || (repeats && draws_over_its_line(&text))
    };
    let line_ends = (1..=output.len()).filter(|&end| output[end - 1] == b'\n');
    line_ends.take(TALLEST_PROMPT).find(is_echo).unwrap_or(0)
}

fn draws_over_its_line(output: &str) -> bool {
    pattern!(r"\A[^\n]*\x1b\[(0?J|[02]?K)").is_match(output) && !pattern!(r"\x1b\[[\d;]*[Hf]").is_match(output)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_that_is_drawn_again_is_an_echo_and_anything_new_is_not() {
        let prompt = "\n1. Add\n2. Quit\nChoice: (1) ";
        for (output, is_echo) in [
            ("2", true),
            ("\x1b[2K\x1b[0G\n1. Add\n2. Quit\nChoice: (1) 12\x1b[9G", true),
            ("\x1b[2K\x1b[1A\x1b[2K\x1b[G2. Quit\nChoice: 12", true),
            ("\x1b[2K\x1b[0G\nChoice: (1) **", true),
            ("\x1b[2K\x1b[0G\nChoice: (1) ", true),
            ("2\n", false),
            ("\n1. Add\n2. Quit\nChoice: (1) ", false),
            ("\x1b[H1. Add\x1b[K\n2. Quit\nChoice: (1) ", false),
            ("\r\x1b[KChoice: 12\nGoodbye\n", false),
        ] {
            assert_eq!(is_only_echo(output.as_bytes(), prompt, "12"), is_echo, "{output:?}");
        }
    }

    #[test]
    fn enter_may_draw_the_prompt_once_more_but_an_answer_stays() {
        for (output, left) in [
            ("\r\nAge 42\n", "Age 42\n"),
            ("\x1b[2K\x1b[G✔ Your\nage … 42\nOld\n", "Old\n"),
            ("Your age 42\n", "Your age 42\n"),
            ("\x1b[2K\rAge in a year 42\n", "\x1b[2K\rAge in a year 42\n"),
        ] {
            assert_eq!(&output[of_enter(output.as_bytes(), "? Your\nage (18) › ", "42")..], left);
        }
    }
}
