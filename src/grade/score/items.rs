//! The points for each item.

use std::collections::BTreeMap;

use crate::base::text::one_line;
use crate::model::{
    Check, Decision, Definition, Evidence, Grade, Item, ItemScore, ItemStatus, Rubric, Score, Severity, Status,
    round_points,
};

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

pub fn score(rubric: &Rubric, evidence: &Evidence, grade: &Grade, given: Option<&BTreeMap<String, f64>>) -> Score {
    let scorer = Scorer { evidence, grade };
    let given_for = |item: &Item| given.and_then(|given| given.get(&item.name).copied());
    let items: Vec<ItemScore> = rubric.items.iter().map(|item| scorer.item(item, given_for(item))).collect();
    let mut score = Score { score: 0.0, max_score: 0.0, pending_points: 0.0, status: Status::Graded, items };
    if given.is_none_or(BTreeMap::is_empty) && (evidence.error.is_some() || evidence.refusal.is_some()) {
        score.status = Status::Unscored;
    }
    add_up(&mut score);
    score
}

/// Brings the totals into line with the items.
pub fn add_up(score: &mut Score) {
    let total = |part: fn(&ItemScore) -> f64| round_points(score.items.iter().map(part).sum());
    (score.score, score.max_score, score.pending_points) =
        (total(|item| item.score), total(|item| item.max_score), total(|item| item.pending_points));
    if score.status != Status::Unscored {
        score.status = if score.pending_points > 0.0 { Status::Pending } else { Status::Graded };
    }
}

struct Scorer<'a> {
    evidence: &'a Evidence,
    grade: &'a Grade,
}

impl Scorer<'_> {
    fn item(&self, item: &Item, given: Option<f64>) -> ItemScore {
        let checks = item.checks.iter().map(|check| self.check(check, item));
        let shares: Vec<Vec<Reason>> =
            checks.chain(item.functions.iter().map(|function| self.function(function))).collect();
        let states: Vec<State> = shares
            .iter()
            .map(|reasons| reasons.iter().map(|reason| reason.state).max().unwrap_or(State::Earned))
            .collect();
        let points_in = |state| {
            round_points(
                item.points * states.iter().filter(|&&other| other == state).count() as f64 / states.len() as f64,
            )
        };
        let reasons = || shares.iter().flatten().filter(|reason| reason.state != State::Earned);
        let mut notes: Vec<String> = reasons().map(|reason| one_line(&reason.note)).collect();
        notes.dedup();
        // Without sources, functions can only be looked for by a person.
        let waits_only_for_sources = self.evidence.defined.is_none()
            && self.evidence.built
            && states[..item.checks.len()].iter().all(|&state| state == State::Earned);
        let mut score = ItemScore {
            name: item.name.clone(),
            title: item.title.clone(),
            score: points_in(State::Earned),
            max_score: item.points,
            pending_points: points_in(State::Pending),
            status: match states.iter().max() {
                Some(State::Lost) => ItemStatus::Failed,
                Some(State::Pending) => ItemStatus::Pending,
                _ => ItemStatus::Passed,
            },
            by_person: item.is_by_person() || (waits_only_for_sources && !item.functions.is_empty()),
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
            Some(defined) => {
                let flaw = match defined.get(name) {
                    None | Some(Definition { other_case: Some(_), .. }) => "is not defined".to_owned(),
                    Some(Definition { is_empty: true, .. }) => "is empty".to_owned(),
                    Some(Definition { other_signature: Some([own, wanted]), .. }) => {
                        format!("is `{own}`, not `{wanted}`")
                    }
                    Some(_) => return Vec::new(),
                };
                vec![Reason::new(State::Lost, format!("The function {name} {flaw}."))]
            }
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

    fn doubts(&self, check: Option<&Check>) -> Vec<Reason> {
        let doubts = self.grade.doubts.iter().filter(|doubt| doubt.area.is_none() || doubt.area.as_ref() == check);
        doubts.map(|doubt| Reason::decided(doubt.decision, &doubt.reason, &doubt.id)).collect()
    }

    fn check(&self, check: &Check, item: &Item) -> Vec<Reason> {
        if let Some(reason) = self.our_fault() {
            return vec![reason];
        }
        let Evidence { trials, findings, .. } = self.evidence;
        let mut trials = trials.iter().filter(|trial| trial.check == *check);
        let mut against = findings.iter().filter(|finding| finding.check.as_ref() == Some(check));
        match check {
            Check::Person if self.evidence.refusal.is_some() => {
                vec![Reason::new(State::Lost, "There is nothing to score.")]
            }
            Check::Person => vec![Reason::new(State::Pending, "A person will score this.")],
            Check::Builds if self.evidence.built => Vec::new(),
            Check::Wording if trials.any(|trial| item.fixtures.contains(&trial.unit)) => self.wording(item),
            Check::Rule(_)
                if trials.next().is_some() || against.any(|found| found.kind.severity != Severity::Advice) =>
            {
                self.rule(check)
            }
            _ => self.untested(),
        }
    }

    fn rule(&self, check: &Check) -> Vec<Reason> {
        let lost = self.grade.findings.iter().filter(|found| found.costs_points && found.area == *check);
        let lost = lost.map(|found| Reason::decided(Some(Decision::Reject), &found.message, &found.id));
        lost.chain(self.doubts(Some(check))).collect()
    }

    /// What could not be tried stands or falls with whatever was in the way.
    fn untested(&self) -> Vec<Reason> {
        let obstacles = self
            .grade
            .findings
            .iter()
            .filter(|found| !found.advisory && found.whole.is_none() && !self.evidence.ran_out_of_time);
        let note = if self.evidence.built {
            "An earlier fault kept this from being tried."
        } else {
            "The program does not build."
        };
        let lost = obstacles.map(|found| Reason::decided(Some(Decision::Reject), note, &found.id));
        lost.chain(self.grade.doubts.iter().map(|doubt| Reason::decided(doubt.decision, &doubt.reason, &doubt.id)))
            .collect()
    }

    fn wording(&self, item: &Item) -> Vec<Reason> {
        let differences = self.grade.differences.iter();
        let differences = differences.filter(|shown| item.fixtures.iter().any(|name| shown.whole.is_in(name)));
        let note = |decision| {
            if decision == Some(Decision::Reject) {
                "The output differs from what is expected."
            } else {
                "A difference in the output awaits review."
            }
        };
        let wrong = self
            .grade
            .findings
            .iter()
            .filter(|found| found.costs_points && item.fixtures.iter().any(|name| found.loses(name)));
        let wrong = wrong.map(|found| Reason::decided(Some(Decision::Reject), &found.message, &found.id));
        let mut reasons: Vec<Reason> = wrong
            .chain(differences.map(|shown| Reason::decided(shown.decision, note(shown.decision), &shown.id)))
            .collect();
        // Once the points are lost, nobody need be asked about the rest.
        let is_lost = reasons.iter().any(|reason| reason.state == State::Lost);
        reasons.retain(|reason| !is_lost || reason.state != State::Pending);
        reasons.dedup_by(|a, b| a.cause == b.cause && a.state == b.state);
        reasons
    }
}
