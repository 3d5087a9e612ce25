//! Shortens the endless repetition of a program that had to be stopped.

const KEPT_ROUNDS: usize = 3;
const LONGEST_ROUND: usize = 400;

pub fn fold(text: &str) -> String {
    let lines: Vec<String> = text.split('\n').map(fold_line).collect();
    // A counter in the message does not make it news.
    let shapes: Vec<String> = lines.iter().map(|line| line.replace(|c: char| c.is_ascii_digit(), "")).collect();
    // The last line was cut short.
    let Some((start, round)) = repeating_tail(&shapes[..shapes.len() - 1], 10) else { return lines.join("\n") };
    let kept = start + round * KEPT_ROUNDS;
    let subject = if round == 1 { "line repeats".to_owned() } else { format!("{round} lines repeat") };
    format!("{}\n[the last {subject} {} more times]\n", lines[..kept].join("\n"), (lines.len() - 1 - kept) / round)
}

fn fold_line(line: &str) -> String {
    let characters: Vec<char> = line.chars().collect();
    let Some((start, round)) = repeating_tail(&characters, 10).filter(|_| characters.len() > 1000) else {
        return line.to_owned();
    };
    let kept = start + round * KEPT_ROUNDS;
    let head: String = characters[..kept].iter().collect();
    format!("{head} [repeats {} more times]", (characters.len() - kept) / round)
}

/// Where the longest repeating tail starts, and the length of one round.
fn repeating_tail<T: PartialEq>(items: &[T], fewest_rounds: usize) -> Option<(usize, usize)> {
    let mut best: Option<(usize, usize)> = None;
    for round in 1..=LONGEST_ROUND.min(items.len() / fewest_rounds) {
        if best.is_some_and(|(_, shorter)| round % shorter == 0) {
            continue;
        }
        let start = (0..items.len() - round).rfind(|&i| items[i] != items[i + round]).map_or(0, |i| i + 1);
        if items.len() - start >= round * fewest_rounds && best.is_none_or(|(earliest, _)| start < earliest) {
            best = Some((start, round));
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::fold;

    #[test]
    fn repetition_is_folded_and_the_start_is_kept() {
        let lines = format!("board\n{}bad", "bad\nagain\n".repeat(100));
        assert_eq!(
            fold(&lines),
            format!("board\n{}[the last 2 lines repeat 97 more times]\n", "bad\nagain\n".repeat(3))
        );
        assert_eq!(fold(&format!("go:{}", "no! ".repeat(500))), "go:no! no! no!  [repeats 497 more times]");
        assert_eq!(fold("a\na\nb\n"), "a\na\nb\n");
    }
}
