//! A pasted sample may stop before the program does.

use super::play::prompt_of;
use crate::model::Golden;

/// What a program showed after the last typed line, without what lies past the end of the sample.
pub fn up_to_its_end<'a>(golden: &Golden, text: &'a str, still_waits: bool) -> &'a str {
    let Some((closing, earlier)) = golden.screens.split_last() else { return text };
    let squeezed = |text: &str| text.split_whitespace().collect::<String>();
    let (mut end, wanted) = (0, squeezed(closing));
    let mut rest = Some(&*wanted);
    for line in text.split_inclusive('\n') {
        if rest == Some("") {
            return text[..end].trim_end();
        }
        (rest, end) = (rest.and_then(|rest| rest.strip_prefix(&squeezed(line))), end + line.len());
    }
    // Where its words are others, only the prompt of a next round is surely past the end.
    let (before, last) = text.trim_end().rsplit_once('\n').unwrap_or_default();
    let asks_again = earlier.iter().any(|screen| prompt_of(screen) == prompt_of(last));
    if still_waits && asks_again && prompt_of(closing) != prompt_of(last) { before } else { text }
}
