//! D2L Brightspace: `<user>-<assignment> - <name> - <date and time>`, as a folder or before ` - <file>`.

use std::collections::BTreeMap;

use regex_lite::Captures;

use super::HandIn;
use crate::base::text::pattern;
use crate::intake::tree::Node;
use crate::intake::{IdentifierKind, Person, Refusal, names};
use crate::model::Moment;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// A date as the teacher's language writes it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Time {
    /// Words that were not understood, such as a foreign month. Only times that share them can be compared.
    unknown: String,
    year_month_day: [u32; 3],
    /// As `hhmm`.
    clock: u32,
}

#[derive(Default)]
struct Attempt {
    name: String,
    files: Vec<Node>,
}

fn parse(name: &str) -> Option<Captures<'_>> {
    // The date is known by its year and the time after it. A hyphen in it has no space beside it.
    let entry = pattern!(
        r"^(?<user>\d+)-\d+ - (?<name>.+?) ?- (?<time>(?:[^-]|-\d)*?\b20\d\d\b(?:[^-]|-\d)*\d\d[^-\d]*?)(?: - (?<file>.+))?$"
    );
    entry.captures(name)
}

pub fn is_entry(node: &Node) -> bool {
    parse(&node.name).is_some()
}

pub fn hand_ins(nodes: Vec<Node>) -> Option<Vec<HandIn>> {
    let mut by_user: BTreeMap<String, BTreeMap<Time, Attempt>> = BTreeMap::new();
    for node in nodes {
        let entry = node.name.clone();
        let parts = parse(&entry)?;
        let attempt = by_user.entry(parts["user"].to_owned()).or_default().entry(time(&parts["time"])).or_default();
        parts["name"].clone_into(&mut attempt.name);
        attempt.files.push(match parts.name("file") {
            Some(file) => node.renamed(file.as_str()),
            None => node,
        });
    }
    by_user.into_iter().map(|(user, attempts)| hand_in(&user, attempts)).collect()
}

fn hand_in(user: &str, attempts: BTreeMap<Time, Attempt>) -> Option<HandIn> {
    let (first, _) = attempts.first_key_value()?;
    let (last, Attempt { name, .. }) = attempts.last_key_value()?;
    // Some sites add the student number to the name.
    let number = pattern!(r"\b[[:alpha:]]*\d{5,}\b").find(name).map_or("", |found| found.as_str());
    let name = name.replace(number, "").trim_matches([' ', '-', '_', ',']).to_owned();
    let person = Person::new(&name, &[(IdentifierKind::StudentNumber, number)]);
    // A group's name is followed by that of whoever uploaded, which may change.
    let id = format!("{}_{user}", name.split(" - ").next()?);
    let ([year, month, day], clock) = (last.year_month_day, last.clock);
    let handed_in = Moment::parse(&format!("{year:04}-{month:02}-{day:02} {}:{:02}", clock / 100, clock % 100));
    let files = if first.unknown == last.unknown {
        latest_files(attempts.into_values())
    } else {
        let reason = "The dates of the attempts cannot be read; remove all but the latest, or download in English.";
        Err(Refusal::Student(reason.to_owned()))
    };
    Some(HandIn::new(id, person, files).with_receipt(handed_in, String::new()))
}

/// Every upload is an attempt of its own, so a report that was sent afterwards joins the program before it.
fn latest_files(oldest_first: impl DoubleEndedIterator<Item = Attempt>) -> Result<Vec<Node>, Refusal> {
    let mut files: BTreeMap<String, Node> = BTreeMap::new();
    for attempt in oldest_first.rev() {
        let uploads = match &attempt.files[..] {
            [folder] if folder.is_folder() => folder.children()?.into_owned(),
            _ => attempt.files,
        };
        for upload in uploads {
            files.entry(upload.name.clone()).or_insert(upload);
        }
        if !files.keys().all(|name| names::is_document(name)) {
            break;
        }
    }
    Ok(files.into_values().collect())
}

/// Reads `Sep 24, 2024 926 PM`, `24 sept. 2024 21 h 26`, `2024-09-24 2126` and the like.
fn time(text: &str) -> Time {
    let text = text.to_lowercase();
    let half_day = pattern!(r"\b([ap])\.? ?m\b\.?");
    let is_afternoon = half_day.captures(&text).map(|found| &found[1] == "p");
    let text = half_day.replace(&text, "");
    let words = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    let numbers: Vec<&str> = pattern!(r"\d+").find_iter(&text).map(|found| found.as_str()).collect();
    let month = words.clone().find_map(|word| MONTHS.iter().position(|month| word.starts_with(month)));
    let value = |digits: &str| digits.parse().unwrap_or(0);
    let (unknown, year_month_day, clock) = match (&numbers[..], month) {
        ([day, year, clock @ ..], Some(month)) if year.len() == 4 => {
            (String::new(), [value(year), month as u32 + 1, value(day)], clock)
        }
        ([day, year, clock @ ..], None) if year.len() == 4 => (words.collect(), [value(year), 0, value(day)], clock),
        ([year, month, day, clock @ ..], None) if year.len() == 4 => {
            (words.collect(), [value(year), value(month), value(day)], clock)
        }
        _ => (text.to_string(), [0; 3], &[][..]),
    };
    let clock = value(&clock.concat());
    let clock = is_afternoon.map_or(clock, |is_afternoon| clock % 1200 + if is_afternoon { 1200 } else { 0 });
    Time { unknown, year_month_day, clock }
}
