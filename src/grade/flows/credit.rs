//! What is done for partial credit, once a submission has been examined as it is.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use similar::TextDiff;

use super::examine::{Examiner, Subject};
use crate::base::text::{one_line, printable, shorten};
use crate::languages::{self, mend};
use crate::model::{Doubt, Evidence, Finding, Kind, Mend, Recipe, Severity, Submission, SubmittedFile};

const LONGEST_DIFF: usize = 8 << 10;
const LONGEST_SOURCE: usize = 12 << 10;
const DIFF_CONTEXT: usize = 2;
/// Two files that are unlike get a rough diff after this long.
const DIFF_TIME: std::time::Duration = std::time::Duration::from_secs(2);

impl Examiner<'_> {
    pub(super) fn add_credit(&self, submission: &Submission, evidence: &mut Evidence) -> Result<()> {
        let log = build_log(evidence);
        self.drive(submission, log.as_deref(), evidence)?;
        self.test_further(submission, evidence)?;
        let is_faultless = evidence.doubts.is_empty() && !evidence.findings.iter().any(Finding::is_failure);
        if is_faultless {
            return Ok(());
        }
        evidence.source = excerpt(submission, evidence);
        // Something that has no source, and runs, is no code in the wrong place.
        if evidence.built && evidence.defined.is_none() {
            return Ok(());
        }
        if let Some(best) = self.best_mend(submission, &self.recipe_for(evidence), log.as_deref())? {
            if evidence.defined.is_none() {
                (evidence.defined, evidence.doubts) = (Some(BTreeMap::new()), Vec::new());
                evidence.findings = vec![Finding::plain(Kind::BUILD_FAILED, "No source file was handed in.", "")];
            }
            evidence.mend = Some(Box::new(best));
        } else if let Some(log) = log
            && let Some(name) = mend::windows_call(&log, &languages::sources(submission))
        {
            evidence.findings.retain(|found| found.kind != Kind::BUILD_FAILED);
            let reason = format!("It uses `{name}`, which seems to be of Windows and has no stand-in here.");
            evidence.doubts.push(Doubt::new(None, reason, log));
        }
        Ok(())
    }

    /// Of those that do equally well, the likeliest.
    fn best_mend(&self, submission: &Submission, recipe: &Recipe, log: Option<&str>) -> Result<Option<Mend>> {
        let mut tried = Vec::new();
        let building = mend::find(submission, recipe, log, &mut |mended| {
            let mut evidence = self.try_to_examine(&Subject::Files(&Ok(mended.submission.clone())))?;
            self.drive(&mended.submission, build_log(&evidence).as_deref(), &mut evidence)?;
            self.test_further(&mended.submission, &mut evidence)?;
            evidence.source = excerpt(&mended.submission, &evidence);
            let is_faultless = faults(&evidence) == 0;
            self.check_constructs(&Subject::Files(&Ok(mended.submission.clone())), &mut evidence);
            let slips = mended.slips.iter().map(|slip| one_line(slip)).collect();
            let diff = diff(&mended.before, &mended.submission);
            tried.push(Mend { slips, diff, by_person: false, has_rivals: false, evidence });
            Ok(is_faultless)
        })?;
        let best = tried.into_iter().min_by_key(|mend| (Reverse(mend.evidence.sure_trials()), faults(&mend.evidence)));
        Ok(best.map(|best| Mend { has_rivals: building > 1, ..best }))
    }

    pub(super) fn recipe_for(&self, evidence: &Evidence) -> Recipe {
        Recipe { entry_point: evidence.entry_point.clone(), ..self.spec.recipe.clone() }
    }
}

/// All that may cost points.
fn faults(evidence: &Evidence) -> usize {
    let findings = evidence.findings.iter().filter(|found| found.kind.severity != Severity::Advice);
    findings.count() + evidence.doubts.len() + evidence.issues.len()
}

fn build_log(evidence: &Evidence) -> Option<String> {
    evidence.findings.iter().find(|found| found.kind == Kind::BUILD_FAILED).map(|found| found.screen.clone())
}

/// The sources for a reviewer, with the one that was played first.
pub(super) fn excerpt(submission: &Submission, evidence: &Evidence) -> String {
    let mut sources = languages::sources(submission);
    sources.sort_by_key(|source| (evidence.entry_point.as_ref() != Some(&source.path), !source.can_start()));
    let mut text = String::new();
    for source in &sources {
        let room = LONGEST_SOURCE.saturating_sub(text.len());
        if room > 0 {
            let numbered: String =
                source.text.lines().zip(1..).map(|(line, number)| format!("{number:>4}  {line}\n")).collect();
            text += &printable(&format!("[{}]\n{}", source.path, shorten(&numbered, room)));
        }
    }
    text
}

/// Each hunk is headed by its file and line.
pub fn diff(before: &Submission, after: &Submission) -> String {
    let of_file = |file: &SubmittedFile| {
        let old = before.files.iter().find(|old| old.path == file.path);
        if old.map_or(&[][..], |old| &old.bytes) == file.bytes {
            return String::new();
        }
        let [old, new] = [old, Some(file)]
            .map(|file| file.map(languages::text_of).unwrap_or_default().trim_end().replace('\u{a0}', "⍽") + "\n");
        let lines = TextDiff::configure().timeout(DIFF_TIME).diff_lines(&old, &new);
        let mut text = String::new();
        for hunk in lines.grouped_ops(DIFF_CONTEXT) {
            text += &format!("@@ {}, line {}\n", file.path, hunk[0].old_range().start + 1);
            let changes = hunk.iter().flat_map(|step| lines.iter_changes(step));
            text.extend(changes.map(|change| format!("{}{}", change.tag(), printable(change.value()))));
        }
        text
    };
    printable(&shorten(&after.files.iter().map(of_file).collect::<String>(), LONGEST_DIFF))
}
