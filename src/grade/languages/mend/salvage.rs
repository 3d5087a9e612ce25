//! Sets aside the functions that do not compile, so that drivers can test the rest.

use anyhow::Result;

use super::Complaint;
use crate::base::syntax::{Function, Grammar, splice};
use crate::languages::{Failure, build, sources};
use crate::model::{Recipe, Submission};

const MOST_BUILDS: usize = 4;

/// What then builds, and the names of the functions that were set aside.
pub fn salvage(submission: &Submission, recipe: &Recipe, log: &str) -> Result<Option<(Submission, Vec<String>)>> {
    let (mut rest, mut names, mut log) = (submission.clone(), Vec::new(), log.to_owned());
    for _ in 0..MOST_BUILDS {
        let own = sources(&rest);
        let Some(complaint) = Complaint::read(&log, &own) else { break };
        let source = complaint.source;
        let is_at_fault = |function: &&Function| match complaint.line.map(|line| complaint.range_of(line)) {
            Some(line) => function.body.start <= line.end && line.start < function.body.end,
            None => complaint.unknown_name().is_some_and(|name| source.text[function.body.clone()].contains(name)),
        };
        let Some(function) = source.functions.iter().find(is_at_fault).filter(|own| !names.contains(&own.name)) else {
            break;
        };
        let words = format!("\"{} does not compile\"", function.name);
        let body = match source.language.grammar {
            Grammar::Python => format!("raise SystemExit({words})"),
            Grammar::Java => format!("{{ throw new Error({words}); }}"),
            _ => format!("{{ __builtin_puts({words}); __builtin_exit(1); }}"),
        };
        source.save(&mut rest, &splice(&source.text, [(function.body.clone(), body)]));
        names.push(function.name.clone());
        match build(&rest, &Recipe { many_runs: false, ..recipe.clone() })? {
            Ok(_) => return Ok(Some((rest, names))),
            Err(Failure::Errors(next)) => log = next,
            Err(_) => break,
        }
    }
    Ok(None)
}
