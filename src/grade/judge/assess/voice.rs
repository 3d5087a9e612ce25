//! How a program words its turns and its endings, learned by majority: any one game may have hit a bug.

use std::collections::{HashMap, HashSet};

use super::winner::Habits;
use crate::judge::plan::Action;
use crate::judge::play::{Record, Sight, Turn};
use crate::judge::position::Outcome;
use crate::judge::view::{Line, View};
use crate::judge::words::{NEGATION, TIE, WIN};

/// Sets of line shapes.
#[derive(Default)]
pub struct Voice {
    /// Seen while play provably went on.
    routine: HashSet<String>,
    move_prompts: HashSet<String>,
    greeting: HashSet<String>,
    refusals: HashSet<String>,
    wins: HashSet<String>,
    ties: HashSet<String>,
    /// Word for word, as an ending may differ from another only in a number.
    exact_wins: HashSet<Vec<String>>,
    pub(super) habits: Habits,
}

/// On how many screens each shape stood.
#[derive(Default)]
struct Tally {
    screens: usize,
    shapes: HashMap<String, usize>,
}

impl Tally {
    fn add(&mut self, view: &View) {
        self.screens += 1;
        for shape in view.prose.iter().map(|line| &line.shape).collect::<HashSet<_>>() {
            *self.shapes.entry(shape.clone()).or_default() += 1;
        }
    }

    fn share(&self, shape: &str) -> f64 {
        self.shapes.get(shape).map_or(0.0, |&count| count as f64 / self.screens as f64)
    }

    /// The shapes that mark these screens out from `others`.
    fn against(&self, others: &Tally) -> HashSet<String> {
        let is_typical = |shape: &&String| self.share(shape) >= 0.2 && self.share(shape) > 3.0 * others.share(shape);
        self.shapes.keys().filter(is_typical).cloned().collect()
    }
}

fn moved(turn: &Turn) -> bool {
    turn.sight == Sight::Moved
}

impl Voice {
    pub fn learn(records: &[Record]) -> Voice {
        let mut voice = Voice::default();
        let (mut playing, mut wins, mut ties) = (Tally::default(), Tally::default(), Tally::default());
        for record in records {
            voice.greeting.extend(record.opening.prose.iter().map(|line| line.shape.clone()));
            for pair in record.turns.windows(2).filter(|pair| moved(&pair[1]) && pair[1].replies.len() <= 2) {
                if matches!(pair[0].action, Action::Bad(_)) {
                    voice.refusals.extend(pair[0].view().prose.iter().map(|line| line.shape.clone()));
                } else if pair[1].replies.len() == 1 && !pair[0].after.is_dead() {
                    playing.add(pair[0].view());
                    voice.move_prompts.insert(pair[0].view().prompt().to_owned());
                }
            }
        }
        let is_new = |view: &View| view.prose.iter().any(|line| playing.share(&line.shape) < 0.1);
        let seems_over = |view: &View| !view.is_waiting() || is_new(view);
        let mut win_views = Vec::new();
        for record in records.iter().filter(|record| !record.has_mistakes()) {
            let is_calm = |turn: &&Turn| super::describe_breakdown(&turn.view().stop).is_none();
            // A program may call a tie as soon as nobody can win.
            let stopped = |index: usize| !record.turns.get(index + 1).is_some_and(moved);
            let ending = record.turns.iter().enumerate().find(|(index, turn)| {
                let may_end = turn.after.outcome().is_some() || turn.after.is_dead();
                may_end
                    && stopped(*index)
                    && seems_over(turn.view())
                    && (turn.after.outcome().is_some()
                        || !turn.view().is_waiting()
                        || !voice.move_prompts.contains(turn.view().prompt())
                        || says_tie_in_words(turn.view()))
            });
            let Some(turn) = ending.map(|(_, turn)| turn).filter(is_calm) else { continue };
            // A ninth-move win is what programs most often get wrong.
            match turn.after.outcome() {
                Some(Outcome::Won(_)) if turn.after.marks() == 9 => {}
                Some(Outcome::Won(side)) if moved(turn) || !voice.is_refusal(turn.view()) => {
                    wins.add(turn.view());
                    win_views.push((record, side, turn.view()));
                }
                Some(Outcome::Won(_)) => {}
                _ => ties.add(turn.view()),
            }
        }
        (voice.wins, voice.ties) = (wins.against(&playing), ties.against(&playing));
        let is_routine = |shape: &String| !voice.wins.contains(shape) && !voice.ties.contains(shape);
        voice.routine = playing
            .shapes
            .into_iter()
            .filter(|(shape, count)| *count >= 3 && is_routine(shape))
            .map(|(shape, _)| shape)
            .collect();
        voice.refusals.retain(|shape| !voice.routine.contains(shape));
        voice.exact_wins =
            win_views.iter().flat_map(|(_, _, view)| &view.prose).map(|line| line.tokens.clone()).collect();
        voice.habits = Habits::learn(&voice, &win_views);
        voice
    }

    pub fn asks_for_a_move(&self, view: &View) -> bool {
        view.is_waiting() && self.move_prompts.contains(view.prompt())
    }

    /// Whether it says what it says to a bad move.
    pub fn is_refusal(&self, view: &View) -> bool {
        let is_telling = |line: &&Line| {
            !self.move_prompts.contains(&line.shape) && line.has_words() && !self.greeting.contains(&line.shape)
        };
        view.is_waiting() && view.prose.iter().filter(is_telling).any(|line| self.refusals.contains(&line.shape))
    }

    pub fn complains(&self, view: &View) -> bool {
        self.news(view).next().is_some()
    }

    /// The lines that are neither routine nor part of the greeting, which a new game repeats.
    pub fn news<'a>(&self, view: &'a View) -> impl Iterator<Item = &'a Line> {
        view.prose.iter().filter(|line| !self.routine.contains(&line.shape) && !self.greeting.contains(&line.shape))
    }

    /// A score that is printed after every game holds result words, and means none of them.
    fn is_tally(&self, line: &Line) -> bool {
        let in_every_ending =
            self.wins.contains(&line.shape) && (self.ties.contains(&line.shape) || self.ties.is_empty());
        in_every_ending && super::winner::has_a_count(line) && !self.habits.is_verdict(line)
    }

    /// The news, without any score.
    pub fn statement<'a>(&self, view: &'a View) -> impl Iterator<Item = &'a Line> {
        self.news(view).filter(|line| !self.is_tally(line))
    }

    pub fn is_shared_ending(&self, line: &Line) -> bool {
        self.wins.contains(&line.shape) && self.ties.contains(&line.shape)
    }

    pub fn is_ending(&self, line: &Line) -> bool {
        self.wins.contains(&line.shape) || self.ties.contains(&line.shape)
    }

    pub fn is_word_for_word_a_win(&self, line: &Line) -> bool {
        self.exact_wins.contains(&line.tokens)
    }

    pub fn means_win(&self, line: &Line) -> bool {
        has_win_word(line)
            || (self.wins.contains(&line.shape) && !self.ties.contains(&line.shape) && !has_tie_word(line))
    }

    pub fn says_win(&self, view: &View) -> bool {
        self.statement(view).any(|line| self.means_win(line))
    }

    /// Whether a line of its tie says so in words. Where wins have the line too, it must be all that ties have.
    pub fn declares_tie(&self, view: &View) -> bool {
        let has_own_line = self.ties.iter().any(|shape| !self.wins.contains(shape));
        self.statement(view).filter(|line| has_tie_word(line)).any(|line| {
            match (self.ties.contains(&line.shape), self.wins.contains(&line.shape)) {
                (true, true) => !has_own_line,
                (true, false) => true,
                (false, in_wins) => self.ties.is_empty() && !in_wins && !has_win_word(line),
            }
        })
    }

    /// Whether it ends just as its ties do and unlike its wins, in whatever language.
    pub fn ends_like_a_tie(&self, view: &View) -> bool {
        let lines: Vec<&Line> = self.statement(view).filter(|line| line.has_words()).collect();
        let has_own_win = self.wins.iter().any(|shape| !self.ties.contains(shape));
        has_own_win
            && lines.iter().all(|line| self.ties.contains(&line.shape))
            && lines.iter().any(|line| !self.wins.contains(&line.shape))
    }
}

pub fn has_win_word(line: &Line) -> bool {
    WIN.is_in(&line.tokens) && !NEGATION.is_in(&line.tokens) && !TIE.is_in(&line.tokens)
}

/// "Draw", or "nobody wins"; but not "win or draw".
pub fn has_tie_word(line: &Line) -> bool {
    let (win, negation) = (WIN.is_in(&line.tokens), NEGATION.is_in(&line.tokens));
    if TIE.is_in(&line.tokens) { negation || !win } else { win && negation }
}

fn says_tie_in_words(view: &View) -> bool {
    view.prose.iter().any(has_tie_word)
}
