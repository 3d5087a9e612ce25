//! How a program words its turns and its endings, learned by majority: any one game may have hit a bug.

use std::collections::{HashMap, HashSet};

use super::winner::Habits;
use crate::checks::tictactoe::plan::Action;
use crate::checks::tictactoe::play::{BoardChange, Record, Turn};
use crate::checks::tictactoe::position::Outcome;
use crate::checks::tictactoe::view::{Line, View};
use crate::checks::tictactoe::words::{NEGATION, TIE, WIN};

/// Shares of the screens on which a line stands.
const RARE: f64 = 0.1;
const TYPICAL: f64 = 0.2;
/// Ratios of an ending's share to that of play, and to that of the other ending.
const RARER_IN_PLAY: f64 = 3.0;
const SLACK: f64 = 1.3;

/// Sets of line shapes.
#[derive(Default)]
pub struct Phrases {
    /// Seen while play provably went on.
    routine: HashSet<String>,
    move_prompts: HashSet<String>,
    greeting: HashSet<String>,
    refusals: HashSet<String>,
    wins: HashSet<String>,
    ties: HashSet<String>,
    /// Word for word, as an ending may differ from another only in a number.
    exact_wins: HashSet<Vec<String>>,
    zero_is_a_mark: bool,
    /// It plays the forced ninth move itself, and announces the result without drawing that move.
    pub fills_last_cell: bool,
    pub swallows_after_refusal: bool,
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

    /// The shapes that mark these endings out from play. One that the `other` ending has far more often came from a bug.
    fn typical(&self, playing: &Tally, other: &Tally) -> HashSet<String> {
        let is_typical = |shape: &&String| {
            let share = self.share(shape);
            share >= TYPICAL && share > playing.share(shape) * RARER_IN_PLAY && share * SLACK > other.share(shape)
        };
        self.shapes.keys().filter(is_typical).cloned().collect()
    }
}

fn moved(turn: &Turn) -> bool {
    turn.change == BoardChange::Moved
}

impl Phrases {
    pub fn learn(records: &[Record]) -> Phrases {
        let mut phrases = Phrases::default();
        let playing = phrases.learn_play(records);
        let (mut wins, mut ties, mut win_views) = (Tally::default(), Tally::default(), Vec::new());
        for record in records.iter().filter(|record| !record.has_mistakes()) {
            phrases.zero_is_a_mark |= record.marks.contains(&'0');
            let Some(turn) = phrases.closing_turn(record, &playing) else { continue };
            match turn.after.outcome() {
                // A ninth-move win is what programs most often get wrong.
                Some(Outcome::Won(_)) if turn.after.marks() == 9 => {}
                Some(Outcome::Won(side)) => {
                    wins.add(turn.view());
                    win_views.push((record, side, turn.view()));
                }
                _ => ties.add(turn.view()),
            }
        }
        (phrases.wins, phrases.ties) = (wins.typical(&playing, &ties), ties.typical(&playing, &wins));
        // A complaint may stay on the screen for a move or two, so it need not be absent from play.
        phrases.refusals.retain(|shape| playing.share(shape) < RARE);
        let is_routine = |shape: &String| !phrases.wins.contains(shape) && !phrases.ties.contains(shape);
        let frequent = playing.shapes.into_iter().filter(|(_, count)| *count >= 3.min(playing.screens));
        phrases.routine = frequent.map(|(shape, _)| shape).filter(is_routine).collect();

        let win_lines = win_views.iter().flat_map(|(_, _, view)| &view.prose);
        phrases.exact_wins = win_lines.map(|line| line.tokens.clone()).collect();
        phrases.habits = Habits::learn(&phrases, &win_views);
        let eighth_moves = records
            .iter()
            .flat_map(|record| &record.turns)
            .filter(|turn| turn.after.filled().is_some() && !turn.after.is_dead());
        let (won, others): (Vec<&Turn>, Vec<&Turn>) = eighth_moves.partition(|turn| phrases.says_win(turn.view()));
        phrases.fills_last_cell = won.len() > others.len();
        phrases
    }

    /// Returns the screens after which play provably went on: the next move landed.
    fn learn_play(&mut self, records: &[Record]) -> Tally {
        let mut playing = Tally::default();
        let shapes = |view: &View| view.prose.iter().map(|line| line.shape.clone()).collect::<Vec<_>>();
        for record in records {
            self.greeting.extend(shapes(&record.opening));
            // Where the last board is not drawn, the verdict shows that the move before it was taken.
            let led_to_a_verdict = |pair: &[Turn]| {
                pair[1].after.outcome().is_some() && has_result_word(pair[1].view()) && !has_result_word(pair[0].view())
            };
            for pair in record.turns.windows(2).filter(|pair| moved(&pair[1]) || led_to_a_verdict(pair)) {
                if matches!(pair[0].action, Action::Bad(_)) {
                    self.swallows_after_refusal |= pair[1].replies.len() > pair[1].typed.len();
                    self.refusals.extend(shapes(pair[0].view()));
                    self.refusals.extend(pair[1].replies.iter().rev().skip(1).flat_map(shapes));
                } else if pair[1].replies.len() == 1 && !pair[0].after.is_dead() {
                    playing.add(pair[0].view());
                    self.move_prompts.insert(pair[0].view().prompt().to_owned());
                }
            }
        }
        playing
    }

    /// The turn at which a game rightly could end and seems to have. A tie may be called once nobody can win.
    fn closing_turn<'r>(&self, record: &'r Record, playing: &Tally) -> Option<&'r Turn> {
        let closes = |&(index, turn): &(usize, &Turn)| {
            let (view, is_due) = (turn.view(), turn.after.outcome().is_some());
            let mut news = view.prose.iter().filter(|line| playing.share(&line.shape) < RARE);
            let was_refused =
                !moved(turn) && view.is_waiting() && news.clone().all(|line| self.refusals.contains(&line.shape));
            let is_early_tie = || {
                turn.after.is_dead()
                    && !record.turns.get(index + 1).is_some_and(moved)
                    && !news.clone().any(|line| has_win_word(line) && !super::winner::has_a_count(line))
            };
            (is_due || is_early_tie()) && !was_refused && (!view.is_waiting() || news.next().is_some())
        };
        let (_, turn) = record.turns.iter().enumerate().find(closes)?;
        super::describe_breakdown(&turn.view().stop).is_none().then_some(turn)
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
        let is_named_by_zero = self.zero_is_a_mark
            && line.numbers().eq(["0"])
            && has_win_word(line)
            && line.tokens.iter().all(|token| token != "x" && token != "o");
        in_every_ending && super::winner::has_a_count(line) && !is_named_by_zero && !self.habits.is_verdict(line)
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

    /// Whether it ends just as its wins do and unlike its ties, in whatever language.
    pub fn ends_like_a_win(&self, view: &View) -> bool {
        self.ends_like(view, &self.wins, &self.ties)
    }

    /// Whether it ends just as its ties do and unlike its wins, in whatever language.
    pub fn ends_like_a_tie(&self, view: &View) -> bool {
        self.ends_like(view, &self.ties, &self.wins)
    }

    fn ends_like(&self, view: &View, these: &HashSet<String>, those: &HashSet<String>) -> bool {
        let shapes: Vec<&String> =
            self.statement(view).filter(|line| line.has_words()).map(|line| &line.shape).collect();
        !those.is_subset(these)
            && shapes.iter().all(|shape| these.contains(*shape))
            && shapes.iter().any(|shape| !those.contains(*shape))
    }
}

fn has_result_word(view: &View) -> bool {
    view.prose.iter().any(|line| has_win_word(line) || has_tie_word(line))
}

pub fn has_win_word(line: &Line) -> bool {
    WIN.is_in(&line.tokens) && !NEGATION.is_in(&line.tokens) && !TIE.is_in(&line.tokens)
}

/// "Draw", or "nobody wins"; but not "win or draw".
pub fn has_tie_word(line: &Line) -> bool {
    let (win, negation) = (WIN.is_in(&line.tokens), NEGATION.is_in(&line.tokens));
    if TIE.is_in(&line.tokens) { negation || !win } else { win && negation }
}
