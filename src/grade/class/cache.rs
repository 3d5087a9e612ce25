//! Evidence by content: the submission, whatever in the assignment bears on a run, and the grader itself.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};

use crate::assignment::Assignment;
use crate::examine::{Evidence, Examiner};
use crate::files;
use crate::run::scratch::own_executable;

pub struct Cache {
    folder: PathBuf,
    setting: String,
    /// What this run has put. Two students may hand in the same files.
    added: Mutex<HashSet<String>>,
}

impl Cache {
    pub fn open(results: &Path, assignment: &Assignment, examiner: &Examiner) -> Result<Cache> {
        let mut grader = blake3::Hasher::new();
        fs::File::open(own_executable())
            .and_then(|file| grader.update_reader(file).map(drop))
            .context("cannot read the grader's own file")?;
        let settings = &assignment.settings;
        let cases: Vec<_> = assignment
            .cases
            .iter()
            .map(|case| (&case.fixture.name, &case.fixture.lines, &case.golden, case.is_hidden))
            .collect();
        let functions: Vec<_> = settings.items.iter().flat_map(|item| &item.functions).collect();
        // Points, waivers and decisions are left out: they are applied afresh in every run.
        let setting = serde_json::json!([
            grader.finalize().to_hex().as_str(),
            [settings.variant.map(|variant| variant.name()), settings.build.as_deref(), settings.run.as_deref()],
            [settings.end_input, examiner.exhaustive, examiner.cold],
            settings.comparison,
            examiner.limits,
            crate::run::sandbox::also_readable(),
            functions,
            cases,
        ]);
        let setting = files::digest(&[&setting.to_string()]);
        Ok(Cache { folder: results.join(".cache"), setting, added: Mutex::default() })
    }

    fn path(&self, digest: &str) -> PathBuf {
        self.folder.join(format!("{}-{digest}.json", self.setting))
    }

    pub fn get(&self, digest: &str) -> Option<Evidence> {
        serde_json::from_slice(&fs::read(self.path(digest)).ok()?).ok()
    }

    pub fn is_from_this_run(&self, digest: &str) -> bool {
        self.added.lock().unwrap_or_else(PoisonError::into_inner).contains(digest)
    }

    pub fn put(&self, digest: &str, evidence: &Evidence) -> Result<()> {
        if evidence.is_provisional {
            return Ok(());
        }
        let mut added = self.added.lock().unwrap_or_else(PoisonError::into_inner);
        added.insert(digest.to_owned());
        files::write(&self.path(digest), serde_json::to_vec(evidence)?)
    }
}
