//! Guesses at what an opening screen wants. They only order the search: a wrong guess costs time, not a verdict.

use super::keyboard::asks_for_a_key;
use crate::checks::tictactoe::view::last_line;
use crate::checks::tictactoe::words::{
    COLUMN, COMPUTER, HUMANS, MOVE, NAME, NAMES, PLAY, PRESS, QUIT, ROW, SIZE, SYMBOL, WIN, is_number, is_word, tokens,
};

pub struct PromptGuess {
    /// Each with its cost; 0 is the likeliest.
    pub answers: Vec<(String, u32)>,
    pub seems_a_question: bool,
    pub seems_a_move: bool,
    pub seems_a_pair: bool,
}

pub fn read(screen: &str, given: &[String]) -> PromptGuess {
    let lines: Vec<&str> = screen.lines().filter(|line| !line.trim().is_empty()).collect();
    let recent = &lines[lines.len().saturating_sub(8)..];
    let last = tokens(recent.iter().rev().find(|line| !tokens(line).is_empty()).unwrap_or(&""));
    let has = |word: &str| last.iter().any(|token| token == word);
    let unused = |options: &[&'static str]| {
        options.iter().copied().find(|option| !given.iter().any(|answer| answer.eq_ignore_ascii_case(option)))
    };
    let (name, mark) = (unused(&NAMES).unwrap_or(NAMES[2]), unused(&["X", "O"]).unwrap_or("X"));

    let wants_count = has("many") || (has("number") && has("of") && !MOVE.is_in(&last));
    let names_an_axis = ROW.is_in(&last) || COLUMN.is_in(&last);
    let is_plural = has("many") || has("rows") || has("columns");
    let wants_size = SIZE.is_in(&last) || (wants_count && is_plural && (names_an_axis || WIN.is_in(&last)));
    let seems_a_pair = names_an_axis && !wants_size;
    let wants_name = NAME.is_in(&last);
    let wants_mark = (has("x") && (has("o") || has("0")) && !seems_a_pair)
        || (SYMBOL.is_in(&last) && !MOVE.is_in(&last) && !has("9"));
    let wants_yes = (has("y") && has("n")) || has("yes") || (has("s") && has("n"));
    let wants_key = asks_for_a_key(screen) || (PRESS.is_in(&last) && !last.iter().any(|word| is_number(word)));

    let likely = |is_likely: bool, otherwise: u32| if is_likely { 0 } else { otherwise };

    let mut answers: Vec<(String, u32)> = vec![
        (name.into(), likely(wants_name, 2)),
        ("3".into(), likely(wants_size, 5)),
        (mark.into(), likely(wants_mark && !wants_name, 3)),
        (mark.to_lowercase(), likely(wants_mark, 4) + 1),
        ("".into(), likely(wants_key, 2)),
        ("2".into(), likely(wants_count && has("players"), 3)),
        ("1".into(), likely(wants_count && !wants_size || wants_mark, 1) + 1),
    ];
    answers.extend(
        ["y", "n", "Y", "N", "yes", "no"].map(|word| (word.into(), likely(wants_yes, 4) + word.len() as u32 / 2)),
    );
    let choices = menu_choices(recent);
    let is_menu = choices.len() > 1;
    answers.extend(choices);
    answers.extend(words_on_screen(recent));
    answers.sort_by_key(|(_, cost)| *cost);
    let mut seen = Vec::new();
    answers.retain(|(answer, _)| {
        !seen.contains(answer) && {
            seen.push(answer.clone());
            true
        }
    });

    let seems_a_move = seems_a_pair || MOVE.is_in(&last) || last_line(screen).contains(['8', '9']);
    let seems_a_question =
        wants_name || wants_yes || wants_size || (!seems_a_move && (wants_mark || wants_key || wants_count || is_menu));
    PromptGuess { answers, seems_a_question, seems_a_move: seems_a_move && !seems_a_question, seems_a_pair }
}

/// Lines like `2) Two players`.
fn menu_choices(lines: &[&str]) -> Vec<(String, u32)> {
    let choice = |line: &&str| {
        let words = tokens(line);
        let key =
            words.iter().take(2).find(|word| word.len() == 1).filter(|_| words.iter().any(|word| is_word(word)))?;
        let cost = if COMPUTER.is_in(&words) || QUIT.is_in(&words) {
            4
        } else {
            u32::from(!HUMANS.is_in(&words) && !PLAY.is_in(&words)) * 2
        };
        (key != "x" && key != "o" && words[0] != "player").then(|| (key.clone(), cost))
    };
    lines.iter().filter_map(choice).collect()
}

/// A word that stands alone, in brackets or in quotes may be a command.
fn words_on_screen(lines: &[&str]) -> Vec<(String, u32)> {
    let mut found = Vec::new();
    for line in lines.iter().rev() {
        let pieces: Vec<&str> = line.split([' ', '/']).filter(|piece| !piece.is_empty()).collect();
        for piece in &pieces {
            let word = piece.trim_matches(|c: char| !c.is_alphanumeric());
            let stands_out = pieces.len() == 1 || piece.starts_with(['(', '[', '{', '<', '\'', '"']);
            let is_start = PLAY.matches(&word.to_lowercase());
            if !word.is_empty() && word.chars().all(char::is_alphanumeric) && !QUIT.matches(&word.to_lowercase()) {
                found.push((word.to_owned(), if stands_out { 3 } else { 7 } - 2 * u32::from(is_start)));
            }
        }
    }
    found.sort_by_key(|(_, cost)| *cost);
    found.truncate(12);
    found
}
