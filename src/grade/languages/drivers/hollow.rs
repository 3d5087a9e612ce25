//! A reference with its work taken out, which any driver that tests something must fail.

use crate::base::syntax::{Grammar, splice};
use crate::languages::{Language, Source, sources};
use crate::model::{Driver, Submission};

/// Each function ends the program, in a way that no `catch` hides.
pub fn hollowed(reference: &Submission) -> Submission {
    let mut hollow = reference.clone();
    for source in sources(reference) {
        let body = match source.language.grammar {
            Grammar::Python => "print('emptied', file=__import__('sys').stderr); raise SystemExit",
            Grammar::Java => "{ Runtime.getRuntime().halt(97); throw new Error(); }",
            _ => "{ __builtin_exit(97); }",
        };
        let bodies = source.functions.iter().map(|function| (function.body.clone(), body));
        source.save(&mut hollow, &splice(&source.text, bodies));
    }
    hollow
}

/// Each source is blank.
pub fn emptied(reference: &Submission) -> Submission {
    let mut empty = reference.clone();
    sources(reference).iter().for_each(|source| source.save(&mut empty, "\n"));
    empty
}

pub fn names_a_function(driver: &Driver, reference: &Submission) -> bool {
    let Some(language) = Language::of_file(&driver.path) else { return false };
    let (code, own) = (Source::new(&driver.path, language, driver.text.clone()).code, sources(reference));
    let mut names = own.iter().flat_map(|source| &source.functions).map(|function| &*function.name);
    names.any(|name| name != "main" && code.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name))
}
