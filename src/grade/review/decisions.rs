//! `decisions.toml`. It is only ever added to, so a person's edits and comments stay.

use std::path::Path;

use anyhow::Result;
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
    decided: Vec<Decided>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Decided {
    id: Spanned<String>,
    decision: Decision,
    #[serde(rename = "about")]
    _about: Option<String>,
}

fn read(assignment: &Path) -> Result<String> {
    let text = files::read_text(&assignment.join(DECISIONS_FILE))?;
    Ok(text.filter(|text| !text.trim().is_empty()).unwrap_or(HEADING.to_owned()))
}

pub fn read_decisions(assignment: &Path) -> Result<Decisions> {
    let (file, source) = TomlFile::parse::<File>(&read(assignment)?, &assignment.join(DECISIONS_FILE), FORMAT)?;
    let mut decisions = Decisions::new();
    for Decided { id, decision, .. } in file.decided {
        // Merging two graders' files can leave both answers.
        if decisions.insert(id.get_ref().trim().to_owned(), decision).is_some_and(|earlier| earlier != decision) {
            return Err(source.mistake(id.span(), "an earlier entry decides this the other way; keep one of them"));
        }
    }
    Ok(decisions)
}

/// Each as (id, decision, what it is about).
pub(super) fn add(assignment: &Path, new: &[(String, Decision, String)]) -> Result<()> {
    let mut text = read(assignment)?.trim_end().to_owned() + "\n";
    for (id, decision, about) in new {
        let [id, about] = [id, about].map(|value| toml::Value::from(value.as_str()));
        text += &format!("\n[[decided]]\nabout = {about}\ndecision = \"{decision}\"\nid = {id}\n");
    }
    // On disk before the pairs that it came from are deleted.
    files::write_with(&assignment.join(DECISIONS_FILE), |file| {
        std::io::Write::write_all(file, text.as_bytes())?;
        std::io::Write::flush(file)?;
        Ok(file.get_ref().sync_all()?)
    })
}
