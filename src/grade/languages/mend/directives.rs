//! Slips in lines that are no statements: an `#include`, a `#define`, and the marks of a merge conflict.

use super::complaint::is_a_slip_for;
use super::{Complaint, Edit, names};
use crate::base::syntax::{Grammar, splice};
use crate::base::text::pattern;

pub fn edits(complaint: &Complaint) -> Vec<Edit> {
    let (text, Some(line)) = (&complaint.source.text, complaint.line) else { return Vec::new() };
    let conflict = pattern!(r"(?m)^<{7} .*\n((?s:.*?))^={7}\n((?s:.*?))^>{7} .*\n?");
    if conflict.is_match(text) {
        let keep = |(side, which): (&str, &str)| Edit {
            text: conflict.replace_all(text, side).into_owned(),
            slip: format!("it has the marks of a merge conflict, whose {which} side is meant."),
        };
        return [("$1", "first"), ("$2", "second")].map(keep).into();
    } else if ![Grammar::C, Grammar::Cpp].contains(&complaint.source.language.grammar) {
        return Vec::new();
    }
    // The compiler may notice a bad macro only where it is used.
    let is_suspect = |&(index, own): &(usize, &str)| {
        let name = own.trim_start().strip_prefix("#define").and_then(|rest| names::words(rest).next());
        index == line || name.is_some_and(|name| names::words(complaint.report).any(|word| word == name))
    };
    let respell = |(index, old): (usize, &str)| {
        let new = well_formed(old).filter(|new| new.replace(' ', "") != old.trim().replace(' ', ""))?;
        let slip = format!("line {} should be `{new}`.", index + 1);
        Some(Edit { text: splice(text, [(complaint.range_of(index), new)]), slip })
    };
    text.lines().enumerate().filter(is_suspect).filter_map(respell).collect()
}

/// The directive that a line was meant to be.
fn well_formed(line: &str) -> Option<String> {
    let parts = pattern!(r"^\s*#?\s*([A-Za-z]+)\s*(.*?)[\s;]*(/[/*].*)?$").captures(line)?;
    let (word, rest, comment) = (parts[1].to_lowercase(), &parts[2], parts.get(3).map_or("", |found| found.as_str()));
    ["include", "define"].iter().find(|meant| is_a_slip_for(&word, meant))?;
    let directive = match pattern!(r"^(\w+)(?:\s*=\s*|\s+)(\S.*)").captures(rest) {
        Some(definition) => format!("#define {} {}", &definition[1], &definition[2]),
        None if word.starts_with('d') => format!("#define {rest}"),
        None if rest.matches('"').count() == 2 => format!("#include {rest}"),
        None => format!("#include <{}>", rest.trim_matches(|c: char| !c.is_alphanumeric()).replace(',', ".")),
    };
    Some(format!("{directive} {comment}").trim_end().to_owned())
}
