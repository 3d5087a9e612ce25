//! Whom an ending names. A mark is proof; a number or a name counts as far as the turn prompts use it too.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::Phrases;
use super::phrases::has_win_word;
use crate::checks::tictactoe::play::{BoardChange, Record};
use crate::checks::tictactoe::view::{Line, View};
use crate::checks::tictactoe::words::{LOSS, PLAYER, TIE, is_number, name_index, player_number};

/// Shares of one side's wins in which a label is named.
const ALWAYS: f64 = 0.9;
const USUALLY: f64 = 0.8;
const AT_TIMES: f64 = 0.5;
const SELDOM: f64 = 0.3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    /// The mark of the side with this number, in the game at hand.
    Mark(usize),
    Number(u8),
    Name(usize),
}

pub enum Naming {
    Fair,
    Loser,
    Unclear,
}

/// What a program's wins have in common.
#[derive(Default)]
pub struct Habits {
    /// For each label, how often it alone was named when the first side won, and when the second did.
    named: HashMap<Label, [usize; 2]>,
    wins: [usize; 2],
    wins_with_an_o: usize,
    /// More than one means that chance decides who starts.
    first_marks: HashSet<char>,
    /// Shapes that tell the two sides' wins apart, and are missing from any score.
    verdicts: HashSet<String>,
}

impl Habits {
    pub fn learn(phrases: &Phrases, wins: &[(&Record, usize, &View)]) -> Habits {
        let mut habits = Habits::default();
        for &(record, side, view) in wins {
            let once = |line: &&Line| view.prose.iter().filter(|other| other.shape == line.shape).count() == 1;
            let verdicts = phrases.news(view).filter(once).filter(|line| {
                !phrases.is_shared_ending(line) && !TIE.is_in(&line.tokens) && labels(line, record).len() == 1
            });
            habits.verdicts.extend(verdicts.map(|line| line.shape.clone()));
            habits.wins[side] += 1;
            habits.first_marks.insert(record.marks[0]);
            for label in named(phrases, record, view) {
                habits.named.entry(label).or_default()[side] += 1;
                habits.wins_with_an_o += usize::from(is_o(label, record));
            }
        }
        habits
    }

    pub fn is_verdict(&self, line: &Line) -> bool {
        self.verdicts.contains(&line.shape)
    }

    fn share(&self, label: Label, side: usize) -> f64 {
        self.named.get(&label).map_or(0.0, |counts| counts[side] as f64 / self.wins[side].max(1) as f64)
    }

    /// Such as the Portuguese article "o", or a greeting to the first player.
    fn is_always_there(&self, label: Label) -> bool {
        (0..2).all(|side| self.share(label, side) > ALWAYS)
    }
}

fn is_o(label: Label, record: &Record) -> bool {
    matches!(label, Label::Mark(side) if "oO0".contains(record.marks[side]))
}

fn is_player_number(tokens: &[String], index: usize) -> bool {
    let beside =
        |offset: isize| index.checked_add_signed(offset).and_then(|i| tokens.get(i)).map_or("", String::as_str);
    PLAYER.matches(beside(-1))
        || (["no", "number", "nr"].contains(&beside(-1)) && PLAYER.matches(beside(-2)))
        || (["first", "second"].contains(&&*tokens[index]) && PLAYER.matches(beside(1)))
}

pub fn has_a_count(line: &Line) -> bool {
    (0..line.tokens.len()).any(|index| is_number(&line.tokens[index]) && !is_player_number(&line.tokens, index))
}

pub fn labels(line: &Line, record: &Record) -> BTreeSet<Label> {
    let marks = record.marks.map(|mark| mark.to_lowercase().to_string().replace('0', "o"));
    let label = |(index, token): (usize, &String)| {
        if let Some(number) = player_number(token).filter(|_| is_player_number(&line.tokens, index))
            && (token != "0" || !marks.contains(&"o".to_owned()))
        {
            return Some(Label::Number(number));
        }
        // A digit is a mark only where the board uses it as one, or in a line with no other way to name a player.
        let is_mark = |mark: &String| {
            (token == mark && !is_number(token)) || (token == "0" && mark == "o" && !has_other_digits(line))
        };
        name_index(token).map(Label::Name).or(marks.iter().position(is_mark).map(Label::Mark))
    };
    line.tokens.iter().enumerate().filter_map(label).collect()
}

fn has_other_digits(line: &Line) -> bool {
    line.numbers().count() > 1
        || line
            .tokens
            .last()
            .is_some_and(|last| last == "0" && line.tokens.iter().any(|token| token == "x" || token == "o"))
}

/// The labels in what it says only after a win.
fn named(phrases: &Phrases, record: &Record, view: &View) -> BTreeSet<Label> {
    let is_said = |line: &&Line| {
        (line.has_words() || line.tokens.len() == 1) && (!phrases.is_shared_ending(line) || has_win_word(line))
    };
    phrases.statement(view).filter(is_said).flat_map(|line| labels(line, record)).collect()
}

/// Which side the prompts of this game give a label to. "Player X" need not be the one who places X.
fn prompted_side(record: &Record, label: Label) -> Option<usize> {
    let mut counts: [Vec<usize>; 2] = Default::default();
    for pair in record.turns.windows(2).filter(|pair| pair[0].change == BoardChange::Moved) {
        let lines = &pair[0].view().prose;
        counts[pair[1].before.to_move()]
            .push(lines.iter().filter(|line| labels(line, record).contains(&label)).count());
    }
    (0..2).find(|&side| matches!((counts[side].iter().min(), counts[1 - side].iter().max()), (Some(least), Some(most)) if least > most))
}

/// The side that a label means if the players go in the order of their numbers or of the names that we gave.
fn natural_side(label: Label) -> Option<usize> {
    match label {
        Label::Mark(side) | Label::Name(side @ 0..=1) => Some(side),
        Label::Number(number @ 1..=2) => Some(usize::from(number) - 1),
        _ => None,
    }
}

/// The labels that tell one win from another, or all of them if none does.
fn telling_labels(phrases: &Phrases, record: &Record, view: &View) -> Vec<Label> {
    let mut all = named(phrases, record, view);
    // Where chance decides who starts, the word "o" seems to name now one side and now the other.
    if all.len() > 1 && phrases.habits.wins_with_an_o as f64 > phrases.habits.wins.iter().sum::<usize>() as f64 * ALWAYS
    {
        all.retain(|&label| !is_o(label, record));
    }
    let varies = phrases.habits.named.keys().any(|&label| !phrases.habits.is_always_there(label));
    all.into_iter().filter(|&label| !varies || !phrases.habits.is_always_there(label)).collect()
}

fn named_side(phrases: &Phrases, record: &Record, view: &View) -> Option<usize> {
    let side = |&label: &Label| prompted_side(record, label).or(natural_side(label));
    let sides: BTreeSet<Option<usize>> = telling_labels(phrases, record, view).iter().map(side).collect();
    sides.first().copied().flatten().filter(|_| sides.len() == 1)
}

/// Whether the screen holds, word for word, a line with which the program announces one side's win and not the other's.
pub fn is_named(phrases: &Phrases, record: &Record, view: &View) -> bool {
    let is_announcement = |line: &Line| {
        let found = labels(line, record);
        let tells_sides_apart = found.iter().any(|&label| !phrases.habits.is_always_there(label));
        phrases.is_word_for_word_a_win(line)
            && line.has_words()
            && tells_sides_apart
            && (phrases.means_win(line)
                || !has_a_count(line) && phrases.statement(view).all(|other| phrases.is_word_for_word_a_win(other)))
    };
    named_side(phrases, record, view).is_some() && phrases.statement(view).any(is_announcement)
}

/// An accusation needs a win word, no word of losing, and the loser alone named.
pub fn check(phrases: &Phrases, record: &Record, view: &View, winner: usize) -> Naming {
    let loser = 1 - winner;
    let lines: Vec<&Line> =
        phrases.statement(view).filter(|line| !labels(line, record).is_empty() && line.has_words()).collect();
    let speaks_of_losing = lines.iter().any(|line| {
        line.tokens.iter().enumerate().any(|(index, token)| {
            LOSS.matches(token) && !(token == "over" && index > 0 && line.tokens[index - 1] == "game")
        })
    });
    if speaks_of_losing || named_side(phrases, record, view) != Some(loser) {
        return Naming::Fair;
    }
    let habits = &phrases.habits;
    let labels = telling_labels(phrases, record, view);
    let is_anchored = |&label: &Label| matches!(label, Label::Mark(_)) || prompted_side(record, label).is_some();
    if habits.first_marks.len() > 1 && !labels.iter().any(is_anchored) {
        return Naming::Fair;
    }
    let is_proven = |&label: &Label| {
        let usually_means_the_loser = habits.share(label, loser) > USUALLY && habits.share(label, winner) < AT_TIMES;
        let never_changes = habits.is_always_there(label);
        match label {
            // The letter o is a word in some languages.
            Label::Mark(side) if side == winner => false,
            Label::Mark(side) => {
                !never_changes
                    || record.marks[side].eq_ignore_ascii_case(&'x')
                    || lines.iter().any(|line| is_english_win(line))
            }
            _ => {
                natural_side(label) == Some(loser)
                    && (prompted_side(record, label) == Some(loser) || usually_means_the_loser || never_changes)
            }
        }
    };
    let has_win_word = phrases.statement(view).any(has_win_word);
    let is_odd_one_out =
        labels.iter().all(|&label| habits.share(label, loser) > USUALLY && habits.share(label, winner) < SELDOM);
    match labels.iter().any(is_proven) {
        true if has_win_word || is_odd_one_out => Naming::Loser,
        false if labels.iter().all(|&label| matches!(label, Label::Mark(_))) => Naming::Fair,
        _ => Naming::Unclear,
    }
}

fn is_english_win(line: &Line) -> bool {
    line.tokens.iter().any(|token| ["win", "wins", "won", "winner"].contains(&&**token))
}
