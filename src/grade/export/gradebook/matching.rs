//! Pairs submissions with rows. A doubtful pair is reported and never filled.

use std::collections::HashMap;

use super::book::StudentRow;
use super::titles::normalise;
use super::{Filled, FinalScore};
use crate::model::IdentifierKind::{self, CanvasUser, Email, Label, MoodleParticipant, StudentNumber, Username};
use crate::model::Person;

/// The rows that one person on one submission may be.
struct Claim<'a> {
    grade: &'a FinalScore<'a>,
    person: &'a Person,
    rows: Vec<usize>,
    basis: Basis,
}

#[derive(Clone, Copy, PartialEq)]
enum Basis {
    Identifier,
    Group,
    Name,
}

/// Notes in `report` whatever could not be paired.
pub fn pair<'e, 'a>(
    entries: &'e [StudentRow],
    grades: &'a [FinalScore<'a>],
    report: &mut Filled,
) -> Vec<(&'e StudentRow, &'a FinalScore<'a>)> {
    let index = Index::new(entries);
    let mut pairs = Vec::new();
    let mut claims = Vec::new();
    for grade in grades {
        if grade.student.people.is_empty() {
            report.not_in_gradebook.push(grade.student.id.clone());
        }
        for person in &grade.student.people {
            let (rows, basis) = index.rows_for(person);
            claims.push(Claim { grade, person, rows, basis });
        }
    }
    let mut claimants: Vec<Vec<&Claim>> = entries.iter().map(|_| Vec::new()).collect();
    for claim in &claims {
        claim.rows.iter().for_each(|&row| claimants[row].push(claim));
    }
    for claim in &claims {
        let who = claim.who();
        let is_rival =
            |other: &&Claim| !std::ptr::eq(*other, claim) && (claim.basis == Basis::Name || other.basis != Basis::Name);
        let doubt = if claim.rows.len() > 1 && claim.basis != Basis::Group {
            Some("matches more than one row")
        } else if claim.rows.iter().any(|&row| claimants[row].iter().any(is_rival)) {
            Some("matches the same row as another submission")
        } else {
            None
        };
        report.warnings.extend(doubt.map(|doubt| format!("{who} {doubt}; enter that score by hand")));
        if doubt.is_some() || claim.rows.is_empty() {
            report.not_in_gradebook.push(who);
            continue;
        }
        for entry in claim.rows.iter().map(|&row| &entries[row]) {
            pairs.push((entry, claim.grade));
            // Canvas names a group's files after the group, with the id of only one member.
            if claim.person.identifiers.iter().any(|known| known.kind == CanvasUser) && !is_named(entry, claim.person) {
                let label = &entry.label;
                report.warnings.push(format!("{who} went to {label} only; if it is a group, copy it to the others"));
            }
        }
    }
    let is_known_by_name_alone = |claim: &Claim| claim.basis == Basis::Name && claim.rows.is_empty();
    if entries.iter().all(|entry| entry.names.is_empty()) && claims.iter().any(is_known_by_name_alone) {
        report.warnings.push("the gradebook has no names to match by; export it with first and last names".into());
    }
    let unclaimed = entries.iter().zip(&claimants).filter(|(_, claims)| claims.is_empty());
    report.without_submission = unclaimed.map(|(entry, _)| entry.label.clone()).collect();
    pairs
}

impl Claim<'_> {
    fn who(&self) -> String {
        let student = self.grade.student;
        if student.people.len() > 1 { format!("{} in {}", self.person.name, student.id) } else { student.id.clone() }
    }
}

struct Index<'a> {
    entries: &'a [StudentRow],
    by_identifier: HashMap<(IdentifierKind, String), Vec<usize>>,
    by_name: HashMap<&'a str, Vec<usize>>,
    by_group: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Index<'a> {
    fn new(entries: &'a [StudentRow]) -> Self {
        let mut index =
            Self { entries, by_identifier: HashMap::new(), by_name: HashMap::new(), by_group: HashMap::new() };
        for (row, entry) in entries.iter().enumerate() {
            for (kind, value) in &entry.identifiers {
                index.by_identifier.entry((*kind, plain_identifier(value))).or_default().push(row);
                if let Some((mailbox, _)) = value.split_once('@') {
                    index.by_identifier.entry((Label, plain_identifier(mailbox))).or_default().push(row);
                }
            }
            entry.names.iter().for_each(|name| index.by_name.entry(name).or_default().push(row));
            if !entry.group.is_empty() {
                index.by_group.entry(&entry.group).or_default().push(row);
            }
        }
        index
    }

    fn rows_for(&self, person: &Person) -> (Vec<usize>, Basis) {
        let name = normalise(&person.name);
        let mut identified = self.identified(person);
        // Moodle writes a group's id where a participant's would be, and the two can be equal by chance.
        if person.identifiers.iter().any(|known| known.kind == MoodleParticipant) {
            identified.retain(|&row| may_be_named(&self.entries[row], &name));
        }
        if let Some(members) = self.by_group.get(name.as_str())
            && !identified.iter().any(|&row| is_named(&self.entries[row], person))
        {
            return (members.clone(), Basis::Group);
        }
        if !identified.is_empty() {
            return (identified, Basis::Identifier);
        }
        let mut namesakes = self.by_name.get(name.as_str()).cloned().unwrap_or_default();
        if namesakes.iter().all(|&row| is_someone_else(&self.entries[row], person)) {
            namesakes.clear();
        }
        (namesakes, Basis::Name)
    }

    fn identified(&self, person: &Person) -> Vec<usize> {
        let mut rows = Vec::new();
        for identifier in &person.identifiers {
            let kinds: &[IdentifierKind] = match identifier.kind {
                Label => &[Username, StudentNumber, Email, CanvasUser, MoodleParticipant, Label],
                Email | Username => &[Email, Username],
                _ => &[identifier.kind],
            };
            let value = plain_identifier(&identifier.value);
            rows.extend(kinds.iter().filter_map(|kind| self.by_identifier.get(&(*kind, value.clone()))).flatten());
        }
        rows.sort_unstable();
        rows.dedup();
        rows
    }
}

fn is_named(entry: &StudentRow, person: &Person) -> bool {
    entry.names.contains(&normalise(&person.name))
}

/// Sites add to a name in a download: a username, say, or the group.
fn may_be_named(entry: &StudentRow, name: &str) -> bool {
    entry.names.iter().any(|own| name.contains(own))
        || entry.anonymous_name.as_ref().is_some_and(|word| name.ends_with(word))
        || (entry.names.is_empty() && entry.group.is_empty())
}

/// For a person whose identifiers matched no row: a row with another identifier of the same kind is a namesake's.
fn is_someone_else(entry: &StudentRow, person: &Person) -> bool {
    person.identifiers.iter().any(|known| entry.identifiers.iter().any(|(kind, _)| *kind == known.kind))
}

/// Undoes what spreadsheets do to identifiers: `="007"`, `'007`, `7` and `7.0` are all the same number.
fn plain_identifier(identifier: &str) -> String {
    let bare = identifier.trim_matches(['=', '"', '\'']);
    bare.strip_suffix(".0")
        .unwrap_or(bare)
        .parse::<u128>()
        .map_or_else(|_| bare.to_lowercase(), |number| number.to_string())
}
