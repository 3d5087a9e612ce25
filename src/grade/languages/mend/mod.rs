//! Looks for the smallest change that makes a program build. The compiler judges every try.

mod braces;
mod characters;
mod complaint;
mod delimiters;
mod misplaced;
mod names;
mod salvage;
mod supply;

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use complaint::Complaint;
pub use complaint::windows_call;
pub use salvage::salvage;

use super::{Failure, Language, Source, build, python, sources};
use crate::base::syntax::Grammar;
use crate::model::{Recipe, Submission};
use crate::run::Stopwatch;

const MOST_TRIES: usize = 30;
const MOST_TIME: Duration = Duration::from_secs(90);
/// A longer source is not mended.
const LONGEST_SOURCE: usize = 64 << 10;

#[derive(Clone)]
pub struct Mended {
    pub submission: Submission,
    /// What the changes were made to: the student's files, and any code that was found in other files.
    pub before: Submission,
    /// Each slip, in a sentence for the student.
    pub slips: Vec<String>,
}

/// One way to change a source.
struct Edit {
    text: String,
    slip: String,
}

enum Attempt {
    Builds,
    /// Python starts a program that uses a name which nothing defines.
    Starts(String),
    Fails(String),
    Hopeless,
}

/// `log` is what the build said, if it failed.
pub fn find(submission: &Submission, recipe: &Recipe, log: Option<&str>) -> Result<Option<Mended>> {
    let recipe = &Recipe { many_runs: false, ..recipe.clone() };
    let stopwatch = Stopwatch::start();
    let mut search = Search { recipe, stopwatch, tried: HashSet::new(), starts: None };
    let mut draft = Mended { submission: submission.clone(), before: submission.clone(), slips: Vec::new() };
    let own = sources(submission);
    if own.is_empty() {
        let Some((file, slip)) = misplaced::find(submission) else { return Ok(None) };
        draft.submission.put(&file.path, file.bytes);
        (draft.before, draft.slips) = (draft.submission.clone(), vec![slip]);
    } else if log.is_none() && own.iter().all(|source| source.language != &python::PYTHON) {
        return Ok(None);
    }
    let first = match log.filter(|_| !own.is_empty()) {
        Some(log) => Attempt::Fails(log.to_owned()),
        None => search.attempt(&draft)?,
    };
    let found = match first {
        Attempt::Starts(log) | Attempt::Fails(log) => search.from(&draft, &log)?.or(search.starts),
        Attempt::Builds | Attempt::Hopeless => None,
    };
    // Code that was found is worth showing even if it does not build.
    Ok(found.or(Some(draft)).filter(|mended| !mended.slips.is_empty()))
}

struct Search<'a> {
    recipe: &'a Recipe,
    stopwatch: Stopwatch,
    /// By digest.
    tried: HashSet<String>,
    /// The first draft that starts, for want of one that is free of complaints.
    starts: Option<Mended>,
}

impl Search<'_> {
    fn is_spent(&self) -> bool {
        self.tried.len() >= MOST_TRIES || self.stopwatch.elapsed() > MOST_TIME
    }

    fn attempt(&mut self, draft: &Mended) -> Result<Attempt> {
        let main = match build(&draft.submission, self.recipe)? {
            Ok(built) => built.entry_points.into_iter().next(),
            Err(Failure::Errors(log)) => return Ok(Attempt::Fails(log)),
            Err(_) => return Ok(Attempt::Hopeless),
        };
        let script = main.filter(|main| Language::of_file(main) == Some(&python::PYTHON));
        let log = script.map(|main| python::check_names(&draft.submission, &main, self.recipe)).transpose()?.flatten();
        Ok(log.map_or(Attempt::Builds, Attempt::Starts))
    }

    /// Depth first, but an edit that should have been the last is followed up only after its rivals were tried.
    fn from(&mut self, draft: &Mended, log: &str) -> Result<Option<Mended>> {
        let own = sources(&draft.submission);
        let Some(complaint) = Complaint::read(log, &own).filter(|first| can_be_mended(first.source)) else {
            return Ok(None);
        };
        let mut postponed = Vec::new();
        for edit in edits(&complaint, &own) {
            let next = apply(draft, complaint.source, edit);
            if self.is_spent() {
                return Ok(None);
            } else if !self.tried.insert(next.submission.digest()) {
                continue;
            }
            let log = match self.attempt(&next)? {
                Attempt::Builds => return Ok(Some(next)),
                Attempt::Hopeless => continue,
                Attempt::Fails(log) => log,
                Attempt::Starts(log) => {
                    self.starts.get_or_insert_with(|| next.clone());
                    log
                }
            };
            let edited = sources(&next.submission);
            let Some(new) = Complaint::read(&log, &edited).filter(|new| !new.repeats(&complaint)) else { continue };
            if !new.is_another_slip_than(&complaint) {
                postponed.push((next, log));
            } else if let Some(mended) = self.from(&next, &log)? {
                return Ok(Some(mended));
            }
        }
        let mut followed = postponed.iter().map(|(next, log)| self.from(next, log));
        followed.find_map(Result::transpose).transpose()
    }
}

fn can_be_mended(source: &Source) -> bool {
    matches!(source.language.grammar, Grammar::C | Grammar::Cpp | Grammar::Java | Grammar::Python)
        // A notebook is not saved as the text that is built.
        && Language::of_file(&source.path).is_some()
        && source.text.len() <= LONGEST_SOURCE
}

/// The likeliest first. Delimiters take longest to place, so they are not looked at until they are needed.
fn edits<'a>(complaint: &'a Complaint, own: &'a [Source]) -> impl Iterator<Item = Edit> + 'a {
    let told = characters::edits(complaint).into_iter().chain(supply::edits(complaint));
    told.chain(names::edits(complaint, own)).chain([complaint].into_iter().flat_map(delimiters::edits))
}

fn apply(draft: &Mended, source: &Source, edit: Edit) -> Mended {
    let mut next = draft.clone();
    source.save(&mut next.submission, &edit.text);
    next.slips.push(format!("{}: {}", source.path, edit.slip));
    next
}
