//! Evidence by content: the submission, whatever in the assignment bears on a run, and the grader itself.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::assignment::Assignment;
use crate::examine::{Evidence, Examiner};
use crate::files;
use crate::run::scratch::own_executable;

pub struct Cache {
    folder: PathBuf,
    setting: String,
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
        Ok(Cache { folder: results.join(".cache"), setting: files::digest(&[&setting.to_string()]) })
    }

    fn path(&self, digest: &str) -> PathBuf {
        self.folder.join(format!("{}-{digest}.json", self.setting))
    }

    pub fn get(&self, digest: &str) -> Option<Evidence> {
        serde_json::from_slice(&fs::read(self.path(digest)).ok()?).ok()
    }

    pub fn put(&self, digest: &str, evidence: &Evidence) -> Result<()> {
        static WRITING: std::sync::Mutex<()> = std::sync::Mutex::new(());
        if evidence.is_provisional {
            return Ok(());
        }
        // Two students may hand in the same files.
        let _alone = WRITING.lock();
        files::write(&self.path(digest), serde_json::to_vec(evidence)?)
    }
}
