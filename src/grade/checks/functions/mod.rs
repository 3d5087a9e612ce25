//! Which of the prescribed functions are defined, and how.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use crate::base::syntax::{Function, Grammar, is_same_name};
use crate::base::text::{one_line, pattern, shorten};
use crate::model::{Definition, Prescribed};

const LONGEST_HEADING: usize = 200;

/// One source of a submission.
pub struct Code<'a> {
    pub grammar: Grammar,
    pub text: &'a str,
    pub functions: &'a [Function],
    /// Its code, if the parser did not understand all of it.
    pub unread: Option<&'a str>,
}

/// An entry of `functions`. `None` if it is neither a name nor a signature in any language.
pub fn prescribe(entry: &str) -> Option<Prescribed> {
    if !pattern!(r"[()]").is_match(entry) {
        return Some(Prescribed { name: entry.to_owned(), signature: None });
    }
    let function = Grammar::ALL.into_iter().find_map(|grammar| Function::of_heading(grammar, entry))?;
    Some(Prescribed { name: function.name, signature: Some(entry.trim().to_owned()) })
}

/// By prescribed name. Of several definitions, the one that fits best.
pub fn find(prescribed: &[Prescribed], sources: &[Code]) -> BTreeMap<String, Definition> {
    let is_no_letter = |c: char| !c.is_alphanumeric() && c != '_';
    let best = |wanted: &Prescribed| {
        let all = sources.iter().flat_map(|code| code.functions.iter().filter_map(|own| compare(wanted, own, code)));
        let flaws = |found: &Definition| (found.is_empty, found.other_signature.is_some(), found.other_case.is_some());
        let mut words = sources.iter().flat_map(|code| code.unread).flat_map(|code| code.split(is_no_letter));
        let unread = || {
            let is_named = words.any(|word| is_same_name(word, &wanted.name));
            is_named.then(|| Definition { is_unread: true, ..Definition::default() })
        };
        Some((wanted.name.clone(), all.min_by_key(flaws).or_else(unread)?))
    };
    prescribed.iter().filter_map(best).collect()
}

fn compare(wanted: &Prescribed, own: &Function, code: &Code) -> Option<Definition> {
    if !is_same_name(&own.name, &wanted.name) {
        return None;
    }
    let has_its_own_custom = matches!(code.grammar, Grammar::Python | Grammar::Rust);
    // A signature says nothing of a program in another language.
    let signature = wanted.signature.as_ref().filter(|signature| {
        let types = Function::of_heading(code.grammar, signature).and_then(|function| function.signature);
        types.is_some() && own.signature.is_some() && types != own.signature
    });
    let heading = || code.text[own.heading.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
    Some(Definition {
        other_case: (own.name != wanted.name && !has_its_own_custom).then(|| one_line(&own.name)),
        other_signature: signature.map(|wanted| [one_line(&shorten(&heading(), LONGEST_HEADING)), one_line(wanted)]),
        is_empty: own.is_empty,
        is_unread: false,
    })
}
