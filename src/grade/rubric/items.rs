//! The points for each item.

use std::collections::BTreeMap;

use super::{Decision, Grade, ItemScore, ItemStatus, Score, Status};
use crate::assignment::{Assignment, Case, Check, Item};
use crate::examine::Evidence;
use crate::judge::{Area, Kind};
use crate::text::one_line;

/// In order of precedence.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Earned,
    Pending,
    Lost,
}

/// Why a share stands as it does.
struct Reason {
    state: State,
    note: String,
    cause: Option<String>,
}

impl Reason {
    fn new(state: State, note: impl Into<String>) -> Reason {
        Reason { state, note: note.into(), cause: None }
    }

    fn decided(decision: Option<Decision>, note: &str, id: &str) -> Reason {
        let state = match decision {
            None => State::Pending,
            Some(Decision::Accept) => State::Earned,
            Some(Decision::Reject) => State::Lost,
        };
        Reason { cause: Some(id.to_owned()), ..Reason::new(state, note) }
    }
}

/// Each item with its name and the cases that it covers. A hidden fixture's name is not given away.
fn expand(assignment: &Assignment) -> Vec<(String, &Item, Vec<&Case>)> {
    let mut expanded = Vec::new();
    for item in &assignment.settings.items {
        if !item.each_fixture {
            expanded.push((one_line(&item.name), item, assignment.cases.iter().collect()));
            continue;
        }
        for (index, case) in assignment.cases.iter().enumerate() {
            let label =
                if case.is_hidden { format!("hidden fixture #{}", index + 1) } else { case.fixture.name.clone() };
            expanded.push((one_line(&format!("{}: {label}", item.name)), item, vec![case]));
        }
    }
    expanded
}

/// Each with its points, and whether only a person can score it.
pub fn item_names(assignment: &Assignment) -> Vec<(String, f64, bool)> {
    expand(assignment).into_iter().map(|(name, item, _)| (name, item.points, item.checks == [Check::Person])).collect()
}

fn round(points: f64) -> f64 {
    // Adding zero turns the -0 of an empty sum into 0.
    (points * 100.0).round() / 100.0 + 0.0
}

pub fn score(
    assignment: &Assignment,
    evidence: &Evidence,
    grade: &Grade,
    given: Option<&BTreeMap<String, f64>>,
) -> Score {
    let scorer = Scorer { evidence, grade };
    let items: Vec<ItemScore> = expand(assignment)
        .into_iter()
        .map(|(name, item, cases)| {
            let given = given.and_then(|given| given.get(&name).copied());
            scorer.item(name, item, &cases, given)
        })
        .collect();
    let total = |part: fn(&ItemScore) -> f64| round(items.iter().map(part).sum());
    let pending_points = total(|item| item.pending_points);
    let is_untouched = given.is_none_or(BTreeMap::is_empty);
    let status = match () {
        _ if is_untouched && (evidence.error.is_some() || evidence.refusal.is_some()) => Status::Unscored,
        _ if pending_points > 0.0 => Status::Pending,
        _ => Status::Graded,
    };
    Score { score: total(|item| item.score), max_score: total(|item| item.max_score), pending_points, status, items }
}

struct Scorer<'a> {
    evidence: &'a Evidence,
    grade: &'a Grade,
}

impl Scorer<'_> {
    fn item(&self, name: String, item: &Item, cases: &[&Case], given: Option<f64>) -> ItemScore {
        let checks = item.checks.iter().map(|&check| self.check(check, cases));
        let shares: Vec<Vec<Reason>> =
            checks.chain(item.functions.iter().map(|function| self.function(function))).collect();
        let states: Vec<State> = shares
            .iter()
            .map(|reasons| reasons.iter().map(|reason| reason.state).max().unwrap_or(State::Earned))
            .collect();
        let points_in = |state| {
            round(item.points * states.iter().filter(|&&other| other == state).count() as f64 / states.len() as f64)
        };
        let reasons = || shares.iter().flatten().filter(|reason| reason.state != State::Earned);
        let mut notes: Vec<String> = reasons().map(|reason| one_line(&reason.note)).collect();
        notes.dedup();
        // Without sources, functions can only be looked for by a person.
        let waits_only_for_sources = self.evidence.defined.is_none()
            && self.evidence.built
            && states[..item.checks.len()].iter().all(|&state| state == State::Earned);
        let mut score = ItemScore {
            name,
            title: one_line(if item.title.is_empty() { &item.name } else { &item.title }),
            score: points_in(State::Earned),
            max_score: item.points,
            pending_points: points_in(State::Pending),
            status: match states.iter().max() {
                Some(State::Lost) => ItemStatus::Failed,
                Some(State::Pending) => ItemStatus::Pending,
                _ => ItemStatus::Passed,
            },
            by_person: item.checks == [Check::Person] || (waits_only_for_sources && !item.functions.is_empty()),
            notes,
            causes: reasons().filter_map(|reason| reason.cause.clone()).collect(),
        };
        if let Some(points) = given {
            (score.score, score.pending_points, score.notes, score.causes) =
                (points, 0.0, vec!["Scored by a person.".into()], Vec::new());
            score.status = if points < item.points { ItemStatus::Failed } else { ItemStatus::Passed };
        }
        score
    }

    fn function(&self, name: &str) -> Vec<Reason> {
        match &self.evidence.defined {
            Some(defined) if defined.contains(name) => Vec::new(),
            Some(_) => vec![Reason::new(State::Lost, format!("The function {name} is not defined."))],
            None if self.evidence.built => {
                vec![Reason::new(State::Pending, "There is no source in which to look for the functions.")]
            }
            None => self.doubts(None).into_iter().chain(self.our_fault()).collect(),
        }
    }

    fn our_fault(&self) -> Option<Reason> {
        self.evidence
            .error
            .is_some()
            .then(|| Reason::new(State::Pending, "The grader failed; this is not the student's fault."))
    }

    fn doubts(&self, area: Option<Area>) -> Vec<Reason> {
        let doubts = self.grade.doubts.iter().filter(|doubt| doubt.area.is_none() || doubt.area == area);
        doubts.map(|doubt| Reason::decided(doubt.decision, &doubt.reason, &doubt.id)).collect()
    }

    fn check(&self, check: Check, cases: &[&Case]) -> Vec<Reason> {
        if let Some(reason) = self.our_fault() {
            return vec![reason];
        }
        match check {
            Check::Person if self.evidence.refusal.is_some() => {
                vec![Reason::new(State::Lost, "There is nothing to score.")]
            }
            Check::Person => vec![Reason::new(State::Pending, "A person will score this.")],
            Check::Builds if self.evidence.built => Vec::new(),
            Check::Wording if cases.iter().any(|case| self.evidence.compared.contains(&case.fixture.name)) => {
                self.wording(cases)
            }
            _ => match check.area() {
                Some(area)
                    if self.evidence.judgement.shown.contains(&area)
                        || self.costly().any(|found| found.finding.area == area && self.evidence.built) =>
                {
                    self.area(area)
                }
                _ => self.untested(),
            },
        }
    }

    fn costly(&self) -> impl Iterator<Item = &super::GradedFinding> {
        self.grade.findings.iter().filter(|found| found.finding.kind.costs_points())
    }

    fn area(&self, area: Area) -> Vec<Reason> {
        let lost = self.costly().filter(|found| found.finding.area == area && !found.waived);
        lost.map(|found| Reason::decided(Some(Decision::Reject), &found.finding.message, &found.id))
            .chain(self.doubts(Some(area)))
            .collect()
    }

    /// What could not be tried stands or falls with whatever was in the way.
    fn untested(&self) -> Vec<Reason> {
        let obstacles = self
            .costly()
            .filter(|found| !found.waived && !found.finding.advisory && !self.evidence.judgement.ran_out_of_time);
        let lost = obstacles.map(|found| {
            let note = if found.finding.kind == Kind::BuildFailed {
                "The program does not build."
            } else {
                "An earlier fault kept this from being tried."
            };
            Reason::decided(Some(Decision::Reject), note, &found.id)
        });
        lost.chain(self.grade.doubts.iter().map(|doubt| Reason::decided(doubt.decision, &doubt.reason, &doubt.id)))
            .collect()
    }

    fn wording(&self, cases: &[&Case]) -> Vec<Reason> {
        let differences = self
            .grade
            .differences
            .iter()
            .filter(|shown| cases.iter().any(|case| shown.whole.fixtures.contains(&case.fixture.name)));
        let note = |decision| {
            if decision == Some(Decision::Reject) {
                "The output differs from what is expected."
            } else {
                "A difference in the output awaits review."
            }
        };
        differences.map(|shown| Reason::decided(shown.decision, note(shown.decision), &shown.id)).collect()
    }
}
