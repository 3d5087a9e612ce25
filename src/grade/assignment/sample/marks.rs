//! Reads the ways in which a handout itself shows what was typed: `**3**`, `«3»`, or `3 [Enter]`.

use super::{Passage, prompts};
use crate::base::text::pattern;

/// Textbooks draw the key after each answer. A program names it only to have it pressed.
pub fn without_the_enter_key(line: &str) -> &str {
    match pattern!(r"(?i)\s*(\[(enter|return)\]|<(enter|return|cr)>|[↵⏎↲](\s?enter)?)$").find(line) {
        Some(key) if !pattern!(r"(?i)\b(press|hit|then|and|with|by)$").is_match(&line[..key.start()]) => {
            &line[..key.start()]
        }
        _ => line,
    }
}

/// The line without its marks, and the byte at which they began.
fn unmarked(line: &str) -> Option<(String, usize)> {
    let marked = pattern!(r"«([^«»]*)»$|\*\*([^*\s]|[^*\s][^*]*[^*\s])\*\*$|<(?:b|u|kbd|strong)>([^<]*)</\w+>$");
    let found = marked.captures(line)?;
    let (start, typed) = (found.get(0)?.start(), found.iter().skip(1).flatten().next()?);
    Some((format!("{}{}", &line[..start], typed.as_str().trim()), start))
}

/// Takes the marks out, and keeps their places. Leaves them if they seem to be the program's own.
pub fn read(passages: Vec<Passage>) -> Vec<Passage> {
    let (mut bare, mut marks) = (passages.clone(), Vec::new());
    for passage in &mut bare {
        let take = |line: &mut String| {
            let from;
            (*line, from) = unmarked(line)?;
            Some(from)
        };
        marks.push(passage.lines.iter_mut().map(take).collect::<Vec<_>>());
    }
    let is_marked: Vec<bool> = marks.iter().flatten().map(Option::is_some).collect();
    if !is_marked.contains(&true) {
        return passages;
    }
    let inferred = prompts::read(&bare, &[]).typed_from.concat();
    let lines = bare.iter().flat_map(|passage| &passage.lines);
    let first =
        lines.zip(inferred).zip(is_marked).find_map(|((line, from), is_marked)| Some((&line[from?..], is_marked)));
    let ends_a_line = |end: &str| passages.iter().flat_map(|passage| &passage.lines).any(|line| line.ends_with(end));
    let are_meant = match first {
        Some((_, true)) => true,
        // The teacher is setting a wrong reading right, unless the program only quotes its answer.
        _ => ends_a_line("»") && !first.is_some_and(|(answer, _)| ends_a_line(&format!("«{}»", answer.trim()))),
    };
    let with_marks = |(passage, marks)| Passage { marked: Some(marks), ..passage };
    if are_meant { bare.into_iter().zip(marks).map(with_marks).collect() } else { passages }
}
