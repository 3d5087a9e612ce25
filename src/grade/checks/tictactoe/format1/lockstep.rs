//! Stops comparing where a game no longer takes the fixture's lines for what they are.
//!
//! After one extra question every later screen would differ. That is one difference, and it is told as one.

use super::{Handout, MARKS, has_words};
use crate::checks::tictactoe::position::Rules;
use crate::checks::transcript::format1::{Shown, WrongEnding};
use crate::model::Case;

const NOT_COMPARED: &str = "the rest could not be compared";

pub fn keep(handout: &Handout, mut games: Vec<(&Case, &mut Shown)>) {
    for (case, shown) in &mut games {
        if let Some(screen) = answered_half_a_move(case, shown, handout) {
            let wanted = "[waits for the column]";
            shown.stop_at(screen, wanted, "", &format!("[does not wait for the column; {NOT_COMPARED}]"));
        }
    }
    // Marks of another kind, or rows with words in them, cannot be counted.
    let has_marks = games.iter().flat_map(|(_, shown)| &shown.screens).any(|screen| marks_on(screen, handout) > 0);
    let questions = games.iter().filter_map(|(case, shown)| {
        let screen = swallowed_a_move(case, shown, handout)?;
        Some((screen, last_line(&shown.screens[screen]).split_whitespace().collect::<String>()))
    });
    if let Some((screen, question)) = questions.min().filter(|_| has_marks) {
        for (_, shown) in games.iter_mut().filter(|(_, shown)| screen < shown.screens.len()) {
            shown.stop_at(
                screen,
                "[takes a move]",
                &question,
                &format!("[takes another answer first; {NOT_COMPARED}]"),
            );
        }
    }
}

impl Shown {
    /// Programs that stop with the same `note` and `question` share the difference.
    fn stop_at(&mut self, screen: usize, wanted: &str, question: &str, note: &str) {
        let actual = format!("{}\n{note}", last_line(&self.screens[screen]));
        self.wrong_ending = Some(WrongEnding { wanted: wanted.to_owned(), label: format!("{question}{note}"), actual });
        self.screens.truncate(screen);
    }
}

/// The handout's program is silent between a row and a column that are typed on two lines.
fn answered_half_a_move(case: &Case, shown: &Shown, handout: &Handout) -> Option<usize> {
    let actions = handout.actions(&case.input)?;
    let is_within_a_move = |screen: usize| {
        let starts = || actions.iter().map(|&(_, lines_before)| lines_before);
        starts().any(|start| start < screen) && starts().all(|start| start != screen)
    };
    let mut screens = case.golden.screens[..case.golden.screens.len() - 1].iter().zip(&shown.screens).enumerate();
    screens.position(|(screen, (golden, actual))| {
        is_within_a_move(screen) && golden.trim().is_empty() && !actual.trim().is_empty()
    })
}

/// It shows where a new mark is due and there is none at all. A last board is optional.
fn swallowed_a_move(case: &Case, shown: &Shown, handout: &Handout) -> Option<usize> {
    let mut most = 0;
    let mut screens = case.golden.screens[..case.golden.screens.len() - 1].iter().zip(&shown.screens);
    let blank = screens.position(|(golden, actual)| {
        let due = marks_on(golden, handout);
        let is_new = due > most;
        most = most.max(due);
        is_new && marks_on(actual, handout) == 0
    });
    let before = blank?.checked_sub(1)?;
    // After the very prompt of the handout, the question must be a pause before the board.
    let words = |screen: &str| last_line(screen).split_whitespace().collect::<String>();
    Some(before + usize::from(words(&shown.screens[before]) == words(&case.golden.screens[before])))
}

fn marks_on(screen: &str, handout: &Handout) -> usize {
    let is_mark = |c: &char| MARKS.contains(c) || (handout.rules == Rules::Solo && *c == '0');
    screen.lines().filter(|line| !has_words(line)).flat_map(str::chars).filter(is_mark).count()
}

fn last_line(screen: &str) -> String {
    crate::base::text::shorten(screen.trim_end().rsplit('\n').next().unwrap_or(""), 300)
}
