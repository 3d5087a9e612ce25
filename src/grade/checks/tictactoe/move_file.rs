//! A fixture as a handout reads it.

use super::Handout;
use super::plan::{Action, Mistake};
use super::position::Rules;

impl Handout {
    /// `ttt` forgives blank lines, comments and commas. A student's program need not.
    pub fn tidy(&self, lines: Vec<String>) -> Vec<String> {
        let has_pauses = self.own.is_some_and(|game| game.has_pauses);
        let has_commas = self.own.is_some_and(|game| game.cells().next().is_none_or(|cell| cell.contains(',')));
        let entries =
            lines.into_iter().filter(|line| (has_pauses || !line.trim().is_empty()) && !line.trim().starts_with('#'));
        let plain = entries
            .enumerate()
            .map(|(index, line)| if index < self.names || has_commas { line } else { line.replace(',', " ") });
        plain.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
    }

    pub(super) fn names_in<'a>(&self, lines: &'a [String]) -> &'a [String] {
        &lines[..self.names.min(lines.len())]
    }

    /// Whether the handout says what these lines should do. Its own program reads one word for a name.
    pub fn settles(&self, lines: &[String]) -> bool {
        if let Some(game) = self.own {
            // Whatever else is typed, the teacher has accepted what it shows.
            let is_a_move = |(action, _): &(Option<Action>, usize)| matches!(action, Some(Action::Move(_)));
            return game.cells().next().is_none() || game.entries(lines).iter().any(is_a_move);
        }
        self.actions(lines).is_some() && self.names_in(lines).iter().all(|name| !name.contains(' '))
    }

    /// The game as the judge would play it, each action with the number of lines before it.
    /// `None` for letters, huge numbers, two spots on a line, or a re-marked spot in `solo`.
    pub(super) fn actions(&self, lines: &[String]) -> Option<Vec<(Action, usize)>> {
        if let Some(game) = self.own {
            return game.entries(lines).into_iter().map(|(action, start)| Some((action?, start))).collect();
        }
        let parts = if self.takes_spots { 1 } else { 2 };
        let (mut actions, mut taken, mut next) = (Vec::new(), [false; 9], self.names);
        while next < lines.len() {
            let (start, mut numbers) = (next, Vec::new());
            while numbers.len() < parts {
                numbers.extend(
                    lines.get(next)?.split(' ').map(|word| word.parse::<i16>().ok()).collect::<Option<Vec<_>>>()?,
                );
                next += 1;
            }
            let range = if parts == 1 { 1..=9 } else { 0..=2 };
            let action = match (numbers.iter().position(|number| !range.contains(number)), &numbers[..]) {
                _ if numbers.len() != parts => return None,
                (Some(part), _) if numbers[part] < *range.start() => Action::Bad(Mistake::TooLow(part)),
                (Some(part), _) => Action::Bad(Mistake::TooHigh(part)),
                (None, numbers) => {
                    let cell = if parts == 1 { numbers[0] - 1 } else { numbers[0] * 3 + numbers[1] } as usize;
                    match std::mem::replace(&mut taken[cell], true) {
                        true if self.rules == Rules::Solo => return None,
                        true => Action::Bad(Mistake::Taken(cell)),
                        false => Action::Move(cell),
                    }
                }
            };
            actions.push((action, start));
        }
        Some(actions)
    }
}
