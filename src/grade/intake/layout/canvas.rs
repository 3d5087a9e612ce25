//! Canvas: `<name>[_LATE]_<user>_<attachment>_<file>`, or `[LATE_]anon_<code>_<attachment>_<file>`.

use std::collections::{BTreeMap, HashSet};

use regex_lite::Captures;

use super::{HandIn, typed_entry_only};
use crate::base::text::pattern;
use crate::intake::tree::Node;
use crate::intake::{IdentifierKind, Person, names};

const UPLOAD: &str = r"_(?:(?<attachment>\d+)_(?<file>.+)|(?:text|link)\.html)$";
/// After these, a number is the student's own.
const NUMBERED: &[&str] = &[
    "assignment",
    "ex",
    "exercise",
    "homework",
    "hw",
    "lab",
    "part",
    "problem",
    "project",
    "question",
    "step",
    "task",
];

#[derive(Default)]
struct Uploads {
    name: String,
    late: bool,
    /// By attachment id, which grows with time.
    files: BTreeMap<u64, Node>,
}

fn parse(name: &str) -> Option<Captures<'_>> {
    let named = pattern!(&format!(r"^(?<name>.*?)(?<late>_LATE|_late)?_(?<user>\d+){UPLOAD}"));
    let anonymous = pattern!(&format!(r"^(?<late>LATE_)?(?<name>anon)_(?<user>[[:alnum:]]+){UPLOAD}"));
    anonymous.captures(name).or_else(|| named.captures(name))
}

pub fn is_entry(node: &Node) -> bool {
    parse(&node.name).is_some()
}

pub fn hand_ins(nodes: Vec<Node>) -> Option<Vec<HandIn>> {
    // Canvas writes no folders; one that is there came from a slash in a file's name.
    if nodes.iter().all(Node::is_folder) {
        return None;
    }
    let mut by_user: BTreeMap<String, Uploads> = BTreeMap::new();
    for node in nodes {
        let entry = node.name.clone();
        let parts = parse(&entry)?;
        let uploads = by_user.entry(parts["user"].to_owned()).or_default();
        // A user has one name and an attachment one file, so these are dates or course numbers in plain names.
        if !uploads.name.is_empty() && uploads.name != parts["name"] {
            return None;
        }
        parts["name"].clone_into(&mut uploads.name);
        uploads.late |= parts.name("late").is_some();
        if let Some(file) = parts.name("file")
            && uploads.files.insert(parts["attachment"].parse().ok()?, node.renamed(file.as_str())).is_some()
        {
            return None;
        }
    }
    let hand_ins = by_user.into_iter().map(|(user, Uploads { name, late, files })| {
        let id = format!("{name}_{user}");
        let person = match name.as_str() {
            "anon" => Person::new(&id, &[]),
            _ => Person::new(&name, &[(IdentifierKind::CanvasUser, &user)]),
        };
        let files = restore_names(files.into_values().collect());
        let mut hand_in = HandIn::new(id, person, if files.is_empty() { Err(typed_entry_only()) } else { Ok(files) });
        hand_in.student.late = late;
        hand_in
    });
    Some(hand_ins.collect())
}

/// Takes files oldest first, and keeps the newest of each real name.
fn restore_names(files: Vec<Node>) -> Vec<Node> {
    let real_names: Vec<Option<String>> = files.iter().map(|file| name_without_suffix(file, &files)).collect();
    let mut seen = HashSet::new();
    let restored = files.into_iter().zip(real_names).map(|(file, name)| match name {
        Some(name) => file.renamed(&name),
        None => file,
    });
    restored.rev().filter(|file| seen.insert(file.name.clone())).collect()
}

/// `None` where the suffix may be the student's own.
fn name_without_suffix(file: &Node, uploads: &[Node]) -> Option<String> {
    let bare = without_suffix(&file.name)?;
    // No Java class has a hyphen in its name.
    if names::extension(&bare) == "java" {
        return Some(bare);
    }
    let others = || uploads.iter().filter(|other| other.name != file.name);
    let last_word = names::stem(&bare).rsplit(['-', '_', ' ']).next().unwrap_or_default().to_lowercase();
    let in_series = others().any(|other| without_suffix(&other.name).as_ref() == Some(&bare))
        && !others().any(|other| other.name == bare);
    let mentioned = || {
        let mut texts = others().filter(|other| !names::is_document(&other.name) && !names::is_zip(&other.name));
        texts.any(|other| other.text(1).is_some_and(|text| text.contains(&file.name)))
    };
    (!NUMBERED.contains(&last_word.as_str()) && !in_series && !mentioned()).then_some(bare)
}

/// Without what Canvas adds to the name of a file that the student has uploaded before.
fn without_suffix(name: &str) -> Option<String> {
    let suffixed = pattern!(r"^(.+?)(?:-[1-9]\d?|-[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12})+(\.\w+)?$");
    let parts = suffixed.captures(name)?;
    Some(format!("{}{}", &parts[1], parts.get(2).map_or("", |extension| extension.as_str())))
}
