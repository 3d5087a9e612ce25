//! `decisions.toml`. Only whole entries are added or taken out, so a person's edits and comments stay.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use toml::Spanned;

use crate::base::files;
use crate::base::toml_file::TomlFile;
use crate::model::{Decision, Decisions};

pub const DECISIONS_FILE: &str = "decisions.toml";
const FORMAT: i64 = 1;
const HEADING: &str = "\
# What was decided in review. \"accept\" gives the points to everyone concerned, and \"reject\" withholds them.
# Change a word to change a decision, or delete an entry to be asked again.
format = 1
";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default)]
    decided: Vec<Spanned<Decided>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Decided {
    id: Spanned<String>,
    decision: Spanned<Decision>,
    about: Option<Spanned<String>>,
}

fn read(assignment: &Path) -> Result<String> {
    let text = files::read_text(&assignment.join(DECISIONS_FILE))?;
    Ok(text.filter(|text| !text.trim().is_empty()).unwrap_or(HEADING.to_owned()))
}

pub fn read_decisions(assignment: &Path) -> Result<Decisions> {
    let (file, source) = TomlFile::parse::<File>(&read(assignment)?, &assignment.join(DECISIONS_FILE), FORMAT)?;
    let mut decisions = Decisions::new();
    for Decided { id, decision, .. } in file.decided.into_iter().map(Spanned::into_inner) {
        let decision = decision.into_inner();
        // Merging two graders' files can leave both answers.
        if decisions.insert(id.get_ref().trim().to_owned(), decision).is_some_and(|earlier| earlier != decision) {
            return Err(source.mistake(id.span(), "an earlier entry decides this the other way; keep one of them"));
        }
    }
    Ok(decisions)
}

/// Each as (id, decision, what it is about), where `None` takes a decision back. Returns all decisions.
pub fn decide(assignment: &Path, new: &[(String, Option<Decision>, String)]) -> Result<Decisions> {
    let (path, mut text) = (assignment.join(DECISIONS_FILE), read(assignment)?);
    let ids: HashSet<&str> = new.iter().map(|(id, ..)| id.as_str()).collect();
    let entries = TomlFile::parse::<File>(&text, &path, FORMAT)?.0.decided;
    for entry in entries.iter().rev().filter(|entry| ids.contains(entry.get_ref().id.get_ref().trim())) {
        let Decided { id, decision, about } = entry.get_ref();
        let end = id.span().end.max(decision.span().end).max(about.as_ref().map_or(0, |about| about.span().end));
        text.replace_range(text[..entry.span().start].trim_end().len()..end, "");
    }
    text = text.trim_end().to_owned() + "\n";
    for (id, decision, about) in new.iter().filter_map(|(id, decision, about)| Some((id, (*decision)?, about))) {
        let [id, about] = [id, about].map(|value| toml::Value::from(value.as_str()));
        text += &format!("\n[[decided]]\nabout = {about}\ndecision = \"{decision}\"\nid = {id}\n");
    }
    // Entries that someone wrote in another form cannot be cut out cleanly.
    TomlFile::parse::<File>(&text, &path, FORMAT)
        .ok()
        .with_context(|| format!("edit {} by hand for this", path.display()))?;
    // On disk before the pairs that it came from are deleted.
    files::write_durably(&path, text)?;
    read_decisions(assignment)
}
