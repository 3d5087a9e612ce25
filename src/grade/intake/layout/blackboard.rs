//! Blackboard: `<assignment>_<username>_attempt_<time>_<file>`, and a receipt `<the same>_attempt_<time>.txt`.
//! The word `attempt` is in the language of whoever downloads.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use regex_lite::Captures;

use super::HandIn;
use crate::base::text::pattern;
use crate::intake::tree::Node;
use crate::intake::{IdentifierKind, Person, Refusal, names};
use crate::model::Moment;

fn parse(name: &str) -> Option<Captures<'_>> {
    pattern!(r"^(?<prefix>.+?)_(?<word>[^_\d]+)_(?<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?<file>.+))$").captures(name)
}

#[derive(Default)]
struct Attempt {
    receipt: Option<Node>,
    /// Each with its name less Blackboard's prefix.
    files: Vec<(Node, String)>,
}

#[derive(Default)]
struct Receipt {
    name: String,
    username: Option<String>,
    time: Option<Moment>,
    note: String,
    /// From the name in the download to the name that the student gave.
    original_names: HashMap<String, String>,
}

pub fn is_entry(node: &Node) -> bool {
    parse(&node.name).is_some()
}

pub fn hand_ins(nodes: Vec<Node>) -> Option<Vec<HandIn>> {
    // A word that changes from entry to entry is a student's name, and not Blackboard's.
    let words: BTreeSet<_> = nodes.iter().filter_map(|node| Some(parse(&node.name)?["word"].to_owned())).collect();
    if words.len() > 1 {
        return None;
    }
    let mut attempts: BTreeMap<String, BTreeMap<String, Attempt>> = BTreeMap::new();
    for node in nodes {
        let entry = node.name.clone();
        let parts = parse(&entry)?;
        let attempt =
            attempts.entry(parts["prefix"].to_owned()).or_default().entry(parts["time"].to_owned()).or_default();
        match parts.name("file") {
            Some(name) => attempt.files.push((node, name.as_str().to_owned())),
            None => attempt.receipt = Some(node),
        }
    }
    let mut latest = Vec::new();
    for (prefix, mut by_time) in attempts {
        let (time, attempt) = by_time.pop_last()?;
        let text = attempt.receipt.and_then(|node| node.text(1)).unwrap_or_default();
        let receipt = Receipt { time: Moment::parse(&time), note: note_in(&text), ..Receipt::parse(&text, &prefix) };
        latest.push((prefix, attempt.files, receipt));
    }
    // Titles and usernames may both hold underscores, so only a receipt shows for certain where the title ends.
    let mut titles: BTreeSet<String> = latest
        .iter()
        .filter_map(|(prefix, _, receipt)| prefix.strip_suffix(receipt.username.as_ref()?).map(str::to_owned))
        .collect();
    if titles.is_empty() {
        titles.insert(shared_title(latest.iter().map(|(prefix, ..)| prefix.as_str())).to_owned());
    }
    let hand_ins = latest.into_iter().map(|(prefix, files, receipt)| {
        let after_title = || titles.iter().rev().find_map(|title| prefix.strip_prefix(title)).unwrap_or(&prefix);
        let username = receipt.username.as_deref().unwrap_or_else(after_title);
        let name = if receipt.name.is_empty() { username } else { &receipt.name };
        let person = Person::new(name, &[(IdentifierKind::Username, username)]);
        HandIn::new(username.to_owned(), person, receipt.restore_names(files)).with_receipt(receipt.time, receipt.note)
    });
    Some(hand_ins.collect())
}

/// The longest start, ending in an underscore, that all the prefixes share.
fn shared_title<'a>(prefixes: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let first = prefixes.clone().next().unwrap_or_default();
    let mut starts = first.rmatch_indices('_').map(|(underscore, _)| &first[..=underscore]);
    starts.find(|start| prefixes.clone().all(|prefix| prefix.starts_with(start))).unwrap_or_default()
}

/// What the student typed stands between the first block and the last, which lists the files.
fn note_in(receipt: &str) -> String {
    let typed = receipt.trim().split_once("\n\n").and_then(|(_, rest)| rest.rsplit_once("\n\n"));
    let empty_block = pattern!(r"(?m)^.*:\nThere (?:is|are) no student .* for this assignment\.$");
    empty_block.replace_all(typed.map_or("", |(typed, _)| typed), "").into_owned()
}

impl Receipt {
    fn parse(text: &str, prefix: &str) -> Self {
        let mut receipt = Self::default();
        // The labels are translated, but the name always comes first.
        let first_line = text.lines().next().unwrap_or_default();
        let who = first_line.split_once(':').map_or("", |(_, who)| who.trim());
        who.clone_into(&mut receipt.name);
        if let Some((name, username)) = who.strip_suffix(')').and_then(|who| who.rsplit_once('(')) {
            name.trim().clone_into(&mut receipt.name);
            receipt.username = Some(names::tidy(username)).filter(|username| prefix.ends_with(&format!("_{username}")));
        }
        // Comments can imitate these indented pairs, but the real ones come later and replace them.
        let indented = text.lines().filter(|line| line.starts_with(['\t', ' ']));
        let values: Vec<&str> = indented.filter_map(|line| Some(line.split_once(':')?.1.trim())).collect();
        for pair in values.windows(2) {
            // Some browsers send the whole path.
            let original = pair[0].rsplit(['/', '\\']).next().unwrap_or_default();
            if !matches!(original, "" | "." | "..") {
                receipt.original_names.insert(names::tidy(pair[1]), names::tidy(original));
            }
        }
        receipt
    }

    fn restore_names(&self, files: Vec<(Node, String)>) -> Result<Vec<Node>, Refusal> {
        if files.is_empty() {
            let reason = "The latest attempt has no files attached; submit again with the program's source files.";
            return Err(Refusal::Student(reason.to_owned()));
        }
        let restore = |(node, name): (Node, String)| {
            let original = self.original_names.get(&node.name).unwrap_or(&name);
            node.renamed(original)
        };
        Ok(files.into_iter().map(restore).collect())
    }
}
