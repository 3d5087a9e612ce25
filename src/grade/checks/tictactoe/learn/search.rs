//! Searches opening answers and input schemes together, cheapest first.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;

use super::grid::{self, Grid};
use super::layout::Spacing;
use super::{Dialect, Keyboard, Pauses, Scheme, answers, mapping};
use crate::checks::tictactoe::position::CENTRE;
use crate::checks::tictactoe::view::{Line, View, last_line};
use crate::checks::tictactoe::{Options, Program};
use crate::model::{Limit, Pace, Step, Stop, Transcript};

const MOST_STARTS: usize = 900;
/// A run that has to be stopped takes as long as many that end.
const STARTS_FOR_A_HANG: usize = 60;
const LONGEST_OPENING: usize = 7;

pub enum Search {
    Found(Box<Dialect>),
    /// The first screen, and the runs that tried a first move on it.
    Failed {
        opening: Transcript,
        attempts: Vec<Transcript>,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Route {
    opening: Vec<String>,
    pauses: Pauses,
}

enum Task {
    Look(Route),
    Try(Route, Scheme),
}

#[derive(Clone)]
struct Probe {
    opening_screen: Step,
    /// What the first line of a two-line move was answered with.
    between: Option<String>,
    last: Step,
    transcript: Transcript,
}

struct Candidate {
    dialect: Dialect,
    is_certain: bool,
    agreement: usize,
}

struct Searcher<'a> {
    player: &'a mut dyn Program,
    pace: Pace,
    starts: usize,
    probes: HashMap<(Route, Vec<Vec<String>>), Probe>,
    /// By cost, then by age.
    tasks: BTreeMap<(u32, usize), Task>,
    tasks_added: usize,
    screens_seen: HashSet<String>,
    /// Openings with an answer that the screen did not ask for.
    guesses: HashSet<Vec<String>>,
}

pub fn find_dialect(player: &mut dyn Program, pace: Pace, options: &Options) -> Result<Search> {
    let (probes, tasks, screens_seen, guesses) = Default::default();
    let mut searcher = Searcher { player, pace, starts: 0, probes, tasks, tasks_added: 0, screens_seen, guesses };
    let bare = Route { opening: Vec::new(), pauses: Pauses { follow_requests: true, after_move: None } };
    searcher.add(0, Task::Look(bare.clone()));
    let mut best: Option<Candidate> = None;
    while let Some(((cost, _), task)) = searcher.tasks.pop_first() {
        if searcher.starts > MOST_STARTS || (options.out_of_time)() {
            break;
        }
        // A partial fit is either a bug or the wrong scheme. Only its rivals are still worth trying.
        let is_rival = |route: &Route, scheme: &Scheme, held: &Dialect| {
            route.opening == held.opening
                && route.pauses == held.pauses
                && scheme.has_two_parts() == held.scheme.has_two_parts()
        };
        let held = best.as_ref().filter(|held| held.agreement > 0).map(|held| &held.dialect);
        match task {
            Task::Look(route) if held.is_none() => searcher.look(route, cost)?,
            Task::Try(route, scheme) if held.is_none_or(|held| is_rival(&route, &scheme, held)) => {
                let Some(candidate) = searcher.try_shortest(route, &scheme)? else { continue };
                if candidate.is_certain {
                    return Ok(Search::Found(Box::new(candidate.dialect)));
                }
                best = best.filter(|held| held.agreement >= candidate.agreement).or(Some(candidate));
            }
            _ => {}
        }
    }
    if let Some(candidate) = best {
        return Ok(Search::Found(Box::new(candidate.dialect)));
    }
    let opening = searcher.probe(&bare, &[])?.transcript;
    let first_moves = searcher.probes.into_iter().filter(|((route, entries), _)| *route == bare && entries.len() == 1);
    let mut attempts: Vec<Transcript> = first_moves.map(|(_, probe)| probe.transcript).collect();
    attempts.sort_by(|a, b| a.typed.cmp(&b.typed));
    Ok(Search::Failed { opening, attempts })
}

impl Searcher<'_> {
    fn add(&mut self, cost: u32, task: Task) {
        self.tasks_added += 1;
        self.tasks.insert((cost, self.tasks_added), task);
    }

    fn probe(&mut self, route: &Route, entries: &[Vec<String>]) -> Result<Probe> {
        let key = (route.clone(), entries.to_vec());
        if let Some(probe) = self.probes.get(&key) {
            return Ok(probe.clone());
        }
        let (mut keyboard, opening_screen) = Keyboard::open(self.player, self.pace, &route.opening, route.pauses)?;
        let first_reply = keyboard.transcript.steps.len();
        let mut last = opening_screen.clone();
        for entry in entries {
            last = keyboard.entry(entry)?;
        }
        let mut transcript = keyboard.transcript;
        let between = transcript.steps.get(first_reply).filter(|_| entries[0].len() == 2).map(|step| step.text.clone());
        self.starts += match last.stop {
            Stop::Limited(Limit::Output) => 5,
            Stop::Limited(_) => STARTS_FOR_A_HANG,
            _ => 1,
        };
        // Hundreds of floods would fill the memory.
        for step in transcript.steps.iter_mut().chain([&mut last]).filter(|step| step.stop != Stop::Waiting) {
            step.text = crate::base::text::shorten(&step.text, 8000);
        }
        let probe = Probe { opening_screen, between, last, transcript };
        self.probes.insert(key, probe.clone());
        Ok(probe)
    }

    /// Queues what might be typed to the screen that `route` leads to.
    fn look(&mut self, route: Route, mut cost: u32) -> Result<()> {
        let Probe { opening_screen: screen, transcript, .. } = self.probe(&route, &[])?;
        let was_helped = transcript.typed.len() > route.opening.len();
        if was_helped && route.opening.is_empty() {
            self.add(cost + 6, Task::Look(Route { opening: Vec::new(), pauses: Pauses::default() }));
        }
        if screen.stop != Stop::Waiting {
            return Ok(());
        }
        // An answer that was refused, or that did just what another did, is a poor lead.
        let gist: String = screen.text.lines().rev().take(6).map(|line| Line::new(line).shape.clone()).collect();
        let earlier = transcript.steps.iter().rev().nth(1).filter(|_| !route.opening.is_empty());
        cost += 4 * u32::from(earlier.is_some_and(|before| last_line(&before.text) == last_line(&screen.text)));
        cost += 6 * u32::from(!self.screens_seen.insert(format!("{} {:?} {gist}", route.opening.len(), route.pauses)));

        let reading = answers::read(&screen.text, &route.opening);
        let legends = mapping::legends(&screen.text)
            .into_iter()
            .filter(|labels| labels.iter().any(|label| label.parse::<u8>().is_err() || label.len() > 1));
        for (scheme, rarity) in Scheme::known().into_iter().chain(legends.map(|labels| (Scheme::Labels(labels), 2))) {
            let cost = cost
                + rarity
                + 5 * u32::from(reading.seems_a_question)
                + 2 * u32::from(reading.seems_a_pair && !scheme.has_two_parts());
            for filler in ["", "y"].into_iter().filter(|_| rarity <= 1) {
                let pauses = Pauses { after_move: Some(filler), ..route.pauses };
                self.add(cost + 7, Task::Try(Route { pauses, ..route.clone() }, scheme.clone()));
            }
            self.add(cost, Task::Try(route.clone(), scheme));
        }
        for (answer, rarity) in reading.answers.into_iter().filter(|_| route.opening.len() < LONGEST_OPENING) {
            let opening = [route.opening.clone(), vec![answer]].concat();
            if rarity > 1 || self.guesses.contains(&route.opening) {
                self.guesses.insert(opening.clone());
            }
            let cost = cost + rarity + u32::from(!reading.seems_a_question) + 6 * u32::from(reading.seems_a_move);
            self.add(cost, Task::Look(Route { opening, pauses: route.pauses }));
        }
        Ok(())
    }

    /// The last answers may have been refused moves rather than answers.
    fn try_shortest(&mut self, mut route: Route, scheme: &Scheme) -> Result<Option<Candidate>> {
        let Some(mut candidate) = self.try_scheme(&route, scheme)? else { return Ok(None) };
        while route.opening.pop().is_some() {
            match self.try_scheme(&route, scheme)? {
                Some(shorter) if shorter.agreement >= candidate.agreement => candidate = shorter,
                _ => break,
            }
        }
        Ok(Some(candidate))
    }

    fn try_scheme(&mut self, route: &Route, scheme: &Scheme) -> Result<Option<Candidate>> {
        if !self.entries_matter(route, scheme)? {
            return Ok(None);
        }
        let centre = self.probe(route, &[scheme.entry(CENTRE)])?;
        // A program that is silent between the two numbers reads them from one line too, as its users would type them.
        if let (Scheme::Pair { axes, .. }, Some("")) = (scheme, centre.between.as_deref().map(str::trim))
            && let Some(candidate) = self.try_scheme(route, &Scheme::Pair { axes: *axes, separator: " " })?
        {
            return Ok(Some(candidate));
        }
        let screens: Vec<Step> =
            (0..9).map(|entry| Ok(self.probe(route, &[scheme.entry(entry)])?.last)).collect::<Result<_>>()?;
        let texts: Vec<String> = screens.iter().map(|screen| screen.text.clone()).collect();
        let second_prompt = last_line(centre.between.as_deref().unwrap_or(""));
        let prompts = [last_line(&centre.opening_screen.text), second_prompt];
        for spacing in [Spacing::AsPrinted, Spacing::TabStops, Spacing::Squeezed] {
            let Some(mut grid) = grid::find(&texts, spacing) else { continue };
            let Some(mapping) = mapping::choose(&grid, scheme, &centre.opening_screen.text, &prompts) else { continue };
            let goes_on = screens.iter().any(|screen| screen.stop == Stop::Waiting);
            // A game that always ends at once is the program's doing only if we typed nothing that it did not ask for.
            let is_our_doing = route.pauses.after_move.is_some() || self.guesses.contains(&route.opening);
            let is_a_game = if goes_on { self.learn_marks(route, scheme, &mut grid)? } else { !is_our_doing };
            if !is_a_game {
                continue;
            }
            let Grid { layout, marked_by } = grid;
            // One mark for both sides may be the result of an answer of ours, so other answers are tried first.
            let is_suspect = !goes_on || (layout.marks[0] == layout.marks[1] && !route.opening.is_empty());
            let (opening, pauses, second_prompt) =
                (route.opening.clone(), route.pauses, Line::new(second_prompt).shape.clone());
            let dialect = Dialect {
                opening,
                pauses,
                scheme: scheme.clone(),
                entries: mapping.entries,
                is_reachable: marked_by.map(|entry| entry.is_some()),
                second_prompt,
                takes_keys: centre.last.took_keys,
                layout,
            };
            let agreement = if is_suspect { 0 } else { mapping.agreement };
            return Ok(Some(Candidate { dialect, is_certain: mapping.is_certain && !is_suspect, agreement }));
        }
        Ok(None)
    }

    /// A quick test: two of the entries on a diagonal must differ in two places of the screen.
    fn entries_matter(&mut self, route: &Route, scheme: &Scheme) -> Result<bool> {
        let mut seen: Vec<String> = Vec::new();
        for entry in [CENTRE, 0, 8] {
            let text = self.probe(route, &[scheme.entry(entry)])?.last.text;
            if seen.iter().any(|other| other.chars().zip(text.chars()).filter(|(a, b)| a != b).count() >= 2) {
                return Ok(true);
            }
            seen.push(text);
        }
        Ok(false)
    }

    /// Two moves must leave two marks and no more, on a board that had none. A computer opponent fails this.
    fn learn_marks(&mut self, route: &Route, scheme: &Scheme, grid: &mut Grid) -> Result<bool> {
        let entry_of = |cell: usize| {
            grid.marked_by[cell].filter(|entry| grid.marked_by.iter().flatten().filter(|e| *e == entry).count() == 1)
        };
        // In one row, so that a mark which shifts its neighbours is noticed.
        let pairs = [(3, 4), (1, 2), (6, 7), (4, 5), (0, 1), (7, 8)].into_iter();
        let usable: Vec<_> =
            pairs.filter_map(|(left, right)| Some([(left, entry_of(left)?), (right, entry_of(right)?)])).collect();
        for [(first, first_entry), (second, second_entry)] in usable.into_iter().take(3) {
            let screen = self.probe(route, &[scheme.entry(first_entry), scheme.entry(second_entry)])?.last;
            let layout = &mut grid.layout;
            for board in View::new(&screen, layout).boards.into_iter().rev() {
                let marks = [board[first], board[second]];
                let others_are_free =
                    (0..9).all(|cell| cell == first || cell == second || board[cell] == layout.blanks[cell]);
                let was_marked_before =
                    layout.blanks.iter().any(|blank| marks.contains(blank) && !blank.is_ascii_digit());
                let are_new = marks[0] != layout.blanks[first] && marks[1] != layout.blanks[second];
                let is_own_choice = marks[0] == marks[1]
                    && route.opening.iter().filter(|answer| answer.starts_with(marks[0])).count() > 1;
                let is_clean = if layout.blanks_vary {
                    board.iter().filter(|c| marks.contains(c)).count() == 2
                } else {
                    others_are_free && !was_marked_before
                };
                // Quotes and spaces move about when a cell changes width; then the other reading is the right one.
                let are_marks = marks.iter().all(|mark| !mark.is_whitespace() && !"'\",|[]".contains(*mark));
                if marks.contains(&layout.marks[0]) && are_marks && are_new && is_clean && !is_own_choice {
                    layout.marks = marks;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}
